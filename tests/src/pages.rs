//! The README and the pages of `docs/`, so that each of their examples runs as a doctest.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        /// Each page's path from the root of the repository, and its text.
        pub const PAGES: &[(&str, &str)] = &[$(($path, include_str!(concat!("../../", $path)))),*];

        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    changelog: "CHANGELOG.md",
    readme: "README.md",
    architecture: "docs/architecture.md",
    changes: "docs/changes.md",
    compatibility: "docs/compatibility.md",
    deltas: "docs/deltas.md",
    dungeon: "docs/dungeon.md",
    errors: "docs/errors.md",
    examples: "docs/examples.md",
    explorer: "docs/explorer.md",
    format: "docs/format.md",
    guide: "docs/guide.md",
    libraries: "docs/libraries.md",
    migrating: "docs/migrating.md",
    observers: "docs/observers.md",
    performance: "docs/performance.md",
    prefabs: "docs/prefabs.md",
    recipes: "docs/recipes.md",
    relations: "docs/relations.md",
    replication: "docs/replication.md",
    safety: "docs/safety.md",
    schedules: "docs/schedules.md",
    snapshots: "docs/snapshots.md",
    storage: "docs/storage.md",
    structure: "docs/structure.md",
    svg_scene: "docs/svg-scene.md",
    viewers: "docs/viewers.md",
}
