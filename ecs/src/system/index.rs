use crate::entity::Entity;
use crate::raw::{ColumnRef, Matches, Part, Read};
use crate::schema::{Holders, Indexed, Key};
use crate::system::{Edit, SystemParam};
use core::borrow::Borrow;
use core::fmt;
use core::ops::{Bound, RangeBounds};

/// Finds entities by the key of their `#[component(index)]` component `T`, in logarithmic time. It
/// comes from [`World::index`](crate::World::index) or [`Edit::index`], or is a system's parameter.
///
/// The key is the whole value, or with `index = field` one field of it, and must be
/// `Ord + Clone + Send + Sync`. The index cannot go stale, because such a component is never borrowed
/// mutably: it changes by being inserted again. Like a query, it skips disabled entities, at the
/// cost of a step for each that has the key.
///
/// ```
/// use ecs::{IndexRef, prelude::*};
///
/// #[derive(Component)]
/// #[component(index = owner)]
/// struct Carried { owner: Entity, weight: u32 }
///
/// #[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
/// #[component(index)]
/// struct Depth(i32);
///
/// world! { struct Game { components { Carried, Depth } } }
///
/// let mut world = Game::new();
/// let [player, troll] = [3, 9].map(|depth| world.spawn(Depth(depth)));
/// let axe = world.spawn(Carried { owner: troll, weight: 8 });
/// world.insert(axe, Carried { owner: player, weight: 8 })?;
/// assert!(world.index::<Carried>().get(&player).eq([axe]));
///
/// world.run(|depths: IndexRef<Depth>| assert!(depths.range(Depth(5)..).eq([troll])));
/// # Ok::<(), ecs::NoSuchEntity>(())
/// ```
pub struct IndexRef<'w, T> {
    pub(crate) column: ColumnRef<'w, T>,
}

impl<'w, T: Indexed> IndexRef<'w, T> {
    /// The entities that have this key, in ascending order of id.
    pub fn get<Q: Ord + ?Sized>(
        self,
        key: &Q,
    ) -> impl DoubleEndedIterator<Item = Entity> + Clone + use<'w, T, Q>
    where
        Key<T>: Borrow<Q>,
    {
        self.enabled(self.column.index().and_then(|index| index.keys.get(key)).into_iter())
    }

    /// The entities whose keys are in a range, by key and then by id. A range that ends before it
    /// starts has none.
    pub fn range<R: RangeBounds<Key<T>>>(
        self,
        range: R,
    ) -> impl DoubleEndedIterator<Item = Entity> + Clone + use<'w, T, R> {
        use Bound::{Excluded, Included};
        let is_forward = match (range.start_bound(), range.end_bound()) {
            (Included(start), Included(end)) => start <= end,
            (Included(start) | Excluded(start), Included(end) | Excluded(end)) => start < end,
            _ => true,
        };
        let index = self.column.index().filter(|_| is_forward);
        let entries = index.map(|index| index.keys.range(range)).unwrap_or_default();
        self.enabled(entries.map(|(_, holders)| holders))
    }

    fn enabled<I: DoubleEndedIterator<Item = &'w Holders> + Clone>(
        self,
        holders: I,
    ) -> impl DoubleEndedIterator<Item = Entity> + Clone + use<'w, T, I> {
        let entities = self.column.entities;
        holders.flat_map(Holders::iter).filter(move |&entity| {
            entities.disabled().is_empty()
                || entities.find(entity).is_some_and(|slot| !entities.is_disabled(slot))
        })
    }
}

impl<T: Indexed> Edit<'_, T> {
    /// The column's index, which has every change that has been made so far.
    #[must_use]
    pub fn index(&self) -> IndexRef<'_, T> {
        IndexRef { column: self.column.shared() }
    }
}

/// It claims what `Query<&T>` does.
impl<T: Indexed> SystemParam for IndexRef<'_, T> {
    type Item<'w> = IndexRef<'w, T>;
    type Parts = Matches<'static, Read<T>, ()>;

    fn reborrow(&mut self) -> IndexRef<'_, T> {
        *self
    }

    fn assemble<'w>(matches: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        IndexRef { column: matches.into_column() }
    }
}

impl<T> Clone for IndexRef<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for IndexRef<'_, T> {}

impl<T> fmt::Debug for IndexRef<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IndexRef").field("entities", &self.column.directory().len()).finish()
    }
}
