//! Whether systems are worth sending to other threads, going by how long they have taken.
//!
//! Either way gives the same world, so the clock may decide.

use core::time::Duration;
use std::time::Instant;

/// About what it takes to wake another thread, to bring it the data, and to wait for it.
const HANDOVER: Duration = Duration::from_micros(50);

/// Runs `work`, and says how long it took. Where there is no clock, that is the same long time for all work,
/// so that every stage overlaps.
#[inline]
pub fn timed<R>(work: impl FnOnce() -> R) -> (R, Duration) {
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return (work(), Duration::from_secs(1));
    }
    let start = Instant::now();
    (work(), start.elapsed())
}

/// Whether a schedule has lately had a pass so long that any overlap could pay.
pub struct Busy {
    /// How many more short passes it takes until it has not.
    passes: u8,
}

impl Busy {
    pub const AT_FIRST: Self = Self { passes: 1 };

    pub fn get(&self) -> bool {
        self.passes != 0
    }

    pub fn learn(&mut self, pass: Duration) {
        // Heavy work may come in only some frames, as fixed steps do.
        self.passes = if pass > 2 * HANDOVER { 16 } else { self.passes.saturating_sub(1) };
    }
}

/// How much time the overlap of one stage has lately saved, or would have, in nanoseconds.
#[derive(Default)]
pub struct Gain(i64);

impl Gain {
    /// It remembers no more than this either way, so that it soon follows a change in the work.
    const MOST: i64 = 1_000_000;

    /// A stage overlaps in its first run.
    pub fn is_worth_it(&self) -> bool {
        self.0 >= 0
    }

    /// Takes in how long each task took, and how long the stage did if they overlapped.
    pub fn learn(&mut self, tasks: impl Iterator<Item = Duration>, overlapped: Option<Duration>) {
        let (sum, longest) = tasks
            .fold(<(Duration, Duration)>::default(), |(sum, most), one| (sum + one, most.max(one)));
        // Tasks run slower side by side, so a stage is never taken to have cost less than this.
        let cost = (longest + HANDOVER).max(overlapped.unwrap_or_default());
        let nanos = |time: Duration| time.as_nanos() as i64;
        self.0 = (self.0 + nanos(sum) - nanos(cost)).clamp(-Self::MOST, Self::MOST);
    }
}
