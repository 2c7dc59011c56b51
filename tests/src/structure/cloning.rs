use super::*;
use crate::heap;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Component, Clone, Copy, PartialEq, Debug)]
#[component(track)]
struct Heat(f32);

/// Declares a component that reuses its string in `clone_from`, as a derived `Clone` does not.
macro_rules! text {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Component, PartialEq, Debug)]
        $(#[$attribute])*
        struct $name(String);

        impl Clone for $name {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }

            fn clone_from(&mut self, source: &Self) {
                self.0.clone_from(&source.0);
            }
        }
    };
}

text!(Name);
text!(
    #[component(sparse)]
    Title
);

#[derive(Component, Clone, PartialEq, Debug)]
#[component(hooks(always))]
struct Noisy;

impl Hooks<Game> for Noisy {
    fn on_insert(world: &mut HookContext<Game>, _: Entity) {
        world.resource_mut::<HookCalls>().0 += 1;
    }

    fn on_remove(world: &mut HookContext<Game>, _: Entity) {
        world.resource_mut::<HookCalls>().0 += 1;
    }
}

#[derive(Clone, PartialEq, Debug)]
struct Spark(Entity);

/// A running hash of all that the readers have seen.
#[derive(Clone, PartialEq, Debug, Default)]
struct Digest(u64);

