//! The tasks with which a schedule changes its states.

use super::State;
use crate::raw::{HasResource, Schema, WorldState};
use crate::schedule::order::Finder;
use crate::schedule::section::{Place, Rank};
use crate::schedule::step::Step;
use crate::schedule::task::Task;
use crate::schedule::{Schedule, Section};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

/// The parts of a change of state, in order. `Exit` and `Enter` hold the user's systems, and each of
/// the others one task for each type of state, which moves its change on. The schedule itself begins it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TransitionStep {
    Exit,
    Switch,
    Enter,
    Finish,
}

/// A type of state that a schedule changes.
pub struct StateType<W: Schema> {
    /// The number of its resource, which also tells it from other types of state.
    entry: usize,
    /// Calls [`State::begin`].
    pub begin: fn(&mut WorldState<W>, bool),
    /// Gives it to another schedule.
    add_to: fn(&mut Schedule<W>) -> &mut Schedule<W>,
}

impl<W: Schema> Schedule<W> {
    /// Has each run begin by making the change that is pending in the resource [`State<S>`].
    /// [`on_enter`](Self::on_enter) and [`on_exit`](Self::on_exit) imply this. The first run only
    /// enters the state that the world starts in, so a change that is pending then waits for the second.
    ///
    /// Give a state to only one of the schedules that you run: the first to find a change makes it.
    /// A nested schedule hands its states, and their systems, to the one around it. Those
    /// systems are then apart from it: its `run_if`, `before` and `after` do not govern them.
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
        if self.states.iter().any(|state| state.entry == W::INDEX) {
            return self;
        }
        self.states.push(StateType {
            entry: W::INDEX,
            begin: |state, is_first| state.resource_mut::<State<S>>().begin(is_first),
            add_to: Self::add_state::<S>,
        });
        for (when, verb) in [(TransitionStep::Switch, "switch"), (TransitionStep::Finish, "finish")]
        {
            let step = Step::on_resource(move |state: &mut State<S>| {
                if when == TransitionStep::Switch {
                    state.switch()
                } else {
                    state.finish()?
                }
                Ok(true)
            });
            let task = Task { can_fail: when == TransitionStep::Finish, ..Task::of(step) };
            let name = format!("{verb} {}", W::ENTRIES[W::INDEX].name);
            let place = Place::at(Rank::Transition(when));
            Section { schedule: self, place }.add_task(task, &name);
        }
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
        self.on_change(state, TransitionStep::Enter, State::admit_entry)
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
        self.on_change(state, TransitionStep::Exit, State::admit_exit)
    }

    fn on_change<S: PartialEq + Send + Sync + 'static>(
        &mut self,
        value: S,
        when: TransitionStep,
        admit: fn(&mut State<S>, &S) -> bool,
    ) -> Section<'_, W>
    where
        W: HasResource<State<S>>,
    {
        self.add_state::<S>();
        let (rank, value) = (Rank::Transition(when), Arc::new(value));
        let gate = move || {
            let value = Arc::clone(&value);
            Step::on_resource(move |state| Ok(admit(state, &value)))
        };
        Section { schedule: self, place: Place { rank, gate: Some(Arc::new(gate)) } }
    }

    /// Takes over the states of a schedule that is about to be nested, with their systems. So a
    /// change is made in one place, whichever libraries have a share in it.
    pub(in crate::schedule) fn adopt_states(&mut self, nested: &mut Self) {
        mem::take(&mut nested.states).iter().for_each(|state| _ = (state.add_to)(self));

        // A `before` or `after` must go on meaning the task that it meant in `nested`, although that
        // may get another name here. One that the two tasks' ranks see to is no longer needed.
        let orders = Task::orders(&nested.tasks);
        let (finder, mut renamed, mut kept) = (Finder::new(&orders), Vec::new(), Vec::new());
        for (asker, task) in nested.tasks.iter().enumerate() {
            let mut constraints = task.constraints.clone();
            constraints.retain(|&(side, ref name)| {
                let Ok(named) = finder.find(name) else { return true };
                match side.sort(task.place.rank, nested.tasks[named].place.rank) {
                    [Rank::Phase(_), _] => return true,
                    [Rank::Transition(_), Rank::Phase(_)] => {}
                    [Rank::Transition(_), Rank::Transition(_)] => {
                        renamed.push((asker, side, named))
                    }
                }
                false
            });
            kept.push(constraints);
        }

        let mut adopted = BTreeMap::new();
        for (index, mut task) in mem::take(&mut nested.tasks).into_iter().enumerate() {
            task.constraints = mem::take(&mut kept[index]);
            match task.place.rank {
                Rank::Phase(_) => nested.tasks.push(task),
                Rank::Transition(TransitionStep::Exit | TransitionStep::Enter) => {
                    adopted.insert(index, self.tasks.len());
                    let name = task.name.clone();
                    self.push(task, &name);
                }
                Rank::Transition(_) => {}
            }
        }
        for (asker, side, named) in renamed {
            if let (Some(&asker), Some(&named)) = (adopted.get(&asker), adopted.get(&named)) {
                let name = self.tasks[named].name.clone();
                self.tasks[asker].constraints.push((side, name));
            }
        }
    }
}
