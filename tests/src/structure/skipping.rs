//! How much work copies, comparisons and checksums do, and which types they cannot skip.

use ecs::prelude::*;
use ecs::{AllEntries, Data, Timeline};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

thread_local! {
    static USES: Cell<usize> = const { Cell::new(0) };
}

/// It counts each time that it is cloned, compared or serialised.
#[derive(Data, Default, Debug, Deserialize)]
struct Probe(String);

impl Probe {
    fn used(&self) -> &String {
        USES.set(USES.get() + 1);
        &self.0
    }
}

impl Clone for Probe {
    fn clone(&self) -> Self {
        Self(self.used().clone())
    }
}

impl PartialEq for Probe {
    fn eq(&self, other: &Self) -> bool {
        *self.used() == other.0
    }
}

impl Serialize for Probe {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.used().serialize(to)
    }
}

fn uses<R>(work: impl FnOnce() -> R) -> usize {
    USES.set(0);
    work();
    USES.get()
}

#[derive(Component, Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
struct Dense(Probe, Option<Entity>);

#[derive(Component, Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
#[component(sparse, track)]
struct Sparse(Probe);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    struct Game { components { Dense, Sparse } resources { Level } events { Probe } }
}

#[derive(Data, Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
struct Level(Vec<Probe>);

#[test]
fn one_write_costs_no_more_than_its_block() {
    let mut world = Game::with_resources((Level(vec![Probe::default(); 500]),));
    let first = world.spawn(());
    let ids = Vec::from_iter(world.spawn_batch(
        (0..5_000).map(|_| (Dense(Probe::default(), Some(first)), Sparse::default())),
    ));
    (0..500).for_each(|_| world.send(Probe::default()));
    let (mut copy, mut past) = (world.clone(), Timeline::new());
    let before = past.record(&world);
    world.checksum().unwrap();
    world.spawn(());
    _ = world.delta::<AllEntries>(&copy);

    world.query_mut::<&mut Dense>().get_mut(ids[100]).unwrap().0.0.push('x');
    world.get_mut::<Sparse>(ids[4_000]).unwrap().0.0.push('y');
    world.send(Probe::default());
    world.spawn(());
    assert_eq!(uses(|| world.checksum()), 2 * 64 + 1);
    assert!(uses(|| assert!(world != copy)) <= 2 * 64);
    assert!(uses(|| assert_eq!(world.diff(&copy).len(), 6)) <= 2 * 3 * 64 + 3);
    assert!(
        uses(|| assert_eq!(world.delta::<AllEntries>(&copy).changed::<Dense>().len(), 1)) <= 4 * 64
    );
    assert!(uses(|| past.record(&world)) <= 3 * 64);
    assert_eq!(uses(|| copy.clone_from(&world)), 3);
    assert_eq!(uses(|| past.restore(before, &mut world)), 2);
    assert_eq!(uses(|| world.clone_from(&copy)), 3);
    assert_eq!(uses(|| assert!(world == copy)), 0);
}

