//! Bundles whose types are not spelt out.

use super::bundle::{Bundle, Checked};
use super::parts::{ExtraPart, Needs};
use super::rows::{Row, Steps};
use crate::entity::Slot;
use crate::raw::{Extra, Schema, WorldState};
use alloc::boxed::Box;
use core::fmt;

/// A [`Bundle`] that the world `W` accepts. A function returns `impl BundleFor<W>`, and is checked where it is written.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Health(u32);
/// #[derive(Component)] struct Flying;
/// world! { struct Game { components { Health, Flying } } }
///
/// fn bat() -> impl BundleFor<Game> {
///     (Health(2), Flying)
/// }
///
/// let mut world = Game::new();
/// world.spawn(bat());
/// let giant = world.spawn((bat().boxed(), Health(50)));
/// assert_eq!(world.get::<Health>(giant).unwrap().0, 50);
/// ```
///
/// It is implemented wherever it holds, and is not to be implemented by hand.
#[cfg_attr(doc, ecs_macros::shown_as(pub trait BundleFor<W: Schema>: Bundle))]
pub trait BundleFor<W: Schema>: Bundle<Parts: Checked<W, Self>> {
    /// The same bundle, with a type that does not say what is in it.
    fn boxed(self) -> BoxedBundle<W> {
        BoxedBundle(Row::steps_of(self.into_parts()))
    }
}

#[doc(hidden)]
impl<W: Schema, B: Bundle<Parts: Checked<W, B>>> BundleFor<W> for B {}

/// Any bundle of the world `W`, from [`BundleFor::boxed`].
///
/// It lets a function choose among bundles or call itself, and lets an `impl BundleFor` go in a tuple. The compiler cannot
/// tell whether such a tuple has a component twice, so as in a [builder](crate::EntityBuilder) the last one wins.
///
/// ```
/// use ecs::{BoxedBundle, prelude::*};
///
/// struct Scene;
/// #[derive(Component)] struct Leaf;
/// world! { struct Game { components { Leaf, Tree<Scene> } } }
///
/// fn branch(depth: u32) -> BoxedBundle<Game> {
///     match depth {
///         0 => Leaf.boxed(),
///         _ => Tree::<Scene>::children([branch(depth - 1), branch(depth - 1)]).boxed(),
///     }
/// }
///
/// let mut world = Game::new();
/// world.spawn(branch(3));
/// assert_eq!(world.query::<&Leaf>().count(), 8);
/// ```
pub struct BoxedBundle<W: Schema>(Box<Steps<W>>);

/// The kind of part that a [`BoxedBundle`] is.
pub struct Boxed;

impl<W: Schema> Bundle for BoxedBundle<W> {
    type Parts = Extra<Boxed, Box<Steps<W>>>;

    fn into_parts(self) -> Self::Parts {
        Extra(Boxed, self.0)
    }

    fn from_bundle_parts(parts: Self::Parts) -> Self {
        Self(parts.1)
    }
}

impl<W: Schema> ExtraPart<W, Box<Steps<W>>> for Boxed {
    const NEEDS: Needs = Needs::BOXED;

    fn attach(self, _: Box<Steps<W>>, _: &mut WorldState<W>, _: Slot) {
        unreachable!("a bundle that has a box in it goes by way of a row");
    }

    fn add_to(self, mut steps: Box<Steps<W>>, row: &mut Row<W>) {
        row.add_steps(&mut steps);
    }
}

impl<W: Schema> fmt::Debug for BoxedBundle<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoxedBundle").finish_non_exhaustive()
    }
}
