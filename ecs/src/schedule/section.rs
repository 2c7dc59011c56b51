//! The parts into which a schedule is divided: the changes of its states, and then its phases.

use super::combine::Condition;
use super::output::Sealed;
use super::state::Half;
use super::step::{SharedStep, Step};
use super::systems::{AddsTo, Alone, Asks, Host, Systems};
use super::task::Task;
use super::{AddedSystem, Schedule, SystemOutput};
use crate::raw::Schema;
use crate::system::{Allows, System};

use core::{any, fmt};

/// A part of a schedule. Phases run in the order listed here, so a library can put one system early
/// and another late without knowing the others.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { resources { String } } }
///
/// let mut tick = Schedule::<Game>::new("tick");
/// tick.phase(Phase::Last).add(|mut log: ResMut<String>| log.push_str("send"));
/// tick.add(|mut log: ResMut<String>| log.push_str("play, "));
///
/// let mut world = Game::new();
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<String>(), "play, send");
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum Phase {
    /// For what begins a frame, such as reading the clock.
    First,
    /// For what a library prepares for the application, such as input.
    PreUpdate,
    /// For the application's own logic. It is the phase of [`Schedule::add`].
    #[default]
    Update,
    /// For what a library makes of the application's changes, such as physics.
    PostUpdate,
    /// For what ends a frame, such as a snapshot.
    Last,
}

/// Tasks run in the order of their ranks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A half of the changes of the schedule's states.
    Change(Half),
    Phase(Phase),
}

/// What the tasks of one section have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub rank: Rank,
    /// In a change, the numbers that the schedule has for the type of state and for the value that is left or entered.
    pub state: Option<(usize, usize)>,
}

/// In a [`Place`], it stands for each value of the state.
pub const ANY_VALUE: usize = usize::MAX;

impl Place {
    pub const fn of(phase: Phase) -> Self {
        Self { rank: Rank::Phase(phase), state: None }
    }
}

/// A part of a schedule, to add systems to. It comes from [`Schedule::phase`],
/// [`Schedule::on_enter`], [`Schedule::on_exit`] or [`Schedule::on_change`].
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game { resources { String } } }
/// # let mut world = Game::new();
/// fn add_input(section: ecs::Section<Game>) {
///     section.add(|mut log: ResMut<String>| log.push_str("listen, "));
/// }
///
/// let mut tick = Schedule::new("tick");
/// tick.add(|mut log: ResMut<String>| log.push_str("play"));
/// add_input(tick.phase(Phase::PreUpdate));
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<String>(), "listen, play");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a section does nothing until a system is added to it"]
pub struct Section<'a, W: Schema> {
    pub(super) schedule: &'a mut Schedule<W>,
    pub(super) place: Place,
}

impl<'a, W: Schema> Section<'a, W> {
    /// As [`Schedule::add`], in this section. Calls that are chained to it add to this section too.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S: Systems<Schedule<W>, M, O>>(self, systems: S) -> AddedSystem<'a, W> {
        let first = self.schedule.added().len();
        systems.add_to(self.schedule, self.place);
        AddedSystem::since(self.schedule, first)
    }

    /// As [`Schedule::add_schedule`], in this section.
    pub fn add_schedule(self, schedule: Schedule<W>) -> AddedSystem<'a, W> {
        let (name, path) =
            (schedule.name.clone(), schedule.tasks.first().map_or("", |task| task.tag.path));
        let first = self.schedule.added().len();
        self.schedule.push(Task::nesting(schedule, path), self.place, &name);
        AddedSystem::since(self.schedule, first)
    }
}

impl<W: Schema> Host for Schedule<W> {
    type Step = Step<W>;
    type Shared = SharedStep<W>;

    fn share(step: Step<W>) -> SharedStep<W> {
        SharedStep::new(step)
    }
}

impl<W: Schema, M, O, S> AddsTo<Schedule<W>, S, O> for Alone<M>
where
    S: System<M, Output: SystemOutput<O>> + Send + 'static,
    W: Allows<S::Param>,
{
    fn add(mut system: S, schedule: &mut Schedule<W>, place: Place) {
        // Unlike a condition, a system that runs never holds back what follows it.
        let step =
            Step::new::<S::Param>(move |param| system.call(param).into_result().map(|()| true));
        schedule.push(
            Task::new::<S>(step, <S::Output as Sealed<O>>::CAN_FAIL),
            place,
            any::type_name::<S>(),
        );
    }
}

impl<W: Allows<C::Param>, M, C: Condition<M> + Send + 'static> Asks<C, M> for Schedule<W> {
    fn step(condition: C) -> Step<W> {
        Step::condition(condition)
    }
}

impl<W: Schema> fmt::Debug for Section<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Section").field("schedule", &self.schedule.name).finish_non_exhaustive()
    }
}
