use super::Relation;
use super::ends::Ids;
use super::node::Node;
use crate::entity::Entity;
use crate::links::column::links_param;
use crate::query::Query;
use crate::raw::{ColumnRef, HasComponent, WorldState};
use alloc::format;
use alloc::string::String;
use core::fmt;
use core::iter::FusedIterator;

/// Reads the relation marked `M`. It comes from [`World::relation`](crate::World::relation), or is a
/// system's parameter. An entity that is dead or has never taken part has no links.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Owns;
/// #[derive(Component)] struct Weight(u32);
/// world! { struct Game { components { Weight, Relation<Owns> } } }
///
/// let mut world = Game::new();
/// let [hero, axe] = [70, 8].map(|weight| world.spawn(Weight(weight)));
/// world.run(|mut commands: Commands<Game>| commands.link::<Owns>(hero, axe));
///
/// let load = |owns: RelationRef<Owns>, weights: Query<&Weight>| -> u32 {
///     owns.targets(hero).filter_map(|item| weights.get(item)).map(|weight| weight.0).sum()
/// };
/// assert_eq!(world.run(load), 8);
/// ```
pub struct RelationRef<'w, M> {
    pub(super) links: ColumnRef<'w, Relation<M>>,
}

links_param!(RelationRef, Relation);

impl<'w, M: 'static> RelationRef<'w, M> {
    pub(crate) fn new<W: HasComponent<Relation<M>>>(state: &'w WorldState<W>) -> Self {
        Self { links: state.column() }
    }

    #[inline]
    pub(super) fn node(self, entity: Entity) -> Option<&'w Node> {
        Some(&self.links.get(entity)?.node)
    }

    /// The entities to which `source` is linked, in the order linked.
    #[inline]
    pub fn targets(
        self,
        source: Entity,
    ) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator + FusedIterator + Clone {
        self.node(source).map_or_else(Ids::default, |node| node.targets.ids())
    }

    /// The first of the [`targets`](Self::targets), which under
    /// [`ONE_TARGET`](crate::RelationRules::ONE_TARGET) is the only one.
    #[inline]
    #[must_use]
    pub fn target(self, source: Entity) -> Option<Entity> {
        self.targets(source).next()
    }

    /// The entities that are linked to `target`, in the order linked.
    #[inline]
    pub fn sources(
        self,
        target: Entity,
    ) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator + FusedIterator + Clone {
        self.node(target).map_or_else(Ids::default, |node| node.sources.ids())
    }

    /// Whether `source` is linked to `target`.
    #[inline]
    #[must_use]
    pub fn contains(self, source: Entity, target: Entity) -> bool {
        self.rank(source, target).is_some()
    }

    #[inline]
    pub(super) fn rank(self, source: Entity, target: Entity) -> Option<u64> {
        self.node(source)?.targets.find(target)
    }

    /// Checks links that came from a snapshot.
    pub(super) fn validate(self, one_target: bool) -> Result<(), String> {
        for (entity, Relation { node, .. }) in Query::of_column(self.links) {
            if one_target && node.targets.ids().len() > 1 {
                return Err(format!("{entity} has several targets, and may have only one"));
            }
            for (target, rank) in node.targets.iter() {
                if node.targets.find(target) != Some(rank) {
                    return Err(format!("the link from {entity} to {target} is listed twice"));
                }
                if self.node(target).and_then(|other| other.sources.id_at(rank)) != Some(entity) {
                    return Err(format!("the link from {entity} to {target} lacks its other end"));
                }
            }
            let lacks = |&(source, rank): &_| self.rank(source, entity) != Some(rank);
            if let Some((source, _)) = node.sources.iter().find(lacks) {
                return Err(format!("the link from {source} to {entity} lacks its other end"));
            }
        }
        Ok(())
    }
}

impl<M> fmt::Debug for RelationRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RelationRef").field("entities", &self.links.directory().len()).finish()
    }
}
