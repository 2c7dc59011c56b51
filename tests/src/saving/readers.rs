//! Readers find their places again after a load.

use super::formats::Format;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(track)]
struct Health(u32);

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Coin;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Kill;

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
struct Gold(usize);

struct Click;

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    struct Game { components { Health } resources { Gold } events { Coin, Kill, #[transient] Click } }
}

fn count<T>(mut events: EventReader<T>) -> usize {
    events.read().count()
}

fn skip<T>(mut events: EventReader<T>) {
    events.clear();
}

fn reload(world: &Game) -> Game {
    Format::Json.convert(world)
}

/// A new world that has two coins and these cursors, from a save of version 2.
fn with_cursors(cursors: serde_json::Value) -> Game {
    let mut save = serde_json::to_value(Game::new()).unwrap();
    save["events"]["Coin"]["items"] = json!([null, null]);
    save["version"] = json!(2);
    save["entities"] = json!({"slots": [], "shapes": [], "open": []});
    save["changes"] = json!({"clock": 9, "ticks": {}, "removals": {}, "cursors": cursors});
    serde_json::from_value(save).unwrap()
}

#[test]
fn a_reader_of_a_transient_event_loses_none_in_a_copy() {
    let mut world = Game::new();
    world.run_as("clicks", count::<Click>);
    for mut copy in [world.clone(), reload(&world), reload(&world).clone(), world] {
        copy.forget_cursors("other");
        (0..20_000).for_each(|_| copy.send(Click));
        assert_eq!(copy.run_as("clicks", count::<Click>), 20_000);

        copy.forget_cursors("clicks");
        (0..20_000).for_each(|_| copy.send(Click));
        let mut idle = Schedule::new("idle");
        (0..17).for_each(|_| idle.run(&mut copy).unwrap());
        assert_eq!(copy.run_as("clicks", count::<Click>), 16_384);
    }
}

#[test]
fn a_saved_cursor_of_a_transient_event_stays_as_it_is() {
    let mut world = with_cursors(json!({"clicks": {"tick": 8, "positions": []}}));
    let before = world.clone();
    world.send(Click);
    assert_eq!([(); 2].map(|()| world.run_as("clicks", count::<Click>)), [1, 0]);
    assert_eq!(world, before);
    assert!(world.cursors().eq(["clicks"]));
}

#[test]
fn cursors_are_listed_by_their_last_run_in_any_copy() {
    let mut world = Game::new();
    ["m", "z", "a", "m"].into_iter().for_each(|name| world.run_as(name, skip::<Coin>));
    world.run_as("unlisted", skip::<Click>);
    for copy in [world.clone(), reload(&world), world] {
        assert_eq!(Vec::from_iter(copy.cursors()), ["z", "a", "m"]);
    }
}

#[test]
fn a_position_that_its_system_no_longer_uses_holds_nothing() {
    let mut old = Game::new();
    Schedule::new("tick").add(skip::<Coin>).named("reward").run(&mut old).unwrap();
    let mut tick = Schedule::new("tick");
    tick.add(skip::<Kill>).named("reward");
    for (frames, scheduled) in [(4, true), (30, false)] {
        let mut world = reload(&old);
        for _ in 0..frames {
            (0..600).for_each(|_| world.send(Coin));
            match scheduled {
                true => tick.run(&mut world).unwrap(),
                false => world.run_as("tick/reward", skip::<Kill>),
            }
            assert_eq!(world.run_as("coins", count::<Coin>), 600);
        }
        assert_eq!(world.entries().find(|entry| entry.name == "Coin").unwrap().count, 1024);
    }
}

#[derive(SystemParam)]
struct Purse<'w> {
    gold: ResMut<'w, Gold>,
}

impl Purse<'_> {
    fn collect(coins: EventReader<Coin>, mut purse: Purse) {
        purse.gold.0 += count(coins);
    }
}

