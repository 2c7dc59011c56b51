//! Phases, `before` and `after`, nested schedules and fixed steps.

use super::{said, say};
use ecs::conditions::fixed_step;
use ecs::prelude::*;
use ecs::{FixedStep, checksum};
use std::time::Duration;

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game { resources { String, FixedStep } events { u8 } }
}

fn tick() -> Schedule<Game> {
    Schedule::new("tick")
}

/// Each word is a system of one letter, and then `<x` for `before("x")` or `>x` for `after("x")`.
fn schedule(recipe: &'static str) -> Schedule<Game> {
    let mut tick = tick();
    for word in recipe.split(' ') {
        let mut added = tick.add(say(&word[..1])).named(&word[..1]);
        for i in (1..word.len()).step_by(2) {
            let other = &word[i + 1..i + 2];
            added = if &word[i..=i] == "<" { added.before(other) } else { added.after(other) };
        }
    }
    tick
}

fn refusal(tick: &mut Schedule<Game>) -> String {
    let mut world = Game::new();
    let error = tick.run(&mut world).unwrap_err().to_string();
    assert_eq!(tick.run_parallel(&mut world).unwrap_err().to_string(), error);
    assert!(world == Game::new(), "nothing has run");
    error
}

#[test]
fn phases_run_in_order_and_a_chain_stays_in_its_phase() {
    let mut tick = tick();
    tick.phase(Phase::Last).add(say("f")).add(say("g"));
    tick.add(say("c"));
    tick.phase(Phase::PostUpdate).add(say("e"));
    tick.phase(Phase::PreUpdate).add(say("b"));
    assert_eq!(said(&mut tick, &mut Game::new()), "bcefg");
    tick.phase(Phase::First).add(say("a"));
    tick.add(say("d"));
    assert_eq!(said(&mut tick, &mut Game::new()), "abcdefg");
}

#[test]
fn only_the_system_that_asks_moves_and_no_further_than_it_must() {
    for (recipe, expected) in [
        ("a b c d<b", "adbc"),
        ("a>c b c d", "bcad"),
        ("a<c b c d>a", "abcd"),
        ("a b c<a d<a", "cdab"),
        ("a b c<a d<c", "dcab"),
        ("a>b b>c c d", "cbad"),
        ("a b c d>a<b", "adbc"),
        ("a>c b>c c d", "cabd"),
        ("y a<y b<y c<a", "caby"),
        ("y>z p x<y z", "pxzy"),
        ("y>z p z q x<y", "pzxyq"),
        ("a x>y p y<a", "yaxp"),
        ("a b<d c<a>d d", "bdca"),
        ("a b c d x<a>b", "bxacd"),
        ("a b c d x>b<a", "bxacd"),
    ] {
        assert_eq!(said(&mut schedule(recipe), &mut Game::new()), expected, "{recipe}");
    }
}

/// Seeded graphs without a cycle, whose every edge is asked for by one of its ends.
#[test]
fn every_wish_that_can_be_met_is_met() {
    for seed in 0..300_u32 {
        let noise = |a: char, b: char| checksum(&(seed, a, b)).unwrap();
        let (mut words, mut edges) = (Vec::from_iter(('a'..='h').map(String::from)), Vec::new());
        for (a, b) in ('a'..='h').flat_map(|a| ('a'..='h').map(move |b| (a, b))) {
            if noise(a, a) < noise(b, b) && noise(a, b) % 4 == 0 {
                let (asker, wish) =
                    if noise(b, a) % 2 == 0 { (a, ['<', b]) } else { (b, ['>', a]) };
                words[asker as usize - 'a' as usize].extend(wish);
                edges.push((a, b));
            }
        }
        let recipe = words.join(" ").leak();
        let order = said(&mut schedule(recipe), &mut Game::new());
        assert_eq!(order.len(), 8);
        assert!(edges.iter().all(|&(a, b)| order.find(a) < order.find(b)), "{recipe}: {order}");
    }
}

#[test]
fn a_cycle_or_an_unknown_name_is_refused_before_anything_runs() {
    let start = "system `b` of schedule `tick` cannot be placed:";
    for (recipe, why) in [
        ("a b<c c<d d<b", "the order has a cycle: `b` before `c` before `d` before `b`"),
        ("a b>d c>b d>c", "the order has a cycle: `b` before `c` before `d` before `b`"),
        ("a b<c>d c<d d", "the order has a cycle: `b` before `c` before `d` before `b`"),
        ("a b>b", "the order has a cycle: `b` before `b`"),
        ("a b<z", "no system or nested schedule is called `z`"),
    ] {
        assert_eq!(refusal(&mut schedule(recipe)), format!("{start} {why}"));
        assert_eq!(schedule(recipe).describe(), format!("{start} {why}\n"));
    }
    let mut outer = Schedule::new("outer");
    outer.add(say("x")).add_schedule(schedule("a b<z"));
    assert!(refusal(&mut outer).starts_with(start));
}

