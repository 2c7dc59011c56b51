//! The members of a `ParamSet`, which must find the world as the last of them has left it.

use ecs::prelude::*;
use std::mem;

#[derive(Component, Clone, PartialEq, Debug)]
#[component(sparse)]
struct Name(String);

#[derive(Component)]
struct Mark;

world! { struct Small { components { Name } } }
world! { struct Large { components { Mark, Name } events { u8 } } }

type Names<'w> = ParamSet<'w, (Query<'static, &'static Name>, Edit<'static, Name>)>;

#[test]
fn a_set_stays_with_its_world_when_swapped_for_that_of_another_type() {
    let (mut small, mut large) = (Small::new(), Large::new());
    small.spawn(Name("small".into()));
    large.spawn(Name("large".into()));
    let (mut first, mut second) = (small.split::<Names>(), large.split::<Names>());
    mem::swap(&mut first, &mut second);
    assert_eq!(first.p0().single().unwrap().0, "large");
    assert_eq!(second.p0().single().unwrap().0, "small");
}

#[test]
fn a_query_follows_a_column_that_another_member_has_moved() {
    let mut world = Small::new();
    let ids = Vec::from_iter(world.spawn_batch((0..5000).map(|_| ())));
    let mut names = world.split::<Names>();
    for (count, &id) in ids.iter().step_by(100).enumerate() {
        assert_eq!(names.p0().iter().filter(|name| name.0 == "name").count(), count);
        names.p1().insert(id, Name("name".into())).unwrap();
    }
}

#[test]
fn commands_and_readers_in_a_set_run_beside_other_systems() {
    type Spawning<'w> = (Commands<'w, Large>, EventReader<'w, u8>);

    fn spawn(mut set: ParamSet<(Spawning, EventWriter<u8>, Commands<Large>)>) {
        set.p1().send(1);
        let (mut commands, mut events) = set.p0();
        events.read().for_each(|_| _ = commands.spawn(Mark));
        set.p2().spawn(Mark);
    }

    fn name(all: Query<(Entity, Has<Mark>)>, mut names: Names) {
        all.for_each(|(id, _)| names.p1().insert(id, Name("name".into())).unwrap());
    }

    let (mut world, mut tick) = (Large::new(), Schedule::new("tick"));
    tick.add(name).add(spawn);
    (0..50).for_each(|_| tick.run_parallel(&mut world).unwrap());
    assert_eq!((world.len(), world.query::<&Name>().count()), (100, 98));
}
