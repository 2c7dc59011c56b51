//! Worlds that have lived: `ecs` with and without `compact`, beside the other crates.

use crate::{FRAME_WARM_UP, each_peer};
use harness::{Contender, Row};
use scenarios::History::{Deaths, Inserts, LateVelocity};
use scenarios::ours::Ours;
use scenarios::{Ecs, History, Lived, MEDIUM, SETTLING_CALLS, Upkeep, WAVE_FRAMES};

/// Where few entities match, the world is this large, so that one pass is long enough to time.
const CROWD: usize = 250_000;

pub fn rows() -> Vec<Row> {
    // A world is built for each pass, which takes far longer than the pass.
    let pass = |name, history: History, population, limit, about| {
        row(name, Lived::Iter(history, population), limit, about).warm_up(1).rounds(8)
    };
    vec![
        pass(
            "iter_holes",
            Deaths(3),
            MEDIUM,
            0.5,
            "Move what is left of 100,000 when 3% have died",
        ),
        pass(
            "iter_survivors",
            Deaths(98),
            CROWD,
            0.4,
            "Move what is left of 250,000 when 98% have died",
        ),
        pass(
            "iter_inserted",
            Inserts,
            MEDIUM,
            0.5,
            "Move 2 of 4 kinds; 100,000, each built by a spawn and inserts",
        ),
        pass(
            "iter_scattered_50",
            LateVelocity(50),
            MEDIUM,
            0.5,
            "Move the 50% of 100,000 that were given a velocity later",
        ),
        pass(
            "iter_scattered_1",
            LateVelocity(1),
            CROWD,
            0.4,
            "Move the 1% of 250,000 that were given a velocity later",
        ),
        row("waves", Lived::Waves, 0.65, WAVES).warm_up(2).rounds(6),
        // `compact` does more in some calls than in others, so the least time of single frames would
        // leave out part of its cost.
        row(
            "frame_settled",
            Lived::Frames(SETTLING_CALLS),
            0.5,
            "`frame`, with a call to `compact`; per frame, over 16",
        )
        .warm_up(FRAME_WARM_UP.div_ceil(SETTLING_CALLS as u32))
        .rounds(12),
        row(
            "get_settled",
            Lived::Lookups,
            1.35,
            "Look up, in random order, the 100,000 that are left of 200,000",
        ),
    ]
}

const WAVES: &str = "100,000 entities: for 30 frames despawn 1%, insert on 0.2%, `compact` and run \
                     12 queries; then refill; per frame";

fn row(name: &str, work: Lived, limit: f64, about: &str) -> Row {
    let ours = [
        contender::<Ours>("ecs", (work, Upkeep::Compact)),
        contender::<Ours>("no `compact`", (work, Upkeep::None)).aside(),
    ];
    let contenders = ours.into_iter().chain(each_peer!(contender, (work, Upkeep::None)));
    Row::new(format!("lived/{name}"), about, contenders).at_most(limit)
}

fn contender<E: Ecs>(name: &str, (work, upkeep): (Lived, Upkeep)) -> Contender {
    let frames = match work {
        Lived::Frames(count) => count,
        Lived::Waves => WAVE_FRAMES,
        Lived::Iter(..) | Lived::Lookups => 1,
    };
    Contender::new(name, move || work.case::<E>(upkeep)).per(frames)
}
