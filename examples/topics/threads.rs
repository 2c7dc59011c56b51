//! A schedule that runs on several threads, and ends with the world that one thread gives.

use ecs::prelude::*;

#[derive(Component, Clone, PartialEq)]
struct Oak(f32);

#[derive(Component, Clone, PartialEq)]
struct Rabbit(f32);

/// The set of the systems that need not see each other's commands.
struct Nature;

world! {
    #[derive(Clone, PartialEq)]
    struct Island {
        components { Oak, Rabbit }
    }
}

fn grow(mut oaks: Query<&mut Oak>) {
    oaks.par_for_each(|oak| oak.0 += (100.0 - oak.0) * 0.05);
}

/// The parallel loop only finds the dead. Its list is in the order of a serial loop.
fn fall(oaks: Query<(Entity, &Oak)>, mut commands: Commands<Island>) {
    for dead in oaks.par_filter_map(|(entity, oak)| (oak.0 > 90.0).then_some(entity)) {
        commands.despawn(dead);
    }
}

fn breed(mut rabbits: Query<&mut Rabbit>, mut commands: Commands<Island>) {
    for rabbit in &mut rabbits {
        rabbit.0 += 0.25;
        if rabbit.0 >= 1.0 {
            rabbit.0 = 0.0;
            commands.spawn(Rabbit(0.0));
        }
    }
}

fn main() -> Result<(), ecs::ScheduleError> {
    let mut year = Schedule::new("year");
    year.add(grow);
    year.add((fall, breed)).in_set(Nature);
    year.set(Nature).defer_commands();
    println!("{}", year.describe());

    let mut serial = Island::new();
    serial.spawn_batch((0..20_000).map(|n| Oak((n % 90) as f32)));
    serial.spawn_batch((0..2_000).map(|n| Rabbit((n % 4) as f32 / 4.0)));
    let mut parallel = serial.clone();
    for _ in 0..10 {
        year.run(&mut serial)?;
        year.run_parallel(&mut parallel)?;
    }
    println!("{} entities either way", parallel.len());
    assert!(parallel == serial);
    Ok(())
}

#[test]
fn threads_give_the_serial_world() {
    main().unwrap();
}
