// `include` takes the path of a `library!`.
use ecs::prelude::*;

world! { struct Game { include { Physics } } } //~ on `Physics`

fn main() {}
