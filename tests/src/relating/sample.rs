//! The world of these tests, which the fuzzer uses too.

use ecs::prelude::*;
use ecs::{AlsoDisabled, OnlyDisabled, RelationRules};
use serde::{Deserialize, Serialize};

pub struct Knows;
pub struct Afflicts;

impl RelationRules for Afflicts {
    const ONE_TARGET: bool = true;
    const DESPAWN_SOURCES: bool = true;
}

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Hp(pub u32);

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[component(index = owner)]
pub struct Carried {
    pub owner: Entity,
}

#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[component(index, sparse, track)]
pub struct Word(pub String);

#[derive(Component, Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct Idle;

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(track)]
pub struct Walking(pub String);

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[component(sparse, index = 0)]
pub struct Dead(pub u32);

/// It starts idle, unless it is given another state.
#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[component(require(Idle))]
pub struct Monster;

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Game {
        components {
            Hp, Carried, Word, Idle, Walking, Dead, Monster, Relation<Knows>, Relation<Afflicts>,
        }
        exclusive { (Idle, Walking, Dead) }
    }
}

/// A world with something of each kind.
pub fn sample() -> Game {
    let mut world = Game::new();
    let hero = world.spawn((Hp(9), Walking("north".into()), Word("Ada".into())));
    let [orc, bones] = [None, Some(Dead(3))].map(|dead| world.spawn((Hp(2), Monster, dead)));
    let [axe, curse] = [(); 2].map(|()| world.spawn(Carried { owner: orc }));
    for (source, target) in [(hero, orc), (bones, orc), (hero, hero), (hero, axe)] {
        world.relation_mut::<Knows>().link(source, target).unwrap();
    }
    world.relation_mut::<Afflicts>().link(curse, hero).unwrap();
    world.disable(bones).unwrap();
    world
}

/// Asserts that the links, the indexes, the sets and the queries of a world agree with plain scans.
pub fn check(world: &Game) {
    let all = Vec::from_iter(world.query_filtered::<Entity, AlsoDisabled>());
    let (mut off, mut on): (Vec<_>, Vec<_>) = all.iter().partition(|&&e| world.is_disabled(e));
    assert_eq!(all.len(), world.len());
    assert!(world.query::<Entity>().iter().eq(on.iter().copied()));
    assert!(world.query_filtered::<Entity, OnlyDisabled>().iter().eq(off.drain(..)));

    for &e in &all {
        let states = [world.has::<Idle>(e), world.has::<Walking>(e), world.has::<Dead>(e)];
        assert!(states.iter().filter(|&&has| has).count() <= 1, "{e} is in two states");
        check_links(world.relation::<Knows>(), e);
        check_links(world.relation::<Afflicts>(), e);
        assert!(world.relation::<Afflicts>().targets(e).len() <= 1);
    }

    on.sort();
    assert_eq!(
        Vec::from_iter(world.index::<Word>().range(..)),
        scan(&on, |e| world.get::<Word>(e))
    );
    let by_owner = scan(&on, |e| Some(world.get::<Carried>(e)?.owner));
    assert_eq!(Vec::from_iter(world.index::<Carried>().range(..)), by_owner);
    let by_age = scan(&on, |e| Some(world.get::<Dead>(e)?.0));
    assert_eq!(Vec::from_iter(world.index::<Dead>().range(..)), by_age);
}

fn check_links<M: 'static>(links: RelationRef<M>, e: Entity) {
    assert!(links.targets(e).all(|target| links.sources(target).any(|source| source == e)));
    assert!(links.sources(e).all(|source| links.contains(source, e)));
}

/// Those of the entities that have a key, in the order of that.
fn scan<K: Ord>(entities: &[Entity], key: impl Fn(Entity) -> Option<K>) -> Vec<Entity> {
    let mut found = Vec::from_iter(entities.iter().copied().filter(|&e| key(e).is_some()));
    found.sort_by_key(|&e| key(e));
    found
}

/// Uses a world that has been loaded in every way. It panics if the world is not consistent.
pub fn work_out(mut world: Game) {
    check(&world);
    let all = Vec::from_iter(world.query_filtered::<Entity, AlsoDisabled>().iter().take(50));
    for pair in all.windows(2) {
        world.relation_mut::<Knows>().link(pair[1], pair[0]).unwrap();
    }
    world.instantiate(&world.extract(all.iter().copied()));
    world.compact();
    check(&world);
    all.into_iter().for_each(|e| _ = world.despawn(e));
    check(&world.clone());
}
