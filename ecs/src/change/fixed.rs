use core::time::Duration;

/// A resource that turns the uneven time of frames into steps of one length.
///
/// Give it each frame's time with [`advance`](Self::advance), and add systems to a schedule's
/// [`fixed_steps`](crate::Schedule::fixed_steps), or have one [repeat](crate::Schedule::repeat_while) under
/// [`fixed_step`](crate::conditions::fixed_step). The time that is left over is in the world, so it is rolled back and saved.
///
/// A [library](crate::library) lists it under `include`, and so shares it with all others.
///
/// To pause, keep the schedule from running with [`run_if`](crate::AddedSystem::run_if), or stop adding time.
/// Either way neither the steps of the pause nor its [expiring](crate::EventReader#events-that-expire) events
/// wait for its end.
///
/// ```
/// use ecs::FixedStep;
/// use ecs::conditions::fixed_step;
/// use ecs::prelude::*;
/// use std::time::Duration;
///
/// world! { struct Game { resources { FixedStep, u32 } } }
///
/// let mut physics = Schedule::new("physics");
/// physics.repeat_while(fixed_step).add(|mut steps: ResMut<u32>| *steps += 1);
/// let mut frame = Schedule::new("frame");
/// frame.add_schedule(physics);
///
/// let mut world = Game::with_resources((FixedStep::new(Duration::from_millis(10)),));
/// world.resource_mut::<FixedStep>().advance(Duration::from_millis(25));
/// frame.run(&mut world)?;
/// assert_eq!(*world.resource::<u32>(), 2);
/// assert_eq!(world.resource::<FixedStep>().fraction(), 0.5);
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FixedStep {
    step: Duration,
    max_steps: u32,
    accumulated: Duration,
    /// Whether a schedule has left the whole steps that wait, and no other has taken one since.
    passed_over: bool,
    /// How many turns a schedule has had since time was last added, up to `STOPPED`.
    turns: u8,
}

/// The first turn is that of the frame that added the time. A coarse clock may give the next frame none.
const STOPPED: u8 = 3;

impl FixedStep {
    /// Steps of this length, of which at most 16 wait.
    ///
    /// # Panics
    /// If `step` is zero.
    #[must_use]
    #[track_caller]
    pub const fn new(step: Duration) -> Self {
        assert!(!step.is_zero(), "a fixed step must be longer than zero");
        Self { step, max_steps: 16, accumulated: Duration::ZERO, passed_over: false, turns: 1 }
    }

    /// Sets how many steps may wait. Time beyond that is dropped, so that a slow frame or a long
    /// pause does not make the next frame slower still.
    #[must_use]
    pub const fn with_max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// The length of a step.
    #[must_use]
    pub const fn step(&self) -> Duration {
        self.step
    }

    /// Adds time that has passed.
    pub fn advance(&mut self, elapsed: Duration) {
        if core::mem::take(&mut self.passed_over) {
            let part = self.accumulated.as_nanos() % self.step.as_nanos();
            self.accumulated =
                Duration::new((part / 1_000_000_000) as u64, (part % 1_000_000_000) as u32);
        }
        if !elapsed.is_zero() {
            self.turns = 0;
        }
        self.accumulated = self.accumulated.saturating_add(elapsed);
        self.drop_excess();
    }

    fn drop_excess(&mut self) {
        let limit = self.step.saturating_mul(self.max_steps);
        if self.accumulated >= limit.saturating_add(self.step) {
            self.accumulated = limit;
        }
    }

    /// Uses up the time of one step if there is that much, and says whether there was.
    pub(crate) fn take_step(&mut self) -> bool {
        self.passed_over = false;
        let left = self.accumulated.checked_sub(self.step);
        self.accumulated = left.unwrap_or(self.accumulated);
        left.is_some()
    }

    pub(crate) fn has_step(&self) -> bool {
        self.accumulated >= self.step
    }

    /// Notes that a schedule has not taken the steps that wait. Unless another does, the next `advance` drops them.
    pub(crate) fn pass_over(&mut self) {
        self.passed_over = self.has_step();
    }

    /// Notes that a schedule has had its turn, and returns whether the clock stands still.
    pub(crate) fn end_turn(&mut self) -> bool {
        self.turns = self.turns.saturating_add(1).min(STOPPED);
        self.turns == STOPPED
    }

    /// The time that is left over, in steps. Once the steps have run it is from 0 to 1, and says
    /// how far to draw things between their last two positions.
    #[must_use]
    pub fn fraction(&self) -> f32 {
        self.accumulated.div_duration_f32(self.step)
    }
}

/// Sixty steps a second.
impl Default for FixedStep {
    fn default() -> Self {
        Self::new(Duration::from_secs(1) / 60)
    }
}

/// A tuple: the step, the most steps that wait, and the time that is left over. During a pause, or in the middle of
/// a frame, the first is zero, and a fourth member has the step with what is known of the pause.
#[cfg(feature = "serde")]
mod saved {
    use super::{Duration, FixedStep};
    use serde::de::{Error, SeqAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    impl Serialize for FixedStep {
        fn serialize<To: Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
            let Self { step, max_steps, accumulated, passed_over, turns } = *self;
            if (passed_over, turns) == (false, 1) {
                return (step, max_steps, accumulated).serialize(to);
            }
            (Duration::ZERO, max_steps, accumulated, (step, passed_over, turns)).serialize(to)
        }
    }

    impl<'de> Deserialize<'de> for FixedStep {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            from.deserialize_tuple(4, Members)
        }
    }

    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = FixedStep;

        fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
            f.write_str("a step, the most steps that wait, and the time that is left over")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<FixedStep, A::Error> {
            let missing = |place| Error::invalid_length(place, &self);
            let first: Duration = seq.next_element()?.ok_or_else(|| missing(0))?;
            let max_steps = seq.next_element()?.ok_or_else(|| missing(1))?;
            let accumulated = seq.next_element()?.ok_or_else(|| missing(2))?;
            let more = if first.is_zero() { seq.next_element()? } else { None };
            let (step, passed_over, turns): (Duration, _, _) = more.unwrap_or((first, false, 1));
            if step.is_zero() {
                return Err(Error::custom("a fixed step must be longer than zero"));
            }
            let mut clock = FixedStep { step, max_steps, accumulated, passed_over, turns };
            clock.drop_excess();
            Ok(clock)
        }
    }
}
