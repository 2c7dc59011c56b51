//! The resource that holds a state, and how far its change has come.

use super::Half;
use crate::entity::Entity;
use crate::schema::MapEntities;
use crate::schema::{AssignFn, Role, SameFn};
use crate::world::Probe;
use core::fmt;

/// A resource that says which of the states `S` a game is in, such as its menu or its play.
///
/// [`set`](Self::set) only asks for a change. The schedule that [has the
/// state](crate::Schedule::add_state) makes it at the start of its next run, or before its next fixed step: first the systems of
/// [`on_exit`](crate::Schedule::on_exit) run, then those of [`on_enter`](crate::Schedule::on_enter),
/// and only then any other. How far that has come is a part of the value, so it is rolled back and
/// saved with the world.
///
/// ```
/// use ecs::State;
/// use ecs::conditions::in_state;
/// use ecs::prelude::*;
///
/// #[derive(Clone, Default, PartialEq, Debug)]
/// enum Mode { #[default] Menu, Playing }
/// world! { struct Game { resources { State<Mode> } } }
///
/// fn start(mut mode: ResMut<State<Mode>>) { mode.set(Mode::Playing) }
///
/// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
/// tick.add_state::<Mode>();
/// tick.add(start).run_if(in_state(Mode::Menu));
///
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<State<Mode>>().pending(), Some(&Mode::Playing));
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<State<Mode>>().get(), &Mode::Playing);
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct State<S> {
    current: S,
    pending: Option<S>,
    change: Change<S>,
    /// How many systems of this half of the change have had their turn. A run that was cut short
    /// goes on with the next of them.
    served: u32,
    reached: Reached,
}

/// How many of a change's systems the present run has come to, or `None` if that run did not begin
/// with this value.
///
/// It belongs to a run and not to the world, so no clone, comparison or save has it. If a system
/// replaces the world, the run thus knows not to go on from where it was in the old world's change.
#[derive(Eq, Debug)]
struct Reached(Option<u32>);

// As a clone forgets this, a rollback must copy a `State` even if it has not been written. So it is not `Cells`.
impl Clone for Reached {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl PartialEq for Reached {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A system of a change has replaced the world with one that is in a change of its own. The schedule
/// starts its pass again, and its caller sees this only if that keeps happening.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("entering the state replaces it, or the whole world, again and again")
    }
}

impl core::error::Error for Interrupted {}

#[derive(Clone, PartialEq, Eq, Debug)]
enum Change<S> {
    None,
    /// The current state is being left for this one.
    Leaving(S),
    Entering,
}

impl<S> State<S> {
    /// Starts in `initial`, which the schedule's first run enters.
    pub const fn new(initial: S) -> Self {
        let (change, reached) = (Change::Entering, Reached(None));
        Self { current: initial, pending: None, change, served: 0, reached }
    }

    /// The current state.
    pub const fn get(&self) -> &S {
        &self.current
    }

    /// Asks for a change to `next`, in place of any that is pending. If the state is `next` when
    /// the time comes, nothing is left or entered.
    pub fn set(&mut self, next: S) {
        self.pending = Some(next);
    }

    /// The state that has been asked for, until the change to it begins.
    pub const fn pending(&self) -> Option<&S> {
        self.pending.as_ref()
    }

    /// The state that it comes to if nothing more is asked for.
    fn goal(&self) -> &S {
        match (&self.pending, &self.change) {
            (Some(next), _) | (None, Change::Leaving(next)) => next,
            _ => &self.current,
        }
    }
}

/// The steps of a change, in their order.
impl<S: PartialEq> State<S> {
    /// Begins the pending change, unless an earlier one is yet to end, or the pass has been started
    /// before and so this is not its `first` attempt. Returns whether a change is under way.
    pub(in crate::schedule) fn begin(&mut self, first: bool) -> bool {
        self.reached.0 = Some(0);
        if first && self.change == Change::None {
            let next = self.pending.take().filter(|next| *next != self.current);
            self.change = next.map_or(Change::None, Change::Leaving);
        }
        self.change != Change::None
    }

