//! The tasks with which a schedule changes its states.

use super::section::{Place, Rank};
use super::step::Step;
use super::task::Task;
use super::{Schedule, Section, State};
use crate::raw::{HasResource, Schema};
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

/// The parts of a change of state, in order. `Exit` and `Enter` hold the user's systems, and each of
/// the others one task that moves the change on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Beat {
    Begin,
    Exit,
    Switch,
    Enter,
    Finish,
}

/// A type of state that a schedule changes.
pub struct StateType<W: Schema> {
    /// The number of its resource, which also tells it from other types of state.
    entry: usize,
    /// Gives it to another schedule, and returns its index there.
    add_to: fn(&mut Schedule<W>) -> usize,
}

impl<W: Schema> StateType<W> {
    pub fn name(&self) -> &'static str {
        W::ENTRIES[self.entry].name
    }
}

impl<W: Schema> Schedule<W> {
    /// Has each run begin by making the change that is pending in the resource [`State<S>`].
    /// [`on_enter`](Self::on_enter) and [`on_exit`](Self::on_exit) imply this. The first run only
    /// enters the state that the world starts in, so a change that is pending then waits for the second.
    ///
    /// Give a state to only one of the schedules that you run: the first to find a change makes it.
    /// A nested schedule hands its states, and their systems, to the one around it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # use ecs::State;
    /// #[derive(Default, PartialEq, Debug)]
    /// enum Mode { #[default] Menu, Playing }
    /// world! { struct Game { resources { State<Mode> } } }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// tick.add_state::<Mode>();
    /// tick.run(&mut world)?; // enters `Menu`
    /// world.resource_mut::<State<Mode>>().set(Mode::Playing);
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<State<Mode>>().get(), &Mode::Playing);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_state<S: PartialEq + 'static>(&mut self) -> &mut Self
    where
        W: HasResource<State<S>>,
    {
        self.state_index::<S>();
        self
    }

    /// The section whose systems run once each time that `state` is entered, before any phase. The
    /// state that a world starts in is entered too.
    ///
    /// ```
    /// use ecs::State;
    /// use ecs::prelude::*;
    ///
    /// #[derive(Clone, Default, PartialEq)]
    /// enum Mode { #[default] Menu, Playing }
    /// world! { struct Game { resources { State<Mode> } } }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// tick.on_enter(Mode::Menu).add(|world: &mut Game| _ = world.spawn(()));
    /// tick.run(&mut world)?;
    /// tick.run(&mut world)?;
    /// assert_eq!(world.len(), 1);
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn on_enter<S: PartialEq + Send + Sync + 'static>(&mut self, state: S) -> Section<'_, W>
    where
        W: HasResource<State<S>>,
    {
        self.on_change(state, Beat::Enter, State::admit_entry)
    }

    /// The section whose systems run once each time that `state` is left, while it is still the
    /// current one.
    ///
    /// ```
    /// use ecs::State;
    /// use ecs::prelude::*;
    ///
    /// #[derive(Clone, Default, PartialEq)]
    /// enum Mode { #[default] Menu, Playing }
    /// world! { struct Game { resources { State<Mode> } } }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// tick.on_exit(Mode::Menu).add(Game::clear);
    /// world.spawn(());
    /// tick.run(&mut world)?;
    /// world.resource_mut::<State<Mode>>().set(Mode::Playing);
    /// tick.run(&mut world)?;
    /// assert!(world.is_empty());
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn on_exit<S: PartialEq + Send + Sync + 'static>(&mut self, state: S) -> Section<'_, W>
    where
        W: HasResource<State<S>>,
    {
        self.on_change(state, Beat::Exit, State::admit_exit)
    }

    fn on_change<S: PartialEq + Send + Sync + 'static>(
        &mut self,
        value: S,
        beat: Beat,
        admit: fn(&mut State<S>, &S) -> bool,
    ) -> Section<'_, W>
    where
        W: HasResource<State<S>>,
    {
        let (rank, value) = (Rank::Transition(self.state_index::<S>(), beat), Arc::new(value));
        let gate = move || {
            let value = Arc::clone(&value);
            Step::on_resource(move |state| admit(state, &value))
        };
        Section { schedule: self, place: Place { rank, gate: Some(Arc::new(gate)) } }
    }

    /// The index of `S` among the schedule's states, to which it is added if need be.
    fn state_index<S: PartialEq + 'static>(&mut self) -> usize
    where
        W: HasResource<State<S>>,
    {
        if let Some(index) = self.states.iter().position(|state| state.entry == W::INDEX) {
            return index;
        }
        let index = self.states.len();
        self.states.push(StateType { entry: W::INDEX, add_to: Self::state_index::<S> });
        let beats: [(_, _, fn(&mut State<S>)); 3] = [
            (Beat::Begin, "begin", State::begin),
            (Beat::Switch, "switch", State::switch),
            (Beat::Finish, "finish", State::finish),
        ];
        for (beat, verb, advance) in beats {
            let step = Step::on_resource(move |state| {
                advance(state);
                true
            });
            let name = format!("{verb} {}", self.states[index].name());
            let place = Place::at(Rank::Transition(index, beat));
            Section { schedule: self, place }.add_task(Task::of(step), &name);
        }
        index
    }

    /// Takes over the states of a schedule that is about to be nested, with their systems. So a
    /// change is made in one place, whichever libraries have a share in it.
    pub(super) fn adopt_states(&mut self, nested: &mut Self) {
        let states = mem::take(&mut nested.states);
        let indices: Vec<_> = states.iter().map(|state| (state.add_to)(self)).collect();
        for mut task in mem::take(&mut nested.tasks) {
            match task.place.rank {
                Rank::Phase(_) => nested.tasks.push(task),
                Rank::Transition(state, beat @ (Beat::Exit | Beat::Enter)) => {
                    task.place.rank = Rank::Transition(indices[state], beat);
                    let name = task.name.clone();
                    self.push(task, &name);
                }
                Rank::Transition(..) => {}
            }
        }
    }
}
