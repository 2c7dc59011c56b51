//! What run conditions and their systems see of each other's writes.

use ecs::prelude::*;

#[derive(Component)]
#[component(track)]
struct Level(u32);

#[derive(Default)]
struct Seen(Vec<usize>);

world! { struct Game { components { Level } resources { Seen } } }
world! { struct Sketch { components { #[transient] Level } resources { Seen } } }

fn unsettled(changed: Query<(), Changed<Level>>) -> bool {
    !changed.is_empty()
}

fn drain(mut levels: Query<&mut Level>) {
    levels.iter_mut().filter(|level| level.0 > 0).for_each(|mut level| level.0 -= 1);
}

fn drain_by_edit(mut levels: Edit<Level>) {
    levels.iter_mut().filter(|(_, level)| level.0 > 0).for_each(|(_, mut level)| level.0 -= 1);
}

fn note(changed: Query<(), Changed<Level>>, mut seen: ResMut<Seen>) {
    seen.0.push(changed.count());
}

macro_rules! in_world {
    ($module:ident, $world:ident) => {
        mod $module {
            use super::*;

            /// The level that was 3, and what has been seen, after five runs of either kind.
            fn outcome(tick: &mut Schedule<$world>) -> (u32, Vec<usize>) {
                tick.add(|| {});
                let [serial, parallel] = [Schedule::run, Schedule::run_parallel].map(|run| {
                    let mut world = $world::new();
                    let tank = world.spawn(Level(3));
                    (0..5).for_each(|_| run(tick, &mut world).unwrap());
                    (world.get::<Level>(tank).unwrap().0, world.resource::<Seen>().0.clone())
                });
                assert_eq!(serial, parallel);
                serial
            }

            fn tick() -> Schedule<$world> {
                Schedule::new("tick")
            }

            #[test]
            fn a_condition_sees_what_its_system_wrote_in_any_way() {
                let by_commands = |levels: Query<(Entity, &Level)>, mut c: Commands<$world>| {
                    let full = levels.iter().filter(|(_, level)| level.0 > 0);
                    full.for_each(|(entity, level)| c.insert(entity, Level(level.0 - 1)));
                };
                let by_world = |world: &mut $world| world.run(drain);
                assert_eq!(outcome(&mut tick().add(drain).run_if(unsettled)).0, 0);
                assert_eq!(outcome(&mut tick().add(drain_by_edit).run_if(unsettled)).0, 0);
                assert_eq!(outcome(&mut tick().add(by_commands).run_if(unsettled)).0, 0);
                assert_eq!(outcome(&mut tick().add(by_world).run_if(unsettled)).0, 0);
            }

            #[test]
            fn a_condition_sees_what_a_later_one_wrote() {
                let draining = |levels: Query<&mut Level>| {
                    drain(levels);
                    true
                };
                let mut tick = tick();
                tick.add(note).run_if(unsettled).run_if(draining);
                assert_eq!(outcome(&mut tick), (0, vec![1, 1, 1, 0]));
            }

            #[test]
            fn a_system_with_a_condition_still_misses_its_own_writes() {
                let once = |mut levels: Query<&mut Level, Changed<Level>>| {
                    levels.for_each(|mut level| level.0 -= 1);
                };
                assert_eq!(outcome(&mut tick().add(once).run_if(unsettled)).0, 2);
            }

            #[test]
            fn a_condition_with_the_whole_world_comes_before_its_system() {
                let writing = |world: &mut $world| {
                    world.run(drain);
                    true
                };
                assert_eq!(outcome(&mut tick().add(note).run_if(writing)).1, [1, 1, 1, 0, 0]);
                let reading = |world: &mut $world| {
                    world.run_as("inner", note);
                    true
                };
                assert_eq!(outcome(&mut tick().add(drain).run_if(reading)).1, [1, 1, 1, 1, 0]);
            }
        }
    };
}

in_world!(lasting, Game);
in_world!(transient, Sketch);
