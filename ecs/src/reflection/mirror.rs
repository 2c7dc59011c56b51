//! The table that `world!` writes for the feature `reflect`. All that is compiled for each entry is behind it, and only for
//! a world that a tool is used on.

use super::merge::Printed;
use super::traits::Traits;
use super::value::{Fault, Value};
use crate::entity::Slot;
use crate::raw::{ComponentOf, EventOf, List, ResourceOf, Schema, Typed, ValueRef, WorldState};
use crate::schema::Tracking;
use crate::world::Movable;

/// A world that can be looked into with [`Entry`](super::Entry). With the feature `reflect`, every world is one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "use `world!` to declare a world"
)]
pub trait Reflect: Movable {
    /// One for each entry.
    #[doc(hidden)]
    const REFLECTIONS: &'static [&'static dyn Reflection<Self>];
}

/// A [`Mirror`] without its type.
#[doc(hidden)]
pub trait Reflection<W: Schema> {
    fn is_editable(&self) -> bool;
    fn has_default(&self) -> bool;
    fn make_default(&self) -> Option<List<W>>;
    fn write(&self, value: ValueRef<'_, W>, items: usize) -> Result<Value, Fault>;
    /// `None` if the type is not editable.
    fn read(&self, value: Value) -> Option<Result<List<W>, Fault>>;
    fn send(&self, state: &mut WorldState<W>, event: List<W>);
    /// [Merges](super::merge) an edit into the value at a place. Unless it is `forced`, it does nothing and returns `false` if
    /// something might be lost.
    fn merge(
        &self,
        state: &mut WorldState<W>,
        place: Option<Slot>,
        unedited: List<W>,
        edited: List<W>,
        forced: bool,
    ) -> bool;
}

/// What can be done with the entry whose type is `T`.
#[doc(hidden)]
pub struct Mirror<W: Schema, T> {
    typed: Typed<W, T>,
    traits: Traits<T>,
    /// Lends the value at a place, unless that must be replaced as a whole.
    lend: fn(&mut WorldState<W>, Option<Slot>) -> Option<&mut T>,
    send: fn(&mut WorldState<W>, T),
}

impl<W: Schema, T: 'static> Mirror<W, T> {
    pub const fn component(traits: Traits<T>) -> Self
    where
        T: ComponentOf<W>,
    {
        Self {
            typed: Typed::COMPONENT,
            traits,
            lend: |state, slot| {
                let slot = slot.filter(|&slot| {
                    state.is_written_in_place(slot, Typed::<W, T>::COMPONENT.entry())
                })?;
                state.column_mut::<T>().into_at(slot).map(T::Tracking::unguard)
            },
            send: |_, _| {},
        }
    }

    pub const fn resource(traits: Traits<T>) -> Self
    where
        T: ResourceOf<W>,
    {
        Self {
            typed: Typed::RESOURCE,
            traits,
            lend: |state, _| Some(state.resource_mut()),
            send: |_, _| {},
        }
    }

    pub const fn event(traits: Traits<T>) -> Self
    where
        T: EventOf<W>,
    {
        Self {
            typed: Typed::EVENT,
            traits,
            lend: |_, _| None,
            send: |state, event| state.store.events_mut().push(event),
        }
    }

    fn list_of(&self, value: T) -> List<W> {
        let mut list = List::new(self.typed.entry());
        list.push(self.typed, value);
        list
    }
}

impl<W: Movable, T: 'static> Reflection<W> for Mirror<W, T> {
    fn is_editable(&self) -> bool {
        self.traits.write.is_some() && self.traits.read.is_some()
    }

    fn has_default(&self) -> bool {
        self.traits.default.is_some()
    }

    fn make_default(&self) -> Option<List<W>> {
        Some(self.list_of(self.traits.default?()))
    }

    fn write(&self, value: ValueRef<'_, W>, items: usize) -> Result<Value, Fault> {
        match (self.traits.write, self.traits.print) {
            (Some(write), _) => write(value.get(self.typed), items),
            (None, Some(print)) => {
                Ok(Value::printed(&Printed(value.get(self.typed), print), items))
            }
            (None, None) if size_of::<T>() == 0 => Ok(Value::Unit),
            (None, None) => Ok(Value::Opaque),
        }
    }

    fn read(&self, value: Value) -> Option<Result<List<W>, Fault>> {
        Some(self.traits.write.and(self.traits.read)?(value).map(|value| self.list_of(value)))
    }

    fn send(&self, state: &mut WorldState<W>, mut event: List<W>) {
        (self.send)(state, event.take_first(self.typed));
    }

    fn merge(
        &self,
        state: &mut WorldState<W>,
        place: Option<Slot>,
        unedited: List<W>,
        mut edited: List<W>,
        forced: bool,
    ) -> bool {
        let Self { typed, ref traits, lend, .. } = *self;
        let (unedited, new) = (&unedited.as_slice(typed)[0], &mut edited.as_mut_slice(typed)[0]);
        let live = live_value(state, typed.entry(), place).get(typed);
        // Hooks must find the old value whole, so what cannot be written in place is merged into a clone.
        let in_place = place.is_none_or(|slot| state.is_written_in_place(slot, typed.entry()));
        let can_merge = traits.parts.is_some() && (in_place || traits.clone.is_some());
        if !forced && traits.would_lose(live, unedited, can_merge.then_some(new)) {
            return false;
        }
        if let Some(clone) = traits.clone.filter(|_| can_merge && !in_place) {
            let mut merged = clone(live);
            traits.merge(&mut merged, unedited, new);
            *new = merged;
        } else if can_merge && let Some(live) = lend(state, place) {
            traits.merge(live, unedited, new);
            return true;
        }
        state.store_at(place, edited);
        true
    }
}

fn live_value<W: Schema>(
    state: &WorldState<W>,
    entry: usize,
    place: Option<Slot>,
) -> ValueRef<'_, W> {
    match place {
        Some(slot) => state.store.value(entry, slot).expect("it has just been read"),
        None => state.store.resource_value(entry),
    }
}
