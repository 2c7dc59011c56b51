//! Rewinding, within a bound on memory.

use crate::battle::{Battle, Frame};
use ecs::prelude::*;
use ecs::{Moment, Timeline};
use std::collections::VecDeque;

const FRAMES_PER_SNAPSHOT: u64 = 60;
const MAX_SNAPSHOTS: usize = 30;

pub struct History {
    past: Timeline<Battle>,
    /// Each of its moments with its frame, oldest first.
    snapshots: VecDeque<(Moment, u64)>,
}

impl History {
    /// It keeps as many snapshots as fit in `budget` bytes, and at least one.
    pub fn new(budget: usize) -> Self {
        Self {
            past: Timeline::new().max_moments(MAX_SNAPSHOTS).max_bytes(budget),
            snapshots: VecDeque::new(),
        }
    }

    /// Takes a snapshot if one is due.
    pub fn record(&mut self, battle: &Battle) {
        if !self.is_recent(battle) {
            self.snapshots.push_back((self.past.record(battle), battle.resource::<Frame>().0));
            self.snapshots.drain(..self.snapshots.len() - self.past.moments().len());
        }
    }

    /// Takes the battle back by a second or two, or as far as the snapshots reach.
    pub fn rewind(&mut self, battle: &mut Battle) {
        if self.snapshots.len() > 1 && self.is_recent(battle) {
            self.snapshots.pop_back();
        }
        if let Some(&(moment, _)) = self.snapshots.back() {
            self.past.forget_after(moment);
            self.past.restore(moment, battle).expect("the timeline has each of the snapshots");
        }
    }

    /// Whether the newest snapshot is of less than a second ago.
    fn is_recent(&self, battle: &Battle) -> bool {
        self.snapshots
            .back()
            .is_some_and(|(_, frame)| battle.resource::<Frame>().0 - frame < FRAMES_PER_SNAPSHOT)
    }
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
        let (start, mut unbounded) = (simulation.battle.clone(), History::new(usize::MAX));
        play(&mut simulation, &mut unbounded, 600);
        let budget = unbounded.past.heap_bytes() / 2;

        let (mut simulation, mut history) = (Simulation::new(start), History::new(budget));
        play(&mut simulation, &mut history, 600);
        let kept = history.snapshots.len() as u64;
        assert!(history.past.heap_bytes() <= budget && (2..=5).contains(&kept));
        for rewinds in 0..6 {
            assert_eq!(rewind(&mut simulation, &mut history), 541 - 60 * rewinds.min(kept - 1));
        }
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
