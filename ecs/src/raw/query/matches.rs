use super::fetch::{Fetch, Id, Read, Write};
use super::items::Items;
use super::select::{ColumnPtr, Except, Ref, Select};
use super::terms::Terms;
use super::walk::Selection;
use crate::access::types::{Maybe, Uses};
use crate::entity::{Disabled, EntityTable, Slot};
use crate::raw::borrow::{Source, uses_any};
use crate::raw::column::{ColumnMut, ColumnRef, Writer};
use crate::raw::schema::Schema;
use crate::schema::Component;
use core::marker::PhantomData;

/// Holds, for `'w`, every slot that the terms `D` and the filter `F` match.
pub struct Matches<'w, D, F> {
    selection: Selection<D, F>,
    world: PhantomData<&'w ()>,
}

// SAFETY: it stands for its items and nothing more. A filter reads only masks and ticks.
unsafe impl<'w, D: Fetch, F> Send for Matches<'w, D, F> where D::Item<'w>: Send {}

// SAFETY: through `&self` it gives only shared references, which are `Send` if the items are `Sync`.
unsafe impl<'w, D: Fetch, F> Sync for Matches<'w, D, F> where D::Item<'w>: Sync {}

// `Writes` is `Copy` only if it is `Nothing`.
impl<D: Fetch<Writes: Copy>, F: Select> Copy for Matches<'_, D, F> {}

impl<D: Fetch<Writes: Copy>, F: Select> Clone for Matches<'_, D, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'w, D: Fetch, F: Select> Matches<'w, D, F> {
    /// # Safety
    /// The caller holds the selection's slots for `'w`, and gives that up if the terms write.
    #[inline(always)]
    unsafe fn new(selection: Selection<D, F>) -> Self {
        Self { selection, world: PhantomData }
    }

    /// # Safety
    /// - The terms do not clash with each other, nor for `'w` with any other borrow from the world.
    /// - If `D` writes, the world is borrowed mutably.
    #[inline(always)]
    pub(in crate::raw) unsafe fn bind<W: Schema>(source: Source<'w, W>) -> Self
    where
        D: Terms<W>,
        F: Terms<W>,
    {
        // SAFETY: the result carries `'w`, so the terms end with the borrow. Nothing clashes with
        // them, so no other item of their slots exists.
        unsafe {
            let entities = source.entities();
            let hidden = if F::SHOWS_DISABLED { Disabled::none() } else { entities.disabled() };
            let (entities, hidden) = (Ref::new(entities), Ref::new(hidden));
            Self::new(Selection {
                entities,
                hidden,
                counts: const {
                    D::Writes::FOUND
                        && !uses_any::<W>(<D::Uses as Uses>::ACCESS, true)
                        && !uses_any::<W>(<F::Uses as Uses>::ACCESS, true)
                },
                data: D::bind(source),
                filter: F::bind(source),
            })
        }
    }

    #[inline(always)]
    pub fn entities(&self) -> &'w EntityTable {
        self.selection.entities.get()
    }

    /// Gives up the slots that are disabled.
    #[inline(always)]
    pub fn skipping_disabled(mut self) -> Self {
        // SAFETY: the table is borrowed for `'w`.
        self.selection.hidden = unsafe { Ref::new(self.entities().disabled()) };
        self
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Matches<'_, D, F> {
        // SAFETY: `self` cannot be used while the result lives.
        unsafe { Matches::new(self.selection) }
    }

    #[inline(always)]
    pub fn read_only(&self) -> Matches<'_, D::ReadOnly, F> {
        // SAFETY: the result writes nothing, and neither can `self` while it lives.
        unsafe { Matches::new(self.selection.read_only()) }
    }

    #[inline(always)]
    pub fn contains(&self, slot: Slot) -> bool {
        self.selection.matches(slot)
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.selection.walk().count()
    }

    /// The matching slots, in ascending order.
    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let mut walk = self.selection.walk();
        core::iter::from_fn(move || walk.next_slot())
    }

    #[inline(always)]
    pub fn into_items(self) -> Items<'w, D, F> {
        // SAFETY: `self` is consumed.
        unsafe { Items::new(self.selection.walk()) }
    }

    /// The items in about `pieces` iterators, which share no block. If `exact`, where they are cut
    /// depends only on which slots match.
    #[cfg(feature = "parallel")]
    pub fn into_pieces(self, pieces: usize, exact: bool) -> impl Iterator<Item = Items<'w, D, F>> {
        // SAFETY: `self` is consumed, and each of its slots goes to one piece.
        self.selection.split(pieces, exact).into_iter().map(|walk| unsafe { Items::new(walk) })
    }

    #[inline(always)]
    pub fn into_item(self, slot: Slot) -> Option<D::Item<'w>> {
        // SAFETY: the slot matches, and `self` is consumed.
        if self.contains(slot) { Some(unsafe { self.selection.item(slot) }) } else { None }
    }

    /// The items of several slots, or `None` if one does not match or comes twice.
    pub fn into_disjoint<const N: usize>(self, slots: [Slot; N]) -> Option<[D::Item<'w>; N]> {
        let valid = (0..N).all(|i| self.contains(slots[i]) && !slots[..i].contains(&slots[i]));
        // SAFETY: the slots match and differ, and `self` is consumed.
        valid.then(|| slots.map(|slot| unsafe { self.selection.item(slot) }))
    }

    /// The slot's item, and all the other matches to read.
    pub fn into_item_and_others(
        self,
        slot: Slot,
    ) -> Option<(D::Item<'w>, Matches<'w, D::ReadOnly, (F, Except)>)> {
        let Selection { entities, hidden, counts, data, filter } = self.selection.read_only();
        let others = Selection { entities, hidden, counts, data, filter: (filter, Except(slot)) };
        // SAFETY: `self` is consumed, and the filter keeps out the one slot whose item is given.
        Some((self.into_item(slot)?, unsafe { Matches::new(others) }))
    }

    /// Calls `f` once for each two different matches.
    pub fn for_each_pair(&mut self, mut f: impl FnMut(D::Item<'_>, D::Item<'_>)) {
        let (selection, slots) = (self.selection, self.selection.walk().collect());
        for (i, &first) in slots.iter().enumerate() {
            for &second in &slots[i + 1..] {
                // SAFETY: the slots match and differ, and `f` cannot keep an item.
                unsafe { f(selection.item(first), selection.item(second)) };
            }
        }
    }
}

