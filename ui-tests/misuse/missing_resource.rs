// A world always has all its resources, so those without a default must be given.
use ecs::prelude::*;

#[derive(Default)] struct Clock;
struct Seed(u64);
struct Stray;

world! { struct Game { resources { Clock, Seed } } }

fn main() {
    Game::with_resources((Seed(1),));
    Game::new(); //~ E0277 the resource `Seed` has no default
    Game::default(); //~ E0599 on `Game`
    Game::with_resources((Clock,)); //~ E0277 the resource `Seed` has no default
    Game::with_resources((Seed(1), Seed(2))); //~ E0277 `Seed` is given twice
    Game::with_resources((Seed(1), Stray)); //~ E0277 `Stray` is not a resource of the world `Game`
    Game::with_resources(Seed(1)); //~ E0277 `Seed` is not a tuple of resources
}

// A clone or a loaded world makes its own transient resources.
world! { struct Cached { resources { #[transient] Seed } } } //~ E0277 on `Seed: Default`
