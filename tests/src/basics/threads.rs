//! Parameters that may coexist can be used on different threads, and types that are not `Send` on
//! one.

use ecs::prelude::*;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Barrier;
use std::thread;

/// Runs the two on their own threads, from the same moment.
fn together(a: impl FnOnce() + Send, b: impl FnOnce() + Send) {
    let start = Barrier::new(2);
    thread::scope(|scope| {
        scope.spawn(|| (start.wait(), a()));
        scope.spawn(|| (start.wait(), b()));
    });
}

#[derive(Component)]
struct Odd;

const COUNT: usize = 10_000;

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Odd } } }

    #[test]
    fn despawn_finds_what_two_edits_inserted_at_once() {
        let mut world = Game::new();
        let ids: Vec<_> = world.spawn_batch([(); COUNT]).collect();
        let (mut values, mut marks) = world.split::<(Edit<C>, Edit<Odd>)>();
        together(
            || ids.iter().step_by(64).for_each(|&e| values.insert(e, C::new(1)).unwrap()),
            || ids.iter().step_by(64).for_each(|&e| marks.insert(e, Odd).unwrap()),
        );
        assert_eq!(world.query::<(&C, &Odd)>().count(), COUNT.div_ceil(64));
        world.clear();
        world.spawn_batch([(); COUNT]);
        assert!(world.query_filtered::<(), Or<(With<C>, With<Odd>)>>().is_empty());
    }
);

mod tracked_writers {
    use super::*;

    on_each_layout!(
        #[component(track)]
        struct C;

        world! { struct Game { components { C, Odd } } }

        #[test]
        fn no_change_is_lost_when_two_write_the_same_blocks() {
            let mut world = Game::new();
            let ids: Vec<_> = world.spawn_batch((0..COUNT).map(|_| C::new(0))).collect();
            ids.iter().skip(1).step_by(2).for_each(|&e| world.insert(e, Odd).unwrap());
            for round in 1..5 {
                let (mut odd, mut even) =
                    world.split::<(Query<&mut C, With<Odd>>, Query<&mut C, Without<Odd>>)>();
                together(
                    || odd.for_each(|c| C::set(c, round)),
                    || even.for_each(|c| C::set(c, round)),
                );
                let written = |changed: Query<&C, Changed<C>>| {
                    changed.iter().filter(|&c| *c == C::new(round)).count()
                };
                assert_eq!(world.run_as("reader", written), COUNT);
            }
        }
    );
}

#[test]
fn one_thread_may_use_types_that_are_not_send() {
    #[derive(Component)]
    struct Shared(Rc<Cell<u32>>);

    #[derive(Default)]
    struct Counter(Rc<Cell<u32>>);

    struct Bump(Rc<Cell<u32>>);

    world! { struct Local { components { Shared } resources { Counter } events { Bump } } }

    fn share(counter: Res<Counter>, mut commands: Commands<Local>) {
        commands.spawn(Shared(Rc::clone(&counter.0)));
    }
    fn ask(mut shared: Edit<Shared>, mut bumps: EventWriter<Bump>) {
        bumps.extend(shared.iter_mut().map(|(_, shared)| Bump(Rc::clone(&shared.0))));
    }
    fn bump(mut bumps: EventReader<Bump>, shared: Query<&Shared>) {
        bumps.read().for_each(|bump| bump.0.set(bump.0.get() + 1));
        shared.for_each(|shared| shared.0.set(shared.0.get() + 10));
    }

    let (mut world, mut tick) = (Local::new(), Schedule::new("tick"));
    tick.add(share).add(ask).add(bump);
    (0..2).for_each(|_| tick.run(&mut world).unwrap());
    let counter = Rc::clone(&world.resource::<Counter>().0);
    drop(world);
    assert_eq!((counter.get(), Rc::strong_count(&counter)), (33, 1));
}
