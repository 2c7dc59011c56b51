//! Which slots a term matches.
#![allow(unsafe_code)]

use crate::access::types::{First, Found, Maybe, Nothing};
use crate::bits::{BLOCK, Ones, bit};
use crate::storage::{Column, Row};
use core::marker::PhantomData;
use core::ops::Deref;
use core::ptr::NonNull;

/// A shared reference without its lifetime. Terms hold these so that they need no lifetime of
/// their own, and the `Query` or iterator around them carries it.
pub struct Ref<T: ?Sized>(NonNull<T>);

impl<T: ?Sized> Ref<T> {
    /// # Safety
    /// No copy is dereferenced once the borrow of `target` has ended.
    #[inline(always)]
    pub unsafe fn new(target: &T) -> Self {
        Self(NonNull::from(target))
    }
}

impl<T: ?Sized> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Ref<T> {}

impl<T: ?Sized> Deref for Ref<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: by the word of whoever called `new`.
        unsafe { &*self.0.as_ptr() }
    }
}

/// A column, and its table of rows. Held apart, the table's address stays in a register while a
/// loop writes to components.
pub struct ColumnRef<T> {
    pub column: Ref<Column<T>>,
    rows: Ref<[Row]>,
}

impl<T> ColumnRef<T> {
    /// # Safety
    /// As for [`Ref::new`].
    #[inline(always)]
    pub unsafe fn new(column: &Column<T>) -> Self {
        // SAFETY: by the caller's word. The table does not move while the column is borrowed.
        unsafe { Self { column: Ref::new(column), rows: Ref::new(column.presence().rows()) } }
    }

    #[inline(always)]
    pub fn summary(&self, word: usize) -> u64 {
        self.column.presence().summary(word)
    }

    #[inline(always)]
    pub fn row(&self, block: usize) -> Row {
        Row::of(&self.rows, block)
    }

    /// [`row`](Self::row) without its test, which a query would pay for in every block.
    ///
    /// # Safety
    /// The block has a value.
    #[inline(always)]
    pub unsafe fn occupied(&self, block: usize) -> Row {
        // SAFETY: the table reaches every block that has a value.
        unsafe { *self.rows.as_ptr().add(block) }
    }
}

impl<T> Clone for ColumnRef<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ColumnRef<T> {}

/// A test of slots, made in three steps of rising cost. By default each passes every slot.
///
/// The trait is not exported. Unsafe code relies on its implementations, which are all in this
/// module and in `fetch`.
pub trait Select: Copy {
    /// Whether it matches only slots that have some component, and so are alive.
    const LEADS: bool;
    /// Whether [`refine`](Self::refine) does anything.
    const REFINES: bool = false;
    /// The first filter that needs a cursor.
    type Reader: Maybe;

    /// A bit for each of the 64 blocks from `word * 64` that may have a match.
    #[inline(always)]
    fn summary(&self, _word: usize) -> u64 {
        !0
    }

    /// The block's slots that have the right components.
    #[inline(always)]
    fn mask(&self, _block: usize) -> u64 {
        !0
    }

    /// [`mask`](Self::mask), for a block that is known to be a candidate.
    ///
    /// # Safety
    /// The block's bit is set in [`summary`](Self::summary).
    #[inline(always)]
    unsafe fn candidate_mask(&self, block: usize) -> u64 {
        self.mask(block)
    }

    /// Those of `mask` that also have the right ticks. `mask` has passed every term of the query,
    /// so that no tick is read of an entity that another query may be writing.
    #[inline(always)]
    fn refine(&self, _block: usize, mask: u64) -> u64 {
        mask
    }
}

impl Select for () {
    const LEADS: bool = false;
    type Reader = Nothing;
}

