use super::*;
use ecs::TreeError;

/// `root` has `a`, `b` and `c`; `a` has `a1` and `a2`; `a2` has `leaf`.
fn family() -> (Linked, [Entity; 7]) {
    let (mut world, ids @ [root, a, b, c, a1, a2, leaf]) = world_of::<Linked, 7>();
    attach(&mut world, &[(root, a), (root, b), (root, c), (a, a1), (a, a2), (a2, leaf)]);
    (world, ids)
}

#[test]
fn an_entity_that_has_not_taken_part_has_no_relatives() {
    let (mut world, [alone]) = world_of::<Linked, 1>();
    for entity in [alone, dead(&mut world), Entity::from_bits(u64::MAX).unwrap()] {
        assert_eq!(world.tree_mut::<Scene>().detach(entity), None);
        let tree = world.tree::<Scene>();
        assert_eq!(tree.parent(entity), None);
        assert_eq!(children(&world, entity), []);
        assert_eq!(tree.ancestors(entity).chain(tree.descendants(entity)).next(), None);
        assert_eq!(tree.descendants_post_order(entity).next(), None);
    }
    assert_eq!(world.tree::<Scene>().roots().next(), None);
}

#[test]
fn a_stale_id_does_not_see_the_links_of_its_slot() {
    let (mut world, [parent]) = world_of::<Linked, 1>();
    let stale = dead(&mut world);
    let child = world.spawn(());
    assert_eq!(stale.index(), child.index());
    attach(&mut world, &[(parent, child)]);
    assert_eq!(world.tree::<Scene>().parent(stale), None);
    assert_eq!(world.tree_mut::<Scene>().detach(stale), None);
    assert_eq!(children(&world, parent), [child]);
}

#[test]
fn each_verb_puts_the_child_in_its_place() {
    let (mut world, [parent, a, b, c, d, e, f]) = world_of::<Linked, 7>();
    let mut tree = world.tree_mut::<Scene>();
    tree.prepend(parent, c).unwrap();
    tree.append(parent, e).unwrap();
    tree.prepend(parent, b).unwrap();
    tree.insert_before(b, a).unwrap();
    tree.insert_before(e, d).unwrap();
    tree.insert_after(e, f).unwrap();
    assert_eq!(children(&world, parent), [a, b, c, d, e, f]);
}

#[test]
fn a_child_can_move_among_its_siblings() {
    let (mut world, [root, a, b, c, ..]) = family();
    world.tree_mut::<Scene>().append(root, a).unwrap();
    assert_eq!(children(&world, root), [b, c, a]);
    world.tree_mut::<Scene>().insert_after(c, b).unwrap();
    assert_eq!(children(&world, root), [c, b, a]);
    world.tree_mut::<Scene>().insert_before(b, c).unwrap();
    world.tree_mut::<Scene>().insert_before(b, b).unwrap();
    world.tree_mut::<Scene>().insert_after(b, b).unwrap();
    assert_eq!(children(&world, root), [c, b, a]);
}

#[test]
fn reparenting_moves_the_whole_subtree() {
    let (mut world, [root, a, b, c, a1, a2, leaf]) = family();
    world.tree_mut::<Scene>().append(c, a).unwrap();
    assert_eq!(children(&world, root), [b, c]);
    assert!(world.tree::<Scene>().descendants(c).eq([a, a1, a2, leaf]));
    assert!(world.tree::<Scene>().ancestors(leaf).eq([a2, a, c, root]));
}

#[test]
fn a_detached_child_is_a_root_with_its_subtree() {
    let (mut world, [root, a, b, c, a1, a2, _]) = family();
    assert_eq!(world.tree_mut::<Scene>().detach(a), Some(root));
    assert_eq!(world.tree_mut::<Scene>().detach(a), None);
    assert_eq!(children(&world, root), [b, c]);
    assert_eq!(children(&world, a), [a1, a2]);
    assert_eq!(world.tree::<Scene>().next_sibling(a), None);
    assert!(world.tree::<Scene>().roots().eq([root, a]));
}

