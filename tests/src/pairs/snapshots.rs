//! Snapshots, viewers, replication and editing by name, each beside the other features.

use ecs::prelude::*;
use ecs::reflect::{Entry, Matches, Stepper, Value};
use ecs::{AlsoDisabled, FixedStep, Local, OnAdd, State, Timeline, Viewer, conditions::in_state};
use ecs_replication::{Replica, Sender};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

macro_rules! data {
    ($($item:item)*) => {$(#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)] $item)*};
}

struct Ui;
data! {
    #[derive(Component)] #[component(track)] struct Hp(u32);
    #[derive(Component, Eq, PartialOrd, Ord)] #[component(index)] struct Owner(Entity);
    #[derive(Component)] struct Idle;
    #[derive(Component)] #[component(sparse, hooks(always))] struct Dead(u32);
    #[derive(Component, Eq, PartialOrd, Ord)] #[component(index)] struct Sprite(u32);
    #[derive(Component)] #[component(sparse, track)] struct Depth(usize);
    #[derive(Component)] #[component(hooks(always))] struct Body;
    #[derive(Default)] struct Corpses(BTreeSet<Entity>);
    #[derive(Default)] struct Deaths(u32);
    #[derive(Default)] struct Steps(u32);
    #[derive(Default)] struct Frames(u32);
    #[derive(Default, Copy)] enum Mode { #[default] Menu, Playing }
}
#[derive(Default)]
struct Bars(BTreeMap<Entity, u32>);

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        components { Hp, Owner, Idle, Dead, Body, #[transient] Sprite, #[transient] Depth, #[transient] Tree<Ui> }
        resources { Corpses, Deaths, State<Mode>, FixedStep, ecs::Watched<u32>, #[transient] Bars }
        locals { Steps, #[transient] Frames }
        exclusive { (Idle, Dead) }
        observers { mourn }
    }
}

impl Hooks<Game> for Dead {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        world.resource_mut::<Corpses>().0.insert(entity);
    }

    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        assert!(world.resource_mut::<Corpses>().0.remove(&entity));
    }
}

/// Its books are in a transient resource, which a clone lacks.
impl Hooks<Game> for Body {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        world.resource_mut::<Bars>().0.insert(entity, 0);
    }

    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        assert!(world.resource_mut::<Bars>().0.remove(&entity).is_some());
    }

    fn dependants(world: &Game, entity: Entity, _: &mut Vec<Entity>) {
        // Only a server has counted a death, and only there is it right to ask a clone.
        assert!(
            world.resource::<Bars>().0.contains_key(&entity) || world.resource::<Deaths>().0 > 0
        );
    }
}

fn mourn(_: OnAdd<Dead>, mut deaths: ResMut<Deaths>) {
    deaths.0 += 1;
}

fn all(world: &Game) -> Vec<Entity> {
    world.query_filtered::<Entity, AlsoDisabled>().iter().collect()
}

fn save(world: &Game) -> Vec<u8> {
    let mut file = Vec::new();
    ecs::save(world, &mut file).unwrap();
    file
}

fn load(file: &[u8]) -> Game {
    ecs::load(file).unwrap()
}

struct Link {
    sender: Sender<Game, (Hp, Owner, Idle, Dead, Body)>,
    replica: Replica<Game>,
    client: Game,
}

impl Link {
    fn new() -> Self {
        let mut sender = Sender::new("clients");
        Self { replica: Replica::new(sender.connect()), sender, client: Game::new() }
    }

    fn lose(&mut self, server: &mut Game, view: &[Entity]) {
        self.sender.update(server, |_, _, shown| shown.extend(view)).unwrap();
    }

    fn deliver(&mut self, server: &mut Game, view: &[Entity]) {
        self.lose(server, view);
        self.replica.receive(&mut self.client, &self.sender.packet(0).unwrap()).unwrap();
        self.sender.acknowledge(0, self.replica.tick()).unwrap();
    }
}

