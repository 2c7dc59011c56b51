//! Giving items in an order other than that of the slots.

use super::fetch::{Fetch, Read, Write};
use super::items::Items;
use super::select::Select;
use crate::entity::Slot;
use crate::raw::column::Directory;
use crate::raw::sealed::Sealed;
use crate::schema::Sparse;
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Terms whose first is a sparse component.
#[diagnostic::on_unimplemented(
    message = "the first term of this query is not a sparse component",
    label = "has no column to take its order from",
    note = "put the sparse component first, as in `Query<(&DrawOrder, Entity, &Path)>`"
)]
pub trait Ordered: Sealed {
    fn directory(&self) -> &Directory;
}

impl<T: Sparse> Ordered for Read<T> {
    fn directory(&self) -> &Directory {
        self.0.directory.get()
    }
}

impl<T: Sparse> Ordered for Write<T> {
    fn directory(&self) -> &Directory {
        self.of.directory.get()
    }
}

impl<A: Ordered, B: Sealed> Ordered for (A, B) {
    fn directory(&self) -> &Directory {
        self.0.directory()
    }
}

type Shared<'a, D> = <<D as Fetch>::ReadOnly as Fetch>::Item<'a>;

// Each closure that is returned here takes all of `self`. So it has the borrow of the world, and is
// `Send` only if the items are.
impl<'w, D: Fetch, F: Select> Items<'w, D, F> {
    pub fn in_column_order(self) -> impl Iterator<Item = D::Item<'w>>
    where
        D: Ordered,
    {
        let len = self.rest().selection.data.directory().owners().map_or(0, <[u32]>::len);
        (0..len).filter_map(move |place| {
            let rest = self.rest();
            let selection = rest.selection;
            let slot = Slot::nth(selection.data.directory().owners()?[place] as usize);
            // SAFETY: the slot matches and is still in the walk, so it is held. It is the owner of no
            // other place.
            (rest.reaches(slot) && selection.matches(slot)).then(|| unsafe { selection.item(slot) })
        })
    }

    pub fn sorted_by_key<K: Ord, G: FnMut(Shared<'_, D>) -> K>(
        self,
        mut key: G,
    ) -> Listed<'w, D, F> {
        let (shared, mut slots) = (self.rest().selection.read_only(), self.rest().collect());
        // SAFETY: the slot is still held, and `key` cannot keep its item.
        slots.sort_by_cached_key(|&slot| key(unsafe { shared.item(slot) }));
        Listed { items: self, slots }
    }

    pub fn sorted_by<G>(self, mut compare: G) -> Listed<'w, D, F>
    where
        G: FnMut(Shared<'_, D>, Shared<'_, D>) -> Ordering,
    {
        let (shared, mut slots) = (self.rest().selection.read_only(), self.rest().collect());
        // SAFETY: the slots are still held, the items only read, and `compare` cannot keep them.
        slots.sort_by(|&a, &b| unsafe { compare(shared.item(a), shared.item(b)) });
        Listed { items: self, slots }
    }
}

/// The slots that `items` holds, each once, in any order. A sort keeps that so even if its
/// comparison is no order.
pub struct Listed<'w, D: Fetch, F> {
    items: Items<'w, D, F>,
    slots: Vec<Slot>,
}

impl<'w, D: Fetch, F: Select> Listed<'w, D, F> {
    pub fn into_iter(self) -> impl DoubleEndedIterator<Item = D::Item<'w>> + ExactSizeIterator {
        let Self { items, slots } = self;
        // SAFETY: each slot is held by `items`, and comes once.
        slots.into_iter().map(move |slot| unsafe { items.rest().selection.item(slot) })
    }
}
