//! Which events and changes wait for a reader, and which do not.

use ecs::State;
use ecs::conditions::{in_state, on_event};
use ecs::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Lobby,
    Match,
}

#[derive(Component)]
#[component(track)]
struct Sprite(u8);

struct Goal;

world! {
    struct Game {
        components { Sprite }
        resources { State<Mode>, usize, bool }
        events { Goal }
    }
}

fn count(mut goals: EventReader<Goal>, mut total: ResMut<usize>) {
    *total += goals.read().count();
}

fn total_after(frame: &mut Schedule<Game>, world: &mut Game, goals: usize) -> usize {
    (0..goals).for_each(|_| world.send(Goal));
    frame.run(world).unwrap();
    *world.resource()
}

#[test]
fn a_reader_gets_nothing_from_a_state_that_kept_it_out() {
    let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
    frame.add_state::<Mode>();
    frame.add(count).run_if(in_state(Mode::Match));
    assert_eq!(total_after(&mut frame, &mut world, 3), 0);
    world.resource_mut::<State<Mode>>().set(Mode::Match);
    assert_eq!(total_after(&mut frame, &mut world, 0), 0);
    assert_eq!(total_after(&mut frame, &mut world, 2), 2);
}

#[test]
fn clear_leaves_no_event() {
    let mut world = Game::new();
    world.send(Goal);
    world.clear();
    assert_eq!(total_after(&mut Schedule::new("frame").add(count), &mut world, 1), 1);
}

#[test]
fn the_order_of_conditions_does_not_matter() {
    let totals = [false, true].map(|event_first| {
        let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
        let (system, is_open) =
            (frame.add(|mut runs: ResMut<usize>| *runs += 1), |open: Res<bool>| *open);
        if event_first {
            system.run_if(on_event::<Goal>).run_if(is_open);
        } else {
            system.run_if(is_open).run_if(on_event::<Goal>);
        }
        [(false, 1), (true, 0), (true, 0), (true, 1)].map(|(open, goals)| {
            *world.resource_mut() = open;
            total_after(&mut frame, &mut world, goals)
        })
    });
    assert_eq!(totals, [[0, 1, 1, 2]; 2]);
}

#[test]
fn a_reader_that_runs_in_every_frame_loses_nothing() {
    let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
    frame.add(count);
    assert_eq!(total_after(&mut frame, &mut world, 100_000), 100_000);
    assert_eq!(total_after(&mut frame, &mut world, 1_500_000), 1_600_000);
}

#[test]
fn what_has_happened_to_a_disabled_entity_is_news_when_it_is_enabled() {
    let mut world = Game::new();
    let news = |world: &mut Game| {
        world.run_as(
            "draw",
            |added: Query<(), Added<Sprite>>, changed: Query<(), Changed<Sprite>>| {
                (added.count(), changed.count())
            },
        )
    };
    let [written, idle] = [1, 2].map(|n| world.spawn(Sprite(n)));
    assert_eq!(news(&mut world), (2, 2));
    let all = [written, idle, world.spawn(Sprite(3))];
    all.iter().for_each(|&e| world.disable(e).unwrap());
    world.get_mut::<Sprite>(written).unwrap().0 += 1;
    assert_eq!(news(&mut world), (0, 0));
    all.iter().for_each(|&e| world.enable(e).unwrap());
    assert_eq!([news(&mut world), news(&mut world)], [(1, 2), (0, 0)]);
}

#[test]
fn a_schedule_that_starts_a_few_runs_after_another_loses_nothing() {
    let (mut world, [mut logic, mut sound]) = (Game::new(), ["logic", "sound"].map(Schedule::new));
    logic.add(count);
    sound.add(count);
    (0..5).for_each(|_| _ = total_after(&mut logic, &mut world, 1));
    assert_eq!(total_after(&mut sound, &mut world, 0), 10);
}
