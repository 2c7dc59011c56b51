use super::heard;
use ecs::prelude::*;
use ecs::{On, OnAdd, OnRemove, Single, Viewer};
use serde::{Deserialize, Serialize};

struct Scene;

#[derive(Component, Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
struct Wheel(u32);
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(require(Wheel))]
struct Cart;
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Shield;
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Hit(u32);

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        components { Wheel, Cart, Shield, Tree<Scene> }
        resources { String }
        events { #[climbs(Scene)] Hit }
        observers { hit, added, block, removed }
    }
}

fn hit(hit: On<Hit>, mut log: ResMut<String>) {
    *log += &format!(
        "hit({} {} from {}) ",
        hit.0,
        hit.entity().index() % 64,
        hit.origin().index() % 64
    );
}

fn block(hit: On<Hit, With<Shield>>, mut log: ResMut<String>) {
    *log += "block ";
    hit.stop();
}

fn added(wheel: OnAdd<Wheel>, wheels: Query<&Wheel>, mut log: ResMut<String>) {
    *log += &format!("+{} ", wheels.get(wheel.entity()).unwrap().0);
}

fn removed(wheel: OnRemove<Wheel>, wheels: Query<&Wheel>, mut log: ResMut<String>) {
    *log += &wheels.get(wheel.entity()).map_or("-gone ".into(), |wheel| format!("-{} ", wheel.0));
}

#[test]
fn an_event_climbs_until_an_observer_stops_it() {
    let mut world = Game::new();
    let [root, middle, leaf] = [(); 3].map(|()| world.spawn(()));
    world.tree_mut::<Scene>().append(root, middle).unwrap();
    world.tree_mut::<Scene>().append(middle, leaf).unwrap();
    world.trigger(leaf, Hit(7));
    assert_eq!(heard(&mut world), "hit(7 2 from 2) hit(7 1 from 2) hit(7 0 from 2) ");
    world.insert(middle, Shield).unwrap();
    world.disable(middle).unwrap();
    world.run(|mut commands: Commands<Game>| commands.trigger(leaf, Hit(8)));
    assert_eq!(heard(&mut world), "hit(8 2 from 2) hit(8 1 from 2) block ");
    assert_eq!(world.run_as("reader", |hits: EventReader<Hit>| hits.len()), 0);
    world.despawn(leaf).unwrap();
    world.trigger(leaf, Hit(9));
    assert_eq!(heard(&mut world), "");
}

#[test]
fn each_way_to_add_a_component_is_observed_once() {
    let ways: [(fn(&mut Game, Entity), &str); 12] = [
        (|world, _| _ = world.spawn(Wheel(1)), "+1 "),
        (|world, _| _ = world.spawn(Cart), "+0 "),
        (|world, _| _ = world.spawn(Some(Wheel(1))), "+1 "),
        (|world, _| _ = world.spawn_batch([1, 2, 3].map(Wheel)), "+1 +2 +3 "),
        (|world, _| _ = world.build().with(Wheel(9)).with(Wheel(1)).spawn(), "+1 "),
        (|world, e| world.insert(e, (Cart, Wheel(1))).unwrap(), "+1 "),
        (|world, e| _ = world.get_or_insert_with(e, || Wheel(1)), "+1 "),
        (|world, e| [1, 2].into_iter().for_each(|n| world.insert(e, Wheel(n)).unwrap()), "+1 "),
        (|world, e| world.run(|mut commands: Commands<Game>| commands.insert(e, Wheel(1))), "+1 "),
        (|world, e| world.run(|mut wheels: Edit<Wheel>| _ = wheels.insert(e, Wheel(1))), "+1 "),
        (|world, _| _ = world.spawn(Tree::<Scene>::children([1, 2].map(Wheel))), "+1 +2 "),
        (|world, e| world.insert_by_name(e, "Wheel", serde_json::json!(1)).unwrap(), "+1 "),
    ];
    for (number, (add, expected)) in ways.into_iter().enumerate() {
        let mut world = Game::new();
        let entity = world.spawn(());
        add(&mut world, entity);
        assert_eq!(heard(&mut world), expected, "way {number}");
    }
}

