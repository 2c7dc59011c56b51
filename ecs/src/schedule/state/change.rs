//! Making the changes of state that are pending, with the systems that all the schedules of a run have for them.

use super::Half;
use crate::raw::{Schema, WorldState};
use crate::schedule::order::Share;
use crate::schedule::run::{Path, Run};
use crate::schedule::section::{Place, Rank};
use crate::schedule::{Schedule, ScheduleError};

/// How often a change is started before the schedule gives up.
const ATTEMPTS: usize = 8;

impl<W: Schema> Run<'_, W> {
    pub(in crate::schedule) fn is_change_pending(&self) -> bool {
        !self.changing
            && self
                .outermost
                .prepared()
                .whole
                .states
                .iter()
                .any(|of_one| (of_one.is_pending)(self.state))
    }

    /// A system may replace the world with one that is in a change of its own. That one is then made, so that no
    /// phase runs in a state that has not been entered.
    pub(in crate::schedule) fn change_states(&mut self) -> Result<(), ScheduleError> {
        self.changing = true;
        for attempt in 1.. {
            let mut any = false;
            for of_one in &self.outermost.prepared().whole.states {
                any |= (of_one.begin)(self.state, attempt == 1);
            }
            if any {
                self.run_half(&Path::OUTERMOST, Half::Exit, true)?;
                self.despawn_scoped()?;
                for of_one in &self.outermost.prepared().whole.states {
                    (of_one.switch)(self.state);
                }
                self.tell_stepper(&Path::OUTERMOST, "(states)");
                self.run_half(&Path::OUTERMOST, Half::Enter, true)?;
            }
            match self
                .outermost
                .prepared()
                .whole
                .states
                .iter()
                .try_for_each(|of_one| (of_one.finish)(self.state))
            {
                Ok(()) => break,
                Err(error) if attempt == ATTEMPTS => {
                    return Err(ScheduleError::new(&self.outermost.name, "(states)", error.into()));
                }
                Err(_) => {}
            }
        }
        if self.outermost.prepared().whole.expires_in_changes {
            self.outermost.pass_over_changes(self.state);
        }
        self.changing = false;
        Ok(())
    }

    /// Despawns the entities that end with the states that are being left.
    fn despawn_scoped(&mut self) -> Result<(), ScheduleError> {
        for on_exit in
            self.outermost.prepared().whole.states.iter().filter_map(|of_one| of_one.on_exit)
        {
            if let ((), Some(error)) =
                self.state.run_system_then_flush(|state| on_exit(state.as_world_mut()))
            {
                return Err(ScheduleError::new(&self.outermost.name, "(states)", error));
            }
        }
        Ok(())
    }

    /// Runs a schedule's systems for one half of the change. If its conditions have not `allowed` that, they are
    /// only counted, so that a change which was cut short goes on at the right system.
    fn run_half(
        &mut self,
        path: &Path<'_>,
        half: Half,
        allowed: bool,
    ) -> Result<(), ScheduleError> {
        let mut places = 0..;
        loop {
            let schedule = path.find(self.outermost);
            let shares = &schedule.prepared().order.changes[half as usize];
            let Some(&Share { task: index, within }) =
                places.next().and_then(|place| shares.get(place))
            else {
                return Ok(());
            };
            let task = &schedule.tasks[index];
            let is_due = match (&task.nested, task.tag.place.state) {
                (Some(nested), _) if within => nested.has_due(self.state, half),
                (_, Some((number, _))) => {
                    schedule.is_due(self.state, task.tag.place)
                        && (schedule.states[number].steps.admit)(self.state)
                }
                _ => false,
            };
            if !is_due {
                continue;
            }
            let goes_in = match allowed {
                true if within => schedule.tasks[index]
                    .peek(self.state)
                    .map_err(|error| schedule.failure_of(index, error))?,
                true => self.take_turn(path, index)?,
                false => false,
            };
            if within {
                self.run_half(&path.then(index), half, goes_in)?;
            } else if goes_in {
                self.schedule(&path.then(index))?;
            }
        }
    }
}

impl<W: Schema> Schedule<W> {
    /// Whether one of its sections is for the state that is being left or entered.
    fn is_due(&self, state: &WorldState<W>, place: Place) -> bool {
        let Place { rank: Rank::Change(half), state: Some((number, value)) } = place else {
            return false;
        };
        (self.states[number].steps.is_due)(state, half, &self.states[number].values, value)
    }

    /// Whether it has a system for this half of the present change, or a schedule in it has.
    fn has_due(&self, state: &WorldState<W>, half: Half) -> bool {
        self.prepared().order.changes[half as usize].iter().any(|&Share { task, within }| {
            match &self.tasks[task].nested {
                Some(nested) if within => nested.has_due(state, half),
                _ => self.is_due(state, self.tasks[task].tag.place),
            }
        })
    }
}