#[test]
fn the_two_ends_of_the_children_meet_without_overlap() {
    let (world, [root, a, b, c, ..]) = family();
    let mut rest = world.tree::<Scene>().children(root);
    let taken = [rest.next_back(), rest.next(), rest.next_back(), rest.next(), rest.next_back()];
    assert_eq!(taken, [Some(c), Some(a), Some(b), None, None]);
}

#[test]
fn descendants_come_in_either_order_and_stay_within_the_subtree() {
    let (world, [root, a, b, c, a1, a2, leaf]) = family();
    let tree = world.tree::<Scene>();
    assert!(tree.descendants(root).eq([a, a1, a2, leaf, b, c]));
    assert!(tree.descendants(a).eq([a1, a2, leaf]));
    assert!(tree.descendants_post_order(root).eq([a1, leaf, a2, a, b, c]));
    assert!(tree.descendants_post_order(a).eq([a1, leaf, a2]));
    assert_eq!(tree.descendants(b).chain(tree.descendants_post_order(b)).next(), None);
}

#[test]
fn a_cycle_is_an_error_that_changes_nothing() {
    let (mut world, [root, a, _, _, a1, a2, leaf]) = family();
    let before = world.clone();
    let cycle = |parent, child| Err(TreeError::Cycle { parent, child });
    let mut tree = world.tree_mut::<Scene>();
    assert_eq!(tree.append(a, a), cycle(a, a));
    assert_eq!(tree.append(leaf, root), cycle(leaf, root));
    assert_eq!(tree.prepend(leaf, a2), cycle(leaf, a2));
    assert_eq!(tree.insert_before(a1, a), cycle(a, a));
    assert_eq!(tree.insert_after(leaf, a), cycle(a2, a));
    assert_eq!(world, before);
}

#[test]
fn a_dead_id_or_a_root_as_sibling_is_an_error_that_changes_nothing() {
    let (mut world, [root, a, b, ..]) = family();
    let (gone, alone) = (dead(&mut world), world.spawn(()));
    let before = world.clone();
    let mut tree = world.tree_mut::<Scene>();
    for (x, y) in [(gone, a), (a, gone), (alone, gone), (gone, gone)] {
        let results = [
            tree.append(x, y),
            tree.prepend(x, y),
            tree.insert_before(x, y),
            tree.insert_after(x, y),
        ];
        assert_eq!(results, [Err(TreeError::NoSuchEntity(gone)); 4]);
    }
    assert_eq!(tree.insert_before(root, b), Err(TreeError::NoParent(root)));
    assert_eq!(tree.insert_after(alone, b), Err(TreeError::NoParent(alone)));
    assert_eq!(world, before);
}

#[test]
fn errors_name_their_entities() {
    let (_, [parent, child]) = world_of::<Linked, 2>();
    let cycle = TreeError::Cycle { parent, child }.to_string();
    assert_eq!(cycle, "making 0v1 the parent of 1v1 would form a cycle");
    assert!(TreeError::NoParent(child).to_string().contains("1v1 has no parent"));
    assert_eq!(TreeError::NoSuchEntity(child).to_string(), NoSuchEntity(child).to_string());
}

#[test]
fn despawning_takes_the_subtree_and_mends_the_siblings() {
    let (mut world, [root, a, b, c, ..]) = family();
    world.tree_mut::<Scene>().insert_after(b, a).unwrap();
    world.entity_mut(a).unwrap().despawn().unwrap();
    assert!(world.query::<Entity>().iter().eq([root, b, c]));
    assert_eq!(children(&world, root), [b, c]);
    world.clear();
    assert_eq!(world.query::<&Tree<Scene>>().count(), 0);
}

#[test]
fn two_trees_are_independent_and_a_despawn_follows_both() {
    let (mut world, [room, hero, sword, gem, other]) = world_of::<Linked, 5>();
    attach(&mut world, &[(room, hero), (sword, gem), (room, other)]);
    world.tree_mut::<Inventory>().append(hero, sword).unwrap();
    assert_eq!(world.tree::<Scene>().parent(sword), None);
    assert_eq!(world.tree::<Inventory>().parent(hero), None);
    world.despawn(hero).unwrap();
    assert!(world.query::<Entity>().iter().eq([room, other]));
}

