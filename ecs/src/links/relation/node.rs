use super::ends::Ends;
use super::{RelationMut, RelationRef};
use crate::entity::Entity;
use crate::raw::{HasComponent, state};
use crate::schema::{
    Behaviour, Cells, Component, Lifecycle, LinkKind, LinkOptions, LinkRules, LinkTable, NoIndex,
    Paged, Untracked,
};
use crate::world::{HookContext, Hooks, Probe};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

/// An entity's links in the relation marked `M`. List `Relation<M>` among a world's components, with
/// any type as the marker, to let any entity be linked to any others.
///
/// A link goes from a source to a target. [`World::relation`](crate::World::relation) and the
/// parameter [`RelationRef`] read the links from either end.
/// [`World::relation_mut`](crate::World::relation_mut) and [`Commands`](crate::Commands) change them,
/// and give an entity this component when it first takes part. An entity loses its links when it is
/// despawned, or the component is removed or replaced; an inserted one, even a clone, has none.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Knows;
/// world! { struct Game { components { Relation<Knows> } } }
///
/// let mut world = Game::new();
/// let [ada, bob, eve] = [(); 3].map(|()| world.spawn(()));
/// for (source, target) in [(ada, eve), (ada, bob), (bob, eve)] {
///     world.relation_mut::<Knows>().link(source, target)?;
/// }
/// assert!(world.relation::<Knows>().targets(ada).eq([eve, bob]));
///
/// world.despawn(ada)?;
/// assert!(world.relation::<Knows>().sources(eve).eq([bob]));
/// # Ok::<(), ecs::NoSuchEntity>(())
/// ```
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent, bound = "")
)]
pub struct Relation<M> {
    pub(super) node: Node,
    #[cfg_attr(feature = "serde", serde(skip))]
    marker: PhantomData<fn() -> M>,
}

#[derive(Clone, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Relation", deny_unknown_fields)
)]
pub(super) struct Node {
    pub targets: Ends<true>,
    pub sources: Ends<false>,
}

/// What the marker of a [`Relation`] asks for. A marker that does not implement this asks for neither.
///
/// ```
/// use ecs::{RelationRules, prelude::*};
///
/// struct Afflicts;
///
/// impl RelationRules for Afflicts {
///     const ONE_TARGET: bool = true;
///     const DESPAWN_SOURCES: bool = true;
/// }
///
/// world! { struct Game { components { Relation<Afflicts> } } }
///
/// let mut world = Game::new();
/// let [poison, orc] = [(); 2].map(|()| world.spawn(()));
/// world.relation_mut::<Afflicts>().link(poison, orc)?;
/// world.despawn(orc)?;
/// assert!(!world.contains(poison));
/// # Ok::<(), ecs::NoSuchEntity>(())
/// ```
pub trait RelationRules {
    /// Whether a source has at most one target, so that a new link replaces the last.
    const ONE_TARGET: bool = false;
    /// Whether despawning a target despawns its sources first, even those that have other targets.
    const DESPAWN_SOURCES: bool = false;
}

impl<W, M: RelationRules> Probe<W, Relation<M>> {
    pub const RULES: LinkRules =
        LinkRules { one_target: M::ONE_TARGET, despawn_sources: M::DESPAWN_SOURCES };
}

/// The rules of the relation marked `M` in the world `W`.
pub(super) const fn rules<W: HasComponent<Relation<M>>, M>() -> LinkRules {
    W::ENTRIES[W::INDEX].rules
}

/// No links.
impl<M> Default for Relation<M> {
    fn default() -> Self {
        Self { node: Node::default(), marker: PhantomData }
    }
}

impl<M> Clone for Relation<M> {
    fn clone(&self) -> Self {
        Self { node: self.node.clone(), marker: PhantomData }
    }
}

impl<M> PartialEq for Relation<M> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<M> Eq for Relation<M> {}

impl<M> fmt::Debug for Relation<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Node { targets, sources } = &self.node;
        f.debug_struct("Relation").field("targets", targets).field("sources", sources).finish()
    }
}

impl<M> Cells for Relation<M> {}

impl<M: 'static> Component for Relation<M> {
    type ColumnStorage = Paged;
    type Tracking = Untracked;
    type ColumnIndex = NoIndex;
    type Lifecycle = Self;
    type Options = LinkOptions;
}

impl<W: HasComponent<Self>, M: 'static> Lifecycle<W> for Relation<M> {
    const BEHAVIOUR: Behaviour<W> = Behaviour::of_links::<Self>(LinkKind::Targets, |world| {
        RelationRef::<M>::new(state(world)).validate(rules::<W, M>().one_target)
    });
    const LINKS: Option<&'static LinkTable<W>> = Some(&super::copy::table::<W, M>());
}

impl<W: HasComponent<Self>, M: 'static> Hooks<W> for Relation<M> {
    fn on_insert(world: &mut HookContext<'_, W>, entity: Entity) {
        *RelationMut::<M>::new(world.state).node(entity) = Node::default();
    }

    fn on_replace(world: &mut HookContext<'_, W>, entity: Entity) {
        Self::on_remove(world, entity);
    }

    fn on_remove(world: &mut HookContext<'_, W>, entity: Entity) {
        RelationMut::<M>::new(world.state).isolate(entity);
    }

    fn dependants(world: &W, entity: Entity, dependants: &mut Vec<Entity>) {
        if rules::<W, M>().despawn_sources {
            dependants.extend(RelationRef::<M>::new(state(world)).sources(entity));
        }
    }
}
