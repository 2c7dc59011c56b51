//! Islands, as a physics engine has them: bodies that touch, directly or through others, form a
//! group, which may sleep only when all of its members are still.

use ecs::ScheduleError;
use ecs::prelude::*;

/// Marks the grouping.
struct Island;

/// A disc of diameter 1.
#[derive(Component)]
struct Body {
    x: f32,
    y: f32,
}

#[derive(Component)]
struct Moving;

#[derive(Component)]
struct Asleep;

world! {
    struct Table {
        components { Body, Moving, Asleep, Group<Island> }
    }
}

/// Takes the islands apart and joins them up again, since a lost contact may have split one.
fn connect(mut bodies: Query<(Entity, &Body)>, mut commands: Commands<Table>) {
    bodies.for_each(|(body, _)| commands.leave::<Island>(body));
    // An engine with many bodies would take the pairs from its broad phase.
    bodies.for_each_pair(|(a, first), (b, second)| {
        if (first.x - second.x).hypot(first.y - second.y) <= 1.0 {
            commands.merge::<Island>(a, b);
        }
    });
}

/// Puts every body to sleep, and then wakes the island of each one that moves.
fn rest(
    bodies: Query<Entity, With<Body>>,
    movers: Query<Entity, With<Moving>>,
    islands: GroupsRef<Island>,
    mut asleep: Edit<Asleep>,
) -> Result<(), NoSuchEntity> {
    bodies.iter().try_for_each(|body| asleep.insert(body, Asleep))?;
    for mover in &movers {
        if asleep.contains(mover) {
            islands.members(mover).for_each(|member| _ = asleep.remove(member));
        }
    }
    Ok(())
}

fn schedule() -> Schedule<Table> {
    let mut tick = Schedule::new("tick");
    tick.add(connect).add(rest);
    tick
}

/// The members of each island, in order of id.
fn islands(table: &Table) -> Vec<Vec<Entity>> {
    let groups = table.groups::<Island>();
    let mut islands: Vec<Vec<Entity>> = Vec::new();
    for body in table.query_filtered::<Entity, With<Body>>() {
        if !islands.iter().any(|island| groups.together(island[0], body)) {
            islands.push(groups.members(body).collect());
        }
    }
    islands.iter_mut().for_each(|island| island.sort());
    islands.sort();
    islands
}

fn main() -> Result<(), ScheduleError> {
    let mut table = Table::new();
    table.spawn((Body { x: 0.0, y: 0.0 }, Moving));
    let still = [(0.9, 0.0), (1.4, 0.8), (5.0, 0.0), (5.0, 0.9), (9.0, 9.0)];
    table.spawn_batch(still.map(|(x, y)| Body { x, y }));

    schedule().run(&mut table)?;
    for island in islands(&table) {
        let state = if table.has::<Asleep>(island[0]) { "asleep" } else { "awake" };
        println!("{island:?} is {state}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Five bodies in a row, each touching the next.
    fn row() -> (Table, [Entity; 5]) {
        let mut table = Table::new();
        let bodies = [0.0, 0.9, 1.8, 2.7, 3.6].map(|x| table.spawn(Body { x, y: 0.0 }));
        (table, bodies)
    }

    #[test]
    fn islands_split_and_join_as_contacts_change() {
        let ((mut table, [a, b, c, d, e]), mut tick) = (row(), schedule());
        tick.run(&mut table).unwrap();
        assert_eq!(islands(&table), [[a, b, c, d, e]]);

        table.insert(c, Body { x: 1.8, y: 5.0 }).unwrap();
        tick.run(&mut table).unwrap();
        assert_eq!(islands(&table), [vec![a, b], vec![c], vec![d, e]]);

        table.insert(c, Body { x: 4.5, y: 0.0 }).unwrap();
        tick.run(&mut table).unwrap();
        assert_eq!(islands(&table), [vec![a, b], vec![c, d, e]]);
    }

    #[test]
    fn one_moving_body_keeps_its_whole_island_awake() {
        let ((mut table, bodies), mut tick) = (row(), schedule());
        let asleep = |table: &Table| bodies.map(|body| table.has::<Asleep>(body));
        table.insert(bodies[0], Moving).unwrap();
        tick.run(&mut table).unwrap();
        assert_eq!(asleep(&table), [false; 5]);

        table.despawn(bodies[2]).unwrap();
        tick.run(&mut table).unwrap();
        assert_eq!(asleep(&table), [false, false, false, true, true]);
    }
}
