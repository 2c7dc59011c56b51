//! Workloads on worlds that have lived: entities have died in them, or gained components late.

use crate::scenario::{look_up, populate};
use crate::{Ecs, Frames, MEDIUM, Rng, Scenario, waves};
use harness::{Case, with_reset};
use std::iter::{once, repeat_n};

/// A world that is being played has settled after this many frames.
const SETTLING_FRAMES: usize = 300;

/// When a world is measured.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Age {
    /// Directly after a change.
    AtFirst,
    /// After it has been played for a while.
    Settled,
}

impl Age {
    /// Plays the frames that it takes to reach this age.
    pub fn reach(self, world: &mut impl Ecs) {
        if self == Self::Settled {
            (0..SETTLING_FRAMES).for_each(|_| world.quiet_frame());
        }
    }
}

/// What has happened to a world before a loop runs over it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum History {
    /// All were spawned with Position and Velocity, and then this percentage was despawned.
    Deaths(usize),
    /// All were spawned with Position, and then this percentage was given a Velocity.
    LateVelocity(usize),
    /// Each was spawned with Position. At once, three in four were given a Velocity, and half Burning.
    Inserts,
}

impl History {
    /// A world of `population` entities that has had this history. `rng` picks the entities.
    fn world<E: Ecs>(self, population: usize, rng: &mut Rng) -> E {
        let mut world = E::empty(Scenario::Frame);
        match self {
            Self::Deaths(percent) => {
                let mut ids = populate(&mut world, repeat_n(1, population));
                world.despawn_each(rng.take(&mut ids, population * percent / 100).into_iter());
            }
            Self::LateVelocity(percent) => {
                let ids = populate(&mut world, repeat_n(0, population));
                let chosen = rng.take(&mut (0..population).collect(), population * percent / 100);
                chosen.into_iter().for_each(|i| world.insert_velocity(ids[i], i));
            }
            Self::Inserts => (0..population).for_each(|i| assemble(&mut world, i, rng)),
        }
        world
    }
}

fn assemble<E: Ecs>(world: &mut E, i: usize, rng: &mut Rng) {
    let mut spawned = None;
    world.spawn_kinds(&[(i, 0)], |_, id| spawned = Some(id));
    let id = spawned.expect("one entity has been spawned");
    if rng.below(4) != 0 {
        world.insert_velocity(id, i);
    }
    if rng.below(2) != 0 {
        world.insert_burning(once((i, id)));
    }
}

/// A workload on such a world.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Lived {
    /// One loop over a world that has had this history, with this many entities at its peak.
    Iter(History, usize),
    /// Looks up, in random order, the `MEDIUM` bodies that are left of twice as many.
    Lookups,
    /// This many frames of [`Frames`].
    Frames(usize),
    /// The population falls for many frames and is then restored.
    Waves,
}

impl Lived {
    /// The workload as the library `E` runs it.
    pub fn case<E: Ecs>(self, age: Age) -> Case {
        match self {
            Self::Iter(history, population) => first_pass::<E>(history, population, age),
            Self::Lookups => {
                let (mut world, mut ids) = Scenario::GetRandom.shuffled_bodies::<E>(2 * MEDIUM);
                world.despawn_each(ids.split_off(MEDIUM).into_iter());
                age.reach(&mut world);
                look_up((world, ids))
            }
            Self::Frames(count) => with_reset(
                Frames::<E>::new(MEDIUM),
                move |frames| frames.plan_many(count),
                Frames::run,
                Frames::checksum,
            ),
            Self::Waves => waves::case::<E>(),
        }
    }
}

/// Times each pass on a new world with holes of its own. Over the same holes again and again, the
/// branch predictor would learn them, and the loop would look far faster than it is in a game.
fn first_pass<E: Ecs>(history: History, population: usize, age: Age) -> Case {
    let mut rng = Rng(6);
    let mut build = move |population| {
        let mut world = history.world::<E>(population, &mut rng);
        age.reach(&mut world);
        world
    };
    let mut rehearsal = build(population / 50);
    let reset = move |world: &mut E| {
        *world = build(population);
        // Another loop brings this world's values into the caches, and another world brings in the
        // code of the timed loop. Neither shows that loop's branches these holes.
        (0..3).for_each(|_| world.nudge());
        rehearsal.integrate();
    };
    with_reset(E::empty(Scenario::Frame), reset, E::integrate, E::marks)
}