#[test]
fn a_despawn_ends_although_two_trees_form_a_cycle_between_them() {
    let (mut world, [a, b]) = world_of::<Linked, 2>();
    attach(&mut world, &[(a, b)]);
    world.tree_mut::<Inventory>().append(b, a).unwrap();
    world.despawn(b).unwrap();
    assert!(world.is_empty());
}

#[test]
fn commands_change_the_tree_in_order_when_the_system_returns() {
    let (mut world, [root, a, b, c, ..]) = family();
    let [first, second] = world.run(|tree: TreeRef<Scene>, mut commands: Commands<Linked>| {
        let [first, second] = [(); 2].map(|()| commands.spawn(()));
        commands.prepend::<Scene>(root, first);
        commands.insert_after::<Scene>(first, second);
        commands.append::<Scene>(root, a);
        commands.insert_before::<Scene>(second, c);
        commands.detach::<Scene>(b);
        assert!(tree.children(root).eq([a, b, c]));
        [first, second]
    });
    assert_eq!(children(&world, root), [first, c, second, a]);
}

#[test]
fn a_command_for_a_dead_child_is_skipped() {
    let (mut world, [root, a, b, c, ..]) = family();
    world.run(|mut commands: Commands<Linked>| {
        commands.despawn(b);
        commands.append::<Scene>(a, b);
        commands.insert_before::<Scene>(root, b);
        commands.detach::<Scene>(b);
    });
    assert_eq!(children(&world, root), [a, c]);
    assert!(world.take_command_error().is_none());
}

#[test]
fn a_cycle_by_command_is_reported_and_leaves_the_tree_alone() {
    let (mut world, [root, a, _, _, _, _, leaf]) = family();
    let (before, cycle) = (world.clone(), TreeError::Cycle { parent: leaf, child: a });
    let twist = move |mut commands: Commands<Linked>| commands.append::<Scene>(leaf, a);
    world.run(twist);
    assert_eq!(world.take_command_error().unwrap().downcast_ref(), Some(&cycle));
    assert!(world.take_command_error().is_none());

    let mut tick = Schedule::<Linked>::new("tick");
    tick.add(twist).named("twist").add(move |mut c: Commands<Linked>| c.despawn(root));
    let error = tick.run(&mut world).unwrap_err();
    assert_eq!(error.system(), "twist");
    assert_eq!(error.into_source().downcast_ref(), Some(&cycle));
    assert_eq!(world, before);
}

#[test]
fn a_system_reads_trees_beside_a_mutable_query() {
    fn count_descendants(tree: TreeRef<Scene>, mut ranks: Query<(Entity, &mut Rank)>) {
        ranks.for_each(|(entity, rank)| rank.0 = tree.descendants(entity).count() as u32);
    }
    let (mut world, ids) = family();
    ids.into_iter().for_each(|entity| world.insert(entity, Rank(9)).unwrap());
    world.run(count_descendants);
    assert_eq!(ids.map(|entity| world.get::<Rank>(entity).unwrap().0), [6, 3, 0, 0, 0, 1, 0]);
}

#[test]
fn only_the_entities_that_move_count_as_changed() {
    fn moved(world: &mut Linked) -> Vec<Entity> {
        world.run_as("moved", |q: Query<Entity, Changed<Tree<Scene>>>| q.iter().collect())
    }
    let (mut world, [root, a, b, c, a1, ..]) = family();
    moved(&mut world);
    world.tree_mut::<Scene>().insert_after(b, a1).unwrap();
    assert_eq!(moved(&mut world), [a1]);
    world.tree_mut::<Scene>().detach(b);
    assert_eq!(moved(&mut world), [b]);
    world.despawn(a1).unwrap();
    world.sort_children_by::<Scene>(root, |x, y| x.id().cmp(&y.id())).unwrap();
    assert_eq!(moved(&mut world), []);
    world.sort_children_by::<Scene>(root, |x, y| y.id().cmp(&x.id())).unwrap();
    assert_eq!(moved(&mut world), [a, c]);
}
