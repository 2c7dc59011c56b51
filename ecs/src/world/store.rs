//! The way from a type to its field, by the offsets that `world!` records.
#![allow(unsafe_code)]

use super::entry::{Entry, Pending};
use super::{
    ComponentEntry, EventEntry, HasComponent, HasEvent, HasResource, ResourceEntry, Schema, State,
};
use crate::bits::BLOCK;
use crate::entity::Slots;
use crate::storage::{Column, Presence};
use core::marker::PhantomData;
use core::ptr::{self, NonNull};

#[inline(always)]
pub fn state<W: Schema>(world: &W) -> &State<W> {
    // SAFETY: a world's only field is its state, and `State::new` checks that it has its layout.
    unsafe { &*ptr::from_ref(world).cast() }
}

#[inline(always)]
pub fn state_mut<W: Schema>(world: &mut W) -> &mut State<W> {
    // SAFETY: as above.
    unsafe { &mut *ptr::from_mut(world).cast() }
}

impl<W: Schema> State<W> {
    #[inline(always)]
    pub(crate) fn as_world(&self) -> &W {
        // SAFETY: as in `state`.
        unsafe { &*ptr::from_ref(self).cast() }
    }
}

/// A world's entries.
#[repr(transparent)]
pub struct Store<W: Schema>(W::Entries);

macro_rules! accessors {
    ($($bound:ident: $field:ident, $get:ident, $get_mut:ident;)*) => {$(
        #[inline(always)]
        pub(crate) fn $get<T>(&self) -> &$field<T>
        where
            W: $bound<T>,
        {
            // SAFETY: the bound promises a field of this type at this offset.
            unsafe { &*(self as *const Self).byte_add(W::OFFSET).cast() }
        }

        #[inline(always)]
        pub(crate) fn $get_mut<T>(&mut self) -> &mut $field<T>
        where
            W: $bound<T>,
        {
            // SAFETY: the bound promises a field of this type at this offset.
            unsafe { &mut *(self as *mut Self).byte_add(W::OFFSET).cast() }
        }
    )*};
}

impl<W: Schema> Store<W> {
    pub(super) const EMPTY: Self = Self(W::EMPTY);

    accessors! {
        HasComponent: ComponentEntry, component, component_mut;
        // A column is the first field of its `repr(C)` entry.
        HasComponent: Column, column, column_mut;
        HasResource: ResourceEntry, resource, resource_mut;
        HasEvent: EventEntry, event, event_mut;
    }

    pub(crate) fn entry(&self, index: usize) -> &dyn Entry {
        (W::ENTRIES[index].entry)(self)
    }

    pub(crate) fn entry_mut(&mut self, index: usize) -> &mut dyn Entry {
        (W::ENTRIES[index].entry_mut)(self)
    }

    /// Which slots have the component numbered `column`.
    #[inline(always)]
    pub(crate) fn presence(&self, column: usize) -> &Presence {
        let offset = W::ENTRIES[..W::COMPONENTS][column].offset;
        // SAFETY: a component's entry starts with its column, and that with its presence.
        unsafe { &*ptr::from_ref(self).byte_add(offset).cast() }
    }

    /// Removes a slot's component if clearing its bit is all that this takes, and says whether so.
    #[inline(always)]
    pub(super) fn remove_plain(&mut self, column: usize, slot: usize) -> bool {
        let info = &W::ENTRIES[..W::COMPONENTS][column];
        if info.remove.is_none() {
            // SAFETY: as in `presence`. The column is dense, so it survives forgetting a value.
            let presence: &mut Presence =
                unsafe { &mut *ptr::from_mut(self).byte_add(info.offset).cast() };
            presence.forget(slot);
        }
        info.remove.is_none()
    }
}

impl<W: Schema> State<W> {
    /// The numbers of the components that a living slot has, in ascending order.
    pub(crate) fn columns_of(&self, slot: usize) -> impl Iterator<Item = usize> {
        let used = self.slots.used(slot / BLOCK, Self::STRIDE);
        used.filter(move |&column| self.store.presence(column).contains(slot))
    }
}

/// A borrow of a world, from which parameters take the fields that they have claimed.
///
/// It gives pointers, and never makes a reference to more than one field. Dereferencing one is
/// sound for `'w` if no other borrow from this world conflicts with it, and, for writing, if the
/// world was borrowed mutably.
pub struct RawState<'w, W: Schema>(NonNull<State<W>>, PhantomData<&'w ()>);

impl<W: Schema> Clone for RawState<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Schema> Copy for RawState<'_, W> {}

impl<'w, W: Schema> RawState<'w, W> {
    #[inline(always)]
    pub(crate) fn shared(state: &'w State<W>) -> Self {
        Self(NonNull::from(state), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn exclusive(state: &'w mut State<W>) -> Self {
        Self(NonNull::from(state), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn as_ptr(self) -> *mut State<W> {
        self.0.as_ptr()
    }

    /// # Safety
    /// Nothing has borrowed the whole world mutably through `self`. No other parameter writes the
    /// slots.
    #[inline(always)]
    pub(crate) unsafe fn slots(self) -> &'w Slots {
        // SAFETY: by the caller's word.
        unsafe { &(*self.as_ptr()).slots }
    }

    #[inline(always)]
    fn field<F>(self, offset: usize) -> *mut F {
        // SAFETY: the state is borrowed for `'w`, and callers pass the offset of one of its entries.
        unsafe { (&raw mut (*self.as_ptr()).store).byte_add(offset).cast() }
    }

    #[inline(always)]
    pub(crate) fn column<T>(self) -> *mut Column<T>
    where
        W: HasComponent<T>,
    {
        self.field(W::OFFSET)
    }

    #[inline(always)]
    pub(crate) fn pending<T>(self) -> *mut Pending<T>
    where
        W: HasComponent<T>,
    {
        self.field(W::OFFSET + core::mem::offset_of!(ComponentEntry<T>, pending))
    }

    #[inline(always)]
    pub(crate) fn resource<T>(self) -> *mut ResourceEntry<T>
    where
        W: HasResource<T>,
    {
        self.field(W::OFFSET)
    }

    #[inline(always)]
    pub(crate) fn event<T>(self) -> *mut EventEntry<T>
    where
        W: HasEvent<T>,
    {
        self.field(W::OFFSET)
    }
}
