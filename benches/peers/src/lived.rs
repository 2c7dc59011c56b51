//! Worlds that have lived: `ecs` at first and once it has settled, beside the other crates.

use crate::{FRAME_WARM_UP, each_peer};
use harness::{Contender, Row};
use scenarios::History::{Deaths, Inserts, LateVelocity};
use scenarios::ours::Ours;
use scenarios::{Age, Ecs, History, Lived, MEDIUM, WAVE_FRAMES};

/// Where few entities match, the world is this large, so that one pass is long enough to time.
const CROWD: usize = 250_000;

/// Each block has its turn at compaction once in so many frames.
const FRAMES: usize = 64;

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
        // Compaction does more in some frames than in others, so the least time of single frames would
        // leave out part of its cost.
        row(
            "frame_settled",
            Lived::Frames(FRAMES),
            0.5,
            "The whole frame of the table above, on average over 64 in a row",
        )
        .warm_up(FRAME_WARM_UP.div_ceil(FRAMES as u32))
        .rounds(12),
        row(
            "get_settled",
            Lived::Lookups,
            1.35,
            "Look up, in random order, the 100,000 that are left of 200,000",
        ),
    ]
}

const WAVES: &str = "100,000 entities: for 30 frames despawn 1%, insert on 0.2% and run \
                     12 queries; then refill; per frame";

fn row(name: &str, work: Lived, limit: f64, about: &str) -> Row {
    let at_first = matches!(work, Lived::Iter(..) | Lived::Lookups)
        .then(|| contender::<Ours>("at first", (work, Age::AtFirst)).aside());
    let contenders = [contender::<Ours>("ecs", (work, Age::Settled))]
        .into_iter()
        .chain(at_first)
        .chain(each_peer!(contender, (work, Age::AtFirst)));
    Row::new(format!("lived/{name}"), about, contenders).at_most(limit)
}

fn contender<E: Ecs>(name: &str, (work, age): (Lived, Age)) -> Contender {
    let frames = match work {
        Lived::Frames(count) => count,
        Lived::Waves => WAVE_FRAMES,
        Lived::Iter(..) | Lived::Lookups => 1,
    };
    Contender::new(name, move || work.case::<E>(age)).per(frames)
}
