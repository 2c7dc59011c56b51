//! Keeping the index of a column in step with its values.
//!
//! The directory holds the index without its type, so that a component that has none compiles nothing
//! for it. Only this file puts one there, and for a column of `T` it is always a `KeyIndex<Key<T>>`.
//! Memory safety does not depend on what is in it.

use super::directory::Directory;
use super::erased::AnyColumn;
use super::read::ColumnRef;
use super::source::Source;
use crate::entity::{Entity, EntityTable, Slot};
use crate::schema::{Component, Indexing, Key, KeyIndex};
use crate::stamps::{Stamps, next_mismatch};
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::{mem, ptr};

/// Each of these is for the directories of one component's columns, and for no others.
pub(super) struct IndexFns {
    /// Notes that an entity loses the value at the first address, and gains that at the second. Either
    /// may be null, for none.
    pub update: unsafe fn(&mut Directory, Entity, *const u8, *const u8),
    /// Whether the values at two addresses have equal keys.
    same: unsafe fn(*const u8, *const u8) -> bool,
    copy: unsafe fn(&mut Directory, &Directory),
}

impl IndexFns {
    pub const fn of<T: Component>() -> Self {
        Self { update: update::<T>, same: same::<T>, copy: copy::<T> }
    }
}

/// # Safety
/// The directory is that of a column of `T`.
unsafe fn index<T: Component>(directory: &Directory) -> Option<&KeyIndex<Key<T>>> {
    let index = directory.index.as_deref()?;
    // SAFETY: that is the only type of index that such a column is given.
    Some(unsafe { &*(&raw const *index).cast() })
}

/// # Safety
/// As for [`index`].
unsafe fn index_mut<T: Component>(directory: &mut Directory) -> &mut KeyIndex<Key<T>> {
    let new = || Box::new(KeyIndex::<Key<T>> { keys: BTreeMap::new() }) as _;
    // SAFETY: as in `index`.
    unsafe { &mut *(&raw mut **directory.index.get_or_insert_with(new)).cast() }
}

/// # Safety
/// As for [`index`], and each address is null or that of a `T`.
unsafe fn update<T: Component>(
    directory: &mut Directory,
    entity: Entity,
    old: *const u8,
    new: *const u8,
) {
    // SAFETY: the caller promises it.
    let (index, old, new) =
        unsafe { (index_mut::<T>(directory), old.cast::<T>().as_ref(), new.cast::<T>().as_ref()) };
    let (old, new) = (old.map(T::ColumnIndex::key), new.map(T::ColumnIndex::key).cloned());
    if old != new.as_ref() {
        old.into_iter().for_each(|key| index.remove(key, entity));
        new.into_iter().for_each(|key| index.insert(key, entity));
    }
}

/// # Safety
/// Each address is that of a `T`.
unsafe fn same<T: Component>(a: *const u8, b: *const u8) -> bool {
    // SAFETY: the caller promises it.
    unsafe { T::ColumnIndex::key(&*a.cast::<T>()) == T::ColumnIndex::key(&*b.cast::<T>()) }
}

/// # Safety
/// As for [`index`], of both.
unsafe fn copy<T: Component>(directory: &mut Directory, source: &Directory) {
    // SAFETY: the caller promises it.
    directory.index = unsafe { index::<T>(source) }.map(|theirs| Box::new(theirs.clone()) as _);
}

impl AnyColumn<'_> {
    /// Makes the index that of `source`, of which the column is about to become a copy. `old` has the entities of this
    /// column, and `new` those of the source.
    ///
    /// # Safety
    /// `source` is for the same component as this column, and nothing is writing to it.
    pub(in crate::raw) unsafe fn copy_index(
        &mut self,
        source: Source<'_>,
        old: &EntityTable,
        new: &EntityTable,
    ) {
        let (Some(index), size) = (self.field.column.index, self.field.value.size) else { return };
        let afresh = mem::take(&mut self.directory.index_in_doubt) || self.directory.is_empty();
        if afresh {
            self.directory.index = None;
        }
        if let Source::Live(theirs) = source
            && afresh
        {
            self.directory.index_in_doubt = theirs.index_in_doubt;
            // SAFETY: both are columns of that component.
            return unsafe { (index.copy)(self.directory, theirs) };
        }
        let none = Stamps::EMPTY;
        // An entity may be in another block there, so all that leave do so before any comes.
        for coming in [false, true] {
            let mut from = 0;
            while let Some(mismatch) = next_mismatch(
                if afresh { &none } else { self.directory.stamps() },
                source.stamps(),
                &mut from,
            ) {
                for block in mismatch.chunks() {
                    let (ours, theirs) = (
                        if afresh { 0 } else { self.directory.mask(block) },
                        source.lanes(block, size),
                    );
                    let both = ours & theirs.mask & old.same_lanes(new, block);
                    for slot in Slot::each(block, if coming { theirs.mask } else { ours }) {
                        let before =
                            self.directory.value(&self.field.column, slot).unwrap_or(ptr::null());
                        // SAFETY: each address that is used is that of a lane which has a value.
                        unsafe {
                            if both & slot.bit() != 0
                                && (index.same)(before, theirs.address(slot.lane()))
                            {
                                continue;
                            } else if coming {
                                (index.update)(
                                    self.directory,
                                    new.id(slot),
                                    ptr::null(),
                                    theirs.address(slot.lane()),
                                );
                            } else {
                                (index.update)(self.directory, old.id(slot), before, ptr::null());
                            }
                        }
                    }
                }
            }
        }
    }
}

impl<'w, T: Component> ColumnRef<'w, T> {
    /// `None` stands for an empty one.
    pub fn index(self) -> Option<&'w KeyIndex<Key<T>>> {
        // SAFETY: this is a column of `T`.
        unsafe { index::<T>(self.directory()) }
    }
}
