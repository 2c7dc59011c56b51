use crate::scheduling::{said, say};
use ecs::prelude::*;
use ecs::{DespawnOnExit, OnRemove, State};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
enum Mode {
    #[default]
    Menu,
    Playing,
}

struct Scene;

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Game {
        components { DespawnOnExit<Mode>, Tree<Scene> }
        resources { State<Mode>, String }
        observers { farewell }
    }
}

fn farewell(_: OnRemove<DespawnOnExit<Mode>>, mode: Res<State<Mode>>, mut log: ResMut<String>) {
    *log += &format!("gone in {:?}, ", mode.get());
}

fn census(all: Query<Entity>, mut log: ResMut<String>) {
    *log += &format!("{} left, ", all.count());
}

#[test]
fn an_entity_goes_between_the_exit_of_its_state_and_the_entry_of_the_next() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.on_exit(Mode::Menu).add(census);
    tick.on_enter(Mode::Playing).add(census);
    world.spawn((DespawnOnExit(Mode::Menu), Tree::<Scene>::child(())));
    let hidden = world.spawn(DespawnOnExit(Mode::Menu));
    world.disable(hidden).unwrap();
    world.spawn(DespawnOnExit(Mode::Playing));
    assert_eq!(said(&mut tick, &mut world), "");
    world.resource_mut::<State<Mode>>().set(Mode::Menu);
    assert_eq!(said(&mut tick, &mut world), "", "to stay in a state is not to leave it");

    world.resource_mut::<State<Mode>>().set(Mode::Playing);
    let loaded: Game = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
    for mut world in [world, loaded] {
        assert_eq!(said(&mut tick, &mut world), "3 left, gone in Menu, gone in Menu, 1 left, ");
        assert_eq!(world.len(), 1);
    }
}

#[test]
fn a_system_runs_on_any_change_in_its_place_among_those_of_an_entry() {
    let (mut world, mut tick, mut nested) =
        (Game::new(), Schedule::new("tick"), Schedule::new("nested"));
    tick.on_enter(Mode::Playing).add(say("play ")).named("play");
    tick.on_change::<Mode>().add(say("late ")).add(say("early ")).before("play");
    nested.on_change::<Mode>().add(say("nested "));
    tick.add_schedule(nested);
    assert_eq!(said(&mut tick, &mut world), "early late nested ");
    assert_eq!(said(&mut tick, &mut world), "");
    world.resource_mut::<State<Mode>>().set(Mode::Playing);
    assert_eq!(said(&mut tick, &mut world), "early play late nested ");
}
