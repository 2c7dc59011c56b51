//! Putting an entity together from components that are chosen at run time.

use super::Commands;
use crate::entity::Entity;
use crate::raw::{Schema, WorldState};
use crate::world::{Accepts, BundleParts, Row};
use core::fmt;

/// An entity that is being put together, from [`World::build`](crate::World::build) or
/// [`Commands::build`].
///
/// The entity is placed as if it had been spawned with one bundle of all that it is given, and
/// hooks see it whole. If the builder is dropped, so are the components, and nothing is spawned.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Health(u32);
/// #[derive(Component)] struct Flying;
/// #[derive(Component)] struct Armour(u32);
/// world! { struct Game { components { Health, Flying, Armour } } }
///
/// let mut world = Game::new();
/// let mut monster = world.build().with(Health(10));
/// for word in "flying boss".split(' ') {
///     monster = match word {
///         "flying" => monster.with(Flying),
///         "boss" => monster.with((Health(500), Armour(3))),
///         _ => monster,
///     };
/// }
/// let monster = monster.spawn();
/// assert_eq!(world.get::<Health>(monster).unwrap().0, 500);
/// ```
#[must_use = "a builder makes no entity until `spawn` is called"]
pub struct EntityBuilder<'w, W: Schema> {
    target: Target<'w, W>,
    row: Row<W>,
}

enum Target<'w, W: Schema> {
    World(&'w mut WorldState<W>),
    Commands(Commands<'w, W>),
}

impl<W: Schema> WorldState<W> {
    #[inline]
    pub(crate) fn build(&mut self) -> EntityBuilder<'_, W> {
        EntityBuilder { row: Row::new(&mut self.queue), target: Target::World(self) }
    }
}

impl<W: Schema> Commands<'_, W> {
    /// As [`World::build`](crate::World::build). The builder's `spawn` gives the id at once, and the
    /// entity is alive once the commands are applied.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Flying } } }
    /// # let mut world = Game::new();
    /// let bat = world.run(|mut commands: Commands<Game>| {
    ///     commands.build().with(Health(2)).with(Flying).spawn()
    /// });
    /// assert!(world.has::<Health>(bat) && world.has::<Flying>(bat));
    /// ```
    #[inline]
    pub fn build(&mut self) -> EntityBuilder<'_, W> {
        EntityBuilder {
            row: Row::new(self.recorder.queue),
            target: Target::Commands(self.reborrow()),
        }
    }
}

impl<W: Schema> EntityBuilder<'_, W> {
    /// Adds the components of a bundle. Each replaces any of its type, or of its exclusive set, that
    /// was given before.
    #[inline]
    pub fn with<B>(mut self, bundle: B) -> Self
    where
        W: Accepts<B>,
    {
        W::parts(bundle).add_to(&mut self.row);
        self
    }

    /// Spawns the entity, and returns its id.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn spawn(self) -> Entity {
        match self.target {
            Target::World(state) => {
                let entity = state.spawn_row(self.row).1;
                state.keep_compact();
                entity
            }
            Target::Commands(mut commands) => commands.spawn_row(self.row),
        }
    }
}

impl<W: Schema> fmt::Debug for EntityBuilder<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EntityBuilder").finish_non_exhaustive()
    }
}
