use super::ring::Ring;
use super::{Group, GroupsRef};
use crate::command::Commands;
use crate::entity::{Entity, NoSuchEntity};
use crate::links::column::links_of;
use crate::raw::{ColumnMut, HasComponent, Schema, WorldState};
use core::fmt;

/// Changes the groups marked `M`, at once. It comes from
/// [`World::groups_mut`](crate::World::groups_mut).
///
/// ```
/// # use ecs::prelude::*;
/// # struct Squad;
/// # world! { struct Game { components { Group<Squad> } } }
/// # let mut world = Game::new();
/// let [ada, bob, eve] = [(); 3].map(|()| world.spawn(()));
/// let mut squads = world.groups_mut::<Squad>();
/// squads.merge(ada, bob)?;
/// squads.merge(bob, eve)?;
/// squads.leave(bob);
/// assert!(squads.as_read_only().members(ada).eq([ada, eve]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GroupsMut<'w, M> {
    links: ColumnMut<'w, Group<M>>,
    /// The clock of the links' entry, from which new groups take their labels.
    clock: &'w mut u64,
}

impl<'w, M: 'static> GroupsMut<'w, M> {
    pub(crate) fn new<W: HasComponent<Group<M>>>(state: &'w mut WorldState<W>) -> Self {
        let WorldState { store, entities, clock, transient_clock, .. } = state;
        let clock = if W::ENTRIES[W::INDEX].transient { transient_clock } else { clock };
        Self { links: store.column_mut(entities, *clock, true), clock }
    }

    /// The same groups, to read them.
    #[inline]
    #[must_use]
    pub fn as_read_only(&self) -> GroupsRef<'_, M> {
        GroupsRef { links: self.links.shared() }
    }

    /// Makes one group of those of `a` and `b`, in time proportional to the smaller. If they are
    /// together already, nothing changes.
    ///
    /// # Errors
    /// If either is dead.
    pub fn merge(&mut self, a: Entity, b: Entity) -> Result<(), NoSuchEntity> {
        let groups = self.as_read_only();
        groups.links.entities.slot(a)?;
        groups.links.entities.slot(b)?;
        if groups.together(a, b) {
            return Ok(());
        }
        let b_is_larger = {
            let mut rest_of_b = groups.members(b);
            groups.members(a).all(|_| rest_of_b.next().is_some()) && rest_of_b.next().is_some()
        };
        let (large, small) = if b_is_larger { (b, a) } else { (a, b) };

        let label = groups.ring(large).map(|ring| ring.label).unwrap_or_else(|| {
            *self.clock += 1;
            *self.clock - 1
        });
        let [large_last, small_last] = [large, small].map(|entity| {
            let alone = Ring { previous: entity, next: entity, label };
            self.ring(entity).get_or_insert(alone).previous
        });
        let mut member = small;
        while let Some(ring) = self.ring(member).as_mut().filter(|ring| ring.label != label) {
            ring.label = label;
            member = ring.next;
        }
        self.join(large_last, small);
        self.join(small_last, large);
        Ok(())
    }

    /// Makes the entity a group of one, in constant time. A dead id changes nothing.
    pub fn leave(&mut self, entity: Entity) {
        let Some(Ring { previous, next, .. }) = self.as_read_only().ring(entity) else { return };
        *self.ring(entity) = None;
        if previous == next {
            *self.ring(next) = None;
        } else {
            self.join(previous, next);
        }
    }

    fn join(&mut self, left: Entity, right: Entity) {
        self.ring(left).iter_mut().for_each(|ring| ring.next = right);
        self.ring(right).iter_mut().for_each(|ring| ring.previous = left);
    }

    #[inline]
    pub(super) fn ring(&mut self, entity: Entity) -> &mut Option<Ring> {
        &mut links_of(&mut self.links, entity).ring
    }
}

impl<M> fmt::Debug for GroupsMut<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GroupsMut").finish_non_exhaustive()
    }
}

impl<W: Schema> Commands<'_, W> {
    /// Queues [`GroupsMut::merge`] among the groups marked `M`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Squad;
    /// # world! { struct Game { components { Group<Squad> } } }
    /// # let mut world = Game::new();
    /// let [ada, bob] = [(); 2].map(|()| world.spawn(()));
    /// world.run(|mut commands: Commands<Game>| commands.merge::<Squad>(ada, bob));
    /// assert!(world.groups::<Squad>().together(ada, bob));
    /// ```
    pub fn merge<M: 'static>(&mut self, a: Entity, b: Entity)
    where
        W: HasComponent<Group<M>>,
    {
        // A dead id skips the command, as it does any other.
        self.record(move |state| _ = GroupsMut::<M>::new(state).merge(a, b));
    }

    /// Queues [`GroupsMut::leave`] among the groups marked `M`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Squad;
    /// # world! { struct Game { components { Group<Squad> } } }
    /// # let mut world = Game::new();
    /// let [ada, bob] = [(); 2].map(|()| world.spawn(()));
    /// world.groups_mut::<Squad>().merge(ada, bob)?;
    /// world.run(|mut commands: Commands<Game>| commands.leave::<Squad>(bob));
    /// assert!(!world.groups::<Squad>().together(ada, bob));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn leave<M: 'static>(&mut self, entity: Entity)
    where
        W: HasComponent<Group<M>>,
    {
        self.record(move |state| GroupsMut::<M>::new(state).leave(entity));
    }
}
