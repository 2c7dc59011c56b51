//! What unsafe code knows of each entry by its number, and the way back from a number to a type.

use super::column::{Column, ColumnType};
use super::exclusive::{are_sets_sound, find_set};
use super::schema::{EntryInfo, HasComponent, HasEvent, HasResource, Schema};
use super::value::{CloneFns, IsCopy, IsThreadSafe, ValueType};
use crate::schema::{Component, EntryKind};
use core::marker::PhantomData;

/// The type of an entry's field, and where it is.
pub(super) struct AnyField {
    pub number: usize,
    pub offset: usize,
    pub kind: EntryKind,
    pub value: ValueType,
    pub is_copy: bool,
    /// It means nothing unless the entry is a component.
    pub column: ColumnType,
    /// The members of a component's exclusive set, itself among them, if it is in one.
    pub set: &'static [usize],
    /// Whether a component is removed by clearing its bit, and nothing more.
    pub is_trivial_to_remove: bool,
    /// Whether it is a transient resource that is not known to be `Send` and `Sync`.
    pub is_pinned: bool,
}

/// An [`AnyField`] that is true of the world `W`. Only the constructors below can make one.
pub struct Field<W>(pub(super) AnyField, PhantomData<fn(W) -> W>);

impl<W: Schema> Field<W> {
    const fn new<T>(number: usize, offset: usize, kind: EntryKind, is_copy: bool) -> Self {
        let (value, column) = (ValueType::of::<T>(), ColumnType::NONE);
        let is_trivial_to_remove = false;
        Self(
            AnyField {
                number,
                offset,
                kind,
                value,
                is_copy,
                column,
                set: &[],
                is_trivial_to_remove,
                is_pinned: false,
            },
            PhantomData,
        )
    }

    pub(crate) const fn component<T: Component>(is_copy: IsCopy<T>) -> Self
    where
        W: HasComponent<T>,
    {
        let column = Column::<T>::TYPE;
        let kind = match (column.sparse, size_of::<T>()) {
            (true, _) => EntryKind::Sparse,
            (false, 0) => EntryKind::Tag,
            (false, _) => EntryKind::Dense,
        };
        let mut field = Self::new::<T>(W::INDEX, W::OFFSET, kind, is_copy.0);
        (field.0.column, field.0.set) = (column, find_set::<W>(W::INDEX));
        field.0.is_trivial_to_remove = column.is_plain() && !field.0.value.needs_drop();
        field
    }

    pub(crate) const fn resource<T>() -> Self
    where
        W: HasResource<T>,
    {
        Self::new::<T>(W::INDEX, W::OFFSET, EntryKind::Resource, false)
    }

    pub(crate) const fn transient_resource<T>(is_thread_safe: IsThreadSafe<T>) -> Self
    where
        W: HasResource<T>,
    {
        Self(AnyField { is_pinned: !is_thread_safe.0, ..Self::resource::<T>().0 }, PhantomData)
    }

    pub(crate) const fn event<T>(is_copy: IsCopy<T>) -> Self
    where
        W: HasEvent<T>,
    {
        Self::new::<T>(W::INDEX, W::OFFSET, EntryKind::Event, is_copy.0)
    }
}

impl<W> EntryInfo<W> {
    pub(crate) const fn kind(&self) -> EntryKind {
        self.field.0.kind
    }

    pub(crate) const fn is_tracked(&self) -> bool {
        self.field.0.column.tracked
    }

    /// Whether [`Store::prepare_copy`](super::Store::prepare_copy) has anything to do for a component.
    pub(crate) const fn needs_preparing(&self) -> bool {
        self.field.0.column.is_indexed() || !self.field.0.set.is_empty()
    }

    /// Whether a component is removed by clearing its bit, and nothing more.
    #[inline(always)]
    pub(crate) const fn is_trivial_to_remove(&self) -> bool {
        self.field.0.is_trivial_to_remove
    }
}

/// Whether the table has each entry at its own number, with the components first.
const fn is_in_order<W: Schema>() -> bool {
    let mut number = 0;
    while number < W::ENTRIES.len() {
        let field = &W::ENTRIES[number].field.0;
        let is_component = !matches!(field.kind, EntryKind::Resource | EntryKind::Event);
        if field.number != number || is_component != (number < W::COMPONENTS) {
            return false;
        }
        number += 1;
    }
    W::COMPONENTS <= number
}

/// The field of the entry that has this number. Every way from a number to a field leads through here.
#[inline(always)]
pub(super) const fn field<W: Schema>(entry: usize) -> &'static AnyField {
    const {
        assert!(is_in_order::<W>(), "a world's table of entries is out of order");
        assert!(are_sets_sound::<W>(), "a component is listed twice under `exclusive`");
    }
    &W::ENTRIES[entry].field.0
}

/// The same, for a component.
#[inline(always)]
pub(super) const fn column_field<W: Schema>(column: usize) -> &'static AnyField {
    assert!(column < W::COMPONENTS);
    field::<W>(column)
}

