//! A world's entries, each reached by its number.

use super::column::{AnyColumn, ColumnMut, ColumnRef, Directory, Source, Writer};
use super::exclusive::Rivals;
use super::field::{ValueRef, are_all_trivial_to_remove, column_field, field};
use super::fields::{Fields, HasFields};
use super::list::List;
use super::log::{AnyLog, Log, LogMut};
use super::resource::{AnyResource, Resource};
use super::schema::{HasComponent, HasEvent, HasResource, Schema};
use super::state::is_transparent;
use crate::entity::{EntityTable, Slot};
use crate::layout::Journal;
use crate::schema::EntryKind;
use crate::stamps::SingleStamp;
use alloc::boxed::Box;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr;

/// A world's fields: a `W::Entries`, which is dropped through the table of entries.
///
/// The struct names only the [`Room`](super::Room) that they take. If it named their types, the debug
/// information of every unit of code that mentions the world would describe every component again, which
/// is an eighth of a rebuild.
#[repr(transparent)]
pub struct Store<W: Schema>(MaybeUninit<W::Room>);

// SAFETY: it holds a `W::Entries`, and nothing else.
unsafe impl<W: Schema + HasFields<Entries: Send>> Send for Store<W> {}
// SAFETY: as for `Send`.
unsafe impl<W: Schema + HasFields<Entries: Sync>> Sync for Store<W> {}

impl<W: Schema> Store<W> {
    /// Entries without values, and as yet without resources.
    pub(crate) fn new() -> Self {
        const {
            assert!(is_transparent::<W>(), "an attribute has changed the layout of a world");
            assert!(
                size_of::<W::Entries>() <= size_of::<Self>()
                    && align_of::<W::Entries>() <= align_of::<Self>()
            );
        }
        let mut store = Self(MaybeUninit::uninit());
        // SAFETY: the fields fit.
        unsafe { store.0.as_mut_ptr().cast::<W::Entries>().write(W::Entries::EMPTY) };
        for column in 0..W::COMPONENTS {
            let field = field::<W>(column);
            // SAFETY: the column is new, and is what its field describes.
            unsafe { store.any_column(column).directory.prepare(&field.column, &field.value) };
        }
        store
    }

    /// The address of an entry's field, to read it, if the entry is of this kind.
    #[inline(always)]
    fn address(&self, entry: usize, kind: EntryKind) -> *const u8 {
        let field = field::<W>(entry);
        assert!(field.kind as u8 == kind as u8);
        (self as *const Self as *const u8).wrapping_add(field.offset)
    }

    /// The same, to write it.
    #[inline(always)]
    fn address_mut(&mut self, entry: usize, kind: EntryKind) -> *mut u8 {
        let field = field::<W>(entry);
        assert!(field.kind as u8 == kind as u8);
        (self as *mut Self as *mut u8).wrapping_add(field.offset)
    }

    /// How many components, resources or events an entry has.
    pub(crate) fn len(&self, entry: usize) -> usize {
        match field::<W>(entry).kind {
            EntryKind::Resource => self.any_resource(entry).value.len(),
            EntryKind::Event => self.any_events(entry).len(),
            _ => self.directory(entry).len(),
        }
    }

    /// The heap bytes that an entry holds.
    pub(crate) fn bytes(&self, entry: usize) -> usize {
        match field::<W>(entry).kind {
            EntryKind::Resource => {
                let AnyResource { value, stamp, .. } = self.any_resource(entry);
                value.heap_bytes() + stamp.heap_bytes()
            }
            EntryKind::Event => self.any_events(entry).heap_bytes(),
            _ => self.directory(entry).heap_bytes(&field::<W>(entry).column),
        }
    }

    /// Gives a resource the list's one value, or a log of events its items, in place of its own.
    #[cfg(feature = "serde")]
    pub(crate) fn replace_values(&mut self, mut list: List<W>) {
        let values = match field::<W>(list.entry()).kind {
            EntryKind::Resource => {
                let resource = self.any_resource_mut(list.entry());
                resource.stamp.set(crate::stamps::WRITTEN);
                &mut resource.value
            }
            _ => &mut self.any_events_mut(list.entry()).items,
        };
        // Both deques are for that entry's type.
        core::mem::swap(values, &mut list.values);
    }
}

/// Components.
impl<W: Schema> Store<W> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn directory(&self, column: usize) -> &Directory {
        // SAFETY: there is a column at that offset, and it starts with its directory.
        unsafe { &*(self as *const Self as *const u8).add(column_field::<W>(column).offset).cast() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn any_column(&mut self, column: usize) -> AnyColumn<'_> {
        // SAFETY: the column is a part of `self`, and is borrowed as that is.
        unsafe { AnyColumn::new(self as *mut Self as *mut u8, column_field::<W>(column)) }
    }

