use super::combine::Condition;
use super::names::{Names, default_name};
use super::once::Installed;
use super::prepare::Prepared;
use super::run::Run;
use super::section::Place;
use super::sets::Set;
use super::state::StateType;
use super::step::{SharedStep, Step, StepCursor};
use super::systems::Systems;
use super::task::Task;
use super::{AddedSystem, Phase, ScheduleError, Section};
use crate::raw::{Schema, state_mut};
use crate::system::Allows;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// Systems that run one after another, each one's commands applied when it returns. They run by
/// [`Phase`], and within a phase in the order added, unless [`before`](AddedSystem::before) or
/// [`after`](AddedSystem::after) moves one.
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
    /// In the order added, and while it is prepared its gates after them.
    pub(super) tasks: Vec<Task<W>>,
    /// How many have been added.
    added: usize,
    pub(super) sets: Vec<Set<SharedStep<W>>>,
    /// Those of all tasks but the last, which may yet be renamed.
    pub(super) names: Names,
    /// The types of the functions that `once` has called.
    installed: Installed,
    pub(super) states: Vec<StateType<W>>,
    /// The condition that is asked before each pass, if the schedule repeats.
    pub(super) repeat: Option<Task<W>>,
    /// Dropped when a task changes.
    pub(super) prepared: Option<Prepared<W>>,
    #[cfg(feature = "parallel")]
    pub(super) busy: super::pace::Busy,
}

