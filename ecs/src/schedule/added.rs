use super::arrange::Side;
use super::sets::{self, SetId, Target};
use super::step::{SharedStep, Step};
use super::systems::{ConditionIn, Systems};
use super::task::Task;
use super::{Schedule, Section};
use crate::raw::Schema;
use alloc::format;
use core::fmt;
use core::ops::Range;
use core::ops::{Deref, DerefMut};

/// A [`Schedule`], and the system, the tuple of systems or the nested schedule that has just been added to it.
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game { resources { String } } }
/// # let mut world = Game::new();
/// let say = |word| move |mut log: ResMut<String>| log.push_str(word);
/// let mut tick = Schedule::new("tick");
/// tick.add(say("fire")).named("fire");
/// tick.add(say("aim, ")).before("fire").run_if(|log: Res<String>| log.is_empty());
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<String>(), "aim, fire");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AddedSystem<'a, W: Schema>(&'a mut Schedule<W>, Range<usize>);

impl<'a, W: Schema> AddedSystem<'a, W> {
    /// As [`Schedule::add`], in the same phase or other [`Section`] as this system.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { resources { String } } }
    /// # let mut world = Game::new();
    /// let say = |word| move |mut log: ResMut<String>| log.push_str(word);
    /// let mut tick = Schedule::new("tick");
    /// tick.phase(Phase::Last).add(say("draw, ")).add(say("show"));
    /// tick.add(say("play, "));
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "play, draw, show");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S: Systems<Schedule<W>, M, O>>(self, systems: S) -> Self {
        self.section().add(systems)
    }

    /// As [`Schedule::add_schedule`], in the same phase or other [`Section`] as this system.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { resources { String } } }
    /// # let mut world = Game::new();
    /// let say = |word| move |mut log: ResMut<String>| log.push_str(word);
    /// let (mut tick, mut render) = (Schedule::new("tick"), Schedule::new("render"));
    /// render.add(say("draw"));
    /// tick.phase(Phase::Last).add(say("cull, ")).add_schedule(render);
    /// tick.add(say("play, "));
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "play, cull, draw");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_schedule(self, schedule: Schedule<W>) -> Self {
        self.section().add_schedule(schedule)
    }

    /// Runs the system only when `condition`, which is a system that returns `bool`, says so.
    /// It runs if all its conditions say so, whatever their order: one that has said yes to some events or changes keeps
    /// them until the system does run, and one that writes is asked last. Otherwise they are asked in order, until one
    /// says no. A condition that reads changes sees those that the system made when it last ran.
    ///
    /// Events wait for a system that is skipped, and for a condition that only peeks at them,
    /// unless they [expire](crate::EventReader#events-that-expire) or it is a [state](crate::conditions::in_state)
    /// that keeps the system out. [`conditions`](crate::conditions)
    /// has the usual conditions, and ways to combine them.
    ///
    /// For a tuple of systems it is asked once, before the first of them.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { resources { Score } } }
    /// # let mut world = Game::new();
    /// let mut tick = Schedule::new("tick");
    /// tick.add(|mut score: ResMut<Score>| score.0 += 1).run_if(|score: Res<Score>| score.0 < 2);
    /// for _ in 0..5 {
    ///     tick.run(&mut world)?;
    /// }
    /// assert_eq!(world.resource::<Score>().0, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_if<M, C: ConditionIn<Schedule<W>, M>>(mut self, condition: C) -> Self {
        condition.split(&mut |step| self.add_condition(step));
        self
    }

    /// Puts the system in a [set](crate::SystemSet), which is any unit struct. It may be in several.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { resources { u32, bool } } }
    /// # let mut world = Game::new();
    /// struct Cheats;
    ///
    /// let mut tick = Schedule::new("tick");
    /// tick.add(|mut gold: ResMut<u32>| *gold += 1000).in_set(Cheats);
    /// tick.set(Cheats).run_if(|allowed: Res<bool>| *allowed);
    /// tick.run(&mut world)?;
    /// assert_eq!(*world.resource::<u32>(), 0);
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn in_set<S: 'static>(mut self, _set: S) -> Self {
        self.each(&mut |task| task.tag.sets.push(SetId::of::<S>()));
        self
    }

    /// Names the system, in place of its function's path. The name shows in errors and traces and
    /// keys the system's cursor, which a reader that is renamed takes along. A name that an earlier system has gets `#2`, `#3`
    /// and so on after it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Hit(u32);
    /// # world! { struct Game { events { Hit } } }
    /// # let mut world = Game::new();
    /// let mut tick = Schedule::new("tick");
    /// tick.add(|_: EventReader<Hit>| {}).named("sound");
    /// tick.run(&mut world)?;
    /// assert!(world.cursors().eq(["tick/sound"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn named(self, name: &str) -> Self {
        self.0.unprepare();
        let Schedule { tasks, names, .. } = &mut *self.0;
        for index in self.1.clone() {
            let task = &mut tasks[index];
            (task.tag.name, task.tag.asked, task.closure) = (names.free(name), name.into(), None);
            // The name of the last task is taken only when another is added.
            if index + 1 < tasks.len() {
                names.take(&tasks[index].tag.name);
            }
        }
        self
    }

    /// Moves the system up to just before another, unless it runs before that already.
    ///
    /// `other` is a function, a [set](crate::SystemSet) or a name, which may be added later. A function that is added more than
    /// once, or a set, stands for all its systems.
    ///
    /// A name is that of a system or a nested schedule. The end of a
    /// function's path will do. If several systems have the name, it means the one whose code is
    /// nearest to this one's, and then the one in the same section. A system within a nested schedule stands for
    /// that schedule. No system leaves its phase. If the order cannot be met, the schedule's `run`
    /// says why, and runs nothing.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// world! { struct Game { resources { String } } }
    ///
    /// fn fire(mut log: ResMut<String>) { log.push_str("fire") }
    /// fn aim(mut log: ResMut<String>) { log.push_str("aim, ") }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// tick.add(fire).add(aim).before(fire);
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "aim, fire");
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn before<L>(self, other: L) -> Self {
        self.constrain(Side::Before, Target::of(&other))
    }

    /// Moves the system down to just after another, unless it runs after that already. `other` is
    /// as for [`before`](Self::before).
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// world! { struct Game { resources { String } } }
    ///
    /// fn fire(mut log: ResMut<String>) { log.push_str("fire") }
    /// fn aim(mut log: ResMut<String>) { log.push_str("aim, ") }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// tick.add(fire).after(aim).add(aim);
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "aim, fire");
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn after<L>(self, other: L) -> Self {
        self.constrain(Side::After, Target::of(&other))
    }

    /// For the tasks that have been added, from the one that has this index on.
    pub(super) fn since(schedule: &'a mut Schedule<W>, first: usize) -> Self {
        let end = schedule.added().len();
        Self(schedule, first..end)
    }

    fn section(self) -> Section<'a, W> {
        let place = self.0.tasks[self.1.start].tag.place;
        Section { schedule: self.0, place }
    }

    fn constrain(mut self, side: Side, target: Target) -> Self {
        self.each(&mut |task| task.tag.constraints.push((side, target.clone())));
        self
    }

    fn add_condition(&mut self, step: Step<W>) {
        self.each(&mut Task::unprepare);
        let first = self.1.start;
        if self.1.len() == 1 {
            return self.0.tasks[first].add_condition(step);
        }

        let name = format!("({}, ..)", self.0.tasks[first].tag.name);
        sets::open(&mut self.0.sets, SetId::Tuple(first), &name)
            .conditions
            .push(SharedStep::new(step));
        self.each(&mut |task| task.tag.sets.push(SetId::Tuple(first)));
    }

    fn each(&mut self, change: &mut dyn FnMut(&mut Task<W>)) {
        self.0.unprepare();
        self.0.tasks[self.1.clone()].iter_mut().for_each(change);
        let Schedule { sets, tasks, .. } = &mut *self.0;
        sets::nest_tuple(sets, self.1.start, &tasks[self.1.start].tag.sets);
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
