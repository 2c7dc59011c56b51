use super::arrange::Side;
use super::sets::{self, Set, SetId, Target};
use super::systems::{ConditionIn, Host};
use super::{Schedule, Viewer};
use crate::raw::Schema;
use core::any::type_name;
use core::fmt;

/// What the schedule or viewer `In` says of a set of systems. It comes from [`Schedule::set`] or [`Viewer::set`].
///
/// A set is any unit struct, and systems join it with [`in_set`](crate::AddedSystem::in_set). They keep their phases and
/// their order. What is said of the set holds for all its members, whoever adds them and whenever, in nested schedules too.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Pausable;
/// world! { struct Game { resources { String, bool } } }
///
/// let say = |word| move |mut log: ResMut<String>| log.push_str(word);
/// let mut tick = Schedule::new("tick");
/// tick.phase(Phase::PreUpdate).add(say("steer, ")).in_set(Pausable);
/// tick.add(say("menu, "));
/// tick.phase(Phase::PostUpdate).add(say("fall, ")).in_set(Pausable);
/// tick.set(Pausable).run_if(|paused: Res<bool>| !*paused);
///
/// let mut world = Game::new();
/// tick.run(&mut world)?;
/// *world.resource_mut::<bool>() = true;
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<String>(), "steer, menu, fall, menu, ");
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
pub struct SystemSet<'a, In: Host>(&'a mut Set<In::Shared>);

impl<In: Host> SystemSet<'_, In> {
    /// Runs the members only when `condition` says so, as [`AddedSystem::run_if`](crate::AddedSystem::run_if) does for one.
    ///
    /// It is asked once in each pass through a schedule, before the first member, and its answer holds for that pass. A member
    /// that is a nested schedule, or a system of a change of state, asks for itself.
    pub fn run_if<M, C: ConditionIn<In, M>>(self, condition: C) -> Self {
        condition.split(&mut |step| self.0.conditions.push(In::share(step)));
        self
    }

    /// Moves each member [before](crate::AddedSystem::before) a function, a set or a name.
    pub fn before<L>(self, other: L) -> Self {
        self.0.rules.constraints.push((Side::Before, Target::of(&other)));
        self
    }

    /// Moves each member [after](crate::AddedSystem::after) a function, a set or a name.
    pub fn after<L>(self, other: L) -> Self {
        self.0.rules.constraints.push((Side::After, Target::of(&other)));
        self
    }

    /// Puts each member in another set too.
    pub fn in_set<S: 'static>(self, _set: S) -> Self {
        self.0.rules.within.push(SetId::of::<S>());
        self
    }
}

impl<W: Schema> SystemSet<'_, Schedule<W>> {
    /// Declares that the members need not see each other's commands, so that `run_parallel` can overlap them.
    ///
    /// The commands of members that follow one another are applied after the last of them, in their order. Any other system
    /// still sees all the commands before it, and so does a member that takes the whole world. `run` and `run_parallel` give
    /// the same ids and results.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// struct Think;
    /// #[derive(Component)] struct Plan(usize);
    /// world! { struct Game { components { Plan } } }
    ///
    /// fn plan(plans: Query<&Plan>, mut commands: Commands<Game>) {
    ///     commands.spawn(Plan(plans.count()));
    /// }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// tick.add((plan, plan, plan)).in_set(Think);
    /// tick.set(Think).defer_commands();
    /// tick.run(&mut world)?;
    /// assert!(world.query::<&Plan>().iter().map(|plan| plan.0).eq([0, 0, 0]));
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    ///
    /// Of `n` such members, each takes every `n`th free id. So while one of them spawns `k` entities in a run, the world's table
    /// of ids has room for `n * k`.
    pub fn defer_commands(self) -> Self {
        self.0.rules.defers_commands = true;
        self
    }
}

impl<In: Host> fmt::Debug for SystemSet<'_, In> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SystemSet").field(&self.0.rules.name).finish()
    }
}

impl<W: Schema> Schedule<W> {
    /// A [set of systems](SystemSet), to give it conditions or a place.
    pub fn set<S: 'static>(&mut self, _set: S) -> SystemSet<'_, Self> {
        self.unprepare();
        SystemSet(sets::open(&mut self.sets, SetId::of::<S>(), type_name::<S>()))
    }
}

impl<W: Schema> Viewer<W> {
    /// A [set of systems](SystemSet), to give it conditions or a place.
    pub fn set<S: 'static>(&mut self, _set: S) -> SystemSet<'_, Self> {
        SystemSet(sets::open(self.sets_mut(), SetId::of::<S>(), type_name::<S>()))
    }
}
