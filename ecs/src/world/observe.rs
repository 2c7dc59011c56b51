//! When observers run.
//!
//! | Of | They run |
//! |---|---|
//! | an event | when it is triggered, or when the command that triggers it is applied |
//! | an added component | when no command of a hook or an observer is left, from a list of notices that [`flush`](super::flush) works off |
//! | a removed component | just before its hooks, while the entity is whole |
//!
//! An observer changes structure only through commands, which wait in the queue. So none runs within another.

use crate::access::{Access, Mode};
use crate::entity::{Entity, Slot};
use crate::raw::{
    Cue, HasEvent, Observer, Occasion, Schema, Typed, ValueRef, WorldState, uses_any,
};
use crate::schema::{Cause, HookKind};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

/// Whether the world has an observer of this happening to an entry.
pub const fn is_observed<W: Schema>(entry: usize, cue: Cue) -> bool {
    let mut observers = W::OBSERVERS;
    while let [first, rest @ ..] = observers {
        if first.entry == entry && first.cue as u8 == cue as u8 {
            return true;
        }
        observers = rest;
    }
    false
}

/// The start and the end of the part of the world's observers that has all of an entry's.
pub(super) const fn observers_of<W: Schema>(entry: usize) -> (u16, u16) {
    let (mut start, mut end) = (0, W::OBSERVERS.len());
    assert!(end <= u16::MAX as usize, "a world can have 65,535 observers");
    while start < end && W::OBSERVERS[start].entry != entry {
        start += 1;
    }
    while start < end && W::OBSERVERS[end - 1].entry != entry {
        end -= 1;
    }
    (start as u16, end as u16)
}

/// Whether parameters have an `Edit` that can add or remove a component which is observed.
pub const fn edits_observed<W: Schema>(access: &Access) -> bool {
    match *access {
        _ if W::OBSERVERS.is_empty() => false,
        Access::Both(a, b) | Access::Either(a, b) | Access::Claim(a, b) => {
            edits_observed::<W>(a) || edits_observed::<W>(b)
        }
        Access::Use(column, Mode::Edits, _) => has_observers::<W>(column),
        _ => false,
    }
}

const fn has_observers<W: Schema>(entry: usize) -> bool {
    W::ENTRIES[entry].observers.0 != W::ENTRIES[entry].observers.1
}

/// The rules for an observer, which `world!` asserts of each.
impl<W: Schema> Observer<W> {
    /// Links give an entity their component without running anything.
    pub const fn is_of_no_link(&self) -> bool {
        !W::ENTRIES[self.entry].behaviour.is_link()
    }

    /// Otherwise work on a transient entry could change the game.
    pub const fn keeps_transient_apart(&self) -> bool {
        const fn writes_game<W: Schema>(access: &Access) -> bool {
            match *access {
                Access::Both(a, b) | Access::Either(a, b) | Access::Claim(a, b) => {
                    writes_game::<W>(a) || writes_game::<W>(b)
                }
                Access::Use(entry, Mode::Writes | Mode::Edits | Mode::Owns, _) => {
                    entry == Access::QUEUE || !W::ENTRIES[entry].transient
                }
                _ => false,
            }
        }
        !W::ENTRIES[self.entry].transient
            || !(writes_game::<W>(self.access) || uses_any::<W>(self.watched, false))
    }
}

/// Whether a component's observers are told that it comes or goes for this cause. They are where `first_hand` hooks run.
#[inline]
pub fn is_told<W: Schema>(column: usize, cause: Cause) -> bool {
    !W::OBSERVERS.is_empty() && HookKind::FirstHand.runs_for(cause, W::ENTRIES[column].transient)
}

/// For an entry that is awaited.
pub(super) fn is_observed_both_ways<W: Schema>(entry: usize) -> bool {
    let (start, end) = W::ENTRIES[entry].observers;
    let is_of_removal =
        |observer: &Observer<W>| observer.entry == entry && observer.cue == Cue::Removed;
    W::OBSERVERS[start as usize..end as usize].iter().any(is_of_removal)
}

impl<'a, W> Occasion<'a, W> {
    #[inline]
    fn new(entity: Entity, event: Option<ValueRef<'a, W>>) -> Self {
        Self { entity, origin: entity, event, stopped: false.into() }
    }
}

impl<W: Schema> WorldState<W> {
    #[inline]
    fn run_observers(&mut self, entry: usize, cue: Cue, occasion: &Occasion<'_, W>) {
        let (start, end) = W::ENTRIES[entry].observers;
        for observer in &W::OBSERVERS[start as usize..end as usize] {
            if observer.entry == entry && observer.cue == cue {
                observer.function.observe(self.as_world_mut(), occasion);
            }
        }
    }

    /// Runs the observers of an event, and leaves their commands to the caller.
    #[inline]
    pub(crate) fn trigger_now<T>(&mut self, entity: Entity, event: &T)
    where
        W: HasEvent<T>,
    {
        if const { has_observers::<W>(W::INDEX) } {
            self.climb(entity, W::INDEX, ValueRef::of(Typed::EVENT, event));
        }
    }

