//! Parts of two worlds that change places.

use ecs::__private::{Resources, Schema, WorldState, new_world};
use ecs::prelude::*;
use std::mem;

#[derive(Component, Clone, PartialEq, Debug)]
#[component(track)]
struct Name(String);

#[derive(Component, Clone, PartialEq, Debug)]
#[component(sparse)]
struct Title(String);

#[derive(Clone, PartialEq, Debug)]
struct Ping;

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Game { components { Name, Title } events { Ping } }
}

fn name(text: &str) -> Name {
    Name(text.into())
}

fn populated(count: usize) -> Game {
    let mut world = Game::new();
    world.spawn_batch((0..count).map(|n| (Name(n.to_string()), Title(n.to_string()))));
    (0..count).for_each(|_| world.send(Ping));
    world
}

#[test]
fn a_state_takes_all_of_its_world_along() {
    let (mut large, mut small) = (populated(200), populated(1));
    mem::swap(&mut large.state, &mut small.state);
    assert_eq!((large, Game::from_state(small.state)), (populated(1), populated(200)));
}

#[test]
fn the_states_of_two_worlds_under_construction_are_interchangeable() {
    struct Swap<'a>(Option<&'a mut WorldState<Game>>);

    impl Resources<Game> for Swap<'_> {
        type Uses = ();

        fn store(self, state: &mut WorldState<Game>) {
            match self.0 {
                Some(outer) => mem::swap(outer, state),
                None => assert_eq!(new_world::<Game>(Swap(Some(state))), Game::new()),
            }
        }
    }

    let mut world = Game::with_resources(Swap(None));
    let e = world.spawn((name("a"), Title("b".into())));
    assert_eq!(world.get(e), Some(&name("a")));
}

#[test]
fn a_parameter_stays_with_its_world() {
    let (mut large, mut small) = (populated(200), populated(1));
    let last = large.query::<Entity>().iter().last().unwrap();
    let mut first = large.split::<(Edit<Name>, Query<&mut Title>)>();
    let mut second = small.split::<(Edit<Name>, Query<&mut Title>)>();
    mem::swap(&mut first.0, &mut second.0);
    assert_eq!(first.0.insert(last, name("lost")), Err(NoSuchEntity(last)));
    assert_eq!(second.0.insert(last, name("found")), Ok(()));
    mem::swap(&mut first.1, &mut second.1);
    assert_eq!((first.1.iter_mut().count(), second.1.iter_mut().count()), (1, 200));
    assert_eq!(large.get(last), Some(&name("found")));
}

#[test]
fn a_parallel_or_serial_schedule_goes_on_with_a_world_that_has_been_replaced() {
    fn read(changed: Query<&Name, Changed<Name>>, mut pings: EventReader<Ping>) {
        assert_eq!(changed.iter().count(), pings.read().count());
    }

    for run in [Schedule::run, Schedule::run_parallel] {
        let mut tick = Schedule::<Game>::new("tick");
        tick.add(read).add(read).add(|world: &mut Game| *world = populated(70));
        tick.add(read).add(read);
        tick.add(|_: EventReader<Ping>, mut commands: Commands<Game>| _ = commands.spawn(()))
            .run_if(|world: &mut Game| mem::replace(world, populated(3)).len() == 70);
        let mut world = populated(200);
        (0..2).for_each(|_| run(&mut tick, &mut world).unwrap());
        assert_eq!(world.len(), 4);
    }
}