    /// Whether `begin` has anything to do.
    pub(in crate::schedule) fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Whether the systems of this half that are for `state`, or for any, are to run now.
    pub(in crate::schedule) fn is_due(&self, half: Half, state: Option<&S>) -> bool {
        let is_leaving = matches!(self.change, Change::Leaving(_));
        self.change != Change::None
            && is_leaving == (half == Half::Exit)
            && state.is_none_or(|state| self.current == *state)
    }

    /// Whether the present run has not begun with this value.
    pub(super) fn is_interrupted(&self) -> bool {
        self.reached.0.is_none()
    }

    pub(in crate::schedule) fn switch(&mut self) {
        let Some(reached) = &mut self.reached.0 else { return };
        match core::mem::replace(&mut self.change, Change::Entering) {
            Change::Leaving(next) => (self.current, self.served, *reached) = (next, 0, 0),
            other => self.change = other,
        }
    }

    pub(in crate::schedule) fn finish(&mut self) -> Result<(), Interrupted> {
        if self.reached.0.take().is_none() && self.change != Change::None {
            return Err(Interrupted);
        }
        (self.change, self.served) = (Change::None, 0);
        Ok(())
    }

    /// Counts the next of those systems, and returns whether it has yet to have its turn.
    pub(in crate::schedule) fn admit(&mut self) -> bool {
        let Some(reached) = &mut self.reached.0 else { return false };
        *reached = reached.saturating_add(1);
        let is_due = *reached > self.served;
        self.served = self.served.max(*reached);
        is_due
    }
}

/// A delta, or an edit by name, asks for a change as `set` does, so that no exit or entry is lost.
impl<W, S: PartialEq> Probe<W, State<S>> {
    pub const SAME: Option<SameFn<State<S>>> =
        Some(|a, b| (&a.current, a.goal()) == (&b.current, b.goal()));

    pub const ASSIGN: Option<AssignFn<State<S>>> = Some(|state, new| {
        let leaving_for = if let Change::Leaving(next) = new.change { Some(next) } else { None };
        let goal = new.pending.or(leaving_for).unwrap_or(new.current);
        state.pending = None;
        if *state.goal() != goal {
            state.set(goal);
        }
    });
}

impl<W, S> Probe<W, State<S>> {
    pub const ROLE: Role<W> = Role::State;
}

impl<S: MapEntities> MapEntities for State<S> {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.current.map_entities(map);
        self.pending.map_entities(map);
        if let Change::Leaving(next) = &mut self.change {
            next.map_entities(map);
        }
    }
}

impl<S: Default> Default for State<S> {
    fn default() -> Self {
        Self::new(S::default())
    }
}

/// A tuple: the current state, the pending one, the one that it is being left for, whether it is
/// being entered, and how many systems have had their turn. The second and third are each in a tuple
/// of one, or JSON could not tell a state that is written as null from none.
#[cfg(feature = "serde")]
impl<S: serde::Serialize> serde::Serialize for State<S> {
    fn serialize<To: serde::Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        let target = if let Change::Leaving(next) = &self.change { Some((next,)) } else { None };
        let pending = self.pending.as_ref().map(|pending| (pending,));
        let entering = matches!(self.change, Change::Entering);
        (&self.current, pending, target, entering, self.served).serialize(to)
    }
}

#[cfg(feature = "serde")]
impl<'de, S: serde::Deserialize<'de>> serde::Deserialize<'de> for State<S> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (current, pending, target, entering, served) = serde::Deserialize::deserialize(from)?;
        let change = match (target, entering) {
            (None, false) if served == 0 => Change::None,
            (None, false) => {
                return Err(serde::de::Error::custom(
                    "a state counts systems, but is in no change",
                ));
            }
            (None, true) => Change::Entering,
            (Some((next,)), false) => Change::Leaving(next),
            (Some(_), true) => {
                return Err(serde::de::Error::custom("a state is being both left and entered"));
            }
        };
        let pending = Option::map(pending, |(pending,)| pending);
        Ok(Self { current, pending, change, served, reached: Reached(None) })
    }
}