/// Whether every component of the world is removed by clearing its bit.
pub(super) const fn are_all_trivial_to_remove<W: Schema>() -> bool {
    let mut column = 0;
    while column < W::COMPONENTS && field::<W>(column).is_trivial_to_remove {
        column += 1;
    }
    column == W::COMPONENTS
}

/// Proof that the values of one entry of the world `W` are of type `T`.
pub struct Typed<W, T>(pub(super) usize, PhantomData<fn(W, T) -> (W, T)>);

impl<W, T> Clone for Typed<W, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, T> Copy for Typed<W, T> {}

impl<W, T> Typed<W, T> {
    /// The entry's number.
    #[inline(always)]
    pub(crate) const fn entry(self) -> usize {
        self.0
    }
}

impl<W: HasComponent<T>, T> Typed<W, T> {
    pub(crate) const COMPONENT: Self = Self(W::INDEX, PhantomData);
}

impl<W: HasResource<T>, T> Typed<W, T> {
    pub(crate) const RESOURCE: Self = Self(W::INDEX, PhantomData);
}

impl<W: HasEvent<T>, T> Typed<W, T> {
    pub(crate) const EVENT: Self = Self(W::INDEX, PhantomData);
}

/// A shared reference to a value of any entry of the world `W`, or to several that lie side by side.
pub struct ValueRef<'a, W> {
    entry: usize,
    address: *const u8,
    /// It is at least 1.
    len: usize,
    world: PhantomData<(&'a (), fn(W) -> W)>,
}

impl<W> Clone for ValueRef<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for ValueRef<'_, W> {}

impl<'a, W> ValueRef<'a, W> {
    /// # Safety
    /// `address` is that of a value of this entry's type, which nothing writes for `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(entry: usize, address: *const u8) -> Self {
        Self { entry, address, len: 1, world: PhantomData }
    }

    /// # Safety
    /// As for [`new`](Self::new), of `len` values, which is at least 1.
    #[inline(always)]
    pub(super) unsafe fn many(entry: usize, address: *const u8, len: usize) -> Self {
        Self { entry, address, len, world: PhantomData }
    }

    /// A value of an entry's type that is in no world.
    #[inline(always)]
    pub(crate) fn of<T>(typed: Typed<W, T>, value: &'a T) -> Self {
        // SAFETY: `T` is the entry's type, and the value is borrowed for `'a`.
        unsafe { Self::new(typed.0, core::ptr::from_ref(value).cast()) }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.len
    }

    /// The values from this place on.
    pub(crate) fn skip(self, count: usize) -> Self
    where
        W: Schema,
    {
        assert!(count < self.len);
        let address = self.address.wrapping_add(count * field::<W>(self.entry).value.size);
        Self { address, len: self.len - count, ..self }
    }

    /// # Panics
    /// If the values are those of another entry.
    #[inline(always)]
    pub(crate) fn all<T>(self, typed: Typed<W, T>) -> &'a [T] {
        // SAFETY: there are so many values of the entry whose type is `T`.
        unsafe { &*core::ptr::slice_from_raw_parts(self.address(typed.0) as *const T, self.len) }
    }

    #[cfg(feature = "serde")]
    #[inline(always)]
    pub(crate) fn entry(self) -> usize {
        self.entry
    }

    /// # Panics
    /// If the value is that of another entry.
    #[inline]
    pub(super) fn address(self, entry: usize) -> *mut u8 {
        assert!(self.entry == entry, "the value is of another entry");
        self.address.cast_mut()
    }

    /// # Panics
    /// If the value is that of another entry.
    #[inline(always)]
    pub(crate) fn get<T>(self, typed: Typed<W, T>) -> &'a T {
        // SAFETY: the value is of the entry whose type is `T`.
        unsafe { &*(self.address(typed.0) as *const T) }
    }
}

/// Compares up to 64 values of one entry with as many others. It gives a bit for each pair that is not equal.
#[doc(hidden)]
pub type Comparer<W> = fn(ValueRef<'_, W>, ValueRef<'_, W>) -> u64;

/// The way to clone the values of one entry of the world `W`, wherever they are kept.
#[doc(hidden)]
pub struct Cloner<W> {
    pub(super) entry: usize,
    pub(super) fns: CloneFns,
    world: PhantomData<fn(W) -> W>,
}

impl<W: Schema> Cloner<W> {
    pub(crate) const fn entry(&self) -> usize {
        self.entry
    }
    pub(crate) const fn new<T: Clone>(typed: Typed<W, T>) -> Self {
        // SAFETY: the field is for `T`, and took `is_copy` from an `IsCopy<T>`.
        let fns = unsafe { CloneFns::of::<T>(field::<W>(typed.0).is_copy) };
        Self { entry: typed.0, fns, world: PhantomData }
    }
}
