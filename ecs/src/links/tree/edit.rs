use super::node::Node;
use super::{Tree, TreeRef};
use crate::entity::{Entity, NoSuchEntity};
use crate::links::column::links_of;
use crate::raw::{ColumnMut, HasComponent, WorldState};
use alloc::vec::Vec;
use core::fmt;

/// Changes the tree marked `M`, at once. It comes from
/// [`World::tree_mut`](crate::World::tree_mut).
///
/// Each method that attaches a child first takes it, with all that is below it, from where it was.
/// A method that fails changes nothing. Sorting, which reads components, is
/// [`World::sort_children_by`](crate::World::sort_children_by).
///
/// ```
/// # use ecs::prelude::*;
/// # struct Scene;
/// # world! { struct Game { components { Tree<Scene> } } }
/// # let mut world = Game::new();
/// let [ship, bow, mast, stern] = [(); 4].map(|()| world.spawn(()));
/// let mut scene = world.tree_mut::<Scene>();
/// scene.append(ship, stern)?;
/// scene.prepend(ship, bow)?;
/// scene.insert_after(bow, mast)?;
/// assert!(scene.as_read_only().children(ship).eq([bow, mast, stern]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TreeMut<'w, M> {
    links: ColumnMut<'w, Tree<M>>,
}

impl<'w, M: 'static> TreeMut<'w, M> {
    pub(crate) fn new<W: HasComponent<Tree<M>>>(state: &'w mut WorldState<W>) -> Self {
        Self { links: state.column_mut() }
    }

    /// The same tree, to read it.
    #[inline]
    #[must_use]
    pub fn as_read_only(&self) -> TreeRef<'_, M> {
        TreeRef { links: self.links.shared() }
    }

    /// Makes `child` the last child of `parent`.
    ///
    /// # Errors
    /// If either is dead, or `parent` is `child` or below it.
    pub fn append(&mut self, parent: Entity, child: Entity) -> Result<(), TreeError> {
        self.take(parent, child)?;
        let last = self.node(parent).last_child;
        self.link(parent, last, child, None);
        Ok(())
    }

    /// Makes `child` the first child of `parent`.
    ///
    /// # Errors
    /// If either is dead, or `parent` is `child` or below it.
    pub fn prepend(&mut self, parent: Entity, child: Entity) -> Result<(), TreeError> {
        self.take(parent, child)?;
        let first = self.node(parent).first_child;
        self.link(parent, None, child, first);
        Ok(())
    }

    /// Puts `child` just before `sibling`. If they are the same, it stays where it is.
    ///
    /// # Errors
    /// If either is dead, or `sibling` is a root or is below `child`.
    pub fn insert_before(&mut self, sibling: Entity, child: Entity) -> Result<(), TreeError> {
        let parent = self.parent_of(sibling, child)?;
        if sibling != child {
            self.take(parent, child)?;
            let previous = self.node(sibling).previous;
            self.link(parent, previous, child, Some(sibling));
        }
        Ok(())
    }

    /// Puts `child` just after `sibling`. If they are the same, it stays where it is.
    ///
    /// # Errors
    /// If either is dead, or `sibling` is a root or is below `child`.
    pub fn insert_after(&mut self, sibling: Entity, child: Entity) -> Result<(), TreeError> {
        let parent = self.parent_of(sibling, child)?;
        if sibling != child {
            self.take(parent, child)?;
            let next = self.node(sibling).next;
            self.link(parent, Some(sibling), child, next);
        }
        Ok(())
    }

    /// Makes `child` a root, in constant time. Returns the parent that it had.
    pub fn detach(&mut self, child: Entity) -> Option<Entity> {
        let Node { parent, previous, next, .. } = self.as_read_only().node(child);
        self.join(parent?, previous, next);
        let node = self.moved(child);
        (node.parent, node.previous, node.next) = (None, None, None);
        parent
    }

    /// Puts the children of `parent` in the given order, and marks those that change place.
    pub(crate) fn reorder(&mut self, parent: Entity, order: &[Entity]) {
        let before = self.as_read_only().children(parent).zip(order);
        let moved: Vec<Entity> =
            before.filter(|(old, new)| old != *new).map(|(old, _)| old).collect();
        if moved.is_empty() {
            return;
        }
        let mut previous = None;
        for child in order.iter().copied().map(Some).chain([None]) {
            self.join(parent, previous, child);
            previous = child;
        }
        moved.into_iter().for_each(|child| _ = self.moved(child));
    }

    /// The parent that `child` would get beside `sibling`.
    fn parent_of(&self, sibling: Entity, child: Entity) -> Result<Entity, TreeError> {
        self.links.entities().slot(sibling)?;
        self.links.entities().slot(child)?;
        self.as_read_only().parent(sibling).ok_or(TreeError::NoParent(sibling))
    }

    /// Checks that `child` may go below `parent`, and detaches it.
    fn take(&mut self, parent: Entity, child: Entity) -> Result<(), TreeError> {
        let tree = self.as_read_only();
        tree.links.entities.slot(parent)?;
        tree.links.entities.slot(child)?;
        // An ancestor `n` levels up has at least `n` descendants, so the search can end with the
        // shorter of the two walks. That keeps it short whichever end a chain is built from.
        let mut search = tree.descendants(child).zip(tree.ancestors(parent));
        if parent == child || search.any(|(_, ancestor)| ancestor == child) {
            return Err(TreeError::Cycle { parent, child });
        }
        drop(search);
        self.detach(child);
        Ok(())
    }

    fn link(
        &mut self,
        parent: Entity,
        previous: Option<Entity>,
        child: Entity,
        next: Option<Entity>,
    ) {
        self.moved(child).parent = Some(parent);
        self.join(parent, previous, Some(child));
        self.join(parent, Some(child), next);
    }

    /// Makes two children of `parent` neighbours. `None` stands for an end of the list.
    fn join(&mut self, parent: Entity, left: Option<Entity>, right: Option<Entity>) {
        match left {
            Some(left) => self.node(left).next = right,
            None => self.node(parent).first_child = right,
        }
        match right {
            Some(right) => self.node(right).previous = left,
            None => self.node(parent).last_child = left,
        }
    }

    /// The links of an entity that stays where it is, so that writing them is no change.
    #[inline]
    pub(super) fn node(&mut self, entity: Entity) -> &mut Node {
        &mut links_of(&mut self.links, entity).unmarked().node
    }

    /// The links of an entity that moves.
    #[inline]
    fn moved(&mut self, entity: Entity) -> &mut Node {
        &mut links_of(&mut self.links, entity).into_inner().node
    }
}