    /// The way to change a column at the tick `now`. Inserts and removals are `journaled` unless they are
    /// a part of a spawn or a despawn.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn writer<'w>(
        &'w mut self,
        column: usize,
        entities: &'w EntityTable,
        now: u64,
        journaled: bool,
    ) -> Writer<'w> {
        let (fields, field) = (self as *mut Self as *mut u8, column_field::<W>(column));
        // SAFETY: the column and its rivals are different parts of `self`, which is borrowed for `'w`.
        let column = unsafe { AnyColumn::new(fields, field) };
        Writer {
            column,
            entities,
            now,
            journaled,
            alone: true,
            rivals: Rivals::of::<W>(fields, field),
        }
    }

    #[inline(always)]
    pub(crate) fn column<'w, T>(&'w self, entities: &'w EntityTable) -> ColumnRef<'w, T>
    where
        W: HasComponent<T>,
    {
        // SAFETY: `HasComponent` promises that this is the column of `T`, and the store is shared.
        unsafe { ColumnRef::new(self.directory(W::INDEX), entities) }
    }

    /// As [`writer`](Self::writer).
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn column_mut<'w, T>(
        &'w mut self,
        entities: &'w EntityTable,
        now: u64,
        journaled: bool,
    ) -> ColumnMut<'w, T>
    where
        W: HasComponent<T>,
    {
        ColumnMut { writer: self.writer(W::INDEX, entities, now, journaled), of: PhantomData }
    }

    /// A slot's component.
    #[inline]
    pub(crate) fn value(&self, column: usize, slot: Slot) -> Option<ValueRef<'_, W>> {
        let address = self.directory(column).value(&field::<W>(column).column, slot)?;
        // SAFETY: the directory names the place, and the store is shared.
        Some(unsafe { ValueRef::new(column, address) })
    }

    /// Shows `visit` the components of those lanes of `mask` that have one, in runs that lie side by side, each with its first lane.
    pub(crate) fn each_run<'a>(
        &'a self,
        column: usize,
        block: usize,
        mask: u64,
        visit: &mut dyn FnMut(usize, ValueRef<'a, W>),
    ) {
        let lanes =
            Source::Live(self.directory(column)).lanes(block, field::<W>(column).value.size);
        for (lane, len) in lanes.runs(mask) {
            // SAFETY: the directory names those places, and the store is shared.
            visit(lane, unsafe { ValueRef::many(column, lanes.address(lane), len) });
        }
    }

    /// Moves the list's first values to these living slots, one to each, and drops what they replace.
    pub(crate) fn move_in(
        &mut self,
        list: &mut List<W>,
        slots: &[Slot],
        entities: &EntityTable,
        now: u64,
        journaled: bool,
    ) {
        // SAFETY: the list is for the type of that column.
        unsafe {
            self.writer(list.entry(), entities, now, journaled).move_in(slots, &mut list.values)
        }
    }

    /// Moves the value of a slot that is being despawned to the back of the list. Returns whether it had one.
    pub(crate) fn move_out(
        &mut self,
        list: &mut List<W>,
        slot: Slot,
        entities: &EntityTable,
    ) -> bool {
        // SAFETY: the list is for the type of that column.
        unsafe { self.writer(list.entry(), entities, 0, false).move_out(slot, &mut list.values) }
    }

    #[inline(always)]
    pub(crate) fn journal_mut(&mut self, column: usize) -> &mut Option<Box<Journal>> {
        &mut self.any_column(column).directory.journal
    }

    /// Removes the components of some lanes of a block if clearing their bits is all that it takes,
    /// and says whether so.
    #[inline(always)]
    pub(crate) fn try_forget(&mut self, column: usize, block: usize, mask: u64) -> bool {
        let trivial = const { are_all_trivial_to_remove::<W>() }
            || column_field::<W>(column).is_trivial_to_remove;
        if trivial {
            // SAFETY: such a column is dense.
            unsafe { self.any_column(column).directory.forget(block, mask) };
        }
        trivial
    }
}

/// Resources.
impl<W: Schema> Store<W> {
    pub(super) fn any_resource(&self, entry: usize) -> &AnyResource {
        // SAFETY: there is a `Resource` at that address, which is an `AnyResource`.
        unsafe { &*self.address(entry, EntryKind::Resource).cast() }
    }

    pub(super) fn any_resource_mut(&mut self, entry: usize) -> &mut AnyResource {
        // SAFETY: as in `any_resource`.
        unsafe { &mut *self.address_mut(entry, EntryKind::Resource).cast() }
    }

    fn resource_field<T>(&mut self) -> &mut Resource<T>
    where
        W: HasResource<T>,
    {
        // SAFETY: `HasResource` promises this field.
        unsafe { &mut *((self as *mut Self as *mut u8).add(W::OFFSET) as *mut Resource<T>) }
    }

    #[inline(always)]
    pub(crate) fn resource<T>(&self) -> &T
    where
        W: HasResource<T>,
    {
        // SAFETY: `HasResource` promises this field.
        unsafe { &*((self as *const Self as *const u8).add(W::OFFSET) as *const Resource<T>) }.get()
    }

