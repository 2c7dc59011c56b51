//! Rain that fills a gauge: a second world that includes the `physics` library.
//!
//! Run it with `cargo run --example rain --features drag`. That feature of the library gives each
//! drop one more component and a terminal speed. No line of code here names that component.

use ecs::ScheduleError;
use ecs::prelude::*;
use glam::vec2;
use physics::{Body, Landed, Position, TotalMass};

const DROP: Body = Body { mass: 0.001, bounciness: 0.0 };
const CLOUD_HEIGHT: f32 = 60.0;

#[derive(Default)]
struct Gauge {
    drops: u32,
    top_speed: f32,
}

world! {
    struct Sky {
        include { physics::Physics }
        resources { Gauge }
    }
}

fn condense(mut commands: Commands<Sky>) {
    commands.spawn((DROP, Position(vec2(0.0, CLOUD_HEIGHT))));
}

fn collect(
    mut landings: EventReader<Landed>,
    mut gauge: ResMut<Gauge>,
    mut commands: Commands<Sky>,
) {
    for landing in landings.read() {
        gauge.drops += 1;
        gauge.top_speed = gauge.top_speed.max(landing.speed);
        commands.despawn(landing.body);
    }
}

fn rain(steps: u32) -> Result<Sky, ScheduleError> {
    let mut tick = Schedule::new("tick");
    physics::install(&mut tick);
    tick.add(condense);
    tick.phase(Phase::Last).add(collect);

    let mut sky = Sky::new();
    (0..steps).try_for_each(|_| tick.run(&mut sky))?;
    Ok(sky)
}

fn main() -> Result<(), ScheduleError> {
    let sky = rain(600)?;
    let Gauge { drops, top_speed } = sky.resource();
    println!("{drops} drops have landed, at up to {top_speed:.1} m/s");
    println!("{:.3} kg of water is in the air", sky.resource::<TotalMass>().0);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_land_at_their_terminal_speed() {
        // In a vacuum it would be 34 m/s.
        let speed = rain(600).unwrap().resource::<Gauge>().top_speed;
        assert!((speed - 9.81).abs() < 0.05, "{speed}");
    }

    #[test]
    fn the_hooks_weigh_the_drops_that_have_not_landed() {
        let sky = rain(600).unwrap();
        let landed = sky.resource::<Gauge>().drops;
        assert!(landed > 0);
        let expected = f64::from(600 - landed) * f64::from(DROP.mass);
        assert!((sky.resource::<TotalMass>().0 - expected).abs() < 1e-9);
    }
}
