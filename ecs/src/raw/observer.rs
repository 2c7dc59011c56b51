//! An observer, as a world's table has it. It is declared here only because that table is.

use super::field::ValueRef;
use crate::access::Access;
use crate::entity::Entity;
use core::cell::Cell;

/// What an observer waits for.
#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    Event,
    Added,
    Removed,
}

/// One thing that has happened to an entity.
pub struct Occasion<'a, W> {
    /// The entity that the observer is to look at.
    pub(crate) entity: Entity,
    /// The one to which it happened, which is below `entity` if an event has climbed.
    pub(crate) origin: Entity,
    pub(crate) event: Option<ValueRef<'a, W>>,
    /// Whether the event is to climb no further.
    pub(crate) stopped: Cell<bool>,
}

/// The function of an observer, without its type.
pub trait Observe<W> {
    /// Runs it if its filter lets the entity pass. Its commands stay in the queue.
    fn observe(&self, world: &mut W, occasion: &Occasion<'_, W>);
}

#[doc(hidden)]
pub struct Observer<W: 'static> {
    /// The number of the event or component.
    pub(crate) entry: usize,
    pub(crate) cue: Cue,
    pub(crate) function: &'static dyn Observe<W>,
    /// What its parameters claim, and what they read with a cursor.
    pub(crate) access: &'static Access,
    pub(crate) watched: &'static Access,
}
