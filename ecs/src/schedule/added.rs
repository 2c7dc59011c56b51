use super::arrange::Side;
use super::names::Names;
use super::output::ConditionOutput;
use super::step::Step;
use super::task::Task;
use super::{Schedule, Section, SystemOutput};
use crate::raw::Schema;
use crate::system::{Allows, Immediate, System};
use core::fmt;
use core::ops::{Deref, DerefMut};

/// A [`Schedule`], and the system or nested schedule that has just been added to it.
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
pub struct AddedSystem<'a, W: Schema>(pub(super) &'a mut Schedule<W>);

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
    pub fn add<M, O, S>(self, system: S) -> Self
    where
        S: System<M, Output: SystemOutput<O>> + Send + 'static,
        W: Allows<S::Param>,
    {
        self.section().add(system)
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
    /// has the usual conditions.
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
    pub fn run_if<M, C>(self, condition: C) -> Self
    where
        C: System<M, Output: ConditionOutput, Param: Immediate> + Send + 'static,
        W: Allows<C::Param>,
    {
        let step = Step::new(condition, |answer| Ok(answer.is_yes()));
        self.change(|task, _| task.add_condition(step))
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
        self.change(|task, names| {
            (task.name, task.asked, task.closure) = (names.free(name), name.into(), None)
        })
    }

    /// Moves the system up to just before another, unless it runs before that already.
    ///
    /// `name` is that of a system or a nested schedule, which may be added later. The end of a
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
    /// tick.add(fire).add(aim).before("fire");
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "aim, fire");
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn before(self, name: &str) -> Self {
        self.change(|task, _| task.constraints.push((Side::Before, name.into())))
    }

    /// Moves the system down to just after another, unless it runs after that already. `name` is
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
    /// tick.add(fire).after("aim").add(aim);
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<String>(), "aim, fire");
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn after(self, name: &str) -> Self {
        self.change(|task, _| task.constraints.push((Side::After, name.into())))
    }

    fn section(self) -> Section<'a, W> {
        let place = self.0.tasks[self.0.tasks.len() - 1].place;
        Section { schedule: self.0, place }
    }

    fn change(self, change: impl FnOnce(&mut Task<W>, &mut Names)) -> Self {
        if let Some(task) = self.0.tasks.last_mut() {
            change(task, &mut self.0.names);
        }
        self.0.prepared = None;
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
