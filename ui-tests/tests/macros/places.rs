use crate::entries;
use ecs::prelude::*;

#[derive(Component)]
struct Shared(u8);

world! { struct Server { components { Shared } } }
world! { struct Client { resources { u8 } components { Shared } } }

#[test]
fn two_worlds_in_one_module_share_a_component_and_a_system() {
    fn sum(shared: Query<&Shared>) -> u8 {
        shared.iter().map(|shared| shared.0).sum()
    }
    let (mut server, mut client) = (Server::new(), Client::new());
    server.spawn(Shared(1));
    client.spawn(Shared(2));
    assert_eq!((server.run(sum), client.run(sum)), (1, 2));
}

mod secretive {
    use ecs::prelude::*;

    #[derive(Component, Clone)]
    struct Hidden;
    #[derive(Clone, Default)]
    struct Key(usize);

    #[derive(Bundle)]
    pub struct Sealed(Hidden);
    pub const SEALED: Sealed = Sealed(Hidden);

    #[derive(SystemParam)]
    pub struct Peek<'w>(Query<'w, &'static Hidden>, Res<'w, Key>);

    pub fn count(peek: Peek) -> usize {
        peek.0.count() + peek.1.0
    }

    world! { #[derive(Clone)] pub struct Game { components { Hidden } resources { Key } } }
}

#[test]
fn a_public_world_bundle_and_parameter_may_hold_private_types() {
    let mut world = secretive::Game::new();
    world.spawn(secretive::SEALED);
    assert_eq!(world.clone().run(secretive::count), 1);
}

#[test]
fn a_world_inside_a_function_lists_that_function_s_types() {
    #[derive(Component)]
    struct Local(u8);
    world! { struct Game { components { Local, Shared } } }
    let mut world = Game::new();
    let e = world.spawn(Local(5));
    assert_eq!(world.get::<Local>(e).unwrap().0, 5);
}

#[test]
fn a_user_s_macro_can_declare_a_world_from_any_fragments() {
    macro_rules! game {
        ($(#[$meta:meta])* $vis:vis $name:ident, $library:path, $gate:meta, $old:literal,
            $($ty:ty),*; $key:ident: $resource:ty) => {
            world! {
                $(#[$meta])*
                $vis struct $name {
                    include { $library }
                    components { $($ty,)* #[transient] $crate::places::Shared }
                    resources { #[cfg($gate)] #[alias = $old] $key: $resource }
                }
            }
        };
    }
    game!(#[derive(Clone)] #[cfg(test)] Game, engine::Settings, test, "Old",
        ecs::Tree<self::Shared>, Group<u8>; clock: u64);

    let expected = ["Tree<Shared>", "Group<u8>", "Shared", "clock", "Settings::gravity"];
    assert_eq!(entries(&Game::new().clone())[..5], expected);
}

#[test]
#[deny(non_local_definitions)]
fn a_user_s_macro_can_derive_and_declare_libraries() {
    macro_rules! plugin {
        ($module:ident, $option:meta, $field:ty) => {
            mod $module {
                #[derive(ecs::Component)]
                #[component($option)]
                pub struct Part(pub $field);
                ecs::library! { pub struct Plugin { components { $module: Part } } }
            }
        };
    }
    plugin!(sound, sparse, u8);
    plugin!(light, require(super::Glow), u16);
    world! { struct Game { include { sound::Plugin, light::Plugin } components { Glow } } }

    let mut world = Game::new();
    let e = world.spawn((sound::Part(1), light::Part(2)));
    assert_eq!(world.remove::<sound::Part>(e).unwrap().0, 1);
    assert_eq!(world.remove::<light::Part>(e).unwrap().0, 2);
    assert!(world.has::<Glow>(e));
    assert_eq!(entries(&world), ["Glow", "Plugin::sound", "Plugin::light"]);
}

#[derive(Component, Default)]
pub struct Glow;