#[test]
fn each_way_to_remove_a_component_is_observed_once() {
    let ways: [(fn(&mut Game, Entity), &str); 9] = [
        (|world, e| _ = world.remove::<Wheel>(e), "-1 "),
        (|world, e| _ = world.take::<(Wheel,)>(e), "-1 "),
        (|world, e| world.remove_bundle::<(Wheel, Cart)>(e).unwrap(), "-1 "),
        (|world, e| world.despawn(e).unwrap(), "-2 -1 "),
        (|world, _| world.clear(), "-2 -1 "),
        (|world, e| world.run(|mut commands: Commands<Game>| commands.remove::<Wheel>(e)), "-1 "),
        (|world, e| world.run(|mut commands: Commands<Game>| commands.despawn(e)), "-2 -1 "),
        (|world, e| world.run(|mut wheels: Edit<Wheel>| _ = wheels.remove(e)), "-gone "),
        (|world, e| world.insert(e, Wheel(3)).unwrap(), ""),
    ];
    for (number, (remove, expected)) in ways.into_iter().enumerate() {
        let mut world = Game::new();
        let entity = world.spawn((Wheel(1), Tree::<Scene>::child(Wheel(2))));
        heard(&mut world);
        remove(&mut world, entity);
        assert_eq!(heard(&mut world), expected, "way {number}");
    }
}

#[test]
fn an_edit_in_a_schedule_is_observed_before_its_commands_and_the_next_system() {
    for parallel in [false, true] {
        let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
        let entity = world.spawn(());
        tick.add(move |mut wheels: Edit<Wheel>, mut commands: Commands<Game>| {
            commands.spawn(Wheel(2));
            _ = wheels.insert(entity, Wheel(1));
        });
        tick.add(move |mut wheels: Edit<Wheel>| _ = wheels.remove(entity));
        tick.add(crate::scheduling::say("next"));
        if parallel { tick.run_parallel(&mut world) } else { tick.run(&mut world) }.unwrap();
        assert_eq!(heard(&mut world), "+1 +2 -gone next");
    }
}

#[test]
fn copies_moves_deltas_and_loads_are_not_observed_but_bring_the_observers_along() {
    let mut world = Game::new();
    let empty = world.clone();
    let cart = world.spawn(Cart);
    assert_eq!(heard(&mut world), "+0 ");
    let mut replica = empty.clone();
    replica.apply(world.delta::<(Wheel, Cart)>(&empty), &mut EntityMap::new()).unwrap();
    assert_eq!((replica.len(), heard(&mut replica).as_str()), (1, ""));

    world.clone_entity(cart).unwrap();
    let prefab = world.extract([cart]);
    world.instantiate(&prefab);
    world.run(|mut commands: Commands<Game>| {
        _ = (commands.instantiate(&prefab), commands.clone_entity(cart))
    });
    let parked = world.move_out([cart]);
    world.move_in(parked);
    assert_eq!((world.len(), heard(&mut world).as_str()), (5, ""));

    let loaded: Game = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
    for mut copy in [world.clone(), loaded] {
        copy.spawn(Wheel(4));
        assert_eq!(heard(&mut copy), "+4 ");
    }
}