#[test]
fn no_system_leaves_its_phase() {
    let mut tick = schedule("a");
    tick.phase(Phase::Last).add(say("b")).after("a");
    assert_eq!(said(&mut tick, &mut Game::new()), "ab");
    tick.phase(Phase::Last).add(say("c")).named("c").before("a");
    assert!(refusal(&mut tick).ends_with("`c` is to run before `a`, but is in a later phase"));
}

#[test]
fn the_end_of_a_path_names_a_system_unless_two_end_so() {
    fn fire<T>(mut log: ResMut<String>) {
        log.push_str(std::any::type_name::<T>());
    }
    let mut tick = tick();
    tick.add(fire::<u8>).add(say("aim ")).before("fire");
    assert_eq!(said(&mut tick, &mut Game::new()), "aim u8");
    tick.add(fire::<i8>);
    let error = refusal(&mut tick);
    assert!(error.contains("`fire` could mean") && error.contains("fire<i8>"), "{error}");
}

#[test]
fn a_nested_schedule_moves_and_is_skipped_as_one() {
    let mut outer = Schedule::new("outer");
    outer.add(say("z"));
    let mut asked = 0;
    outer.add_schedule(schedule("a b<a")).run_if(move || {
        asked += 1;
        asked == 1
    });
    outer.add(say("(")).before("tick").add(say("[")).before("a");
    let mut world = Game::new();
    assert_eq!([(); 2].map(|()| said(&mut outer, &mut world)), ["z([ba", "z(["]);
}

#[test]
fn a_nested_schedule_keeps_its_cursors_and_names_its_own_errors() {
    let reading = |name| {
        let mut inner = Schedule::new(name);
        inner.add(|_: EventReader<u8>| Err("no")).named("read");
        inner
    };
    let (mut tick, mut world) = (tick(), Game::new());
    tick.add_schedule(reading("set")).run_if(|| false).add_schedule(reading("set"));
    let error = tick.run(&mut world).unwrap_err();
    assert_eq!((error.schedule(), error.system()), ("set#2", "read"));
    assert!(world.cursors().eq(["set/read", "set#2/read"]));
    tick.add_schedule(reading("tick"));
    assert!(refusal(&mut tick).ends_with("another schedule is called `tick`"));
}

#[test]
fn describe_shows_the_final_order() {
    let mut outer = Schedule::new("outer");
    outer.add_schedule(schedule("a b<a"));
    outer.phase(Phase::First).add(|| {}).named("input");
    let expected = "\
schedule `outer`
order
  First: input
  Update: tick
stage 1
  input
stage 2
  tick: after input, over the whole world
  schedule `tick`
  order
    Update: b, a
  stage 1
    b
  stage 2
    a: after b, over `String`
";
    assert_eq!(outer.describe(), expected);
}

#[test]
fn a_fixed_step_keeps_its_remainder_in_the_world_and_drops_a_backlog() {
    let (mut fixed, mut frame) = (schedule("s"), Schedule::new("frame"));
    fixed.repeat_while(fixed_step);
    frame.add_schedule(fixed).add(say("."));
    let mut play = |world: &mut Game, millis| {
        world.resource_mut::<FixedStep>().advance(Duration::from_millis(millis));
        said(&mut frame, world)
    };
    let time = FixedStep::new(Duration::from_millis(10)).with_max_steps(3);
    let mut world = Game::with_resources((time,));
    assert_eq!([4, 4, 19].map(|millis| play(&mut world, millis)), [".", ".", "ss."]);
    let save = serde_json::to_string(&world).unwrap();
    let mut loaded: Game = serde_json::from_str(&save).unwrap();
    for world in [&mut world, &mut loaded] {
        assert_eq!([3, 9000, 9].map(|millis| play(world, millis)), ["s.", "sss.", "."]);
    }
    assert_eq!(checksum(&world).unwrap(), checksum(&loaded).unwrap());
    assert!(serde_json::from_str::<Game>(&save.replace("10000000", "0")).is_err());
}
