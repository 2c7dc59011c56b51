//! A component's hooks and requirements in a world of type `W`, as plain data.

use super::{Cause, HookKind, LinkKind, LinkTable};
use crate::entity::{Entity, Slot};
use alloc::string::String;
use alloc::vec::Vec;

/// Gives a component's [`Behaviour`]. Its bounds are checked once, where a world lists it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is declared with `hooks`, but has none for the world `{W}`",
    label = "needs `Hooks<{W}>`",
    note = "write `impl Hooks<{W}> for {Self}`, or take `hooks` out of its `#[component(..)]`"
)]
#[doc(hidden)]
pub trait Lifecycle<W: 'static> {
    const BEHAVIOUR: Behaviour<W>;
    /// How a component that links entities is copied.
    const LINKS: Option<&'static LinkTable<W>> = None;
}

/// The lifecycle of a component without hooks or requirements.
#[doc(hidden)]
pub enum Inert {}

impl<W: 'static> Lifecycle<W> for Inert {
    const BEHAVIOUR: Behaviour<W> = Behaviour::NONE;
}

/// All that a component does beyond being stored.
#[doc(hidden)]
pub struct Behaviour<W: 'static> {
    pub(crate) hooks: Option<HookTable<W>>,
    pub(crate) requirements: &'static [Requirement<W>],
    /// Whether a value can change only by being replaced, so that hooks see every change.
    pub(crate) immutable: bool,
    /// Whether the world has an observer of its being added.
    pub(crate) is_awaited: bool,
    /// What its links are, if it is the component of a tree, a grouping or a relation.
    pub(crate) links: Option<LinkKind>,
    /// Checks the component's invariants in a world that has just been loaded.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) validate: Option<fn(&W) -> Result<(), String>>,
}

impl<W> Behaviour<W> {
    pub const NONE: Self = Self {
        hooks: None,
        requirements: &[],
        immutable: false,
        is_awaited: false,
        links: None,
        validate: None,
    };

    #[must_use]
    pub const fn require(mut self, requirements: &'static [Requirement<W>]) -> Self {
        self.requirements = requirements;
        self
    }

    pub(crate) const fn has_unsaid_hooks(&self) -> bool {
        matches!(self.hooks, Some(HookTable { kind: HookKind::Unsaid, .. }))
    }

    pub(crate) const fn is_link(&self) -> bool {
        self.links.is_some()
    }

    /// Whether an insert of the component has more to do than to store it.
    pub(crate) const fn has_lifecycle(&self) -> bool {
        self.hooks.is_some() || !self.requirements.is_empty() || self.is_awaited
    }

    /// Whether it has hooks or, if those count, `observers` of its removal.
    pub(crate) const fn acts_on_removal(&self, observers: bool) -> bool {
        match &self.hooks {
            Some(hooks) => observers || !matches!(hooks.kind, HookKind::Observed),
            None => false,
        }
    }

    /// The same in a world that observes the component's being `added` or `removed`. The observers of a removal run
    /// with the hooks, so a component that has no hooks gets empty ones.
    pub(crate) const fn observed(mut self, added: bool, removed: bool) -> Self {
        self.is_awaited = added;
        if removed && self.hooks.is_none() {
            let (run, dependants) =
                ([(|_, _, _| {}) as fn(&mut W, _, _); 3], |_: &W, _, _: &mut _| {});
            self.hooks = Some(HookTable { run, kind: HookKind::Observed, dependants });
        }
        self
    }
}

pub struct HookTable<W> {
    /// By [`Hook`].
    pub run: [fn(&mut W, Entity, Cause); 3],
    pub kind: HookKind,
    pub dependants: fn(&W, Entity, &mut Vec<Entity>),
}

#[derive(Clone, Copy)]
pub enum Hook {
    Insert,
    Replace,
    Remove,
}

/// A hook that is yet to run, for the component that has this number.
#[derive(Clone, Copy)]
pub struct DueHook {
    pub hook: Hook,
    pub entity: Entity,
    pub column: usize,
}

/// A component that another requires.
#[doc(hidden)]
pub struct Requirement<W> {
    pub(crate) column: usize,
    /// Gives the component's value to a slot.
    pub(crate) insert: fn(Vacancy<'_, W>),
}

/// A slot that lacks a required component.
#[doc(hidden)]
pub struct Vacancy<'a, W> {
    pub(crate) world: &'a mut W,
    pub(crate) slot: Slot,
    /// Whether this is a part of its spawn.
    pub(crate) spawning: bool,
}
