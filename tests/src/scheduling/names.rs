//! A name that has changed, or that two things have, gives the right result or an error.

use ecs::State;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Coin;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Level {
    #[default]
    Cave,
    Tower,
}

world! {
    #[world(serde)]
    struct Game { resources { usize, String, State<Level> } events { Coin } }
}

fn collect(mut coins: EventReader<Coin>, mut purse: ResMut<usize>) {
    *purse += coins.read().count();
}

#[test]
fn after_a_load_a_renamed_or_added_reader_gets_only_what_was_unread() {
    let (mut world, mut first) = (Game::new(), Schedule::new("tick"));
    first.add(collect).named("old");
    for _ in 0..5 {
        first.run(&mut world).unwrap();
        world.send(Coin);
    }
    let save = serde_json::to_string(&world).unwrap();
    for names in [&["old"][..], &["new"], &["added", "old"], &["new", "added"]] {
        let (mut world, mut next) =
            (serde_json::from_str::<Game>(&save).unwrap(), Schedule::new("tick"));
        names.iter().for_each(|&name| _ = next.add(collect).named(name));
        next.run(&mut world).unwrap();
        assert_eq!(
            (*world.resource::<usize>(), world.cursors().len()),
            (4 + names.len(), names.len())
        );
    }
}

#[test]
fn two_schedules_of_one_name_do_not_take_each_others_events() {
    let (mut world, [mut a, mut b]) = (Game::new(), ["tick"; 2].map(Schedule::new));
    a.add(collect);
    b.add(collect);
    let error =
        (0..2).try_for_each(|_| a.run(&mut world).and_then(|()| b.run(&mut world))).unwrap_err();
    assert!(error.to_string().contains("another schedule called `tick`"), "{error}");
}

macro_rules! say {
    ($($name:ident $word:literal)*) => {$(
        pub fn $name(mut said: ecs::ResMut<String>) {
            said.push_str($word);
        }
    )*};
}

mod physics {
    say! { integrate "i" collide "c" }
}

mod game {
    say! { integrate "g" build "b" populate "p" }
}

#[test]
fn a_function_of_the_game_does_not_capture_a_librarys_name() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add(physics::collide).after("integrate");
    tick.add(physics::integrate).add(game::integrate);
    tick.run(&mut world).unwrap();
    assert_eq!(world.resource::<String>(), "icg");
}

#[test]
fn after_means_the_copy_of_a_system_in_the_same_state() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    for level in [Level::Cave, Level::Tower] {
        tick.on_enter(level).add(game::populate).after("build");
        tick.on_enter(level).add(game::build);
    }
    tick.run(&mut world).unwrap();
    world.resource_mut::<State<Level>>().set(Level::Tower);
    tick.run(&mut world).unwrap();
    assert_eq!(world.resource::<String>(), "bpbp");
}

#[test]
fn a_reader_that_moves_to_another_schedule_is_not_new() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(track)]
    struct Loot;
    world! { #[world(serde)] struct Cave { components { Loot } resources { usize } events { Coin } } }
    fn pay(new: Query<(), Added<Loot>>, coins: EventReader<Coin>, mut purse: ResMut<usize>) {
        *purse += new.count();
        collect(coins, purse);
    }

    let (mut world, mut first) = (Cave::new(), Schedule::new("tick"));
    first.add(pay);
    for _ in 0..20 {
        world.spawn(Loot);
        world.send(Coin);
        first.run(&mut world).unwrap();
    }
    let [mut outer, mut nested, mut renamed] = ["tick", "economy", "update"].map(Schedule::new);
    nested.add(pay);
    outer.add_schedule(nested);
    renamed.add(pay);
    for mut next in [outer, renamed] {
        let mut loaded: Cave = serde_json::from_value(serde_json::json!(world)).unwrap();
        next.run(&mut loaded).unwrap();
        assert_eq!(*loaded.resource::<usize>(), 40);
    }
}
