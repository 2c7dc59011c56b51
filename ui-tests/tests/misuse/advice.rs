//! Programs of `misuse/`, mended as their errors say. Each module is named after its program.

mod foreign_types {
    use ecs::prelude::*;

    #[derive(Component)]
    struct Wrapper(String);
    struct Team;
    struct Merged(Entity);

    world! { struct Game { components { Wrapper, Group<Team>, Tree<Team> } events { Merged } } }

    #[test]
    fn a_wrapper_is_a_component() {
        let mut world = Game::new();
        let e = world.spawn(Wrapper("Ada".into()));
        assert_eq!(world.get::<Wrapper>(e).unwrap().0, "Ada");
    }

    #[test]
    fn an_event_tells_of_a_change_to_a_group() {
        let mut world = Game::new();
        let (a, b) = (world.spawn(()), world.spawn(()));
        world.groups_mut::<Team>().merge(a, b).unwrap();
        world.send(Merged(a));
        let seen = world.run_as("teams", |mut merged: EventReader<Merged>| {
            merged.read().map(|merged| merged.0).collect::<Vec<_>>()
        });
        assert_eq!(seen, [a]);
    }

    #[test]
    fn a_tree_changes_through_tree_mut() {
        let mut world = Game::new();
        let (parent, child) = (world.spawn(()), world.spawn(()));
        world.tree_mut::<Team>().append(parent, child).unwrap();
        assert_eq!(world.tree::<Team>().parent(child), Some(parent));
    }
}

mod generic_components {
    use ecs::bounds::{Editable, Mutable, Sparse, Tracked};
    use ecs::prelude::*;

    #[derive(Component)]
    struct Menu;
    #[derive(Component, PartialEq, Eq, PartialOrd, Ord, Debug)]
    #[component(sparse, track)]
    struct Rank(u32);

    world! { struct Game { components { Menu, Rank } } }

    #[test]
    fn each_option_has_a_bound() {
        fn write<T: Mutable>(world: &mut Game, e: Entity, value: T)
        where
            Game: HasComponent<T>,
        {
            *world.get_mut::<T>(e).unwrap() = value;
        }

        fn watch<T: Tracked>(world: &mut Game) -> usize
        where
            Game: HasComponent<T>,
        {
            world.run_as("watch", |changed: Query<Entity, Changed<T>>| changed.count())
        }

        fn drain_sorted<T: Sparse + Editable + Ord>(world: &mut Game) -> usize
        where
            Game: HasComponent<T>,
        {
            world.sort_by::<T>(T::cmp);
            world.run(|mut all: Edit<T>| all.drain().count())
        }

        let mut world = Game::new();
        let e = world.spawn(Rank(1));
        write(&mut world, e, Rank(2));
        assert_eq!(world.get(e), Some(&Rank(2)));
        assert_eq!(watch::<Rank>(&mut world), 1);
        assert_eq!(drain_sorted::<Rank>(&mut world), 1);
    }

    #[test]
    fn a_known_world_takes_the_bounds_of_a_generic_one() {
        fn clear<T: Component>(all: Query<Entity, With<T>>, mut commands: Commands<Game>) {
            all.for_each(|e| commands.despawn(e));
        }

        fn together<T: Component>(world: &mut Game, value: T)
        where
            Game: HasComponent<T> + Accepts<(Menu, T)>,
            Game: Allows<(Query<'static, Entity, With<T>>, Commands<'static, Game>)>,
        {
            world.run(clear::<T>);
            world.spawn((Menu, value));
        }

        let mut world = Game::new();
        world.spawn(Rank(1));
        together(&mut world, Rank(2));
        assert_eq!(world.query::<&Rank>().single(), Ok(&Rank(2)));
    }
}

mod generic_worlds {
    use ecs::prelude::*;

    #[derive(Component)]
    struct Body;

    world! { struct Game { components { Body } } }

    #[test]
    fn one_bound_covers_all_the_parameters() {
        fn install<W>(tick: &mut Schedule<W>)
        where
            W: World + Allows<(Query<'static, (Entity, &'static Body)>, Commands<'static, W>)>,
        {
            tick.add(|bodies: Query<(Entity, &Body)>, mut commands: Commands<W>| {
                bodies.for_each(|(e, _)| commands.despawn(e));
            });
        }

        let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
        world.spawn(Body);
        install(&mut tick);
        tick.run(&mut world).unwrap();
        assert_eq!(world.len(), 0);
    }
}

mod long_tuples {
    use ecs::prelude::*;

    macro_rules! game {
        ($($name:ident)*) => {
            $(#[derive(Component)] struct $name;)*
            world! { struct Game { components { $($name),* } } }
        };
    }

    game!(A B C D E F G H I J K L M N O P Q);

    type Nine<T> = (T, T, T, T, T, T, T, T, T);

    #[test]
    fn nested_tuples_hold_more() {
        let mut world = Game::new();
        let e = world.spawn(((A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P), Q));
        let query =
            world.query_filtered::<(Nine<Entity>, Nine<&A>), (Nine<With<P>>, Nine<With<Q>>)>();
        assert_eq!(query.single().unwrap().0.8, e);
        assert_eq!(
            world.run(|a: Nine<Query<&A>>, b: Nine<Query<&B>>| a.0.count() + b.8.count()),
            2
        );
    }
}

mod same_fault_twice {
    use ecs::prelude::*;

    #[derive(Component)]
    struct Turn;
    #[derive(Component)]
    struct Knight;

    world! { struct Game { components { Turn, Knight } } }

    #[test]
    fn an_edit_stands_in_for_a_filter() {
        let mut world = Game::new();
        world.spawn(Knight);
        world.spawn((Knight, Turn));
        let ready = world.run(|knights: Query<Entity, With<Knight>>, turns: Edit<Turn>| {
            knights.iter().filter(|&e| turns.contains(e)).count()
        });
        assert_eq!(ready, 1);
    }
}

mod derived_lifetimes {
    use ecs::prelude::*;

    #[derive(Component)]
    struct Mass;

    world! { struct Game { components { Mass } } }

    #[derive(SystemParam)]
    struct Mended<'w, P: SystemParam>(Query<'w, &'static Mass>, Commands<'w, Game>, P);

    #[test]
    fn one_lifetime_and_static_terms_are_enough() {
        let mut world = Game::new();
        let spawn = |mut mended: Mended<()>| (mended.1.spawn(Mass), mended.0.count()).1;
        assert_eq!([world.run(spawn), world.run(spawn)], [0, 1]);
    }
}

mod threads {
    use ecs::prelude::*;
    use std::sync::Mutex;

    world! { struct Game {} }

    #[test]
    fn commands_are_queued_after_the_parallel_loop() {
        let mut world = Game::new();
        let (kept, _) = (world.spawn(()), world.spawn(()));
        world.run(|all: Query<Entity>, mut commands: Commands<Game>| {
            let doomed = Mutex::new(Vec::new());
            all.par_for_each(|e| doomed.lock().unwrap().extend((e != kept).then_some(e)));
            let mut doomed = doomed.into_inner().unwrap();
            doomed.sort();
            doomed.into_iter().for_each(|e| commands.despawn(e));
        });
        assert_eq!(world.query::<Entity>().single(), Ok(kept));
    }
}
