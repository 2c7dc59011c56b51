use super::names::{Names, default_name};
use super::output::{Answer, Sealed};
use super::plan;
use super::step::Step;
use super::task::Task;
use super::{ScheduleError, SystemOutput};
use crate::queue::BoxError;
use crate::raw::{Schema, State, state_mut};
use crate::system::{Allows, Immediate, System};
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};
use core::{any, fmt};

/// Systems that run in the order in which they were added, each one's commands applied when it
/// returns.
///
/// A schedule holds no state of the simulation. Its readers' positions are in the world, under the
/// names of the schedule and the system, so it goes on correctly with a world that has been rolled
/// back or loaded.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Default)] struct Frame(u32);
/// #[derive(Default)] struct Saves(u32);
/// world! { struct Game { components {} resources { Frame, Saves } } }
///
/// fn count(mut frame: ResMut<Frame>) { frame.0 += 1; }
/// fn save(mut saves: ResMut<Saves>) { saves.0 += 1; }
///
/// let mut tick = Schedule::<Game>::new("tick");
/// tick.add(count).add(save).run_if(|frame: Res<Frame>| frame.0 % 5 == 0);
///
/// let mut world = Game::new();
/// for _ in 0..10 {
///     tick.run(&mut world)?;
/// }
/// assert_eq!(world.resource::<Saves>().0, 2);
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
pub struct Schedule<W: Schema> {
    pub(super) name: String,
    pub(super) tasks: Vec<Task<W>>,
    /// Whether any task has a cursor.
    reads: bool,
    /// The entries whose logs any task follows, in ascending order.
    logs: Vec<usize>,
    /// Those of all tasks but the last, which may yet be renamed.
    names: Names,
    /// Made when first needed, and dropped when a task changes.
    #[cfg(feature = "parallel")]
    pub(super) stages: Option<Vec<super::parallel::Stage>>,
}

impl<W: Schema> Schedule<W> {
    /// An empty schedule. Its name keys its readers' positions and its traces, so two schedules
    /// that run on one world need different names.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            tasks: Vec::new(),
            reads: false,
            logs: Vec::new(),
            names: Names::default(),
            #[cfg(feature = "parallel")]
            stages: None,
        }
    }

    /// The schedule's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a system after the others. What it returns can give that system a name or a run
    /// condition, and dereferences to the schedule, so calls can be chained.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S>(&mut self, system: S) -> AddedSystem<'_, W>
    where
        S: System<M, Output: SystemOutput<O>> + Send + 'static,
        W: Allows<S::Param>,
    {
        let can_fail = <S::Output as Sealed<O>>::CAN_FAIL;
        let task = Task::new(system, can_fail, |output| output.into_result().map(|()| true));
        self.add_task(task, any::type_name::<S>())
    }

    fn add_task(&mut self, task: Task<W>, path: &str) -> AddedSystem<'_, W> {
        let name = default_name::<W>(path, task.steps[0].job.access());
        if let Some(last) = self.tasks.last() {
            self.names.take(&last.name);
        }
        self.tasks.push(task);
        AddedSystem(self).named(&name)
    }

    /// Runs each system in turn.
    ///
    /// # Errors
    /// Stops after the first system that returns an error, or one of whose commands is refused.
    /// That system's commands are applied, and the error names it. For a system that takes the whole
    /// world, those are all the commands that its calls and their hooks have queued.
    pub fn run(&mut self, world: &mut W) -> Result<(), ScheduleError> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("schedule", name = self.name.as_str()).entered();
        let state = state_mut(world);
        self.register_readers(state);
        for task in &mut self.tasks {
            if let Err(source) = run_and_flush(task.has_commands, state, |state| task.run(state)) {
                return Err(ScheduleError::new(&self.name, &task.name, source));
            }
        }
        Ok(())
    }

    /// Describes which systems `run_parallel` overlaps, and what keeps each
    /// of the others waiting.
    ///
    /// ```text
    /// schedule `tick`
    /// stage 1
    ///   game::steer
    ///   game::heal
    /// stage 2
    ///   game::fly: after game::steer, over `Velocity`
    /// ```
    #[must_use]
    pub fn describe(&self) -> String {
        plan::describe(&self.name, &self.tasks)
    }

    /// Makes every reader known to the world before any system runs, so that events wait for those
    /// whose conditions do not hold yet.
    pub(super) fn register_readers(&mut self, state: &mut State<W>) {
        if self.reads {
            let steps = self.tasks.iter_mut().filter(|task| task.reads).flat_map(|t| &mut t.steps);
            steps.filter_map(|step| step.key.as_mut()).for_each(|key| key.register(state));
            state.trim_logs(&self.logs);
        }
    }
}

