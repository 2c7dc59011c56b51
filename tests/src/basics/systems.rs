//! Functions and closures as systems, and their parameters.

use ecs::prelude::*;

#[derive(Component, PartialEq, Debug)]
struct Position(i32);

#[derive(Component)]
struct Hunter;

#[derive(Component)]
#[component(track)]
struct Health(u32);

#[derive(Default)]
struct Clock(i32);

struct Hit(Entity);

world! {
    struct Game { components { Position, Hunter, Health } resources { Clock } events { Hit } }
}

#[test]
fn run_returns_what_the_system_returns() {
    fn time(clock: Res<Clock>) -> Result<i32, String> {
        if clock.0 > 0 { Ok(clock.0) } else { Err("stopped".into()) }
    }

    let mut world = Game::new();
    assert_eq!(world.run(|| 7), 7);
    assert_eq!(world.run(time), Err("stopped".into()));
    world.run(|mut clock: ResMut<Clock>| clock.0 = 3);
    assert_eq!(world.run(time), Ok(3));
}

#[test]
fn a_closure_may_borrow_its_surroundings() {
    let (mut world, mut seen) = (Game::new(), Vec::new());
    let e = world.spawn(Hunter);
    world.run(|all: Query<Entity>| seen.extend(all));
    assert_eq!(seen, [e]);
}

#[test]
fn a_closure_that_runs_once_may_give_away_what_it_holds() {
    let (mut world, position) = (Game::new(), Position(4));
    let e = world.run(move |mut commands: Commands<Game>| commands.spawn(position));
    assert_eq!(world.get::<Position>(e), Some(&Position(4)));
}

#[test]
fn an_item_can_outlive_a_query_that_is_used_up() {
    let mut world = Game::new();
    let e = world.spawn(Position(1));
    let position = world.query_mut::<&mut Position>().into_single().unwrap();
    position.0 += 1;
    let position = world.query_mut::<&mut Position>().into_item(e).unwrap();
    position.0 *= 5;
    assert_eq!(world.get::<Position>(e), Some(&Position(10)));
}

#[test]
fn a_guard_can_be_lent_and_marks_only_what_is_written() {
    let changed = |changed: Query<(), Changed<Health>>| changed.count();
    let mut world = Game::new();
    let e = world.spawn(Health(1));
    assert_eq!(world.run_as("changed", changed), 1);
    assert_eq!(world.get_mut::<Health>(e).unwrap().reborrow().0, 1);
    assert_eq!(world.run_as("changed", changed), 0);
    world.get_mut::<Health>(e).unwrap().reborrow().0 = 2;
    assert_eq!(world.run_as("changed", changed), 1);
}

#[test]
fn generic_code_can_name_the_bounds_that_it_needs() {
    use ecs::bounds::{Cursorless, Immediate};

    fn run<W: World + Allows<S::Param>, M, S>(world: &mut W, system: S) -> S::Output
    where
        S: ecs::SystemOnce<M, Param: Cursorless>,
    {
        world.run(system)
    }

    fn split<W: World + Allows<P>, P: Cursorless + Immediate>(world: &mut W) -> P::Item<'_> {
        world.split::<P>()
    }

    let mut world = Game::new();
    split::<_, ResMut<Clock>>(&mut world).0 = 3;
    assert_eq!(run(&mut world, |clock: Res<Clock>| clock.0), 3);
}

#[test]
fn a_function_may_make_a_system() {
    fn shift(by: i32) -> impl FnMut(Query<&mut Position>, Res<Clock>) {
        move |mut positions, clock| positions.for_each(|position| position.0 += by + clock.0)
    }

    let mut world = Game::new();
    let e = world.spawn(Position(0));
    world.run(shift(1));
    Schedule::new("tick").add(shift(10)).run(&mut world).unwrap();
    assert_eq!(world.get::<Position>(e), Some(&Position(11)));
}

#[test]
fn filters_keep_two_queries_of_one_component_apart() {
    fn chase(
        mut hunters: Query<&mut Position, With<Hunter>>,
        prey: Query<&Position, Without<Hunter>>,
    ) {
        hunters.for_each(|hunter| hunter.0 += prey.iter().map(|prey| prey.0).sum::<i32>());
    }
    fn swap(
        mut hunters: Query<(&mut Position, &Hunter)>,
        mut prey: Query<&mut Position, Without<Hunter>>,
    ) {
        std::mem::swap(hunters.single_mut().unwrap().0, prey.single_mut().unwrap());
    }

    let mut world = Game::new();
    let ids = [world.spawn((Position(1), Hunter)), world.spawn(Position(10))];
    world.run(chase);
    world.run(swap);
    assert_eq!(ids.map(|e| world.get::<Position>(e).unwrap().0), [10, 11]);
}

#[test]
fn presence_can_be_read_beside_a_writer() {
    let mut world = Game::new();
    world.spawn(Position(0));
    world.run(|mut positions: Query<&mut Position>, placed: Query<Entity, With<Position>>| {
        positions.for_each(|position| position.0 = placed.count() as i32);
    });
    assert_eq!(world.query::<&Position>().single(), Ok(&Position(1)));
}

