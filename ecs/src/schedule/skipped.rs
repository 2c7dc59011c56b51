//! What becomes of the events and the fixed steps that wait for a task which does not run.

use super::Schedule;
use super::section::Rank;
use super::step::Step;
use super::task::Task;
use crate::raw::{Schema, WorldState};

impl<W: Schema> Task<W> {
    /// Whether a state can keep out a reader of events in this task, which has been prepared.
    pub fn is_gated(&mut self) -> bool {
        let mut reads_events = false;
        if self.conditions().iter().chain(&self.advisers).any(Step::reads_only_states) {
            self.for_each_cursor(&mut |cursor| {
                reads_events |= cursor.reader.logs.iter().any(|&log| log >= W::COMPONENTS)
            });
        }
        reads_events
            || self.nested.as_ref().is_some_and(|nested| !nested.prepared().gated.is_empty())
    }

    /// Whether those of its conditions that are `chosen` all hold. They must have no cursor.
    pub fn holds(&mut self, state: &mut WorldState<W>, chosen: fn(&Step<W>) -> bool) -> bool {
        let conditions = self.steps.len() - 1;
        self.steps[..conditions].iter_mut().chain(&mut self.advisers).all(|step| {
            !chosen(step) || matches!(step.job.run(state, state.now(), None, None), Ok(true))
        })
    }
}

impl<W: Schema> Schedule<W> {
    /// Has the readers that a state keeps out skip the events so far, which were meant for another state.
    pub(super) fn drop_backlogs(&mut self, state: &mut WorldState<W>) {
        for &index in &self.prepared.as_ref().expect("the schedule is prepared").gated {
            let (task, mut has_backlog) = (&mut self.tasks[index], false);
            task.for_each_phase_cursor(&mut |cursor| {
                has_backlog = has_backlog || cursor.has_unread_events(state)
            });
            if !has_backlog {
                continue;
            }
            if !task.holds(state, Step::reads_only_states) {
                task.for_each_phase_cursor(&mut |cursor| cursor.skip_events(state));
            } else if let Some(nested) = &mut task.nested {
                nested.drop_backlogs(state);
            }
        }
    }

    /// Treats a schedule that does not run as if each of its systems had been skipped.
    pub(super) fn pass_over(&mut self, state: &mut WorldState<W>) {
        if let Some(clock) = self.prepared().clock {
            clock(state.as_world_mut()).pass_over();
        }
        for task in self.tasks.iter_mut().chain(&mut self.repeat) {
            task.for_own_cursors(&mut |cursor| cursor.pass_over(state));
            if let Some(nested) = &mut task.nested {
                nested.pass_over(state);
            }
        }
    }

    /// Lets events expire for the systems of changes, whether or not those have run.
    pub(super) fn pass_over_changes(&mut self, state: &mut WorldState<W>) {
        for task in &mut self.tasks {
            match (task.tag.place.rank, &mut task.nested) {
                (Rank::Change(_), _) => task.for_each_cursor(&mut |cursor| cursor.pass_over(state)),
                (_, Some(nested)) => nested.pass_over_changes(state),
                (_, None) => {}
            }
        }
    }
}
