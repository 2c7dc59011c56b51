//! `ecs` beside other ECS crates, each in the fastest idiom that we know for it.

#[cfg(feature = "all-peers")]
mod bevy;
mod footprint;
mod for_loop;
mod gecs;
mod hecs;
mod lived;
mod observers;
mod relations;
mod replay;
#[cfg(feature = "all-peers")]
mod shipyard;
mod sky;
mod sparsey;
mod specs;
mod tracked;

use harness::{Contender, Measure, Row};
use scenarios::ours::Ours;
use scenarios::{Ecs, LARGE, SMALL, Scenario, Scenario::*};

/// Makes an array of `$contender::<Adapter>(name, $work)`, for each other crate that has an adapter.
macro_rules! each_peer {
    ($contender:ident, $work:expr) => {
        [
            $contender::<crate::hecs::Hecs>("hecs", $work),
            #[cfg(feature = "all-peers")]
            $contender::<crate::bevy::Bevy>("bevy_ecs", $work),
            $contender::<crate::sky::Sky>("sky_ecs", $work),
            #[cfg(feature = "all-peers")]
            $contender::<crate::shipyard::Shipyard>("shipyard", $work),
            $contender::<crate::sparsey::Sparsey>("sparsey", $work),
            $contender::<crate::specs::Specs>("specs", $work),
        ]
    };
}
use each_peer;

const FRAME: &str = "100,000 entities: replace 1%, insert on 1%, remove from 1%, run three \
                     queries, look up 2%";
/// Enough frames for churn to have moved most entities.
const FRAME_WARM_UP: u32 = 200;

/// Every benchmark of this package.
pub fn rows() -> Vec<Row> {
    let row = |name: &str, scenario, limit, about: &str| {
        Row::new(format!("scenarios/{name}"), about, contenders(scenario)).at_most(limit)
    };
    let mut rows = vec![
        row("frame", Frame, 0.5, FRAME).warm_up(FRAME_WARM_UP),
        row("iter_10k", Iter(SMALL), 0.5, "Move 10,000 bodies").batch(10),
        row("iter_1m", Iter(LARGE), 0.7, "Move 1,000,000 bodies"),
        row("iter_interleaved", IterInterleaved, 0.7, "Move 4 of 8 kinds; 100,000 in random order")
            .batch(2),
        row("iter_fragmented", IterFragmented, 1.5, "Update a float on 26 kinds of 20 entities")
            .batch(200),
        row("spawn_batch", SpawnBatch, 0.9, "Spawn 10,000 bodies at once, in a new world"),
        row("spawn_each", SpawnEach, 0.6, "Spawn 10,000 bodies one by one, in a new world"),
        row("despawn", Despawn, 0.65, "Despawn 10,000 bodies in random order"),
        row("add_remove", AddRemove, 0.6, "Insert a component on 10,000 bodies, then remove it"),
        row("get_random", GetRandom, 1.0, "Look up 100,000 positions in random order"),
        row("memory", Memory, 31.0, "Heap per entity: 1,000,000 with 24 bytes of components")
            .measuring(Measure::Heap),
    ];
    rows.extend(lived::rows());
    rows.extend(footprint::rows());
    rows.extend(for_loop::rows());
    rows.extend(tracked::rows());
    rows.extend(relations::rows());
    rows.extend(observers::rows());
    rows.extend(replay::rows());
    if cfg!(debug_assertions) {
        let pair = [contender::<Ours>("ecs", Frame), contender::<hecs::Hecs>("hecs", Frame)];
        rows.push(Row::new("unoptimised/frame", FRAME, pair).at_most(1.0).warm_up(FRAME_WARM_UP));
    }
    rows
}

fn contender<E: Ecs>(name: &str, scenario: Scenario) -> Contender {
    Contender::new(name, move || scenario.case::<E>())
}

fn contenders(scenario: Scenario) -> impl Iterator<Item = Contender> {
    // gecs wins these by fixing each entity's components for life, which no other crate here does.
    let fixed_shapes_win = matches!(scenario, SpawnEach | Despawn);
    let gecs = gecs::case(scenario).map(|make| Contender::new("gecs", make));
    let gecs = gecs.map(|gecs| if fixed_shapes_win { gecs.aside() } else { gecs });
    // The target for memory is a number of bytes, not a ratio.
    [contender::<Ours>("ecs", scenario)]
        .into_iter()
        .chain(each_peer!(contender, scenario))
        .chain(gecs)
        .map(move |c| if scenario == Memory { c.per(LARGE).aside() } else { c })
}
