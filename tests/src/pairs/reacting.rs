//! Observers, bundles, locals, states and sets, each beside the features that it must compose with.

use ecs::conditions::in_state;
use ecs::prelude::*;
use ecs::{DespawnOnExit, FixedStep, Local, On, OnAdd, OnRemove, Single, State, Timeline};
use serde::{Deserialize, Serialize};
use std::time::Duration;

macro_rules! data {
    ($($item:item)*) => { $(#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)] $item)* };
}

data! {
    #[derive(Component)] #[component(track)] struct Hp(u32);
    #[derive(Component)] #[component(sparse)] struct Burning(u32);
    #[derive(Component)] struct Spark;
    #[derive(Component)] struct Idle;
    #[derive(Component)] struct Dead;
    #[derive(Component, Eq, PartialOrd, Ord)] #[component(index)] struct Tile(u32);
    #[derive(Component)] #[component(require(Hp = Hp(7), Tile = Tile(3), Burning = Burning(1), Idle = Idle))] struct Torch;
    #[derive(Copy, Default, ecs::MapEntities)] pub enum Mode { #[default] Menu, Playing }
    #[derive(Default)] struct Alight(i64);
    struct Hit;
    struct Census;
}

struct Scene;
struct Hunts;
struct Pack;
struct Together;
type Node = Tree<Scene>;

library! { pub struct Modes { include { FixedStep } resources { State<Mode> } } }

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        include { Modes }
        components { Hp, Burning, Spark, Idle, Dead, Tile, Torch, DespawnOnExit<Mode>, Node, Relation<Hunts>, Group<Pack> }
        exclusive { (Idle, Dead) }
        resources { Alight, Vec<u32> }
        events { #[climbs(Scene)] Hit, Census }
        locals { u32 }
        observers { kindle, quench, hurt, census }
    }
}

fn kindle(new: OnAdd<Burning>, mut alight: ResMut<Alight>, mut commands: Commands<Game>) {
    alight.0 += 1;
    commands.spawn((Spark, Node::child_of(new.entity())));
}

fn quench(_: OnRemove<Burning>, mut alight: ResMut<Alight>) {
    alight.0 -= 1;
}

fn hurt(hit: On<Hit>, mut hits: Local<u32>, mut hps: Query<&mut Hp>) {
    *hits += 1;
    if let Some(mut hp) = hps.get_mut(hit.entity()) {
        hp.0 += *hits;
    }
}

fn census(_: On<Census>, changed: Query<&Hp, Changed<Hp>>, mut log: ResMut<Vec<u32>>) {
    log.push(changed.count() as u32);
}

fn saved(world: &Game) -> Game {
    let mut file = Vec::new();
    ecs::save(world, &mut file).unwrap();
    ecs::load(&mut &file[..]).unwrap()
}

fn assert_books_kept(world: &Game) {
    let burning = world.query_filtered::<&Burning, ecs::AlsoDisabled>().count();
    assert_eq!(world.resource::<Alight>().0, burning as i64);
}

/// A game in which deferring members spawn trees, edit an observed component and trigger events, in fixed steps and changing states.
fn busy() -> Schedule<Game> {
    fn breed(mut n: Local<u32>, mode: Res<State<Mode>>, mut commands: Commands<Game>) {
        for _ in 0..12 {
            *n += 1;
            let root = commands.spawn((
                Hp(*n),
                DespawnOnExit(*mode.get()),
                Node::children([Torch.boxed(), Hp(1).boxed()]),
            ));
            commands.spawn((Hp(*n * 3), Relation::<Hunts>::to(root), Group::<Pack>::with(root)));
        }
    }
    fn flicker(
        hps: Query<(Entity, &Hp)>,
        mut burning: Edit<Burning>,
        mut commands: Commands<Game>,
    ) {
        for (entity, _) in hps.iter().filter(|(_, hp)| hp.0 % 11 == 0) {
            if burning.remove(entity).is_none() {
                burning.insert(entity, Burning(2)).unwrap();
            }
        }
        commands.spawn(Hp(5));
    }
    fn strike(sparks: Query<Entity, With<Spark>>, mut commands: Commands<Game>) {
        for spark in sparks.iter().step_by(3) {
            commands.trigger(spark, Hit);
            commands.trigger(spark, Census);
            commands.despawn(spark);
        }
    }
    fn reap(hps: Query<(Entity, &Hp), Changed<Hp>>, mut commands: Commands<Game>) {
        hps.iter().filter(|(_, hp)| hp.0 % 5 == 0).for_each(|(entity, _)| commands.despawn(entity));
        commands.spawn(Torch);
    }
    fn flip(mut n: Local<u32>, mut mode: ResMut<State<Mode>>) {
        *n += 1;
        mode.set(if (*n / 9).is_multiple_of(2) { Mode::Menu } else { Mode::Playing });
    }
    let mut frame = Schedule::new("frame");
    frame
        .phase(Phase::First)
        .add(|mut clock: ResMut<FixedStep>| clock.advance(Duration::from_millis(25)));
    frame
        .fixed_steps()
        .once(|steps| _ = steps.add((breed, strike, flicker, reap, breed, flip)).in_set(Together));
    frame.set(Together).defer_commands();
    frame.on_change::<Mode>().add((breed, reap)).in_set(Together);
    frame.add(strike).run_if(in_state(Mode::Playing));
    frame
}

#[test]
fn deferring_members_with_observers_go_on_alike_in_parallel_and_from_every_snapshot() {
    let (mut world, mut frame, mut past) = (Game::new(), busy(), Timeline::new());
    let mut reused = Game::new();
    for _ in 0..25 {
        let (moment, clone, loaded) = (past.record(&world), world.clone(), saved(&world));
        reused.clone_from(&world);
        frame.run(&mut world).unwrap();
        assert_books_kept(&world);
        let mut restored = world.clone();
        past.restore(moment, &mut restored).unwrap();
        for copy in [&mut { clone }, &mut { loaded }, &mut restored, &mut reused] {
            busy().run_parallel(copy).unwrap();
            assert!(*copy == world, "{:?}", copy.diff(&world));
            assert_eq!(copy.checksum().unwrap(), world.checksum().unwrap());
        }
    }
    assert!(world.len() > 256, "it is large enough to be compacted");
}

#[test]
fn an_observers_local_and_cursor_are_in_every_snapshot() {
    let mut world = Game::new();
    let [orc, _] = [0, 0].map(|hp| world.spawn(Hp(hp)));
    world.trigger(orc, Census);
    world.trigger(orc, Hit);
    for mut world in [world.clone(), saved(&world), world] {
        world.trigger(orc, Hit);
        (0..2).for_each(|_| world.trigger(orc, Census));
        assert_eq!(
            (world.get(orc), &world.resource::<Vec<u32>>()[..]),
            (Some(&Hp(3)), &[2, 1, 0][..])
        );
    }
}

#[test]
fn a_system_sees_what_the_observers_of_its_own_commands_have_changed() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add(|changed: Query<Entity, Changed<Hp>>, mut commands: Commands<Game>| {
        changed.for_each(|entity| commands.trigger(entity, Hit));
    });
    let orc = world.spawn(Hp(0));
    (0..3).for_each(|_| tick.run(&mut world).unwrap());
    assert_eq!(world.get(orc), Some(&Hp(1 + 2 + 3)));
}