/// Runs `systems`, and then applies their commands if they have any.
#[inline(always)]
pub(super) fn run_and_flush<W: Schema>(
    has_commands: bool,
    state: &mut State<W>,
    systems: impl FnOnce(&mut State<W>) -> Result<(), BoxError>,
) -> Result<(), BoxError> {
    if !has_commands {
        return systems(state);
    }
    let (result, refused) = state.try_run_then_flush(systems);
    result.and(refused.map_or(Ok(()), Err))
}

impl<W: Schema> fmt::Debug for Schedule<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let systems: Vec<&str> = self.tasks.iter().map(|task| task.name.as_str()).collect();
        f.debug_struct("Schedule").field("name", &self.name).field("systems", &systems).finish()
    }
}

/// A [`Schedule`], and the system that has just been added to it.
pub struct AddedSystem<'a, W: Schema>(&'a mut Schedule<W>);

impl<W: Schema> AddedSystem<'_, W> {
    /// As [`Schedule::add`].
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S>(self, system: S) -> Self
    where
        S: System<M, Output: SystemOutput<O>> + Send + 'static,
        W: Allows<S::Param>,
    {
        self.0.add(system)
    }

    /// Runs the system only when `condition`, which is a system that returns `bool`, says so.
    /// Several conditions are asked in order, until one says no. A condition that reads changes
    /// sees those that the system made when it last ran.
    pub fn run_if<M, C>(self, condition: C) -> Self
    where
        C: System<M, Output: Answer, Param: Immediate> + Send + 'static,
        W: Allows<C::Param>,
    {
        let step = Step::new(condition, |answer| Ok(answer.is_yes()));
        self.change(|task, _| task.steps.insert(task.steps.len() - 1, step))
    }

    /// Names the system, in place of its function's path. The name shows in errors and traces and
    /// keys the system's cursor, so name a reader whose place must survive a rename, or that is one
    /// of several closures over the same entries. A name that an earlier system has gets `#2`, `#3`
    /// and so on after it.
    pub fn named(self, name: &str) -> Self {
        self.change(|task, names| task.name = names.free(name))
    }

    fn change(self, change: impl FnOnce(&mut Task<W>, &mut Names)) -> Self {
        let Schedule { name, tasks, reads, logs, names, .. } = self.0;
        if let Some(task) = tasks.last_mut() {
            change(task, names);
            task.name_cursors(name);
            task.share_ticks();
            *reads |= task.reads;
            for &entry in task.steps.iter().flat_map(|s| &s.key).flat_map(|key| &key.reader.logs) {
                if let Err(place) = logs.binary_search(&entry) {
                    logs.insert(place, entry);
                }
            }
        }
        #[cfg(feature = "parallel")]
        self.0.stages.take();
        self
    }
}

impl<W: Schema> Deref for AddedSystem<'_, W> {
    type Target = Schedule<W>;

    fn deref(&self) -> &Schedule<W> {
        self.0
    }
}

impl<W: Schema> DerefMut for AddedSystem<'_, W> {
    fn deref_mut(&mut self) -> &mut Schedule<W> {
        self.0
    }
}

impl<W: Schema> fmt::Debug for AddedSystem<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
