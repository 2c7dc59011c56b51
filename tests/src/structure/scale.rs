//! Sizes at which recursion overflows a test's stack, and quadratic time does not end.

use super::*;

const MILLION: usize = 1_000_000;

world! {
    #[derive(Clone)]
    struct Lean { components { Tree<Scene>, Group<Squad> } }
}

fn crowd(count: usize) -> (Lean, Vec<Entity>) {
    let mut world = Lean::new();
    let ids = world.spawn_batch(std::iter::repeat_n((), count)).collect();
    (world, ids)
}

#[test]
fn a_chain_a_million_deep_is_built_from_the_top_and_walked() {
    let (mut world, ids) = crowd(MILLION);
    let mut tree = world.tree_mut::<Scene>();
    ids.windows(2).for_each(|pair| tree.append(pair[0], pair[1]).unwrap());
    let (top, bottom) = (ids[0], ids[MILLION - 1]);
    assert!(tree.append(bottom, top).is_err());

    let tree = world.tree::<Scene>();
    assert!(tree.descendants(top).eq(ids[1..].iter().copied()));
    assert!(tree.descendants_post_order(top).eq(ids[1..].iter().rev().copied()));
    assert!(tree.ancestors(bottom).eq(ids[..MILLION - 1].iter().rev().copied()));
}

#[test]
fn a_chain_a_million_deep_is_built_from_the_bottom_and_cloned_and_despawned() {
    let (mut world, ids) = crowd(MILLION);
    let mut tree = world.tree_mut::<Scene>();
    ids.windows(2).rev().for_each(|pair| tree.append(pair[0], pair[1]).unwrap());
    let mut copy = world.clone();
    copy.despawn(ids[1]).unwrap();
    assert_eq!((copy.len(), world.len()), (1, MILLION));
    assert_eq!(children(&copy, ids[0]), []);
}

#[test]
fn changes_all_along_a_deep_chain_propagate_in_one_pass() {
    let (mut world, ids) = crowd(MILLION / 5);
    let mut tree = world.tree_mut::<Scene>();
    ids.windows(2).for_each(|pair| tree.append(pair[0], pair[1]).unwrap());
    for descend in [true, false] {
        let mut expected = ids.iter();
        world.tree::<Scene>().propagate(ids.iter().rev().copied(), |entity, _| {
            assert_eq!(expected.next(), Some(&entity));
            descend
        });
        assert_eq!(expected.next(), None);
    }
}

#[test]
fn a_million_children_are_despawned_one_by_one() {
    let (mut world, ids) = crowd(MILLION);
    let parent = world.spawn(());
    let mut tree = world.tree_mut::<Scene>();
    ids.iter().for_each(|&child| tree.append(parent, child).unwrap());
    // From the middle outwards, so that a search from either end would be long.
    let (front, back) = ids[1..MILLION - 1].split_at(MILLION / 2);
    front.iter().rev().chain(back).for_each(|&child| world.despawn(child).unwrap());
    assert_eq!(children(&world, parent), [ids[0], ids[MILLION - 1]]);
}

#[test]
fn a_large_group_grows_from_either_side_and_shrinks_one_member_at_a_time() {
    let (mut world, ids) = crowd(MILLION / 5);
    let mut groups = world.groups_mut::<Squad>();
    for pair in ids.chunks(2) {
        groups.merge(ids[0], pair[0]).unwrap();
        groups.merge(pair[1], ids[0]).unwrap();
        groups.merge(pair[1], ids[0]).unwrap();
    }
    assert_eq!(groups.as_read_only().members(ids[7]).count(), ids.len());
    ids[2..].iter().for_each(|&member| groups.leave(member));
    assert_eq!(squad(&world, ids[0]), ids[..2]);
}
