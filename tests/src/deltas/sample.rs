//! The world of these tests, which the fuzzer uses too.

use ecs::prelude::*;
use ecs::{AlsoDisabled, RelationRules};
use serde::{Deserialize, Serialize};

pub struct Scene;
pub struct Squad;
pub struct Knows;
pub struct Afflicts;

impl RelationRules for Afflicts {
    const ONE_TARGET: bool = true;
    const DESPAWN_SOURCES: bool = true;
}

macro_rules! values {
    ($($item:item)*) => {
        $(#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)] $item)*
    };
}

values! {
    #[derive(Default)] #[component(track)] pub struct Hp(pub u64);
    #[component(sparse)] pub struct Name(pub String);
    #[component(index = at)] pub struct Aim { pub at: Entity }
    pub struct Idle;
    /// Its hooks note its entity's health and parent.
    #[component(hooks(always), immutable, require(Hp))] pub struct Lit(pub u32);
    /// No delta lists it.
    pub struct Secret(pub u64);
    pub struct Hidden;
}

#[derive(MapEntities, Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct Leader(pub Option<Entity>);

#[derive(Default)]
pub struct Notes(pub Vec<String>);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Game {
        components {
            Hp, Name, Aim, Idle, Lit, Secret, Hidden,
            Tree<Scene>, Group<Squad>, Relation<Knows>, Relation<Afflicts>,
        }
        resources { Leader, #[transient] Notes }
        exclusive { (Idle, Lit) }
    }
}

pub type Links = (Tree<Scene>, Group<Squad>, Relation<Knows>, Relation<Afflicts>);
pub type Listed = (Hp, Name, Aim, Idle, Lit, Links, Res<'static, Leader>);
pub type Shown = (Without<Hidden>, AlsoDisabled);

fn note(world: &mut HookContext<Game>, verb: &str, entity: Entity) {
    let (lit, hp) = (world.get::<Lit>(entity).unwrap().0, world.get::<Hp>(entity).map(|hp| hp.0));
    let place = if world.tree::<Scene>().parent(entity).is_some() { "child" } else { "root" };
    world.resource_mut::<Notes>().0.push(format!("{verb} {lit} {hp:?} {place}"));
}

impl Hooks<Game> for Lit {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        note(world, "insert", entity);
    }

    fn on_replace(world: &mut HookContext<Game>, entity: Entity) {
        note(world, "replace", entity);
    }

    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        note(world, "remove", entity);
    }
}

/// Asserts that the replica has, through the map, all that is listed of the entities that are shown.
#[track_caller]
pub fn assert_mirrors(server: &Game, replica: &Game, ids: &EntityMap) {
    let shown = server.query_filtered::<Entity, Shown>();
    let new = |e| ids.get(e).filter(|_| shown.contains(e));
    let all = |list: &mut dyn Iterator<Item = Entity>| Vec::from_iter(list.filter_map(new));
    let living = |e| Some(e).filter(|&e| replica.contains(e));
    let names = |world: &Game, e| {
        let names = world.entity(e).unwrap().components().map(|(name, _)| name);
        Vec::from_iter(names.filter(|&name| name != "Secret"))
    };
    for e in shown {
        let copy = ids.get(e).unwrap();
        assert_eq!(names(replica, copy), names(server, e), "{e}");
        assert_eq!(replica.is_disabled(copy), server.is_disabled(e));
        assert_eq!(
            (replica.get::<Hp>(copy), replica.get::<Name>(copy)),
            (server.get(e), server.get(e))
        );
        assert_eq!(replica.get::<Lit>(copy), server.get(e));
        let aim = server.get::<Aim>(e).map(|aim| new(aim.at));
        assert_eq!(replica.get::<Aim>(copy).map(|aim| living(aim.at)), aim, "{e}");

        let (ours, theirs) = (replica.tree::<Scene>(), server.tree::<Scene>());
        assert_eq!(ours.parent(copy), theirs.parent(e).and_then(new), "{e}");
        assert_eq!(Vec::from_iter(ours.children(copy)), all(&mut theirs.children(e)), "{e}");
        let mut squads = [
            Vec::from_iter(replica.groups::<Squad>().members(copy)),
            all(&mut server.groups::<Squad>().members(e)),
        ];
        squads.iter_mut().for_each(|squad| squad.sort());
        assert_eq!(squads[0], squads[1], "{e}");
        let (ours, theirs) = (replica.relation::<Knows>(), server.relation::<Knows>());
        assert_eq!(Vec::from_iter(ours.targets(copy)), all(&mut theirs.targets(e)), "{e}");
        assert_eq!(Vec::from_iter(ours.sources(copy)), all(&mut theirs.sources(e)), "{e}");
        let target = server.relation::<Afflicts>().target(e).and_then(new);
        assert_eq!(replica.relation::<Afflicts>().target(copy), target, "{e}");
    }
    let leader = server.resource::<Leader>().0.map(new);
    assert_eq!(replica.resource::<Leader>().0.map(living), leader);
    let copies = replica.query_filtered::<(), (Without<Secret>, AlsoDisabled)>();
    assert!(copies.count() <= shown.count());
}

/// A world, and the same after something of each kind has happened to it.
pub fn before_and_after() -> [Game; 2] {
    let mut world = Game::new();
    let [a, b, c, d] = [1, 2, 3, 4].map(|hp| world.spawn((Hp(hp), Idle)));
    world.tree_mut::<Scene>().append(a, b).unwrap();
    world.groups_mut::<Squad>().merge(a, b).unwrap();
    world.relation_mut::<Knows>().link(a, c).unwrap();
    world.disable(b).unwrap();
    let before = world.clone();

    world.despawn(d).unwrap();
    let e = world.spawn((Name("Æsir".into()), Aim { at: a }));
    world.insert(a, (Hp(300), Lit(1))).unwrap();
    world.tree_mut::<Scene>().detach(b);
    [e, a].into_iter().for_each(|child| world.tree_mut::<Scene>().append(c, child).unwrap());
    world.groups_mut::<Squad>().leave(b);
    world.groups_mut::<Squad>().merge(c, e).unwrap();
    world.relation_mut::<Knows>().unlink(a, c);
    world.relation_mut::<Knows>().link(e, a).unwrap();
    world.enable(b).and(world.disable(c)).unwrap();
    world.resource_mut::<Leader>().0 = Some(e);
    [before, world]
}

/// Applies a delta to the first of those worlds, and returns whether that was accepted. It panics if
/// the world is left inconsistent, or changed by a refusal.
pub fn work_out(delta: Delta<Game>) -> bool {
    let ([before, _], mut world, mut ids) = (before_and_after(), Game::new(), EntityMap::new());
    world.apply(before.delta::<Listed>(&Game::new()), &mut ids).unwrap();
    let unchanged = (world.clone(), ids.clone());
    if world.apply(delta, &mut ids).is_err() {
        assert!((world, ids) == unchanged);
        return false;
    }
    assert!(ids.len() == world.len() && ids.entities().iter().all(|&e| world.contains(e)));
    // Loading checks every link and every set.
    let loaded = ecs::Loader::new().load::<Game>(serde_json::to_value(&world).unwrap());
    assert_eq!(loaded.unwrap(), world);
    true
}
