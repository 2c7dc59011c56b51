//! A world's state, and the way to each entry by the offset that `world!` records.

use super::closures::Closures;
use super::column::{AnyColumn, ColumnMut, ColumnRef, Directory};
use super::entry::{AnyEntry, ComponentEntry, EntryMut, EventEntry, ResourceEntry};
use super::exclusive::{Rivals, are_disjoint, set_of};
use super::schema::{EntryKind, HasComponent, HasEvent, HasResource, Schema};
use crate::change::{Backlog, Clocks, Cursors, Journal, Log};
use crate::entity::{Allocator, EntityTable, Slot};
use crate::queue::{Pending, Queue};
use crate::schema::Component;
use alloc::boxed::Box;

/// Everything that a world holds. A world is a struct with this as its one field, and since it has
/// no public method, code beside `world!` can do no more with that field than with the world.
///
/// Unsafe code relies on the value of none of these fields. A [`Store`] keeps its own invariants.
#[doc(hidden)]
pub struct WorldState<W: Schema> {
    pub(crate) entities: EntityTable,
    pub(crate) allocator: Allocator,
    /// The tick with which writes are stamped. It starts at 1, and moves on each time a reader has
    /// looked, so that later writes are newer than that look.
    pub(crate) clock: u64,
    /// The same for transient entries, so that work on those leaves `clock` alone.
    pub(crate) transient_clock: u64,
    pub(crate) cursors: Cursors,
    /// Empty between calls.
    pub(crate) queue: Queue<Self>,
    pub(crate) closures: Closures<W>,
    pub(crate) store: Store<W>,
}

/// Whether `W` has the layout of its only field, and so may be cast to it and back.
///
/// An attribute in `world!` can put another struct in the world's place. `from_state` shows that
/// the state is its only field, so it is refused unless it also has that field's layout:
///
/// ```compile_fail,E0080
/// ecs::world! { #[r#cfg(any())] struct Game {} }
///
/// #[repr(C, packed)]
/// struct Game { state: ecs::__private::WorldState<Game> }
///
/// let world = Game::new();
/// ```
const fn is_transparent<W: Schema>() -> bool {
    size_of::<W>() == size_of::<WorldState<W>>() && align_of::<W>() == align_of::<WorldState<W>>()
}

#[inline(always)]
pub fn state<W: Schema>(world: &W) -> &WorldState<W> {
    // SAFETY: the state is the world's only field. It holds a store, so `Store::new` has checked
    // that the two have one layout.
    unsafe { &*(world as *const W as *const WorldState<W>) }
}

#[inline(always)]
pub fn state_mut<W: Schema>(world: &mut W) -> &mut WorldState<W> {
    // SAFETY: as in `state`.
    unsafe { &mut *(world as *mut W as *mut WorldState<W>) }
}

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn now(&self) -> Clocks {
        Clocks { lasting: self.clock, transient: self.transient_clock }
    }

    #[inline(always)]
    pub(crate) fn as_world(&self) -> &W {
        // SAFETY: as in `state`.
        unsafe { &*(self as *const Self as *const W) }
    }

    #[inline(always)]
    pub(crate) fn as_world_mut(&mut self) -> &mut W {
        // SAFETY: as in `state`.
        unsafe { &mut *(self as *mut Self as *mut W) }
    }
}

/// A world's entries.
#[repr(transparent)]
pub struct Store<W: Schema>(W::Entries);

impl<W: Schema> Store<W> {
    /// Entries without values, and as yet without resources.
    pub(crate) fn new() -> Self {
        const { assert!(is_transparent::<W>(), "an attribute has changed the layout of a world") };
        const {
            assert!(
                are_disjoint(W::EXCLUSIVE_SETS),
                "a component is listed twice under `exclusive`"
            )
        };
        let mut store = Self(W::EMPTY);
        for (number, info) in W::ENTRIES[..W::COMPONENTS].iter().enumerate() {
            let sparse = info.kind == EntryKind::Sparse;
            // SAFETY: the column is new, and `EntryInfo::component` took both from its type.
            unsafe { store.directory_mut(number).prepare(number, sparse, info.tracked) };
        }
        store
    }

    /// # Safety
    /// There is an `F` at `offset`.
    #[inline(always)]
    unsafe fn field<F>(&self, offset: usize) -> &F {
        // SAFETY: the field is part of `self`, and is borrowed as that is.
        unsafe { &*((self as *const Self as *const u8).add(offset) as *const F) }
    }

    /// # Safety
    /// There is an `F` at `offset`.
    #[inline(always)]
    unsafe fn field_mut<F>(&mut self, offset: usize) -> &mut F {
        // SAFETY: the field is part of `self`, and is borrowed as that is.
        unsafe { &mut *((self as *mut Self as *mut u8).add(offset) as *mut F) }
    }

    #[inline(always)]
    pub(super) fn component_mut<T>(&mut self) -> &mut ComponentEntry<T>
    where
        W: HasComponent<T>,
    {
        // SAFETY: `HasComponent` promises this field.
        unsafe { self.field_mut(W::OFFSET) }
    }

    #[inline(always)]
    pub(crate) fn column<'w, T>(&'w self, entities: &'w EntityTable) -> ColumnRef<'w, T>
    where
        W: HasComponent<T>,
    {
        // SAFETY: `HasComponent` promises this field.
        let entry: &ComponentEntry<T> = unsafe { self.field(W::OFFSET) };
        ColumnRef { column: &entry.column, entities }
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn column_mut<'w, T>(
        &'w mut self,
        entities: &'w EntityTable,
        now: u64,
    ) -> ColumnMut<'w, T>
    where
        W: HasComponent<T>,
    {
        let store: *mut Self = self;
        // SAFETY: `HasComponent` promises the entry, which starts with its column. That and its rivals
        // are different fields of the store, which is borrowed for `'w`.
        let column = unsafe { &mut *store.byte_add(W::OFFSET).cast() };
        let rivals = Rivals::of::<W, T>(store);
        ColumnMut { column, entities, now, journaled: true, alone: true, rivals }
    }

