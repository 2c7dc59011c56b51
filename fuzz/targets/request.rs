//! Each line is a request to an explorer in this process, whose game plays on meanwhile.
#![no_main]

#[allow(dead_code)]
#[path = "../../ecs-explorer/tests/explorer/client.rs"]
mod client;

use client::{Client, while_playing};
use ecs::prelude::*;
use ecs_explorer::Explorer;
use ecs_fuzz::deltas::{Game, Hp, before_and_after};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// A request of each kind, for the world of `before_and_after`.
const SEEDS: [&str; 21] = [
    r#""status""#,
    r#""schema""#,
    r#""schedule""#,
    r#"{"why_apart": [0, 1]}"#,
    r#"{"switch": {"system": "frame/heal", "on": false}}"#,
    r#"{"pace": "system"}"#,
    r#"{"pace": {"frames": 2}}"#,
    r#"{"look": {"at": {"entities": {"with": ["Hp"], "without": ["Aim"], "text": "s", "skip": 0}}}}"#,
    r#"{"look": {"at": {"entity": {"id": "0v1"}}}}"#,
    r#"{"look": {"at": {"links": {"id": "2v1", "skip": 0}}}}"#,
    r#"{"look": {"at": {"memory": {"entry": "Hp"}}}}"#,
    r#"{"look": {"at": {"json": {"entry": "Leader", "path": []}}}}"#,
    r#"{"edit": {"type": {"spot": {"entity": "0v1", "entry": "Hp", "path": []}, "text": "5"}}}"#,
    r#"{"edit": {"set": {"spot": {"entry": "Leader"}, "json": "\"1v1\""}}}"#,
    r#"{"edit": {"add": {"id": "1v1", "entry": "Aim", "json": "{\"at\": \"0v1\"}"}}}"#,
    r#"{"edit": {"remove": {"id": "0v1", "entry": "Tree<Scene>"}}}"#,
    "{\"edit\": {\"copy\": {\"id\": \"2v1\"}}}\n{\"edit\": {\"despawn\": {\"id\": \"0v1\"}}}",
    r#"{"look": {"frame": NOW, "at": "resources"}}"#,
    r#"{"past": {"changes": {"frame": NOW}}}"#,
    r#"{"past": {"writers": {"frame": NOW, "spot": {"entity": "0v1", "entry": "Hp"}}}}"#,
    "{\"past\": {\"resume\": {\"frame\": NOW}}}\n{\"past\": {\"desync\": {\"file\": false, \"from\": 0}}}",
];

thread_local! {
    /// One serves all inputs, as each has threads and a port.
    static EXPLORER: RefCell<Explorer<Game>> = RefCell::new(ecs_explorer::start!(Game).unwrap());
}

fn seed_requests() {
    for (number, seed) in SEEDS.iter().enumerate() {
        ecs_fuzz::seed("request", &number.to_string(), seed.as_bytes());
    }
}

fn heal(mut hps: Query<&mut Hp>) {
    hps.for_each(|mut hp| hp.0 = hp.0.wrapping_add(1));
}

/// Sends the lines, with the number of a recorded frame for `NOW`. A frame is due after each.
fn browse(client: &Client, lines: &str, is_due: &AtomicBool) {
    let ask = |line: &str| {
        let (status, body) = client.send(&client.asking(line));
        assert!([200, 400, 422].contains(&status) && !body.is_empty(), "{status}: {body}");
        is_due.store(true, SeqCst);
    };
    ask(r#"{"record": false}"#);
    ask(r#"{"record": true}"#);
    let now = client.ask("status".into())["frame"].to_string();
    lines.lines().take(8).for_each(|line| ask(&line.replace("NOW", &now)));
    // A game that is paused within a frame would not return.
    client.ask(serde_json::json!({ "pace": "play" }));
}

libfuzzer_sys::fuzz_target!(init: seed_requests(), |lines: &str| {
    let ([_, mut world], mut frame) = (before_and_after(), Schedule::new("frame"));
    frame.add(heal).named("heal").add(|_: Query<&Hp>| {});
    EXPLORER.with_borrow_mut(|explorer| {
        let (client, is_due) = (Client::new(explorer.url()), AtomicBool::new(false));
        let play = || {
            if explorer.poll(&mut frame, &mut world) && is_due.swap(false, SeqCst) {
                explorer.run(&mut frame, &mut world).unwrap();
            }
            std::thread::yield_now();
        };
        while_playing(play, || browse(&client, lines, &is_due));
    });
    // Loading checks every link and every set.
    postcard::from_bytes::<Game>(&postcard::to_stdvec(&world).unwrap()).unwrap();
});
