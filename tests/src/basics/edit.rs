//! `Edit`: structural changes to one column, at once.

use ecs::prelude::*;

#[derive(Component)]
struct Number(u32);

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Number } } }

    fn populate() -> Game {
        let mut world = Game::new();
        world.spawn_batch((0..200).map(|n| (C::new(n), Number(n))));
        world
    }

    #[test]
    fn an_edit_sees_its_own_changes_at_once() {
        let mut world = Game::new();
        let e = world.spawn(());
        world.run(|mut edit: Edit<C>| {
            assert!(edit.is_empty() && !edit.contains(e));
            edit.insert(e, C::new(1)).unwrap();
            assert_eq!((edit.len(), edit.get(e)), (1, Some(&C::new(1))));
            edit.remove(e);
            assert!(edit.is_empty() && edit.get(e).is_none());
        });
    }

    #[test]
    fn retain_visits_each_value_once_and_may_change_it() {
        let (mut world, mut visits) = (populate(), 0);
        world.run(|mut edit: Edit<C>, numbers: Query<&Number>| {
            edit.retain(|e, c| {
                let n = numbers.get(e).unwrap().0;
                assert_eq!(*c, C::new(n));
                C::set(c, n + 1);
                visits += 1;
                n >= 64 && n.is_multiple_of(2)
            });
        });
        assert_eq!((visits, world.len()), (200, 200));
        for (&Number(n), c) in world.query::<(&Number, Option<&C>)>() {
            assert_eq!(c, (n >= 64 && n.is_multiple_of(2)).then_some(&C::new(n + 1)));
        }
    }

    #[test]
    fn a_drain_that_is_dropped_early_still_empties_the_column() {
        let mut world = populate();
        assert_eq!(world.split::<Edit<C>>().drain().take(70).count(), 70);
        assert_eq!((world.query::<&C>().count(), world.query::<&Number>().count()), (0, 200));
    }

    #[test]
    fn an_id_from_commands_is_refused_until_the_system_returns() {
        let mut world = Game::new();
        let e = world.run(|mut edit: Edit<C>, mut commands: Commands<Game>| {
            let e = commands.spawn(());
            assert_eq!(edit.insert(e, C::new(1)), Err(NoSuchEntity(e)));
            e
        });
        assert!(world.contains(e) && !world.has::<C>(e));
    }
);
