//! Viewers: what they are told, and that they leave the game alone.

mod changes;
mod events;
mod running;

use ecs::prelude::*;
use ecs::{Viewer, Watched};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[component(track)]
struct Health(u32);
#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(track, sparse)]
struct Name(String);
#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
struct Tag;
#[derive(Component)]
#[component(track)]
struct Sprite(u32);
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
struct Volume(u32);
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
struct Boom(u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    struct Game {
        components { Health, Name, Tag, #[transient] Sprite }
        resources { Watched<Volume> }
        events { Boom }
    }
}

fn reloaded(world: &Game) -> Game {
    postcard::from_bytes(&postcard::to_stdvec(world).unwrap()).unwrap()
}

/// A viewer whose systems leave a report, which is not `Send`.
struct Spy<W: World, T> {
    viewer: Viewer<W>,
    report: Rc<RefCell<T>>,
}

impl<W: World, T: Default> Spy<W, T> {
    fn new(add: impl FnOnce(&mut Viewer<W>, Rc<RefCell<T>>)) -> Self {
        let (mut viewer, report) = (Viewer::new("spy"), Rc::default());
        add(&mut viewer, Rc::clone(&report));
        Self { viewer, report }
    }

    fn look(&mut self, world: &mut W) -> T {
        self.viewer.run(world).unwrap();
        self.report.take()
    }
}
