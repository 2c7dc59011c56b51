//! What the explorer costs `swarm`, how soon it answers, and how much a recording keeps.

#[allow(dead_code)]
#[path = "../../../examples/swarm/src/battle/mod.rs"]
mod battle;
#[allow(dead_code)]
#[path = "../../../ecs-explorer/tests/explorer/client.rs"]
mod client;

use battle::Battle;
use battle::effects::Stunned;
use battle::movement::{Escort, Position};
use client::{Client, while_playing};
use ecs::prelude::*;
use ecs::reflect::{Entry, Matches};
use ecs_explorer::Explorer;
use harness::{Case, Contender, Measure, Row, consuming, steady};
use serde_json::{Value, json};
use std::time::Instant;

const MILLION: u32 = 1_000_000;

struct Game {
    battle: Battle,
    schedule: Schedule<Battle>,
    explorer: Option<Explorer<Battle>>,
}

impl Game {
    /// A battle that has gone on for long enough to have shots and deaths.
    fn new(entities: u32, explorer: Option<Explorer<Battle>>) -> Self {
        let mut game = Self {
            battle: battle::start(entities, 0),
            schedule: battle::schedule(),
            explorer: None,
        };
        (0..100).for_each(|_| game.step());
        Self { explorer, ..game }
    }

    fn step(&mut self) {
        match &mut self.explorer {
            Some(explorer) => explorer.run_parallel(&mut self.schedule, &mut self.battle),
            None => self.schedule.run_parallel(&mut self.battle),
        }
        .unwrap();
    }

    fn checksum(&mut self) -> f64 {
        (self.battle.checksum().unwrap() >> 12) as f64
    }
}

fn explorer() -> Explorer<Battle> {
    ecs_explorer::start!(Battle).unwrap()
}

/// Each turn plays the same 30 frames.
fn frames(
    name: &str,
    about: &str,
    explorer: fn() -> Explorer<Battle>,
    has_stuck_browser: bool,
) -> Row {
    let contender = |name, is_explored: bool| {
        Contender::new(name, move || {
            let game = Game::new(100_000, is_explored.then(explorer));
            let (start, mut stuck) = (game.battle.clone(), Vec::new());
            let reset = move |game: &mut Game| {
                game.battle.clone_from(&start);
                if let Some(explorer) = game.explorer.as_ref().filter(|_| has_stuck_browser) {
                    stuck = Client::new(explorer.url()).get_stuck();
                }
                _ = &stuck;
            };
            harness::with_reset(
                game,
                reset,
                |game| (0..30).for_each(|_| game.step()),
                Game::checksum,
            )
        })
        .per(30)
    };
    Row::new(
        format!("explorer/{name}"),
        about,
        [contender("explored", true), contender("plain", false)],
    )
    .rounds(60)
}

fn timed(nanoseconds: f64) -> Case {
    steady((), |()| {}, move |()| nanoseconds)
}

fn longest_of_ten(client: &Client, ask: impl Fn(u64) -> Value) -> f64 {
    let time = |turn| {
        let start = Instant::now();
        client.ask(ask(turn));
        start.elapsed().as_nanos() as f64
    };
    (0..10).map(time).fold(0.0, f64::max)
}

fn answer_row(name: &str, about: &str, measure: impl Fn() -> f64 + 'static) -> Row {
    let contender = Contender::new("answer", move || timed(measure()));
    Row::new(format!("explorer/{name}"), format!("1,000,000 entities: {about}"), [contender])
        .measuring(Measure::OwnTime)
        .at_most(200e6)
}

/// `ask` is given the number of its turn, and a ship. With `of_past` the frames 1 to 10 have been recorded.
fn answer(name: &str, about: &str, of_past: bool, ask: fn(u64, Entity) -> Value) -> Row {
    answer_row(name, about, move || {
        let explorer = if of_past { explorer().max_bytes(1 << 30).recording() } else { explorer() };
        let (client, mut game) = (Client::new(explorer.url()), Game::new(MILLION, Some(explorer)));
        (0..10).for_each(|_| game.step());
        let ship = game.battle.query_filtered::<Entity, With<Escort>>().iter().last().unwrap();
        let play = || match &mut game.explorer {
            Some(explorer) if of_past => _ = explorer.poll(&mut game.schedule, &mut game.battle),
            _ => game.step(),
        };
        while_playing(play, || longest_of_ten(&client, |turn| ask(turn, ship)))
    })
}