    /// Borrows a resource at the tick `now`.
    #[inline(always)]
    pub(crate) fn resource_mut<T>(&mut self, now: u64) -> &mut T
    where
        W: HasResource<T>,
    {
        self.resource_field().get_mut(now, W::FUNCTIONS.tick)
    }

    /// Gives a new world a resource.
    pub(crate) fn set_resource<T>(&mut self, value: T)
    where
        W: HasResource<T>,
    {
        self.resource_field().set(value);
    }

    pub(crate) fn resource_value(&self, entry: usize) -> ValueRef<'_, W> {
        // SAFETY: the resource has a value there, and the store is shared.
        unsafe { ValueRef::new(entry, self.any_resource(entry).address()) }
    }

    /// The tick at which a resource whose changes are tracked was last borrowed mutably.
    pub(crate) fn lent(&self, entry: usize) -> u64 {
        self.any_resource(entry).lent
    }

    pub(crate) fn resource_stamp(&self, entry: usize) -> &SingleStamp {
        &self.any_resource(entry).stamp
    }

    #[cfg(feature = "serde")]
    pub(crate) fn set_lent(&mut self, entry: usize, tick: u64) {
        self.any_resource_mut(entry).lent = tick;
    }
}

/// Logs.
impl<W: Schema> Store<W> {
    pub(super) fn any_events(&self, entry: usize) -> &AnyLog {
        // SAFETY: there is a `Log` at that address, which is an `AnyLog`.
        unsafe { &*self.address(entry, EntryKind::Event).cast() }
    }

    pub(super) fn any_events_mut(&mut self, entry: usize) -> &mut AnyLog {
        // SAFETY: as in `any_events`.
        unsafe { &mut *self.address_mut(entry, EntryKind::Event).cast() }
    }

    #[inline(always)]
    pub(crate) fn events_mut<T>(&mut self) -> &mut Log<T>
    where
        W: HasEvent<T>,
    {
        // SAFETY: `HasEvent` promises this field.
        unsafe { &mut *((self as *mut Self as *mut u8).add(W::OFFSET) as *mut Log<T>) }
    }

    /// The events that an entry holds, oldest first.
    pub(crate) fn events(
        &self,
        entry: usize,
    ) -> impl ExactSizeIterator<Item = ValueRef<'_, W>> + Clone {
        let items = &self.any_events(entry).items;
        // SAFETY: the deque has a value there, and the store is shared.
        (0..items.len()).map(move |place| unsafe { ValueRef::new(entry, items.at(place)) })
    }

    /// The event that has this number, which the log must have.
    pub(crate) fn event(&self, entry: usize, number: u64) -> ValueRef<'_, W> {
        let log = self.any_events(entry);
        assert!(log.numbers().contains(&number));
        // SAFETY: the deque has a value there, and the store is shared.
        unsafe { ValueRef::new(entry, log.items.at((number - log.first()) as usize)) }
    }

    /// The log of an entry's events, or of a tracked component's removals.
    pub(crate) fn log(&self, entry: usize) -> Option<&AnyLog> {
        match field::<W>(entry).kind {
            EntryKind::Resource => None,
            EntryKind::Event => Some(self.any_events(entry)),
            _ => Some(self.directory(entry).removals()?),
        }
    }

    pub(crate) fn log_mut(&mut self, entry: usize) -> Option<LogMut<'_>> {
        match field::<W>(entry).kind {
            EntryKind::Resource => None,
            EntryKind::Event => Some(LogMut(self.any_events_mut(entry))),
            _ => Some(LogMut(&mut self.any_column(entry).into_removals()?.0)),
        }
    }
}

impl<W: Schema> Drop for Store<W> {
    fn drop(&mut self) {
        /// The entries from this number on. They are dropped even if a destructor before them panics.
        struct Rest<'a, W: Schema>(&'a mut Store<W>, usize);

        /// Frees a column, even if a destructor of its values panics.
        struct Free<'a>(AnyColumn<'a>);

        impl Drop for Free<'_> {
            fn drop(&mut self) {
                self.0.free();
                *self.0.directory = Directory::EMPTY;
            }
        }

        impl<W: Schema> Rest<'_, W> {
            fn drop_all(&mut self) {
                while self.1 < W::ENTRIES.len() {
                    let (store, entry) = (&mut *self.0, self.1);
                    self.1 += 1;
                    match field::<W>(entry).kind {
                        // SAFETY: each entry comes once, and the store is not used again.
                        EntryKind::Resource => unsafe {
                            ptr::drop_in_place(store.any_resource_mut(entry))
                        },
                        // SAFETY: as for a resource.
                        EntryKind::Event => unsafe {
                            ptr::drop_in_place(store.any_events_mut(entry))
                        },
                        _ => Free(store.any_column(entry)).0.reset(),
                    }
                }
            }
        }

        impl<W: Schema> Drop for Rest<'_, W> {
            fn drop(&mut self) {
                self.drop_all();
            }
        }

        Rest(self, 0).drop_all();
    }
}
