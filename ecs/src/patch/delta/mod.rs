//! What has changed between two worlds, found by comparing them, and making the same changes elsewhere.

mod apply;
mod compare;
mod error;
mod findings;
mod list;
mod overwritten;
mod pairing;
mod referrers;
mod target;

pub use compare::Comparison;
pub use error::DeltaError;
pub use list::{AllEntries, DeltaList};

use super::Lists;
use crate::entity::Entity;
use crate::raw::{HasComponent, HasResource, Schema, Typed};
use crate::schema::{Component, LinkEdit};
use crate::snapshot::Cloneable;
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
    pub(crate) summary: Summary,
    /// For each component the values of its `changed`, and for each resource that has changed one value.
    pub(crate) values: Lists<W>,
}

/// All of a delta but its values.
#[derive(Clone, Default)]
pub(crate) struct Summary {
    /// In ascending order, as is `despawned`. No id is in both.
    pub spawned: Vec<Entity>,
    pub despawned: Vec<Entity>,
    /// Those of `despawned` that live on out of view, in ascending order.
    pub left: Vec<Entity>,
    /// The entities that stay although they depended on one of `despawned`. A file of version 1 does not say.
    pub spared: Option<Vec<Entity>>,
    pub disabled: Vec<Entity>,
    pub enabled: Vec<Entity>,
    /// By ascending number. One without changes is here only if another that has some requires it.
    pub columns: Vec<ColumnChanges>,
}

/// What has happened to one component. No id is in its lists twice.
#[derive(Clone, Default)]
pub(crate) struct ColumnChanges {
    pub column: usize,
    /// For a component that links, the entities that have gained it.
    pub changed: Vec<Entity>,
    /// Those of `changed` that were in view and did not have the component. A file does not say.
    pub gained: Option<Vec<Entity>>,
    pub removed: Vec<Entity>,
    pub edits: Vec<LinkEdit>,
}

impl ColumnChanges {
    fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.removed.is_empty() && self.edits.is_empty()
    }
}

impl Summary {
    pub fn column(&self, column: usize) -> Option<&ColumnChanges> {
        let place = self.columns.binary_search_by_key(&column, |changes| changes.column).ok()?;
        Some(&self.columns[place])
    }
}

impl<W: Schema> Delta<W> {
    /// The entities that are new, or have come into view, in ascending order.
    pub fn spawned(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.summary.spawned.iter().copied()
    }

    /// The entities that have been despawned, or have gone out of view, in ascending order.
    pub fn despawned(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.summary.despawned.iter().copied()
    }

    /// Those of the [`despawned`](Self::despawned) that have only gone out of view, in ascending order.
    pub fn left_view(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.summary.left.iter().copied()
    }

    /// The entities that have been disabled, with those of the [`spawned`](Self::spawned) that are.
    pub fn disabled(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.summary.disabled.iter().copied()
    }

    /// The entities that were disabled, and have been enabled.
    pub fn enabled(&self) -> impl ExactSizeIterator<Item = Entity> + Clone {
        self.summary.enabled.iter().copied()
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
        let ids = self.summary.column(W::INDEX).map_or(&[][..], |changes| &changes.changed);
        let values = self.values.get(W::INDEX).map(|list| list.as_slice(Typed::<W, T>::COMPONENT));
        ids.iter().copied().zip(values.unwrap_or_default())
    }

    /// The entities that had a `T`, and have lost it or been despawned.
    pub fn removed<T: Component>(&self) -> impl ExactSizeIterator<Item = Entity> + Clone
    where
        W: HasComponent<T>,
    {
        self.summary.column(W::INDEX).map_or(&[][..], |changes| &changes.removed).iter().copied()
    }

    /// For a tree, a grouping or a relation `T`, the entities that have another place, group or targets.
    /// One may come more than once. The links that went with a despawned entity do not count.
    pub fn relinked<T: Component>(&self) -> impl Iterator<Item = Entity> + Clone
    where
        W: HasComponent<T>,
    {
        let edits = self.summary.column(W::INDEX).map_or(&[][..], |changes| &changes.edits);
        edits.iter().map(|edit| edit.subject())
    }

    /// The value of a resource, if it was listed and is no longer equal.
    #[must_use]
    pub fn resource<T>(&self) -> Option<&T>
    where
        W: HasResource<T>,
    {
        self.values.get(W::INDEX)?.as_slice(Typed::<W, T>::RESOURCE).first()
    }

    /// Whether nothing has changed.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        let Summary { spawned, despawned, disabled, enabled, columns, .. } = &self.summary;
        [spawned, despawned, disabled, enabled].iter().all(|ids| ids.is_empty())
            && columns.iter().all(ColumnChanges::is_empty)
            && self.resources().next().is_none()
    }

    /// The numbers of the resources that have changed.
    pub(crate) fn resources(&self) -> impl Iterator<Item = usize> {
        self.values
            .iter()
            .map(|listed| listed.values.entry())
            .filter(|&entry| entry >= W::COMPONENTS)
    }
}

/// For a world that derives `Clone`.
impl<W: Cloneable> Clone for Delta<W> {
    fn clone(&self) -> Self {
        Self { summary: self.summary.clone(), values: self.values.clone() }
    }
}

/// Prints the ids, and no value.
impl<W: Schema> fmt::Debug for Delta<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { spawned, despawned, disabled, enabled, columns, .. } = &self.summary;
        let mut fields = f.debug_struct("Delta");
        fields.field("spawned", spawned).field("despawned", despawned);
        fields.field("disabled", disabled).field("enabled", enabled);
        for ColumnChanges { column, changed, removed, edits, .. } in columns {
            fields.field(
                W::ENTRIES[*column].name,
                &format_args!("changed {changed:?}, removed {removed:?}, links {edits:?}"),
            );
        }
        self.resources().for_each(|entry| _ = fields.field(W::ENTRIES[entry].name, &"changed"));
        fields.finish()
    }
}
