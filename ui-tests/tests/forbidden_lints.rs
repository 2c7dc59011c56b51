//! Every macro, in a crate that forbids lints. There an `#[allow]` in their output is an error, and
//! so is anything that the lints find in it.
#![forbid(dead_code, unused_imports, unused_qualifications, unused_macros, unused_variables)]
#![forbid(private_bounds, private_interfaces, unnameable_types, unreachable_pub)]
#![forbid(non_camel_case_types, non_snake_case, unused_parens)]
#![forbid(missing_copy_implementations, missing_debug_implementations, clippy::unused_unit)]

use ecs::prelude::*;
use std::marker::PhantomData;

#[derive(Component, Clone, Copy, PartialEq, Debug, Default)]
#[component(crate = ::ecs)]
pub struct Mass(u32);
#[derive(Component, Clone, PartialEq, Debug)]
#[component(hooks, require(self::Mass))]
struct Body;

impl<W: World> Hooks<W> for Body {}

library! { pub struct Public { components { Mass } } }
library! { pub(crate) struct Private { components { Body } } }
library! { struct NeverIncluded { resources { OnlyInLibrary } } }

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Game { include { self::Public, Private } resources { std::string::String } }
}

world! { pub(crate) struct NeverMade { components { Mass } events { OnlyInWorld } } }

// To be listed is to be used.
struct OnlyInLibrary;
struct OnlyInWorld;

world! {
    #[world(serde)]
    struct Empty {}
}

#[derive(Bundle, Debug)]
pub struct Rock(Body, Mass);
#[derive(Bundle)]
struct Nothing;

#[derive(QueryData, Debug)]
pub struct Load<'a> {
    pub mass: &'a mut Mass,
}

#[derive(QueryData)]
struct Shared<'a, D>(&'a Mass, pub(crate) D);

#[derive(SystemParam, Debug)]
pub struct Scales<'w, T>(Query<'w, Load<'static>, With<Body>>, PhantomData<T>);
#[derive(SystemParam)]
struct Idle;

#[test]
fn the_macros_need_no_lint_to_be_allowed() {
    library! { struct Local { resources { u8 } } }
    world! { struct Inner { include { Local } } }

    let mut world = Game::new();
    let e = world.spawn((Rock(Body, Mass(1)), Nothing));
    world.run(|mut scales: Scales<()>, _: Idle| scales.0.for_each(|load| load.mass.0 += 1));
    let Shared(mass, entity) = world.query::<Shared<Entity>>().single().unwrap();
    assert_eq!((mass, entity), (&Mass(2), e));
    assert_eq!(Inner::new().resource::<u8>(), &0);
}