fn search_by_name() -> f64 {
    #[derive(Component, serde::Serialize)]
    struct Name(String);
    world! { struct Town { components { Name } } }

    let (mut town, mut schedule) = (Town::new(), Schedule::new("frame"));
    town.spawn_batch((0..MILLION).map(|number| Name(format!("Citizen {number}"))));
    let mut explorer = ecs_explorer::start!(Town).unwrap();
    let client = Client::new(explorer.url());
    let ask = |_| json!({ "look": { "at": { "entities": { "text": "zen 4242" } } } });
    while_playing(
        || explorer.run(&mut schedule, &mut town).unwrap(),
        || longest_of_ten(&client, ask),
    )
}

fn query() -> Row {
    let add = |sum: u64, entity: Entity| sum + u64::from(entity.index());
    let by_names = move |battle: &Battle| {
        let [position, escort, stunned] =
            ["Position", "Escort", "Stunned"].map(|name| Entry::component(name).unwrap());
        Matches::new(battle, &[position, escort], &[stunned]).fold(0, add)
    };
    let typed = move |battle: &Battle| {
        battle
            .query_filtered::<Entity, (With<Position>, With<Escort>, Without<Stunned>)>()
            .iter()
            .fold(0, add)
    };
    fn contender(name: &str, sum: impl Fn(&Battle) -> u64 + Copy + 'static) -> Contender {
        Contender::new(name, move || {
            steady(
                (Game::new(100_000, None).battle, 0),
                move |state| state.1 = sum(&state.0),
                |state| state.1 as f64,
            )
        })
    }
    Row::new(
        "explorer/query",
        "Add up the ids that pass three filters, of 100,000",
        [contender("by names", by_names), contender("typed", typed)],
    )
}

fn memory() -> Row {
    const BUDGET: usize = 64 << 20;
    let recording = || Game::new(100_000, Some(explorer().max_bytes(BUDGET).recording()));
    let contender = Contender::new("heap", move || {
        consuming(recording, |game| (0..300).for_each(|_| game.step()), Game::checksum)
    });
    let about = "What the process gains in 300 recorded frames of 100,000 entities, with a budget of 64 MiB";
    Row::new("explorer/memory", about, [contender]).measuring(Measure::Heap)
}

fn main() -> std::process::ExitCode {
    let rows = vec![
        frames("no_page", "A frame of 100,000 entities, with no page open", explorer, false)
            .at_most(1.02),
        frames(
            "stuck_browser",
            "The same, with requests that are half sent or never read",
            explorer,
            true,
        ),
        frames(
            "recording",
            "The same, recorded after each system",
            || explorer().recording(),
            false,
        ),
        memory(),
        query(),
        answer(
            "entities",
            "a filtered list, with counts",
            false,
            |turn, _| json!({ "look": { "at": { "entities": { "with": ["Position"], "without": ["Shot"], "skip": turn * 50_000 } } } }),
        ),
        answer_row("names", "a search of as many names", search_by_name),
        answer(
            "inspector",
            "an entity",
            false,
            |_, ship| json!({ "look": { "at": { "entity": { "id": ship } } } }),
        ),
        answer("schedule", "the systems' times", false, |_, _| json!("schedule")),
        answer(
            "blocks",
            "the view of memory",
            false,
            |_, _| json!({ "look": { "at": { "memory": {} } } }),
        ),
        answer(
            "changes",
            "what a frame changed",
            true,
            |turn, _| json!({ "past": { "changes": { "frame": 10 - turn } } }),
        ),
        answer(
            "writers",
            "who wrote a position",
            true,
            |turn, ship| json!({ "past": { "writers": { "frame": 10 - turn, "spot": { "entity": ship, "entry": "Position" } } } }),
        ),
    ];
    harness::main(rows)
}
