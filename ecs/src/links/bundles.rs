//! Children and links as parts of bundles.

use super::relation::link_or_despawn;
use super::tree::settle;
use super::{Group, GroupsMut, Relation, RelationMut, Tree, TreeMut};
use crate::entity::{Entity, Slot};
use crate::raw::{Applied, Extra, HasComponent, Schema, WorldState, state_mut};
use crate::world::{Bundle, Checked, ExtraPart};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

/// A part of a bundle that gives its entity children in the tree marked `M`, each with a bundle `B`. It comes from
/// [`Tree::child`] or [`Tree::children`].
///
/// They are appended in the order of the bundle, after any that the entity has. Each is spawned after its parent's hooks have
/// run, and is in the tree when its own do. Observers run once they all exist.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Scene;
/// type Node = Tree<Scene>;
/// #[derive(Component)] struct Name(&'static str);
/// world! { struct Game { components { Name, Node } } }
///
/// let mut world = Game::new();
/// let ship = world.spawn((
///     Name("ship"),
///     Node::child((Name("turret"), Node::child(Name("barrel")))),
///     Node::children(["port", "starboard"].map(Name)),
/// ));
/// let names = world.tree::<Scene>().descendants(ship).map(|part| world.get::<Name>(part).unwrap().0);
/// assert!(names.eq(["turret", "barrel", "port", "starboard"]));
/// ```
pub struct Children<M, B>(Vec<B>, PhantomData<fn() -> M>);

/// A part of a bundle that links its entity to another, before any hook runs. `L` is the tree, the relation or the grouping.
/// It comes from [`Tree::child_of`], [`Relation::to`] or [`Group::with`].
///
/// A dead id or a cycle has the effect that it has on the same link made by [`Commands`](crate::Commands).
///
/// ```
/// use ecs::prelude::*;
///
/// struct Scene;
/// struct Hunts;
/// struct Pack;
/// world! { struct Game { components { Tree<Scene>, Relation<Hunts>, Group<Pack> } } }
///
/// let mut world = Game::new();
/// let [forest, deer, leader] = [(); 3].map(|()| world.spawn(()));
/// let wolf = world.spawn((Tree::<Scene>::child_of(forest), Relation::<Hunts>::to(deer), Group::<Pack>::with(leader)));
/// assert_eq!(world.tree::<Scene>().parent(wolf), Some(forest));
/// assert!(world.relation::<Hunts>().contains(wolf, deer) && world.groups::<Pack>().together(wolf, leader));
/// ```
pub struct Link<L>(Entity, PhantomData<fn() -> L>);

impl<M> Tree<M> {
    /// One [child](Children), as a part of a bundle.
    pub fn child<B: Bundle>(bundle: B) -> Children<M, B> {
        Self::children([bundle])
    }

    /// A [child](Children) for each of these bundles.
    pub fn children<B: Bundle>(bundles: impl IntoIterator<Item = B>) -> Children<M, B> {
        Children(bundles.into_iter().collect(), PhantomData)
    }

    /// A [part of a bundle](Link) that makes its entity the last child of `parent`.
    #[must_use]
    pub fn child_of(parent: Entity) -> Link<Self> {
        Link(parent, PhantomData)
    }
}

impl<M> Relation<M> {
    /// A [part of a bundle](Link) that links its entity to `target`.
    #[must_use]
    pub fn to(target: Entity) -> Link<Self> {
        Link(target, PhantomData)
    }
}

impl<M> Group<M> {
    /// A [part of a bundle](Link) that merges its entity's group with that of `member`.
    #[must_use]
    pub fn with(member: Entity) -> Link<Self> {
        Link(member, PhantomData)
    }
}

/// A component that links entities in the world `W`.
pub trait Linking<W>: 'static {
    /// It runs no hook. What else has to be done, it queues.
    fn link(world: &mut W, entity: Entity, other: Entity);
}

impl<W: HasComponent<Self>, M: 'static> Linking<W> for Tree<M> {
    fn link(world: &mut W, child: Entity, parent: Entity) {
        let state = state_mut(world);
        if let result @ Err(_) = TreeMut::<M>::new(state).append(parent, child) {
            state
                .queue
                .commands
                .push(0, (), move |state, (), ()| settle(state, result, child, true));
        }
    }
}

impl<W: HasComponent<Self>, M: 'static> Linking<W> for Relation<M> {
    fn link(world: &mut W, source: Entity, target: Entity) {
        let state = state_mut(world);
        if RelationMut::<M>::new(state).link(source, target).is_err() {
            state.queue.commands.push(0, (), move |state, (), ()| {
                link_or_despawn::<W, M>(state, source, target);
                Applied::Done
            });
        }
    }
}

impl<W: HasComponent<Self>, M: 'static> Linking<W> for Group<M> {
    fn link(world: &mut W, entity: Entity, member: Entity) {
        _ = GroupsMut::<M>::new(state_mut(world)).merge(member, entity);
    }
}

impl<L> Bundle for Link<L> {
    type Parts = Extra<Self, ()>;

    fn into_parts(self) -> Self::Parts {
        Extra(self, ())
    }

    fn from_bundle_parts(parts: Self::Parts) -> Self {
        parts.0
    }
}

impl<W: Schema, L: Linking<W>> ExtraPart<W, ()> for Link<L> {
    fn attach(self, (): (), state: &mut WorldState<W>, _: Slot) {
        state.pending.links.push((L::link, self.0));
    }
}

/// The kind of part that `Children<M, B>` is.
pub struct ChildrenPart<M, B>(PhantomData<fn() -> (M, B)>);

impl<M, B: Bundle> Bundle for Children<M, B> {
    type Parts = Extra<ChildrenPart<M, B>, Vec<B::Parts>>;

    fn into_parts(self) -> Self::Parts {
        Extra(ChildrenPart(PhantomData), self.0.into_iter().map(B::into_parts).collect())
    }

    fn from_bundle_parts(parts: Self::Parts) -> Self {
        Self(parts.1.into_iter().map(B::from_bundle_parts).collect(), PhantomData)
    }
}

impl<W, M: 'static, B: 'static, P> ExtraPart<W, Vec<P>> for ChildrenPart<M, B>
where
    W: HasComponent<Tree<M>>,
    P: Checked<W, B>,
{
    // By way of the queue, any depth of children fits the stack.
    fn attach(self, children: Vec<P>, state: &mut WorldState<W>, slot: Slot) {
        let parent = state.entities.id(slot);
        state.queue.commands.push(0, children, move |state, (), children| {
            // A hook's command may have despawned the parent.
            if state.entities.contains(parent) {
                for child in children {
                    state.spawn_queuing((Tree::<M>::child_of(parent).into_parts(), child));
                }
            }
            Applied::Done
        });
    }
}

impl<M, B: Clone> Clone for Children<M, B> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<M, B: fmt::Debug> fmt::Debug for Children<M, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Children").field(&self.0).finish()
    }
}

impl<L> Clone for Link<L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L> Copy for Link<L> {}

impl<L> fmt::Debug for Link<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Link").field(&self.0).finish()
    }
}

/// Taking a bundle that has a link:
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// world! { struct Game { components { Tree<()> } } }
/// _ = Game::new().take::<ecs::Link<Tree<()>>>(Entity::PLACEHOLDER);
/// ```
#[cfg(doctest)]
struct Refused;
