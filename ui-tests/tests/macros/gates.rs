use crate::entries;
use ecs::prelude::*;

#[derive(Component, Clone, Default)]
struct A;
#[derive(Component, Clone, Default)]
struct B;
#[derive(Component, Clone, Default)]
struct C;

#[test]
fn the_first_a_middle_and_the_last_entry_follow_their_gates() {
    world! { struct On { components { #[cfg(test)] A, #[cfg(test)] B, #[cfg(test)] C } } }
    world! { struct First { components { #[cfg(not(test))] Missing, B, C } } }
    world! { struct Middle { components { A, #[cfg(not(test))] Missing, C } } }
    world! { struct Last { components { A, B, #[cfg(not(test))] Missing } } }
    assert_eq!(entries(&On::new()), ["A", "B", "C"]);
    assert_eq!(entries(&First::new()), ["B", "C"]);
    assert_eq!(entries(&Middle::new()), ["A", "C"]);
    assert_eq!(entries(&Last::new()), ["A", "B"]);
}

#[test]
fn entries_under_opposite_gates_may_share_a_name_or_a_type() {
    world! {
        struct Game {
            components { #[cfg(test)] A, #[cfg(not(test))] A, #[cfg(test)] #[cfg(not(test))] B }
            resources { #[cfg(not(test))] level: u8, #[cfg(test)] level: u16 }
        }
    }
    let world = Game::with_resources((3_u16,));
    assert_eq!(entries(&world), ["A", "level"]);
}

#[test]
fn includes_derives_and_whole_worlds_follow_their_gates() {
    library! { struct Base { components { A } } }
    world! { #[cfg(not(test))] struct Game { components { Missing } } }
    world! {
        #[cfg(test)]
        #[cfg_attr(test, derive(Clone))]
        #[cfg_attr(not(test), derive(Debug))]
        struct Game { include { #[cfg(not(test))] Missing, #[cfg(test)] Base } }
    }
    assert_eq!(entries(&Game::new().clone()), ["Base::A"]);
}

#[test]
fn a_gate_under_cfg_attr_governs_the_whole_world() {
    world! { #[cfg_attr(test, cfg(not(test)))] struct Game { components { Missing } } }
    world! { #[cfg_attr(not(test), cfg(not(test)))] struct Game { components { A } } }
    assert_eq!(entries(&Game::new()), ["A"]);
}

#[test]
fn the_fields_of_a_derive_follow_their_gates() {
    #[derive(Bundle)]
    struct Pair(#[cfg(not(test))] Missing, A, #[cfg(test)] B);
    world! { struct Game { components { A, B } } }
    let mut world = Game::new();
    let pair = world.spawn(Pair(A, B));
    assert!(world.has::<A>(pair) && world.has::<B>(pair));
}

#[test]
fn a_gate_can_add_to_a_component_s_requirements() {
    #[derive(Component)]
    #[component(require(A))]
    #[cfg_attr(test, component(require(B)))]
    #[cfg_attr(not(test), component(require(C)))]
    struct Body;
    world! { struct Game { components { A, B, C, Body } } }
    let mut world = Game::new();
    let body = world.spawn(Body);
    assert_eq!(
        [world.has::<A>(body), world.has::<B>(body), world.has::<C>(body)],
        [true, true, false]
    );
}

#[test]
fn an_entry_takes_its_attributes_from_cfg_attr() {
    library! {
        struct Base {
            components { #[cfg_attr(test, cfg_attr(test, doc = "Nested.", transient))] A }
        }
    }
    world! {
        #[derive(Clone)]
        struct Game {
            include { Base }
            components { #[cfg_attr(test, transient)] B, #[cfg_attr(not(test), transient, odd)] C }
        }
    }
    let mut world = Game::new();
    let e = world.spawn((A, B, C));
    let clone = world.clone();
    assert_eq!([clone.has::<A>(e), clone.has::<B>(e), clone.has::<C>(e)], [false, false, true]);
}

#[test]
fn a_gate_under_cfg_attr_governs_an_entry_or_an_include() {
    library! {
        struct Base {
            components { #[cfg_attr(test, cfg(not(test)))] Missing, A }
        }
    }
    world! {
        struct Game {
            include {
                #[cfg_attr(test, cfg_attr(test, cfg(not(test))))] Missing,
                #[cfg_attr(not(test), cfg(not(test)))] Base,
            }
            components { #[cfg_attr(test, cfg_attr(not(test), cfg(not(test))))] B }
        }
    }
    assert_eq!(entries(&Game::new()), ["B", "Base::A"]);
}

#[test]
fn an_alias_follows_its_cfg_attr() {
    world! { #[world(serde)] struct Old { resources { before: u8 } } }
    world! {
        #[world(serde)]
        struct Renamed {
            resources {
                #[cfg_attr(not(test), alias = "before")] other: u16,
                #[cfg_attr(test, alias = "before")] after: u8,
            }
        }
    }
    let save = serde_json::to_string(&Old::with_resources((7_u8,))).unwrap();
    let world: Renamed = serde_json::from_str(&save).unwrap();
    assert_eq!((*world.resource::<u8>(), *world.resource::<u16>()), (7, 0));
}
