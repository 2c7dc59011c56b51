//! Rewinding, with a bounded number of copies of the world.

use crate::battle::{Battle, Frame};
use ecs::prelude::*;
use std::collections::VecDeque;

const FRAMES_PER_SNAPSHOT: u64 = 60;
const MAX_SNAPSHOTS: usize = 30;

pub struct History {
    /// Oldest first.
    snapshots: VecDeque<Battle>,
    budget: usize,
}

impl History {
    /// It keeps as many snapshots as fit in `budget` bytes, and at least one.
    pub fn new(budget: usize) -> Self {
        Self { snapshots: VecDeque::new(), budget }
    }

    /// Takes a snapshot if one is due.
    pub fn record(&mut self, battle: &Battle) {
        if self.snapshots.back().is_some_and(|newest| is_recent(newest, battle)) {
            return;
        }
        let room = (self.budget / battle.memory().total().max(1)).clamp(1, MAX_SNAPSHOTS);
        let surplus = (self.snapshots.len() + 1).saturating_sub(room);
        let snapshot = match self.snapshots.drain(..surplus).next() {
            // Copying over an old snapshot uses its memory again.
            Some(mut oldest) => {
                oldest.clone_from(battle);
                oldest
            }
            None => battle.clone(),
        };
        self.snapshots.push_back(snapshot);
    }

    /// Takes the battle back by a second or two, or as far as the snapshots reach.
    pub fn rewind(&mut self, battle: &mut Battle) {
        if self.snapshots.len() > 1 {
            let newest = self.snapshots.pop_back().filter(|newest| !is_recent(newest, battle));
            self.snapshots.extend(newest);
        }
        if let Some(snapshot) = self.snapshots.back() {
            battle.clone_from(snapshot);
        }
    }
}

fn is_recent(snapshot: &Battle, battle: &Battle) -> bool {
    battle.resource::<Frame>().0 - snapshot.resource::<Frame>().0 < FRAMES_PER_SNAPSHOT
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Simulation, battle};

    fn play(simulation: &mut Simulation, history: &mut History, frames: u64) {
        for _ in 0..frames {
            history.record(&simulation.battle);
            simulation.step().unwrap();
        }
    }

    fn rewind(simulation: &mut Simulation, history: &mut History) -> u64 {
        history.rewind(&mut simulation.battle);
        simulation.battle.resource::<Frame>().0
    }

    #[test]
    fn a_rewound_battle_plays_out_the_same_again() {
        let mut simulation = Simulation::new(battle::start(300, 1));
        let mut history = History::new(usize::MAX);
        play(&mut simulation, &mut history, 310);
        let first_time = simulation.battle.clone();

        assert_eq!(rewind(&mut simulation, &mut history), 240);
        assert_eq!(rewind(&mut simulation, &mut history), 180);
        play(&mut simulation, &mut history, 130);
        assert!(simulation.battle == first_time);
    }

    #[test]
    fn rewinding_stops_at_the_oldest_snapshot_that_fits_the_budget() {
        let mut simulation = Simulation::new(battle::start(2, 1));
        simulation.step().unwrap();
        let mut history = History::new(simulation.battle.memory().total() * 7 / 2);
        play(&mut simulation, &mut history, 600);

        let frames = [(); 4].map(|()| rewind(&mut simulation, &mut history));
        assert_eq!(frames, [541, 481, 421, 421]);
    }

    #[test]
    fn one_snapshot_is_kept_however_small_the_budget() {
        let mut simulation = Simulation::new(battle::start(2, 1));
        let mut history = History::new(0);
        play(&mut simulation, &mut history, 130);
        assert_eq!(history.snapshots.len(), 1);
        assert_eq!(rewind(&mut simulation, &mut history), 120);
    }
}
