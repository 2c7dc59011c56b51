use crate::raw::{Either, Except, Having, Never, Newer, Select, Showing};
use core::fmt;
use core::marker::PhantomData;

/// Narrows a [`Query`](crate::Query) without adding to its items: [`With`], [`Without`], [`Added`],
/// [`Changed`], [`OnlyDisabled`], [`AlsoDisabled`], [`Or`], or a tuple of up to 16 filters, all of which must match. It is not for
/// other types to implement.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    label = "not a filter",
    note = "use `With<T>`, `Without<T>`, `Added<T>`, `Changed<T>`, `Or<(..)>` or a tuple of up to 16 filters, which may be nested",
    note = "several terms go in one tuple: `Query<(&A, &B)>`"
)]
pub trait QueryFilter {
    #[doc(hidden)]
    type Terms: Select;
}

macro_rules! filters {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        pub struct $name<T>(PhantomData<fn() -> T>);

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($name))
            }
        }
    )*};
}

filters! {
    /// Matches the entities that have a `T`, without borrowing it.
    With
    /// Matches the entities that have no `T`.
    Without
    /// Matches the entities that have gained a `T` since the system last ran. Replacing a value
    /// does not add it.
    Added
    /// Matches the entities whose `T` has been inserted or written since the system last ran. On
    /// its first run that is all of them. A system does not see what it wrote itself, but does see
    /// what its commands did.
    ///
    /// A rollback or a load is not a change, so rebuild any mirror that is not part of the snapshot.
    Changed
    /// Matches what any filter in the tuple `T` matches.
    Or
    /// Matches what the filter `T` does, but for one entity. See
    /// [`get_mut_and_others`](crate::Query::get_mut_and_others).
    Others
}

/// Matches the entities that are [disabled](crate::World::disable), which queries otherwise skip.
///
/// Wherever this or [`AlsoDisabled`] stands in a filter, the whole filter is shown disabled entities.
#[derive(Debug)]
pub struct OnlyDisabled(());

/// Matches every entity, even if it is [disabled](crate::World::disable).
#[derive(Debug)]
pub struct AlsoDisabled(());

impl QueryFilter for OnlyDisabled {
    type Terms = Showing<true>;
}

impl QueryFilter for AlsoDisabled {
    type Terms = Showing<false>;
}

// These have no bounds. `T` is checked with the world, where it is one error and not one at each use.
impl<T> QueryFilter for With<T> {
    type Terms = Having<T, true>;
}

impl<T> QueryFilter for Without<T> {
    type Terms = Having<T, false>;
}

impl<T> QueryFilter for Added<T> {
    type Terms = Newer<T, Self, true>;
}

impl<T> QueryFilter for Changed<T> {
    type Terms = Newer<T, Self, false>;
}

impl<F: QueryFilter> QueryFilter for Others<F> {
    type Terms = (F::Terms, Except);
}

macro_rules! either {
    () => { Never };
    ($first:ident $($rest:ident)*) => { Either<$first::Terms, either!($($rest)*)> };
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: QueryFilter),*> QueryFilter for ($($T,)*) {
            type Terms = pairs!($(($T::Terms))*);
        }

        impl<$($T: QueryFilter),*> QueryFilter for Or<($($T,)*)> {
            type Terms = either!($($T)*);
        }
    };
}

for_each_tuple!(tuple);
