use crate::scheduling::said;
use ecs::conditions::on_event;
use ecs::prelude::*;
use ecs::{Local, Single, Timeline, Viewer};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(track)]
struct Health(u32);
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Player;
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Count(u32);
#[derive(Default)]
struct Frames(u32);
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Click;

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        components { Health, Player }
        resources { #[transient] String }
        events { Click }
        locals { Count, #[transient] Frames }
    }
}

fn count(mut count: Local<Count>, mut log: ResMut<String>) {
    count.0 += 1;
    *log += &count.0.to_string();
}

fn report(
    _: Single<&Player>,
    mut clicks: EventReader<Click>,
    hurt: Query<(), Changed<Health>>,
    mut log: ResMut<String>,
) {
    *log += &format!("{} {}", clicks.read().count(), hurt.count());
}

#[test]
fn a_single_skips_its_system_unless_exactly_one_entity_matches() {
    fn heal(mut player: Single<&mut Health, With<Player>>) -> Option<u32> {
        player.0 += 1;
        Some(player.0)
    }
    let maybe = |player: Option<Single<&Player>>| player.is_some();

    let mut world = Game::new();
    assert_eq!((world.run(heal), world.run(maybe)), (None, false));
    let first = world.spawn((Health(1), Player));
    assert_eq!((world.run(heal), world.run(maybe)), (Some(2), true));
    world.spawn((Health(5), Player));
    assert_eq!((world.run(heal), world.run(maybe)), (None, false));
    world.disable(first).unwrap();
    assert_eq!(world.run(heal), Some(6));
}

#[test]
fn events_and_changes_wait_for_a_system_that_a_single_skips_and_for_its_condition() {
    let runners: [fn(&mut Schedule<Game>, &mut Viewer<Game>, &mut Game); 3] = [
        |tick, _, world| tick.run(world).unwrap(),
        |tick, _, world| tick.run_parallel(world).unwrap(),
        |_, draw, world| draw.run(world).unwrap(),
    ];
    for run in runners {
        let (mut world, mut tick, mut draw) =
            (Game::new(), Schedule::new("tick"), Viewer::new("draw"));
        tick.add(|_: Query<&Player>| {}).add(report).run_if(on_event::<Click>);
        draw.add(report).run_if(on_event::<Click>);
        world.send(Click);
        world.spawn(Health(1));
        run(&mut tick, &mut draw, &mut world);
        world.spawn(Player);
        run(&mut tick, &mut draw, &mut world);
        run(&mut tick, &mut draw, &mut world);
        assert_eq!(super::heard(&mut world), "1 1");
    }
}

#[test]
fn a_condition_that_a_single_skips_says_no_also_beside_another() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    let is_hurt = |health: Single<&Health>| health.0 < 5;
    tick.add(crate::scheduling::say("hurt ")).run_if(is_hurt);
    tick.add(crate::scheduling::say("either ")).run_if(is_hurt.or(|| true));
    assert_eq!(said(&mut tick, &mut world), "either ");
    world.spawn(Health(1));
    assert_eq!(said(&mut tick, &mut world), "hurt either ");
}

#[test]
fn a_derived_parameter_holds_a_single_and_a_local_and_lends_them() {
    #[derive(QueryData)]
    struct Hero<'a> {
        health: Mut<'a, Health>,
        player: Option<&'a Player>,
    }
    #[derive(SystemParam)]
    struct Medic<'w> {
        hero: Single<'w, Hero<'static>>,
        doses: Local<'w, Count>,
    }
    fn dose(mut medic: Medic) {
        medic.doses.0 += 1;
        medic.hero.health.0 += medic.doses.0 * u32::from(medic.hero.player.is_some());
    }

    let mut world = Game::new();
    let twice = |mut medic: Medic| (0..2).for_each(|_| dose(medic.reborrow()));
    world.run_as("medic", twice);
    let hero = world.spawn((Health(0), Player));
    world.run_as("medic", twice);
    assert_eq!(world.get(hero), Some(&Health(3)));
}

#[test]
fn each_system_has_its_own_local_which_is_in_every_kind_of_snapshot() {
    let (mut world, mut tick, mut past) = (Game::new(), Schedule::new("tick"), Timeline::new());
    tick.add(count).add(count).run_if(|mut turn: Local<Count>| {
        turn.0 += 1;
        turn.0.is_multiple_of(2)
    });
    assert_eq!([(); 3].map(|()| said(&mut tick, &mut world)), ["1", "21", "3"]);
    let (clone, moment, sum) = (world.clone(), past.record(&world), world.checksum().unwrap());
    let mut file = Vec::new();
    ecs::save(&world, &mut file).unwrap();
    assert_eq!(said(&mut tick, &mut world), "42");
    assert!(world != clone && world.checksum().unwrap() != sum);
    past.restore(moment, &mut world).unwrap();
    for mut copy in [world, clone, ecs::load(&mut &file[..]).unwrap()] {
        assert_eq!(copy.checksum().unwrap(), sum);
        assert_eq!(said(&mut tick, &mut copy), "42");
    }
}

#[test]
fn a_local_follows_its_system_to_a_new_name_and_goes_with_its_cursor() {
    let (mut world, mut old, mut new) = (Game::new(), Schedule::new("tick"), Schedule::new("tick"));
    old.add(count).named("old");
    new.add(count).named("new");
    assert_eq!(said(&mut old, &mut world), "1");
    let mut loaded: Game = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
    assert_eq!(said(&mut new, &mut loaded), "2");
    assert!(!serde_json::to_string(&loaded).unwrap().contains("tick/old"));
    loaded.forget_cursors("tick");
    assert_eq!(said(&mut new, &mut loaded), "1");
}

#[test]
fn a_viewers_locals_are_transient_and_its_own() {
    let (mut world, mut draw) = (Game::new(), Viewer::new("draw"));
    let frames = |mut frames: Local<Frames>, mut log: ResMut<String>| {
        frames.0 += 1;
        *log += &frames.0.to_string();
    };
    draw.add((frames, frames));
    (0..2).for_each(|_| draw.run(&mut world).unwrap());
    assert_eq!(super::heard(&mut world), "1122");
    assert!(world == Game::new());
}
