//! A rollback of 8 frames: restore a snapshot, and then play each frame again and take a new snapshot of it.
//!
//! In a frame every actor moves, and two are replaced. Nothing writes to the scenery. hecs has no snapshot of its own.
//! Its fastest way is to copy each archetype's columns and the free list, and to spawn them again as column batches.

use harness::{Contender, Row};

const ACTORS: usize = 10_000;
const FRAMES: usize = 8;

/// The two actors that a frame replaces.
fn doomed(frame: usize) -> [usize; 2] {
    [frame * 1_237 % ACTORS, (frame * 1_237 + 5_000) % ACTORS]
}

pub fn rows() -> [Row; 2] {
    [("actors", "10,000 actors", 0), ("scenery", "The same among 300,000 pieces of scenery", 30)]
        .map(|(name, about, scenery)| {
            let contenders = [
                Contender::new("ecs", move || ours::with_timeline(scenery)),
                Contender::new("ecs, ring of clones", move || ours::with_clones(scenery)).aside(),
                Contender::new("hecs", move || theirs::case(scenery)),
            ];
            Row::new(format!("replay/{name}"), about, contenders).at_most(1.0).rounds(10)
        })
}

mod ours {
    use super::*;
    use ecs::Timeline;
    use ecs::prelude::*;
    use harness::{Case, steady};
    use scenarios::ours::{Health, Position, Rotation, Velocity};

    world! { #[derive(Clone)] struct Battle { components { Position, Velocity, Health, Rotation } } }

    fn actor(i: usize) -> (Position, Velocity, Health) {
        (Position::of(i), Velocity::of(i), Health::of(i))
    }

    /// There is so much `scenery` for each actor.
    fn start(scenery: usize) -> (Battle, Vec<Entity>) {
        let mut world = Battle::new();
        let spawn = |i| {
            (0..scenery).for_each(|j| _ = world.spawn((Position::of(j), Rotation::of(j))));
            world.spawn(actor(i))
        };
        let actors = (0..ACTORS).map(spawn).collect();
        (world, actors)
    }

    fn play(world: &mut Battle, actors: &[Entity], frame: usize) {
        for i in doomed(frame) {
            world.despawn(actors[i]).unwrap();
            world.spawn(actor(i));
        }
        world.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0 += v.0);
    }

    fn marks(world: &Battle) -> f64 {
        world.query::<&Position>().iter().map(Position::mark).sum()
    }

    pub fn with_timeline(scenery: usize) -> Case {
        let ((world, actors), mut past) = (start(scenery), Timeline::new());
        let confirmed = past.record(&world);
        let replay = move |world: &mut Battle| {
            past.restore(confirmed, world).unwrap();
            past.forget_after(confirmed);
            for frame in 0..FRAMES {
                play(world, &actors, frame);
                past.record(world);
            }
        };
        steady(world, replay, |world| marks(world))
    }

    pub fn with_clones(scenery: usize) -> Case {
        let (world, actors) = start(scenery);
        let mut ring = vec![world.clone(); FRAMES + 1];
        let replay = move |world: &mut Battle| {
            world.clone_from(&ring[0]);
            for frame in 0..FRAMES {
                play(world, &actors, frame);
                ring[frame + 1].clone_from(world);
            }
        };
        steady(world, replay, |world| marks(world))
    }
}

mod theirs {
    use super::*;
    use crate::hecs::{Health, Position, Rotation, Velocity};
    use harness::{Case, steady};
    use hecs::{ColumnBatchType, Entity, World};

    #[derive(Clone, Default)]
    struct Snapshot {
        archetypes: Vec<Columns>,
        free: Vec<Entity>,
    }

    /// Declares the copy of an archetype, in which a component that it lacks has no values.
    macro_rules! columns {
        ($($field:ident: $type:ident),*) => {
            #[derive(Clone, Default)]
            struct Columns {
                ids: Vec<Entity>,
                $($field: Vec<$type>,)*
            }

            impl Snapshot {
                fn take(&mut self, world: &World) {
                    self.archetypes.resize_with(world.archetypes().len(), Columns::default);
                    // A query goes through the archetypes in their order.
                    let mut query = world.query::<Entity>();
                    let mut ids = query.iter();
                    for (copy, archetype) in self.archetypes.iter_mut().zip(world.archetypes()) {
                        copy.ids.clear();
                        copy.ids.extend(ids.by_ref().take(archetype.len() as usize));
                        $(
                            copy.$field.clear();
                            archetype.get::<&$type>().into_iter().for_each(|values| copy.$field.extend_from_slice(&values));
                        )*
                    }
                    self.free.clear();
                    self.free.extend(world.freelist());
                }

                fn restore(&self, world: &mut World) {
                    world.clear();
                    for copy in self.archetypes.iter().filter(|copy| !copy.ids.is_empty()) {
                        let mut types = ColumnBatchType::new();
                        $(_ = (!copy.$field.is_empty()).then(|| types.add::<$type>());)*
                        let batch = types.into_batch(copy.ids.len() as u32);
                        $(if let Some(mut column) = batch.writer::<$type>() {
                            copy.$field.iter().for_each(|&value| _ = column.push(value));
                        })*
                        world.spawn_column_batch_at(&copy.ids, batch.build().unwrap());
                    }
                    world.set_freelist(&self.free);
                }
            }
        };
    }

    columns!(positions: Position, velocities: Velocity, healths: Health, rotations: Rotation);

    fn actor(i: usize) -> (Position, Velocity, Health) {
        (Position::of(i), Velocity::of(i), Health::of(i))
    }

    pub fn case(scenery: usize) -> Case {
        let mut world = World::new();
        // The ids are restored archetype by archetype, which is quickest if they ascend.
        let actors = Vec::from_iter((0..ACTORS).map(|i| world.spawn(actor(i))));
        (0..ACTORS * scenery)
            .for_each(|j| _ = world.spawn((Position::of(j % scenery), Rotation::of(j % scenery))));
        let mut ring = vec![Snapshot::default(); FRAMES + 1];
        ring[0].take(&world);
        let replay = move |world: &mut World| {
            ring[0].restore(world);
            for frame in 0..FRAMES {
                for i in doomed(frame) {
                    world.despawn(actors[i]).unwrap();
                    world.spawn(actor(i));
                }
                world
                    .query_mut::<(&mut Position, &Velocity)>()
                    .into_iter()
                    .for_each(|(p, v)| p.0 += v.0);
                ring[frame + 1].take(world);
            }
        };
        steady(world, replay, |world| {
            world.query_mut::<&Position>().into_iter().map(Position::mark).sum()
        })
    }
}
