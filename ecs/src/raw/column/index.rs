//! Keeping the index of a column in step with its values.
//!
//! The directory holds the index without its type, so that a component that has none compiles nothing
//! for it. Only this file puts one there, and for a `Column<T>` it is always a `KeyIndex<Key<T>>`.
//! Memory safety does not depend on what is in it.

use super::typed::{Column, ColumnRef};
use crate::entity::Entity;
use crate::schema::{Component, Indexing, Key, KeyIndex};
use alloc::boxed::Box;
use alloc::collections::BTreeMap;

impl<T: Component> Column<T> {
    fn index(&self) -> Option<&KeyIndex<Key<T>>> {
        let index = self.directory.index.as_deref()?;
        // SAFETY: that is the only type of index that this column is given.
        Some(unsafe { &*(&raw const *index).cast() })
    }

    fn index_mut(&mut self) -> &mut KeyIndex<Key<T>> {
        let new = || Box::new(KeyIndex::<Key<T>> { keys: BTreeMap::new() }) as _;
        let index = self.directory.index.get_or_insert_with(new);
        // SAFETY: as in `index`.
        unsafe { &mut *(&raw mut **index).cast() }
    }

    /// Notes that an entity has lost the value `old`, and has gained one with the key `new`.
    pub(super) fn reindex(&mut self, entity: Entity, old: Option<&T>, new: Option<Key<T>>) {
        let (index, old) = (self.index_mut(), old.map(T::ColumnIndex::key));
        if old != new.as_ref() {
            old.into_iter().for_each(|key| index.remove(key, entity));
            new.into_iter().for_each(|key| index.insert(key, entity));
        }
    }

    pub(super) fn copy_index(&mut self, source: &Self) {
        match source.index() {
            // A rollback often finds it unchanged, and to compare is far cheaper than to clone.
            Some(theirs) if self.index().is_some_and(|ours| ours.keys == theirs.keys) => {}
            Some(theirs) => *self.index_mut() = theirs.clone(),
            None => self.directory.index = None,
        }
    }
}

impl<'w, T: Component> ColumnRef<'w, T> {
    /// `None` stands for an empty one.
    pub fn index(self) -> Option<&'w KeyIndex<Key<T>>> {
        self.column.index()
    }
}
