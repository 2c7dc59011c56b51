//! What goes with every insert and removal: required components, and hooks.
//!
//! Whatever changes structure first lists the hooks that are due, and then has
//! [`run_hooks`](WorldState::run_hooks) run them. A hook can change structure only through commands, so
//! the list stays true while it is run.

use super::observe::is_told;
use crate::entity::Slot;
use crate::raw::{Schema, WorldState};
use crate::schema::{Cause, DueHook, Hook, Vacancy};
use alloc::vec::Vec;
use core::mem;

impl<W: Schema> WorldState<W> {
    /// The numbers of some components, which `fill` adds to a list that is reused.
    #[inline]
    pub(super) fn list_columns(&mut self, fill: impl FnOnce(&mut Vec<usize>)) -> Vec<usize> {
        let mut columns = mem::take(&mut self.scratch.columns);
        columns.clear();
        fill(&mut columns);
        columns
    }

    /// An empty list of hooks, which `run_hooks` takes back.
    #[inline]
    pub(crate) fn no_hooks(&mut self) -> Vec<DueHook> {
        mem::take(&mut self.scratch.hooks)
    }

    /// Lists a hook of a component, if that has hooks and the slot has it.
    #[inline]
    pub(crate) fn list_hook(&self, due: &mut Vec<DueHook>, hook: Hook, slot: Slot, column: usize) {
        if W::ENTRIES[column].behaviour.hooks.is_some()
            && self.store.directory(column).contains(slot)
        {
            due.push(DueHook { hook, entity: self.entities.id(slot), column });
        }
    }

    /// Runs the hooks in order, but those of links last. They take the links apart, and the others are to
    /// find them intact. The observers of a removal come before them all.
    pub(crate) fn run_hooks(&mut self, mut due: Vec<DueHook>, cause: Cause) {
        if self.pending.is_muted {
            due.retain(|due| W::ENTRIES[due.column].behaviour.is_link());
        }
        if const { !W::OBSERVERS.is_empty() } {
            let is_due = |due: &&DueHook| {
                matches!(due.hook, Hook::Remove) && is_told::<W>(due.column, cause)
            };
            for removal in due.iter().filter(is_due) {
                self.observe_removal(removal.entity, removal.column);
            }
        }
        for links in [false, true] {
            for &DueHook { hook, entity, column } in &due {
                let info = &W::ENTRIES[column];
                if let Some(hooks) = &info.behaviour.hooks
                    && info.behaviour.is_link() == links
                    && hooks.kind.runs_for(cause, info.transient)
                {
                    hooks.run[hook as usize](self.as_world_mut(), entity, cause);
                }
            }
        }
        due.clear();
        self.scratch.hooks = due;
    }

    /// Runs the hooks of those components that `columns` names and the slot has, while it still has them all.
    #[inline]
    pub(super) fn before_remove(
        &mut self,
        slot: Slot,
        cause: Cause,
        columns: impl FnOnce(&Self, &mut dyn FnMut(usize)),
    ) {
        let mut due = self.no_hooks();
        columns(self, &mut |column| self.list_hook(&mut due, Hook::Remove, slot, column));
        self.run_hooks(due, cause);
    }

    /// Runs the hooks of what an insert of these components will replace or displace, and drops what it displaces.
    /// A destructor that panics so does it before the first component is stored.
    pub(crate) fn before_insert(&mut self, slot: Slot, columns: &[usize], cause: Cause) {
        let mut due = self.no_hooks();
        for &column in columns {
            if is_told::<W>(column, cause) && !self.store.directory(column).contains(slot) {
                self.notice_added(slot, column);
            }
            self.list_hook(&mut due, Hook::Replace, slot, column);
            if let Some(rival) = self.store.rival_at(column, slot) {
                self.list_hook(&mut due, Hook::Remove, slot, rival);
            }
        }
        self.run_hooks(due, cause);
        for &column in columns {
            if let Some(rival) = self.store.rival_at(column, slot) {
                self.drop_component(slot, rival);
            }
        }
    }

