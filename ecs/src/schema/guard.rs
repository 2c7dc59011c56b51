use super::{Component, Sealed};
use crate::change::ChangeMark;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// A mutable borrow of a tracked component. Writing through it marks the component as changed, and
/// reading does not.
///
/// ```
/// # use ecs::prelude::*;
/// #[derive(Component, PartialEq)]
/// #[component(track)]
/// struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
///
/// fn changed(query: Query<Entity, Changed<Health>>) -> usize { query.count() }
///
/// world.spawn_batch([5, 10].map(Health));
/// assert_eq!(world.run_as("changed", changed), 2);
/// for mut health in world.query_mut::<&mut Health>() {
///     health.set_if_neq(Health(10));
/// }
/// assert_eq!(world.run_as("changed", changed), 1);
/// ```
pub struct Mut<'a, T> {
    value: &'a mut T,
    change: ChangeMark<'a>,
}

impl<'a, T> Mut<'a, T> {
    /// Marks the component as changed and returns the plain reference.
    #[inline]
    #[must_use]
    pub fn into_inner(mut self) -> &'a mut T {
        self.change.mark();
        self.value
    }

    /// Borrows the guard again, to hand to a helper.
    #[inline]
    #[must_use]
    pub fn reborrow(&mut self) -> Mut<'_, T> {
        Mut { value: self.value, change: self.change.reborrow() }
    }

    /// Writes `value` only if it differs, so that an equal value is no change. Returns whether it
    /// wrote.
    #[inline]
    pub fn set_if_neq(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        let differs = *self.value != value;
        if differs {
            **self = value;
        }
        differs
    }

    /// The plain reference, without marking a change.
    #[inline]
    pub(crate) fn unmarked(self) -> &'a mut T {
        self.value
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.change.mark();
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// A mutable borrow of a component: [`Mut<'a, T>`](Mut) if `T` is tracked, and otherwise `&'a mut T`.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// use ecs::{ComponentMut, bounds::Mutable};
///
/// fn replace<T: Mutable>(mut component: ComponentMut<T>, value: T) { *component = value }
///
/// let orc = world.spawn(Health(5));
/// replace(world.get_mut::<Health>(orc).unwrap(), Health(10));
/// assert_eq!(world.get(orc), Some(&Health(10)));
/// ```
pub type ComponentMut<'a, T> = <<T as Component>::Tracking as Tracking>::Mut<'a, T>;

/// Chooses the type behind [`ComponentMut`].
///
/// The derive gives each component one of two private types that implement this, by whether it is
/// `#[component(track)]`. Code that is generic over a component needs no bound for it.
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Tracking))]
pub trait Tracking: Sealed {
    #[doc(hidden)]
    const ON: bool;
    /// [`Mut<T>`] for a tracked component, and `&mut T` for any other.
    type Mut<'a, T: 'a>: DerefMut<Target = T>;

    /// Wraps `value`, calling `change` only if tracking is on.
    #[doc(hidden)]
    fn guard<'a, T>(value: &'a mut T, change: impl FnOnce() -> ChangeMark<'a>) -> Self::Mut<'a, T>;

    /// The plain reference. A tracked component is marked as changed.
    #[doc(hidden)]
    fn unguard<'a, T: 'a>(value: Self::Mut<'a, T>) -> &'a mut T;

    /// The guard, if tracking is on.
    #[doc(hidden)]
    fn as_guard<'a, T: 'a>(value: Self::Mut<'a, T>) -> Option<Mut<'a, T>>;

    #[doc(hidden)]
    fn reborrow<'a, 'b, T: 'a>(value: &'b mut Self::Mut<'a, T>) -> Self::Mut<'b, T>;
}

#[doc(hidden)]
pub enum Track {}

impl Sealed for Track {}

impl Tracking for Track {
    const ON: bool = true;
    type Mut<'a, T: 'a> = Mut<'a, T>;

    #[inline(always)]
    fn guard<'a, T>(value: &'a mut T, change: impl FnOnce() -> ChangeMark<'a>) -> Mut<'a, T> {
        Mut { value, change: change() }
    }

    #[inline(always)]
    fn unguard<'a, T: 'a>(value: Self::Mut<'a, T>) -> &'a mut T {
        value.into_inner()
    }

    #[inline(always)]
    fn as_guard<'a, T: 'a>(value: Self::Mut<'a, T>) -> Option<Mut<'a, T>> {
        Some(value)
    }

    #[inline(always)]
    fn reborrow<'a, 'b, T: 'a>(value: &'b mut Self::Mut<'a, T>) -> Self::Mut<'b, T> {
        value.reborrow()
    }
}

#[doc(hidden)]
pub enum Untracked {}

impl Sealed for Untracked {}

impl Tracking for Untracked {
    const ON: bool = false;
    type Mut<'a, T: 'a> = &'a mut T;

    #[inline(always)]
    fn guard<'a, T>(value: &'a mut T, _: impl FnOnce() -> ChangeMark<'a>) -> &'a mut T {
        value
    }

    #[inline(always)]
    fn unguard<'a, T: 'a>(value: Self::Mut<'a, T>) -> &'a mut T {
        value
    }

    #[inline(always)]
    fn as_guard<'a, T: 'a>(_: Self::Mut<'a, T>) -> Option<Mut<'a, T>> {
        None
    }

    #[inline(always)]
    fn reborrow<'a, 'b, T: 'a>(value: &'b mut Self::Mut<'a, T>) -> Self::Mut<'b, T> {
        value
    }
}