#[test]
fn without_checksums_a_nan_differs_from_its_clone_however_often_they_are_compared() {
    #[derive(Component, Clone, Copy, Default, PartialEq)]
    struct Mass(f32);
    world! { #[derive(Clone, PartialEq)] struct Sky { components { Mass } resources { f32 } events { f64 } } }

    let writes: [fn(&mut Sky, Entity); 3] = [
        |sky, star| sky.get_mut::<Mass>(star).unwrap().0 = f32::NAN,
        |sky, _| *sky.resource_mut() = f32::NAN,
        |sky, _| sky.send(f64::NAN),
    ];
    for (way, write) in writes.into_iter().enumerate() {
        let mut sky = Sky::new();
        let star = sky.spawn_batch([Mass(1.0); 1_000]).nth(700).unwrap();
        sky.send(1.0_f64);
        let mut copy = sky.clone();
        assert!(sky == copy);
        write(&mut sky, star);
        copy.clone_from(&sky);
        for _ in 0..2 {
            assert_eq!(sky.diff(&copy).len(), 1);
            assert_eq!(sky.delta::<AllEntries>(&copy).is_empty(), way == 2);
        }
    }
}

#[derive(Default)]
struct Counter(AtomicU32);

impl Clone for Counter {
    fn clone(&self) -> Self {
        Self(AtomicU32::new(self.0.load(Relaxed)))
    }
}

#[test]
fn what_is_written_through_a_shared_reference_is_rolled_back() {
    #[derive(Data, Clone, Default)]
    struct Inner(BTreeMap<u8, Cell<u32>>);
    #[derive(Component, Clone)]
    struct Deep(Vec<(u8, Inner)>);
    #[derive(Component, Clone, Default)]
    #[component(sparse)]
    struct Lazy(OnceLock<u32>);
    world! { #[derive(Clone)] struct Cells { components { Deep, Lazy } resources { Counter } } }

    let mut world = Cells::new();
    let entity = world.spawn((Deep(vec![(0, Inner([(0, Cell::new(0))].into()))]), Lazy::default()));
    let (saved, mut past) = (world.clone(), Timeline::new());
    let moment = past.record(&world);
    for by_timeline in [false, true, false] {
        let cell = |world: &Cells| world.get::<Deep>(entity).unwrap().0[0].1.0[&0].replace(7);
        assert_eq!(cell(&world), 0);
        assert_eq!(world.get::<Lazy>(entity).unwrap().0.set(7), Ok(()));
        assert_eq!(world.resource::<Counter>().0.swap(7, Relaxed), 0);
        if by_timeline {
            past.restore(moment, &mut world).unwrap()
        } else {
            world.clone_from(&saved)
        }
    }
}

#[test]
#[allow(dead_code)]
fn the_report_says_which_entries_are_always_copied() {
    const CAPACITY: usize = 4;
    #[derive(Clone, Copy)]
    struct Point(f32);
    struct Foreign(String);
    struct Bounded<T, const N: usize>([T; N]);
    type Names = Vec<String>;
    type Option2<T> = Vec<(T, Cell<u8>)>;
    mod shadow {
        pub type Option<T> = super::Shadowed<T>;
    }

    #[derive(Component)]
    struct OfCopies(Vec<Option<(Point, [Box<Point>; 2])>>, HashMap<u8, Point>);
    #[derive(Component)]
    struct Aliased(Names, Arc<str>);
    #[derive(Component)]
    enum Recursive {
        Leaf(String),
        Node(Vec<Recursive>, Box<Other>),
    }
    #[derive(Data)]
    struct Other(Option<Recursive>);
    #[derive(Component)]
    struct Generic<T>(Vec<T>);
    #[derive(Component)]
    struct Handle<T>(String, std::marker::PhantomData<T>);
    #[derive(Component)]
    struct Vouched(#[no_cells] Foreign);

    #[derive(Component)]
    struct CopiedForeign(Foreign);
    #[derive(Component)]
    struct CopiedConstant(Bounded<u8, CAPACITY>);
    #[derive(Component)]
    struct CopiedAlias(Option2<u8>);
    #[derive(Component)]
    struct CopiedShadow(shadow::Option<u8>);
    #[derive(Component)]
    enum CopiedCycle {
        Leaf(RefCell<u8>),
        Node(Vec<CopiedCycle>),
    }
    #[derive(Component)]
    struct CopiedShared(Arc<AtomicU32>);
    #[derive(Component, Clone, Copy)]
    struct CopiedReference(Option<&'static AtomicU32>);
    #[derive(Component, Clone, Copy)]
    struct Literal(&'static str, &'static [Point]);
    world! {
        struct Types {
            components {
                OfCopies, Aliased, Recursive, Generic<String>, Handle<Foreign>, Vouched, Relation<Point>,
                CopiedForeign, CopiedConstant, CopiedAlias, CopiedShadow, CopiedCycle, CopiedShared, CopiedReference, Literal,
                CopiedGeneric: Generic<Cell<u8>>, #[transient] Generic<Foreign>,
            }
            resources { Vec<Point>, CopiedCounter: Counter }
        }
    }

    let world = Types::new();
    for entry in world.entries() {
        assert_eq!(entry.always_copied, entry.name.starts_with("Copied"), "{}", entry.name);
    }
    assert_eq!(world.memory().to_string().matches("always copied").count(), 9);
}

type Shadowed<T> = Option<(T, Cell<u8>)>;

#[test]
fn threads_that_copy_and_hash_one_world_at_once_get_the_whole_of_it() {
    let mut world = Game::new();
    let ids = Vec::from_iter(
        world.spawn_batch((0..1_000).map(|_| (Dense::default(), Sparse::default()))),
    );
    let mut copies = [(); 3].map(|()| world.clone());
    for round in 0..30 {
        for &entity in ids.iter().skip(round).step_by(97) {
            world.get_mut::<Dense>(entity).unwrap().0.0 = round.to_string();
        }
        let save = postcard::to_stdvec(&world).unwrap();
        let sum = postcard::from_bytes::<Game>(&save).unwrap().checksum().unwrap();
        std::thread::scope(|scope| {
            for copy in &mut copies {
                scope.spawn(|| {
                    copy.clone_from(&world);
                    assert_eq!(world.checksum().unwrap(), sum);
                    assert!(postcard::to_stdvec(copy).unwrap() == save);
                });
            }
        });
    }
}

#[test]
fn a_checksum_that_has_failed_leaves_no_wrong_hash_behind() {
    #[derive(Component, Clone, Copy, Deserialize)]
    struct Picky(u32);
    impl Serialize for Picky {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            if self.0 == 13 {
                Err(serde::ser::Error::custom("unlucky"))
            } else {
                to.serialize_newtype_struct("Picky", &self.0)
            }
        }
    }
    world! { #[derive(Clone)] #[world(serde)] struct Fussy { components { Picky } } }

    let mut world = Fussy::new();
    let ids = Vec::from_iter(world.spawn_batch([Picky(0); 200]));
    let (saved, sum) = (world.clone(), world.checksum().unwrap());
    world.insert(ids[0], Picky(1)).unwrap();
    world.insert(ids[199], Picky(13)).unwrap();
    assert_eq!(world.checksum().unwrap_err().to_string(), "cannot take a checksum: unlucky");
    assert_eq!(ecs::checksum(&world), world.checksum());
    world.clone_from(&saved);
    assert_eq!((world.checksum(), ecs::checksum(&world)), (Ok(sum), Ok(sum)));
}
