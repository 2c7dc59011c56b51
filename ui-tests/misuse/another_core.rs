// A crate decides what `::core` means in it, but its own `Send` and `Sync` take no `Rc` to another thread.
extern crate self as core;

pub use std::*;

pub mod marker {
    pub use std::marker::*;

    pub trait Send {}
    pub trait Sync {}
    impl<T: ?Sized> Send for T {}
    impl<T: ?Sized> Sync for T {}
}

#[derive(Default)] struct Shared(rc::Rc<u32>);
#[derive(Default)] struct Window(rc::Rc<()>);

ecs::world! { struct Game { resources { Shared, #[transient] Window } } }

fn main() {
    _ = ecs::Schedule::new("tick").run_parallel(&mut Game::new()); //~ E0277
}
