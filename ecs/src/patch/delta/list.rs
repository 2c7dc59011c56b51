//! The entries that a delta covers, and the steps of comparing them that need their types.

use super::compare::{Comparison, ValuePairs};
use crate::access::errors::Lasting;
use crate::entity::{Entity, Slot};
use crate::patch::fit;
use crate::raw::{ColumnRef, ComponentOf, HasComponent, ResourceOf, Schema, Typed};
use crate::schema::{Component, Lifecycle, Refuse};
use crate::snapshot::same_fingerprint;
use crate::system::Res;
use core::marker::PhantomData;

/// What a [delta](crate::Deltas::delta) of the world `W` can cover: a component, a resource written as
/// `Res<T>`, or a tuple of up to 16 such lists. Each entry must be `Clone + PartialEq`, and not
/// transient. It is not for other types to implement.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be listed in a delta of the world `{W}`",
    label = "not among the world's entries, or not written as one",
    note = "list each component in `world!`, and write a resource as `Res<T>`",
    note = "if the world is generic, add a bound on the whole list: `(A, B): ecs::bounds::DeltaList<{W}>`"
)]
pub trait DeltaList<W: Schema> {
    #[doc(hidden)]
    fn compare(comparison: &mut Comparison<'_, W>);
}

#[doc(hidden)]
impl<W: Schema, L: Sorted<Parts: Compare<W>>> DeltaList<W> for L {
    fn compare(comparison: &mut Comparison<'_, W>) {
        L::Parts::compare(comparison);
    }
}

/// Tells a list's components, resources and tuples apart, and asks nothing else of them. After that
/// each part has one way to be compared, so the compiler can name the very entry that lacks a trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be listed in a delta",
    label = "not a component",
    note = "write a resource as `Res<T>`, and nest a tuple of more than 16"
)]
pub trait Sorted {
    type Parts;
}

pub struct ComponentPart<T>(PhantomData<T>);
pub struct ResourcePart<T>(PhantomData<T>);

#[diagnostic::do_not_recommend]
impl<T: Component> Sorted for T {
    type Parts = ComponentPart<T>;
}

#[diagnostic::do_not_recommend]
impl<T> Sorted for Res<'_, T> {
    type Parts = ResourcePart<T>;
}

/// A part of a sorted list.
pub trait Compare<W: Schema> {
    fn compare(comparison: &mut Comparison<'_, W>);
}

/// A component of the world, as a bound whose message says what a generic world needs for a delta.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be listed in a delta of the world `{W}`",
    label = "not among the world's components",
    note = "list `{Self}` under `components` in `world!`",
    note = "if the world is generic, add a bound on the whole list: `(A, B): ecs::bounds::DeltaList<{W}>`"
)]
pub trait ListedComponent<W: Schema>: ComponentOf<W> {
    /// The supertrait's `Transient`, a bound on which would bring that trait's message back.
    type IfTransient;
}

#[diagnostic::do_not_recommend]
impl<W: Schema, T: ComponentOf<W>> ListedComponent<W> for T {
    type IfTransient = T::Transient;
}

/// What a delta needs of a value, as a bound with a message of its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be listed in a delta",
    label = "cannot be compared and copied",
    note = "derive `Clone` and `PartialEq` for `{Self}`"
)]
pub trait Listed: Clone + PartialEq + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Clone + PartialEq + 'static> Listed for T {}

impl<W: Schema, T: ListedComponent<W, IfTransient: Lasting<T>> + Listed> Compare<W>
    for ComponentPart<T>
{
    fn compare(comparison: &mut Comparison<'_, W>) {
        _ = const { fit::to_send::<W>(<W as HasComponent<T>>::INDEX) };
        let column = <W as HasComponent<T>>::INDEX;
        if let Some(table) = <T::Lifecycle as Lifecycle<W>>::LINKS {
            return comparison.links(column, table);
        }
        let (now, earlier) = (comparison.pairing.now.state(), comparison.pairing.earlier.state());
        let mut pair = Pair { now: now.column::<T>(), earlier: earlier.column(), scratch: None };
        let itself = Pair { now: pair.now, earlier: pair.now, scratch: None };
        let changed = comparison.column(column, &mut pair, &itself);
        if !changed.is_empty() {
            let values = &mut comparison.delta.values.open(column).values;
            for &slot in &changed {
                values.push(
                    Typed::<W, T>::COMPONENT,
                    pair.now.at(slot).expect("a value that has changed").clone(),
                );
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

impl<T: Component + Clone + PartialEq> ValuePairs for Pair<'_, T> {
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
        scratch.__map_entities(visit, Refuse::<0>)
    }
}

impl<W: Schema, T: ResourceOf<W, Transient: Lasting<T>> + Listed> Compare<W> for ResourcePart<T> {
    fn compare(comparison: &mut Comparison<'_, W>) {
        const { fit::to_send_resource::<W, T>(Typed::<W, T>::RESOURCE.entry()) };
        let pairing = &comparison.pairing;
        let now = pairing.now.state().store.resource::<T>();
        let same = T::FUNCTIONS.same.unwrap_or(T::eq);
        let typed = Typed::<W, T>::RESOURCE;
        let [ours, theirs] = [pairing.now, pairing.earlier]
            .map(|view| view.state().store.resource_value(typed.entry()));
        let mut changed = !same(now, theirs.get(typed))
            && (same(now, now) || same_fingerprint(ours, theirs) != Some(true));
        if let Some(map) = T::FUNCTIONS.map.filter(|_| !changed && !pairing.spawned.is_empty()) {
            map(&mut now.clone(), &mut |id| {
                changed |= pairing.is_spawned(id);
                id
            });
        }
        // A list may name a resource twice.
        if changed && comparison.delta.values.get(typed.entry()).is_none() {
            comparison.delta.values.open(typed.entry()).values.push(typed, now.clone());
        }
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: Sorted),*> Sorted for ($($T,)*) {
            type Parts = ($($T::Parts,)*);
        }

        impl<W: Schema, $($T: Compare<W>),*> Compare<W> for ($($T,)*) {
            fn compare(_comparison: &mut Comparison<'_, W>) {
                $($T::compare(_comparison);)*
            }
        }
    };
}

for_each_tuple!(tuple);
