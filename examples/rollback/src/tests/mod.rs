mod peers;

use crate::game::{Hull, Inputs, Score, add_gusts, new_duel, rules};
use crate::session::{Desync, Host, PREDICTION_WINDOW, bots, builder, sync_test};
use ecs::Difference;
use ecs::prelude::*;

#[test]
fn rolling_back_in_every_frame_changes_nothing() {
    const FRAMES: i32 = 1_500;
    let rolled_back = sync_test(rules(), FRAMES).unwrap();

    let (mut straight, mut rules) = (new_duel(), rules());
    for frame in 0..FRAMES {
        *straight.resource_mut() = Inputs(bots(frame));
        rules.run(&mut straight).unwrap();
    }
    assert_eq!(rolled_back.diff(&straight), []);

    // A win takes events, `Changed` and a tree's despawn, and a chain reaction takes a group.
    let score: &Score = straight.resource();
    assert!(score.wins.iter().all(|&wins| wins > 0) && score.chain_reactions > 0);
}

#[test]
fn hidden_state_fails_the_test_and_the_diff_names_the_place() {
    let mut rules = rules();
    add_gusts(&mut rules);
    let error = sync_test(rules, 1_000).err().expect("a desync");
    let desync: &Desync = error.downcast_ref().expect("a desync");

    let world = new_duel();
    let ships = world.query_filtered::<Entity, With<Hull>>();
    let moved = ships.iter().map(|entity| Difference::Component { entity, name: "Position" });
    assert_eq!(desync.differences, moved.collect::<Vec<_>>());
    assert!(desync.to_string().contains("`Position` of entity 0v1 differs"));
}

#[test]
fn a_rollback_to_a_snapshot_that_is_gone_is_an_error() {
    let too_far = PREDICTION_WINDOW + 2;
    let settings = builder().unwrap().with_max_prediction_window(too_far + 1);
    let mut session = settings.with_check_distance(too_far).start_synctest_session().unwrap();
    let mut host = Host::new(rules());
    let error = (0..20).find_map(|frame| {
        for (player, input) in bots(frame).into_iter().enumerate() {
            session.add_local_input(player, input).unwrap();
        }
        session.advance_frame().unwrap().into_iter().find_map(|request| host.serve(request).err())
    });
    assert_eq!(error.expect("an error").to_string(), "the snapshot of frame 1 is no longer kept");
}
