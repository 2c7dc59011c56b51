//! Drops three balls and counts their bounces, in a world that includes the `physics` library.

use ecs::ScheduleError;
use ecs::prelude::*;
use glam::vec2;
use physics::{Body, Landed, Position};

#[derive(Component, Clone, PartialEq, Debug)]
struct Ball {
    name: &'static str,
    landings: u32,
}

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Court {
        include { physics::Physics }
        components { Ball }
    }
}

fn count(mut landings: EventReader<Landed>, mut balls: Query<&mut Ball>) {
    for landing in landings.read() {
        if let Some(ball) = balls.get_mut(landing.body) {
            ball.landings += 1;
        }
    }
}

fn court() -> Court {
    let mut court = Court::new();
    for (name, bounciness) in [("clay", 0.0), ("wood", 0.4), ("rubber", 0.8)] {
        let ball = Ball { name, landings: 0 };
        court.spawn((ball, Body { mass: 0.5, bounciness }, Position(vec2(0.0, 2.0))));
    }
    court
}

fn play(court: &mut Court, steps: u32) -> Result<(), ScheduleError> {
    let mut tick = Schedule::new("tick");
    physics::install(&mut tick);
    tick.phase(Phase::Last).add(count);
    (0..steps).try_for_each(|_| tick.run(court))
}

fn main() -> Result<(), ScheduleError> {
    let mut court = court();
    play(&mut court, 600)?;
    for ball in court.query::<&Ball>() {
        println!("landings of the {} ball: {}", ball.name, ball.landings);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bouncier_balls_land_more_often() {
        let mut court = court();
        play(&mut court, 600).unwrap();
        let [clay, wood, rubber] = ["clay", "wood", "rubber"].map(|name| {
            court.query::<&Ball>().into_iter().find(|ball| ball.name == name).unwrap().landings
        });
        assert_eq!(clay, 1);
        assert!(clay < wood && wood < rubber, "{clay}, {wood}, {rubber}");
    }

    #[test]
    fn a_clone_takes_the_entries_of_the_library_with_it() {
        let mut court = court();
        play(&mut court, 50).unwrap();
        let mut copy = court.clone();
        play(&mut court, 50).unwrap();
        assert_ne!(court, copy);
        play(&mut copy, 50).unwrap();
        assert_eq!(court, copy);
    }
}
