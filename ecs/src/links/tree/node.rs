use super::{TreeMut, TreeRef};
use crate::entity::Entity;
use crate::raw::{EntryInfo, HasComponent, Schema, Through, state};
use crate::schema::{
    Behaviour, Component, Lifecycle, LinkKind, LinkOptions, LinkTable, NoIndex, Paged, Track,
};
use crate::world::{HookContext, Hooks};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

/// An entity's place in the tree marked `M`. List `Tree<M>` among a world's components, with any
/// type as the marker, to give the world such a tree.
///
/// [`World::tree`](crate::World::tree) and the parameter [`TreeRef`] read it.
/// [`World::tree_mut`](crate::World::tree_mut) and [`Commands`](crate::Commands) change it, and give
/// an entity this component when it first takes part. Despawning an entity despawns all that is
/// below it, children first.
///
/// `Changed<Tree<M>>` matches the entities that have been attached, moved or detached, and not their
/// neighbours; a despawn or a removal shows in `Removed<Tree<M>>`. Removing or replacing the
/// component detaches the entity and its children; an inserted one, even a clone, always starts unlinked.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Scene;
/// world! { struct Game { components { Tree<Scene> } } }
///
/// let mut world = Game::new();
/// let [ship, turret, barrel] = [(); 3].map(|()| world.spawn(()));
/// world.tree_mut::<Scene>().append(ship, turret)?;
/// world.tree_mut::<Scene>().append(turret, barrel)?;
/// assert!(world.tree::<Scene>().descendants(ship).eq([turret, barrel]));
///
/// world.despawn(ship)?;
/// assert!(world.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent, bound = "")
)]
pub struct Tree<M> {
    pub(super) node: Node,
    #[cfg_attr(feature = "serde", serde(skip))]
    marker: PhantomData<fn() -> M>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "super::saved::SavedNode")
)]
pub(super) struct Node {
    pub parent: Option<Entity>,
    pub first_child: Option<Entity>,
    pub last_child: Option<Entity>,
    pub previous: Option<Entity>,
    pub next: Option<Entity>,
}

impl<M> Tree<M> {
    /// The entity's parent.
    #[inline]
    #[must_use]
    pub fn parent(&self) -> Option<Entity> {
        self.node.parent
    }
}

impl<W: Schema> EntryInfo<W> {
    /// For an event that climbs the tree marked `M`.
    #[must_use]
    pub const fn climbs<M: 'static>(self) -> Self
    where
        W: HasComponent<Tree<M>>,
    {
        Self {
            parent: Some(Through {
                column: W::INDEX,
                call: |world, entity| TreeRef::<M>::new(state(world)).parent(entity),
            }),
            ..self
        }
    }
}

/// A root without children.
impl<M> Default for Tree<M> {
    fn default() -> Self {
        Self { node: Node::default(), marker: PhantomData }
    }
}

impl<M> Clone for Tree<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Tree<M> {}

impl<M> PartialEq for Tree<M> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<M> Eq for Tree<M> {}

impl<M> fmt::Debug for Tree<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Node { parent, first_child, last_child, previous, next } = &self.node;
        f.debug_struct("Tree")
            .field("parent", parent)
            .field("first_child", first_child)
            .field("last_child", last_child)
            .field("previous", previous)
            .field("next", next)
            .finish()
    }
}

impl<M: 'static> Component for Tree<M> {
    type ColumnStorage = Paged;
    type Tracking = Track;
    type ColumnIndex = NoIndex;
    type Lifecycle = Self;
    type Options = LinkOptions;
}

impl<W: HasComponent<Self>, M: 'static> Lifecycle<W> for Tree<M> {
    const BEHAVIOUR: Behaviour<W> = Behaviour::of_links::<Self>(LinkKind::Children, |world| {
        TreeRef::<M>::new(state(world)).validate()
    });
    const LINKS: Option<&'static LinkTable<W>> = Some(&super::copy::table::<W, M>());
}

impl<W: HasComponent<Self>, M: 'static> Hooks<W> for Tree<M> {
    fn on_insert(world: &mut HookContext<'_, W>, entity: Entity) {
        *TreeMut::<M>::new(world.state).node(entity) = Node::default();
    }

    fn on_replace(world: &mut HookContext<'_, W>, entity: Entity) {
        Self::on_remove(world, entity);
    }

    fn on_remove(world: &mut HookContext<'_, W>, entity: Entity) {
        let mut tree = TreeMut::<M>::new(world.state);
        tree.detach(entity);
        while let Some(child) = tree.node(entity).first_child {
            tree.detach(child);
        }
    }

    fn dependants(world: &W, entity: Entity, dependants: &mut Vec<Entity>) {
        dependants.extend(TreeRef::<M>::new(state(world)).children(entity));
    }
}
