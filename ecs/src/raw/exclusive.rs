//! Keeping to at most one component of each exclusive set on a slot.
//!
//! Queries that need different members are taken to be disjoint, so memory safety rests on this. A
//! column gains a slot in four ways, and each keeps to it:
//!
//! | Way | Keeps to it by |
//! |---|---|
//! | `Writer::claim` | calling [`Rivals::evict`] first |
//! | `fill_block`, `Writer::move_in` | adding neighbours only for what is in no set |
//! | [`Store::relocate`] | asserting that no rival is where a value goes |
//! | `Store::copy_entry` | calling [`Store::assert_no_rival`] first, and by copying no block that this has not looked at |

use super::column::{AnyColumn, Source, Writer};
use super::field::{AnyField, column_field};
use super::schema::{HasComponent, Schema};
use super::store::Store;
use crate::access::entry::Placed;
use crate::access::number::{Number, QueueNumber};
use crate::access::sets::{InSet, Members, Set, Sets};
use crate::access::{Access, Mode, Need};
use crate::entity::{EntityTable, Slot};
use crate::stamps::differing;
use core::ptr::NonNull;

/// The set of the component `T` in the world `W`, if it is in one.
pub type SetOf<W, T> = <<W as Schema>::ExclusiveSets as Sets>::Of<<W as HasComponent<T>>::Number>;

/// The component `T` as an entry of the world `W`.
pub type Declared<W, T> =
    Placed<<W as HasComponent<T>>::Number, SetOf<W, T>, <W as HasComponent<T>>::Key>;

/// The members of a component's set, itself among them. There are none if it is in no set.
#[inline(always)]
pub const fn set_of<W: Schema>(column: usize) -> &'static [usize] {
    W::ENTRIES[column].field.0.set
}

/// [`set_of`], for the table of entries while that is being made.
pub(super) const fn find_set<W: Schema>(column: usize) -> &'static [usize] {
    let mut sets = W::EXCLUSIVE_SETS;
    while let [set, rest @ ..] = sets {
        let mut members = *set;
        while let [member, others @ ..] = members {
            if *member == column {
                return set;
            }
            members = others;
        }
        sets = rest;
    }
    &[]
}

/// Sets whose members have the numbers that the world `W` gives their types.
pub trait SetsOf<W>: Sets {
    /// For each set, a claim whose data are its members and whose filter is a use of its own number.
    const LIST: &'static Access;
}

impl<W> SetsOf<W> for () {
    const LIST: &'static Access = &Access::None;
}

impl<W, A: SetsOf<W>, B: SetsOf<W>> SetsOf<W> for (A, B) {
    const LIST: &'static Access = &Access::Both(A::LIST, B::LIST);
}

impl<W, Id: Number, M: MembersOf<W>> SetsOf<W> for Set<Id, M> {
    const LIST: &'static Access =
        &Access::Claim(M::EDITS, &Access::Use(Id::VALUE, Mode::Sees, Need::Any));
}

pub trait MembersOf<W>: Members {}

impl<W: HasComponent<T, Number = N>, T: Send, N: Number> MembersOf<W> for InSet<T, N> {}
impl<W, A: MembersOf<W>, B: MembersOf<W>> MembersOf<W> for (A, B) {}

/// Whether the sets as numbers are the sets as types, and no component is in two.
pub(super) const fn are_sets_sound<W: Schema>() -> bool {
    /// What is left of `numbers` after those of `members`, if it starts with them.
    const fn skip<'a>(members: &Access, numbers: &'a [usize]) -> Option<&'a [usize]> {
        match (members, numbers) {
            (Access::Both(a, b), _) => match skip(a, numbers) {
                Some(rest) => skip(b, rest),
                None => None,
            },
            (&Access::Use(member, ..), [first, rest @ ..]) if member == *first => Some(rest),
            _ => None,
        }
    }

    /// Whether the sets in `list` are those of `sets` from `next` on, which it moves past them.
    const fn agree(list: &Access, sets: &[&[usize]], next: &mut usize) -> bool {
        match *list {
            Access::Both(a, b) => agree(a, sets, next) && agree(b, sets, next),
            Access::Claim(members, &Access::Use(id, ..)) if id == *next && id < sets.len() => {
                *next += 1;
                matches!(skip(members, sets[id]), Some([]))
            }
            _ => matches!(list, Access::None),
        }
    }

    let (sets, mut next) = (W::EXCLUSIVE_SETS, 0);
    agree(<W::ExclusiveSets as SetsOf<W>>::LIST, sets, &mut next)
        && next == sets.len()
        && are_disjoint(sets)
}