#[test]
fn a_required_value_is_indexed_tracked_observed_and_yields_to_a_rival() {
    let mut world = Game::new();
    let lit = world.spawn(Torch.boxed());
    let spent = world.spawn(Dead);
    world.insert(spent, Torch).unwrap();
    assert!(world.index::<Tile>().get(&Tile(3)).eq([lit, spent]));
    assert_eq!(
        world.run_as("new", |new: Query<&Hp, Added<Hp>>| new.iter().map(|hp| hp.0).sum::<u32>()),
        14
    );
    assert!(world.has::<Idle>(lit) && !world.has::<Idle>(spent));
    assert_eq!(world.resource::<Alight>().0, 2);
}

#[test]
fn a_boxed_bundle_displaces_a_rival_and_moves_in_an_index() {
    let mut world = Game::new();
    let orc = world.spawn((Idle, Tile(1)));
    world.insert(orc, ((Idle, Tile(2)).boxed(), (Dead, Tile(4)).boxed())).unwrap();
    assert!(world.has::<Dead>(orc) && !world.has::<Idle>(orc));
    assert!(world.index::<Tile>().range(Tile(0)..Tile(4)).next().is_none());
    assert!(world.index::<Tile>().get(&Tile(4)).eq([orc]));
}

#[test]
fn compaction_and_disabling_run_no_observer_and_the_disabled_are_observed() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch((0..600).map(|_| Torch)));
    ids.iter().step_by(2).for_each(|&id| world.despawn(id).unwrap());
    ids.iter().skip(1).step_by(4).for_each(|&id| world.disable(id).unwrap());
    world.compact();
    assert_eq!((world.resource::<Alight>().0, world.len()), (300, 600));
    world.run(|mut burning: Edit<Burning>| _ = burning.remove(ids[1]));
    world.run(|mut burning: Edit<Burning>| burning.clear());
    assert_eq!(world.resource::<Alight>().0, 149);
    world.clear();
    assert_books_kept(&world);
}

