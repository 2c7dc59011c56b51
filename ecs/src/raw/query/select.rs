//! Which slots a term matches.

use crate::access::types::{First, Found, Maybe, Nothing};
use crate::bits::{BLOCK, Ones};
use crate::change::{ViewTicks, as_viewer};
use crate::entity::{Disabled, Slot};
use crate::raw::column::{Directory, Header, Row};
use crate::raw::sealed::Sealed;
use core::marker::PhantomData;
use core::ptr::NonNull;

/// Marks a term as one for the column of exactly `T`, and of no subtype of it.
pub(super) type Invariant<T> = PhantomData<*mut T>;

/// A shared reference without its lifetime. Terms hold these so that they need no lifetime of their
/// own. The `Matches` or `Items` around them carries it, and never lets a term out.
pub(super) struct Ref<T: ?Sized>(NonNull<T>);

impl<T: ?Sized> Ref<T> {
    /// # Safety
    /// No copy, and nothing that [`get`](Self::get) has given, is used once the borrow has ended.
    #[inline(always)]
    pub unsafe fn new(target: &T) -> Self {
        Self(NonNull::from(target))
    }

    #[inline(always)]
    pub fn get<'a>(self) -> &'a T {
        // SAFETY: whoever called `new` has promised that the borrow outlasts each use.
        unsafe { &*self.0.as_ptr() }
    }
}

impl<T: ?Sized> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Ref<T> {}

/// A column's directory, and its table of headers. Held apart, the table's address stays in a register
/// while a loop writes to components.
#[derive(Clone, Copy)]
pub(super) struct ColumnPtr {
    pub directory: Ref<Directory>,
    pub headers: RowTable,
}

impl ColumnPtr {
    /// # Safety
    /// As for [`Ref::new`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn new(directory: &Directory) -> Self {
        let headers = directory.presence().rows();
        // SAFETY: the caller promises it for the column, and its headers stay while it is borrowed.
        unsafe { Self { directory: Ref::new(directory), headers: RowTable(Ref::new(headers)) } }
    }

    #[inline(always)]
    pub fn summary(&self, word: usize) -> u64 {
        self.directory.get().presence().summary(word)
    }
}

#[derive(Clone, Copy)]
pub(super) struct RowTable(Ref<[Row]>);

impl RowTable {
    #[inline(always)]
    pub fn get(self, block: usize) -> Header {
        Row::header_of(self.0.get(), block)
    }

    /// [`get`](Self::get) without its test, which a query would pay for in every block.
    ///
    /// # Safety
    /// The block has a value.
    #[inline(always)]
    pub unsafe fn occupied<'a>(self, block: usize) -> &'a Row {
        // SAFETY: the table reaches every block that has a value.
        unsafe { &*self.0.get().as_ptr().add(block) }
    }
}

/// A test of slots, made in three steps of rising cost. By default each passes every slot.
///
/// Unsafe code relies on its implementations, which are all in this module, `fetch` and `presence`.
pub trait Select: Copy + Sealed {
    /// Whether it matches only slots that have some component, and so are alive.
    const IMPLIES_ALIVE: bool;
    /// Whether [`refine`](Self::refine) does anything.
    const REFINES: bool = false;
    /// Whether a query that has it is shown disabled entities.
    const SHOWS_DISABLED: bool = false;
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

    /// Those of `mask` that also have the right ticks.
    ///
    /// # Safety
    /// `mask` has passed the [`mask`](Self::mask) of every term of the query. Other slots may match
    /// another query, which may be writing their ticks.
    #[inline(always)]
    unsafe fn refine(&self, _block: usize, mask: u64) -> u64 {
        mask
    }
}

impl Select for () {
    const IMPLIES_ALIVE: bool = false;
    type Reader = Nothing;
}

impl<A: Select, B: Select> Select for (A, B) {
    const IMPLIES_ALIVE: bool = A::IMPLIES_ALIVE || B::IMPLIES_ALIVE;
    const REFINES: bool = A::REFINES || B::REFINES;
    const SHOWS_DISABLED: bool = A::SHOWS_DISABLED || B::SHOWS_DISABLED;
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
    unsafe fn refine(&self, block: usize, mask: u64) -> u64 {
        // SAFETY: each half gets some of the lanes that the caller has vouched for.
        unsafe { self.1.refine(block, self.0.refine(block, mask)) }
    }
}

/// Matches what either half does.
#[derive(Clone, Copy)]
pub struct Either<A, B>(pub(super) A, pub(super) B);

impl<A, B> Sealed for Either<A, B> {}