#[test]
fn a_prefab_that_was_written_by_hand_is_observed() {
    let prefab: Prefab<Game> =
        ron::from_str(r#"(version: 1, entities: [(components: { "Cart": () })])"#).unwrap();
    let mut world = Game::new();
    world.instantiate(&prefab);
    assert_eq!(heard(&mut world), "+0 ");
    world.run(|mut commands: Commands<Game>| _ = commands.instantiate(&prefab));
    assert_eq!(heard(&mut world), "+0 ");
}

#[test]
fn a_chain_of_a_million_does_not_recurse() {
    #[derive(Component)]
    struct Link(u32);
    struct Ping(u32);
    world! { struct Chain { components { Link } resources { u32 } events { Ping } observers { echo, grow, shrink } } }

    fn echo(ping: On<Ping>, mut runs: ResMut<u32>, mut commands: Commands<Chain>) {
        *runs += 1;
        match ping.0 {
            0 => commands.despawn(ping.entity()),
            left => commands.trigger(ping.entity(), Ping(left - 1)),
        }
    }
    fn grow(link: OnAdd<Link>, mut commands: Commands<Chain>) {
        commands.despawn(link.entity());
    }
    fn shrink(
        link: OnRemove<Link>,
        links: Query<&Link>,
        mut runs: ResMut<u32>,
        mut commands: Commands<Chain>,
    ) {
        *runs += 1;
        if let Some(left) = links.get(link.entity()).unwrap().0.checked_sub(1) {
            commands.spawn(Link(left));
        }
    }

    let mut world = Chain::new();
    let entity = world.spawn(());
    world.trigger(entity, Ping(999_999));
    assert_eq!((std::mem::take(world.resource_mut::<u32>()), world.len()), (1_000_000, 0));
    world.spawn(Link(99_999));
    assert_eq!((*world.resource::<u32>(), world.len()), (100_000, 0));
}

#[test]
fn libraries_observers_come_first_and_commands_wait_for_all_of_one_event() {
    pub struct Knock;
    library! { struct Door { resources { String } events { Knock } observers { first, second } } }
    world! { struct House { observers { third } include { Door } } }

    fn first<W: World>(knock: On<Knock>, mut log: ResMut<String>, mut commands: Commands<W>) {
        *log += "1 ";
        commands.despawn(knock.entity());
    }
    fn second(_: On<Knock>, mut log: ResMut<String>) {
        *log += "2 ";
    }
    fn third(knock: On<Knock>, all: Query<Entity>, mut log: ResMut<String>) {
        *log += &format!("3 {}", all.contains(knock.entity()));
    }

    let mut world = House::new();
    let door = world.spawn(());
    world.trigger(door, Knock);
    assert_eq!((heard(&mut world).as_str(), world.len()), ("1 2 3 true", 0));
}

#[test]
fn observers_stand_around_hooks_and_see_a_displaced_member_of_a_set() {
    #[derive(Component)]
    #[component(hooks)]
    struct Lit;
    #[derive(Component)]
    struct Dark;
    #[derive(Component)]
    struct Dim;
    #[derive(Component)]
    struct Red;
    world! {
        struct Lamp {
            components { Lit, Dark, Dim, Red }
            resources { String }
            exclusive { (Dark, Dim) }
            observers { lit, unlit, undark }
        }
    }
    impl Hooks<Lamp> for Lit {
        fn on_insert(world: &mut HookContext<Lamp>, entity: Entity) {
            *world.resource_mut::<String>() += "hook ";
            world.commands().insert(entity, Red);
        }
        fn on_remove(world: &mut HookContext<Lamp>, _: Entity) {
            *world.resource_mut::<String>() += "unhook ";
        }
    }
    fn lit(_: OnAdd<Lit, With<Red>>, mut log: ResMut<String>) {
        *log += "lit ";
    }
    fn unlit(_: OnRemove<Lit>, mut log: ResMut<String>) {
        *log += "unlit ";
    }
    fn undark(_: OnRemove<Dark>, mut log: ResMut<String>) {
        *log += "undark ";
    }

    let mut world = Lamp::new();
    let [lamp, other] = [Dark, Dark].map(|dark| world.spawn(dark));
    world.insert(lamp, (Lit, Dim)).unwrap();
    world.despawn(lamp).unwrap();
    assert_eq!(heard(&mut world), "undark hook lit unlit unhook ");
    world.run(|mut dim: Edit<Dim>| _ = dim.insert(other, Dim));
    assert_eq!(heard(&mut world), "undark ");
}

#[test]
fn an_observers_error_is_that_of_a_command_and_a_single_skips_it() {
    #[derive(Component)]
    struct Judge;
    struct Foul;
    world! { struct Court { components { Judge } events { Foul } observers { object } } }
    fn object(_: On<Foul>, _: Single<&Judge>) -> Result<(), &'static str> {
        Err("objection")
    }

    let (mut world, mut tick) = (Court::new(), Schedule::new("tick"));
    let player = world.spawn(());
    tick.add(move |mut commands: Commands<Court>| commands.trigger(player, Foul)).named("play");
    tick.run(&mut world).unwrap();
    world.spawn(Judge);
    assert_eq!(
        tick.run(&mut world).unwrap_err().to_string(),
        "system `play` of schedule `tick` failed: objection"
    );
    world.trigger(player, Foul);
    assert_eq!(world.take_command_error().unwrap().to_string(), "objection");
}

