// Some entries cannot be observed, or not in every way.
use ecs::prelude::*;
use ecs::{On, OnAdd};

struct Scene;
#[derive(Component)]
struct Sprite;
struct Click;

fn grow(_: OnAdd<Tree<Scene>>) {}
fn score(_: OnAdd<Sprite>, _: ResMut<u32>) {}
fn spawn(_: On<Click>, _: Commands<Game>) {}

world! {
    struct Game {
        components { Tree<Scene>, #[transient] Sprite }
        resources { u32 }
        events { #[transient] Click }
        observers {
            grow, //~ E0080 `grow` observes a tree, a grouping or a relation
            score, //~ E0080 `score` observes a transient entry
            spawn, //~ E0080 `spawn` observes a transient entry
        }
    }
}

world! {
    struct Flat {
        components { #[climbs(Scene)] Sprite } //~ `Sprite` is not an event, so it cannot climb
        events {
            #[climbs] u8, //~ `u8` does not say which tree it climbs
            #[climbs(Scene)] Click, //~ E0277 `ecs::Tree<Scene>` is not a component of the world `Flat`
        }
    }
}

fn main() {}