#[test]
fn children_and_links_of_a_dead_entitys_insert_are_dropped_and_reach_no_other() {
    let mut world = Game::new();
    let [dead, parent] = [(); 2].map(|()| world.spawn(()));
    world.despawn(dead).unwrap();
    let bundle = || (Node::child_of(parent), Node::child(Torch), Relation::<Hunts>::to(parent));
    assert!(world.insert(dead, bundle()).is_err());
    world.run(|mut commands: Commands<Game>| commands.insert(dead, bundle().boxed()));
    let next = world.spawn(Torch);
    assert_eq!((world.tree::<Scene>().parent(next), world.len()), (None, 3));
}

#[test]
fn copies_of_a_scoped_entity_end_with_a_librarys_state() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add_state::<Mode>().run(&mut world).unwrap();
    let menu = world.spawn((DespawnOnExit(Mode::Menu), Node::child(Hp(1))));
    world.clone_entity(menu).unwrap();
    let prefab = world.extract([menu]);
    world.instantiate(&prefab);
    let moved = world.move_out([menu]);
    world.move_in(moved);
    assert_eq!(world.len(), 6);
    world.resource_mut::<State<Mode>>().set(Mode::Playing);
    tick.run(&mut world).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_replica_follows_a_change_of_state_that_despawns_whether_it_is_told_early_or_late() {
    for early in [false, true] {
        let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
        let (mut earlier, mut tick) = (server.clone(), Schedule::new("tick"));
        tick.add_state::<Mode>();
        let mut send = |server: &Game, tick: &mut Schedule<Game>| {
            let delta = server.delta::<(Hp, Node, DespawnOnExit<Mode>, Res<State<Mode>>)>(&earlier);
            replica.apply(delta, &mut ids).unwrap();
            tick.run(&mut replica).unwrap();
            earlier.clone_from(server);
            replica.len()
        };
        tick.run(&mut server).unwrap();
        server.spawn((DespawnOnExit(Mode::Menu), Node::child(Hp(1))));
        assert_eq!(send(&server, &mut tick), 2);
        server.resource_mut::<State<Mode>>().set(Mode::Playing);
        if early {
            send(&server, &mut tick);
        }
        tick.run(&mut server).unwrap();
        server.spawn(DespawnOnExit(Mode::Playing));
        assert_eq!(send(&server, &mut tick), 1);
    }
}

#[test]
fn a_single_does_not_count_the_disabled_and_its_skipped_member_still_ends_a_deferral() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    let spawn = |mut commands: Commands<Game>| _ = commands.spawn(Spark);
    let lone = |_: Single<&Hp>, mut commands: Commands<Game>| _ = commands.spawn(Spark);
    tick.add((spawn, lone)).in_set(Together);
    tick.add(|sparks: Query<&Spark>, mut log: ResMut<Vec<u32>>| log.push(sparks.count() as u32));
    tick.set(Together).defer_commands();
    let [_, second] = [1, 2].map(|hp| world.spawn(Hp(hp)));
    tick.run_parallel(&mut world).unwrap();
    world.disable(second).unwrap();
    tick.run_parallel(&mut world).unwrap();
    assert_eq!(world.resource::<Vec<u32>>(), &[1, 3]);
}

#[test]
fn a_deferring_member_can_link_to_what_an_earlier_one_has_yet_to_spawn() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    let root = std::sync::Arc::new(std::sync::OnceLock::new());
    let (first, second) = (root.clone(), root.clone());
    tick.add(move |_: ResMut<Vec<u32>>, mut commands: Commands<Game>| {
        _ = first.set(commands.spawn(Hp(1)))
    })
    .in_set(Together);
    tick.add(move |_: ResMut<Vec<u32>>, mut commands: Commands<Game>| {
        commands.spawn((Node::child_of(*second.get().unwrap()), Torch));
    })
    .in_set(Together);
    tick.set(Together).defer_commands();
    tick.run_parallel(&mut world).unwrap();
    assert_eq!(world.tree::<Scene>().descendants(*root.get().unwrap()).count(), 2);
}