impl<A: Select, B: Select> Select for Either<A, B> {
    const IMPLIES_ALIVE: bool = A::IMPLIES_ALIVE && B::IMPLIES_ALIVE;
    const REFINES: bool = A::REFINES || B::REFINES;
    const SHOWS_DISABLED: bool = A::SHOWS_DISABLED || B::SHOWS_DISABLED;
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
    unsafe fn refine(&self, block: usize, mask: u64) -> u64 {
        // SAFETY: each half gets some of the lanes that the caller has vouched for.
        unsafe {
            self.0.refine(block, mask & self.0.mask(block))
                | self.1.refine(block, mask & self.1.mask(block))
        }
    }
}

/// Matches nothing. It ends a chain of [`Either`].
#[derive(Clone, Copy)]
pub struct Never;

impl Sealed for Never {}

impl Select for Never {
    const IMPLIES_ALIVE: bool = true;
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
pub struct Having<T, const PRESENT: bool>(pub(super) ColumnPtr, pub(super) Invariant<T>);

impl<T, const PRESENT: bool> Sealed for Having<T, PRESENT> {}

impl<T, const PRESENT: bool> Clone for Having<T, PRESENT> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const PRESENT: bool> Copy for Having<T, PRESENT> {}

impl<T, const PRESENT: bool> Select for Having<T, PRESENT> {
    const IMPLIES_ALIVE: bool = PRESENT;
    type Reader = Nothing;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        if PRESENT { self.0.summary(word) } else { !0 }
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        let mask = self.0.headers.get(block).mask;
        if PRESENT { mask } else { !mask }
    }
}

/// Lets a query match disabled entities, and if `ONLY` no others.
#[derive(Clone, Copy)]
pub struct Showing<const ONLY: bool>(pub(super) Ref<Disabled>);

impl<const ONLY: bool> Sealed for Showing<ONLY> {}

impl<const ONLY: bool> Select for Showing<ONLY> {
    const IMPLIES_ALIVE: bool = false;
    const SHOWS_DISABLED: bool = true;
    type Reader = Nothing;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        if ONLY { self.0.get().any(word) } else { !0 }
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        if ONLY { self.0.get().mask(block) } else { !0 }
    }
}

/// How many words of summary ahead of a walk its ticks are prefetched.
const LOOK_AHEAD: usize = 8;

/// Matches the slots whose `T` was `ADDED`, or else changed, after `since`. `Name` is the filter as
/// users know it.
pub struct Newer<T, Name, const ADDED: bool> {
    pub(super) of: ColumnPtr,
    pub(super) since: u64,
    pub(super) name: Invariant<(T, Name)>,
}

impl<T, Name, const ADDED: bool> Newer<T, Name, ADDED> {
    /// For a viewer's reader, the ticks that it goes by and that of its last run. It has them made before it runs.
    #[inline(always)]
    fn viewed(&self) -> Option<(&ViewTicks, u64)> {
        let since = as_viewer(self.since)?;
        Some((self.of.directory.get().view_ticks().expect("a viewed column"), since))
    }
}

impl<T, Name, const ADDED: bool> Sealed for Newer<T, Name, ADDED> {}

impl<T, Name, const ADDED: bool> Clone for Newer<T, Name, ADDED> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, Name, const ADDED: bool> Copy for Newer<T, Name, ADDED> {}

impl<T, Name, const ADDED: bool> Select for Newer<T, Name, ADDED> {
    const IMPLIES_ALIVE: bool = true;
    const REFINES: bool = true;
    type Reader = Found<Name>;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        let Some(changes) = self.of.directory.get().changes() else { return 0 };
        if let Some((ticks, since)) = self.viewed() {
            return ticks.summary(word, since);
        }
        // Scattered changes would each wait for memory in turn, so their ticks are fetched early.
        let ahead = changes.summary(word + LOOK_AHEAD, self.since);
        if ahead.count_ones() <= 8 {
            for block in Ones(ahead).map(|i| (word + LOOK_AHEAD) * BLOCK + i) {
                changes.prefetch::<ADDED>(self.of.headers.get(block).start);
            }
        }
        changes.summary(word, self.since)
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        self.of.headers.get(block).mask
    }

    #[inline(always)]
    unsafe fn refine(&self, block: usize, mask: u64) -> u64 {
        if let Some((ticks, since)) = self.viewed() {
            return ticks.newer(ADDED, block, mask, since);
        }
        match self.of.directory.get().changes() {
            // SAFETY: the query matches these lanes and claims to read `T`, so nothing writes them.
            Some(changes) if mask != 0 => unsafe {
                changes.newer::<ADDED>(self.of.headers.get(block).start, mask, self.since)
            },
            _ => 0,
        }
    }
}

/// Matches every slot but one.
#[derive(Clone, Copy)]
pub struct Except(pub(super) Slot);

impl Sealed for Except {}

impl Select for Except {
    const IMPLIES_ALIVE: bool = false;
    type Reader = Nothing;

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        if block == self.0.block() { !self.0.bit() } else { !0 }
    }
}