impl<A: Select, B: Select> Select for (A, B) {
    const LEADS: bool = A::LEADS || B::LEADS;
    const REFINES: bool = A::REFINES || B::REFINES;
    type Reader = First<A::Reader, B::Reader>;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        self.0.summary(word) & self.1.summary(word)
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        self.0.mask(block) & self.1.mask(block)
    }

    #[inline(always)]
    unsafe fn candidate_mask(&self, block: usize) -> u64 {
        // SAFETY: the pair's summary has only the bits that both halves have.
        unsafe { self.0.candidate_mask(block) & self.1.candidate_mask(block) }
    }

    #[inline(always)]
    fn refine(&self, block: usize, mask: u64) -> u64 {
        self.1.refine(block, self.0.refine(block, mask))
    }
}

/// Matches what either half does.
#[derive(Clone, Copy)]
pub struct Either<A, B>(pub A, pub B);

impl<A: Select, B: Select> Select for Either<A, B> {
    const LEADS: bool = A::LEADS && B::LEADS;
    const REFINES: bool = A::REFINES || B::REFINES;
    type Reader = First<A::Reader, B::Reader>;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        self.0.summary(word) | self.1.summary(word)
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        self.0.mask(block) | self.1.mask(block)
    }

    #[inline(always)]
    fn refine(&self, block: usize, mask: u64) -> u64 {
        self.0.refine(block, mask & self.0.mask(block))
            | self.1.refine(block, mask & self.1.mask(block))
    }
}

/// Matches nothing. It ends a chain of [`Either`].
#[derive(Clone, Copy)]
pub struct Never;

impl Select for Never {
    const LEADS: bool = true;
    type Reader = Nothing;

    #[inline(always)]
    fn summary(&self, _: usize) -> u64 {
        0
    }

    #[inline(always)]
    fn mask(&self, _: usize) -> u64 {
        0
    }
}

/// Matches the slots that have a `T` if `PRESENT`, and otherwise those that do not.
pub struct Having<T, const PRESENT: bool>(pub ColumnRef<T>);

impl<T, const PRESENT: bool> Clone for Having<T, PRESENT> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const PRESENT: bool> Copy for Having<T, PRESENT> {}

impl<T, const PRESENT: bool> Select for Having<T, PRESENT> {
    const LEADS: bool = PRESENT;
    type Reader = Nothing;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        if PRESENT { self.0.summary(word) } else { !0 }
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        let mask = self.0.row(block).mask;
        if PRESENT { mask } else { !mask }
    }
}

/// How many words of summary ahead of a walk its ticks are prefetched.
const LOOK_AHEAD: usize = 8;

/// Matches the slots whose `T` was `ADDED`, or else changed, after `since`. `Name` is the filter as
/// users know it.
pub struct Newer<T, Name, const ADDED: bool> {
    pub of: ColumnRef<T>,
    pub since: u64,
    pub name: PhantomData<Name>,
}

impl<T, Name, const ADDED: bool> Clone for Newer<T, Name, ADDED> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, Name, const ADDED: bool> Copy for Newer<T, Name, ADDED> {}

impl<T, Name, const ADDED: bool> Select for Newer<T, Name, ADDED> {
    const LEADS: bool = true;
    const REFINES: bool = true;
    type Reader = Found<Name>;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        let Some(changes) = self.of.column.changes() else { return 0 };
        // Scattered changes would each wait for memory in turn, so their ticks are fetched early.
        let ahead = changes.summary(word + LOOK_AHEAD, self.since);
        if ahead.count_ones() <= 8 {
            for block in Ones(ahead).map(|i| (word + LOOK_AHEAD) * BLOCK + i) {
                changes.prefetch::<ADDED>(self.of.row(block).start);
            }
        }
        changes.summary(word, self.since)
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        self.of.row(block).mask
    }

    #[inline(always)]
    fn refine(&self, block: usize, mask: u64) -> u64 {
        match self.of.column.changes() {
            Some(changes) if mask != 0 => {
                changes.newer::<ADDED>(self.of.row(block).start, mask, self.since)
            }
            _ => 0,
        }
    }
}

/// Matches every slot but one.
#[derive(Clone, Copy)]
pub struct Except(pub usize);

impl Select for Except {
    const LEADS: bool = false;
    type Reader = Nothing;

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        if block == self.0 / BLOCK { !bit(self.0) } else { !0 }
    }
}
