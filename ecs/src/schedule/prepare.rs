//! What is worked out before a schedule's first run, and what is told to the world before each.

use super::gates;
use super::layout::Sets;
use super::names::Names;
use super::order::Order;
use super::section::Rank;
use super::state::Steps;
use super::step::{Clock, Step};
use super::task::Task;
use super::{Schedule, ScheduleError};
use crate::bits::BitSet;
use crate::change::{CursorKey, Identity, Reader};
use crate::raw::{Schema, WorldState};
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// It is dropped when a task changes.
pub struct Prepared<W: Schema> {
    pub order: Order,
    /// The way to the clock of fixed steps, if the schedule repeats by that.
    pub clock: Option<Clock<W>>,
    /// The tasks that have a reader of events which a state can keep out, and the nested schedules that have such tasks.
    pub gated: Vec<usize>,
    /// Made when first needed.
    #[cfg(feature = "parallel")]
    pub stages: Option<Vec<super::parallel::Stage>>,
    /// In the order of the phases.
    #[cfg(any(feature = "parallel", feature = "reflect"))]
    pub loads: Vec<super::plan::Load>,
    /// It is filled in only for the outermost schedule.
    pub whole: Whole<W>,
}

/// What a schedule and all those in it have together.
pub struct Whole<W: Schema> {
    /// `None` if they have no reader and no state.
    identity: Option<Arc<Identity>>,
    /// The entries whose logs their steps follow, in ascending order.
    logs: Vec<usize>,
    /// Each type of state that any of them has.
    pub states: Vec<Steps<W>>,
    /// Whether a system of a change reads events that expire.
    pub expires_in_changes: bool,
    /// Whether any step writes an entry that is not transient.
    writes: bool,
}

impl<W: Schema> Default for Whole<W> {
    fn default() -> Self {
        Self {
            identity: None,
            logs: Vec::new(),
            states: Vec::new(),
            expires_in_changes: false,
            writes: false,
        }
    }
}

impl<W: Schema> Schedule<W> {
    #[inline]
    pub(super) fn prepared(&self) -> &Prepared<W> {
        self.prepared.as_ref().expect("the schedule is prepared")
    }

    /// Readies a schedule that is nested in no other, and the world, for a run.
    #[inline]
    pub(super) fn begin(&mut self, state: &mut WorldState<W>) -> Result<(), ScheduleError> {
        if self.prepared.is_none() {
            self.prepare_whole()?;
        }
        if self.prepared().whole.identity.is_some() {
            self.register(state)?;
        }
        // A schedule that only draws must not age the logs that a peer without it has too.
        state.age_logs(self.prepared().whole.writes);
        Ok(())
    }

    /// The world learns of every reader before any system runs, so that events wait for those whose conditions do
    /// not hold yet.
    fn register(&mut self, state: &mut WorldState<W>) -> Result<(), ScheduleError> {
        let Some(who) = &self.prepared().whole.identity else { return Ok(()) };
        if state
            .cursors
            .visits
            .arrive(who)
            .map_err(|why| ScheduleError::refused(&self.name, why))?
        {
            let mut readers = Vec::new();
            self.list_readers(&mut readers);
            state.adopt_cursors(who, &readers);
        }
        let mut any_new = false;
        self.for_each_cursor(&mut |cursor| any_new |= cursor.register(state));
        self.for_each_cursor(&mut |cursor| cursor.count_run(state));
        let logs = &self.prepared().whole.logs;
        if any_new {
            for &entry in logs {
                state.update_audience(entry);
            }
        }
        state.trim_logs(logs);
        Ok(())
    }

    fn list_readers<'a>(&'a self, readers: &mut Vec<(&'a CursorKey, &'a Reader)>) {
        let mut add = |task: &'a Task<W>| {
            for step in &task.steps {
                if let Some(cursor) = &step.cursor {
                    readers.push((&cursor.key, &cursor.reader));
                }
            }
            if let Some(nested) = &task.nested {
                nested.list_readers(readers);
            }
        };
        if let Some(condition) = &self.repeat {
            add(condition);
        }
        for index in self.prepared().order.all() {
            add(&self.tasks[index]);
        }
    }

    #[cold]
    pub(super) fn prepare_whole(&mut self) -> Result<(), ScheduleError> {
        let mut taken = Names::default();
        taken.take(&self.name);
        self.prepare(&mut taken, &Sets::none())?;
        let (mut whole, mut logs) = (Whole::default(), BitSet::EMPTY);
        let mut who = Identity::new(&self.name);
        self.survey(&mut whole, &mut who, &mut logs, false);
        whole.logs = logs.iter().collect();
        whole.identity = who.share();
        self.prepared.as_mut().expect("the schedule is prepared").whole = whole;
        Ok(())
    }

    /// `taken` has the names of the schedules so far, each of which keys the cursors of only one.
    fn prepare(&mut self, taken: &mut Names, outer: &Sets<'_, W>) -> Result<(), ScheduleError> {
        self.unprepare();
        self.tasks.iter_mut().for_each(Task::unprepare);
        let sets = outer.within(&self.sets);
        let mut layout = self.layout(&self.name, &sets)?;
        gates::install(&mut self.tasks, &mut layout, &sets);
        for task in self.tasks.iter_mut().chain(&mut self.repeat) {
            if let Some(nested) = &mut task.nested {
                if !taken.take(&task.tag.name) {
                    let why = format!("another schedule is called `{}`", task.tag.name);
                    return Err(ScheduleError::misplaced(&self.name, &task.tag.name, why));
                }
                nested.name.clone_from(&task.tag.name);
                nested.prepare(taken, &sets)?;
            }
            task.prepare(&self.name);
        }
        let order = layout.order;
        self.check_fixed_steps(&order, &mut None)?;
        let mut gated = Vec::new();
        for &task in &order.phases {
            if self.tasks[task].is_gated() {
                gated.push(task);
            }
        }
        self.prepared = Some(Prepared {
            gated,
            order,
            clock: self.repeat.as_ref().and_then(|condition| Step::clock(&condition.steps[0])),
            #[cfg(feature = "parallel")]
            stages: None,
            #[cfg(any(feature = "parallel", feature = "reflect"))]
            loads: layout.turns.into_iter().map(|turn| turn.load).collect(),
            whole: Whole::default(),
        });
        Ok(())
    }

    /// Adds what this schedule and those in it have. `in_change` says whether it runs only in changes of state.
    fn survey(&self, whole: &mut Whole<W>, who: &mut Identity, logs: &mut BitSet, in_change: bool) {
        for (number, of_one) in self.states.iter().enumerate() {
            let has_systems = self
                .tasks
                .iter()
                .any(|task| task.tag.place.state.is_some_and(|state| state.0 == number));
            if who.add_state(W::ENTRIES[of_one.entry].name, has_systems) {
                whole.states.push(of_one.steps);
            }
        }
        for task in self.tasks.iter().chain(&self.repeat) {
            let in_change = in_change || matches!(task.tag.place.rank, Rank::Change(_));
            for step in &task.steps {
                step.for_each_written(&mut |entry| whole.writes |= !W::ENTRIES[entry].transient);
                let Some(cursor) = &step.cursor else { continue };
                for &entry in &cursor.reader.logs {
                    logs.insert(entry);
                }
                whole.expires_in_changes |= in_change && cursor.reader.has_expiring();
                who.add_cursor(&cursor.key, task.closure);
            }
            if let Some(nested) = &task.nested {
                nested.survey(whole, who, logs, in_change);
            }
        }
    }
}
