//! The entries that a delta covers, and the steps of comparing them that need their types.

use super::compare::{Comparison, Values};
use crate::component::Component;
use crate::entity::{Entity, Slot};
use crate::raw::{
    ColumnRef, ComponentOf, HasComponent, HasResource, Lifecycle, ResourceOf, Schema,
};
use crate::system::Res;

/// What a [delta](crate::Deltas::delta) of the world `W` can cover: a component, a resource written as
/// `Res<T>`, or a tuple of up to 16 such lists. Each entry must be `Clone + PartialEq`, and not
/// transient. It is not for other types to implement.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be listed in a delta of the world `{W}`",
    label = "cannot be compared and copied",
    note = "derive `Clone` and `PartialEq` for each component, and list it in `world!`",
    note = "write a resource as `Res<T>`, and nest a tuple of more than 16"
)]
pub trait DeltaList<W: Schema> {
    #[doc(hidden)]
    fn compare(comparison: &mut Comparison<'_, W>);
}

const TRANSIENT: &str = "a delta cannot list a transient entry, as no snapshot has one";

#[diagnostic::do_not_recommend]
#[cfg_attr(doc, ecs_macros::shown_as(impl<W: HasComponent<T>, T: Component + Clone + PartialEq> DeltaList<W> for T))]
impl<W: Schema, T: ComponentOf<W> + Clone + PartialEq> DeltaList<W> for T {
    #[doc(hidden)]
    fn compare(comparison: &mut Comparison<'_, W>) {
        let column = <W as HasComponent<T>>::INDEX;
        const { assert!(!W::ENTRIES[<W as HasComponent<T>>::INDEX].transient, "{}", TRANSIENT) };
        if let Some(table) = <T::Lifecycle as Lifecycle<W>>::LINKS {
            return comparison.links(column, table);
        }
        let (now, earlier) = (comparison.pairing.now.state, comparison.pairing.earlier.state);
        let mut pair = Pair { now: now.column::<T>(), earlier: earlier.column(), scratch: None };
        let changed = comparison.column(column, &mut pair);
        if !changed.is_empty() {
            let values = comparison.delta.values.open::<T>().1;
            values.reserve(changed.len());
            for &slot in &changed {
                values.push(pair.now.at(slot).expect("a value that has changed").clone());
            }
        }
    }
}

/// One component's columns in the two worlds.
struct Pair<'a, T> {
    now: ColumnRef<'a, T>,
    earlier: ColumnRef<'a, T>,
    /// Ids can be found only in a value that may be written, so each is cloned into this.
    scratch: Option<T>,
}

impl<T: Component + Clone + PartialEq> Values for Pair<'_, T> {
    fn differ(&self, now: Slot, earlier: Slot) -> bool {
        self.now.at(now) != self.earlier.at(earlier)
    }

    fn differing(&self, block: usize, lanes: u64) -> u64 {
        let mut found = 0;
        if let (Some(now), Some(earlier)) = (self.now.page(block), self.earlier.page(block)) {
            for lane in 0..now.len() {
                found |= u64::from(now[lane] != earlier[lane]) << lane;
            }
        } else {
            for slot in Slot::each(block, lanes) {
                found |= u64::from(self.differ(slot, slot)) << slot.lane();
            }
        }
        found & lanes
    }

    fn show_ids(&mut self, slot: Slot, visit: &mut dyn FnMut(Entity) -> Entity) -> bool {
        let value = self.now.at(slot).expect("a slot of the column");
        let scratch = self.scratch.get_or_insert_with(|| value.clone());
        scratch.clone_from(value);
        scratch.__map_entities(visit)
    }
}

#[diagnostic::do_not_recommend]
#[cfg_attr(doc, ecs_macros::shown_as(impl<W: HasResource<T>, T: Clone + PartialEq + 'static> DeltaList<W> for Res<'_, T>))]
impl<W: Schema, T: ResourceOf<W> + Clone + PartialEq + 'static> DeltaList<W> for Res<'_, T> {
    fn compare(comparison: &mut Comparison<'_, W>) {
        const { assert!(!W::ENTRIES[<W as HasResource<T>>::INDEX].transient, "{}", TRANSIENT) };
        let pairing = &comparison.pairing;
        let now = pairing.now.state.store.resource::<T>().get();
        let mut changed = now != pairing.earlier.state.store.resource::<T>().get();
        if let Some(map) = T::MAP.filter(|_| !changed && !pairing.spawned.is_empty()) {
            map(&mut now.clone(), &mut |id| {
                changed |= pairing.is_spawned(id);
                id
            });
        }
        if changed {
            *comparison.delta.values.open_resource() = alloc::vec![now.clone()];
        }
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<W: Schema, $($T: DeltaList<W>),*> DeltaList<W> for ($($T,)*) {
            fn compare(_comparison: &mut Comparison<'_, W>) {
                $($T::compare(_comparison);)*
            }
        }
    };
}

for_each_tuple!(tuple);
