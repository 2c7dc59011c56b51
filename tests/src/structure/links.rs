//! Handling link components directly, and what other components' hooks see of them.

use super::*;

/// Records its entity's relatives at each hook. One of `true` then panics when it is inserted.
#[derive(Component)]
#[component(hooks)]
struct Witness<const N: usize>(bool);

#[derive(PartialEq, Debug)]
struct Sighting {
    entity: Entity,
    /// The parent's rank, which is there only while the parent is.
    above: Option<Rank>,
    squad: usize,
}

#[derive(Default)]
struct Sightings(Vec<Sighting>);

fn look(world: &mut HookContext<Watched>, entity: Entity) {
    let above = world.tree::<Scene>().parent(entity).and_then(|p| world.get(p).copied());
    let squad = world.groups::<Squad>().members(entity).take(10).count();
    world.resource_mut::<Sightings>().0.push(Sighting { entity, above, squad });
}

impl<const N: usize> Hooks<Watched> for Witness<N>
where
    Watched: HasComponent<Self>,
{
    fn on_insert(world: &mut HookContext<Watched>, entity: Entity) {
        look(world, entity);
        assert!(!world.get::<Self>(entity).unwrap().0, "this hook is meant to panic");
    }

    fn on_replace(world: &mut HookContext<Watched>, entity: Entity) {
        look(world, entity);
    }

    fn on_remove(world: &mut HookContext<Watched>, entity: Entity) {
        look(world, entity);
    }
}

world! {
    /// The witnesses stand on both sides of the links, since their order must not matter.
    struct Watched {
        components { Rank, Witness<0>, Tree<Scene>, Group<Squad>, Witness<1> }
        resources { Sightings }
    }
}

/// `top` has `left`, `middle` and `right`, which are one squad, and `middle` has `low`. Each has its
/// place in that list as its rank.
fn linked() -> (Watched, [Entity; 5]) {
    let (mut world, ids @ [top, left, middle, right, low]) = world_of::<Watched, 5>();
    (0..).zip(ids).for_each(|(rank, entity)| world.insert(entity, Rank(rank)).unwrap());
    attach(&mut world, &[(top, left), (top, middle), (top, right), (middle, low)]);
    world.groups_mut::<Squad>().merge(left, middle).unwrap();
    world.groups_mut::<Squad>().merge(middle, right).unwrap();
    (world, ids)
}

fn links_of(world: &Watched, entity: Entity) -> (Tree<Scene>, Group<Squad>) {
    (*world.get(entity).unwrap(), world.get(entity).copied().unwrap_or_default())
}

fn sightings(world: &mut Watched) -> Vec<Sighting> {
    std::mem::take(&mut world.resource_mut::<Sightings>().0)
}

#[track_caller]
fn assert_middle_is_cut_out(world: &Watched, [top, left, middle, right, low]: [Entity; 5]) {
    assert_eq!(children(world, top), [left, right]);
    assert_eq!(children(world, middle), []);
    assert_eq!([middle, low].map(|entity| world.tree::<Scene>().parent(entity)), [None; 2]);
    assert_eq!(squad(world, left), [left, right]);
    assert_eq!(squad(world, middle), [middle]);
    assert_eq!(world.len(), 5);
}

#[test]
fn removing_links_cuts_the_entity_out_and_despawns_nothing() {
    let (mut world, ids @ [_, _, middle, ..]) = linked();
    assert_eq!(world.remove::<Tree<Scene>>(middle), Some(Tree::default()));
    assert_eq!(world.remove::<Group<Squad>>(middle), Some(Group::default()));
    assert_middle_is_cut_out(&world, ids);
}

#[test]
fn removing_links_by_command_cuts_the_entity_out() {
    let (mut world, ids @ [_, _, middle, ..]) = linked();
    world.run(|mut commands: Commands<Watched>| {
        commands.remove::<Tree<Scene>>(middle);
        commands.remove::<Group<Squad>>(middle);
    });
    assert_middle_is_cut_out(&world, ids);
}

#[test]
fn overwriting_links_with_any_others_cuts_the_entity_out() {
    for source in 0..5 {
        let (mut world, ids @ [_, _, middle, ..]) = linked();
        world.insert(middle, links_of(&world, ids[source])).unwrap();
        assert_middle_is_cut_out(&world, ids);
    }
}

#[test]
fn swapping_the_links_of_two_entities_cuts_both_out() {
    let (mut world, [top, left, middle, right, low]) = linked();
    let (of_left, of_right) = (links_of(&world, left), links_of(&world, right));
    world.insert(left, of_right).unwrap();
    world.insert(right, of_left).unwrap();
    assert!(world.tree::<Scene>().descendants(top).eq([middle, low]));
    assert!(world.tree::<Scene>().roots().eq([top, left, right]));
    for entity in [left, middle, right] {
        assert_eq!(squad(&world, entity), [entity]);
    }
}

#[test]
fn an_entity_spawned_with_cloned_links_starts_alone() {
    let (mut world, [top, left, middle, right, low]) = linked();
    let links = links_of(&world, middle);
    let mut copies = vec![world.spawn(links), world.run(|mut c: Commands<Watched>| c.spawn(links))];
    copies.extend(world.spawn_batch([links; 3]));
    for copy in copies {
        assert_eq!(links_of(&world, copy), Default::default());
        world.despawn(copy).unwrap();
    }
    assert!(world.tree::<Scene>().descendants(top).eq([left, middle, low, right]));
    assert_eq!(squad(&world, left), [left, middle, right]);
}

#[test]
fn removal_hooks_run_children_first_and_find_parents_and_groups_intact() {
    let (mut world, ids @ [top, left, middle, right, low]) = linked();
    ids.into_iter()
        .for_each(|e| world.insert(e, (Witness::<0>(false), Witness::<1>(false))).unwrap());
    sightings(&mut world);
    world.despawn(top).unwrap();
    let expected = [
        (left, Some(0), 3),
        (low, Some(2), 1),
        (middle, Some(0), 2),
        (right, Some(0), 1),
        (top, None, 1),
    ];
    let twice = expected.into_iter().flat_map(|row| [row; 2]);
    let twice =
        twice.map(|(entity, above, squad)| Sighting { entity, above: above.map(Rank), squad });
    assert_eq!(sightings(&mut world), Vec::from_iter(twice));
}

#[test]
fn hooks_in_a_bundle_with_links_see_the_old_ones_and_then_none() {
    let (mut world, [_, left, middle, ..]) = linked();
    world.insert(middle, (Witness::<0>(false), Witness::<1>(false))).unwrap();
    sightings(&mut world);
    let bundle = (Witness::<0>(false), links_of(&world, left), Witness::<1>(false));
    world.insert(middle, bundle).unwrap();
    let seen: Vec<_> = sightings(&mut world).iter().map(|seen| (seen.above, seen.squad)).collect();
    assert_eq!(seen, [(Some(Rank(0)), 3), (Some(Rank(0)), 3), (None, 1), (None, 1)]);
}

#[test]
fn a_hook_that_panics_leaves_no_cloned_links_behind() {
    let (mut world, ids @ [_, left, middle, ..]) = linked();
    let bundle = (Witness::<0>(true), links_of(&world, left));
    assert!(panics(|| world.insert(middle, bundle)));
    assert_middle_is_cut_out(&world, ids);
}
