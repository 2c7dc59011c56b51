//! The record of what observers have yet to be told. [`observe`](super::observe) tells them.

use super::observe::is_observed_both_ways;
use crate::entity::Entity;
use crate::raw::{Notices, Schema};
use alloc::collections::VecDeque;
use alloc::collections::btree_map::{BTreeMap, Entry};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

impl Notices {
    pub const EMPTY: Self = Self {
        added: VecDeque::new(),
        removed: VecDeque::new(),
        held: Vec::new(),
        unseen: BTreeMap::new(),
    };

    #[inline]
    pub fn any(&self) -> bool {
        !self.added.is_empty() || !self.removed.is_empty()
    }

    #[inline]
    pub(super) fn add<W: Schema>(&mut self, entity: Entity, column: usize) {
        self.added.push_back((entity, column));
        if is_observed_both_ways::<W>(column) {
            *self.unseen.entry((entity, column)).or_default() += 1;
        }
    }

    /// Keeps the waiting additions from the calls that a closure makes. The result is for [`release`](Self::release).
    pub(super) fn hold(&mut self) -> Option<Arc<()>> {
        let token = (!self.added.is_empty()).then(Arc::default)?;
        self.held.push((Arc::downgrade(&token), mem::take(&mut self.added)));
        Some(token)
    }

    pub(super) fn release(&mut self, _token: Arc<()>) {
        self.forget_abandoned();
        self.added = self.held.pop().unwrap_or_default().1;
    }

    /// A closure may have moved this world out from under its caller. What waited for that closure is then never due.
    pub(super) fn forget_abandoned(&mut self) {
        while let Some(place) = self.held.iter().position(|(token, _)| token.strong_count() == 0) {
            self.held.remove(place).1.into_iter().for_each(|notice| _ = self.take_unseen(notice));
        }
    }

    /// Uses up an addition that is still due, and returns whether there was one.
    pub(super) fn take_unseen(&mut self, notice: (Entity, usize)) -> bool {
        match self.unseen.entry(notice) {
            Entry::Vacant(_) => return false,
            Entry::Occupied(due) if *due.get() == 1 => _ = due.remove(),
            Entry::Occupied(due) => *due.into_mut() -= 1,
        }
        true
    }
}