impl<W: Schema> Schedule<W> {
    /// An empty schedule. Its name keys its readers' positions and its traces, so two schedules
    /// with readers that run on one world need different names, or the second one fails.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Player } } }
    /// # let mut world = Game::new();
    /// let mut setup = Schedule::new("setup");
    /// setup.add(|mut commands: Commands<Game>| _ = commands.spawn(Player));
    /// setup.run(&mut world)?;
    /// assert_eq!(world.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            tasks: Vec::new(),
            added: 0,
            sets: Vec::new(),
            names: Names::default(),
            installed: Installed::default(),
            states: Vec::new(),
            repeat: None,
            prepared: None,
            #[cfg(feature = "parallel")]
            busy: super::pace::Busy::AT_FIRST,
        }
    }

    /// The schedule's name.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// assert_eq!(Schedule::<Game>::new("tick").name(), "tick");
    /// ```
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a system, or a tuple of them, after the others of [`Phase::Update`]. What it returns can give them a
    /// name, a place, a set or a run condition, and dereferences to the schedule, so calls can be chained.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { resources { String } } }
    /// # let mut world = Game::new();
    /// fn aim(mut log: ResMut<String>) { log.push_str("aim, ") }
    /// fn fire(mut log: ResMut<String>) { log.push_str("fire") }
    ///
    /// let mut tick = Schedule::new("tick");
    /// tick.add((aim, fire));
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "aim, fire");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S: Systems<Self, M, O>>(&mut self, systems: S) -> AddedSystem<'_, W> {
        self.phase(Phase::Update).add(systems)
    }

    /// The section of a [`Phase`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { resources { String } } }
    /// # let mut world = Game::new();
    /// let mut tick = Schedule::new("tick");
    /// tick.add(|mut log: ResMut<String>| log.push_str("play"));
    /// tick.phase(Phase::First).add(|mut log: ResMut<String>| log.push_str("listen, "));
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "listen, play");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn phase(&mut self, phase: Phase) -> Section<'_, W> {
        Section { schedule: self, place: Place::of(phase) }
    }

    /// Nests a schedule in this one, as if it were one system with that schedule's name. So one
    /// condition, or one `before` or `after`, governs all its systems. Its phases are its own, and
    /// its name goes on keying its readers' positions.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Default)] struct Paused(bool);
    /// world! { struct Game { resources { Paused, String } } }
    ///
    /// let mut combat = Schedule::new("combat");
    /// combat.add(|mut log: ResMut<String>| log.push_str("aim, "));
    /// combat.add(|mut log: ResMut<String>| log.push_str("fire"));
    /// let mut tick = Schedule::new("tick");
    /// tick.add_schedule(combat).run_if(|paused: Res<Paused>| !paused.0);
    ///
    /// let mut world = Game::new();
    /// tick.run(&mut world)?;
    /// world.resource_mut::<Paused>().0 = true;
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "aim, fire");
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn add_schedule(&mut self, schedule: Self) -> AddedSystem<'_, W> {
        self.phase(Phase::Update).add_schedule(schedule)
    }

    /// Calls `install`, unless that same closure or function has been given to this schedule before. A library wraps its
    /// systems in this, so that they are added once however many other libraries install it.
    ///
    /// It tells functions apart by their types. So a function pointer, or a closure that captures something, does not build:
    /// two of one type could install different things.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { resources { u32 } } }
    /// fn install(tick: &mut Schedule<Game>) {
    ///     tick.once(|tick| _ = tick.add(|mut runs: ResMut<u32>| *runs += 1));
    /// }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// install(&mut tick);
    /// install(&mut tick);
    /// tick.run(&mut world)?;
    /// assert_eq!(*world.resource::<u32>(), 1);
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    ///
    /// ```compile_fail,E0080
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// fn physics(_: &mut Schedule<Game>) {}
    /// fn sound(_: &mut Schedule<Game>) {}
    ///
    /// let mut tick = Schedule::new("tick");
    /// for install in [physics, sound] {
    ///     tick.once(install);
    /// }
    /// ```
    pub fn once<F: FnOnce(&mut Self)>(&mut self, install: F) -> &mut Self {
        if self.installed.is_new::<F>() {
            install(self);
        }
        self
    }

    /// Has each run go through the systems again and again, for as long as `condition` says so
    /// beforehand, which may be not at all. It replaces any earlier such condition.
    /// [`FixedStep`](crate::FixedStep) uses this for steps of one length.
    ///
    /// A run without a pass skips no system, so even events that expire wait for the next pass, unless the
    /// clock of fixed steps stands still. A state that is set in a fixed step changes before the next.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let mut fill = Schedule::new("fill");
    /// fill.repeat_while(|orcs: Query<&Health>| orcs.count() < 3);
    /// fill.add(|mut commands: Commands<Game>| _ = commands.spawn(Health(10)));
    /// fill.run(&mut world)?;
    /// assert_eq!(world.len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn repeat_while<M, C>(&mut self, condition: C) -> &mut Self
    where
        C: Condition<M> + Send + 'static,
        W: Allows<C::Param>,
    {
        let mut task = Task::new::<C>(Step::condition(condition), false);
        task.tag.name = "(repeat)".into();
        self.repeat = Some(task);
        self.unprepare();
        self
    }

    /// Runs each system in turn.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { resources { Score } } }
    /// # let mut world = Game::new();
    /// let mut tick = Schedule::new("tick");
    /// tick.add(|mut score: ResMut<Score>| score.0 += 1);
    /// for _ in 0..3 {
    ///     tick.run(&mut world)?;
    /// }
    /// assert_eq!(world.resource::<Score>().0, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Stops after the first system that returns an error, or one of whose commands is refused.
    /// That system's commands are applied, and the error names it. For a system that takes the whole
    /// world, those are all the commands that its calls and their hooks have queued.
    ///
    /// Fails before any system runs if a `before` or `after` cannot be met, if another schedule on this world has the
    /// same name or changes the same state, or if two schedules
    /// that are nested in different places have one name. (Those that are added to one schedule are
    /// [numbered](AddedSystem::named), as systems are.)
    pub fn run(&mut self, world: &mut W) -> Result<(), ScheduleError> {
        Run::start(self, state_mut(world), Self::serial_stretch)
    }

    /// Adds a task in this place, and names it after `path`.
    pub(super) fn push(&mut self, mut task: Task<W>, place: Place, path: &str) {
        self.unprepare();
        if let Some(last) = self.tasks.last() {
            self.names.take(&last.tag.name);
        }
        task.tag.asked = default_name::<W>(path, task.system().job.access());
        (task.tag.name, task.tag.place) = (self.names.free(&task.tag.asked), place);
        task.closure = path.ends_with("{{closure}}").then_some(task.tag.kind);
        self.tasks.push(task);
        self.added += 1;
    }

    /// The tasks without the gates.
    pub(super) fn added(&self) -> &[Task<W>] {
        &self.tasks[..self.added]
    }

    /// To be called when anything changes that `prepare` goes by.
    pub(super) fn unprepare(&mut self) {
        self.tasks.truncate(self.added);
        self.prepared = None;
    }

    /// Visits the cursor of each step that has one, in nested schedules too.
    pub(super) fn for_each_cursor(&mut self, visit: &mut dyn FnMut(&mut StepCursor)) {
        self.tasks.iter_mut().chain(&mut self.repeat).for_each(|task| task.for_each_cursor(visit));
    }
}

impl<W: Schema> fmt::Debug for Schedule<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let systems: Vec<&str> = self.added().iter().map(|task| task.tag.name.as_str()).collect();
        f.debug_struct("Schedule").field("name", &self.name).field("systems", &systems).finish()
    }
}
