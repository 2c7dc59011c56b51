//! Observers, beside those of bevy_ecs.
//!
//! Each of 10,000 entities is the last of a chain of four in a tree. The checksum is the sum of all health.

use harness::{Case, Contender, Row, consuming};
use scenarios::SMALL;

const DEPTH: usize = 4;
const HEALTH: u32 = 100;

/// One crate's world, which has the entities and the observers.
trait Observed: 'static {
    fn new() -> Self;
    fn work(&mut self, work: Work);
    fn health(&mut self) -> u32;
}

#[derive(Clone, Copy)]
enum Work {
    Trigger,
    Queue,
    Climb,
    Add,
}

pub fn rows() -> [Row; 4] {
    [
        (
            "trigger",
            "Trigger an event on each of 10,000 entities; an observer writes a component",
            Work::Trigger,
        ),
        ("by_command", "The same, queued by one system", Work::Queue),
        ("climb", "The same, for an event that climbs through 4 entities", Work::Climb),
        ("on_add", "Insert a component on each; an observer writes another", Work::Add),
    ]
    .map(|(name, about, work)| {
        let contenders = [
            Contender::new("ecs", move || case::<ours::Ours>(work)),
            #[cfg(feature = "all-peers")]
            Contender::new("bevy_ecs", move || case::<theirs::Bevy>(work)),
        ];
        let row = Row::new(format!("observers/{name}"), about, contenders);
        if cfg!(feature = "all-peers") { row.at_most(1.0) } else { row }
    })
}

fn case<O: Observed>(work: Work) -> Case {
    consuming(O::new, move |world| world.work(work), |world| world.health().into())
}

mod ours {
    use super::{DEPTH, HEALTH, Observed, SMALL, Work};
    use ecs::prelude::*;
    use ecs::{On, OnAdd};

    struct Scene;
    #[derive(Component)]
    struct Health(u32);
    #[derive(Component)]
    struct Poison;
    struct Hit(u32);
    struct Quake(u32);

    world! {
        struct Game {
            components { Health, Poison, Tree<Scene> }
            events { Hit, #[climbs(Scene)] Quake }
            observers { hurt, shake, sicken }
        }
    }

    fn hurt(hit: On<Hit>, mut healths: Query<&mut Health>) {
        healths.get_mut(hit.entity()).unwrap().0 -= hit.0;
    }

    fn shake(quake: On<Quake>, mut healths: Query<&mut Health>) {
        healths.get_mut(quake.entity()).unwrap().0 -= quake.0;
    }

    fn sicken(poison: OnAdd<Poison>, mut healths: Query<&mut Health>) {
        healths.get_mut(poison.entity()).unwrap().0 -= 1;
    }

    pub struct Ours(Game, Vec<Entity>);

    impl Observed for Ours {
        fn new() -> Self {
            let mut world = Game::new();
            let chain = |_| {
                let root = world.spawn(Health(HEALTH));
                (1..DEPTH).fold(root, |parent, _| {
                    world.spawn((Health(HEALTH), Tree::<Scene>::child_of(parent)))
                })
            };
            let leaves = (0..SMALL).map(chain).collect();
            Self(world, leaves)
        }

        fn work(&mut self, work: Work) {
            let (world, leaves) = (&mut self.0, self.1.iter().copied());
            match work {
                Work::Trigger => leaves.for_each(|leaf| world.trigger(leaf, Hit(3))),
                Work::Queue => world.run(|mut commands: Commands<Game>| {
                    leaves.for_each(|leaf| commands.trigger(leaf, Hit(3)))
                }),
                Work::Climb => leaves.for_each(|leaf| world.trigger(leaf, Quake(3))),
                Work::Add => leaves.for_each(|leaf| world.insert(leaf, Poison).unwrap()),
            }
        }

        fn health(&mut self) -> u32 {
            self.0.query::<&Health>().iter().map(|health| health.0).sum()
        }
    }
}

/// Its observers are global ones, and the component that comes and goes is in a sparse set.
#[cfg(feature = "all-peers")]
mod theirs {
    use super::{DEPTH, HEALTH, Observed, SMALL, Work};
    use bevy_ecs::prelude::*;

    #[derive(Component)]
    struct Health(u32);
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Poison;
    #[derive(EntityEvent)]
    struct Hit {
        entity: Entity,
        damage: u32,
    }
    #[derive(EntityEvent)]
    #[entity_event(propagate, auto_propagate)]
    struct Quake {
        entity: Entity,
        damage: u32,
    }

    pub struct Bevy(World, Vec<Entity>);

    impl Observed for Bevy {
        fn new() -> Self {
            let mut world = World::new();
            world.add_observer(|hit: On<Hit>, mut healths: Query<&mut Health>| {
                healths.get_mut(hit.entity).unwrap().0 -= hit.damage;
            });
            world.add_observer(|quake: On<Quake>, mut healths: Query<&mut Health>| {
                healths.get_mut(quake.entity).unwrap().0 -= quake.damage;
            });
            world.add_observer(|poison: On<Add<Poison>>, mut healths: Query<&mut Health>| {
                healths.get_mut(poison.entity).unwrap().0 -= 1;
            });
            let chain = |_| {
                let root = world.spawn(Health(HEALTH)).id();
                (1..DEPTH)
                    .fold(root, |parent, _| world.spawn((Health(HEALTH), ChildOf(parent))).id())
            };
            let leaves = (0..SMALL).map(chain).collect();
            world.flush();
            Self(world, leaves)
        }

        fn work(&mut self, work: Work) {
            let (world, leaves) = (&mut self.0, self.1.iter().copied());
            match work {
                Work::Trigger => leaves.for_each(|entity| world.trigger(Hit { entity, damage: 3 })),
                Work::Queue => {
                    let mut commands = world.commands();
                    leaves.for_each(|entity| commands.trigger(Hit { entity, damage: 3 }));
                }
                Work::Climb => leaves.for_each(|entity| world.trigger(Quake { entity, damage: 3 })),
                Work::Add => leaves.for_each(|leaf| _ = world.entity_mut(leaf).insert(Poison)),
            }
            world.flush();
        }

        fn health(&mut self) -> u32 {
            self.0.query::<&Health>().iter(&self.0).map(|health| health.0).sum()
        }
    }
}
