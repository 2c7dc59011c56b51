use super::Group;
use super::ring::Ring;
use crate::bits::BitSet;
use crate::entity::Entity;
use crate::links::column::links_param;
use crate::query::Query;
use crate::raw::{ColumnRef, HasComponent, WorldState};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use core::fmt;
use core::iter::{FusedIterator, successors};

/// Reads the groups marked `M`. It comes from [`World::groups`](crate::World::groups), or is a
/// system's parameter.
///
/// ```
/// # use ecs::prelude::*;
/// # struct Squad;
/// # world! { struct Game { components { Group<Squad> } } }
/// # let mut world = Game::new();
/// let [ada, bob, eve] = [(); 3].map(|()| world.spawn(()));
/// world.groups_mut::<Squad>().merge(ada, bob)?;
/// world.run(|squads: GroupsRef<Squad>| {
///     assert!(squads.together(ada, bob));
///     assert!(squads.members(eve).eq([eve]));
/// });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GroupsRef<'w, M> {
    pub(super) links: ColumnRef<'w, Group<M>>,
}

links_param!(GroupsRef, Group);

impl<'w, M: 'static> GroupsRef<'w, M> {
    pub(crate) fn new<W: HasComponent<Group<M>>>(state: &'w WorldState<W>) -> Self {
        Self { links: state.column() }
    }

    #[inline]
    pub(super) fn ring(self, entity: Entity) -> Option<Ring> {
        self.links.get(entity)?.ring
    }

    /// The entity, and then the rest of its group. There is none for a dead id.
    pub fn members(self, entity: Entity) -> impl FusedIterator<Item = Entity> + Clone {
        let next = move |&member: &Entity| Some(self.ring(member)?.next).filter(|&e| e != entity);
        successors(self.links.entities.contains(entity).then_some(entity), next)
    }

    /// Whether the two are alive and in one group. It takes constant time.
    #[inline]
    #[must_use]
    pub fn together(self, a: Entity, b: Entity) -> bool {
        match (self.ring(a), self.ring(b)) {
            (Some(a), Some(b)) => a.label == b.label,
            _ => a == b && self.links.entities.contains(a),
        }
    }

    /// Checks links that came from a snapshot whose clock reads `now`.
    pub(super) fn validate(self, now: u64) -> Result<(), String> {
        let rings = || {
            Query::of_column(self.links)
                .into_iter()
                .filter_map(|(entity, group)| Some((entity, group.ring?)))
        };
        for (entity, Ring { next, label, .. }) in rings() {
            let agrees = |after: Ring| after.previous == entity && after.label == label;
            if next == entity || !self.ring(next).is_some_and(agrees) {
                return Err(format!("the link from {entity} to {next} is not part of a ring"));
            }
            if label == 0 {
                return Err(format!("the label of {entity} is 0, and the clock starts at 1"));
            }
            if label >= now {
                return Err(format!("the label {label} of {entity} is not before the clock"));
            }
        }
        let (mut seen, mut labels) = (BitSet::EMPTY, BTreeSet::new());
        for (entity, Ring { label, .. }) in rings() {
            if !seen.contains(entity.index() as usize) {
                if !labels.insert(label) {
                    return Err(format!("the group of {entity} shares its label with another"));
                }
                self.members(entity).for_each(|member| _ = seen.insert(member.index() as usize));
            }
        }
        Ok(())
    }
}

impl<M> fmt::Debug for GroupsRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GroupsRef").finish_non_exhaustive()
    }
}
