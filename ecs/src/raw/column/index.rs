//! Keeping the index of a column in step with its values.
//!
//! The directory holds the index without its type, so that a component that has none compiles nothing
//! for it. Only this file puts one there, and for a column of `T` it is always a `KeyIndex<Key<T>>`.
//! Memory safety does not depend on what is in it.

use super::directory::Directory;
use super::read::ColumnRef;
use crate::entity::Entity;
use crate::schema::{Component, Indexing, Key, KeyIndex};
use alloc::boxed::Box;
use alloc::collections::BTreeMap;

/// Each of these is for the directories of one component's columns, and for no others.
pub(super) struct IndexFns {
    /// Notes that an entity loses the value at the first address, and gains that at the second. Either
    /// may be null, for none.
    pub update: unsafe fn(&mut Directory, Entity, *const u8, *const u8),
    pub copy: unsafe fn(&mut Directory, &Directory),
}

impl IndexFns {
    pub const fn of<T: Component>() -> Self {
        Self { update: update::<T>, copy: copy::<T> }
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
/// As for [`index`], of both.
unsafe fn copy<T: Component>(directory: &mut Directory, source: &Directory) {
    // SAFETY: the caller promises it.
    unsafe {
        match index::<T>(source) {
            // A rollback often finds it unchanged, and to compare is far cheaper than to clone.
            Some(theirs) if index::<T>(directory).is_some_and(|ours| ours.keys == theirs.keys) => {}
            Some(theirs) => *index_mut::<T>(directory) = theirs.clone(),
            None => directory.index = None,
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