impl<'w, T: Component> Matches<'w, (Id, Read<T>), ()> {
    /// Every value of a column, also those of disabled entities.
    pub fn of_column(of: ColumnRef<'w, T>) -> Self {
        // SAFETY: both are borrowed for `'w`, and nothing writes to the column of a `ColumnRef`.
        unsafe {
            let (entities, hidden) = (Ref::new(of.entities), Ref::new(Disabled::none()));
            let data = (Id(entities), Read(ColumnPtr::new(of.directory()), PhantomData));
            Self::new(Selection { entities, hidden, counts: false, data, filter: () })
        }
    }
}

impl<'w, T: Component> Matches<'w, (Id, Write<T>), ()> {
    pub fn of_column_mut(of: ColumnMut<'w, T>) -> Self {
        let Writer { column, entities, now, .. } = of.writer;
        // SAFETY: both are borrowed for `'w`, and the column is ours alone.
        unsafe {
            let (entities, hidden) = (Ref::new(entities), Ref::new(Disabled::none()));
            let data = (
                Id(entities),
                Write { of: ColumnPtr::new(column.directory), component: PhantomData, now },
            );
            Self::new(Selection { entities, hidden, counts: false, data, filter: () })
        }
    }
}

impl<'w, T: Component> Matches<'w, Read<T>, ()> {
    /// The whole of the column that this reads. Nothing can be writing to it: a writer that is kept
    /// apart from these terms matches only entities without a `T`.
    pub fn into_column(self) -> ColumnRef<'w, T> {
        // SAFETY: the term is for the column of `T`, which it reads for `'w`.
        unsafe { ColumnRef::new(self.selection.data.0.directory.get(), self.entities()) }
    }
}
