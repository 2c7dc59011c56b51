use super::node::{Node, rules};
use super::{Relation, RelationRef};
use crate::command::Commands;
use crate::entity::{Entity, NoSuchEntity};
use crate::links::column::{links_at, links_of};
use crate::raw::{ColumnMut, HasComponent, Schema, WorldState};
use core::{fmt, mem};

/// Changes the relation marked `M`, at once. It comes from
/// [`World::relation_mut`](crate::World::relation_mut).
///
/// To link or unlink takes at most logarithmic time, however many links either entity has.
///
/// ```
/// # use ecs::prelude::*;
/// # struct Owns;
/// # world! { struct Game { components { Relation<Owns> } } }
/// # let mut world = Game::new();
/// let [hero, axe, rope] = [(); 3].map(|()| world.spawn(()));
/// let mut owns = world.relation_mut::<Owns>();
/// owns.link(hero, axe)?;
/// owns.link(hero, rope)?;
/// owns.unlink(hero, axe);
/// assert!(owns.as_read_only().targets(hero).eq([rope]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RelationMut<'w, M> {
    links: ColumnMut<'w, Relation<M>>,
    one_target: bool,
}

impl<'w, M: 'static> RelationMut<'w, M> {
    #[inline]
    pub(crate) fn new<W: HasComponent<Relation<M>>>(state: &'w mut WorldState<W>) -> Self {
        Self { links: state.column_mut(), one_target: const { rules::<W, M>().one_target } }
    }

    /// The same relation, to read it.
    #[inline]
    #[must_use]
    pub fn as_read_only(&self) -> RelationRef<'_, M> {
        RelationRef { links: self.links.shared() }
    }

    /// Links `source` to `target`, which may be itself. If they are linked already, nothing changes.
    ///
    /// # Errors
    /// If either is dead.
    #[inline]
    pub fn link(&mut self, source: Entity, target: Entity) -> Result<(), NoSuchEntity> {
        let (from, to) = (self.links.entities().slot(source)?, self.links.entities().slot(target)?);
        let targets = &mut links_at(&mut self.links, from).node.targets;
        if targets.find(target).is_some() {
            return Ok(());
        }
        let mut last = targets.last_rank();
        if self.one_target
            && let Some(old) = targets.ids().next()
        {
            targets.remove(last);
            self.node(old).sources.remove(mem::take(&mut last));
        }
        let sources = &mut links_at(&mut self.links, to).node.sources;
        let rank = last.max(sources.last_rank()) + 1;
        sources.push(source, rank);
        links_at(&mut self.links, from).node.targets.push(target, rank);
        Ok(())
    }

    /// As [`link`](Self::link), but with the rank that the link has in another world, unless one of
    /// this world's own links is in the way. A dead id changes nothing.
    pub(super) fn link_at(&mut self, source: Entity, target: Entity, rank: u64) {
        let links = self.as_read_only();
        let (from, to) = (links.node(source), links.node(target));
        let is_free = from.zip(to).is_some_and(|(from, to)| {
            from.targets.is_free(rank)
                && to.sources.is_free(rank)
                && from.targets.find(target).is_none()
                && !(self.one_target && from.targets.ids().len() != 0)
        });
        if is_free {
            self.node(source).targets.insert(target, rank);
            self.node(target).sources.insert(source, rank);
        } else {
            _ = self.link(source, target);
        }
    }

    /// Removes the link from `source` to `target`, and returns whether there was one.
    pub fn unlink(&mut self, source: Entity, target: Entity) -> bool {
        let Some(rank) = self.as_read_only().rank(source, target) else { return false };
        self.node(source).targets.remove(rank);
        self.node(target).sources.remove(rank);
        true
    }

    /// Removes every link to or from a living entity.
    pub(super) fn isolate(&mut self, entity: Entity) {
        let Node { targets, sources } = mem::take(self.node(entity));
        targets.iter().for_each(|(target, rank)| self.node(target).sources.remove(rank));
        sources.iter().for_each(|(source, rank)| self.node(source).targets.remove(rank));
    }

    #[inline]
    pub(super) fn node(&mut self, entity: Entity) -> &mut Node {
        &mut links_of(&mut self.links, entity).node
    }
}

impl<M> fmt::Debug for RelationMut<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RelationMut").finish_non_exhaustive()
    }
}

pub fn link_or_despawn<W: HasComponent<Relation<M>>, M: 'static>(
    state: &mut WorldState<W>,
    source: Entity,
    target: Entity,
) {
    let is_dead = RelationMut::<M>::new(state).link(source, target).is_err();
    // Had the target died a command later, it would have taken the source along.
    if is_dead && const { rules::<W, M>().despawn_sources } {
        state.despawn_now(source);
    }
}

impl<W: Schema> Commands<'_, W> {
    /// Queues [`RelationMut::link`] in the relation marked `M`. If the target is dead by then and the relation
    /// has `DESPAWN_SOURCES`, the source is despawned.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Owns;
    /// # world! { struct Game { components { Relation<Owns> } } }
    /// # let mut world = Game::new();
    /// let [hero, axe] = [(); 2].map(|()| world.spawn(()));
    /// world.run(|mut commands: Commands<Game>| commands.link::<Owns>(hero, axe));
    /// assert!(world.relation::<Owns>().contains(hero, axe));
    /// ```
    pub fn link<M: 'static>(&mut self, source: Entity, target: Entity)
    where
        W: HasComponent<Relation<M>>,
    {
        self.record(move |state| link_or_despawn::<W, M>(state, source, target));
    }

    /// Queues [`RelationMut::unlink`] in the relation marked `M`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Owns;
    /// # world! { struct Game { components { Relation<Owns> } } }
    /// # let mut world = Game::new();
    /// let [hero, axe] = [(); 2].map(|()| world.spawn(()));
    /// world.relation_mut::<Owns>().link(hero, axe)?;
    /// world.run(|mut commands: Commands<Game>| commands.unlink::<Owns>(hero, axe));
    /// assert!(!world.relation::<Owns>().contains(hero, axe));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unlink<M: 'static>(&mut self, source: Entity, target: Entity)
    where
        W: HasComponent<Relation<M>>,
    {
        self.record(move |state| _ = RelationMut::<M>::new(state).unlink(source, target));
    }
}
