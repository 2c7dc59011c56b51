use super::client::while_playing;
use super::{fire, spark, start, while_still};
use ecs::prelude::*;
use serde_json::{Value, json};

#[test]
fn looking_recording_and_stepping_change_nothing() {
    let ((mut explorer, client), (mut world, mut frame)) = (start(), fire());
    let mut frames = 0;
    let play = || {
        if explorer.poll(&mut frame, &mut world) {
            explorer.run(&mut frame, &mut world).unwrap();
            frames += 1;
        }
    };
    while_playing(play, || {
        let paused_at = |pace: Value| {
            client.ask(json!({ "pace": pace }));
            std::iter::repeat_with(|| client.ask(json!("status")))
                .find(|status| status["paused"] == true)
                .unwrap()
        };
        paused_at(json!({ "frames": 3 }));
        client.ask(json!({ "record": true }));
        for _ in 0..15 {
            let frame = paused_at(json!({ "frames": 4 }))["frame"].clone();
            assert!(paused_at(json!("system"))["nextSystem"].is_string());
            paused_at(json!("system"));
            for past in [Value::Null, frame.clone()] {
                let look = |at: Value| client.ask(json!({ "look": { "frame": past, "at": at } }));
                let id = look(json!({ "entities": { "with": ["Spark"], "roots": true } }))["rows"]
                    [0]["id"]
                    .clone();
                for at in [
                    json!({ "entity": { "id": id } }),
                    json!({ "links": { "id": id, "skip": 0 } }),
                    json!("resources"),
                    json!("events"),
                    json!({ "memory": {} }),
                ] {
                    look(at);
                }
            }
            client.ask(json!("schedule"));
            client.ask(json!({ "past": { "changes": { "frame": frame } } }));
            let writers = client.ask(
                json!({ "past": { "writers": { "frame": frame, "spot": { "entry": "u64" } } } }),
            );
            assert_eq!(
                writers["writers"].as_array().unwrap().last().unwrap()["system"],
                "frame/count"
            );
        }
        client.ask(json!({ "pace": "play" }));
    });
    let (mut alone, mut frame) = fire();
    (0..frames).for_each(|_| frame.run(&mut alone).unwrap());
    assert_eq!(world.diff(&alone), []);
    assert_eq!(world.checksum().unwrap(), alone.checksum().unwrap());
}

#[test]
fn a_browser_that_is_stuck_or_has_gone_does_not_keep_the_game_waiting() {
    let ((mut explorer, client), mut game) = (start(), fire());
    let _stuck = client.get_stuck();
    while_still(&mut explorer, &mut game, || _ = client.ask(json!({ "pace": "pause" })));
    assert!(!explorer.poll(&mut game.1, &mut game.0));
    explorer.run(&mut game.1, &mut game.0).unwrap();
    assert!(explorer.poll(&mut game.1, &mut game.0) && game.0.len() == 18);
}

#[test]
fn a_recording_keeps_within_its_budget_and_forgets_the_oldest_frames() {
    let ((explorer, client), mut game) = (start(), fire());
    let mut explorer = explorer.max_bytes(1 << 20).recording();
    (0..400).for_each(|_| explorer.run(&mut game.1, &mut game.0).unwrap());
    while_still(&mut explorer, &mut game, || {
        let status = client.ask(json!("status"));
        let oldest = status["recorded"][0].as_u64().unwrap();
        assert!(
            status["bytes"].as_u64().unwrap() <= 1 << 20 && (1..400).contains(&oldest),
            "{status}"
        );
        client.ask(json!({ "past": { "changes": { "frame": oldest + 1 } } }));
        let too_old = json!({ "past": { "resume": { "frame": oldest - 1 } } });
        assert_eq!(client.send(&client.asking(&too_old.to_string())).0, 422);
    });
}

#[test]
fn what_the_schedule_does_itself_is_not_put_down_to_a_system() {
    let ((explorer, client), mut game) = (start(), fire());
    let (mut explorer, id) = (explorer.recording(), game.0.spawn(spark()));
    (0..40).for_each(|_| explorer.run(&mut game.1, &mut game.0).unwrap());
    while_still(&mut explorer, &mut game, || {
        let last_writer = |spot: Value| {
            let mut frame = json!(40);
            loop {
                let found =
                    client.ask(json!({ "past": { "writers": { "frame": frame, "spot": spot } } }));
                if found["isCutShort"] == false {
                    return found["writers"].as_array().unwrap().last().unwrap()["system"].clone();
                }
                frame = found["frame"].clone();
            }
        };
        assert_eq!(last_writer(json!({ "entry": "State<Mode>" })), "frame/(states)");
        assert_eq!(
            last_writer(json!({ "entity": id, "entry": "Spark" })),
            "frame/(deferred commands)"
        );
    });
}

mod owning {
    use crate::client::{Client, while_playing};
    use ecs::prelude::*;
    use serde_json::json;
    use std::collections::BTreeMap;

    type Scores = BTreeMap<String, u32>;

    world! { #[derive(Clone)] struct Game { resources { Vec<u32>, Scores } } }

    #[test]
    fn what_values_own_counts_against_the_budget() {
        let (mut world, mut frame) =
            (Game::with_resources((vec![0_u32; 100_000],)), Schedule::new("frame"));
        frame.add(|mut grid: ResMut<Vec<u32>>| grid[0] += 1);
        let mut explorer = ecs_explorer::start!(Game).unwrap().max_bytes(4 << 20).recording();
        (0..100).for_each(|_| explorer.run(&mut frame, &mut world).unwrap());
        let client = Client::new(explorer.url());
        let status = while_playing(
            || _ = explorer.poll(&mut frame, &mut world),
            || client.ask(json!("status")),
        );
        assert!((89..99).contains(&status["recorded"][0].as_u64().unwrap()), "{status}");
    }

    #[test]
    fn an_item_of_a_map_is_followed_by_its_key() {
        let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
        frame.add(|mut scores: ResMut<Scores>| _ = scores.insert("zoe".into(), 1)).named("score");
        frame.add(|mut scores: ResMut<Scores>| _ = scores.insert("al".into(), 2)).named("join");
        let mut explorer = ecs_explorer::start!(Game).unwrap().recording();
        explorer.run(&mut frame, &mut world).unwrap();
        let (client, spot) =
            (Client::new(explorer.url()), json!({ "entry": "Scores", "path": ["\"zoe\""] }));
        let found = while_playing(
            || _ = explorer.poll(&mut frame, &mut world),
            || {
                client.ask(json!({ "edit": { "type": { "spot": spot, "text": "5" } } }));
                [1, 2].map(|frame| {
                    client.ask(json!({ "past": { "writers": { "spot": spot, "frame": frame } } }))
                })
            },
        );
        assert_eq!(found.map(|found| found["writers"].as_array().unwrap().last().unwrap()["system"].clone()), ["frame/score", "(the explorer)"]);
        assert!(world.resource::<Scores>().values().eq(&[2, 5]));
    }
}
