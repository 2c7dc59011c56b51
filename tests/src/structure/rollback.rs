//! What a rollback keeps, and what a comparison finds.

use ecs::Difference;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

struct Overlay;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Speed(f32);

#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[component(track, index)]
struct Mesh(String);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Wind(f64);

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        components { Speed, #[transient] Mesh, #[transient] Tree<Overlay> }
        resources { Wind }
    }
}

#[test]
fn transient_values_follow_their_entities_to_other_slots() {
    let mut world = Game::new();
    let mesh = |e: Entity| Mesh(e.to_string());
    let ids = Vec::from_iter(world.spawn_batch((0..300).map(|_| Speed(0.0))));
    ids.iter().for_each(|&e| world.insert(e, mesh(e)).unwrap());
    let saved = world.clone();
    let (kept, gone): (Vec<Entity>, Vec<_>) = ids.iter().partition(|e| e.index() % 3 == 0);
    gone.iter().for_each(|&e| world.despawn(e).unwrap());
    world.compact();
    let new = world.spawn(Mesh("new".into()));
    for (parent, child) in [(kept[99], new), (new, kept[0]), (kept[99], kept[98])] {
        world.tree_mut::<Overlay>().append(parent, child).unwrap();
    }

    world.clone_from(&saved);
    assert_eq!((world.diff(&saved), world.query::<&Mesh>().count()), (vec![], 100));
    for &e in &kept {
        assert!(world.get(e) == Some(&mesh(e)) && world.index::<Mesh>().get(&mesh(e)).eq([e]));
    }
    assert!(world.tree::<Overlay>().children(kept[99]).eq([kept[98]]));
    assert_eq!(world.tree::<Overlay>().parent(kept[0]), None);
    ids.iter().for_each(|&e| _ = world.despawn(e));
    assert!(world.entries().take(3).all(|entry| entry.count == 0));
}

#[test]
fn a_reader_of_transient_changes_sees_each_once_across_rollbacks() {
    let draw = |world: &mut Game| {
        world.run_as("draw", |new: Query<(), Added<Mesh>>, mut gone: Removed<Mesh>| {
            (new.count(), gone.read().count())
        })
    };
    let mut world = Game::new();
    let hero = world.spawn(());
    let confirmed = world.clone();
    world.insert(hero, Mesh("hero".into())).unwrap();
    world.spawn(Mesh("predicted".into()));
    assert_eq!(draw(&mut world), (2, 0));
    for expected in [(0, 1), (0, 0)] {
        world.clone_from(&confirmed);
        world.clone_from(&confirmed);
        assert_eq!(draw(&mut world), expected);
    }
}

#[test]
fn diff_tells_the_two_zeros_apart_as_the_checksum_does() {
    let [(a, entity), (b, _)] = [0.0, -0.0].map(|zero| {
        let mut world = Game::with_resources((Wind(zero),));
        let entity = world.spawn(Speed(zero as f32));
        (world, entity)
    });
    assert_ne!(ecs::checksum(&a), ecs::checksum(&b));
    assert_eq!(
        a.diff(&b),
        [Difference::Component { entity, name: "Speed" }, Difference::Resource("Wind")]
    );
}

#[test]
fn a_nan_is_as_its_clone_and_unlike_a_number() {
    let mut world = Game::with_resources((Wind(f64::NAN),));
    let entity = world.spawn(Speed(f32::NAN));
    let earlier = world.clone();
    assert!(world == earlier && world.delta::<(Speed, Res<Wind>)>(&earlier).is_empty());
    world.insert(entity, Speed(1.0)).unwrap();
    assert!(world != earlier && !earlier.delta::<Speed>(&world).is_empty());
}

#[test]
fn a_destructor_that_panics_leaves_no_half_of_an_insert() {
    #[derive(Component)]
    struct Asleep;
    impl Drop for Asleep {
        fn drop(&mut self) {
            panic!("woken");
        }
    }
    #[derive(Component)]
    struct Awake;
    world! { struct Cave { components { Speed, Asleep, Awake } exclusive { (Asleep, Awake) } } }

    let mut world = Cave::new();
    let bear = world.spawn(Asleep);
    let wake = std::panic::AssertUnwindSafe(|| world.insert(bear, (Speed(1.0), Awake)));
    assert!(std::panic::catch_unwind(wake).is_err());
    assert_eq!(world.entity(bear).unwrap().components().count(), 0);
}
