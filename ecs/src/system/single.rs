use super::SystemParam;
use crate::query::{Query, QueryData, QueryFilter};
use crate::raw::{Matches, Part, Sole};
use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

/// The item of the one entity that a [`Query<D, F>`] would match. If none or several do, the system is skipped.
///
/// To skip a system so is the same as to skip it by a condition: events and changes wait for it. A condition that is
/// skipped says no, and [`World::run`](crate::World::run) gives `()`, `false`, `None` or `Ok(())`. With an `Option<Single>`
/// the system runs in any case.
///
/// ```
/// use ecs::{Single, prelude::*};
///
/// #[derive(Component)] struct Position(f32);
/// #[derive(Component)] struct Player;
/// #[derive(Default)] struct Camera(f32);
/// world! { struct Game { components { Position, Player } resources { Camera } } }
///
/// fn follow(player: Single<&Position, With<Player>>, mut camera: ResMut<Camera>) {
///     camera.0 = player.0;
/// }
///
/// let mut world = Game::new();
/// world.run(follow); // skipped
/// world.spawn((Position(4.0), Player));
/// world.run(follow);
/// assert_eq!(world.resource::<Camera>().0, 4.0);
/// ```
pub struct Single<'w, D: QueryData, F: QueryFilter = ()> {
    item: D::Item<'w>,
    filter: PhantomData<fn() -> F>,
}

impl<'w, D: QueryData, F: QueryFilter> Single<'w, D, F> {
    #[inline]
    fn of(matches: Matches<'w, D::Terms, F::Terms>) -> Option<Self> {
        let item = Query::<D, F> { matches }.into_single().ok()?;
        Some(Self { item, filter: PhantomData })
    }

    /// The item, for as long as the world is borrowed.
    #[must_use]
    pub fn into_inner(self) -> D::Item<'w> {
        self.item
    }
}

impl<D: QueryData, F: QueryFilter> SystemParam for Single<'_, D, F> {
    type Item<'w> = Single<'w, D, F>;
    type Parts = Sole<Matches<'static, D::Terms, F::Terms>, Single<'static, D, F>>;

    #[inline]
    fn reborrow(&mut self) -> Self::Item<'_> {
        Single { item: D::lend(&mut self.item), filter: PhantomData }
    }

    #[inline]
    fn assemble<'w>(matches: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        Single::of(matches).expect("a system runs only if its parts are ready")
    }
}

#[diagnostic::do_not_recommend]
impl<D: QueryData, F: QueryFilter> SystemParam for Option<Single<'_, D, F>> {
    type Item<'w> = Option<Single<'w, D, F>>;
    type Parts = Matches<'static, D::Terms, F::Terms>;

    #[inline]
    fn reborrow(&mut self) -> Self::Item<'_> {
        self.as_mut().map(SystemParam::reborrow)
    }

    #[inline]
    fn assemble<'w>(matches: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        Single::of(matches)
    }
}

impl<'w, D: QueryData, F: QueryFilter> Deref for Single<'w, D, F> {
    type Target = D::Item<'w>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.item
    }
}

impl<D: QueryData, F: QueryFilter> DerefMut for Single<'_, D, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.item
    }
}

impl<'w, D: QueryData<Item<'w>: fmt::Debug>, F: QueryFilter> fmt::Debug for Single<'w, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.item.fmt(f)
    }
}