#[test]
fn split_lends_several_parts_at_once() {
    let mut world = Game::with_resources((Clock(5),));
    let e = world.spawn(Position(1));
    let (mut positions, (clock, mut hunters), mut hits) = world.split::<(
        Query<(Entity, &mut Position)>,
        (Res<Clock>, Edit<Hunter>),
        EventWriter<Hit>,
    )>();
    for (e, position) in &mut positions {
        position.0 += clock.0;
        hunters.insert(e, Hunter).unwrap();
        hits.send(Hit(e));
    }
    assert_eq!(world.query_filtered::<&Position, With<Hunter>>().get(e), Some(&Position(6)));
    assert_eq!(world.run_as("hits", |mut hits: EventReader<Hit>| hits.read().next().unwrap().0), e);
}

#[test]
fn a_system_may_take_the_whole_world() {
    let mut world = Game::new();
    let e = world.run(|world: &mut Game| world.spawn(Hunter));
    assert!(world.run(|world: &Game| world.has::<Hunter>(e)));
}

#[derive(SystemParam)]
struct Writers<'w> {
    positions: Query<'w, &'static mut Position>,
    clock: ResMut<'w, Clock>,
    hunters: Edit<'w, Hunter>,
    commands: Commands<'w, Game>,
}

#[derive(SystemParam)]
struct Everything<'w> {
    writers: Writers<'w>,
    readers: (EventReader<'w, Hit>, Removed<'w, Health>),
}

#[test]
fn each_reborrow_carries_on_where_the_last_left_off() {
    fn take_one(all: Everything) {
        let Everything { mut writers, readers: (mut hits, mut removed) } = all;
        let e = hits.read().next().unwrap().0;
        assert_eq!(removed.read().next(), Some(e));
        writers.clock.0 += 1;
        writers.positions.get_mut(e).unwrap().0 = writers.clock.0;
        writers.hunters.insert(e, Hunter).unwrap();
        writers.commands.insert(e, Health(9));
    }

    let mut world = Game::new();
    let ids = [0, 0].map(|n| world.spawn((Position(n), Health(0))));
    for e in ids {
        world.send(Hit(e));
        world.remove::<Health>(e);
    }
    world.run_as("all", |mut all: Everything| {
        take_one(all.reborrow());
        take_one(all.reborrow());
        assert!(all.readers.0.is_empty() && all.readers.1.is_empty());
    });
    let done = world.query_filtered::<(&Position, &Health), With<Hunter>>();
    assert_eq!(ids.map(|e| done.get(e).map(|(p, h)| (p.0, h.0))), [Some((1, 9)), Some((2, 9))]);
}

#[derive(Component)]
struct Part<const N: u32>(u32);

#[derive(Default)]
struct Total<const N: u32>(u32);

/// Declares a world, a system and a derived parameter with a query and a resource for each number.
macro_rules! wide {
    (
        $($query:ident $total:ident $n:literal),*;
        $($more_query:ident $more_total:ident $m:literal),*
    ) => {
        world! {
            struct Wide {
                components { $(Part<$n>,)* $(Part<$m>,)* }
                resources { $(Total<$n>,)* $(Total<$m>,)* }
            }
        }

        #[allow(clippy::too_many_arguments)]
        fn sixteen($(mut $query: Query<&mut Part<$n>>, mut $total: ResMut<Total<$n>>),*) {
            $($query.for_each(|part| $total.0 += part.0);)*
        }

        #[derive(SystemParam)]
        struct TwentySix<'w> {
            $($query: Query<'w, &'static mut Part<$n>>, $total: ResMut<'w, Total<$n>>,)*
            $($more_query: Query<'w, &'static mut Part<$m>>, $more_total: ResMut<'w, Total<$m>>,)*
        }

        fn twenty_six(mut all: TwentySix) {
            $(all.$query.for_each(|part| all.$total.0 += part.0);)*
            $(all.$more_query.for_each(|part| all.$more_total.0 += part.0);)*
        }

        /// Runs `systems` on one entity with each part, and returns the totals.
        fn totals(systems: impl FnOnce(&mut Wide)) -> [u32; 13] {
            let mut world = Wide::new();
            world.spawn(($(Part::<$n>($n),)* $(Part::<$m>($m),)*));
            systems(&mut world);
            [$(world.resource::<Total<$n>>().0,)* $(world.resource::<Total<$m>>().0,)*]
        }
    };
}

wide! {
    q1 t1 1, q2 t2 2, q3 t3 3, q4 t4 4, q5 t5 5, q6 t6 6, q7 t7 7, q8 t8 8;
    q9 t9 9, q10 t10 10, q11 t11 11, q12 t12 12, q13 t13 13
}

#[test]
fn a_system_takes_sixteen_parameters() {
    assert_eq!(totals(|world| world.run(sixteen)), [1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0]);
}

#[test]
fn a_derived_parameter_takes_twenty_six_inputs() {
    let mut tick = Schedule::new("tick");
    tick.add(twenty_six).add(|mut all: TwentySix| twenty_six(all.reborrow()));
    let expected: [u32; 13] = std::array::from_fn(|i| 2 * (i as u32 + 1));
    assert_eq!(totals(|world| tick.run(world).unwrap()), expected);
}
