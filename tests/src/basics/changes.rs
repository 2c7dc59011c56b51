//! `Added`, `Changed` and `Removed`.

use super::ways;
use ecs::prelude::*;

#[derive(Component)]
#[component(track)]
struct Other;

/// What one reader has seen since it last ran.
#[derive(Default, PartialEq, Debug)]
struct News {
    added: Vec<Entity>,
    changed: Vec<Entity>,
    removed: Vec<Entity>,
}

fn news(added: &[Entity], changed: &[Entity], removed: &[Entity]) -> News {
    News { added: added.to_vec(), changed: changed.to_vec(), removed: removed.to_vec() }
}

#[derive(Default)]
struct Frame(usize);

/// All that each of three readers has seen.
#[derive(Default)]
struct Seen([News; 3]);

on_each_layout!(
    #[component(track)]
    struct C;

    world! { struct Game { components { C, Other } resources { Frame, Seen } } }

    type Readers<'w> = (Query<'w, Entity, Added<C>>, Query<'w, Entity, Changed<C>>, Removed<'w, C>);

    fn gather((added, changed, mut removed): Readers) -> News {
        let (added, changed) = (added.iter().collect(), changed.iter().collect());
        News { added, changed, removed: removed.read().collect() }
    }

    fn look(world: &mut Game) -> News {
        world.run_as("reader", gather)
    }

    /// Entities with a `C` that the reader has already seen.
    fn settled(count: u32) -> (Game, Vec<Entity>) {
        let mut world = Game::new();
        let ids = world.spawn_batch((0..count).map(C::new)).collect();
        look(&mut world);
        (world, ids)
    }

    fn write(world: &mut Game, e: Entity) {
        C::set(world.get_mut::<C>(e).unwrap(), 9);
    }

    #[test]
    fn a_new_reader_sees_every_component_and_then_nothing() {
        let (mut world, ids) = settled(70);
        assert_eq!(look(&mut world), News::default());
        assert_eq!(world.run_as("new", gather), news(&ids, &ids, &[]));
    }

    #[test]
    fn a_spawn_is_an_addition_and_a_change() {
        let (mut world, _) = settled(1);
        for spawn in ways::spawns() {
            let e = spawn(&mut world, C::new(1));
            assert_eq!(look(&mut world), news(&[e], &[e], &[]));
        }
    }

    #[test]
    fn an_insert_is_a_change_and_an_addition_unless_it_replaces() {
        let (mut world, _) = settled(1);
        for insert in ways::inserts() {
            let e = world.spawn(());
            insert(&mut world, e, C::new(1));
            assert_eq!(look(&mut world), news(&[e], &[e], &[]));
            insert(&mut world, e, C::new(1));
            assert_eq!(look(&mut world), news(&[], &[e], &[]));
        }
    }

    #[test]
    fn every_way_of_losing_the_component_is_one_removal() {
        for remove in ways::removes::<Game, C>().chain(ways::despawns()) {
            let (mut world, ids) = settled(3);
            let bare = world.spawn(Other);
            [ids[1], ids[1], bare].into_iter().for_each(|e| remove(&mut world, e));
            assert_eq!(look(&mut world), news(&[], &[], &[ids[1]]));
        }
        for clear in ways::clears::<Game, C>() {
            let (mut world, ids) = settled(70);
            clear(&mut world);
            assert_eq!(look(&mut world), news(&[], &[], &ids));
        }
    }

    #[test]
    fn a_guard_marks_a_write_and_not_a_read() {
        type Visit<'a> = &'a dyn Fn(Mut<C>);
        let guards: [fn(&mut Game, Entity, Visit); 11] = [
            |w, e, f| f(w.get_mut::<C>(e).unwrap()),
            |w, e, f| f(w.get_or_insert_with::<C>(e, || unreachable!()).unwrap()),
            |w, e, f| f(w.entity_mut(e).unwrap().get_mut::<C>().unwrap()),
            |w, e, f| f(w.query_mut::<&mut C>().get_mut(e).unwrap()),
            |w, e, f| _ = w.query_mut::<&mut C>().get_disjoint_mut([e]).unwrap().map(f),
            |w, _, f| w.query_mut::<&mut C>().for_each(f),
            |w, _, f| w.run(|q: Query<Option<&mut C>>| q.into_iter().flatten().for_each(f)),
            |w, e, f| f(w.split::<Edit<C>>().get_mut(e).unwrap()),
            |w, e, f| f(w.split::<Edit<C>>().get_or_insert_with(e, || unreachable!()).unwrap()),
            |w, _, f| w.split::<Edit<C>>().iter_mut().for_each(|(_, c)| f(c)),
            |w, _, f| w.split::<Edit<C>>().retain(|_, c| (f(c), true).1),
        ];
        let (mut world, ids) = settled(1);
        for (i, guard) in guards.into_iter().enumerate() {
            guard(&mut world, ids[0], &|c| assert_eq!(*c, C::new(0)));
            assert_eq!(look(&mut world), News::default(), "guard {i}");
            guard(&mut world, ids[0], &|c| C::set(c, 0));
            assert_eq!(look(&mut world), news(&[], &ids, &[]), "guard {i}");
        }
    }

    #[test]
    fn set_if_neq_marks_only_a_new_value_and_into_inner_always() {
        let (mut world, ids) = settled(3);
        assert!(!world.get_mut::<C>(ids[0]).unwrap().set_if_neq(C::new(0)));
        let differs = world.get_mut::<C>(ids[1]).unwrap().set_if_neq(C::new(7));
        assert_eq!(differs, C::new(1) != C::new(7));
        let _ = world.get_mut::<C>(ids[2]).unwrap().into_inner();
        assert_eq!(look(&mut world).changed, ids[if differs { 1 } else { 2 }..]);
    }

    #[test]
    fn a_mutable_slice_is_a_change_to_all_in_it() {
        let (mut world, ids) = settled(70);
        ids[60..].iter().for_each(|&e| world.insert(e, Other).unwrap());
        world.query_mut::<&mut C>().iter().slices().for_each(drop);
        world.query_filtered_mut::<&mut C, With<Other>>().iter_mut().slices().for_each(drop);
        assert_eq!(look(&mut world), news(&[], &ids[60..], &[]));
    }

    /// The table in `docs/reference/changes.md`.
    #[test]
    fn several_operations_between_two_reads_come_to_what_the_table_says() {
        // Whether it had the component; what is done; added, changed, and how often removed.
        let table = [
            (false, "insert", true, true, 0),
            (false, "insert write", true, true, 0),
            (false, "insert insert", true, true, 0),
            (false, "insert remove", false, false, 1),
            (false, "insert despawn", false, false, 1),
            (false, "insert remove insert", true, true, 1),
            (true, "write write", false, true, 0),
            (true, "insert", false, true, 0),
            (true, "remove", false, false, 1),
            (true, "write remove", false, false, 1),
            (true, "write despawn", false, false, 1),
            (true, "remove insert", true, true, 1),
            (true, "remove insert remove", false, false, 2),
        ];
        for (had, operations, added, changed, removed) in table {
            let (mut world, ids) = settled(2);
            let e = if had { ids[0] } else { world.spawn(()) };
            for operation in operations.split(' ') {
                match operation {
                    "insert" => world.insert(e, C::new(5)).unwrap(),
                    "write" => write(&mut world, e),
                    "remove" => _ = world.remove::<C>(e),
                    _ => world.despawn(e).unwrap(),
                }
            }
            let times = |count: usize| vec![e; count];
            let expected = news(&times(added.into()), &times(changed.into()), &times(removed));
            assert_eq!(look(&mut world), expected, "{operations}");
        }
    }

    #[test]
    fn a_reused_slot_is_a_removal_of_the_old_id_and_an_addition_of_the_new() {
        let (mut world, ids) = settled(2);
        world.despawn(ids[0]).unwrap();
        let new = world.spawn(C::new(5));
        assert_eq!(new.index(), ids[0].index());
        assert_eq!(look(&mut world), news(&[new], &[new], &[ids[0]]));
    }

    #[test]
    fn a_few_changes_are_found_among_many_also_after_values_have_moved() {
        let (mut world, ids) = settled(10_000);
        let written = [200, 255, 256, 4095, 4096, 9998].map(|i| ids[i]);
        written.iter().for_each(|&e| write(&mut world, e));
        ids[..130].iter().for_each(|&e| world.despawn(e).unwrap());
        world.shrink_to_fit();
        assert_eq!(look(&mut world), news(&[], &written, &ids[..130]));
    }

    #[test]
    fn a_long_loop_marks_exactly_what_it_writes_however_that_is_spread() {
        let patterns: [fn(usize) -> bool; 4] =
            [|_| true, |_| false, |n| n < 3_000 || n == 9_999, |n| n % 64 == 5 && n % 1_000 < 700];
        let (mut world, ids) = settled(10_000);
        for writes in patterns {
            let mut n = 0;
            world.query_mut::<&mut C>().for_each(|value| {
                if writes(n) {
                    C::set(value, 1);
                }
                n += 1;
            });
            let written: Vec<_> = (0..n).filter(|&n| writes(n)).map(|n| ids[n]).collect();
            assert_eq!(look(&mut world), news(&[], &written, &[]));
        }
    }

    #[test]
    fn change_filters_combine_with_others_and_govern_lookups() {
        type Either<'w> = Query<'w, Entity, Or<(Changed<C>, Added<Other>)>>;
        type Both<'w> = Query<'w, Entity, (Changed<C>, With<Other>)>;
        type OrBare<'w> = Query<'w, Entity, Or<(Changed<C>, Without<Other>)>>;
        let (mut world, ids) = settled(5);
        world.insert(ids[4], Other).unwrap();
        let read = |either: Either, both: Both, or_bare: OrBare| {
            let found = ids.iter().filter(|&&e| either.get(e).is_some());
            assert!(found.copied().eq(either));
            [Vec::from_iter(either), Vec::from_iter(both), Vec::from_iter(or_bare)]
        };
        world.run_as("filters", read);
        ids[..2].iter().for_each(|&e| write(&mut world, e));
        ids[1..3].iter().for_each(|&e| world.insert(e, Other).unwrap());
        let expected = [&ids[..3], &ids[1..2], &[ids[0], ids[1], ids[3]]];
        assert_eq!(world.run_as("filters", read), expected);
    }

    #[test]
    fn a_system_sees_what_its_commands_did_but_not_its_own_writes() {
        let (mut world, ids) = settled(2);
        let touch = |mut changed: Query<&mut C, Changed<C>>, mut commands: Commands<Game>| {
            commands.insert(ids[0], C::new(1));
            changed.iter_mut().map(|c| C::set(c, 2)).count()
        };
        assert_eq!([world.run_as("touch", touch), world.run_as("touch", touch)], [2, 1]);
        assert_eq!(look(&mut world).changed, ids, "another reader sees both");
    }

    #[test]
    fn each_reader_sees_each_change_once_wherever_it_stands_and_however_seldom_it_runs() {
        fn listen<const READER: usize>(readers: Readers, mut seen: ResMut<Seen>) {
            let (news, seen) = (gather(readers), &mut seen.0[READER]);
            seen.added.extend(news.added);
            seen.changed.extend(news.changed);
            seen.removed.extend(news.removed);
        }

        let (mut world, ids) = settled(24);
        let targets = ids.clone();
        let mut tick = Schedule::new("tick");
        tick.add(listen::<0>);
        tick.add(move |mut values: Edit<C>, frame: Res<Frame>| {
            if frame.0 > 0 {
                C::set(values.get_mut(targets[frame.0 - 1]).unwrap(), 9);
                values.remove(targets[frame.0 + 11]);
            }
        });
        tick.add(listen::<1>);
        tick.add(listen::<2>).run_if(|frame: Res<Frame>| frame.0.is_multiple_of(5));
        tick.add(|mut frame: ResMut<Frame>| frame.0 += 1);
        tick.run(&mut world).unwrap();
        *world.resource_mut::<Seen>() = Seen::default();
        (0..12).for_each(|_| tick.run(&mut world).unwrap());
        let expected = [11, 12, 10].map(|count| news(&[], &ids[..count], &ids[12..][..count]));
        assert_eq!(world.resource::<Seen>().0, expected);
    }
);
