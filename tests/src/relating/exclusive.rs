use super::*;
use crate::ledger;

fn state(world: &Game, e: Entity) -> Vec<&'static str> {
    let names = world.entity(e).unwrap().components().map(|(name, _)| name);
    names.filter(|name| ["Idle", "Walking", "Dead"].contains(name)).collect()
}

fn walking() -> Walking {
    Walking("north".into())
}

#[test]
fn each_way_to_insert_a_member_removes_the_one_that_was_there() {
    let ways: [fn(&mut Game, Entity); 6] = [
        |world, e| world.insert(e, Dead(1)).unwrap(),
        |world, e| world.insert(e, (Some(Idle), Some(walking()), Some(Dead(1)))).unwrap(),
        |world, e| world.run(|mut commands: Commands<Game>| commands.insert(e, (Hp(1), Dead(1)))),
        |world, e| world.run(|mut dead: Edit<Dead>| dead.insert(e, Dead(1)).unwrap()),
        |world, e| world.insert_by_name(e, "Dead", serde_json::json!(1)).unwrap(),
        |world, e| world.entity_mut(e).unwrap().insert(Dead(1)).unwrap(),
    ];
    for way in ways {
        let mut world = Game::new();
        let [e, other] = [(); 2].map(|()| world.spawn(walking()));
        way(&mut world, e);
        assert_eq!([state(&world, e), state(&world, other)], [["Dead"], ["Walking"]]);
        assert_eq!(world.run_as("", |mut lost: Removed<Walking>| lost.read().next()), Some(e));
        world.get_or_insert_with(e, || Idle).unwrap();
        assert_eq!((state(&world, e), world.index::<Dead>().get(&1).count()), (vec!["Idle"], 0));
    }
}

#[test]
fn of_several_members_given_to_a_new_entity_the_last_wins() {
    let mut world = Game::new();
    let ids = [
        world.spawn((Some(Dead(1)), Some(Idle), None::<Walking>)),
        world.spawn_batch([(Some(walking()), Some(Idle))]).next().unwrap(),
        world.build().with(Idle).with(walking()).with(Idle).with(Idle).spawn(),
        world.run(|mut commands: Commands<Game>| commands.build().with(Dead(1)).with(Idle).spawn()),
    ];
    assert_eq!(ids.map(|e| state(&world, e)), [["Idle"]; 4]);
}

#[test]
fn a_requirement_is_met_by_any_member_of_its_set() {
    let mut world = Game::new();
    let ids = [world.spawn(Monster), world.spawn((Monster, Dead(1))), world.spawn(walking())];
    world.insert(ids[2], Monster).unwrap();
    assert_eq!(ids.map(|e| state(&world, e)), [["Idle"], ["Dead"], ["Walking"]]);
}

#[test]
fn queries_for_different_members_write_one_component_in_one_system_and_in_parallel() {
    fn both(
        mut idle: Query<&mut Hp, With<Idle>>,
        mut others: (Query<(&mut Hp, &Dead)>, Query<(&mut Hp, &mut Walking)>),
    ) {
        for hp in &mut idle {
            others.0.for_each(|(dead, _)| dead.0 += hp.0);
            others.1.for_each(|(walker, _)| walker.0 += 1);
        }
    }

    fn rest(mut idle: Query<&mut Hp, With<Idle>>) {
        idle.for_each(|hp| hp.0 += 1);
    }

    fn rot(mut dead: Query<&mut Hp, With<Dead>>) {
        dead.for_each(|hp| hp.0 *= 2);
    }

    let mut world = Game::new();
    let ids = [world.spawn((Hp(5), Idle)), world.spawn((Hp(1), Dead(0)))];
    world.run(both);
    let (mut tick, mut apart) = (Schedule::new("tick"), Schedule::<Game>::new("tick"));
    tick.add(rest).named("a").add(rot).named("b");
    apart.add(|_: Query<&mut Hp>| {}).named("a").add(|_: Query<&Word>| {}).named("b");
    assert_eq!(tick.describe().to_string(), apart.describe().to_string());
    tick.run_parallel(&mut world).unwrap();
    assert_eq!(ids.map(|e| world.get::<Hp>(e).unwrap().0), [6, 12]);
    assert_eq!(world.query::<(&Idle, &Dead)>().count(), 0);
}

#[derive(Component, Clone)]
#[component(hooks(always))]
struct Lit;

/// The ledger follows it, and its clone and its drop may panic.
#[derive(Component)]
struct Dark(u32);

impl Clone for Dark {
    fn clone(&self) -> Self {
        ledger::fuse();
        ledger::made(self.0);
        Self(self.0)
    }
}

