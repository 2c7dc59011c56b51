//! How long each system takes.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

/// How long after the page has asked for the times they are still taken.
const INTEREST: Duration = Duration::from_secs(3);
const FRAMES_KEPT: usize = 120;

#[derive(Default)]
pub struct Timing {
    asked: Option<Instant>,
    /// By the [label](crate::session::label) of each system.
    pub systems: HashMap<String, Times>,
    /// The milliseconds that the systems of each of the last timed frames took together, oldest first.
    pub frames: VecDeque<f64>,
}

#[derive(Default)]
pub struct Times {
    /// Milliseconds in a frame, as a moving average that is steady enough to read.
    pub mean: Option<f64>,
    /// How often it ran in the last frame.
    pub runs: u32,
    /// The two so far in the present frame.
    now: (f64, u32),
}

impl Timing {
    pub fn note_interest(&mut self) {
        self.asked = Some(Instant::now());
    }

    pub fn is_wanted(&self) -> bool {
        self.asked.is_some_and(|then| then.elapsed() < INTEREST)
    }

    pub fn add(&mut self, system: &str, time: Duration, ran: bool) {
        let now = &mut self.systems.entry(system.into()).or_default().now;
        *now = (now.0 + time.as_secs_f64() * 1e3, now.1 + u32::from(ran));
    }

    pub fn end_frame(&mut self) {
        let mut total = 0.0;
        for times in self.systems.values_mut() {
            let (time, runs) = std::mem::take(&mut times.now);
            (times.mean, times.runs) =
                (Some(times.mean.map_or(time, |mean| (mean * 15.0 + time) / 16.0)), runs);
            total += time;
        }
        self.frames.push_back(total);
        self.frames.drain(..self.frames.len().saturating_sub(FRAMES_KEPT));
    }
}
