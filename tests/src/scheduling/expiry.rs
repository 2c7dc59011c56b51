//! Events that expire, beside those that wait.

use super::{said, say};
use ecs::prelude::*;

#[derive(Clone, Copy, Default)]
struct Click;
#[derive(Clone, Copy, Default)]
struct Order;

library! { struct Input { events { #[expires] Click } } }
world! { struct Game { include { Input } resources { String, bool } events { Order } } }

fn count<T>(mut events: EventReader<T>, mut log: ResMut<String>) {
    *log += &format!("{} ", events.read().count());
}

fn playing(paused: Res<bool>) -> bool {
    !*paused
}

/// What the systems say after a pause in which three of each event were sent, and one since.
fn after_a_pause(tick: &mut Schedule<Game>) -> String {
    let mut world = Game::new();
    for paused in [true, true, true, false] {
        *world.resource_mut() = paused;
        world.send(Click);
        world.send(Order);
        tick.run(&mut world).unwrap();
    }
    world.resource::<String>().clone()
}

fn readers() -> Schedule<Game> {
    let mut readers = Schedule::new("readers");
    readers.add(count::<Click>).add(count::<Order>);
    readers
}

#[test]
fn a_system_that_is_skipped_loses_only_the_events_that_expire() {
    let mut tick = Schedule::new("tick");
    tick.add(count::<Click>).run_if(playing).add(count::<Order>).run_if(playing);
    assert_eq!(after_a_pause(&mut tick), "1 4 ");
}

#[test]
fn so_does_one_whose_schedule_is_skipped_at_any_depth() {
    let (mut tick, mut middle) = (Schedule::new("tick"), Schedule::new("middle"));
    middle.add_schedule(readers());
    tick.add_schedule(middle).run_if(playing);
    assert_eq!(after_a_pause(&mut tick), "1 4 ");
}

#[test]
fn a_frame_without_a_fixed_step_loses_nothing() {
    let (mut tick, mut fixed) = (Schedule::new("tick"), readers());
    fixed.repeat_while(|mut paused: ResMut<bool>| !std::mem::replace(&mut *paused, true));
    tick.add_schedule(fixed);
    assert_eq!(after_a_pause(&mut tick), "4 4 ");
}

#[test]
fn a_peek_is_true_once() {
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    tick.add(say("c")).run_if(|clicks: EventReader<Click>| !clicks.is_empty());
    tick.add(say("o")).run_if(|orders: EventReader<Order>| !orders.is_empty());
    world.send(Click);
    world.send(Order);
    assert_eq!([(); 2].map(|()| said(&mut tick, &mut world)), ["co", "o"]);
    let peek = |clicks: EventReader<Click>| clicks.len();
    assert_eq!([(); 2].map(|()| world.run_as("peek", peek)), [1, 0]);
}

#[test]
fn a_reader_before_the_writer_gets_its_turn_in_the_next_run() {
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    tick.add(count::<Click>).add(|mut out: EventWriter<Click>| out.send(Click)).add(count::<Click>);
    assert_eq!([(); 2].map(|()| said(&mut tick, &mut world)), ["0 1 ", "1 1 "]);
}

#[test]
fn a_system_reads_in_its_next_run_what_it_has_sent_itself() {
    fn double<T: Default + 'static>(
        mut set: ParamSet<(EventReader<T>, EventWriter<T>)>,
        mut log: ResMut<String>,
    ) {
        let seen = set.p0().read().count();
        set.p1().extend((0..seen * 2).map(|_| T::default()));
        *log += &seen.to_string();
    }
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    tick.add(double::<Click>).add(double::<Order>);
    world.send(Click);
    world.send(Order);
    assert_eq!([(); 3].map(|()| said(&mut tick, &mut world)), ["11", "22", "44"]);
}

#[test]
fn a_condition_that_sends_gives_the_same_in_parallel() {
    let send = |mut clicks: EventWriter<Click>| {
        clicks.send(Click);
        true
    };
    let mut tick = Schedule::new("tick");
    tick.add(count::<Click>).run_if(send).add(count::<Click>);
    tick.add(|| {}).run_if(send).add(|_: Res<bool>| {});
    let (mut serial, mut parallel) = (Game::new(), Game::new());
    for _ in 0..2 {
        tick.run(&mut serial).unwrap();
        tick.run_parallel(&mut parallel).unwrap();
    }
    assert_eq!([serial.resource::<String>(), parallel.resource()], ["1 1 2 2 "; 2]);
}