impl<M> fmt::Debug for TreeMut<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeMut").finish_non_exhaustive()
    }
}

/// Why a tree was left unchanged.
///
/// ```
/// # use ecs::prelude::*;
/// # struct Scene;
/// # world! { struct Game { components { Tree<Scene> } } }
/// # let mut world = Game::new();
/// # use ecs::TreeError;
/// let [ship, gun] = [(); 2].map(|()| world.spawn(()));
/// let mut scene = world.tree_mut::<Scene>();
/// scene.append(ship, gun)?;
/// assert_eq!(scene.append(gun, ship), Err(TreeError::Cycle { parent: gun, child: ship }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum TreeError {
    /// The id is not alive.
    NoSuchEntity(Entity),
    /// The entity would be below itself.
    Cycle {
        /// The would-be parent, which is `child` or below it.
        parent: Entity,
        /// The entity that was to move.
        child: Entity,
    },
    /// The entity is a root, so nothing can be its sibling.
    NoParent(Entity),
}

impl From<NoSuchEntity> for TreeError {
    fn from(NoSuchEntity(entity): NoSuchEntity) -> Self {
        Self::NoSuchEntity(entity)
    }
}

impl fmt::Display for TreeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoSuchEntity(entity) => NoSuchEntity(entity).fmt(f),
            Self::Cycle { parent, child } => {
                write!(f, "making {parent} the parent of {child} would form a cycle")
            }
            Self::NoParent(entity) => {
                write!(f, "entity {entity} has no parent, and so no siblings")
            }
        }
    }
}

impl core::error::Error for TreeError {}
