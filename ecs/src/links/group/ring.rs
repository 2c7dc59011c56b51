use super::{GroupsMut, GroupsRef};
use crate::entity::Entity;
use crate::raw::{HasComponent, state};
use crate::schema::{
    Behaviour, Component, Lifecycle, LinkKind, LinkOptions, LinkTable, NoIndex, Paged, Untracked,
};
use crate::world::{HookContext, Hooks};
use core::fmt;
use core::marker::PhantomData;

/// An entity's place among the groups marked `M`. List `Group<M>` among a world's components, with
/// any type as the marker, to let its entities form such groups.
///
/// Every entity starts as a group of one. [`World::groups`](crate::World::groups) and the parameter
/// [`GroupsRef`] read them; [`World::groups_mut`](crate::World::groups_mut) and
/// [`Commands`](crate::Commands) change them, and give an entity this component when it first
/// merges. An entity leaves its group when it is despawned, or the component is removed or
/// replaced; an inserted one, even a clone, always starts alone.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Squad;
/// world! { struct Game { components { Group<Squad> } } }
///
/// let mut world = Game::new();
/// let [a, b, c] = [(); 3].map(|()| world.spawn(()));
/// world.groups_mut::<Squad>().merge(a, b)?;
/// world.groups_mut::<Squad>().merge(b, c)?;
/// world.despawn(b)?;
/// assert!(world.groups::<Squad>().members(a).eq([a, c]));
/// # Ok::<(), ecs::NoSuchEntity>(())
/// ```
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent, bound = "")
)]
pub struct Group<M> {
    /// `None` in a group of one.
    pub(super) ring: Option<Ring>,
    #[cfg_attr(feature = "serde", serde(skip))]
    marker: PhantomData<fn() -> M>,
}

/// A link in a circular list of two or more.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(super) struct Ring {
    pub previous: Entity,
    pub next: Entity,
    /// The same for all of one group, and for no other. It is the tick at which the group formed,
    /// so it does not depend on any member staying.
    pub label: u64,
}

/// A group of one.
impl<M> Default for Group<M> {
    fn default() -> Self {
        Self { ring: None, marker: PhantomData }
    }
}

impl<M> Clone for Group<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Group<M> {}

impl<M> PartialEq for Group<M> {
    fn eq(&self, other: &Self) -> bool {
        self.ring == other.ring
    }
}

impl<M> Eq for Group<M> {}

impl<M> fmt::Debug for Group<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.ring {
            Some(ring) => ring.fmt(f),
            None => f.write_str("Alone"),
        }
    }
}

impl<M: 'static> Component for Group<M> {
    type ColumnStorage = Paged;
    type Tracking = Untracked;
    type ColumnIndex = NoIndex;
    type Lifecycle = Self;
    type Options = LinkOptions;
}

impl<W: HasComponent<Self>, M: 'static> Lifecycle<W> for Group<M> {
    const BEHAVIOUR: Behaviour<W> = Behaviour::of_links::<Self>(LinkKind::Groups, |world| {
        GroupsRef::<M>::new(state(world)).validate(state(world).clock)
    });
    const LINKS: Option<&'static LinkTable<W>> = Some(&super::copy::table::<W, M>());
}

impl<W: HasComponent<Self>, M: 'static> Hooks<W> for Group<M> {
    fn on_insert(world: &mut HookContext<'_, W>, entity: Entity) {
        *GroupsMut::<M>::new(world.state).ring(entity) = None;
    }

    fn on_replace(world: &mut HookContext<'_, W>, entity: Entity) {
        Self::on_remove(world, entity);
    }

    fn on_remove(world: &mut HookContext<'_, W>, entity: Entity) {
        GroupsMut::<M>::new(world.state).leave(entity);
    }
}
