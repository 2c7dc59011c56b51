use super::{fire, spark, start, while_still};
use ecs::prelude::*;
use serde_json::json;
use std::io::Read;
use std::net::Shutdown;

#[test]
fn only_a_request_with_the_token_the_host_and_the_origin_is_let_in() {
    let ((mut explorer, client), mut game) = (start(), fire());
    let (root, host, entity) = (&client.root, &client.host, game.0.spawn(()));
    assert!(host.starts_with("127.0.0.1:") && root.len() == 34 && *root != start().1.root);
    let despawn = json!({ "edit": { "despawn": { "id": entity } } }).to_string();
    let (ours, ask) = (format!("Host: {host}\r\n"), format!("{root}ask"));
    let refused = [
        ("/ask".into(), ours.clone()),
        ("//ask".into(), ours.clone()),
        (format!("{}/ask", &root[..32]), ours.clone()),
        (format!("/{}/ask", "0".repeat(32)), ours.clone()),
        (ask.clone(), String::new()),
        (ask.clone(), "Host: games.example:80\r\n".into()),
        (ask.clone(), "Host: localhost.games.example:80\r\n".into()),
        (ask.clone(), format!("{ours}Host: games.example:80\r\n")),
        (ask.clone(), format!("{ours}Origin: http://games.example\r\n")),
        (ask.clone(), format!("{ours}Origin: http://127.0.0.1:1\r\n")),
        (ask.clone(), format!("{ours}Origin: null\r\n")),
    ];
    while_still(&mut explorer, &mut game, || {
        for (path, headers) in &refused {
            let (status, body) = client.send(&client.post(path, headers, &despawn));
            assert!(
                status == 403 && !body.contains(&root[1..33]),
                "{path} {headers}: {status} {body}"
            );
        }
    });
    assert!(game.0.contains(entity));
    while_still(&mut explorer, &mut game, || {
        assert_eq!(
            client
                .send(&client.post(&ask, &format!("{ours}Origin: http://{host}\r\n"), &despawn))
                .0,
            200
        );
    });
    assert!(!game.0.contains(entity));
}

#[test]
fn a_bad_request_gets_its_cause_and_changes_nothing() {
    let ((mut explorer, client), mut game) = (start(), fire());
    let id = game.0.spawn(spark());
    let before = game.0.clone();
    let typing = |path: &[&str], text| json!({ "edit": { "type": { "spot": { "entity": id, "entry": "Spark", "path": path }, "text": text } } });
    let setting = |json| json!({ "edit": { "set": { "spot": { "entity": id, "entry": "Spark" }, "json": json } } });
    let cases = [
        (json!("reboot"), "unknown variant `reboot`"),
        (json!({ "edit": { "despawn": { "id": "7" } } }), "an entity id"),
        (json!({ "edit": { "despawn": { "id": "7v9" } } }), "no such entity"),
        (json!({ "edit": { "add": { "id": id, "entry": "Sparc" } } }), "the nearest is `Spark`"),
        (
            json!({ "edit": { "add": { "id": id, "entry": "Spark" } } }),
            "does not implement `Default`",
        ),
        (json!({ "edit": { "add": { "id": id, "entry": "Tree<Scene>" } } }), "links entities"),
        (json!({ "edit": { "send": { "entry": "Faded", "json": "4" } } }), "an entity id"),
        (typing(&["age"], "-1"), "without a sign"),
        (typing(&["age"], "4294967296"), "expected u32"),
        (typing(&["heat", "0"], "1,5"), "such as 1.5"),
        (typing(&["heat", "0"], "1e99"), "too large"),
        (typing(&["heat", "2"], "1"), "no field `heat.2`"),
        (typing(&["heat"], "1"), "as JSON"),
        (setting("{\"age\": 1}".to_owned()), "missing field `heat`"),
        (setting("{\"aeg\": 1}".to_owned()), "unknown field `aeg`"),
        (setting("[".repeat(100_000)), "recursion limit"),
        (
            json!({ "look": { "at": { "entities": { "with": vec!["Spark"; 65] } } } }),
            "64 components",
        ),
        (json!({ "look": { "frame": 0, "at": "resources" } }), "nothing has been recorded"),
        (json!({ "past": { "resume": { "frame": 0 } } }), "nothing has been recorded"),
        (json!({ "why_apart": [0, 99] }), "no such system"),
        (json!({ "switch": { "system": "frame/rain", "on": false } }), "no system `frame/rain`"),
    ];
    while_still(&mut explorer, &mut game, || {
        for (question, cause) in &cases {
            let (status, body) = client.send(&client.asking(&question.to_string()));
            assert!(
                matches!(status, 400 | 422) && body.contains(cause),
                "{cause}: {status} {body}"
            );
        }
        let last_page = json!({ "look": { "at": { "entities": { "skip": usize::MAX } } } });
        assert_eq!(client.ask(last_page)["rows"], json!([]));
    });
    assert_eq!(game.0.diff(&before), []);
}

#[test]
fn a_request_past_the_limit_is_refused_unread() {
    let (_explorer, client) = start();
    assert_eq!(client.send(&client.post(&"/a".repeat(9000), "", "")).0, 431);
    for (path, length, limit) in
        [("ask", (1 << 20) + 1, "1 MiB"), ("recording", 1_u64 << 60, "256 MiB")]
    {
        let mut stream = client.begin(&format!(
            "POST {}{path} HTTP/1.1\r\nHost: {}\r\nContent-Length: {length}\r\n\r\n",
            client.root, client.host
        ));
        stream.shutdown(Shutdown::Write).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.1 413") && response.ends_with(limit), "{response}");
    }
}

#[test]
fn a_request_that_was_given_up_is_not_carried_out_later() {
    let ((mut explorer, client), (mut world, mut frame)) = (start(), fire());
    let entity = world.spawn(());
    let (status, body) = client
        .send(&client.asking(&json!({ "edit": { "despawn": { "id": entity } } }).to_string()));
    assert!(status == 503 && body.contains("neither `run` nor `poll`"), "{body}");
    explorer.run(&mut frame, &mut world).unwrap();
    assert!(world.contains(entity));
}

#[test]
fn the_port_closes_when_the_explorer_is_dropped() {
    let (explorer, client) = super::start();
    std::net::TcpStream::connect(&client.host).unwrap();
    drop(explorer);
    // The server's threads end a moment later.
    let is_closed = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        std::net::TcpStream::connect(&client.host).is_err()
    };
    assert!((0..500).any(is_closed));
}
