//! A world that keeps itself compact: when it does, and what never makes it.

use super::*;
use crate::saving::formats::Format;

/// A world in which a third have died, and half have gained a component.
fn scattered(count: u32) -> Game {
    let (mut world, ids) = numbered(count);
    some(&ids, 0, 2).for_each(|e| world.insert(e, Speed(1)).unwrap());
    some(&ids, 1, 3).for_each(|e| world.despawn(e).unwrap());
    world
}

fn loops(world: &mut Game) {
    world.query_mut::<&mut Number>().for_each(|_| {});
    world.query_mut::<(&mut Number, &Speed)>().for_each(|_| {});
}

/// Whether the entities that have a speed fill whole blocks.
fn is_packed(world: &Game) -> bool {
    let moving = world.query::<&Speed>().count();
    world.query::<&Speed>().iter().slices().count() <= moving / 64 + 2
}

#[test]
fn a_world_that_is_played_settles_within_300_frames_with_a_schedule_or_without() {
    let ways: [fn(&mut Game); 7] = [
        frame,
        |world| {
            loops(world);
            let first = world.query::<Entity>().iter().next().unwrap();
            world.entity_mut(first).unwrap().insert(Number(0)).unwrap();
        },
        |world| {
            loops(world);
            let first =
                world.query_filtered::<Entity, (With<Number>, Without<Speed>)>().iter().next();
            world.take::<Number>(first.unwrap()).unwrap();
        },
        |world| {
            loops(world);
            let spark = world.spawn(Burning);
            world.despawn(spark).unwrap();
        },
        |world| {
            loops(world);
            world.spawn_batch([Burning]);
        },
        |world| {
            loops(world);
            let first = world.query::<Entity>().iter().next().unwrap();
            world.insert(first, Number(0)).unwrap();
        },
        |world| {
            loops(world);
            world.run(|mut commands: Commands<Game>| _ = commands.spawn(Burning));
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let mut world = scattered(30_000);
        assert!(!is_packed(&world));
        (0..300).for_each(|_| way(&mut world));
        assert!(is_packed(&world), "way {number}");
    }
}

#[test]
fn a_frame_moves_only_a_small_share_of_what_its_loops_have_visited() {
    let mut world = scattered(30_000);
    (0..64).for_each(|_| frame(&mut world));
    let (mut before, mut most) = (slots(&world), 0);
    for _ in 0..20 {
        frame(&mut world);
        let after = slots(&world);
        most = most.max(before.values().zip(after.values()).filter(|(a, b)| a != b).count());
        before = after;
    }
    assert!((1..world.len() / 12).contains(&most), "{most} of {}", world.len());
}

#[test]
fn the_order_holds_between_queries_and_across_calls_that_fail() {
    let mut world = scattered(3_000);
    let dead = world.spawn(());
    world.despawn(dead).unwrap();
    let before = order(&world);
    for _ in 0..300 {
        loops(&mut world);
        assert!(world.despawn(dead).is_err() && world.insert(dead, Burning).is_err());
        assert!(world.remove::<Burning>(before[0]).is_none());
        world.spawn_batch(Vec::<Burning>::new());
        world.run(|mut all: Query<&mut Number>, _: Commands<Game>| all.for_each(|_| {}));
    }
    assert_eq!(order(&world), before);
}

#[test]
fn a_program_that_only_reads_moves_nothing() {
    let mut world = scattered(3_000);
    let before = order(&world);
    for _ in 0..300 {
        world.query_mut::<(&Number, &Speed)>().for_each(|_| {});
        world.insert(before[0], Number(0)).unwrap();
    }
    assert_eq!(order(&world), before);
}

#[test]
fn a_peer_that_draws_stays_in_sync_with_one_that_does_not() {
    let (mut server, mut client) = (scattered(3_000), scattered(3_000));
    let mut draw = Schedule::new("draw");
    draw.add(|mut sprites: Query<(&mut Sprite, &Number)>| sprites.for_each(|(s, n)| s.0 = n.0));
    for number in 0..200 {
        for world in [&mut server, &mut client] {
            frame(world);
            // These leave a count behind, which nothing that the client does next may spend.
            loops(world);
        }
        let ids = order(&client);
        some(&ids, number, 9).for_each(|e| client.insert(e, Sprite(0)).unwrap());
        some(&ids, number + 1, 9).for_each(|e| _ = client.remove::<Sprite>(e));
        client.run(|mut commands: Commands<Game>| {
            commands.insert(ids[0], Sprite(0));
            commands.remove::<Sprite>(ids[1]);
        });
        draw.run(&mut client).unwrap();
        assert_eq!(client.diff(&server), [], "frame {number}");
    }
    assert!(is_packed(&client));
}

#[test]
fn a_clone_and_a_save_from_any_frame_go_on_as_the_original_does() {
    let mut world = scattered(3_000);
    let (mut copies, step) = (Vec::<Game>::new(), |world: &mut Game| {
        world.spawn(Number(0));
        loops(world);
    });
    for number in 0..120 {
        step(&mut world);
        copies.iter_mut().for_each(step);
        if number % 16 == 0 {
            copies.extend([world.clone(), Format::Postcard.convert(&world)]);
        }
    }
    assert!(is_packed(&world));
    copies.iter().for_each(|copy| assert_eq!(copy.diff(&world), []));
}

#[test]
fn parallel_loops_count_as_serial_ones_do_on_any_number_of_threads() {
    let play = |threads: Option<usize>| {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(1)).build().unwrap();
        let (mut world, mut tick) = (scattered(3_000), Schedule::new("tick"));
        tick.add(move |mut speeds: Query<&mut Speed>| match threads {
            Some(_) => speeds.par_for_each(|_| {}),
            None => speeds.for_each(|_| {}),
        });
        tick.add(|mut numbers: Query<&mut Number>| numbers.for_each(|_| {}));
        pool.install(|| (0..70).for_each(|_| tick.run_parallel(&mut world).unwrap()));
        world
    };
    let serial = play(None);
    assert_ne!(order(&serial), order(&scattered(3_000)));
    [1, 3].into_iter().for_each(|threads| assert_eq!(play(Some(threads)).diff(&serial), []));
}

#[test]
fn a_world_that_only_shrinks_fills_its_holes_before_the_loops_of_the_same_frame() {
    let (mut world, ids) = numbered(60_000);
    let mut ids = Vec::from_iter(some(&ids, 0, 3));
    ids.sort_by_cached_key(|id| noise(1, id.index() as usize));
    for (number, doomed) in ids.chunks_exact(650).enumerate() {
        doomed.iter().for_each(|&id| world.despawn(id).unwrap());
        assert!(number < 20 || world.memory().scattered <= 64 * 64, "frame {number}");
        loops(&mut world);
    }
}
