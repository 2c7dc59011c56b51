//! A copy is like its original, and nothing outlives its owner.

use crate::saving::formats::Format;
use ecs::prelude::*;
use ecs::{RelationRules, TreeError};
use serde::{Deserialize, Serialize};

struct Scene;
struct Squad;
struct Waits;
struct Pinned;

impl RelationRules for Pinned {
    const DESPAWN_SOURCES: bool = true;
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(hooks(always))]
struct Pet(Entity);

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Shadow;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(require(Shadow))]
struct Person;

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        components { Pet, Shadow, Person, Tree<Scene>, Group<Squad>, Relation<Waits>, Relation<Pinned> }
    }
}

impl Hooks<Game> for Pet {
    fn dependants(world: &Game, owner: Entity, pets: &mut Vec<Entity>) {
        pets.extend(world.get::<Pet>(owner).map(|pet| pet.0));
    }
}

/// The prefab of an entity, and that prefab after a way through each format.
fn prefabs(world: &Game, root: Entity) -> Vec<Prefab<Game>> {
    let prefab = world.extract([root]);
    let mut all = Vec::from(Format::ALL.map(|format| format.load(&format.save(&prefab)).unwrap()));
    assert!(all.iter().all(|loaded| *loaded == prefab));
    all.push(prefab);
    all
}

#[test]
fn a_copy_owns_copies_of_all_that_its_original_owns() {
    let mut world = Game::new();
    let [dog, collar, label] = [(); 3].map(|()| world.spawn(()));
    let witch = world.spawn(Pet(dog));
    world.tree_mut::<Scene>().append(dog, collar).unwrap();
    world.relation_mut::<Pinned>().link(label, collar).unwrap();
    let twin = world.clone_entity(witch).unwrap();
    assert_eq!(world.len(), 8);
    world.despawn(twin).unwrap();
    assert!(world.len() == 4 && [witch, dog, collar, label].iter().all(|&e| world.contains(e)));
}

#[test]
fn a_copy_lacks_the_requirement_that_its_original_has_lost() {
    let mut world = Game::new();
    let vampire = world.spawn(Person);
    world.remove::<Shadow>(vampire);
    for prefab in prefabs(&world, vampire) {
        world.instantiate(&prefab);
        world.move_in(prefab);
    }
    assert_eq!(world.query::<&Shadow>().count(), 0);
    world.move_in(
        ron::from_str(r#"(version: 2, entities: [(components: { "Person": () })])"#).unwrap(),
    );
    assert_eq!(world.query::<&Shadow>().count(), 1);
}

#[test]
fn links_keep_their_order_at_both_ends() {
    let mut world = Game::new();
    let [inn, a, b, c] = [(); 4].map(|()| world.spawn(()));
    [a, b, c].iter().for_each(|&guest| world.tree_mut::<Scene>().append(inn, guest).unwrap());
    for (source, target) in [(c, inn), (a, c), (a, inn), (b, inn), (a, b)] {
        world.relation_mut::<Waits>().link(source, target).unwrap();
    }
    for prefab in prefabs(&world, inn) {
        let (new, waits) = (world.instantiate(&prefab), world.relation::<Waits>());
        assert!(waits.sources(new[inn]).eq([c, a, b].map(|e| new[e])));
        assert!(waits.targets(new[a]).eq([c, inn, b].map(|e| new[e])));
    }
}

#[test]
fn outside_links_are_kept_where_outside_ids_are() {
    let mut world = Game::new();
    let [camp, scout, captain, well] = [(); 4].map(|()| world.spawn(()));
    world.tree_mut::<Scene>().append(camp, scout).unwrap();
    world.groups_mut::<Squad>().merge(captain, scout).unwrap();
    world.relation_mut::<Waits>().link(scout, well).unwrap();
    let links = |world: &Game, e| {
        let is_last = world.tree::<Scene>().children(camp).last() == Some(e);
        [
            is_last,
            world.groups::<Squad>().together(e, captain),
            world.relation::<Waits>().contains(e, well),
        ]
    };
    for prefab in prefabs(&world, scout) {
        let kept = world.instantiate_with(&prefab, Some)[scout];
        let loose = world.instantiate(&prefab)[scout];
        assert_eq!([links(&world, kept), links(&world, loose)], [[true; 3], [false; 3]]);
    }
}

#[test]
fn what_a_command_gives_to_a_dead_owner_is_despawned_or_reported() {
    let mut world = Game::new();
    let dead = world.spawn(());
    world.despawn(dead).unwrap();
    let [first, last, label, waiter, sibling] = [(); 5].map(|()| world.spawn(()));
    world.run(|mut commands: Commands<Game>| {
        commands.prepend::<Scene>(dead, first);
        commands.append::<Scene>(dead, last);
        commands.link::<Pinned>(label, dead);
        commands.link::<Waits>(waiter, dead);
        commands.insert_after::<Scene>(dead, sibling);
    });
    assert_eq!(Vec::from_iter(world.query::<Entity>()), [waiter, sibling]);
    assert!(matches!(
        world.take_command_error().unwrap().downcast_ref(),
        Some(TreeError::NoSuchEntity(_))
    ));
}

#[test]
fn siblings_that_are_moved_together_keep_their_order() {
    let mut world = Game::new();
    let [shelf, a, b] = [(); 3].map(|()| world.spawn(()));
    [a, b].iter().for_each(|&book| world.tree_mut::<Scene>().append(shelf, book).unwrap());
    let parked = world.move_out([b, a]);
    let new = world.move_in_with(parked, Some);
    assert!(world.tree::<Scene>().children(shelf).eq([new[a], new[b]]));
}
