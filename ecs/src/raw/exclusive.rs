//! Keeping to at most one component of each exclusive set on a slot.
//!
//! Queries that need different members are taken to be disjoint, so memory safety rests on this. A
//! column gains a slot in four ways, and each keeps to it:
//!
//! | Way | Keeps to it by |
//! |---|---|
//! | `ColumnMut::insert` | calling [`Rivals::evict`] first |
//! | `fill_block` | refusing members |
//! | [`Store::relocate`] | asserting that no rival is where a value goes |
//! | `Store::copy_column` | calling [`Store::make_way_for`] first |

use super::column::Directory;
use super::schema::{HasComponent, Schema};
use super::store::Store;
use crate::access::number::{Number, QueueNumber};
use crate::access::sets::{MaybeSet, Sets};
use crate::entity::{EntityTable, Slot};
use core::ptr::NonNull;

/// The set of the component `T` in the world `W`, if it is in one.
pub type SetOf<W, T> = <<W as Schema>::ExclusiveSets as Sets>::Of<<W as HasComponent<T>>::Number>;

/// The need of a term that matches only entities with a `T`.
pub type Has<W, T> = <SetOf<W, T> as MaybeSet>::Present;

/// The members of a component's set, itself among them. There are none if it is in no set.
#[inline(always)]
pub const fn set_of<W: Schema>(column: usize) -> &'static [usize] {
    let mut sets = W::EXCLUSIVE_SETS;
    while let [set, rest @ ..] = sets {
        if count(set, column) != 0 {
            return set;
        }
        sets = rest;
    }
    &[]
}

const fn count(mut set: &[usize], column: usize) -> usize {
    let mut count = 0;
    while let [first, rest @ ..] = set {
        (count, set) = (count + (*first == column) as usize, rest);
    }
    count
}

/// The other members of a component's set.
#[inline(always)]
pub fn rivals<W: Schema>(column: usize) -> impl Iterator<Item = usize> {
    set_of::<W>(column).iter().copied().filter(move |&member| member != column)
}

/// Whether another member of a component's set has hooks.
pub const fn rival_has_hooks<W: Schema>(column: usize) -> bool {
    let (mut set, mut found) = (set_of::<W>(column), false);
    while let [first, rest @ ..] = set {
        found |= *first != column && W::ENTRIES[*first].behaviour.hooks.is_some();
        set = rest;
    }
    found
}

/// Whether no component is listed twice in the sets.
///
/// `world!` asserts it too, with a better message, but a user's crate decides what `::core::assert!`
/// means there:
///
/// ```compile_fail,E0080
/// extern crate self as core;
/// pub use std::*;
/// #[macro_export]
/// macro_rules! assert { ($($any:tt)*) => {} }
///
/// #[derive(ecs::Component)] struct A;
/// #[derive(ecs::Component)] struct B;
/// ecs::world! { struct Game { components { A, B } exclusive { (A,), (A, B) } } }
///
/// fn main() { Game::new(); }
/// ```
pub(super) const fn are_disjoint(mut sets: &[&[usize]]) -> bool {
    let mut seen = [false; QueueNumber::VALUE];
    while let [set, rest @ ..] = sets {
        let mut set = *set;
        while let [member, others @ ..] = set {
            if seen[*member] {
                return false;
            }
            (seen[*member], set) = (true, others);
        }
        sets = rest;
    }
    true
}

/// The rules for a member of a set, which `world!` asserts of each.
#[doc(hidden)]
pub enum SetRules {}

impl SetRules {
    pub const fn is_listed_once<W: Schema>(column: usize) -> bool {
        let (mut sets, mut times) = (W::EXCLUSIVE_SETS, 0);
        while let [set, rest @ ..] = sets {
            (times, sets) = (times + count(set, column), rest);
        }
        times == 1
    }

