//! The rules of the game: its world, and the schedule that answers one key.
//!
//! Everything that decides what happens next is in [`Game`], the dice included. That is why undo is
//! a clone, and why a saved game goes on exactly as it would have.

pub mod combat;
pub mod grid;
pub mod hero;
pub mod items;
pub mod levels;
pub mod log;
pub mod look;
pub mod modes;
pub mod monsters;

use combat::Dice;
use ecs::conditions::{in_state, on_event};
use ecs::{State, prelude::*};
use hero::{Acted, Hero, Key, Progress};
use items::{Amulet, Carries, Gear, Usable};
use levels::{Catalog, Found, LeftOn, Stairs};
use log::Log;
use look::Look;
use modes::Mode;
use monsters::{Asleep, Fleeing, Hunting, Monster};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

world! {
    #[derive(Clone)]
    #[world(serde)]
    pub struct Game {
        include { grid::Grid, combat::Combat }
        components {
            Look, Found, LeftOn, Stairs, Hero,
            Monster, Asleep, Hunting, Fleeing,
            Usable, Gear, Amulet, Relation<Carries>,
        }
        // An entity has at most one component of each set.
        exclusive { (Asleep, Hunting, Fleeing), (Monster, Usable, Gear) }
        resources { State<Mode>, Seed, Catalog, Progress, Log }
        // Events usually wait for a reader that is skipped. Keys must not, or those pressed in the
        // menu would all reach the hero when play goes on.
        events { #[expires] Key, Acted }
    }
}

/// What the dice started from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Seed(pub u64);

/// A world that shows the menu, and has no dungeon yet.
pub fn new(seed: u64, catalog: Catalog) -> Game {
    Game::with_resources((Seed(seed), Dice(SeedableRng::seed_from_u64(seed)), catalog))
}

/// A save records how far each system has read its events, under the system's name. So readers are
/// `named`, and old saves still fit when a function is moved or renamed.
pub fn schedule() -> Schedule<Game> {
    let mut player = Schedule::new("player");
    player.add(hero::walk).named("walk");
    player.add(items::take).named("take");
    player.add(items::drop).named("drop");
    player.add(items::apply).named("apply");
    player.add(levels::climb).named("climb");

    let mut turn = Schedule::new("turn");
    turn.add(hero::pass_time).add(items::equip);
    turn.add(monsters::wake).add(monsters::lose_heart).add(monsters::act);

    let mut frame = Schedule::new("frame");
    frame.on_enter(Mode::Playing).add(hero::start).run_if(|game: &Game| game.is_empty());
    frame.on_exit(Mode::Dead).add(Game::clear);
    frame.on_exit(Mode::Won).add(Game::clear);

    // The libraries choose their own phases: sight is in `PreUpdate`, and blows in `PostUpdate`.
    grid::install(&mut frame);
    combat::install(&mut frame);

    frame.phase(Phase::First).add(log::age).named("age").run_if(on_event::<Key>);
    frame.phase(Phase::First).add(modes::switch).named("switch");
    frame.phase(Phase::First).add_schedule(player).run_if(in_state(Mode::Playing));
    // A key that achieves nothing, such as a step into a wall, gives the monsters no turn.
    frame.phase(Phase::Update).add_schedule(turn).run_if(on_event::<Acted>);
    frame.phase(Phase::Last).add(log::tell_hits).named("tell_hits");
    frame.phase(Phase::Last).add(monsters::bury).named("bury");
    frame.phase(Phase::Last).add(hero::die).named("die");
    frame
}
