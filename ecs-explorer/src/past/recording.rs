//! The world after each system of each frame.
//!
//! To find who wrote a value, a frame could be played again instead. But a system may keep state of its own, use a transient
//! resource or write a file, so a replay would neither be sure to match nor leave the game alone.

use super::Owned;
use crate::request::Answer;
use crate::session::label;
use ecs::bounds::Cloneable;
use ecs::reflect::Stepper;
use ecs::{Moment, NoSuchMoment, Schedule, ScheduleError, Timeline, World};
use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::rc::Rc;

/// A recording that has a bound keeps no more, which also limits the memory that it cannot see.
const MOST_FRAMES: usize = 3600;

/// The frames of one run of a game, to compare with another by [`desync`](crate::desync).
///
/// Frames are numbered from 0, for the state before the first. Each takes memory only for the blocks of 64 entities that it has written.
pub struct Recording<W: World> {
    moments: Box<dyn Moments<W>>,
    /// Oldest first, and numbered in a row.
    pub(crate) frames: VecDeque<Frame>,
    /// Those that came after the frame from which the game was last resumed, and that one.
    pub(crate) abandoned: VecDeque<Frame>,
    /// The steps so far of the frame that has not ended.
    pub(crate) open: Vec<Step>,
    max_bytes: usize,
    pub(crate) owned: Owned,
    /// Each moment with what its values are thought to own, oldest first, and the sum of that.
    charges: (VecDeque<(Moment, usize)>, usize),
    writers: HashSet<Rc<str>>,
    /// The timeline lends one past world at a time, and this is a second.
    second: Option<Box<W>>,
    /// If it has been loaded from a file, a way to compare only what a file has.
    pub(super) checksum: Option<fn(&W) -> Option<u64>>,
}

#[derive(Clone)]
pub struct Frame {
    pub number: u64,
    /// The last is its end.
    pub steps: Vec<Step>,
}

/// The world after a system, or after something else that can change it.
#[derive(Clone)]
pub struct Step {
    pub writer: Rc<str>,
    pub moment: Moment,
}

impl Frame {
    pub fn end(&self) -> Moment {
        self.steps[self.steps.len() - 1].moment
    }
}

/// A [`Timeline`], for code that does not know its world to be `Clone`.
trait Moments<W> {
    fn record(&mut self, world: &W) -> Moment;
    fn restore(&self, moment: Moment, world: &mut W) -> Result<(), NoSuchMoment>;
    fn view(&mut self, moment: Moment) -> Result<&W, NoSuchMoment>;
    fn clone_at(&mut self, moment: Moment) -> Result<Box<W>, NoSuchMoment>;
    fn forget_before(&mut self, moment: Moment);
    fn heap_bytes(&self) -> usize;
}

impl<W: Cloneable + Clone> Moments<W> for Timeline<W> {
    fn record(&mut self, world: &W) -> Moment {
        self.record(world)
    }

    fn restore(&self, moment: Moment, world: &mut W) -> Result<(), NoSuchMoment> {
        self.restore(moment, world)
    }

    fn view(&mut self, moment: Moment) -> Result<&W, NoSuchMoment> {
        self.view(moment)
    }

    fn clone_at(&mut self, moment: Moment) -> Result<Box<W>, NoSuchMoment> {
        self.view(moment).map(|world| Box::new(world.clone()))
    }

    fn forget_before(&mut self, moment: Moment) {
        self.forget_before(moment);
    }

    fn heap_bytes(&self) -> usize {
        self.heap_bytes()
    }
}

impl<W: World + Cloneable + Clone> Recording<W> {
    /// One that begins with this world, as frame 0, and keeps every frame.
    #[must_use]
    pub fn new(world: &W) -> Self {
        let mut recording = Self::within(usize::MAX);
        recording.end_frame(0, world);
        recording
    }

    /// One without frames, that forgets the oldest to stay within so many bytes.
    pub(crate) fn within(max_bytes: usize) -> Self {
        Self {
            moments: Box::new(Timeline::new()),
            max_bytes,
            owned: Owned::default(),
            charges: Default::default(),
            frames: VecDeque::new(),
            abandoned: VecDeque::new(),
            open: Vec::new(),
            writers: HashSet::new(),
            second: None,
            checksum: None,
        }
    }
}

impl<W: World> Recording<W> {
    /// Runs the schedule once and records that as the next frame, system by system.
    ///
    /// # Errors
    /// As for [`Schedule::run`]. The frame is recorded as far as it came.
    pub fn run(&mut self, schedule: &mut Schedule<W>, world: &mut W) -> Result<(), ScheduleError> {
        struct EachSystem<'a, W: World>(&'a mut Recording<W>);

