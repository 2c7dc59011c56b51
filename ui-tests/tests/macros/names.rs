use crate::entries;
use ecs::World as _;

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod shadowed {
    #![no_implicit_prelude]

    macro_rules! shadow {
        ($($name:ident)*) => { $(pub struct $name;)* };
    }

    shadow!(Result Option Vec Box Ok Err Some None Entity Default Clone Sized Query HasComponent State);
    shadow!(bool usize str core ecs resources value visitor);

    #[derive(
        ::ecs::Component, ::core::clone::Clone, ::core::cmp::PartialEq, ::core::fmt::Debug,
    )]
    #[component(sparse, track, hooks, require(W))]
    pub struct T;
    #[derive(::ecs::Component, ::core::default::Default)]
    pub struct W;
    #[derive(::ecs::Component)]
    pub struct World(pub u8);

    impl ::ecs::Hooks<Game> for T {}

    #[derive(::ecs::Bundle)]
    pub struct B(pub T, pub World);
    #[derive(::ecs::QueryData)]
    pub struct D<'w>(pub &'w W, pub &'w mut World);
    #[derive(::ecs::SystemParam)]
    pub struct P<'a>(pub ::ecs::Query<'a, D<'static>>);

    ::ecs::library! { pub struct L { components { T } events { #[transient] Entity } } }

    ::ecs::world! {
        #[derive(Clone, PartialEq, Debug)]
        pub struct Game { include { L } components { #[transient] W, #[transient] World } }
    }

    ::ecs::world! { #[world(serde)] pub struct Saved { resources { u8 } } }
}

#[test]
fn no_name_in_scope_changes_what_the_macros_mean() {
    let mut world = shadowed::Game::new();
    world.spawn(shadowed::B(shadowed::T, shadowed::World(3)));
    assert_eq!(world.run(|mut p: shadowed::P| p.0.single_mut().unwrap().1.0), 3);
    assert!(world.clone() == world);
}

#[test]
fn a_world_called_world_keeps_its_methods() {
    use ecs::prelude::*;
    world! { struct World {} }
    let mut world = World::new();
    world.spawn(());
    assert_eq!(world.len(), 1);
}

#[test]
fn types_of_one_name_are_told_apart_by_an_entry_name() {
    mod ui {
        #[derive(ecs::Component)]
        pub struct Size(pub u8);
    }
    #[derive(ecs::Component)]
    struct Size(u8);
    ecs::world! { struct Game { components { Size, ui_size: ui::Size } } }

    let mut world = Game::new();
    let e = world.spawn((Size(1), ui::Size(2)));
    assert_eq!((world.get::<Size>(e).unwrap().0, world.get::<ui::Size>(e).unwrap().0), (1, 2));
    assert_eq!(entries(&world), ["Size", "ui_size"]);
}

#[test]
#[allow(non_camel_case_types)]
fn keywords_and_raw_identifiers_are_names_like_any_other() {
    #[derive(ecs::Component)]
    struct Type;
    #[derive(ecs::Component)]
    struct Move;
    #[derive(ecs::Component)]
    struct r#loop(u8);
    #[derive(ecs::Bundle)]
    struct r#for {
        r#type: Type,
        r#loop: r#loop,
    }
    #[derive(ecs::QueryData)]
    struct r#in<'a> {
        r#ref: &'a r#loop,
    }
    ecs::library! { struct r#mod { components { Move } } }
    ecs::world! {
        struct r#match {
            include { r#mod }
            components { Type, r#loop }
            resources { type: u8, r#fn: u16 }
        }
    }

    let mut world = r#match::new();
    world.spawn((r#for { r#type: Type, r#loop: r#loop(4) }, Move));
    assert_eq!(world.query::<r#in>().single().unwrap().r#ref.0, 4);
    assert_eq!(entries(&world), ["Type", "loop", "mod::Move", "type", "fn"]);
}

/// The hidden items of our traits must not take names that a user's own traits are likely to have.
#[test]
fn a_trait_beside_ours_may_have_items_with_common_names() {
    use ecs::prelude::*;

    trait Own {
        type Storage: Default;
        type Index: Default;
        type Request: Default;
        type Sets: Default;
        type List: Default;
        const SETS: u8 = 1;
        fn from_parts() -> u8 {
            2
        }
        fn bundle() -> u8 {
            3
        }
        fn assemble() -> u8 {
            4
        }
    }

    impl<T> Own for T {
        type Storage = u8;
        type Index = u8;
        type Request = u8;
        type Sets = u8;
        type List = u8;
    }

    fn of_component<T: Component + Own>() -> (T::Storage, T::Index) {
        Default::default()
    }

    fn of_world<W: World + ecs::bounds::Movable + Own>() -> (W::Request, W::Sets, W::List) {
        Default::default()
    }

    #[derive(Component)]
    struct Place;
    world! { struct Game { components { Place } } }

    assert_eq!((of_component::<Place>(), of_world::<Game>()), ((0, 0), (0, 0, 0)));
    assert_eq!([Game::SETS, Place::from_parts(), Game::bundle(), Game::assemble()], [1, 2, 3, 4]);
}
