//! Which schedules have run on a world, so that two of them never share a cursor or a state by accident.
//!
//! This is no part of a save or a comparison. It only decides whether a run is refused.

use super::CursorKey;
use crate::bits::heap_bytes;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::any::TypeId;

/// What an outermost schedule uses of a world by name.
#[derive(Default)]
pub struct Identity {
    name: String,
    /// The names of the schedules in it that have readers, its own among them.
    pub(super) schedules: BTreeSet<String>,
    /// The names of its cursors. One that is named after a closure has that closure's type.
    pub(super) cursors: BTreeMap<String, Option<TypeId>>,
    /// The names of the states that it changes, each with whether it has systems for the change.
    states: BTreeMap<&'static str, bool>,
}

impl Identity {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a state, and returns whether it is new.
    pub fn add_state(&mut self, name: &'static str, has_systems: bool) -> bool {
        let is_new = !self.states.contains_key(name);
        *self.states.entry(name).or_default() |= has_systems;
        is_new
    }

    pub fn add_cursor(&mut self, key: &CursorKey, closure: Option<TypeId>) {
        // The outermost schedule counts too, as a reader may have moved from there to a nested one.
        for name in key.schedule().into_iter().chain([self.name.as_str()]) {
            if !self.schedules.contains(name) {
                self.schedules.insert(name.into());
            }
        }
        self.cursors.insert(key.name().into(), closure);
    }

    /// `None` if there is no reader and no state.
    pub fn share(self) -> Option<Arc<Self>> {
        (!self.cursors.is_empty() || !self.states.is_empty()).then(|| Arc::new(self))
    }

    /// What the two would take from each other if both ran.
    fn contests(&self, other: &Self) -> Option<String> {
        if let Some(name) = self.schedules.intersection(&other.schedules).next() {
            return Some(format!(
                "another schedule called `{name}` runs on this world, and the readers of the two would take \
                 each other's events; give each a name of its own"
            ));
        }
        let is_shared = |&(name, &ours): &(&&str, &bool)| {
            other.states.get(*name).is_some_and(|&theirs| ours || theirs)
        };
        let (state, _) = self.states.iter().find(is_shared)?;
        Some(format!(
            "the schedule `{}` changes `{state}` too, and only the first to find a change would run its systems \
             for it; nest both in one schedule, or leave the state to one of them",
            other.name
        ))
    }

    /// Whether this may be a new version of the other, as when a program builds its schedule again.
    fn may_replace(&self, other: &Self) -> bool {
        let shared = || {
            self.cursors.iter().filter_map(|(name, ours)| Some((ours, other.cursors.get(name)?)))
        };
        self.name == other.name
            && shared().all(|(ours, theirs)| ours == theirs)
            && (shared().next().is_some() || self.schedules.is_disjoint(&other.schedules))
    }
}

struct Visit {
    /// A schedule that has been dropped or changed no longer counts.
    by: Weak<Identity>,
    /// Whether a new version has run since. If this one comes back, the two are in use side by side.
    replaced: bool,
    /// Whether the cursors have been replaced since, by those of a world that it may not have run on.
    outdated: bool,
}

#[derive(Default)]
pub struct Visits(Vec<Visit>);

impl Visits {
    /// Notes that a schedule is about to run, and returns whether that is for the first time. Fails with the
    /// reason if it must not.
    #[inline]
    pub fn arrive(&mut self, who: &Arc<Identity>) -> Result<bool, String> {
        match self.0.iter_mut().find(|visit| visit.by.as_ptr() == Arc::as_ptr(who)) {
            Some(Visit { replaced: false, outdated, .. }) => Ok(core::mem::take(outdated)),
            Some(_) => self.admit(who, true).map(|()| true),
            None => self.admit(who, false).map(|()| true),
        }
    }

    #[cold]
    fn admit(&mut self, who: &Arc<Identity>, comes_back: bool) -> Result<(), String> {
        self.0.retain(|visit| visit.by.strong_count() != 0);
        let mut rivals = Vec::new();
        for (place, visit) in self.0.iter().enumerate().filter(|(_, visit)| !visit.replaced) {
            let Some(other) = visit.by.upgrade() else { continue };
            match who.contests(&other) {
                Some(why) if comes_back || !who.may_replace(&other) => return Err(why),
                contested => rivals.extend(contested.map(|_| place)),
            }
        }
        rivals.into_iter().for_each(|place| self.0[place].replaced = true);
        self.0.retain(|visit| visit.by.as_ptr() != Arc::as_ptr(who));
        self.0.push(Visit { by: Arc::downgrade(who), replaced: false, outdated: false });
        Ok(())
    }

    pub fn outdate(&mut self) {
        self.0.iter_mut().for_each(|visit| visit.outdated = true);
    }

    /// Whether a schedule of this name, with readers, is in use.
    pub fn has(&self, schedule: &str) -> bool {
        self.0
            .iter()
            .filter_map(|visit| visit.by.upgrade())
            .any(|who| who.schedules.contains(schedule))
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.0)
    }
}
