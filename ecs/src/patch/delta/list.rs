//! The entries that a delta covers.

use super::compare::Comparison;
use crate::access::errors::Lasting;
use crate::patch::fit;
use crate::raw::{Cloner, Column, ComponentOf, HasComponent, Resource, ResourceOf, Schema, Typed};
use crate::schema::{Component, Role};
use crate::snapshot::{Cloneable, Comparable, comparer};
use crate::system::Res;
use crate::world::Transfer;
use alloc::vec::Vec;
use core::marker::PhantomData;

/// What a [delta](crate::Deltas::delta) of the world `W` can cover: a component, a resource written as
/// `Res<T>`, [`AllEntries`], or a tuple of up to 16 such lists. Each entry must be `Clone + PartialEq`, and not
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
        let (cloner, transfer) =
            &const { (Cloner::new(Typed::<W, T>::COMPONENT), Transfer::component::<T>()) };
        comparison.entry(cloner, const { comparer::<W, Column<T>>() }, transfer);
    }
}

impl<W: Schema, T: ResourceOf<W, Transient: Lasting<T>> + Listed> Compare<W> for ResourcePart<T> {
    fn compare(comparison: &mut Comparison<'_, W>) {
        const { fit::to_send_resource(Typed::<W, T>::RESOURCE.entry(), &Transfer::resource::<T>()) };
        let (cloner, transfer) =
            &const { (Cloner::new(Typed::<W, T>::RESOURCE), Transfer::resource::<T>()) };
        comparison.entry(cloner, const { comparer::<W, Resource<T>>() }, transfer);
    }
}

/// In a [delta](crate::Deltas::delta)'s list, it stands for every component and resource that is not transient. The world
/// must derive `Clone` and `PartialEq`.
///
/// It leaves out the two things that belong to each world's own schedule: the values of [`Local`](crate::Local)s, and
/// [`DespawnOnExit`](crate::DespawnOnExit), whose despawns come in the delta anyway.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, PartialEq)] struct Health(u32);
/// #[derive(Clone, Default, PartialEq)] struct Score(u32);
/// world! { #[derive(Clone, PartialEq)] struct Game { components { Health } resources { Score } } }
///
/// let mut world = Game::with_resources((Score(3),));
/// world.spawn(Health(10));
/// let delta = world.delta::<ecs::AllEntries>(&Game::new());
/// assert!(delta.changed::<Health>().len() == 1 && delta.resource::<Score>().is_some());
/// ```
#[derive(Debug)]
pub enum AllEntries {}

#[diagnostic::do_not_recommend]
impl Sorted for AllEntries {
    type Parts = Self;
}

impl<W: Cloneable + Comparable> Compare<W> for AllEntries {
    fn compare(comparison: &mut Comparison<'_, W>) {
        _ = const { fit::to_send_all::<W>() };
        let scopes =
            Vec::from_iter(W::ENTRIES.iter().filter_map(|info| Some(info.on_exit?.column)));
        for (entry, transfer) in W::TRANSFERS.iter().enumerate() {
            let is_of_schedule =
                matches!(W::ENTRIES[entry].role, Role::Locals(_)) || scopes.contains(&entry);
            if let (Some(cloner), Some(comparer)) = (&W::CLONERS[entry], W::COMPARERS[entry])
                && !is_of_schedule
            {
                comparison.entry(cloner, comparer, transfer);
            }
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
