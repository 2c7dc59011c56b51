//! The sections that a schedule has for the changes of its states.

use super::State;
use super::resource::Interrupted;
use crate::raw::{HasResource, Schema, SharedList, Typed, WorldState};
use crate::schedule::section::{ANY_VALUE, Place, Rank};
use crate::schedule::{Schedule, Section};

/// The parts of a change of state, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Half {
    Exit,
    Enter,
}

/// A type of state that a schedule changes.
pub struct StateType<W: Schema> {
    /// The number of its resource, which also tells it from other types of state.
    pub entry: usize,
    pub steps: Steps<W>,
    /// A state for each value that the schedule has a section for.
    pub values: SharedList<W>,
}

/// The methods of a [`State`], on a world that has it.
pub struct Steps<W: Schema> {
    /// Despawns the entities that end with the state that is being left, if the world can have any.
    pub on_exit: Option<fn(&mut W)>,
    pub is_pending: fn(&WorldState<W>) -> bool,
    pub begin: fn(&mut WorldState<W>, bool) -> bool,
    /// The value is given by its place in [`StateType::values`].
    pub is_due: fn(&WorldState<W>, Half, &SharedList<W>, usize) -> bool,
    pub admit: fn(&mut WorldState<W>) -> bool,
    pub switch: fn(&mut WorldState<W>),
    pub finish: fn(&mut WorldState<W>) -> Result<(), Interrupted>,
}

impl<W: Schema> Clone for Steps<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Schema> Copy for Steps<W> {}

impl<W: Schema> Schedule<W> {
    /// Has each run begin by making the change that is pending in the resource [`State<S>`].
    /// [`on_enter`](Self::on_enter) and [`on_exit`](Self::on_exit) imply this. The first run only
    /// enters the state that the world starts in, so a change that is pending then waits for the second.
    ///
    /// The outermost schedule makes the change for all those in it. A nested schedule's `run_if`, `before` and
    /// `after` govern its systems for the change too. Two schedules that are run apart cannot share a state
    /// for which either has systems, and the second one fails.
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
        let steps = Steps {
            on_exit: W::ENTRIES[W::INDEX].on_exit.map(|through| through.call),
            is_pending: |world| world.store.resource::<State<S>>().is_pending(),
            begin: |world, is_first| world.resource_mut::<State<S>>().begin(is_first),
            is_due: |world, half, values, place| {
                let value =
                    values.as_slice(Typed::<W, State<S>>::RESOURCE).get(place).map(State::get);
                world.store.resource::<State<S>>().is_due(half, value)
            },
            admit: |world| world.resource_mut::<State<S>>().admit(),
            switch: |world| world.resource_mut::<State<S>>().switch(),
            finish: |world| world.resource_mut::<State<S>>().finish(),
        };
        self.states.push(StateType { entry: W::INDEX, steps, values: SharedList::new(W::INDEX) });
        self.unprepare();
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
        self.section_of(Some(state), Half::Enter)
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
        self.section_of(Some(state), Half::Exit)
    }

    /// The section whose systems run once each time that any state `S` is entered, among those of [`on_enter`](Self::on_enter).
    ///
    /// ```
    /// use ecs::State;
    /// use ecs::prelude::*;
    ///
    /// #[derive(Clone, Copy, Default, PartialEq, Debug)]
    /// enum Mode { #[default] Menu, Playing }
    /// world! { struct Game { resources { State<Mode>, Vec<Mode> } } }
    ///
    /// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    /// tick.on_change::<Mode>().add(|mode: Res<State<Mode>>, mut log: ResMut<Vec<Mode>>| log.push(*mode.get()));
    /// tick.run(&mut world)?;
    /// world.resource_mut::<State<Mode>>().set(Mode::Playing);
    /// tick.run(&mut world)?;
    /// tick.run(&mut world)?;
    /// assert_eq!(world.resource::<Vec<Mode>>(), &[Mode::Menu, Mode::Playing]);
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    pub fn on_change<S: PartialEq + Send + Sync + 'static>(&mut self) -> Section<'_, W>
    where
        W: HasResource<State<S>>,
    {
        self.section_of(None::<S>, Half::Enter)
    }

    /// The section for one value, or for any.
    fn section_of<S: PartialEq + Send + Sync + 'static>(
        &mut self,
        value: Option<S>,
        half: Half,
    ) -> Section<'_, W>
    where
        W: HasResource<State<S>>,
    {
        self.add_state::<S>();
        let number = self
            .states
            .iter()
            .position(|state| state.entry == W::INDEX)
            .expect("it has been added");
        let (values, typed) = (&mut self.states[number].values, Typed::<W, State<S>>::RESOURCE);
        let place = value.map_or(ANY_VALUE, |value| {
            let place =
                values.as_slice(typed).iter().take_while(|known| *known.get() != value).count();
            if place == values.as_slice(typed).len() {
                values.push(typed, State::new(value));
            }
            place
        });
        Section {
            schedule: self,
            place: Place { rank: Rank::Change(half), state: Some((number, place)) },
        }
    }
}
