use core::time::Duration;

/// A resource that turns the uneven time of frames into steps of one length.
///
/// Give it each frame's time with [`advance`](Self::advance), and have a schedule
/// [repeat](crate::Schedule::repeat_while) under [`fixed_step`](crate::conditions::fixed_step). The
/// time that is left over is in the world, so it is rolled back and saved.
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
}

impl FixedStep {
    /// Steps of this length, of which at most 16 wait.
    ///
    /// # Panics
    /// If `step` is zero.
    #[must_use]
    #[track_caller]
    pub const fn new(step: Duration) -> Self {
        assert!(!step.is_zero(), "a fixed step must be longer than zero");
        Self { step, max_steps: 16, accumulated: Duration::ZERO }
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
        self.accumulated = self.accumulated.saturating_add(elapsed);
        let limit = self.step.saturating_mul(self.max_steps);
        if self.accumulated >= limit.saturating_add(self.step) {
            self.accumulated = limit;
        }
    }

    /// Uses up the time of one step if there is that much, and says whether there was.
    pub(super) fn take_step(&mut self) -> bool {
        let left = self.accumulated.checked_sub(self.step);
        self.accumulated = left.unwrap_or(self.accumulated);
        left.is_some()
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

/// A tuple: the step, the most steps that wait, and the time that is left over.
#[cfg(feature = "serde")]
impl serde::Serialize for FixedStep {
    fn serialize<To: serde::Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        (self.step, self.max_steps, self.accumulated).serialize(to)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for FixedStep {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (step, max_steps, accumulated) = <(Duration, u32, Duration)>::deserialize(from)?;
        if step.is_zero() {
            return Err(serde::de::Error::custom("a fixed step must be longer than zero"));
        }
        Ok(Self { step, max_steps, accumulated })
    }
}