        impl<W: World> Stepper<W> for EachSystem<'_, W> {
            fn before(&mut self, _: &str, _: &str, _: &W) -> bool {
                true
            }

            fn after(&mut self, schedule: &str, system: &str, ran: bool, world: &W) {
                self.0.step(&label(schedule, system), ran, world);
            }
        }

        self.begin_frame(world);
        let result = schedule.run_stepped(world, &mut EachSystem(self));
        self.record(world);
        result
    }

    /// Records the world as the next frame, however that was played. A [`Desync`](crate::Desync) in it names no system.
    pub fn record(&mut self, world: &W) {
        self.end_frame(self.frames.back().map_or(0, |last| last.number + 1), world);
    }

    /// `ran` says whether it is a system that has run.
    pub(crate) fn step(&mut self, writer: &str, ran: bool, world: &W) {
        let (moment, owned) = (
            self.moments.record(world),
            self.owned.every_step + if ran { self.owned.written_by(writer) } else { 0 },
        );
        let writer = self.writers.get(writer).cloned().unwrap_or_else(|| writer.into());
        self.writers.insert(writer.clone());
        self.open.push(Step { writer, moment });
        self.charges.0.push_back((moment, owned));
        self.charges.1 += owned;
        self.keep_within_bounds();
    }

    fn keep_within_bounds(&mut self) {
        if self.max_bytes == usize::MAX {
            return;
        }
        let earliest =
            self.frames.len().checked_sub(MOST_FRAMES).map(|place| self.frames[place].end());
        while self.charges.0.len() > 1
            && (Some(self.charges.0[0].0) < earliest || self.heap_bytes() > self.max_bytes)
        {
            self.charges.1 -= self.charges.0.pop_front().map_or(0, |(_, owned)| owned);
            self.moments.forget_before(self.charges.0[0].0);
        }
        let oldest = Some(self.charges.0[0].0);
        for frames in [&mut self.frames, &mut self.abandoned] {
            frames.drain(..frames.partition_point(|frame| Some(frame.end()) < oldest));
        }
    }

    /// Sets apart what the game's own loop has done since the last frame, such as to put input into the world.
    pub(crate) fn begin_frame(&mut self, world: &W) {
        self.step("(outside the schedule)", false, world);
    }

    pub(crate) fn end_frame(&mut self, number: u64, world: &W) {
        self.step("(end of the frame)", false, world);
        self.frames.push_back(Frame { number, steps: std::mem::take(&mut self.open) });
    }

    pub(crate) fn frame(&self, number: u64) -> Answer<&Frame> {
        let found = self.frames.binary_search_by_key(&number, |frame| frame.number);
        found
            .map(|place| &self.frames[place])
            .map_err(|_| format!("frame {number} is not in the recording").into())
    }

    /// Those of a frame, or so far of the one that has not ended.
    pub(crate) fn steps(&self, number: u64) -> Answer<&[Step]> {
        let is_open = self.frames.back().is_some_and(|newest| newest.number + 1 == number);
        Ok(if is_open { &self.open } else { &self.frame(number)?.steps })
    }

    pub(crate) fn view(&mut self, moment: Moment) -> Answer<&W> {
        Ok(self.moments.view(moment)?)
    }

    /// Makes the worlds that past moments are restored into, unless it has them. For a large world that takes far longer than
    /// a restore does, so it is not left to the first request.
    pub(crate) fn prepare_views(&mut self) {
        if let (None, Some(newest)) = (&self.second, self.frames.back()) {
            self.second = self.moments.clone_at(newest.end()).ok();
        }
    }

    /// The world at one of its moments, and at one of `other` or else another of its own.
    pub(crate) fn pair<'a>(
        &'a mut self,
        ours: Moment,
        other: Option<&'a mut Self>,
        theirs: Moment,
    ) -> Answer<[&'a W; 2]> {
        let second = match &mut self.second {
            Some(second) => self.moments.restore(ours, second).map(|()| second)?,
            none => none.insert(self.moments.clone_at(ours)?),
        };
        Ok([second, other.map_or(&mut self.moments, |other| &mut other.moments).view(theirs)?])
    }

    /// Takes the world back to the end of a frame, after which the next will be recorded.
    pub(crate) fn resume(&mut self, number: u64, world: &mut W) -> Answer<()> {
        let frame = self.frame(number)?.clone();
        self.moments.restore(frame.end(), world)?;
        self.abandoned =
            self.frames.split_off(self.frames.partition_point(|earlier| earlier.number < number));
        self.frames.push_back(frame);
        self.open.clear();
        Ok(())
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.moments.heap_bytes() + self.charges.1
    }
}

impl<W: World> fmt::Debug for Recording<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("frames", &self.frames.len()).finish_non_exhaustive()
    }
}