/// These have none of the world's traits.
#[derive(Component)]
#[component(track)]
struct Handle(Rc<()>);
#[derive(Default)]
struct HookCalls(u32);
struct Click;

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Game {
        components { Heat, Rank, Name, Title, Noisy, Tree<Scene>, Group<Squad>, #[transient] Handle }
        resources { Digest, #[transient] HookCalls }
        events { Spark, String, #[transient] Click }
    }
}

fn game() -> Game {
    let mut world = Game::new();
    world.spawn_batch((0..300).map(|i| (Heat(i as f32 / 7.0), Rank(i))));
    world
}

fn simulation() -> Schedule<Game> {
    fn warm(
        mut query: Query<(Entity, &mut Heat)>,
        digest: Res<Digest>,
        mut sparks: EventWriter<Spark>,
    ) {
        for (entity, mut heat) in query.iter_mut().skip(digest.0 as usize % 29).step_by(29) {
            heat.0 = heat.0 * 1.01 + 0.1;
            sparks.send(Spark(entity));
        }
    }
    fn react(mut sparks: EventReader<Spark>, mut commands: Commands<Game>) {
        for (i, &Spark(entity)) in sparks.read().take(9).enumerate() {
            if i % 3 == 0 {
                commands.despawn(entity);
            } else {
                let child = commands.spawn((Heat(0.3), Title(entity.to_string())));
                commands.append::<Scene>(entity, child);
                commands.merge::<Squad>(entity, child);
            }
        }
    }
    fn digest(
        changed: Query<&Heat, Changed<Heat>>,
        mut lost: Removed<Heat>,
        mut digest: ResMut<Digest>,
    ) {
        let seen = changed.iter().map(|heat| u64::from(heat.0.to_bits()));
        for value in seen.chain(lost.read().map(Entity::to_bits)) {
            digest.0 = digest.0.wrapping_mul(31).wrapping_add(value);
        }
    }
    let mut tick = Schedule::new("tick");
    // Both readers stand before their writers, so each has something unread between ticks.
    tick.add(digest).add(react).add(warm);
    tick
}

/// Runs ticks, and returns the digest after each.
fn play(tick: &mut Schedule<Game>, world: &mut Game, ticks: usize) -> Vec<u64> {
    let mut step = |_| {
        tick.run(world).unwrap();
        world.resource::<Digest>().0
    };
    (0..ticks).map(&mut step).collect()
}

#[test]
fn a_clone_and_a_rollback_replay_bit_for_bit() {
    let (mut world, mut tick) = (game(), simulation());
    play(&mut tick, &mut world, 10);
    let saved = world.clone();
    let digests = play(&mut tick, &mut world, 30);
    assert!(digests.windows(2).all(|pair| pair[0] != pair[1]));
    let end = world.clone();

    let mut copy = saved.clone();
    assert_eq!(play(&mut simulation(), &mut copy, 30), digests);
    assert_eq!(copy.diff(&end), []);

    world.clone_from(&saved);
    assert_eq!(play(&mut tick, &mut world, 30), digests);
    assert_eq!(world.diff(&end), []);
}

#[test]
fn rolling_back_to_before_a_reader_first_ran_makes_it_new_again() {
    let (mut world, mut tick) = (game(), simulation());
    let start = world.clone();
    let digests = play(&mut tick, &mut world, 5);
    world.clone_from(&start);
    assert_eq!(world, start);
    assert_eq!(play(&mut tick, &mut world, 5), digests);
}

#[test]
fn a_rollback_revives_old_ids_and_issues_the_same_new_ones() {
    let (mut world, [old]) = world_of::<Game, 1>();
    let saved = world.clone();
    let new = world.spawn(Rank(1));
    world.despawn(old).unwrap();
    world.clone_from(&saved);
    assert!(world.contains(old) && !world.contains(new));
    assert_eq!(world.get::<Rank>(new), None);
    assert_eq!(world.spawn(Rank(1)), new);
}

#[test]
fn a_rollback_forgets_a_refused_command() {
    let (mut world, [entity]) = world_of::<Game, 1>();
    let saved = world.clone();
    world.run(|mut commands: Commands<Game>| commands.append::<Scene>(entity, entity));
    world.clone_from(&saved);
    assert!(world.take_command_error().is_none());
}

#[test]
fn copying_runs_no_hook_and_a_transient_resource_is_kept_or_starts_afresh() {
    let mut world = Game::new();
    let empty = world.clone();
    world.spawn(Noisy);
    let full = world.clone();
    assert_eq!(full.resource::<HookCalls>().0, 0);
    world.clone_from(&empty);
    world.clone_from(&full);
    assert_eq!(world.resource::<HookCalls>().0, 1);
    assert_eq!(world, full);
}

#[test]
fn a_transient_component_is_not_cloned_and_outlives_a_rollback() {
    fn seen(world: &mut Game) -> (usize, usize) {
        world.run_as("handles", |added: Query<(), Added<Handle>>, mut removed: Removed<Handle>| {
            (added.count(), removed.read().count())
        })
    }
    let (mut world, token) = (Game::new(), Rc::new(()));
    let [a, b] = [(); 2].map(|()| world.spawn((Rank(1), Handle(token.clone()))));
    world.remove::<Handle>(b);
    assert_eq!(seen(&mut world), (1, 1));
    let copy = world.clone();
    assert!(copy == world && world.has::<Handle>(a) && !copy.has::<Handle>(a));

    world.spawn(Handle(token.clone()));
    world.clone_from(&copy);
    assert_eq!((Rc::strong_count(&token), world.has::<Handle>(a)), (2, true));
    assert_eq!(seen(&mut world), (0, 1));
    [a, b].into_iter().for_each(|entity| world.insert(entity, Handle(token.clone())).unwrap());
    world.despawn(b).unwrap();
    assert_eq!(seen(&mut world), (0, 1));
}

#[test]
fn a_transient_event_has_none_waiting_in_a_copy_and_its_readers_go_on() {
    fn clicks(world: &mut Game) -> (usize, u64) {
        world.run_as("clicks", |mut clicks: EventReader<Click>| {
            (clicks.read().count(), clicks.missed())
        })
    }
    let mut world = Game::new();
    (0..3).for_each(|_| world.send(Click));
    assert_eq!(clicks(&mut world), (3, 0));
    world.send(Click);
    let mut copy = world.clone();
    world.clone_from(&copy);
    for world in [&mut world, &mut copy] {
        assert_eq!(clicks(world), (0, 0));
        world.send(Click);
        assert_eq!(clicks(world), (1, 0));
    }
}

#[test]
fn clone_from_allocates_nothing_once_both_worlds_have_held_as_much() {
    let (mut early, mut tick) = (game(), simulation());
    play(&mut tick, &mut early, 5);
    early.split::<Edit<Title>>().clear();
    let mut late = early.clone();
    play(&mut tick, &mut late, 20);
    late.split::<Edit<Title>>().clear();

    let mut saved = Game::new();
    let mut copy_both =
        || [&early, &late].map(|source| heap::measure(|| saved.clone_from(source)).1.calls);
    assert!(copy_both()[0] > 0);
    assert_eq!(copy_both(), [0, 0]);
    assert_eq!(saved, late);
}

/// The allocations of a `clone_from` after `change` has rewritten strings with shorter ones.
fn allocations_after(mut world: Game, change: impl FnOnce(&mut Game)) -> usize {
    let mut saved = world.clone();
    change(&mut world);
    assert_ne!(saved, world);
    let ((), usage) = heap::measure(|| saved.clone_from(&world));
    assert_eq!(saved, world);
    usage.calls
}

#[test]
fn clone_from_reuses_the_strings_of_components() {
    let mut world = Game::new();
    world.spawn_batch((0..200).map(|i| (Name(format!("name {i}")), Title(format!("title {i}")))));
    let shorten = |world: &mut Game| {
        world.query_mut::<(&mut Name, &mut Title)>().for_each(|(name, title)| {
            name.0.remove(0);
            title.0.remove(0);
        });
    };
    assert_eq!(allocations_after(world, shorten), 0);
}

#[test]
fn clone_from_reuses_the_strings_of_events() {
    let mut world = Game::new();
    (0..50).for_each(|i| world.send(format!("event {i}")));
    assert_eq!(allocations_after(world, |world| world.resource_mut::<Digest>().0 = 1), 0);
}

/// All of one test's share an `Rc`, which counts them, and holds how many more clones succeed.
#[derive(Component, Default)]
struct Brittle<const N: usize>(Rc<Cell<usize>>);

#[derive(Component, Clone)]
#[component(sparse)]
struct SparseBrittle(Brittle<0>);

impl<const N: usize> Clone for Brittle<N> {
    fn clone(&self) -> Self {
        let left = self.0.replace(self.0.get().wrapping_sub(1));
        if left == 0 {
            std::panic::resume_unwind(Box::new("this clone is meant to panic"));
        }
        Self(self.0.clone())
    }
}

world! {
    #[derive(Clone)]
    struct Fragile {
        components { Rank, Brittle<0>, SparseBrittle, Tree<Scene> }
        resources { Brittle<1> }
        events { Brittle<2> }
    }
}

/// A world with 143 brittle values, in entries of every kind.
fn fragile(fuse: &Rc<Cell<usize>>) -> Fragile {
    let mut world = Fragile::with_resources((Brittle::<1>(fuse.clone()),));
    let bundle = |i| (Rank(i), Brittle::<0>(fuse.clone()), SparseBrittle(Brittle(fuse.clone())));
    let ids: Vec<_> = world.spawn_batch((0..70).map(bundle)).collect();
    attach(&mut world, &[(ids[0], ids[69])]);
    (0..2).for_each(|_| world.send(Brittle::<2>(fuse.clone())));
    world
}

#[test]
fn a_clone_that_panics_at_any_value_drops_nothing_twice_and_spares_the_source() {
    for successes in 0..143 {
        let fuse = Rc::new(Cell::new(successes));
        let source = fragile(&fuse);
        assert!(panics(|| source.clone()));
        assert!(Rc::strong_count(&fuse) > 143);
        assert_eq!(source.clone().query::<(&Brittle<0>, &SparseBrittle)>().count(), 70);
    }
}

#[test]
fn a_clone_from_that_panics_at_any_value_leaves_an_empty_world_that_works() {
    for successes in 0..143 {
        let (fuse, own) = (Rc::new(Cell::new(successes)), Rc::new(Cell::new(usize::MAX)));
        let (source, mut world) = (fragile(&fuse), fragile(&own));
        // Extra counts keep a double drop from freeing what the test goes on to read.
        let spares = vec![own.clone(); 200];
        assert!(panics(|| world.clone_from(&source)));
        assert_eq!((world.len(), world.query::<&Rank>().count()), (0, 0));

        let fresh = world.spawn(Rank(1));
        assert!(!source.contains(fresh) && !world.has::<Brittle<0>>(fresh));
        world.clone_from(&source);
        assert_eq!(world.query::<(&Brittle<0>, &SparseBrittle)>().count(), 70);
        drop(world);
        assert!(Rc::strong_count(&own) > spares.len() && Rc::strong_count(&fuse) > 143);
    }
}

#[test]
fn an_id_that_a_hook_had_only_reserved_is_dead_in_its_clone() {
    #[derive(Component, Clone)]
    #[component(hooks(always))]
    struct Nest;

    #[derive(Default)]
    struct Snapshot(Option<(Box<Nests>, Entity)>);

    world! { #[derive(Clone)] struct Nests { components { Nest } resources { #[transient] Snapshot } } }

    impl Hooks<Nests> for Nest {
        fn on_insert(world: &mut HookContext<Nests>, _: Entity) {
            let egg = world.commands().spawn(());
            *world.resource_mut() = Snapshot(Some((Box::new(Nests::clone(world)), egg)));
        }
    }

    let mut world = Nests::new();
    world.spawn(Nest);
    let (mut copy, egg) = world.resource_mut::<Snapshot>().0.take().unwrap();
    assert!(world.contains(egg) && !copy.contains(egg));
    // The slot has not leaked: the next entity gets it, with another generation.
    let next = copy.spawn(());
    assert!(next.index() == egg.index() && next != egg);
}
