//! A game in progress: a key goes in and the schedule runs, and a turn can be taken back.

use crate::game::hero::{Key, Progress};
use crate::game::modes::Mode;
use crate::game::{self, Game};
use anyhow::Result;
use ecs::{Moment, State, Timeline, prelude::*};
use std::collections::VecDeque;

const UNDO_LIMIT: usize = 200;

pub struct Play {
    pub game: Game,
    schedule: Schedule<Game>,
    past: Timeline<Game>,
    /// The moment before each of the last turns, oldest first.
    turns: VecDeque<Moment>,
}

impl Play {
    pub fn new(game: Game) -> Self {
        Self { game, schedule: game::schedule(), past: Timeline::new(), turns: VecDeque::new() }
    }

    pub fn mode(&self) -> Mode {
        *self.game.resource::<State<Mode>>().get()
    }

    /// Whether a game has begun and not ended. Nothing else is worth saving over an earlier save.
    pub fn is_under_way(&self) -> bool {
        !self.game.is_empty() && matches!(self.mode(), Mode::Menu | Mode::Playing)
    }

    pub fn press(&mut self, key: Key) -> Result<()> {
        let (before, turn) = (self.past.record(&self.game), self.game.resource::<Progress>().turn);
        self.game.send(key);
        self.schedule.run(&mut self.game)?;
        // A change of mode takes another run, which should not have to wait for another key.
        while self.game.resource::<State<Mode>>().pending().is_some() {
            self.schedule.run(&mut self.game)?;
        }

        if self.game.resource::<Progress>().turn != turn {
            if self.turns.len() == UNDO_LIMIT {
                self.turns.pop_front();
            }
            self.turns.push_back(before);
        }
        self.past.forget_before(*self.turns.front().unwrap_or(&before));
        self.past.forget_after(*self.turns.back().unwrap_or(&before));
        Ok(())
    }

    /// Takes back a turn, and says whether there was one. The schedule needs no undoing: even its
    /// systems' places among the events are in the world.
    pub fn undo(&mut self) -> bool {
        self.turns
            .pop_back()
            .is_some_and(|before| self.past.restore(before, &mut self.game).is_ok())
    }
}