    /// Whether a value that comes by name or in a delta is a write in place, which is no insert.
    pub(crate) fn is_written_in_place(&self, slot: Slot, column: usize) -> bool {
        !W::ENTRIES[column].behaviour.immutable && self.store.directory(column).contains(slot)
    }

    /// Completes an insert of these components, which are in place. The list is from `list_columns`.
    pub(super) fn after_insert(&mut self, slot: Slot, mut columns: Vec<usize>, spawning: bool) {
        if spawning {
            columns.iter().for_each(|&column| self.notice_added(slot, column));
        }
        // A link that has been inserted may be a clone, and its hook unlinks it before a user's code can run.
        let is_link = |&column: &usize| W::ENTRIES[column].behaviour.is_link();
        if columns.iter().any(is_link) {
            let mut due = self.no_hooks();
            columns
                .iter()
                .copied()
                .filter(is_link)
                .for_each(|link| self.list_hook(&mut due, Hook::Insert, slot, link));
            columns.retain(|column| !is_link(column));
            self.run_hooks(due, Cause::FirstHand);
        }
        if !self.pending.links.is_empty() {
            self.make_pending_links(slot);
        }
        let mut due = self.no_hooks();
        self.require(slot, &columns, (spawning, Cause::FirstHand), &|_| true, &mut due);
        self.scratch.columns = columns;
        self.run_hooks(due, Cause::FirstHand);
    }

    /// Makes the links that the slot's bundle has asked for, in its order.
    fn make_pending_links(&mut self, slot: Slot) {
        let (mut links, entity) = (mem::take(&mut self.pending.links), self.entities.id(slot));
        links.drain(..).for_each(|(link, other)| link(self.as_world_mut(), entity, other));
        self.pending.links = links;
    }

    /// Inserts what these components require, as far as that is `wanted`. Lists the `on_insert` of each new
    /// one, after those of what it requires in turn, and then those of the components themselves.
    pub(crate) fn require(
        &mut self,
        slot: Slot,
        columns: &[usize],
        (spawning, cause): (bool, Cause),
        wanted: &dyn Fn(usize) -> bool,
        due: &mut Vec<DueHook>,
    ) {
        let mut new = mem::take(&mut self.scratch.required);
        // It goes level by level, so that of two values for one component, the one that is asked for more directly wins.
        for place in 0.. {
            let Some(&column) = columns.get(place).or_else(|| new.get(place - columns.len()))
            else {
                break;
            };
            // A cycle of requirements ends at the first component that is present.
            for required in W::ENTRIES[column].behaviour.requirements {
                if self.store.directory(required.column).contains(slot) {
                    continue;
                }
                // Any member of its exclusive set will do.
                if wanted(required.column) && self.store.rival_at(required.column, slot).is_none() {
                    (required.insert)(Vacancy { world: self.as_world_mut(), slot, spawning });
                    new.push(required.column);
                } else if spawning && !W::ENTRIES[required.column].transient {
                    // The entity was placed as one that has all it requires.
                    self.allocator.mark_unsorted(slot.block());
                }
            }
        }
        for &column in &new {
            if is_told::<W>(column, cause) {
                self.notice_added(slot, column);
            }
        }
        self.list_inserts(slot, columns, &mut new, due);
        self.scratch.required = new;
    }

    /// Lists the `on_insert` of these components, after those of what they require among the `new` ones, which it takes out.
    fn list_inserts(
        &self,
        slot: Slot,
        columns: &[usize],
        new: &mut Vec<usize>,
        due: &mut Vec<DueHook>,
    ) {
        for required in columns.iter().flat_map(|&column| W::ENTRIES[column].behaviour.requirements)
        {
            if let Some(place) = new.iter().position(|&column| column == required.column) {
                self.list_inserts(slot, &[new.swap_remove(place)], new, due);
            }
        }
        columns.iter().for_each(|&column| self.list_hook(due, Hook::Insert, slot, column));
    }
}
