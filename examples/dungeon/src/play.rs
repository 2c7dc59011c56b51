//! A game in progress: a key goes in and the schedule runs, and a turn can be taken back.

use crate::game::hero::{Key, Progress};
use crate::game::modes::Mode;
use crate::game::{self, Game};
use anyhow::Result;
use ecs::{State, prelude::*};
use std::collections::VecDeque;

const UNDO_LIMIT: usize = 200;

pub struct Play {
    pub game: Game,
    schedule: Schedule<Game>,
    /// The world as it was before each of the last turns, oldest first.
    past: VecDeque<Game>,
}

impl Play {
    pub fn new(game: Game) -> Self {
        Self { game, schedule: game::schedule(), past: VecDeque::new() }
    }

    pub fn mode(&self) -> Mode {
        *self.game.resource::<State<Mode>>().get()
    }

    /// Whether a game has begun and not ended. Nothing else is worth saving over an earlier save.
    pub fn is_under_way(&self) -> bool {
        !self.game.is_empty() && matches!(self.mode(), Mode::Menu | Mode::Playing)
    }

    pub fn press(&mut self, key: Key) -> Result<()> {
        let before = self.game.clone();
        self.game.send(key);
        self.schedule.run(&mut self.game)?;
        // A change of mode takes another run, which should not have to wait for another key.
        while self.game.resource::<State<Mode>>().pending().is_some() {
            self.schedule.run(&mut self.game)?;
        }

        if self.game.resource::<Progress>().turn != before.resource::<Progress>().turn {
            if self.past.len() == UNDO_LIMIT {
                self.past.pop_front();
            }
            self.past.push_back(before);
        }
        Ok(())
    }

    /// Takes back a turn, and says whether there was one. The schedule needs no undoing: even its
    /// systems' places among the events are in the world.
    pub fn undo(&mut self) -> bool {
        self.past.pop_back().map(|before| self.game = before).is_some()
    }
}
