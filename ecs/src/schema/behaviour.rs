//! A component's hooks and requirements, as plain data. `S` is the state of the world that they
//! work on, which a later module defines.

use crate::entity::{Entity, Slot};
use alloc::string::String;
use alloc::vec::Vec;

/// All that a component does beyond being stored.
#[doc(hidden)]
pub struct Behaviour<S: 'static> {
    pub(crate) hooks: Option<HookTable<S>>,
    pub(crate) requirements: &'static [Requirement<S>],
    /// Checks the component's invariants in a world that has just been loaded.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) validate: Option<fn(&S) -> Result<(), String>>,
}

impl<S> Behaviour<S> {
    pub const NONE: Self = Self { hooks: None, requirements: &[], validate: None };

    #[must_use]
    pub const fn require(mut self, requirements: &'static [Requirement<S>]) -> Self {
        self.requirements = requirements;
        self
    }

    /// Whether the component links entities, as those of trees and groups do.
    pub(crate) const fn is_link(&self) -> bool {
        matches!(self.hooks, Some(HookTable { layer: Layer::Links, .. }))
    }

    /// Whether an insert of the component has more to do than to store it.
    pub(crate) const fn has_lifecycle(&self) -> bool {
        self.hooks.is_some() || !self.requirements.is_empty()
    }
}

/// When a component's hooks run, among those of its entity.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// First after an insert and last before a removal, so that other hooks find links intact.
    Links,
    User,
}

pub struct HookTable<S> {
    pub layer: Layer,
    pub on_insert: fn(&mut S, Entity),
    pub on_replace: fn(&mut S, Entity),
    pub on_remove: fn(&mut S, Entity),
    pub dependants: fn(&S, Entity, &mut Vec<Entity>),
}

/// A component that another requires.
#[doc(hidden)]
pub struct Requirement<S> {
    pub(crate) column: usize,
    /// Gives the slot the component's default, as a part of its spawn if the flag is set.
    pub(crate) insert: fn(&mut S, Slot, bool),
}
