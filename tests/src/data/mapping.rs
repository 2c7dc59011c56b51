//! Which ids inside a component are found.

use ecs::prelude::*;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};

/// Stands for a type of another crate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
struct Foreign;

#[derive(MapEntities, Clone, PartialEq, Debug)]
struct Stop {
    port: Entity,
    wait: f32,
    colour: Foreign,
}

#[derive(MapEntities, Clone, PartialEq, Debug)]
struct Pair<T: MapEntities, U>(T, U);

#[derive(Component, Clone, PartialEq, Debug)]
struct Target(Entity);

type Weighted = Vec<(Entity, f32, String)>;
type ByEntity<V> = BTreeMap<Entity, V>;

/// Puts `make(a, b)` on an entity, and asserts that its copy has `make` of the copies of `a` and `b`.
macro_rules! assert_mapped {
    ($ty:ty, $make:expr) => {{
        world! { #[derive(Clone)] struct Game { components { $ty } } }

        let make: fn(Entity, Entity) -> $ty = $make;
        let mut world = Game::new();
        let [a, b] = [(); 2].map(|()| world.spawn(()));
        world.insert(a, make(a, b)).unwrap();
        // In this order the copies compare the other way round, which sorted collections must heed.
        let new = world.instantiate(&world.extract([b, a]));
        let copy = world.get::<$ty>(new[a]).unwrap();
        assert!(*copy == make(new[a], new[b]) && *copy != make(a, b), "{copy:?}");
    }};
}

#[test]
fn ids_are_found_in_the_standard_types() {
    #[derive(Component, Clone, PartialEq, Debug)]
    struct All {
        plain: Entity,
        option: Option<Option<Entity>>,
        result: [Result<Entity, Entity>; 2],
        tuple: (u8, Entity, (Entity,)),
        boxed: (Box<Entity>, Box<[Entity]>),
        lists: (Vec<Entity>, VecDeque<Entity>, LinkedList<Entity>),
        sets: (BTreeSet<Entity>, HashSet<Entity>),
        maps: (BTreeMap<Entity, Entity>, HashMap<Entity, Entity>, HashMap<String, Vec<Entity>>),
        aliased: Weighted,
    }

    assert_mapped!(All, |a, b| All {
        plain: a,
        option: Some(Some(b)),
        result: [Ok(a), Err(b)],
        tuple: (1, a, (b,)),
        boxed: (a.into(), [a, b].into()),
        lists: ([a, b].into(), [a, b].into(), [a, b].into()),
        sets: ([a, b].into(), [a, b].into()),
        maps: ([(a, b), (b, a)].into(), [(a, b)].into(), [("key".into(), vec![b])].into()),
        aliased: vec![(b, 1.0, "text".into())],
    });
}

#[test]
fn ids_are_found_beside_types_that_lack_the_trait() {
    #[derive(Component, Clone, PartialEq, Debug)]
    struct Mixed(
        (Foreign, Entity),
        Vec<Option<(Entity, Foreign, [Entity; 1])>>,
        HashMap<Entity, Foreign>,
        BTreeMap<Foreign, Box<[(Foreign, Entity)]>>,
        BTreeSet<(Entity, Foreign, Entity)>,
        ByEntity<Foreign>,
    );

    assert_mapped!(Mixed, |a, b| Mixed(
        (Foreign, a),
        vec![None, Some((a, Foreign, [b]))],
        [(a, Foreign)].into(),
        [(Foreign, [(Foreign, b)].into())].into(),
        [(a, Foreign, b), (b, Foreign, a)].into(),
        [(b, Foreign)].into(),
    ));
}

#[test]
fn ids_are_found_in_enums_nested_types_and_components() {
    #[derive(Component, Clone, PartialEq, Debug)]
    enum Order {
        Wait,
        Count(u32),
        Visit { stops: Vec<Stop>, speed: f32 },
        Attack(Option<Target>, Pair<Entity, Foreign>),
        All(Vec<Order>),
    }

    assert_mapped!(Order, |a, b| Order::All(vec![
        Order::Wait,
        Order::Count(1),
        Order::Visit { stops: vec![Stop { port: a, wait: 1.0, colour: Foreign }], speed: 2.0 },
        Order::All(vec![Order::Attack(Some(Target(b)), Pair(a, Foreign))]),
    ]));
}

#[test]
fn a_bounded_parameter_and_an_insisting_field_are_mapped() {
    #[derive(Component, Clone, PartialEq, Debug)]
    struct Link<T: MapEntities>(#[map_entities] Vec<(T, Foreign)>);

    assert_mapped!(Link<Option<Entity>>, |a, _| Link(vec![(Some(a), Foreign)]));
}

#[test]
fn a_components_own_implementation_replaces_the_search() {
    #[derive(Component, Clone, PartialEq, Debug)]
    struct Hidden(u64, Cell<Entity>);

    impl MapEntities for Hidden {
        fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
            self.0 = map(Entity::from_bits(self.0).unwrap()).to_bits();
            self.1.get_mut().map_entities(map);
        }
    }

    #[derive(Component, MapEntities, Clone, PartialEq, Debug)]
    struct Both(Entity);

    assert_mapped!(Hidden, |a, b| Hidden(a.to_bits(), b.into()));
    assert_mapped!(Both, |_, b| Both(b));
}

#[test]
fn a_skipped_field_keeps_its_ids_and_a_heap_its_order() {
    #[derive(Component, Clone)]
    struct Queue(#[map_entities(skip)] Entity, BinaryHeap<Entity>);

    world! { #[derive(Clone)] struct Game { components { Queue } } }

    let mut world = Game::new();
    let [a, b] = [(); 2].map(|()| world.spawn(()));
    world.insert(a, Queue(b, [a, b].into())).unwrap();
    let new = world.instantiate(&world.extract([b, a]));
    let Queue(skipped, heap) = world.get(new[a]).unwrap();
    assert_eq!((*skipped, heap.peek()), (b, Some(&new[a].max(new[b]))));
}

#[test]
fn keys_that_become_dead_lose_no_entry() {
    #[derive(Component, Clone)]
    struct Threat(HashMap<Entity, u32>, BTreeSet<Entity>);

    world! { #[derive(Clone)] struct Game { components { Threat } } }

    let mut world = Game::new();
    let foes = [world.spawn(()), world.spawn(()), Entity::PLACEHOLDER];
    let e = world.spawn(Threat(foes.into_iter().zip([1, 2, 4]).collect(), foes.into()));
    let new = world.instantiate(&world.extract([e]));
    let Threat(map, set) = world.get(new[e]).unwrap();
    assert_eq!((map.values().sum::<u32>(), set.len()), (7, 3));
    assert!(!map.keys().chain(set).any(|&foe| world.contains(foe)));
}

#[test]
fn ids_are_found_under_reverse_and_beside_a_key_without_bounds() {
    #[derive(Component, Clone, PartialEq, Debug)]
    struct Worn<K>(BTreeMap<K, Entity>, Vec<std::cmp::Reverse<(Foreign, Entity)>>);
    assert_mapped!(Worn<u8>, |a, b| Worn([(1, a)].into(), vec![std::cmp::Reverse((Foreign, b))]));

    #[derive(Component, Clone, Debug)]
    struct Held<K>(HashMap<K, Entity>);
    impl PartialEq for Held<u8> {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    assert_mapped!(Held<u8>, |a, b| Held([(1, a), (2, b)].into()));
}

#[test]
fn the_methods_of_a_trait_in_scope_do_not_upset_the_search() {
    #[allow(dead_code)]
    trait Everywhere {
        fn plan(&self) {}
        fn part(&self) {}
        fn search(&self) {}
        fn by_own_trait(&self) {}
    }
    impl<T: ?Sized> Everywhere for T {}

    #[derive(Component, Clone, PartialEq, Debug)]
    struct Route(Vec<(Foreign, Entity)>, Entity);
    assert_mapped!(Route, |a, b| Route(vec![(Foreign, a)], b));
}

#[test]
fn a_type_that_may_hide_an_id_is_fine_where_it_is_not_mapped() {
    #[derive(Component)]
    struct Script(Box<dyn Fn() -> Entity>);
    #[derive(Component, Clone, PartialEq)]
    struct Timer<T>(Entity, T);
    world! { struct Game { components { Script, Timer<Foreign> } } }

    let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
    let [_, bomb] = [(); 2].map(|()| server.spawn(()));
    server.insert(bomb, (Script(Box::new(move || bomb)), Timer(bomb, Foreign))).unwrap();
    replica.spawn(());
    replica.apply(server.delta::<Timer<Foreign>>(&Game::new()), &mut ids).unwrap();
    assert_eq!(
        replica.get::<Timer<Foreign>>(ids[bomb]).unwrap().0,
        ids[server.get::<Script>(bomb).unwrap().0()]
    );
}
