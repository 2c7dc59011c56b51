use crate::raw::{Either, Except, Having, Never, Newer, Select, Showing};
use core::fmt;
use core::marker::PhantomData;

/// Narrows a [`Query`](crate::Query) without adding to its items: [`With`], [`Without`], [`Added`],
/// [`Changed`], [`OnlyDisabled`], [`AlsoDisabled`], [`Or`], or a tuple of up to 16 filters, all of
/// which must match. It is not for other types to implement.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Frozen;
/// # #[derive(Component)] struct Flying;
/// # world! { struct Game { components { Frozen, Flying } } }
/// # let mut world = Game::new();
/// let hawk = world.spawn(Flying);
/// world.spawn((Flying, Frozen));
/// let aloft = world.query_filtered::<Entity, (With<Flying>, Without<Frozen>)>();
/// assert!(aloft.iter().eq([hawk]));
/// ```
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
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// world.spawn((Health(10), Player));
    /// world.spawn(Health(5));
    /// assert!(world.query_filtered::<&Health, With<Player>>().iter().eq([&Health(10)]));
    /// ```
    With
    /// Matches the entities that have no `T`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// world.spawn((Health(10), Player));
    /// world.spawn(Health(5));
    /// assert!(world.query_filtered::<&Health, Without<Player>>().iter().eq([&Health(5)]));
    /// ```
    Without
    /// Matches the entities that have gained a `T` since the system last ran. Replacing a value
    /// does not add it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)]
    /// #[component(track)]
    /// struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    ///
    /// fn born(query: Query<Entity, Added<Health>>) -> usize { query.count() }
    ///
    /// let orc = world.spawn(Health(10));
    /// assert_eq!(world.run_as("born", born), 1);
    /// world.insert(orc, Health(20))?;
    /// assert_eq!(world.run_as("born", born), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    Added
    /// Matches the entities whose `T` has been inserted or written since the system last ran. On
    /// its first run that is all of them. A system does not see what it wrote itself, but does see
    /// what its commands did.
    ///
    /// A rollback or a load is not a change, so rebuild any mirror that is not part of the snapshot.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)]
    /// #[component(track)]
    /// struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    ///
    /// fn redraw(query: Query<Entity, Changed<Health>>) -> usize { query.count() }
    ///
    /// let [orc, _] = [10, 20].map(|health| world.spawn(Health(health)));
    /// assert_eq!(world.run_as("redraw", redraw), 2);
    /// world.get_mut::<Health>(orc).unwrap().0 -= 1;
    /// assert_eq!(world.run_as("redraw", redraw), 1);
    /// ```
    Changed
    /// Matches what any filter in the tuple `T` matches.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Frozen;
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Frozen, Flying } } }
    /// # let mut world = Game::new();
    /// world.spawn(Flying);
    /// world.spawn(Frozen);
    /// world.spawn(());
    /// assert_eq!(world.query_filtered::<Entity, Or<(With<Flying>, With<Frozen>)>>().count(), 2);
    /// ```
    Or
    /// Matches what the filter `T` does, but for one entity. See
    /// [`get_mut_and_others`](crate::Query::get_mut_and_others).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// fn total(allies: Query<&Health, ecs::Others<()>>) -> u32 {
    ///     allies.iter().map(|health| health.0).sum()
    /// }
    ///
    /// let [chief, ..] = [1, 5, 7].map(|health| world.spawn(Health(health)));
    /// let mut tribe = world.query_mut::<&mut Health>();
    /// let (health, others) = tribe.get_mut_and_others(chief).unwrap();
    /// health.0 = total(others);
    /// assert_eq!(world.get(chief), Some(&Health(12)));
    /// ```
    Others
}

/// Matches the entities that are [disabled](crate::World::disable), which queries otherwise skip.
///
/// Wherever this or [`AlsoDisabled`] stands in a filter, the whole filter is shown disabled entities.
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game {} }
/// # let mut world = Game::new();
/// let [asleep, _] = [(); 2].map(|()| world.spawn(()));
/// world.disable(asleep)?;
/// assert!(world.query_filtered::<Entity, ecs::OnlyDisabled>().iter().eq([asleep]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OnlyDisabled(());

/// Matches every entity, even if it is [disabled](crate::World::disable).
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game {} }
/// # let mut world = Game::new();
/// let [asleep, _] = [(); 2].map(|()| world.spawn(()));
/// world.disable(asleep)?;
/// assert_eq!(world.query::<Entity>().count(), 1);
/// assert_eq!(world.query_filtered::<Entity, ecs::AlsoDisabled>().count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