    #[inline]
    fn climb(&mut self, entity: Entity, entry: usize, event: ValueRef<'_, W>) {
        let mut occasion = Occasion::new(entity, Some(event));
        if !self.entities.contains(entity) {
            return;
        }
        loop {
            self.run_observers(entry, Cue::Event, &occasion);
            let way_up = W::ENTRIES[entry].parent.filter(|_| !occasion.stopped.get());
            match way_up.and_then(|parent| (parent.call)(self.as_world(), occasion.entity)) {
                Some(parent) => occasion.entity = parent,
                None => return,
            }
        }
    }

    /// Notes for the observers, if there are any, that a living slot gains a component.
    #[inline]
    pub(crate) fn notice_added(&mut self, slot: Slot, column: usize) {
        if const { !W::OBSERVERS.is_empty() }
            && W::ENTRIES[column].behaviour.is_awaited
            && !self.pending.is_muted
        {
            self.pending.notices.add::<W>(self.entities.id(slot), column);
        }
    }

    /// Has twins share the notices that still wait for their originals, since a twin lacks what those observers will do.
    pub(crate) fn notice_twins(&mut self, twin_of: &dyn Fn(Entity) -> Option<Entity>) {
        let (notices, mut seen) = (&mut self.pending.notices, BTreeSet::new());
        notices.forget_abandoned();
        let waiting = notices.added.iter().chain(notices.held.iter().flat_map(|(_, held)| held));
        let has = |&(twin, column): &(Entity, usize)| {
            self.entities.find(twin).is_some_and(|slot| self.store.directory(column).contains(slot))
        };
        let shared = waiting.filter_map(|&(original, column)| Some((twin_of(original)?, column)));
        for (twin, column) in
            Vec::from_iter(shared.filter(has).filter(|&notice| seen.insert(notice)))
        {
            notices.add::<W>(twin, column);
        }
    }

    /// Runs the observers of a component that an entity loses, unless those of its coming have yet to run. Then neither do.
    #[inline]
    pub(super) fn observe_removal(&mut self, entity: Entity, column: usize) {
        self.pending.notices.forget_abandoned();
        if !self.pending.notices.take_unseen((entity, column)) {
            self.run_observers(column, Cue::Removed, &Occasion::new(entity, None));
        }
    }

    /// Tells the observers what an `Edit` has removed. That comes before any command, which might despawn the entity.
    #[inline]
    pub(super) fn deliver_removals(&mut self) {
        while const { !W::OBSERVERS.is_empty() }
            && let Some((entity, column)) = self.pending.notices.removed.pop_front()
        {
            self.observe_removal(entity, column);
        }
    }

    /// Runs the observers for the oldest notice of a new component, unless that is gone again.
    pub(super) fn deliver_addition(&mut self) {
        if const { W::OBSERVERS.is_empty() } {
            return;
        }
        let Some(notice @ (entity, column)) = self.pending.notices.added.pop_front() else {
            return;
        };
        let is_due =
            !is_observed_both_ways::<W>(column) || self.pending.notices.take_unseen(notice);
        let has = |slot| self.store.directory(column).contains(slot);
        if is_due && self.entities.find(entity).is_some_and(has) {
            self.run_observers(column, Cue::Added, &Occasion::new(entity, None));
        }
    }

    /// What [`notice_edits`](Self::notice_edits) needs to know from before a system that [edits observed
    /// components](edits_observed). An `Edit` keeps no record, which would slow every insert.
    pub(crate) fn masks_of_edited(&self, access: &Access) -> Vec<(usize, Vec<(usize, u64)>)> {
        let mut columns: Vec<(usize, Vec<_>)> = Vec::new();
        access.for_each(&mut |leaf| {
            if let Access::Use(column, Mode::Edits, _) = *leaf
                && has_observers::<W>(column)
                && columns.iter().all(|(known, _)| *known != column)
            {
                columns.push((column, self.store.directory(column).masks().collect()));
            }
        });
        columns
    }

    /// Notes for the observers what those columns have gained and lost since.
    pub(crate) fn notice_edits(&mut self, before: &[(usize, Vec<(usize, u64)>)]) {
        let Self { store, entities, pending, .. } = self;
        for (column, masks) in before {
            let (column, now) = (*column, store.directory(*column));
            if is_observed::<W>(column, Cue::Removed) {
                let lost = masks.iter().map(|&(block, mask)| (block, mask & !now.mask(block)));
                pending
                    .notices
                    .removed
                    .extend(Slot::each_of(lost).map(|slot| (entities.id(slot), column)));
            }
            if is_observed::<W>(column, Cue::Added) {
                let then = |block| {
                    masks
                        .binary_search_by_key(&block, |&(block, _)| block)
                        .map_or(0, |i| masks[i].1)
                };
                let gained = now.masks().map(|(block, mask)| (block, mask & !then(block)));
                Slot::each_of(gained)
                    .for_each(|slot| pending.notices.add::<W>(entities.id(slot), column));
            }
        }
    }
}