#[test]
fn a_timeline_and_a_viewer_cross_the_cutting_down_of_tables_both_ways() {
    let (mut world, mut past, mut draw) = (Game::new(), Timeline::new(), Viewer::new("draw"));
    draw.add(
        |hps: Query<(Entity, &Hp), Changed<Hp>>, mut gone: Removed<Hp>, mut bars: ResMut<Bars>| {
            gone.read().for_each(|entity| _ = bars.0.remove(&entity));
            bars.0.extend(hps.iter().map(|(entity, hp)| (entity, hp.0)));
        },
    );
    let mut record = |world: &Game| (past.record(world), save(world));
    let empty = record(&world);
    let ids = Vec::from_iter(world.spawn_batch((0..8_000).map(Hp)));
    let full = record(&world);
    ids.chunks(200).flat_map(|ids| &ids[1..]).for_each(|&id| world.despawn(id).unwrap());
    world.compact();
    let small = record(&world);

    for (moment, file) in [&full, &small, &empty, &small, &full, &empty] {
        past.restore(*moment, &mut world).unwrap();
        assert!(save(&world) == *file && world.checksum() == load(file).checksum());
        draw.run(&mut world).unwrap();
        let hps = world.query::<(Entity, &Hp)>().iter().map(|(id, hp)| (id, hp.0)).collect();
        assert_eq!(world.resource::<Bars>().0, hps);
        world.shrink_to_fit();
    }
}

#[test]
fn a_transient_index_and_tree_follow_a_rollback_across_a_compaction() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch((0..640).map(|n| (Hp(n), Sprite(n % 5)))));
    ids.iter().step_by(2).for_each(|&id| world.despawn(id).unwrap());
    let (saved, living) = (world.clone(), all(&world));
    world.compact();
    living[1..].iter().for_each(|&id| world.tree_mut::<Ui>().append(living[0], id).unwrap());
    let ones = Vec::from_iter(world.index::<Sprite>().get(&Sprite(1)));

    world.clone_from(&saved);
    assert!(world.index::<Sprite>().get(&Sprite(1)).eq(ones));
    assert!(world.tree::<Ui>().children(living[0]).eq(living[1..].iter().copied()));
}

#[test]
fn a_viewers_local_outlives_a_rollback_and_leaves_no_trace() {
    let (mut world, mut draw, seen) = (Game::new(), Viewer::new("draw"), Entity::PLACEHOLDER);
    draw.add(move |mut frames: Local<Frames>, mut bars: ResMut<Bars>| {
        frames.0 += 1;
        bars.0.insert(seen, frames.0);
    })
    .run_if(in_state(Mode::Menu));
    let saved = world.clone();
    draw.run(&mut world).unwrap();
    world.clone_from(&saved);
    draw.run(&mut world).unwrap();
    assert_eq!(world.resource::<Bars>().0[&seen], 2);
    assert!(world == saved && world.checksum() == saved.checksum());
}

#[test]
fn an_edit_by_name_is_the_typed_call_to_sets_indexes_hooks_and_observers() {
    let mut typed = Game::new();
    let [orc, elf] = [1, 2].map(|hp| typed.spawn((Hp(hp), Idle)));
    typed.insert(orc, Owner(orc)).unwrap();
    typed.disable(orc).unwrap();
    let mut named = typed.clone();

    typed.insert(orc, Dead(3)).unwrap();
    typed.insert(orc, Owner(elf)).unwrap();
    named.insert_by_name(orc, "Dead", json!(3)).unwrap();
    Entry::component("Owner").unwrap().set(&mut named, Some(orc), &[], Value::Entity(elf)).unwrap();
    assert!(named == typed && named.checksum() == typed.checksum());
    assert!(!named.has::<Idle>(orc) && named.resource::<Deaths>().0 == 1);
    named.enable(orc).unwrap();
    assert!(named.index::<Owner>().get(&Owner(elf)).eq([orc]));
}

#[test]
fn reflecting_on_a_transient_component_changes_no_snapshot() {
    let mut world = Game::new();
    let orc = world.spawn(Hp(1));
    let (before, sprite) = (save(&world), Entry::component("Sprite").unwrap());
    sprite.insert(&mut world, orc, Some(Value::Unsigned(1))).unwrap();
    sprite.set(&mut world, Some(orc), &[], Value::Unsigned(2)).unwrap();
    assert!(Matches::new(&world, &[sprite], &[]).eq(world.index::<Sprite>().get(&Sprite(2))));
    assert!(sprite.remove(&mut world, orc).unwrap());
    assert!(save(&world) == before);
}

