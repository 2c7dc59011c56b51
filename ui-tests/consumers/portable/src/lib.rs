//! Sparks that fly, heat up and split. It uses all that might depend on the platform: floats in the
//! tuned loop, reused ids, sparse order, a tree, a group, and the positions of readers.
#![no_std]
#![forbid(unsafe_code)]

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Serialize, Deserialize)]
struct Position(f32);
#[derive(Component, Serialize, Deserialize)]
struct Velocity(f32);
#[derive(Component, Serialize, Deserialize)]
#[component(sparse, track)]
struct Heat(f64);

/// A sum that depends on the order in which it is taken.
#[derive(Default, Serialize, Deserialize)]
struct Energy(f64);
#[derive(Serialize, Deserialize)]
struct Burst(Entity);

struct Family;

world! {
    #[world(serde)]
    struct Sparks {
        components { Position, Velocity, Heat, Tree<Family>, Group<Family> }
        resources { Energy }
        events { Burst }
    }
}

fn fly(mut sparks: Query<(&mut Position, &mut Velocity)>) {
    sparks.for_each(|(position, velocity)| {
        velocity.0 -= position.0 / 7.3;
        position.0 += velocity.0 * 0.11;
    });
}

fn heat(sparks: Query<(Entity, &Position)>, mut heats: Edit<Heat>, mut bursts: EventWriter<Burst>) {
    for (spark, position) in sparks.iter().filter(|(_, position)| position.0 > 1.0) {
        let mut heat = heats.get_or_insert_with(spark, || Heat(0.0)).expect("it is alive");
        heat.0 += f64::from(position.0) / 3.0;
        if heat.0 > 25.0 {
            bursts.send(Burst(spark));
        }
    }
}

fn split(mut bursts: EventReader<Burst>, tree: TreeRef<Family>, mut commands: Commands<Sparks>) {
    for &Burst(spark) in bursts.read() {
        let generations = tree.ancestors(spark).count();
        if generations == 2 {
            commands.despawn(spark);
            continue;
        }
        commands.remove::<Heat>(spark);
        let child = commands.spawn((Position(0.3), Velocity(4.7 + generations as f32)));
        commands.append::<Family>(spark, child);
        commands.merge::<Family>(spark, child);
    }
}

fn measure(hot: Query<&Heat, Changed<Heat>>, mut cooled: Removed<Heat>, mut sum: ResMut<Energy>) {
    hot.for_each(|heat| sum.0 = sum.0 * 0.999 + heat.0);
    cooled.read().for_each(|spark| sum.0 -= spark.to_bits() as f64 / 1e9);
}

/// The checksum of the world after this many ticks.
pub fn checksum_after(ticks: u32) -> u64 {
    let mut world = Sparks::new();
    world.spawn_batch((0..300).map(|i| (Position(i as f32 / 37.0), Velocity(1.0))));
    let mut tick = Schedule::new("tick");
    tick.add(fly).add(heat).add(split).add(measure);
    for _ in 0..ticks {
        tick.run(&mut world).expect("no system fails");
    }
    assert!(world.tree::<Family>().roots().count() > 0, "no spark has split");
    ecs::checksum(&world).expect("every entry serialises")
}
