//! Maps of ids that have outlived some of their entities.

use ecs::prelude::*;

struct Scene;

world! { #[derive(Clone)] struct Game { components { Tree<Scene> } } }

#[derive(Default)]
struct Pair {
    server: Game,
    sent: Game,
    replica: Game,
    ids: EntityMap,
}

impl Pair {
    fn sync(&mut self) {
        self.replica.apply(self.server.delta::<Tree<Scene>>(&self.sent), &mut self.ids).unwrap();
        self.sent.clone_from(&self.server);
    }

    /// Takes a child from a new parent and despawns that, both within one delta.
    fn outlive_a_parent(&mut self, child: Entity) {
        let parent = self.server.spawn(());
        self.server.tree_mut::<Scene>().append(parent, child).unwrap();
        self.sync();
        self.server.tree_mut::<Scene>().detach(child);
        self.server.despawn(parent).unwrap();
        self.sync();
    }
}

#[test]
fn a_child_is_kept_although_an_entity_that_had_its_index_is_forgotten() {
    let mut pair = Pair::default();
    let [bullet, other] = [(); 2].map(|()| pair.server.spawn(Tree::<Scene>::default()));
    pair.outlive_a_parent(other);

    // The replica foresees the bullet's end, and so has its index free for the child.
    let foreseen = pair.ids[bullet];
    pair.replica.despawn(foreseen).unwrap();
    let child = pair.server.spawn(Tree::<Scene>::default());
    pair.sync();
    assert_eq!(pair.ids[child].index(), foreseen.index());
    pair.server.despawn(bullet).unwrap();
    pair.outlive_a_parent(child);
    assert!(pair.replica.contains(pair.ids[child]));
}

#[test]
fn a_replicas_own_child_goes_with_its_parent_although_it_has_the_index_of_a_mapped_entity() {
    let mut pair = Pair::default();
    let [bullet, parent] = [(); 2].map(|()| pair.server.spawn(Tree::<Scene>::default()));
    pair.sync();
    pair.replica.despawn(pair.ids[bullet]).unwrap();
    let shadow = pair.replica.spawn(Tree::<Scene>::default());
    assert_eq!(shadow.index(), pair.ids[bullet].index());
    pair.replica.tree_mut::<Scene>().append(pair.ids[parent], shadow).unwrap();
    pair.server.despawn(parent).unwrap();
    pair.sync();
    assert!(!pair.replica.contains(shadow));
}

#[test]
fn indexing_an_identity_gives_the_latest_id() {
    let (mut world, mut ids) = (Game::new(), EntityMap::identity());
    let (empty, entity) = (world.clone(), world.spawn(()));
    let (undo, redo) = (empty.delta::<()>(&world), world.delta::<()>(&empty));
    for _ in 0..3 {
        world.apply(undo.clone(), &mut ids).unwrap();
        world.apply(redo.clone(), &mut ids).unwrap();
        assert!(world.contains(ids[entity]) && ids.get(entity) == Some(ids[entity]));
    }
}
