//! Deltas: finding them, applying them, and their files.

mod ahead;
mod applying;
mod files;
mod finding;
mod random;
mod sample;

use ecs::prelude::*;
use sample::*;

/// A server and a replica that is kept in step with it.
struct Synced {
    server: Game,
    /// The server as it was at the last delta.
    earlier: Game,
    replica: Game,
    ids: EntityMap,
}

impl Synced {
    /// The replica has an entity of its own, so that its ids are not the server's.
    fn new() -> Self {
        let mut replica = Game::new();
        replica.spawn(Secret(0));
        Self { server: Game::new(), earlier: Game::new(), replica, ids: EntityMap::new() }
    }

    /// The next delta, of the entities that are not hidden.
    fn delta(&mut self) -> Delta<Game> {
        let delta = self.server.delta_filtered::<Listed, Shown>(&self.earlier);
        self.earlier.clone_from(&self.server);
        delta
    }

    /// Applies the next delta, and returns what the replica's hooks have noted.
    #[track_caller]
    fn sync(&mut self) -> Vec<String> {
        let delta = self.delta();
        self.replica.apply(delta, &mut self.ids).unwrap();
        assert_mirrors(&self.server, &self.replica, &self.ids);
        std::mem::take(&mut self.replica.resource_mut::<Notes>().0)
    }
}

fn append(world: &mut Game, parent: Entity, children: &[Entity]) {
    children.iter().for_each(|&child| world.tree_mut::<Scene>().append(parent, child).unwrap());
}
