//! What has changed between two worlds, found by comparing them, and making the same changes elsewhere.

mod apply;
mod compare;
#[cfg(feature = "serde")]
mod file;
mod list;
mod pairing;

pub use apply::{Applies, DeltaError};
pub use list::DeltaList;

use crate::entity::Entity;
use crate::patch::prefab::{Cloneable, CopyList};
use crate::raw::{HasComponent, HasResource, Lists, Schema};
use crate::schema::{Component, LinkEdit};
use crate::world::{AsResource, LastingComponents, Only, Visits};
use alloc::vec::Vec;
use core::fmt;

/// What has changed in some entries between two worlds of the type `W`. It comes from
/// [`delta`](crate::Deltas::delta), and can be read here or [applied](crate::Deltas::apply) elsewhere.
///
/// Its ids are those of the worlds that were compared. With `#[world(serde)]` it is `Serialize` and
/// `Deserialize`, by the names of entries, so it loads as the delta of any world that has those.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, PartialEq, Debug)] struct Health(u32);
/// world! { #[derive(Clone)] struct Game { components { Health } } }
///
/// let mut world = Game::new();
/// let [orc, elf, _] = [3, 4, 5].map(|health| world.spawn(Health(health)));
/// let earlier = world.clone();
/// world.insert(orc, Health(1))?;
/// world.despawn(elf)?;
///
/// let delta: Delta<Game> = world.delta::<Health>(&earlier);
/// assert!(delta.changed::<Health>().eq([(orc, &Health(1))]));
/// assert!(delta.removed::<Health>().eq([elf]));
/// # Ok::<(), ecs::NoSuchEntity>(())
/// ```
pub struct Delta<W: Schema> {
    outline: Outline,
    /// For each component the values of its `changed`, and for each resource that has changed one value.
    values: Lists<W>,
}

/// All of a delta but its values.
#[derive(Clone, Default)]
struct Outline {
    /// In ascending order, as is `despawned`. No id is in both.
    spawned: Vec<Entity>,
    despawned: Vec<Entity>,
    disabled: Vec<Entity>,
    enabled: Vec<Entity>,
    /// By ascending number. One without changes is here only if another that has some requires it.
    columns: Vec<Changes>,
}

/// What has happened to one component. No id is in its lists twice.
#[derive(Clone, Default)]
struct Changes {
    column: usize,
    /// For a component that links, the entities that have gained it.
    changed: Vec<Entity>,
    removed: Vec<Entity>,
    relinks: Vec<LinkEdit>,
}

impl Changes {
    fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.removed.is_empty() && self.relinks.is_empty()
    }
}

impl Outline {
    fn column(&self, column: usize) -> Option<&Changes> {
        let place = self.columns.binary_search_by_key(&column, |changes| changes.column).ok()?;
        Some(&self.columns[place])
    }
}

impl<W: Schema> Delta<W> {
    /// The entities that are new, or have come into view, in ascending order.
    pub fn spawned(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.outline.spawned.iter().copied()
    }

    /// The entities that have been despawned, or have gone out of view, in ascending order.
    pub fn despawned(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.outline.despawned.iter().copied()
    }

    /// The entities that have been disabled, with those of the [`spawned`](Self::spawned) that are.
    pub fn disabled(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.outline.disabled.iter().copied()
    }

    /// The entities that were disabled, and have been enabled.
    pub fn enabled(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.outline.enabled.iter().copied()
    }

    /// The entities whose `T` has been inserted or is no longer equal, each with its value now. A value
    /// that refers to one of the [`spawned`](Self::spawned) is among them even if it is equal.
    ///
    /// There are none if `T` was not listed. For a component that links, use [`relinked`](Self::relinked),
    /// as this fails `cargo build`:
    ///
    /// ```compile_fail,E0080
    /// # use ecs::prelude::*;
    /// # world! { struct Game { components { Tree<()> } } }
    /// Game::new().delta::<Tree<()>>(&Game::new()).changed::<Tree<()>>().len();
    /// ```
    pub fn changed<T: Component>(&self) -> impl ExactSizeIterator<Item = (Entity, &T)> + Clone
    where
        W: HasComponent<T>,
    {
        const {
            assert!(
                !W::ENTRIES[W::INDEX].behaviour.is_link(),
                "links have no values; use `relinked`"
            )
        };
        let ids = self.outline.column(W::INDEX).map_or(&[][..], |changes| &changes.changed);
        ids.iter().copied().zip(self.values.get::<T>().1)
    }

    /// The entities that had a `T`, and have lost it or been despawned.
    pub fn removed<T: Component>(&self) -> impl ExactSizeIterator<Item = Entity> + Clone
    where
        W: HasComponent<T>,
    {
        self.outline.column(W::INDEX).map_or(&[][..], |changes| &changes.removed).iter().copied()
    }

    /// For a tree, a grouping or a relation `T`, the entities that have another place, group or targets.
    /// One may come more than once. The links that went with a despawned entity do not count.
    pub fn relinked<T: Component>(&self) -> impl Iterator<Item = Entity> + Clone
    where
        W: HasComponent<T>,
    {
        let relinks = self.outline.column(W::INDEX).map_or(&[][..], |changes| &changes.relinks);
        relinks.iter().map(|relink| relink.subject())
    }

    /// The value of a resource, if it was listed and is no longer equal.
    #[must_use]
    pub fn resource<T>(&self) -> Option<&T>
    where
        W: HasResource<T>,
    {
        self.values.resource::<T>()
    }

    /// Whether nothing has changed.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        let Outline { spawned, despawned, disabled, enabled, columns } = &self.outline;
        [spawned, despawned, disabled, enabled].iter().all(|ids| ids.is_empty())
            && columns.iter().all(Changes::is_empty)
            && self.resources().next().is_none()
    }

    /// The numbers of the resources that have changed.
    fn resources(&self) -> impl Iterator<Item = usize> {
        self.values.columns().map(|(entry, _)| entry).filter(|&entry| entry >= W::COMPONENTS)
    }
}

/// For a world that derives `Clone`. Generic code asks for `Delta<W>: Clone`.
#[cfg_attr(doc, ecs_macros::shown_as(impl<W: Cloneable> Clone for Delta<W>))]
impl<W: Cloneable> Clone for Delta<W>
where
    W::EntryList: for<'a> Visits<Only<AsResource, CopyList<'a, W>, false>>,
{
    fn clone(&self) -> Self {
        let mut values = Lists::EMPTY;
        for (entry, _) in self.values.columns() {
            let from = &self.values;
            LastingComponents::visit_one::<W>(entry, CopyList { from, to: &mut values });
            Only::<AsResource, _, false>::visit_one::<W>(entry, CopyList { from, to: &mut values });
        }
        Self { outline: self.outline.clone(), values }
    }
}

/// Prints the ids, and no value.
impl<W: Schema> fmt::Debug for Delta<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outline { spawned, despawned, disabled, enabled, columns } = &self.outline;
        let mut fields = f.debug_struct("Delta");
        fields.field("spawned", spawned).field("despawned", despawned);
        fields.field("disabled", disabled).field("enabled", enabled);
        for Changes { column, changed, removed, relinks } in columns {
            fields.field(
                W::ENTRIES[*column].name,
                &format_args!("changed {changed:?}, removed {removed:?}, links {relinks:?}"),
            );
        }
        self.resources().for_each(|entry| _ = fields.field(W::ENTRIES[entry].name, &"changed"));
        fields.finish()
    }
}
