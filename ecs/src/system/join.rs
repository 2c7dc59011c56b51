//! Visiting the entities that an `Edit` and a query have in common.

use super::Edit;
use crate::query::{Query, QueryData, QueryFilter};
use crate::schema::{Component, ComponentMut, Mutable};

impl<T: Component> Edit<'_, T> {
    /// As [`retain`](Self::retain), for the entities that also match `query`, whose item `keep` gets
    /// too. The other entities keep their component. The time taken follows the number that have a
    /// `T`, however many the query matches.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)] struct Health(u32);
    /// #[derive(Component)] struct Poison { doses: u32 }
    /// world! { struct Game { components { Health, Poison } } }
    ///
    /// fn sicken(mut poison: Edit<Poison>, mut health: Query<&mut Health>) {
    ///     poison.retain_with(&mut health, |poison, health| {
    ///         health.0 -= 1;
    ///         poison.doses -= 1;
    ///         poison.doses > 0
    ///     });
    /// }
    ///
    /// let mut world = Game::new();
    /// let orc = world.spawn((Health(5), Poison { doses: 1 }));
    /// world.run(sicken);
    /// assert_eq!((world.get::<Health>(orc).unwrap().0, world.has::<Poison>(orc)), (4, false));
    /// ```
    #[inline]
    pub fn retain_with<D: QueryData, F: QueryFilter>(
        &mut self,
        query: &mut Query<'_, D, F>,
        mut keep: impl FnMut(ComponentMut<'_, T>, D::Item<'_>) -> bool,
    ) where
        T: Mutable,
    {
        self.retain(|entity, value| query.get_mut(entity).is_none_or(|item| keep(value, item)));
    }
}