/// The other members of a component's set.
#[inline(always)]
pub fn rivals<W: Schema>(column: usize) -> impl Iterator<Item = usize> {
    set_of::<W>(column).iter().copied().filter(move |&member| member != column)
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
const fn are_disjoint(mut sets: &[&[usize]]) -> bool {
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

/// The sole access to the columns of the other members of one component's set.
#[derive(Clone, Copy)]
pub(super) struct Rivals {
    fields: NonNull<u8>,
    evict: unsafe fn(*mut u8, &AnyField, &EntityTable, Slot),
}

impl Rivals {
    /// Those of a component in the world whose fields are at this address. `None` if it is in no set.
    #[inline(always)]
    pub fn of<W: Schema>(fields: *mut u8, field: &AnyField) -> Option<Self> {
        if const { W::EXCLUSIVE_SETS.is_empty() } || field.set.is_empty() {
            return None;
        }
        Some(Self { fields: NonNull::new(fields)?, evict: evict::<W> })
    }

    /// Drops whichever other member the slot has. Members are `Send`, so that may be on any thread.
    ///
    /// # Safety
    /// `self` was made for this field, and the caller has the sole access to the columns of its set.
    #[inline(always)]
    pub unsafe fn evict(self, field: &AnyField, entities: &EntityTable, slot: Slot) {
        // SAFETY: the function is for that type of world, and asks no more than this one.
        unsafe { (self.evict)(self.fields.as_ptr(), field, entities, slot) }
    }
}

/// # Safety
/// `fields` points to those of a `W`, and the caller has the sole access to the columns of the set.
unsafe fn evict<W: Schema>(fields: *mut u8, field: &AnyField, entities: &EntityTable, slot: Slot) {
    for rival in rivals::<W>(field.number) {
        // SAFETY: it is another column of the set, and is borrowed only until the next is.
        let column = unsafe { AnyColumn::new(fields, column_field::<W>(rival)) };
        if column.directory.contains(slot) {
            // A removal marks no tick, opens no page and has no rival to evict.
            Writer { column, entities, now: 0, journaled: true, alone: false, rivals: None }
                .drop_value(slot);
            return;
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

    /// # Panics
    /// If another member of a column's set has a slot that the column would gain by becoming a copy of `source`.
    pub(super) fn assert_no_rival(&self, column: usize, source: Source<'_>) {
        if !set_of::<W>(column).is_empty() {
            let gained = |block| source.lanes(block, 0).mask;
            for rival in rivals::<W>(column).map(|rival| self.directory(rival)) {
                assert!(
                    differing(self.directory(column).stamps(), source.stamps())
                        .all(|block| gained(block) & rival.mask(block) == 0)
                );
            }
        }
    }
}

/// Whether another member of a component's set has hooks or, if those count, `observers` of its removal.
pub const fn rival_has_hooks<W: Schema>(column: usize, observers: bool) -> bool {
    let (mut set, mut found) = (set_of::<W>(column), false);
    while let [first, rest @ ..] = set {
        found |= *first != column && W::ENTRIES[*first].behaviour.acts_on_removal(observers);
        set = rest;
    }
    found
}

/// Whether another member of a component's set has a destructor.
pub const fn rival_needs_drop<W: Schema>(column: usize) -> bool {
    let (mut set, mut found) = (set_of::<W>(column), false);
    while let [first, rest @ ..] = set {
        found |= *first != column && W::ENTRIES[*first].field.0.value.needs_drop();
        set = rest;
    }
    found
}
