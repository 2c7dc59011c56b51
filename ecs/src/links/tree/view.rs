use super::Tree;
use super::node::Node;
use crate::entity::Entity;
use crate::links::column::links_param;
use crate::query::Query;
use crate::raw::{ColumnRef, HasComponent, WorldState};
use core::fmt;
use core::iter::{FusedIterator, successors};

/// Reads the tree marked `M`. It comes from [`World::tree`](crate::World::tree), or is a system's
/// parameter.
///
/// An entity that is dead or has never taken part has no parent, children or siblings. No method
/// recurses.
///
/// ```
/// # use ecs::prelude::*;
/// # struct Scene;
/// # world! { struct Game { components { Tree<Scene> } } }
/// # let mut world = Game::new();
/// let [ship, turret, barrel] = [(); 3].map(|()| world.spawn(()));
/// world.tree_mut::<Scene>().append(ship, turret)?;
/// world.tree_mut::<Scene>().append(turret, barrel)?;
///
/// let root = world.run(|scene: TreeRef<Scene>| scene.ancestors(barrel).last());
/// assert_eq!(root, Some(ship));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TreeRef<'w, M> {
    pub(super) links: ColumnRef<'w, Tree<M>>,
}

links_param!(TreeRef, Tree);

impl<'w, M: 'static> TreeRef<'w, M> {
    pub(crate) fn new<W: HasComponent<Tree<M>>>(state: &'w WorldState<W>) -> Self {
        Self { links: state.column() }
    }

    #[inline]
    pub(super) fn node(self, entity: Entity) -> Node {
        self.links.get(entity).map_or_else(Node::default, |tree| tree.node)
    }

    /// The entity's parent.
    #[inline]
    #[must_use]
    pub fn parent(self, entity: Entity) -> Option<Entity> {
        self.node(entity).parent
    }

    /// The entity's first child.
    #[inline]
    #[must_use]
    pub fn first_child(self, entity: Entity) -> Option<Entity> {
        self.node(entity).first_child
    }

    /// The entity's last child.
    #[inline]
    #[must_use]
    pub fn last_child(self, entity: Entity) -> Option<Entity> {
        self.node(entity).last_child
    }

    /// The child of the entity's parent that comes after it.
    #[inline]
    #[must_use]
    pub fn next_sibling(self, entity: Entity) -> Option<Entity> {
        self.node(entity).next
    }

    /// The child of the entity's parent that comes before it.
    #[inline]
    #[must_use]
    pub fn previous_sibling(self, entity: Entity) -> Option<Entity> {
        self.node(entity).previous
    }

    /// The entity's children, in order, from either end.
    pub fn children(
        self,
        entity: Entity,
    ) -> impl DoubleEndedIterator<Item = Entity> + FusedIterator + Clone {
        let node = self.node(entity);
        Children { tree: self, ends: node.first_child.zip(node.last_child) }
    }

    /// The entity's parent, that one's parent, and so on to the root.
    pub fn ancestors(self, entity: Entity) -> impl FusedIterator<Item = Entity> + Clone {
        successors(self.parent(entity), move |&ancestor| self.parent(ancestor))
    }

    /// All that is below the entity, each before its children.
    pub fn descendants(self, entity: Entity) -> impl FusedIterator<Item = Entity> + Clone {
        let next =
            move |&last: &Entity| self.first_child(last).or_else(|| self.after(last, entity));
        successors(self.first_child(entity), next)
    }

    /// The entity, and then its [`descendants`](Self::descendants). There is none for a dead id.
    pub fn subtree(self, entity: Entity) -> impl FusedIterator<Item = Entity> + Clone {
        let itself = self.links.entities.contains(entity).then_some(entity);
        itself.into_iter().chain(self.descendants(entity))
    }

    /// What follows the subtree of `entity` in a pre-order walk of the subtree of `top`.
    #[inline]
    pub(super) fn after(self, mut entity: Entity, top: Entity) -> Option<Entity> {
        while entity != top {
            match self.node(entity) {
                Node { next: Some(next), .. } => return Some(next),
                Node { parent, .. } => entity = parent?,
            }
        }
        None
    }

    /// All that is below the entity, each after its children.
    pub fn descendants_post_order(
        self,
        entity: Entity,
    ) -> impl FusedIterator<Item = Entity> + Clone {
        let first_leaf = move |top| successors(Some(top), |&e| self.first_child(e)).last();
        successors(self.first_child(entity).and_then(first_leaf), move |&last| {
            match self.node(last) {
                Node { next: Some(next), .. } => first_leaf(next),
                Node { parent, .. } => parent.filter(|&parent| parent != entity),
            }
        })
    }

    /// The entities that have a [`Tree<M>`] and no parent.
    pub fn roots(self) -> impl Iterator<Item = Entity> {
        Query::of_column(self.links)
            .into_iter()
            .filter(|(_, tree)| tree.parent().is_none())
            .map(|(entity, _)| entity)
    }
}

impl<M> fmt::Debug for TreeRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeRef").field("nodes", &self.links.directory().len()).finish()
    }
}

struct Children<'w, M> {
    tree: TreeRef<'w, M>,
    /// The first and the last of those that are left.
    ends: Option<(Entity, Entity)>,
}

impl<M> Clone for Children<'_, M> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<M: 'static> Iterator for Children<'_, M> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        let (first, last) = self.ends?;
        self.ends = self.tree.next_sibling(first).filter(|_| first != last).zip(Some(last));
        Some(first)
    }
}

impl<M: 'static> DoubleEndedIterator for Children<'_, M> {
    #[inline]
    fn next_back(&mut self) -> Option<Entity> {
        let (first, last) = self.ends?;
        self.ends = Some(first).zip(self.tree.previous_sibling(last).filter(|_| first != last));
        Some(last)
    }
}

impl<M: 'static> FusedIterator for Children<'_, M> {}
