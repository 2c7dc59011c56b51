//! How a component that links entities is copied and compared. Its values name their neighbours, so they are not
//! cloned: the links are noted, and made anew between the copies.

use super::{LinkEdit, View};
use crate::entity::{Entity, IdList, Slot};
use alloc::vec::Vec;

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

/// `S` is the state of the world, which a later module defines.
#[doc(hidden)]
pub struct LinkTable<S> {
    pub(crate) kind: LinkKind,
    /// The links that have both ends among these entities, as pairs of their rows, in the order in
    /// which to make them. Its cost follows those entities.
    pub(crate) record: fn(&S, &IdList) -> Vec<(u32, u32)>,
    /// Gives a slot that is being spawned the component, without links.
    pub(crate) insert: fn(&mut S, Slot),
    pub(crate) link: fn(&mut S, Entity, Entity),
    /// Gives a twin the links that its original has to entities which were not copied.
    pub(crate) link_outside: fn(&mut S, Entity, Entity, &IdList),
    /// The changes that lead from the links in the second view to those in the first.
    pub(crate) compare: fn(View<'_, S>, View<'_, S>) -> Vec<LinkEdit>,
    /// Whether such changes can be made. Their ids need not be alive yet.
    pub(crate) allows: fn(&S, &[LinkEdit]) -> bool,
    pub(crate) relink: fn(&mut S, &[LinkEdit]),
    /// Makes the column a copy of that in another state.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) copy_column: fn(&mut S, &S),
}
