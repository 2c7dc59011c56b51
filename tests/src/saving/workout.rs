//! What the tests and the fuzzer do to a world that was loaded from a damaged save.

use super::sample::*;
use ecs::prelude::*;
use std::collections::BTreeSet;

/// Uses every part of a world, and panics if it misbehaves.
pub fn work_out(mut world: Game) {
    // A NaN would keep the world from equalling itself.
    world.query_mut::<&mut Position>().for_each(|at| (at.x, at.y) = (at.x.max(0.0), at.y.max(0.0)));
    check(&world);
    let save = postcard::to_stdvec(&world).unwrap();
    let mut copies = [world.clone(), postcard::from_bytes(&save).unwrap()];
    copies.iter().for_each(|copy| assert_eq!(copy.diff(&world), []));

    let shown = play(&mut world);
    check(&world);
    for copy in &mut copies {
        assert_eq!(play(copy), shown);
        assert_eq!(copy.diff(&world), []);
        assert_eq!(ecs::checksum(copy), ecs::checksum(&world));
    }
    world.clear();
    assert!(world.is_empty() && world.query::<&Name>().count() == 0);
}

fn entities(world: &Game) -> Vec<Entity> {
    world.query_filtered::<Entity, ecs::AlsoDisabled>().iter().collect()
}

fn check(world: &Game) {
    let all = entities(world);
    assert_eq!(all.len(), world.len());
    for (entity, name, health) in world.query::<(Entity, &Name, Option<&Health>)>() {
        assert_eq!((world.get(entity), world.get(entity)), (Some(name), health));
    }
    let (tree, groups) = (world.tree::<Scene>(), world.groups::<Squad>());
    let below_roots: usize = tree.roots().map(|root| tree.descendants(root).count()).sum();
    assert_eq!(below_roots, all.iter().filter(|&&entity| tree.parent(entity).is_some()).count());
    for &entity in &all {
        assert!(tree.children(entity).rev().all(|child| tree.parent(child) == Some(entity)));
        let members: BTreeSet<_> = groups.members(entity).collect();
        assert!(members.iter().all(|&member| world.contains(member)));
        assert!(all.iter().take(8).all(|&e| groups.together(entity, e) == members.contains(&e)));
    }
}

/// Changes the world, and returns the ids that it shows on the way.
fn play(world: &mut Game) -> Vec<Entity> {
    let mut shown = unread(world, "watch").concat();
    let old = entities(world);
    let unit = (Position { x: 0.0, y: 0.0 }, Health(1));
    let mut new: Vec<_> = world.spawn_batch(vec![unit; 66]).collect();
    new.push(world.spawn((Name(String::new()), Target(new[0]), Frozen)));
    assert_eq!(entities(world).len(), old.len() + new.len());

    for (&old, &new) in old.iter().zip(&new) {
        world.tree_mut::<Scene>().prepend(old, new).unwrap();
        world.groups_mut::<Squad>().merge(old, new).unwrap();
        world.insert(old, Health(2)).unwrap();
        world.send(Hit(old));
    }
    // Some have gone with their parents.
    old.iter().rev().step_by(2).for_each(|&entity| _ = world.despawn(entity));
    world.sort_by::<Name>(|a, b| a.0.cmp(&b.0));
    world.shrink_to_fit();
    (0..16).for_each(|call| world.compact_at_most(call * 4));
    shown.extend(entities(world));
    shown.extend(new);
    shown.push(world.spawn(()));
    shown.extend(unread(world, "watch").concat());
    shown
}