#[test]
fn a_stepper_that_looks_changes_nothing_and_what_it_saves_goes_on_as_its_clone() {
    struct Keep(Vec<(Game, Vec<u8>)>);
    impl Stepper<Game> for Keep {
        fn before(&mut self, _: &str, _: &str, world: &Game) -> bool {
            self.0.push((world.clone(), save(world)));
            true
        }

        fn after(&mut self, _: &str, _: &str, _: bool, world: &Game) {
            world.checksum().unwrap();
        }
    }
    fn frame() -> Schedule<Game> {
        let mut frame = Schedule::new("frame");
        frame.on_enter(Mode::Playing).add(|mut commands: Commands<Game>| _ = commands.spawn(Hp(0)));
        frame.fixed_steps().add(|mut steps: Local<Steps>, mut hps: Query<&mut Hp>| {
            steps.0 += 1;
            hps.for_each(|mut hp| hp.0 += steps.0);
        });
        frame
    }

    let (mut plain, mut stepped, mut kept) = (Game::new(), Game::new(), Keep(Vec::new()));
    for _ in 0..2 {
        for world in [&mut plain, &mut stepped] {
            world.resource_mut::<State<Mode>>().set(Mode::Playing);
            world.resource_mut::<FixedStep>().advance(Duration::from_millis(40));
        }
        frame().run(&mut plain).unwrap();
        frame().run_stepped(&mut stepped, &mut kept).unwrap();
    }
    assert!(plain == stepped && plain.len() == 1);
    for (mut clone, file) in kept.0 {
        let mut loaded = load(&file);
        frame().run(&mut clone).unwrap();
        frame().run(&mut loaded).unwrap();
        assert!(clone == loaded);
    }
}

#[test]
fn a_replicas_index_of_ids_follows_an_entity_that_leaves_the_view_and_comes_back() {
    let (mut server, mut link) = (Game::new(), Link::new());
    let troll = server.spawn(Hp(9));
    let axe = server.spawn(Owner(troll));
    for _ in 0..2 {
        link.lose(&mut server, &[axe]);
        link.deliver(&mut server, &[axe, troll]);
        let [troll, axe] = [troll, axe].map(|id| link.replica.local(id).unwrap());
        assert!(link.client.index::<Owner>().get(&Owner(troll)).eq([axe]));
    }
}

#[test]
fn a_replica_follows_a_servers_rollback_with_hooks_and_without_observers() {
    let (mut server, mut link, mut past) = (Game::new(), Link::new(), Timeline::new());
    let orc = server.spawn((Hp(1), Idle));
    let alive = past.record(&server);
    server.insert(orc, Dead(0)).unwrap();
    server.disable(orc).unwrap();
    link.deliver(&mut server, &[orc]);
    let local = link.replica.local(orc).unwrap();
    assert!(link.client.is_disabled(local) && link.client.resource::<Corpses>().0.contains(&local));

    past.restore(alive, &mut server).unwrap();
    link.deliver(&mut server, &[orc]);
    let client = &link.client;
    assert!(client.has::<Idle>(local) && !client.is_disabled(local));
    assert!(client.resource::<Corpses>().0.is_empty() && client.resource::<Deaths>().0 == 0);
}

#[test]
fn an_adopted_entity_becomes_as_the_servers_and_keeps_what_is_transient() {
    let (mut server, mut link) = (Game::new(), Link::new());
    let (real, guess) = (server.spawn(Dead(1)), link.client.spawn((Idle, Sprite(4))));
    link.client.disable(guess).unwrap();
    link.replica.predict(guess);
    link.sender.adopt(0, real, guess).unwrap();
    link.deliver(&mut server, &[real]);
    let client = &link.client;
    assert!(client.has::<Dead>(guess) && !client.has::<Idle>(guess) && client.has::<Sprite>(guess));
    assert!(!client.is_disabled(guess));
}

#[test]
fn a_packet_with_several_steps_runs_each_hook_once_and_on_the_replicas_own_world() {
    let (mut server, mut link) = (Game::new(), Link::new());
    let [first, second] = [(); 2].map(|()| server.spawn(Body));
    server.spawn(Dead(0));
    link.deliver(&mut server, &[first]);
    link.lose(&mut server, &[first, second]);
    link.deliver(&mut server, &[second]);
    assert!(link.client.resource::<Bars>().0.keys().eq([&link.replica.local(second).unwrap()]));
}