#[test]
fn a_panic_in_an_observer_leaves_nothing_waiting() {
    #[derive(Component)]
    struct Bomb(bool);
    world! { struct Lab { components { Bomb, Tree<Scene> } resources { u32 } observers { blow } } }
    fn blow(
        bomb: OnAdd<Bomb>,
        bombs: Query<&Bomb>,
        mut seen: ResMut<u32>,
        mut commands: Commands<Lab>,
    ) {
        *seen += 1;
        commands.spawn(());
        assert!(!bombs.get(bomb.entity()).unwrap().0);
    }

    let mut world = Lab::new();
    let spawn = || world.spawn((Bomb(true), Tree::<Scene>::child(Bomb(false))));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(spawn)).is_err());
    world.spawn(Bomb(false));
    assert_eq!((*world.resource::<u32>(), world.len()), (2, 4));
}

#[test]
fn a_viewers_edit_of_a_transient_component_is_observed_and_changes_no_snapshot() {
    #[derive(Component)]
    struct Sprite;
    world! {
        #[derive(Clone, PartialEq)]
        struct Screen { components { #[transient] Sprite } resources { #[transient] String } observers { load } }
    }
    fn load(_: OnAdd<Sprite>, mut log: ResMut<String>) {
        *log += "load";
    }

    let (mut world, mut draw) = (Screen::new(), Viewer::new("draw"));
    let orc = world.spawn(());
    let before = world.clone();
    draw.add(move |mut sprites: Edit<Sprite>| _ = sprites.insert(orc, Sprite));
    draw.run(&mut world).unwrap();
    draw.run(&mut world).unwrap();
    assert_eq!(heard(&mut world), "load");
    assert!(world == before);
}

mod interleaved {
    use super::{Hit, Shield, Wheel, added, heard, removed};
    use ecs::prelude::*;
    use ecs::{On, OnAdd};

    world! {
        struct Game {
            components { Shield, Wheel }
            resources { String }
            events { Hit }
            observers { wreck, strip, added, removed }
        }
    }

    fn wreck(hit: On<Hit>, mut wheels: Edit<Wheel>, mut commands: Commands<Game>) {
        wheels.remove(hit.entity());
        commands.despawn(hit.entity());
    }

    fn strip(shield: OnAdd<Shield>, mut commands: Commands<Game>) {
        commands.remove::<Wheel>(shield.entity());
    }

    #[test]
    fn what_an_observer_edits_away_is_observed_before_its_commands() {
        let mut world = Game::new();
        let [a, b] = [1, 2].map(|n| world.spawn(Wheel(n)));
        world.trigger(a, Hit(0));
        world.run(|mut commands: Commands<Game>| commands.trigger(b, Hit(0)));
        assert_eq!(heard(&mut world), "+1 +2 -gone -gone ");
    }

    #[test]
    fn a_component_that_goes_before_it_was_observed_is_observed_neither_way() {
        let mut world = Game::new();
        world.spawn((Shield, Wheel(1)));
        assert_eq!(heard(&mut world), "");
    }
}

mod behind_a_closure {
    use super::{Scene, heard};
    use ecs::OnAdd;
    use ecs::prelude::*;

    #[derive(Component)]
    #[component(hooks)]
    struct Bell;
    #[derive(Component)]
    struct Part;

    world! { struct Game { components { Bell, Part, Tree<Scene> } resources { String } observers { count } } }

    impl Hooks<Game> for Bell {
        fn on_insert(context: &mut HookContext<Game>, _: Entity) {
            context.commands().queue(|world: &mut Game| _ = world.spawn(Tree::<Scene>::child(())));
        }
    }

    fn count(_: OnAdd<Bell>, parts: Query<&Part>, mut log: ResMut<String>) {
        *log += &parts.iter().count().to_string();
    }

    #[test]
    fn a_queued_closure_does_not_run_the_observers_that_wait_for_other_commands() {
        let mut world = Game::new();
        world.spawn((Bell, Tree::<Scene>::child((Part, Tree::<Scene>::child(Part)))));
        assert_eq!(heard(&mut world), "2");
    }
}
