//! The one schedule of fixed steps that an application and its libraries share.

use super::conditions::fixed_step;
use super::order::Order;
use super::step::Step;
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

    /// Refuses a nested schedule of fixed steps for which an earlier one never leaves any. `greedy` is the one that has taken them
    /// all so far. The nested schedules are prepared.
    pub(super) fn check_fixed_steps<'a>(
        &'a self,
        order: &Order,
        greedy: &mut Option<&'a Task<W>>,
    ) -> Result<(), ScheduleError> {
        let may_add_time =
            |step: &Step<W>| step.clock().is_some() || step.job.access().takes_world();
        for task in order.phases.iter().map(|&index| &self.tasks[index]) {
            let is_certain = task.conditions().is_empty();
            match task.nested.as_deref() {
                Some(Self { repeat: Some(repeat), .. })
                    if repeat.tag.path == type_name_of_val(&fixed_step) =>
                {
                    if let Some(first) = greedy {
                        let why = format!(
                            "`{}` takes every fixed step before it; add the systems of both to one `fixed_steps()`",
                            first.tag.name
                        );
                        return Err(ScheduleError::misplaced(&self.name, &task.tag.name, why));
                    }
                    *greedy = is_certain.then_some(task);
                }
                Some(nested)
                    if nested.repeat.is_none() && !task.conditions().iter().any(may_add_time) =>
                {
                    nested.check_fixed_steps(&nested.prepared().order, greedy)?;
                    *greedy = greedy.filter(|_| is_certain);
                }
                _ if task.steps.iter().any(may_add_time) => *greedy = None,
                _ => {}
            }
        }
        Ok(())
    }
}
