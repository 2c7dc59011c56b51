//! The one schedule of fixed steps that an application and its libraries share.

use super::conditions::fixed_step;
use super::order::Order;
use super::task::Task;
use super::{Schedule, ScheduleError};
use crate::change::FixedStep;
use crate::raw::{HasResource, Schema};
use alloc::format;
use core::any::type_name_of_val;

impl<W: Schema> Schedule<W> {
    /// The nested schedule that runs once for each step that the resource [`FixedStep`] has time for, at the start of
    /// [`Phase::Update`](super::Phase::Update). Each call gives the same one, so libraries can all add to it.
    ///
    /// ```
    /// use ecs::{FixedStep, prelude::*};
    /// use std::time::Duration;
    ///
    /// world! { struct Game { resources { FixedStep, String } } }
    ///
    /// let say = |word| move |mut log: ResMut<String>| log.push_str(word);
    /// let mut frame = Schedule::new("frame");
    /// frame.add(say("draw"));
    /// frame.fixed_steps().add(say("fall, "));
    /// frame.fixed_steps().phase(Phase::First).add(say("steer, "));
    ///
    /// let mut world = Game::with_resources((FixedStep::new(Duration::from_millis(10)),));
    /// world.resource_mut::<FixedStep>().advance(Duration::from_millis(25));
    /// frame.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "steer, fall, steer, fall, draw");
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn fixed_steps(&mut self) -> &mut Self
    where
        W: HasResource<FixedStep>,
    {
        self.unprepare();
        let index = self.tasks.iter().position(|task| task.tag.leads).unwrap_or_else(|| {
            let mut steps = Self::new(format!("{}.fixed", self.name));
            steps.repeat_while(fixed_step);
            self.add_schedule(steps);
            self.tasks.len() - 1
        });
        let task = &mut self.tasks[index];
        task.tag.leads = true;
        task.nested.as_mut().expect("only the fixed steps lead")
    }

    /// Refuses a nested schedule of fixed steps for which an earlier one never leaves any.
    pub(super) fn check_fixed_steps(&self, order: &Order) -> Result<(), ScheduleError> {
        let mut greedy: Option<&Task<W>> = None;
        for task in order.phases.iter().map(|&index| &self.tasks[index]) {
            let repeat = task.nested.as_ref().and_then(|nested| nested.repeat.as_ref());
            if repeat.is_some_and(|repeat| repeat.tag.path == type_name_of_val(&fixed_step)) {
                if let Some(first) = greedy {
                    let why = format!(
                        "`{}` takes every fixed step before it; add the systems of both to `fixed_steps()`",
                        first.tag.name
                    );
                    return Err(ScheduleError::misplaced(&self.name, &task.tag.name, why));
                }
                greedy = task.conditions().is_empty().then_some(task);
            } else if task
                .steps
                .iter()
                .any(|step| step.clock().is_some() || step.job.access().takes_world())
            {
                // It may add time.
                greedy = None;
            }
        }
        Ok(())
    }
}
