use core::fmt;
use core::ops::{Deref, DerefMut};

/// A system's shared borrow of the resource `T`.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Default)] struct Score(u32);
/// # world! { struct Game { resources { Score } } }
/// # let mut world = Game::new();
/// fn has_won(score: Res<Score>) -> bool { score.0 >= 100 }
///
/// world.resource_mut::<Score>().0 = 120;
/// assert!(world.run(has_won));
/// ```
pub struct Res<'w, T> {
    pub(super) value: &'w T,
}

/// A system's mutable borrow of the resource `T`.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Default)] struct Score(u32);
/// # world! { struct Game { resources { Score } } }
/// # let mut world = Game::new();
/// fn reward(mut score: ResMut<Score>) { score.0 += 10 }
///
/// world.run(reward);
/// assert_eq!(world.resource::<Score>().0, 10);
/// ```
pub struct ResMut<'w, T> {
    pub(super) value: &'w mut T,
}

impl<'w, T> Res<'w, T> {
    pub(super) fn reborrow(&mut self) -> Res<'_, T> {
        Res { value: self.value }
    }

    /// The plain reference, for as long as the world is borrowed.
    #[must_use]
    pub fn into_inner(self) -> &'w T {
        self.value
    }
}

impl<'w, T> ResMut<'w, T> {
    pub(super) fn reborrow(&mut self) -> ResMut<'_, T> {
        ResMut { value: self.value }
    }

    /// The plain reference, for as long as the world is borrowed.
    #[must_use]
    pub fn into_inner(self) -> &'w mut T {
        self.value
    }
}

impl<T> Deref for Res<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> Deref for ResMut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for ResMut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Res<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: fmt::Debug> fmt::Debug for ResMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