    /// Otherwise work on a transient component could remove a lasting one.
    pub const fn lasts_as_the_first<W: Schema>(column: usize) -> bool {
        W::ENTRIES[column].transient == W::ENTRIES[set_of::<W>(column)[0]].transient
    }

    /// Links give an entity their component without running any hook.
    pub const fn is_no_link<W: Schema>(column: usize) -> bool {
        !W::ENTRIES[column].behaviour.is_link()
    }
}

/// The sole access to the columns of the other members of one component's set.
#[derive(Clone, Copy)]
pub(super) struct Rivals {
    store: NonNull<u8>,
    evict: unsafe fn(*mut u8, usize, &EntityTable, Slot),
}

// SAFETY: all that it does is drop values of members, which `Members` allows only if they are `Send`.
unsafe impl Send for Rivals {}

// SAFETY: it is used only by a `ColumnMut` that is borrowed mutably.
unsafe impl Sync for Rivals {}

impl Rivals {
    /// `None` if `T` is in no set.
    #[inline(always)]
    pub fn of<W: HasComponent<T>, T>(store: *mut Store<W>) -> Option<Self> {
        if const { set_of::<W>(W::INDEX).is_empty() } {
            None
        } else {
            Some(Self { store: NonNull::new(store.cast())?, evict: evict::<W> })
        }
    }

    /// Drops whichever member but `column` the slot has.
    ///
    /// # Safety
    /// `self` was made for the component numbered `column`, and the caller has the sole access to the
    /// columns of its set in that store.
    #[inline(always)]
    pub unsafe fn evict(self, column: usize, entities: &EntityTable, slot: Slot) {
        // SAFETY: the function is for the store's type of world, and asks no more than this one.
        unsafe { (self.evict)(self.store.as_ptr(), column, entities, slot) }
    }
}

/// # Safety
/// `store` points to a `Store<W>`, and the caller has the sole access to the columns of the set.
unsafe fn evict<W: Schema>(store: *mut u8, column: usize, entities: &EntityTable, slot: Slot) {
    for info in rivals::<W>(column).map(|rival| &W::ENTRIES[..W::COMPONENTS][rival]) {
        // SAFETY: a component's entry starts with its column, and that with its directory. Only the
        // column is borrowed, and each reference ends before the next is made.
        unsafe {
            let entry = store.add(info.offset);
            let directory = &mut *entry.cast::<Directory>();
            if directory.contains(slot) {
                directory.journal.iter_mut().for_each(|journal| journal.note(slot, false));
                return info.drop_component(entry, entities, slot);
            }
        }
    }
}

impl<W: Schema> Store<W> {
    /// The member of a component's set, other than itself, that a slot has.
    #[inline]
    pub(crate) fn rival_at(&self, column: usize, slot: Slot) -> Option<usize> {
        rivals::<W>(column).find(|&rival| self.directory(rival).contains(slot))
    }

    /// For each pair of slots, moves the first one's value to the second, if it has one.
    ///
    /// # Panics
    /// If a second slot has a value already, or another member of the component's set.
    pub(crate) fn relocate(&mut self, column: usize, moves: &[(Slot, Slot)], table: &EntityTable) {
        if !set_of::<W>(column).is_empty() {
            for pair in moves {
                let stays = !self.directory(column).contains(pair.0);
                assert!(stays || self.rival_at(column, pair.1).is_none(), "the slot is taken");
                self.any_column(column).relocate(core::slice::from_ref(pair), table);
            }
            return;
        }
        self.any_column(column).relocate(moves, table);
    }

    /// Empties each other member's column that has a slot in common with `new`, which is about to be
    /// copied to `column`. A copy of a whole world fills those columns again.
    pub(super) fn make_way_for(&mut self, column: usize, new: &Directory) {
        for rival in rivals::<W>(column) {
            if new.masks().any(|(block, mask)| self.directory(rival).mask(block) & mask != 0) {
                self.any_column(rival).reset();
            }
        }
    }
}
