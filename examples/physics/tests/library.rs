use ecs::prelude::*;
use physics::{Body, Position, TotalMass, Velocity};

world! { struct Lab { include { physics::Physics } } }

fn body(mass: f32) -> Body {
    Body { mass, bounciness: 0.0 }
}

#[test]
fn the_hooks_follow_every_change_of_mass() -> Result<(), NoSuchEntity> {
    let total = |lab: &Lab| lab.resource::<TotalMass>().0;
    let mut lab = Lab::new();
    let [a, b, _] = [1.0, 2.0, 4.0].map(|mass| lab.spawn(body(mass)));
    assert_eq!(total(&lab), 7.0);
    lab.insert(a, body(8.0))?;
    assert_eq!(total(&lab), 14.0);
    lab.remove::<Body>(a);
    assert_eq!(total(&lab), 6.0);
    lab.despawn(b)?;
    assert_eq!(total(&lab), 4.0);
    lab.clear();
    assert_eq!(total(&lab), 0.0);
    Ok(())
}

#[test]
fn the_feature_alone_decides_whether_bodies_have_drag() {
    let mut lab = Lab::new();
    let stone = lab.spawn((body(1.0), Position(glam::vec2(0.0, 100.0))));
    let drag = lab.entries().find(|entry| entry.name == "Physics::Drag");
    assert_eq!(drag.map(|entry| entry.count), cfg!(feature = "drag").then_some(1));

    let mut tick = Schedule::new("tick");
    physics::install(&mut tick);
    (0..60).for_each(|_| tick.run(&mut lab).unwrap());

    // After a second the speed is g in a vacuum, and g (1 - 1/e) at a drag of 1.
    let expected = if cfg!(feature = "drag") { 9.81 * (1.0 - (-1.0_f32).exp()) } else { 9.81 };
    let speed = lab.get::<Velocity>(stone).unwrap().0.length();
    assert!((speed - expected).abs() < 0.05, "{speed} is not {expected}");
}
