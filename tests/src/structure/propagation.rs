use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

#[derive(Component)]
#[component(track)]
struct Local(u32);

/// The sum of the entity's `Local` and its ancestors'.
#[derive(Component)]
struct Global(u32);

world! { struct Graph { components { Local, Global, Tree<Scene> } } }

/// Brings each `Global` up to date, and returns the entities that it visited.
fn place(world: &mut Graph) -> Vec<Entity> {
    type Moved = Or<(Changed<Local>, Changed<Tree<Scene>>)>;
    let system = |tree: TreeRef<Scene>,
                  moved: Query<Entity, Moved>,
                  mut nodes: Query<(&Local, &mut Global)>| {
        let mut visited = Vec::new();
        tree.propagate(moved, |entity, parent| {
            visited.push(entity);
            let above = parent.map_or(0, |parent| nodes.get(parent).unwrap().1.0);
            let (local, global) = nodes.get_mut(entity).unwrap();
            std::mem::replace(&mut global.0, above + local.0) != global.0
        });
        visited
    };
    let visited = world.run_as("place", system);
    for (entity, global) in world.query::<(Entity, &Global)>() {
        let lineage = world.tree::<Scene>().ancestors(entity).chain([entity]);
        assert_eq!(global.0, lineage.map(|e| world.get::<Local>(e).unwrap().0).sum::<u32>());
    }
    visited
}

/// A full binary tree of 1,023, in which node `i` has `2i + 1` and `2i + 2`. Children have lower
/// ids than their parents, so a query gives them first.
fn binary() -> (Graph, Vec<Entity>) {
    let mut world = Graph::new();
    let mut nodes: Vec<_> = world.spawn_batch((0..1023).map(|_| (Local(1), Global(0)))).collect();
    nodes.reverse();
    attach(&mut world, &Vec::from_iter((1..1023).map(|i| (nodes[(i - 1) / 2], nodes[i]))));
    assert_eq!(place(&mut world).len(), 1023);
    (world, nodes)
}

#[test]
fn nothing_is_visited_without_a_change() {
    assert_eq!(place(&mut binary().0), []);
}

#[test]
fn only_the_subtrees_under_changes_are_visited_and_each_once() {
    let (mut world, nodes) = binary();
    // Node 7 heads 127 nodes, with 15 and 31 among them. Node 1022 is a leaf elsewhere.
    for node in [31, 7, 15, 1022] {
        world.get_mut::<Local>(nodes[node]).unwrap().0 += 5;
    }
    assert_eq!(place(&mut world).len(), 127 + 1);
}

#[test]
fn moving_a_subtree_visits_neither_its_old_relatives_nor_its_new_ones() {
    let (mut world, nodes) = binary();
    world.tree_mut::<Scene>().prepend(nodes[2], nodes[255]).unwrap();
    assert_eq!(place(&mut world), [nodes[255], nodes[511], nodes[512]]);
    world.tree_mut::<Scene>().detach(nodes[255]);
    assert_eq!(place(&mut world).len(), 3);
    world.despawn(nodes[3]).unwrap();
    assert_eq!(place(&mut world), []);
}

#[test]
fn a_visit_that_changes_nothing_spares_its_subtree_but_not_a_change_in_it() {
    let (mut world, nodes) = binary();
    world.get_mut::<Local>(nodes[0]).unwrap().0 = 1;
    world.get_mut::<Local>(nodes[255]).unwrap().0 = 2;
    assert_eq!(place(&mut world), [nodes[0], nodes[255], nodes[511], nodes[512]]);
}

#[test]
fn dead_and_repeated_ids_are_passed_over_and_an_unlinked_entity_is_visited() {
    let (mut world, [alone]) = world_of::<Linked, 1>();
    let (gone, mut visits) = (dead(&mut world), Vec::new());
    let far = Entity::from_bits(u64::MAX).unwrap();
    world.tree::<Scene>().propagate([gone, alone, far, alone], |entity, parent| {
        visits.push((entity, parent));
        true
    });
    assert_eq!(visits, [(alone, None)]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_forest_is_visited_as_the_definition_says(
        edges in prop::collection::vec((0..24usize, 0..24usize), 0..60),
        changed in prop::collection::vec(0..24usize, 0..10),
        descends in any::<[bool; 24]>(),
    ) {
        let (mut world, ids) = world_of::<Linked, 24>();
        for (parent, child) in edges {
            // Those that would form a cycle are refused.
            _ = world.tree_mut::<Scene>().append(ids[parent], ids[child]);
        }
        let (tree, mut visited) = (world.tree::<Scene>(), Vec::new());
        let descends = |entity: Entity| descends[entity.index() as usize];
        tree.propagate(changed.iter().map(|&i| ids[i]), |entity, parent| {
            assert_eq!(parent, tree.parent(entity));
            assert!(!visited.contains(&entity), "{entity} came twice");
            assert!(tree.descendants(entity).all(|e| !visited.contains(&e)), "{entity} came late");
            visited.push(entity);
            descends(entity)
        });

        let mut expected = BTreeSet::new();
        let mut due: Vec<_> = changed.iter().map(|&i| ids[i]).collect();
        while let Some(entity) = due.pop() {
            if expected.insert(entity) && descends(entity) {
                due.extend(tree.children(entity));
            }
        }
        prop_assert_eq!(BTreeSet::from_iter(visited), expected);
    }
}
