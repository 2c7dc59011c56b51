//! A relation with one target for each source, beside bevy_ecs's relationships.
//!
//! 10,000 sources are linked, in random order, to 1,000 targets. Both sides despawn sources with their
//! target. The checksum is the sum of the values of the sources that are linked.

use harness::{Case, Contender, Row, consuming, steady};
use scenarios::{SMALL, shuffled};

const TARGETS: usize = 1_000;

/// One crate's world, with the sources and the targets spawned, which it knows by their numbers.
trait Linking: 'static {
    fn new() -> Self;
    fn link(&mut self, pairs: &[(usize, usize)]);
    /// Sums the values of each target's sources.
    fn walk(&mut self) -> u64;
    fn despawn_sources(&mut self, sources: &[usize]);
    fn despawn_targets(&mut self, targets: &[usize]);
}

#[derive(Clone, Copy)]
enum Work {
    Link,
    Walk,
    DespawnSources,
    DespawnTargets,
}

pub fn rows() -> [Row; 4] {
    [
        ("link", "Link 10,000 sources to 1,000 targets", Work::Link),
        ("walk", "Read a component of each source of each target", Work::Walk),
        ("despawn_sources", "Despawn half of the sources, in random order", Work::DespawnSources),
        (
            "despawn_targets",
            "Despawn half of the targets, and their sources with them",
            Work::DespawnTargets,
        ),
    ]
    .map(|(name, about, work)| {
        let contenders = [
            Contender::new("ecs", move || case::<ours::Ours>(work)),
            #[cfg(feature = "all-peers")]
            Contender::new("bevy_ecs", move || case::<theirs::Bevy>(work)),
        ];
        let row = Row::new(format!("relations/{name}"), about, contenders);
        if cfg!(feature = "all-peers") { row.at_most(1.0) } else { row }
    })
}

fn case<L: Linking>(work: Work) -> Case {
    let pairs = || shuffled((0..SMALL).map(|source| (source, source % TARGETS)).collect());
    let half = |count: usize| shuffled((0..count).collect()).split_off(count / 2);
    let linked = move || {
        let mut world = L::new();
        world.link(&pairs());
        world
    };
    let checksum = |world: &mut L| world.walk() as f64;
    match work {
        Work::Link => {
            let pairs = pairs();
            consuming(L::new, move |world| world.link(&pairs), checksum)
        }
        Work::Walk => steady((linked(), 0), |(world, sum)| *sum = world.walk(), |s| s.1 as f64),
        Work::DespawnSources => {
            let sources = half(SMALL);
            consuming(linked, move |world| world.despawn_sources(&sources), checksum)
        }
        Work::DespawnTargets => {
            let targets = half(TARGETS);
            consuming(linked, move |world| world.despawn_targets(&targets), checksum)
        }
    }
}

mod ours {
    use super::{Linking, SMALL, TARGETS};
    use ecs::RelationRules;
    use ecs::prelude::*;

    #[derive(Component)]
    struct Weight(u64);
    #[derive(Component)]
    struct Owner;
    struct OwnedBy;

    impl RelationRules for OwnedBy {
        const ONE_TARGET: bool = true;
        const DESPAWN_SOURCES: bool = true;
    }

    world! { struct Game { components { Weight, Owner, Relation<OwnedBy> } } }

    pub struct Ours {
        world: Game,
        sources: Vec<Entity>,
        targets: Vec<Entity>,
    }

    impl Linking for Ours {
        fn new() -> Self {
            let mut world = Game::new();
            let sources = world.spawn_batch((0..SMALL as u64).map(Weight)).collect();
            let targets = world.spawn_batch((0..TARGETS).map(|_| Owner)).collect();
            Self { world, sources, targets }
        }

        fn link(&mut self, pairs: &[(usize, usize)]) {
            let mut links = self.world.relation_mut::<OwnedBy>();
            pairs.iter().for_each(|&(s, t)| links.link(self.sources[s], self.targets[t]).unwrap());
        }

        fn walk(&mut self) -> u64 {
            let (links, weights) =
                (self.world.relation::<OwnedBy>(), self.world.query::<&Weight>());
            let carried =
                |owner| links.sources(owner).map(|e| weights.get(e).unwrap().0).sum::<u64>();
            self.world.query_filtered::<Entity, With<Owner>>().iter().map(carried).sum()
        }

        fn despawn_sources(&mut self, sources: &[usize]) {
            sources.iter().for_each(|&s| self.world.despawn(self.sources[s]).unwrap());
        }

        fn despawn_targets(&mut self, targets: &[usize]) {
            targets.iter().for_each(|&t| self.world.despawn(self.targets[t]).unwrap());
        }
    }
}

/// It links with `insert_batch`, and walks with cached queries.
#[cfg(feature = "all-peers")]
mod theirs {
    use super::{Linking, SMALL, TARGETS};
    use bevy_ecs::prelude::*;

    #[derive(Component)]
    struct Weight(u64);
    #[derive(Component)]
    struct Owner;
    #[derive(Component)]
    #[relationship(relationship_target = Owns)]
    struct OwnedBy(Entity);
    #[derive(Component)]
    #[relationship_target(relationship = OwnedBy, linked_spawn)]
    struct Owns(Vec<Entity>);

    pub struct Bevy {
        world: World,
        sources: Vec<Entity>,
        targets: Vec<Entity>,
        owners: QueryState<&'static Owns>,
        weights: QueryState<&'static Weight>,
    }

    impl Linking for Bevy {
        fn new() -> Self {
            let mut world = World::new();
            let sources = world.spawn_batch((0..SMALL as u64).map(Weight)).collect();
            let targets = world.spawn_batch((0..TARGETS).map(|_| Owner)).collect();
            let (owners, weights) = (world.query(), world.query());
            Self { world, sources, targets, owners, weights }
        }

        fn link(&mut self, pairs: &[(usize, usize)]) {
            let Self { world, sources, targets, .. } = self;
            world.insert_batch(pairs.iter().map(|&(s, t)| (sources[s], OwnedBy(targets[t]))));
            world.flush();
        }

        fn walk(&mut self) -> u64 {
            let weights = self.weights.query(&self.world);
            let carried =
                |owns: &Owns| owns.0.iter().map(|&e| weights.get(e).unwrap().0).sum::<u64>();
            self.owners.iter(&self.world).map(carried).sum()
        }

        fn despawn_sources(&mut self, sources: &[usize]) {
            sources.iter().for_each(|&s| assert!(self.world.despawn(self.sources[s])));
        }

        fn despawn_targets(&mut self, targets: &[usize]) {
            targets.iter().for_each(|&t| assert!(self.world.despawn(self.targets[t])));
        }
    }
}
