//! The README and the other pages, so that each of their examples runs as a doctest.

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
    contributing: "CONTRIBUTING.md",
    readme: "README.md",
    changes: "docs/changes.md",
    deltas: "docs/deltas.md",
    events: "docs/events.md",
    examples: "docs/examples.md",
    explorer: "docs/explorer.md",
    hooks: "docs/hooks.md",
    inspection: "docs/inspection.md",
    libraries: "docs/libraries.md",
    migrating: "docs/migrating.md",
    observers: "docs/observers.md",
    performance: "docs/performance.md",
    prefabs: "docs/prefabs.md",
    queries: "docs/queries.md",
    recipes: "docs/recipes.md",
    relations: "docs/relations.md",
    replication: "docs/replication.md",
    saving: "docs/saving.md",
    schedules: "docs/schedules.md",
    snapshots: "docs/snapshots.md",
    states: "docs/states.md",
    storage: "docs/storage.md",
    systems: "docs/systems.md",
    threads: "docs/threads.md",
    trees: "docs/trees.md",
    tutorial: "docs/tutorial.md",
    viewers: "docs/viewers.md",
    worlds: "docs/worlds.md",
    internals_architecture: "docs/internals/architecture.md",
    internals_safety: "docs/internals/safety.md",
    reference_changes: "docs/reference/changes.md",
    reference_compatibility: "docs/reference/compatibility.md",
    reference_copies: "docs/reference/copies.md",
    reference_errors: "docs/reference/errors.md",
    reference_explorer: "docs/reference/explorer.md",
    reference_formats: "docs/reference/formats.md",
    reference_hooks: "docs/reference/hooks.md",
    reference_libraries: "docs/reference/libraries.md",
    reference_links: "docs/reference/links.md",
    reference_replication: "docs/reference/replication.md",
    reference_schedules: "docs/reference/schedules.md",
    reference_snapshots: "docs/reference/snapshots.md",
    reference_storage: "docs/reference/storage.md",
    reference_viewers: "docs/reference/viewers.md",
    reference_worlds: "docs/reference/worlds.md",
    dungeon: "examples/dungeon/README.md",
    svg_scene: "examples/svg-scene/README.md",
}
