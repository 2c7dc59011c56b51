//! How a component that links entities is copied and compared. Its values name their neighbours, so they
//! are never cloned from one entity to another. Links are described by [`LinkEdit`]s, and a copy is the
//! edits that lead to it from no links at all.

use super::LinkEdit;
use crate::entity::{IdList, Slot};
use alloc::vec::Vec;
#[cfg(feature = "reflect")]
use {crate::entity::Entity, alloc::boxed::Box};

/// What the links of a component are.
#[derive(Clone, Copy, PartialEq)]
pub enum LinkKind {
    /// From each parent to its children, in order.
    Children,
    /// From one member of each group to the others, in order.
    Groups,
    /// From each source to its targets, in order.
    Targets,
}

/// What the marker of a relation asks for.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct LinkRules {
    pub(crate) one_target: bool,
    pub(crate) despawn_sources: bool,
}

impl LinkRules {
    pub(crate) const NONE: Self = Self { one_target: false, despawn_sources: false };
}

/// A world, and which of its entities a delta is about.
pub struct View<'a, W> {
    pub world: &'a W,
    /// A mask for each block, of living slots. `None` stands for all of those.
    pub shown: Option<&'a [u64]>,
}

impl<W> Clone for View<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for View<'_, W> {}

#[cfg(feature = "reflect")]
pub type Neighbours<'w> = Box<dyn Iterator<Item = Entity> + 'w>;

/// What one tree, grouping or relation of the world `W` can do.
#[doc(hidden)]
pub struct LinkTable<W> {
    /// The edits that lead from the links in the second view to those in the first. They can differ only for the
    /// entities in these blocks.
    pub(crate) between: fn(View<'_, W>, View<'_, W>, &[usize]) -> Vec<LinkEdit>,
    /// The edits that give these entities their links: among them, and to an outside parent, group or target. A child
    /// of an outside parent goes `after` itself, which puts it last. The cost follows those links.
    pub(crate) among: fn(&W, &IdList) -> Vec<LinkEdit>,
    /// Whether edits can be made without a cycle in a tree. Their ids need not be alive yet.
    pub(crate) allows: fn(&W, &[LinkEdit]) -> bool,
    /// Gives a slot the component without links, as a part of its spawn if the flag is set.
    pub(crate) insert: fn(&mut W, Slot, bool),
    /// The entities that are linked to one, and those to which it is.
    #[cfg(feature = "reflect")]
    pub(crate) neighbours: fn(&W, Entity) -> [Neighbours<'_>; 2],
    pub(crate) apply: fn(&mut W, &[LinkEdit]),
    /// Makes the column a copy of that in another world.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) copy_column: fn(&mut W, &W),
}
