use super::QueryData;
use crate::raw::{Fetch, Whether};
use crate::schema::Component;
use core::marker::PhantomData;

/// A term that matches every entity, and gives whether it has a `T`, as a `bool`.
///
/// Unlike `Option<&T>` it borrows no value, so it conflicts only with [`Edit<T>`](crate::Edit). Its
/// item is not its own type, so it cannot be a field of a derived struct: put it beside the struct,
/// in a tuple.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Name(&'static str);
/// #[derive(Component)] struct Health(u32);
/// world! { struct Game { components { Name, Health } } }
///
/// fn mortals(named: Query<(&Name, Has<Health>)>, _all: Query<&mut Health>) -> Vec<&'static str> {
///     named.iter().filter(|&(_, mortal)| mortal).map(|(name, _)| name.0).collect()
/// }
///
/// let mut world = Game::new();
/// world.spawn(Name("Zeus"));
/// world.spawn((Name("Ajax"), Health(9)));
/// assert_eq!(world.run(mortals), ["Ajax"]);
/// ```
#[derive(Debug)]
pub struct Has<T>(PhantomData<T>);

#[diagnostic::do_not_recommend]
impl<T: Component> QueryData for Has<T> {
    type Item<'w> = bool;
    type ReadOnly = Self;
    type Terms = Whether<T>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        item
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        *item
    }
}