impl Drop for Dark {
    fn drop(&mut self) {
        ledger::dropped(self.0);
        ledger::fuse();
    }
}

fn dark(number: u32) -> Dark {
    ledger::made(number);
    Dark(number)
}

#[derive(Clone, Default)]
struct Calls(Vec<&'static str>);

library! {
    struct Lamps {
        components { Lit, Dark }
        resources { Calls }
        exclusive { (Lit, Dark, #[cfg(any())] Missing), #[cfg(any())] (Missing) }
    }
}

type Resting = Idle;

world! {
    #[derive(Clone)]
    struct House { include { Lamps } components { Idle, Hp } exclusive { (Resting, Hp) } }
}

impl Hooks<House> for Lit {
    fn on_insert(world: &mut HookContext<House>, _: Entity) {
        world.resource_mut::<Calls>().0.push("insert");
    }

    fn on_replace(world: &mut HookContext<House>, _: Entity) {
        world.resource_mut::<Calls>().0.push("replace");
    }

    fn on_remove(world: &mut HookContext<House>, entity: Entity) {
        assert!(world.has::<Lit>(entity) && !world.has::<Dark>(entity));
        world.resource_mut::<Calls>().0.push("remove");
    }
}

#[test]
fn a_librarys_set_runs_the_hooks_of_the_member_that_goes_once() {
    let mut world = House::new();
    let e = world.spawn((Lit, Idle));
    world.insert(e, (Some(Lit), Some(dark(1)), Hp(1))).unwrap();
    assert!(world.has::<Dark>(e) && !world.has::<Lit>(e) && !world.has::<Idle>(e));
    _ = world.build().with(Lit).with(dark(2)).spawn();
    assert_eq!(world.resource::<Calls>().0, ["insert", "remove"]);
    world.insert(e, Lit).unwrap();
    assert_eq!(ledger::alive(), [2]);
}

#[test]
fn a_panic_in_a_drop_or_a_clone_never_leaves_two_members() {
    let both = |world: &House| {
        let ids = world.query::<Entity>().into_iter();
        ids.filter(|&e| world.has::<Lit>(e) && world.has::<Dark>(e)).count()
    };
    let mut world = House::new();
    let ids = [0, 1, 2].map(|n| world.spawn(dark(n)));
    let dim = world.clone();
    ledger::panicking_after(0, || world.insert(ids[0], Lit));
    assert_eq!(both(&world), 0);

    ids.iter().for_each(|&e| world.insert(e, Lit).unwrap());
    let bright = world.clone();
    ledger::panicking_after(1, || world.clone_from(&dim));
    assert_eq!(both(&world), 0);
    for (source, lit) in [(&dim, 0), (&bright, 3), (&dim, 0)] {
        world.clone_from(source);
        assert_eq!((world.query::<&Lit>().count(), world.query::<&Dark>().count()), (lit, 3 - lit));
    }
}

#[test]
fn compaction_follows_changes_of_state() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch([(Hp(0), Idle); 640]));
    settle(&mut world);
    world.run(|mut dead: Edit<Dead>| {
        ids.iter().step_by(3).for_each(|&e| _ = dead.insert(e, Dead(0)))
    });
    settle(&mut world);
    assert_eq!(world.memory().scattered, 0);
    check(&world);
}

#[test]
fn a_new_entity_is_placed_by_the_member_that_wins() {
    let mut world = Game::new();
    let ids = [
        world.spawn((Hp(1), Dead(1))),
        world.spawn((Hp(1), Some(Idle), Some(Dead(1)))),
        world.build().with((Hp(1), Idle)).with(Dead(1)).spawn(),
        world.run(|mut commands: Commands<Game>| {
            commands.build().with((Dead(0), Hp(1))).with(Idle).with(Dead(1)).spawn()
        }),
    ];
    assert_eq!(ids.map(Entity::index), [0, 1, 2, 3]);
}

#[test]
fn whichever_member_is_there_can_be_removed() {
    let mut world = Game::new();
    let e = world.spawn(Dead(1));
    world.remove_bundle::<Option<(Idle, Walking, Dead)>>(e).unwrap();
    assert!(state(&world, e).is_empty());
}

#[test]
fn a_member_that_a_later_one_displaces_is_never_there() {
    let mut world = Game::new();
    let e = world.spawn((Some(walking()), Hp(1), Some(Idle)));
    world.insert(e, (Some(walking()), Some(Idle))).unwrap();
    world.build().with(walking()).with(Idle).spawn();
    world.run(|mut commands: Commands<Game>| commands.build().with(walking()).with(Idle).spawn());
    assert_eq!(world.query::<&Idle>().count(), 3);
    assert_eq!(world.run_as("", |mut lost: Removed<Walking>| lost.read().count()), 0);
}
