//! Reading and writing the values, events and links of an [`Entry`].

use super::mirror::{Reflect, Reflection};
use super::{ByNameError, Entry, Value};
use crate::entity::Entity;
use crate::format::codec::Kind;
use crate::raw::{List, WorldState, state, state_mut};
use crate::schema::{LinkKind, Neighbours, UNSAID_HOOKS};
use crate::snapshot::Cloneable;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

impl<W: Reflect> Entry<W> {
    /// Each entry, in the order of [`World::entries`](crate::World::entries).
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..W::ENTRIES.len()).map(Self::nth)
    }

    /// The event that has this name or alias.
    ///
    /// # Errors
    /// If there is none.
    pub fn event(name: &str) -> Result<Self, ByNameError> {
        Self::find(Kind::Event, name)
    }

    /// Whether values can be given to it. They can if it has both of serde's traits, and does not link entities.
    #[must_use]
    pub fn is_editable(self) -> bool {
        self.reflection().is_editable() && !self.info().behaviour.is_link()
    }

    /// Whether it implements `Default`.
    #[must_use]
    pub fn has_default(self) -> bool {
        self.reflection().has_default()
    }

    /// The value of its `Default`.
    ///
    /// # Errors
    /// If it has none, or its `Serialize` fails.
    pub fn default_value(self) -> Result<Value, ByNameError> {
        let value = self.make_default()?;
        self.reflection()
            .write(value.get(0), usize::MAX)
            .map(|value| self.unwrap(value))
            .map_err(|error| error.of(self))
    }

    /// A copy of the value. A [`State`](crate::State) gives the present state, and a [`Watched`](crate::Watched) what it holds.
    ///
    /// # Errors
    /// If the entity is dead or lacks the component, or the type's `Serialize` fails.
    pub fn get(self, world: &W, entity: Option<Entity>) -> Result<Value, ByNameError> {
        self.get_at_most(world, entity, usize::MAX)
    }

    /// As [`get`](Self::get), with at most so many items of lists and maps in all. One that is cut short ends in [`Value::More`].
    ///
    /// # Errors
    /// As for `get`.
    pub fn get_at_most(
        self,
        world: &W,
        entity: Option<Entity>,
        items: usize,
    ) -> Result<Value, ByNameError> {
        let whole = self.reflection().write(self.value(state(world), entity)?, items);
        whole.map(|whole| self.unwrap(whole)).map_err(|error| error.of(self))
    }

    /// Replaces the part of the value that is [at](Value::at) `path`. The rest is kept, with any fields that serde skips.
    ///
    /// A mutable component is written in place, and any other is inserted, which runs its hooks. A `State` is asked to change.
    ///
    /// # Errors
    /// If there is no such part, or the result is not a value of the type. Also if the part lies in a type that may have
    /// fields which serde skips, and that derives neither [`Component`](crate::Component) nor [`Data`](crate::Data), so that
    /// they would be lost. Nothing is changed.
    pub fn set(
        self,
        world: &mut W,
        entity: Option<Entity>,
        path: &[usize],
        value: Value,
    ) -> Result<(), ByNameError> {
        let state = state_mut(world);
        let place = self.place_to_write(state, entity)?;
        let whole = self
            .reflection()
            .write(self.value(state, entity)?, usize::MAX)
            .map_err(|error| error.of(self))?;
        let unedited = self.read(whole.clone())?;
        let mut edited = self.unwrap(whole);
        *edited.at_mut(path).ok_or(self.unsupported("has no such field"))? = value;
        let edited = self.read(self.wrap(edited))?;
        if self.reflection().merge(state, place, unedited, edited, path.is_empty()) {
            return Ok(());
        }
        Err(self.unsupported(
            "may have fields that serde skips, which this edit would reset; derive `ecs::Data` for the struct that has the field, or set the whole value",
        ))
    }

    /// Gives an entity the component, with this value or else with its default.
    ///
    /// # Errors
    /// If the entity is dead, the component links entities, or there is no such value. Nothing is changed.
    pub fn insert(
        self,
        world: &mut W,
        entity: Entity,
        value: Option<Value>,
    ) -> Result<(), ByNameError> {
        let state = state_mut(world);
        let place = self.place_to_write(state, Some(entity))?;
        state.store_at(place, value.map_or_else(|| self.make_default(), |value| self.read(value))?);
        Ok(())
    }

    /// The events that are kept, oldest first. Each has its number among all that were ever sent. No reader is disturbed.
    ///
    /// Only an event has any. An item is an error if the type's `Serialize` fails.
    pub fn events(
        self,
        world: &W,
    ) -> impl DoubleEndedIterator<Item = Result<(u64, Value), ByNameError>> {
        let store = &state(world).store;
        let log = store.log(self.number).filter(|_| Kind::of(self.info()) == Kind::Event);
        log.map_or(0..0, |log| log.numbers()).map(move |number| {
            let event = self.reflection().write(store.event(self.number, number), usize::MAX);
            Ok((number, event.map_err(|error| error.of(self))?))
        })
    }

    /// [Sends](crate::World::send) an event.
    ///
    /// # Errors
    /// If this is no event, or the value is not one of its type.
    pub fn send(self, world: &mut W, event: Value) -> Result<(), ByNameError> {
        if Kind::of(self.info()) != Kind::Event {
            return Err(self.unsupported("is not an event"));
        }
        self.reflection().send(state_mut(world), self.read(event)?);
        Ok(())
    }

    /// What the two ends of its links are called, if it is a tree, a grouping or a relation: `("parent", "children")`, for example.
    #[must_use]
    pub fn link_ends(self) -> Option<(&'static str, &'static str)> {
        Some(match self.info().behaviour.links? {
            LinkKind::Children => ("parent", "children"),
            LinkKind::Groups => ("", "members"),
            LinkKind::Targets => ("sources", "targets"),
        })
    }

    /// An entity's links. There are none if it is dead, or if this entry links nothing.
    #[must_use]
    pub fn links(self, world: &W, entity: Entity) -> Links<'_> {
        let table = (self.number < W::COMPONENTS)
            .then(|| WorldState::<W>::link_table(self.number))
            .flatten();
        let none = || Box::new(core::iter::empty()) as Neighbours<'_>;
        let [incoming, outgoing] =
            table.map_or_else(|| [none(), none()], |table| (table.neighbours)(world, entity));
        Links { incoming, outgoing }
    }

    fn reflection(self) -> &'static dyn Reflection<W> {
        W::REFLECTIONS[self.number]
    }

    fn make_default(self) -> Result<List<W>, ByNameError> {
        self.reflection().make_default().ok_or(self.unsupported("does not implement `Default`"))
    }

    fn read(self, value: Value) -> Result<List<W>, ByNameError> {
        let read = self
            .reflection()
            .read(value)
            .ok_or(self.unsupported("needs `Serialize` and `Deserialize` to be edited"));
        read?.map_err(|error| error.of(self))
    }

    /// A `State` and a `Watched` serialise as a tuple of their value and their own records.
    fn unwrap(self, whole: Value) -> Value {
        match whole {
            Value::Tuple(mut parts) if self.is_state() || self.info().watched => {
                parts.swap_remove(0)
            }
            whole => whole,
        }
    }

    /// The reverse, with empty records. Storing such a resource takes only its value.
    fn wrap(self, value: Value) -> Value {
        Value::Tuple(match self.is_state() {
            true => {
                Vec::from([value, Value::None, Value::None, Value::Bool(false), Value::Unsigned(0)])
            }
            false if self.info().watched => Vec::from([value, Value::None]),
            false => return value,
        })
    }
}

/// The entities to which one is linked, from [`Entry::links`].
#[non_exhaustive]
pub struct Links<'w> {
    /// Its parent in a tree, or its sources in a relation.
    pub incoming: Box<dyn Iterator<Item = Entity> + 'w>,
    /// Its children, its targets, or the other members of its group.
    pub outgoing: Box<dyn Iterator<Item = Entity> + 'w>,
}

impl fmt::Debug for Links<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Links").finish_non_exhaustive()
    }
}

/// As [`Prefabs::clone_entity`](crate::Prefabs::clone_entity), but it builds for every world that is `Clone`.
///
/// An id that [hides](crate::MapEntities) in a component is copied as it is.
///
/// # Errors
/// If the entity is dead, or a component of the world has plain `hooks`, which do not say whether they run for a copy.
pub fn clone_entity<W: Reflect + Cloneable>(
    world: &mut W,
    entity: Entity,
) -> Result<Entity, ByNameError> {
    match W::ENTRIES.iter().find(|info| !info.transient && info.behaviour.has_unsaid_hooks()) {
        Some(info) => Err(ByNameError::Unsupported { name: info.name, why: UNSAID_HOOKS }),
        None => Ok(state_mut(world).clone_entity(entity)?),
    }
}