#[test]
fn an_edit_that_adds_removes_and_adds_again_in_one_trigger_is_observed_once() {
    #[derive(Component)]
    struct Lit;
    world! { struct Lamps { components { Lit, Node } resources { i32 } events { #[climbs(Scene)] Hit } observers { toggle, up, down } } }

    fn toggle(hit: On<Hit>, mut lit: Edit<Lit>) {
        if lit.remove(hit.origin()).is_none() {
            lit.insert(hit.origin(), Lit).unwrap();
        }
    }
    fn up(_: OnAdd<Lit>, mut count: ResMut<i32>) {
        *count += 1;
    }
    fn down(_: OnRemove<Lit>, mut count: ResMut<i32>) {
        *count -= 1;
    }

    let mut world = Lamps::new();
    let root = world.spawn(());
    let lamp = (0..2).fold(root, |parent, _| world.spawn(Node::child_of(parent)));
    world.entity_mut(lamp).unwrap().trigger(Hit);
    assert_eq!(*world.resource::<i32>(), 1);
    world.despawn(lamp).unwrap();
    assert_eq!(*world.resource::<i32>(), 0);
}

#[test]
fn a_twin_is_observed_if_its_original_has_yet_to_be() {
    world! { #[derive(Clone)] struct Cart { components { Idle, Hp, Spark, Node } resources { bool } observers { double, dress } } }

    fn double(
        new: OnAdd<Idle>,
        tree: TreeRef<Scene>,
        in_closure: Res<bool>,
        mut commands: Commands<Cart>,
    ) {
        let wheel = tree.first_child(new.entity()).unwrap();
        match *in_closure {
            true => commands.queue(move |world: &mut Cart| _ = world.clone_entity(wheel)),
            false => _ = commands.clone_entity(wheel),
        }
    }
    fn dress(new: OnAdd<Hp>, mut commands: Commands<Cart>) {
        commands.spawn((Spark, Node::child_of(new.entity())));
    }

    for in_closure in [false, true] {
        let mut world = Cart::with_resources((in_closure,));
        let cart = world.spawn((Idle, Node::child(Hp(1))));
        assert_eq!(world.query::<&Spark>().count(), 2);
        world.clone_entity(cart).unwrap();
        assert_eq!(world.query::<&Spark>().count(), 4);
    }
}

#[test]
fn a_transient_component_that_a_copy_or_a_delta_requires_is_observed_both_ways() {
    data! {
        #[derive(Component)] #[component(require(Sprite))] struct Ship;
        #[derive(Component, Default)] struct Sprite;
    }
    world! { #[derive(Clone)] struct Sea { components { Ship, #[transient] Sprite } resources { #[transient] i32 } observers { up, down } } }

    fn up(_: OnAdd<Sprite>, mut count: ResMut<i32>) {
        *count += 1;
    }
    fn down(_: OnRemove<Sprite>, mut count: ResMut<i32>) {
        *count -= 1;
    }

    let (mut world, mut replica, mut ids) = (Sea::new(), Sea::new(), EntityMap::new());
    let ship = world.spawn(Ship);
    world.clone_entity(ship).unwrap();
    replica.apply(world.delta::<Ship>(&Sea::new()), &mut ids).unwrap();
    assert_eq!([&world, &replica].map(|world| *world.resource::<i32>()), [2, 2]);

    let earlier = world.clone();
    world.despawn(ship).unwrap();
    replica.apply(world.delta::<Ship>(&earlier), &mut ids).unwrap();
    assert_eq!([&world, &replica].map(|world| *world.resource::<i32>()), [1, 1]);
}

#[test]
fn the_local_of_a_generic_observer_loads_into_a_world_of_another_name() {
    library! { struct Tally { resources { String } locals { u32 } events { u8 } observers { count } } trait HasTally; }
    world! { #[world(serde)] struct Server { include { Tally } } }
    world! { #[world(serde)] struct Client { include { Tally } } }

    fn count<W: HasTally>(
        _: On<u8>,
        mut runs: Local<u32>,
        mut log: ResMut<String>,
        _: Commands<W>,
    ) {
        *runs += 1;
        *log += &runs.to_string();
    }

    let mut server = Server::new();
    let orc = server.spawn(());
    server.trigger(orc, 0_u8);
    let mut client: Client = serde_json::from_value(serde_json::json!(server)).unwrap();
    client.trigger(orc, 0_u8);
    assert_eq!(client.resource::<String>(), "12");
    assert!(client.cursors().eq(["Tally::count (observer)"]));
}

#[test]
fn scoped_entities_outlast_all_of_on_exit_although_a_system_there_replaces_the_world() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.on_exit(Mode::Menu).add(|world: &mut Game| *world = world.clone());
    tick.on_exit(Mode::Menu)
        .add(|all: Query<Entity>, mut log: ResMut<Vec<u32>>| log.push(all.count() as u32));
    world.spawn(DespawnOnExit(Mode::Menu));
    tick.run(&mut world).unwrap();
    world.resource_mut::<State<Mode>>().set(Mode::Playing);
    tick.run(&mut world).unwrap();
    assert!(world.resource::<Vec<u32>>() == &[1] && world.is_empty());
}

#[test]
fn a_delta_of_all_entries_leaves_a_replica_its_locals_and_has_it_despawn_nothing_by_itself() {
    world! { #[derive(Clone, PartialEq)] struct Shared { components { DespawnOnExit<Mode> } resources { State<Mode> } locals { u32 } } }

    fn count(mut runs: Local<u32>) -> u32 {
        *runs += 1;
        *runs
    }

    let (mut server, mut replica, mut tick) = (Shared::new(), Shared::new(), Schedule::new("tick"));
    tick.add_state::<Mode>();
    server.resource_mut::<State<Mode>>().set(Mode::Playing);
    (0..2).for_each(|_| tick.run(&mut server).unwrap());
    server.spawn(DespawnOnExit(Mode::Menu));
    server.run_as("server", count);
    replica.run_as("client", count);

    replica.apply(server.delta::<ecs::AllEntries>(&Shared::new()), &mut EntityMap::new()).unwrap();
    (0..2).for_each(|_| tick.run(&mut replica).unwrap());
    assert_eq!((replica.len(), replica.run_as("client", count)), (1, 2));
}

#[test]
fn a_twin_that_is_made_before_a_transient_component_is_observed_has_one_notice_of_it() {
    data! {
        #[derive(Component)] #[component(require(Sprite))] struct Orc;
        #[derive(Component, Default)] struct Sprite;
    }
    world! { #[derive(Clone)] struct Cave { components { Idle, Orc, Node, #[transient] Sprite } resources { #[transient] u32 } observers { double, draw } } }

    fn double(new: OnAdd<Idle>, tree: TreeRef<Scene>, mut commands: Commands<Cave>) {
        tree.children(new.entity()).for_each(|child| _ = commands.clone_entity(child));
    }
    fn draw(_: OnAdd<Sprite>, mut count: ResMut<u32>) {
        *count += 1;
    }

    let mut world = Cave::new();
    world.spawn((Idle, Node::child(Orc), Node::child(Sprite)));
    assert_eq!((world.query::<&Sprite>().count(), *world.resource::<u32>()), (3, 3));
}

#[test]
fn a_world_that_a_closure_takes_away_before_an_observer_has_run_goes_on_as_its_clone() {
    world! { #[derive(Clone, PartialEq)] struct Level { components { Idle, Spark } resources { i32 } observers { leave, up, down } } }
    static LEFT: std::sync::Mutex<Option<Level>> = std::sync::Mutex::new(None);

    fn leave(_: OnAdd<Idle>, mut commands: Commands<Level>) {
        commands.queue(|world: &mut Level| *LEFT.lock().unwrap() = Some(std::mem::take(world)));
    }
    fn up(_: OnAdd<Spark>, mut count: ResMut<i32>) {
        *count += 1;
    }
    fn down(_: OnRemove<Spark>, mut count: ResMut<i32>) {
        *count -= 10;
    }

    let spark = Level::new().spawn((Idle, Spark));
    let left = LEFT.lock().unwrap().take().unwrap();
    for mut world in [left.clone(), left] {
        world.clone_entity(spark).unwrap();
        world.despawn(spark).unwrap();
        assert_eq!(*world.resource::<i32>(), -10);
    }
}