#[test]
fn a_rollback_across_a_compaction_keeps_a_transient_order_and_tells_a_viewer_of_no_loss() {
    let (mut world, mut draw) = (Game::new(), Viewer::new("draw"));
    draw.add(|new: Query<(), Added<Depth>>, mut gone: Removed<Depth>, mut bars: ResMut<Bars>| {
        bars.0.insert(Entity::PLACEHOLDER, (new.count() + gone.read().count()) as u32);
    });
    let ids = Vec::from_iter(world.spawn_batch((0..640).map(|n| (Idle, Depth(n * 37 % 640)))));
    ids.iter().step_by(2).for_each(|&id| world.despawn(id).unwrap());
    world.sort_by::<Depth>(|a, b| a.0.cmp(&b.0));
    let saved = world.clone();
    world.compact();
    draw.run(&mut world).unwrap();

    world.clone_from(&saved);
    draw.run(&mut world).unwrap();
    let depths =
        Vec::from_iter(world.query::<&Depth>().iter().in_column_order().map(|depth| depth.0));
    assert!(depths.len() == 320 && depths.is_sorted());
    assert_eq!(world.resource::<Bars>().0[&Entity::PLACEHOLDER], 0);
}

#[test]
fn a_boxed_transient_part_of_an_insert_moves_entities_as_if_it_were_not_there() {
    let mut server = Game::new();
    let ids = Vec::from_iter(server.spawn_batch((0..2000).map(Hp)));
    ids.iter().skip(2).step_by(2).for_each(|&id| server.despawn(id).unwrap());
    server.query_mut::<&mut Hp>().for_each(|mut hp| hp.0 += 1);
    let mut client = server.clone();
    server.insert(ids[0], Idle).unwrap();
    client.insert(ids[0], (Idle, Sprite(0).boxed())).unwrap();
    assert_eq!(client.diff(&server), []);
}

#[test]
fn a_watched_resource_by_name_is_its_value() {
    let mut world = Game::new();
    let is_changed = |volume: ecs::Watch<u32>| volume.is_changed();
    world.run_as("watch", is_changed);
    world.set_resource_by_name("Watched<u32>", json!(5)).unwrap();
    assert_eq!(json!(world.resource_by_name("Watched<u32>").unwrap()), json!(5));
    assert!(world.run_as("watch", is_changed));
}

#[test]
fn what_postcard_would_misread_is_refused_by_a_save_and_by_a_sender_and_a_tag_is_named() {
    data! {
        #[derive(Component)] struct Blow { #[serde(skip_serializing_if = "Option::is_none")] critical: Option<u8>, damage: u8 }
        #[derive(Component)] #[serde(tag = "kind")] enum Plan { Guard { post: u32 } }
        #[derive(MapEntities)] struct Blows(#[map_entities(skip)] Vec<Blow>);
    }
    world! { #[derive(Clone)] #[world(serde)] struct Arena { components { Blow, Plan } events { Blows } } }

    let (mut world, blow) = (Arena::new(), Blow { critical: None, damage: 0 });
    let [struck, guard] = [world.spawn(blow.clone()), world.spawn(Plan::Guard { post: 1 })];
    assert!(postcard::to_stdvec(&world).is_err() && ecs::save(&world, Vec::new()).is_ok());

    let mut sender = Sender::<Arena, (Blow, Plan), (Blows,)>::new("clients");
    let [first, second] = [(); 2].map(|()| sender.connect());
    world.send(Blows(vec![blow]));
    let update =
        sender.update(&mut world, |client, _, view| view.push([struck, guard][client as usize]));
    for error in [update.unwrap_err(), sender.packet(first).unwrap_err()] {
        assert!(error.to_string().contains("cannot leave out the field `critical`"), "{error}");
    }
    let mut replica = Replica::<Arena, (Blows,)>::new(second);
    let error = replica
        .receive(&mut Arena::new(), &sender.packet(second).unwrap())
        .unwrap_err()
        .to_string();
    assert!(error.contains("`Plan`") && error.contains("serde's `tag`"), "{error}");
}
