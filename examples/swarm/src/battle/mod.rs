//! The simulation: its world, and the schedule that plays one frame. Each module below holds the
//! components and the systems of one topic.
//!
//! Distances are in the units of [`ARENA`], and times are in frames.

pub mod effects;
pub mod fleets;
pub mod movement;
pub mod targeting;
pub mod weapons;

use ecs::prelude::*;
use effects::{Burning, Stunned};
use fleets::{Fleet, Losses, Population};
use glam::{Vec2, vec2};
use movement::{Escort, Flagship, Position, Velocity};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use targeting::{Radar, Target};
use weapons::{Gun, Hit, Hull, Shot};

/// The width and height of the field, whose top left corner is the origin.
pub const ARENA: Vec2 = vec2(240.0, 120.0);

world! {
    /// All the state of a battle. A clone or a save of it goes on exactly as the original would.
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    pub struct Battle {
        components {
            Position, Velocity, Fleet, Flagship, Escort, Target, Hull, Gun, Shot, Burning, Stunned,
        }
        resources { Frame, Dice, Population, Losses, #[transient] Radar }
        events { Hit }
    }
}

/// How many frames have been played.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame(pub u64);

/// The only source of chance. It is in the world so that a rewind or a load restores it too.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dice(Pcg32);

impl Dice {
    /// A point within a distance of 1 from the origin.
    fn in_disc(&mut self) -> Vec2 {
        // Trigonometry would need no retries, but its bits differ between platforms.
        loop {
            let point = vec2(self.0.random(), self.0.random()) * 2.0 - 1.0;
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }
}

/// Two fleets that face each other, with `entities` ships between them.
pub fn start(entities: u32, seed: u64) -> Battle {
    let dice = Dice(Pcg32::seed_from_u64(seed));
    let mut battle = Battle::with_resources((dice, Population(entities)));
    battle.run(fleets::deploy);
    battle
}

/// The systems of one frame, in order.
pub fn schedule() -> Schedule<Battle> {
    let mut frame = Schedule::new("frame");
    frame.add(targeting::scan).run_if(targeting::sweep_is_due);
    frame.add(targeting::lock_on).run_if(targeting::sweep_is_due);
    frame.add(movement::patrol).add(movement::steer).add(movement::fly);
    frame.add(weapons::reload).add(weapons::fire).add(weapons::detonate);
    frame.add(weapons::damage).add(effects::inflict).add(effects::burn).add(effects::recover);
    frame.add(fleets::clear_wrecks).add(fleets::reinforce);
    frame.add(count);
    frame
}

fn count(mut frame: ResMut<Frame>) {
    frame.0 += 1;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_battle_goes_on_at_a_steady_population() {
        let (mut battle, mut frame) = (start(400, 0), schedule());
        for _ in 0..4 {
            let before = battle.clone();
            let mut seen = [0; 3];
            for _ in 0..400 {
                frame.run(&mut battle).unwrap();
                assert!((400..560).contains(&battle.len()), "{} entities", battle.len());
                seen[0] += battle.query::<&Shot>().count();
                seen[1] += battle.query::<&Burning>().count();
                seen[2] += battle.query::<&Stunned>().count();
            }
            assert!(!seen.contains(&0), "shots, fires and stuns: {seen:?}");
            let [then, now] = [&before, &battle].map(|battle| battle.resource::<Losses>().0);
            assert!(now[0] > then[0] && now[1] > then[1], "losses went from {then:?} to {now:?}");
        }
    }

    #[test]
    fn status_effects_and_shots_end_once_the_guns_are_gone() {
        let (mut battle, mut frame) = (start(1000, 0), schedule());
        let traces = |battle: &Battle| {
            battle.query_filtered::<(), Or<(With<Shot>, With<Burning>, With<Stunned>)>>().count()
        };
        (0..100).for_each(|_| frame.run(&mut battle).unwrap());
        assert!(!battle.query::<&Burning>().is_empty() && !battle.query::<&Stunned>().is_empty());

        battle.resource_mut::<Population>().0 = 0;
        battle.run(|mut guns: Edit<Gun>| guns.clear());
        (0..60).for_each(|_| frame.run(&mut battle).unwrap());
        assert_eq!(traces(&battle), 0);
    }
}
