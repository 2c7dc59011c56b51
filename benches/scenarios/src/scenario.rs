use crate::{Ecs, Frames, Value, Vec3, interleaved_kinds, shuffled};
use harness::{Case, building, consuming, steady, with_reset};

pub const SMALL: usize = 10_000;
pub const MEDIUM: usize = 100_000;
pub const LARGE: usize = 1_000_000;
/// Entities of each of the 26 kinds in [`Scenario::IterFragmented`].
pub const PER_FRAGMENT: usize = 20;

/// A workload. A body is an entity with Transform, Position, Rotation and Velocity.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scenario {
    SpawnBatch,
    SpawnEach,
    /// Moves this many bodies.
    Iter(usize),
    IterFragmented,
    IterInterleaved,
    AddRemove,
    GetRandom,
    Despawn,
    Frame,
    /// Spawns `LARGE` entities with Position and Velocity, one by one.
    Memory,
}

impl Scenario {
    /// Whether the measured work includes a loop over a query.
    pub fn iterates(self) -> bool {
        use Scenario::*;
        matches!(self, Iter(_) | IterFragmented | IterInterleaved | Frame)
    }

    /// The scenario as the library `E` runs it.
    pub fn case<E: Ecs>(self) -> Case {
        let movement = |world: E| steady(world, E::integrate, E::marks);
        match self {
            Self::SpawnBatch => {
                building(move || self.world(|w: &mut E| w.spawn_body_batch(SMALL)), E::marks)
            }
            Self::SpawnEach => {
                building(move || self.world(|w: &mut E| w.spawn_bodies(SMALL, drop)), E::marks)
            }
            Self::Iter(count) => movement(self.world(|w: &mut E| w.spawn_body_batch(count))),
            Self::IterFragmented => steady(self.world(E::spawn_fragments), E::relax, E::marks),
            Self::IterInterleaved => movement(self.world(interleave)),
            Self::AddRemove => add_remove::<E>(self.bodies(SMALL)),
            Self::GetRandom => look_up::<E>(self.shuffled_bodies(MEDIUM)),
            Self::Despawn => consuming(
                move || self.shuffled_bodies::<E>(SMALL),
                |(world, ids)| world.despawn_each(ids.iter().copied()),
                |(world, _)| world.marks(),
            ),
            Self::Frame => {
                with_reset(Frames::<E>::new(MEDIUM), Frames::plan, Frames::run, Frames::checksum)
            }
            Self::Memory => {
                let kinds: Vec<_> = (0..LARGE).map(|i| (i, 1)).collect();
                building(move || self.world(|w: &mut E| w.spawn_kinds(&kinds, |_, _| {})), E::marks)
            }
        }
    }

    /// A world set up for this scenario, after `fill`.
    pub fn world<E: Ecs>(self, fill: impl FnOnce(&mut E)) -> E {
        let mut world = E::empty(self);
        fill(&mut world);
        world
    }

    fn bodies<E: Ecs>(self, count: usize) -> (E, Vec<E::Id>) {
        let mut ids = Vec::with_capacity(count);
        (self.world(|w: &mut E| w.spawn_bodies(count, |id| ids.push(id))), ids)
    }

    pub(crate) fn shuffled_bodies<E: Ecs>(self, count: usize) -> (E, Vec<E::Id>) {
        let (world, ids) = self.bodies(count);
        (world, shuffled(ids))
    }
}

/// Spawns an entity of each kind, and returns their ids.
pub fn populate<E: Ecs>(world: &mut E, kinds: impl Iterator<Item = u8>) -> Vec<E::Id> {
    let mut ids = Vec::new();
    world.spawn_kinds(&kinds.enumerate().collect::<Vec<_>>(), |_, id| ids.push(id));
    ids
}

fn interleave<E: Ecs>(world: &mut E) {
    for (i, kind) in interleaved_kinds().into_iter().enumerate() {
        world.spawn_interleaved(i, kind);
    }
}

/// Adds up the positions of these entities.
pub(crate) fn look_up<E: Ecs>(state: (E, Vec<E::Id>)) -> Case {
    steady(
        (state, Vec3::default()),
        |((world, ids), sum)| *sum = world.sum_positions(ids.iter().copied(), Vec3::default()),
        |(_, sum)| sum.mark(),
    )
}

fn add_remove<E: Ecs>(state: (E, Vec<E::Id>)) -> Case {
    steady(
        state,
        |(world, ids)| {
            world.insert_burning(ids.iter().copied().enumerate());
            world.remove_burning(ids.iter().copied());
        },
        // Covers the state after each half.
        |(world, ids)| {
            world.insert_burning(ids.iter().copied().enumerate());
            let halfway = world.marks();
            world.remove_burning(ids.iter().copied());
            halfway + world.marks()
        },
    )
}
