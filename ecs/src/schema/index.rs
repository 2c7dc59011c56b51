//! The index of a component: its entities, by a key that is the value or a field of it.

use super::{Component, Sealed};
use crate::entity::Entity;
use alloc::collections::{BTreeMap, BTreeSet};
use core::marker::PhantomData;

/// Chooses the type behind [`Key`].
///
/// The derive gives each component `T` a private type that implements this, by its
/// `#[component(index)]`. Code that is generic over a component asks for [`Indexed`](super::Indexed).
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Indexing<T>: 'static))]
pub trait Indexing<T>: Sealed + 'static {
    #[doc(hidden)]
    const ON: bool;
    /// What the index is ordered by.
    type Key: Ord + Clone + Send + Sync + 'static;

    #[doc(hidden)]
    fn key(value: &T) -> &Self::Key;
}

/// The derive implements this for an indexed component.
#[doc(hidden)]
pub trait HasKey: 'static {
    type Key: Ord + Clone + Send + Sync + 'static;

    fn key(&self) -> &Self::Key;
}

#[doc(hidden)]
pub struct ByKey<T>(PhantomData<T>);

impl<T> Sealed for ByKey<T> {}

impl<T: HasKey> Indexing<T> for ByKey<T> {
    const ON: bool = true;
    type Key = T::Key;

    fn key(value: &T) -> &T::Key {
        value.key()
    }
}

#[doc(hidden)]
pub enum NoIndex {}

impl Sealed for NoIndex {}

impl<T> Indexing<T> for NoIndex {
    const ON: bool = false;
    type Key = ();

    fn key(_: &T) -> &() {
        &()
    }
}

/// The key of an [indexed](crate::IndexRef) component: the type of its field, or the component itself.
pub type Key<T> = <<T as Component>::ColumnIndex as Indexing<T>>::Key;

/// The entities that have one key. Most keys have a single one, which needs no allocation.
#[derive(Clone, PartialEq)]
pub enum Holders {
    One(Entity),
    /// Two or more.
    Many(BTreeSet<Entity>),
}

impl Holders {
    /// In ascending order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Entity> + Clone {
        let (one, many) = match self {
            Self::One(entity) => (Some(*entity), Default::default()),
            Self::Many(entities) => (None, entities.iter()),
        };
        one.into_iter().chain(many.copied())
    }
}

/// If the order of `K` is no order, this gives wrong answers or panics, and does nothing worse.
#[derive(Clone)]
pub struct KeyIndex<K> {
    pub keys: BTreeMap<K, Holders>,
}

impl<K: Ord> KeyIndex<K> {
    pub fn insert(&mut self, key: K, entity: Entity) {
        let join = |holders: &mut Holders| match holders {
            Holders::One(first) => *holders = Holders::Many([*first, entity].into()),
            Holders::Many(entities) => _ = entities.insert(entity),
        };
        self.keys.entry(key).and_modify(join).or_insert(Holders::One(entity));
    }

    pub fn remove(&mut self, key: &K, entity: Entity) {
        match self.keys.get_mut(key) {
            Some(Holders::One(only)) if *only == entity => _ = self.keys.remove(key),
            Some(holders) => {
                if let Holders::Many(entities) = holders
                    && entities.remove(&entity)
                    && let (1, Some(&last)) = (entities.len(), entities.first())
                {
                    *holders = Holders::One(last);
                }
            }
            None => {}
        }
    }
}

/// What can be done to a [`KeyIndex`] without knowing its keys' type.
pub trait AnyIndex: Send + Sync {
    /// An estimate for so many entities, as a `BTreeMap` does not tell.
    fn heap_bytes(&self, entities: usize) -> usize;
}

impl<K: Send + Sync> AnyIndex for KeyIndex<K> {
    fn heap_bytes(&self, entities: usize) -> usize {
        let shared = entities.saturating_sub(self.keys.len());
        // The nodes of a B-tree are about two thirds full.
        (self.keys.len() * size_of::<(K, Holders)>() + shared * size_of::<Entity>()) * 3 / 2
    }
}
