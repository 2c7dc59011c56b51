//! Values of a world's entries that are kept outside it: in a prefab, a delta or a file being read.

use super::deque::Deque;
use super::field::{Cloner, Typed, ValueRef, field};
use super::fields::HasFields;
use super::schema::Schema;
use core::marker::PhantomData;
use core::{ptr, slice};

/// Values of one entry of the world `W`.
///
/// A method that is given a value, a type or a cloner of another entry panics.
pub struct List<W> {
    entry: usize,
    /// It was made for that entry's type.
    pub(super) values: Deque,
    world: PhantomData<fn(W) -> W>,
}

// SAFETY: it owns only values of an entry, and `W::Entries` is `Send` only if those all are.
unsafe impl<W: Schema + HasFields<Entries: Send>> Send for List<W> {}
// SAFETY: through `&self` it gives only `&T`, and `W::Entries` is `Sync` only if each `T` is.
unsafe impl<W: Schema + HasFields<Entries: Sync>> Sync for List<W> {}

impl<W: Schema> List<W> {
    pub(crate) fn new(entry: usize) -> Self {
        Self { entry, values: Deque::new(field::<W>(entry).value), world: PhantomData }
    }

    #[inline]
    pub(crate) fn entry(&self) -> usize {
        self.entry
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// The deque, if it holds the values of this entry.
    #[inline]
    fn values_of(&mut self, entry: usize) -> &mut Deque {
        assert!(self.entry == entry, "the list is of another entry");
        &mut self.values
    }

    #[inline]
    pub(crate) fn get(&self, place: usize) -> ValueRef<'_, W> {
        assert!(place < self.len());
        // SAFETY: the deque has a value there, and is borrowed as the result is.
        unsafe { ValueRef::new(self.entry, self.values.at(place)) }
    }

    pub(crate) fn as_slice<T>(&self, typed: Typed<W, T>) -> &[T] {
        assert!(self.entry == typed.0, "the list is of another entry");
        // SAFETY: the values are of the entry whose type is `T`.
        unsafe { slice::from_raw_parts(self.values.at(0) as *const T, self.len()) }
    }

    pub(crate) fn as_mut_slice<T>(&mut self, typed: Typed<W, T>) -> &mut [T] {
        let values = self.values_of(typed.0);
        // SAFETY: as in `as_slice`.
        unsafe { slice::from_raw_parts_mut(values.at(0) as *mut T, values.len()) }
    }

    #[inline(always)]
    pub(crate) fn push<T>(&mut self, typed: Typed<W, T>, value: T) {
        let values = self.values_of(typed.0);
        // SAFETY: the deque is for `T`, and has room at that address.
        unsafe {
            ptr::write(values.spare() as *mut T, value);
            values.adopt(1);
        }
    }

    /// # Panics
    /// If the list is empty.
    pub(crate) fn take_first<T>(&mut self, typed: Typed<W, T>) -> T {
        // SAFETY: the deque is for `T`, and has given the value up.
        unsafe { ptr::read(self.values_of(typed.0).release_front(1) as *const T) }
    }

    pub(crate) fn drop_first(&mut self) {
        self.values.drop_front(1);
    }

    pub(crate) fn clear(&mut self) {
        self.values.truncate(0);
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.values.reserve(additional);
    }

    /// Exchanges the values at two different places.
    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        self.values.swap(a, b);
    }

    pub(crate) fn push_clone(&mut self, value: ValueRef<'_, W>, cloner: &Cloner<W>) {
        let from = value.address(cloner.entry);
        // SAFETY: all three are of one entry, and a value that is shared is not in a list that is not.
        unsafe { self.values_of(cloner.entry).push_clones(from, value.len(), &cloner.fns) };
    }

    /// Makes this a copy of `source`, which may be of another entry. It keeps its memory if it can.
    pub(crate) fn copy_from(&mut self, source: &Self, cloner: &Cloner<W>) {
        assert!(source.entry == cloner.entry, "the list is of another entry");
        self.values.reuse_for(field::<W>(source.entry).value);
        self.entry = source.entry;
        // SAFETY: all three are now of one entry.
        unsafe { self.values.push_clones(source.values.at(0), source.len(), &cloner.fns) };
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.values.heap_bytes()
    }
}

/// Values of one resource that can be on any thread, whatever the world's other entries are.
pub struct SharedList<W>(List<W>);

// SAFETY: only `push` gives it a value, and that is `Send` and `Sync`.
unsafe impl<W> Send for SharedList<W> {}
// SAFETY: as for `Send`.
unsafe impl<W> Sync for SharedList<W> {}

impl<W: Schema> SharedList<W> {
    pub(crate) fn new(entry: usize) -> Self {
        Self(List::new(entry))
    }

    pub(crate) fn push<T: Send + Sync>(&mut self, typed: Typed<W, T>, value: T) {
        self.0.push(typed, value);
    }

    pub(crate) fn as_slice<T>(&self, typed: Typed<W, T>) -> &[T] {
        self.0.as_slice(typed)
    }
}