#[test]
fn a_path_finds_its_cursor_whichever_compiler_spelt_it() {
    let [plain, marked] =
        ["", "<'_>"].map(|mark| format!("tick/{}::Purse{mark}::collect", module_path!()));
    let at = |tick: u8, next: u8| json!({"tick": tick, "positions": [["events", "Coin", next]]});
    let mut checksums = Vec::new();
    for cursors in [
        json!({&plain: at(5, 1)}),
        json!({&marked: at(5, 1)}),
        json!({&plain: at(2, 0), &marked: at(5, 1)}),
        json!({&plain: at(5, 1), &marked: at(2, 0)}),
    ] {
        let mut world = with_cursors(cursors);
        Schedule::new("tick").add(Purse::collect).run(&mut world).unwrap();
        assert_eq!(world.resource::<Gold>().0, 1);
        assert!(world.cursors().eq([&plain]));
        checksums.push(ecs::checksum(&world));
        world.forget_cursors(&marked);
        assert_eq!(world.cursors().len(), 0);
    }
    assert!(checksums.iter().all(|checksum| *checksum == checksums[0]));
}

#[test]
fn only_the_lifetimes_in_paths_are_dropped_from_a_name() {
    for (given, listed) in [
        ("a::Pair<'_, '_, u8, '_'>::run", "a::Pair<u8, '_'>::run"),
        ("<a::P<'_> as a::Run<'_>>::run", "<a::P as a::Run>::run"),
        ("a::run<fn(&'_ mut u8)>", "a::run<fn(&mut u8)>"),
        ("a::run<dyn a::As<, u8, X = u8>>", "a::run<dyn a::As<u8, X = u8>>"),
        ("a::run<dyn a::As<'_, u8, X = u8>>", "a::run<dyn a::As<u8, X = u8>>"),
        ("left <> right's", "left <> right's"),
    ] {
        let mut world = Game::new();
        world.run_as(given, skip::<Coin>);
        assert_eq!(Vec::from_iter(reload(&world).cursors()), [listed]);
    }
}

#[test]
fn a_schedule_is_forgotten_without_those_whose_names_start_alike() {
    let mut world = Game::new();
    for name in ["tick", "tick/late", "tick-2"] {
        let mut schedule = Schedule::new(name);
        schedule.add(skip::<Coin>).named("pay").run_if(|_: EventReader<Kill>| true);
        schedule.run(&mut world).unwrap();
    }
    for mut copy in [reload(&world), world] {
        copy.forget_cursors("tick");
        copy.forget_cursors("tick-2/pay");
        assert!(copy.cursors().eq(["tick/late/pay/if#1", "tick/late/pay"]));
        copy.forget_cursors("tick/late");
        assert_eq!(copy.cursors().len(), 0);
    }
}

#[test]
fn a_system_with_a_slash_in_its_name_is_forgotten_with_its_schedule() {
    let mut world = Game::new();
    Schedule::new("tick").add(skip::<Coin>).named("shop/pay").run(&mut world).unwrap();
    world.forget_cursors("tick/shop");
    assert!(world.cursors().eq(["tick/shop/pay"]));
    world.forget_cursors("tick");
    assert_eq!(world.cursors().len(), 0);
}

#[test]
fn a_value_that_was_added_after_its_last_write_is_seen() {
    let added = |new: Query<(), Added<Health>>| new.count();
    let mut world = Game::new();
    world.spawn(Health(1));
    world.run_as("added", added);
    let mut save = serde_json::to_value(&world).unwrap();
    save["changes"]["ticks"]["Health"] = json!([["0v1", 2, 1]]);
    assert_eq!(serde_json::from_value::<Game>(save).unwrap().run_as("added", added), 1);
}

#[test]
fn a_slash_in_the_name_of_a_system_does_not_move_it_to_another_schedule_in_a_save() {
    let mut world = Game::new();
    Schedule::new("tick").add(skip::<Coin>).named("late/pay").run(&mut world).unwrap();
    let mut copy = reload(&world);
    copy.forget_cursors("tick/late");
    assert!(copy.cursors().eq(["tick/late/pay"]));
    copy.forget_cursors("tick");
    assert_eq!(copy.cursors().len(), 0);
}
