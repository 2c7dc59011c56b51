//! The access patterns of `docs/recipes.md`.

use ecs::prelude::*;

#[derive(Component)]
struct Target(Entity);

#[derive(Component)]
struct Number(u32);

const COUNT: u32 = 100;

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Number, Target } } }

    fn populate() -> (Game, Vec<Entity>) {
        let mut world = Game::new();
        let ids = world.spawn_batch((0..COUNT).map(|n| (Number(n), C::new(n)))).collect();
        (world, ids)
    }

    fn values(world: &Game, ids: &[Entity]) -> Vec<u32> {
        ids.iter().filter_map(|&e| world.get::<C>(e)).map(C::number).collect()
    }

    #[test]
    fn look_up_b_on_another_entity_while_iterating_a() {
        let (mut world, ids) = populate();
        world.spawn_batch(ids.iter().rev().map(|&e| Target(e)));
        world.despawn(ids[0]).unwrap();
        let hits = world.run(|targets: Query<&Target>, mut values: Query<&mut C>| {
            let hit = |target: &Target| values.get_mut(target.0).map(|c| C::set(c, 7));
            targets.iter().filter_map(hit).count()
        });
        assert_eq!((hits, values(&world, &ids)), (99, C::numbers([7; 99])));
    }

    #[test]
    fn insert_or_remove_b_while_iterating_a() {
        let (mut world, ids) = populate();
        world.split::<Edit<C>>().retain(|e, _| ids[..50].contains(&e));
        world.run(|numbers: Query<(Entity, &Number)>, mut values: Edit<C>| {
            for (e, number) in numbers {
                if values.remove(e).is_none() {
                    values.insert(e, C::new(number.0 * 2)).unwrap();
                }
            }
        });
        assert_eq!(values(&world, &ids[..50]), [0; 0]);
        assert_eq!(values(&world, &ids[50..]), C::numbers((100..200).step_by(2)));
    }

    #[test]
    fn drain_the_component_being_iterated() {
        let (mut world, ids) = populate();
        world.run(|mut values: Edit<C>, mut numbers: Query<&mut Number>| {
            for (e, c) in values.drain() {
                let number = numbers.get_mut(e).unwrap();
                assert_eq!(c, C::new(number.0));
                number.0 = COUNT;
            }
        });
        assert_eq!(values(&world, &ids), [0; 0]);
        assert!(world.query::<&Number>().iter().all(|number| number.0 == COUNT));
    }

    #[test]
    fn spawn_in_a_loop_and_use_the_id_at_once() {
        let (mut world, ids) = populate();
        world.run(|numbers: Query<(Entity, &Number)>, mut commands: Commands<Game>| {
            for (e, number) in numbers {
                let shot = commands.spawn(C::new(number.0 + 1));
                commands.insert(e, Target(shot));
            }
        });
        let shots: Vec<_> = ids.iter().map(|&e| world.get::<Target>(e).unwrap().0).collect();
        assert_eq!(values(&world, &shots), C::numbers(1..=COUNT));
    }

    #[test]
    fn write_one_entity_while_reading_the_others() {
        let (mut world, ids) = populate();
        world.run(|mut values: Query<&mut C>| {
            let (one, others) = values.get_mut_and_others(ids[70]).unwrap();
            assert_eq!(others.count(), 99);
            C::set(one, others.iter().map(C::number).sum());
        });
        let expected = (0..COUNT).map(|n| if n == 70 { 4950 - 70 } else { n });
        assert_eq!(values(&world, &ids), C::numbers(expected));
    }

    #[test]
    fn all_pairs() {
        let (mut world, ids) = populate();
        let mut met = std::collections::BTreeSet::new();
        world.run(|mut all: Query<(&Number, &mut C)>| {
            all.for_each_pair(|(a, first), (b, second)| {
                assert!(a.0 != b.0 && met.insert((a.0.min(b.0), a.0.max(b.0))));
                for c in [first, second] {
                    let next = c.number() + 1;
                    C::set(c, next);
                }
            });
        });
        assert_eq!(met.len(), 100 * 99 / 2);
        assert_eq!(values(&world, &ids), C::numbers(99..199));
    }

    #[test]
    fn call_a_helper_with_part_of_what_you_hold() {
        fn largest(values: Query<&C>) -> u32 {
            values.iter().map(C::number).max().unwrap()
        }
        fn fill(mut values: Query<&mut C>, number: u32) {
            values.for_each(|c| C::set(c, number));
        }

        let (mut world, ids) = populate();
        world.run(|mut values: Query<&mut C>| {
            for _ in 0..2 {
                let next = largest(values.as_read_only()) + 1;
                fill(values.reborrow(), next);
            }
        });
        assert_eq!(values(&world, &ids), C::numbers([101; 100]));
    }
);
