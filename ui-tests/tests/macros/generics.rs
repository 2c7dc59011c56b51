use crate::entries;
use ecs::prelude::*;
use std::fmt::Debug;

#[derive(Component, PartialEq, Debug)]
struct Slots<T: Copy = u8, const N: usize = 2>([T; N])
where
    T: Debug;

#[derive(Component, PartialEq, Debug)]
#[component(sparse, track, hooks, require(Fallback<T>))]
enum Choice<T: Default + 'static> {
    Value(T),
    Nothing,
}

#[derive(Component, Default, PartialEq, Debug)]
struct Fallback<T>(T);

impl<W: World + HasResource<u32>, T: Default> Hooks<W> for Choice<T> {
    fn on_insert(world: &mut HookContext<W>, _: Entity) {
        *world.resource_mut::<u32>() += 1;
    }
}

#[derive(Component)]
struct Text<'a>(&'a str);

world! {
    struct Game {
        components {
            Slots, Slots<u8, 3>, Slots<char, { 1 + 1 }>,
            Choice<u8>, Choice<bool>, Fallback<u8>, Fallback<bool>, Text<'static>,
        }
        resources { u32, (u8, [u16; 2]), Option<fn(u8) -> u8>, Vec<Box<dyn Debug + Send>> }
    }
}

#[test]
fn each_instance_of_a_generic_component_has_its_own_column() {
    let mut world = Game::new();
    let e = world.spawn((Slots([1_u8, 2]), Slots([3_u8, 4, 5]), Slots(['a', 'b']), Text("text")));
    assert_eq!(world.remove::<Slots>(e), Some(Slots([1, 2])));
    assert_eq!(world.get::<Slots<u8, 3>>(e), Some(&Slots([3, 4, 5])));
    assert_eq!(world.get::<Slots<char>>(e), Some(&Slots(['a', 'b'])));
    assert_eq!(world.get::<Text>(e).unwrap().0, "text");
}

#[test]
fn a_generic_enum_has_hooks_and_requirements() {
    let mut world = Game::new();
    let e = world.spawn((Choice::Value(4_u8), Choice::<bool>::Nothing));
    assert_eq!(world.get::<Choice<u8>>(e), Some(&Choice::Value(4)));
    assert_eq!(world.get::<Fallback<bool>>(e), Some(&Fallback(false)));
    assert_eq!(*world.resource::<u32>(), 2);
}

#[test]
fn any_type_has_a_default_name() {
    let names = entries(&Game::new());
    assert_eq!(names[..3], ["Slots", "Slots<u8, 3>", "Slots<char, {1+1}>"]);
    assert_eq!(names[9..], ["(u8, [u16; 2])", "Option<fn(u8)->u8>", "Vec<Box<dyn Debug+Send>>"]);
}

#[test]
fn bundles_queries_and_parameters_can_be_generic() {
    #[derive(Bundle)]
    struct Kit<B: Bundle, const N: usize = 2> {
        slots: Slots<u8, N>,
        rest: B,
        nothing: (),
        nothing_again: (),
    }

    #[derive(QueryData)]
    struct Both<'a, T: Component, const N: usize>(&'a T, &'a mut Slots<u8, N>);

    #[derive(SystemParam)]
    struct Counter<'w, T, W: World>
    where
        T: Component,
    {
        found: Query<'w, Both<'static, T, 3>>,
        commands: Commands<'w, W>,
    }

    let mut world = Game::new();
    world.spawn(Kit {
        slots: Slots([1, 2, 3]),
        rest: Text("abcd"),
        nothing: (),
        nothing_again: (),
    });
    let sum = world.run(|mut counter: Counter<Text<'static>, Game>| {
        counter.commands.spawn(());
        let Both(text, slots) = counter.found.single_mut().unwrap();
        text.0.len() + usize::from(slots.0[2])
    });
    assert_eq!((sum, world.len()), (7, 2));
}

#[test]
fn a_derive_takes_no_fields_or_more_than_a_tuple_has() {
    #[derive(Bundle, QueryData, SystemParam)]
    struct Empty;

    type Count<'w> = Res<'w, u32>;
    #[derive(SystemParam)]
    #[rustfmt::skip]
    #[allow(dead_code)]
    struct Wide<'w>(
        Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>,
        Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>,
        Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Count<'w>, Query<'w, Empty>,
    );

    let mut world = Game::with_resources((5_u32,));
    world.spawn(Empty);
    assert_eq!(world.run(|_: Empty, wide: Wide| (*wide.24, wide.25.count())), (5, 1));
}
