//! A game's frame: a little of everything, at a steady population.

use crate::scenario::populate;
use crate::{Ecs, Rng, Scenario, Value, Vec3};
use std::collections::VecDeque;

/// Health gained per frame by entities that are not burning.
pub const REGEN: f32 = 0.1;
const BURN_FRAMES: usize = 5;

/// A world of four kinds of entity. In each frame 1% are replaced, 1% catch fire, 1% are put out,
/// three queries run, and 2% are looked up.
pub struct Frames<E: Ecs> {
    pub world: E,
    /// The frames run so far.
    pub age: usize,
    /// A plan names entities by their places in this list.
    ids: Vec<E::Id>,
    planner: Planner,
    plans: Vec<Plan>,
    sum: Vec3,
}

impl<E: Ecs> Frames<E> {
    /// A world that has run no frame.
    pub fn new(population: usize) -> Self {
        let (mut world, mut rng) = (E::empty(Scenario::Frame), Rng(3));
        let ids = populate(&mut world, (0..population).map(|_| rng.below(4) as u8));
        let planner = Planner::new(population);
        Self { world, age: 0, ids, planner, plans: Vec::new(), sum: Vec3::default() }
    }

    /// A world that has run `age` frames.
    pub fn aged(population: usize, age: usize) -> Self {
        let mut frames = Self::new(population);
        while frames.age < age {
            frames.plan();
            frames.run();
        }
        frames
    }

    /// Makes the random choices of the next frame, so that they are not timed.
    pub fn plan(&mut self) {
        self.plan_many(1);
    }

    /// Makes the random choices of the next `count` frames.
    pub fn plan_many(&mut self, count: usize) {
        self.plans = (0..count).map(|_| self.planner.plan()).collect();
    }

    /// Runs the frames that have been planned.
    pub fn run(&mut self) {
        let Self { world, age, ids, plans, sum, .. } = self;
        for plan in plans {
            world.despawn_each(plan.respawn.iter().map(|&(i, _)| ids[i]));
            world.spawn_kinds(&plan.respawn, |i, id| ids[i] = id);
            world.insert_burning(plan.ignite.iter().map(|&i| (i, ids[i])));
            world.remove_burning(plan.extinguish.iter().map(|&i| ids[i]));

            world.integrate();
            world.burn_and_heal();
            *sum = world.sum_positions(plan.reads.iter().map(|&i| ids[i]), *sum);
            *age += 1;
        }
    }

    /// Covers the components, and all that the frames have looked up.
    pub fn checksum(&mut self) -> f64 {
        self.world.marks() + self.sum.mark()
    }
}

/// The random choices of one frame.
struct Plan {
    respawn: Vec<(usize, u8)>,
    ignite: Vec<usize>,
    extinguish: Vec<usize>,
    reads: Vec<usize>,
}

/// Burning entities are never picked to be replaced or ignited, so every operation succeeds.
struct Planner {
    rng: Rng,
    taken: Vec<bool>,
    burning: VecDeque<Vec<usize>>,
}

impl Planner {
    fn new(population: usize) -> Self {
        Self {
            rng: Rng(4),
            taken: vec![false; population],
            burning: vec![Vec::new(); BURN_FRAMES].into(),
        }
    }

    fn plan(&mut self) -> Plan {
        let doomed = self.take_one_percent();
        doomed.iter().for_each(|&i| self.taken[i] = false);
        let respawn = doomed.into_iter().map(|i| (i, self.rng.below(4) as u8)).collect();
        let ignite = self.take_one_percent();
        self.burning.push_back(ignite.clone());
        let extinguish = self.burning.pop_front().expect("a list has just been pushed");
        extinguish.iter().for_each(|&i| self.taken[i] = false);
        let population = self.taken.len();
        let reads = (0..population / 50).map(|_| self.rng.below(population)).collect();
        Plan { respawn, ignite, extinguish, reads }
    }

    fn take_one_percent(&mut self) -> Vec<usize> {
        let population = self.taken.len();
        std::iter::repeat_with(|| self.rng.below(population))
            .filter(|&i| !std::mem::replace(&mut self.taken[i], true))
            .take(population / 100)
            .collect()
    }
}
