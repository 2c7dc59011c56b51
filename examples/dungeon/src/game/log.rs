//! The messages under the map.

use super::combat::Hit;
use super::hero::Hero;
use super::look::Look;
use anyhow::{Context, Result};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub const LINES: usize = 5;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Log {
    pub lines: VecDeque<String>,
    /// How many of the last lines the latest key has brought.
    pub fresh: usize,
}

impl Log {
    pub fn say(&mut self, line: impl Into<String>) {
        if self.lines.len() == LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line.into());
        self.fresh += 1;
    }
}

pub fn age(mut log: ResMut<Log>) {
    log.fresh = 0;
}

pub fn tell_hits(
    mut hits: EventReader<Hit>,
    looks: Query<&Look>,
    heroes: Query<&Hero>,
    mut log: ResMut<Log>,
) -> Result<()> {
    for &Hit { attacker, target, damage, fatal } in hits.read() {
        let by_hero = heroes.contains(attacker);
        let look = looks.get(if by_hero { target } else { attacker });
        let monster = &look.context("a monster has no look")?.name;
        log.say(match (by_hero, fatal, damage) {
            (true, true, _) => format!("You kill the {monster}."),
            (true, _, 0) => format!("You miss the {monster}."),
            (true, ..) => format!("You hit the {monster} for {damage}."),
            (false, true, _) => format!("The {monster} kills you."),
            (false, _, 0) => format!("The {monster} misses you."),
            (false, ..) => format!("The {monster} hits you for {damage}."),
        });
    }
    Ok(())
}
