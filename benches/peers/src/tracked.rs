//! Writing a tracked component, beside bevy_ecs, which tracks every component.
//!
//! The changes are read before each pass, untimed, so that each pass has to record its own. The
//! checksum covers the values and the number of changes that the last pass recorded.

use harness::{Contender, Row};
use scenarios::{LARGE, SMALL};

pub fn rows() -> [Row; 2] {
    [
        row("tracked/write_10k", "Add a velocity to 10,000 tracked positions", SMALL),
        row("tracked/write_1m", "Add a velocity to 1,000,000 tracked positions", LARGE).rounds(15),
    ]
}

fn row(name: &str, about: &str, count: usize) -> Row {
    let contenders = [
        Contender::new("ecs", move || ours::case(count)),
        #[cfg(feature = "all-peers")]
        Contender::new("bevy_ecs", move || theirs::case(count, theirs::for_each)),
        #[cfg(feature = "all-peers")]
        Contender::new("bevy_ecs, slices", move || theirs::case(count, theirs::slices)).aside(),
    ];
    let row = Row::new(name, about, contenders);
    if cfg!(feature = "all-peers") { row.at_most(1.0) } else { row }
}

mod ours {
    use ecs::prelude::*;
    use harness::{Case, with_reset};
    use scenarios::ours::Velocity;
    use scenarios::{Value, Vec3};

    #[derive(Component)]
    #[component(track)]
    struct Position(Vec3);

    world! { struct Tracking { components { Position, Velocity } } }

    pub fn case(count: usize) -> Case {
        let mut world = Tracking::new();
        world.spawn_batch((0..count).map(|i| (Position(Vec3::of(i)), Velocity::of(i))));
        let write = |world: &mut Tracking| {
            world.query_mut::<(&mut Position, &Velocity)>().for_each(|(mut p, v)| p.0 += v.0);
        };
        let checksum = |world: &mut Tracking| {
            let marks: f64 = world.query::<&Position>().iter().map(|p| p.0.mark()).sum();
            marks + read_changes(world) as f64
        };
        with_reset(world, |world| _ = read_changes(world), write, checksum)
    }

    fn read_changes(world: &mut Tracking) -> usize {
        world.run_as("reader", |changed: Query<Entity, Changed<Position>>| changed.count())
    }
}

#[cfg(feature = "all-peers")]
mod theirs {
    use crate::bevy::{Position, Velocity};
    use bevy_ecs::prelude::*;
    use harness::{Case, with_reset};

    type Moving = QueryState<(&'static mut Position, &'static Velocity)>;

    pub fn case(count: usize, write: fn(&mut World, &mut Moving)) -> Case {
        let mut world = World::new();
        world.spawn_batch((0..count).map(|i| (Position::of(i), Velocity::of(i))));
        let moving = world.query();
        let checksum = |(world, _): &mut (World, Moving)| {
            let marks: f64 = world.query::<&Position>().iter(world).map(Position::mark).sum();
            marks + read_changes(world) as f64
        };
        with_reset(
            (world, moving),
            |(world, _)| _ = read_changes(world),
            move |(world, moving)| write(world, moving),
            checksum,
        )
    }

    fn read_changes(world: &mut World) -> usize {
        let changed = world.query_filtered::<Entity, Changed<Position>>().iter(world).count();
        world.clear_trackers();
        changed
    }

    pub fn for_each(world: &mut World, moving: &mut Moving) {
        moving.iter_mut(world).for_each(|(mut p, v)| p.0 += v.0);
    }

    /// This marks a whole table as changed, whatever the loop goes on to write.
    pub fn slices(world: &mut World, moving: &mut Moving) {
        for (mut positions, velocities) in moving.query_mut(world).contiguous_iter_inner().unwrap()
        {
            crate::bevy::integrate_columns(&mut positions, velocities);
        }
    }
}