    #[inline(always)]
    pub(crate) fn pending<T>(&mut self) -> &mut Pending<T>
    where
        W: HasComponent<T>,
    {
        &mut self.component_mut().pending
    }

    #[inline(always)]
    pub(crate) fn resource<T>(&self) -> &ResourceEntry<T>
    where
        W: HasResource<T>,
    {
        // SAFETY: `HasResource` promises this field.
        unsafe { self.field(W::OFFSET) }
    }

    #[inline(always)]
    pub(crate) fn resource_mut<T>(&mut self) -> &mut ResourceEntry<T>
    where
        W: HasResource<T>,
    {
        // SAFETY: `HasResource` promises this field.
        unsafe { self.field_mut(W::OFFSET) }
    }

    #[inline(always)]
    pub(crate) fn events<T>(&self) -> &Log<T>
    where
        W: HasEvent<T>,
    {
        // SAFETY: `HasEvent` promises this field.
        unsafe { &self.field::<EventEntry<T>>(W::OFFSET).0 }
    }

    #[inline(always)]
    pub(crate) fn events_mut<T>(&mut self) -> &mut Log<T>
    where
        W: HasEvent<T>,
    {
        // SAFETY: `HasEvent` promises this field.
        unsafe { &mut self.field_mut::<EventEntry<T>>(W::OFFSET).0 }
    }

    /// Makes the column of `T` a copy of that in `source`. If a value panics, it is left empty.
    /// After any panic its index may be out of date.
    pub(crate) fn copy_column<T: Component + Clone>(&mut self, source: &Self)
    where
        W: HasComponent<T>,
    {
        if const { !set_of::<W>(W::INDEX).is_empty() } {
            self.make_way_for(W::INDEX, source.directory(W::INDEX));
        }
        // SAFETY: `HasComponent` promises the field, and `Schema` that `bitwise` is true only of a
        // `Copy` type. Nothing writes to a store that is shared.
        unsafe {
            let source: &ComponentEntry<T> = source.field(W::OFFSET);
            self.component_mut().column.copy_from(&source.column, W::ENTRIES[W::INDEX].bitwise);
        }
    }
}

/// The entries by their numbers, for work that does not start from a type.
impl<W: Schema> Store<W> {
    fn entry_mut(&mut self, entry: usize) -> &mut dyn AnyEntry {
        let info = &W::ENTRIES[entry];
        // SAFETY: `erase` was made for the field at this offset, which is borrowed as `self` is.
        unsafe { &mut *(info.erase)((self as *mut Self as *mut u8).add(info.offset)) }
    }

    /// How many components, resources or events an entry has, and the bytes that it holds.
    pub(crate) fn usage(&self, entry: usize) -> (usize, usize) {
        let info = &W::ENTRIES[entry];
        // SAFETY: as in `entry_mut`. Nothing is written through the pointer.
        unsafe { &*(info.erase)((self as *const Self as *mut u8).add(info.offset)) }.usage()
    }

    #[inline(always)]
    pub(crate) fn directory(&self, column: usize) -> &Directory {
        // SAFETY: a component's entry starts with its column, and that with its directory.
        unsafe { self.field(W::ENTRIES[..W::COMPONENTS][column].offset) }
    }

    #[inline(always)]
    fn directory_mut(&mut self, column: usize) -> &mut Directory {
        // SAFETY: as in `directory`.
        unsafe { self.field_mut(W::ENTRIES[..W::COMPONENTS][column].offset) }
    }

    #[inline(always)]
    pub(crate) fn journal_mut(&mut self, column: usize) -> &mut Option<Box<Journal>> {
        &mut self.directory_mut(column).journal
    }

    /// # Panics
    /// If the entry is not a component.
    pub(crate) fn any_column(&mut self, column: usize) -> AnyColumn<'_> {
        let EntryMut::Column(column) = self.entry_mut(column).parts() else {
            panic!("entry {column} is not a component");
        };
        column
    }

    /// The log of an entry's events, or of a tracked component's removals.
    pub(crate) fn log(&mut self, entry: usize) -> Option<&mut dyn Backlog> {
        match self.entry_mut(entry).parts() {
            EntryMut::Column(column) => Some(column.into_removals()?),
            EntryMut::Events(log) => Some(log),
            EntryMut::Resource => None,
        }
    }

    pub(crate) fn discard_pending(&mut self, entry: usize) {
        self.entry_mut(entry).discard_pending();
    }

    /// Removes the components of some lanes of a block if clearing their bits is all that it takes,
    /// and says whether so.
    #[inline(always)]
    pub(crate) fn try_forget(&mut self, column: usize, block: usize, mask: u64) -> bool {
        let trivial = W::ENTRIES[..W::COMPONENTS][column].is_trivial_to_remove();
        if trivial {
            // SAFETY: a column without `remove` is dense.
            unsafe { self.directory_mut(column).forget(block, mask) };
        }
        trivial
    }

    /// Drops a slot's component, if it has one.
    #[inline]
    pub(crate) fn drop_component(&mut self, column: usize, entities: &EntityTable, slot: Slot) {
        let info = &W::ENTRIES[..W::COMPONENTS][column];
        // SAFETY: a component's entry starts with its column, which is borrowed as `self` is.
        unsafe {
            info.drop_component((self as *mut Self).cast::<u8>().add(info.offset), entities, slot)
        }
    }
}
