use crate::case::Case;
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_millis(10);

/// Resets the case, and times `runs` runs of it.
pub fn sample(case: &mut Case, runs: u32) -> Duration {
    case.reset();
    let start = Instant::now();
    for _ in 0..runs {
        case.run();
    }
    start.elapsed()
}

/// The least nanoseconds per run of each case. The cases take turns, so that a spell of noise
/// falls on all of them alike.
pub fn minima(cases: &mut [Case], rounds: u32, batch: u32) -> Vec<f64> {
    let mut minima = vec![Duration::MAX; cases.len()];
    for _ in 0..rounds {
        for (case, minimum) in cases.iter_mut().zip(&mut minima) {
            // This refills the caches that the previous case took over.
            sample(case, batch);
            let turn = Instant::now();
            while turn.elapsed() < TURN || *minimum == Duration::MAX {
                *minimum = sample(case, batch).min(*minimum);
            }
        }
    }
    minima.iter().map(|minimum| minimum.as_nanos() as f64 / f64::from(batch)).collect()
}
