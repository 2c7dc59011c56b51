//! Making a delta against copying the same columns, and applying it against making its changes by hand.

use ecs::prelude::*;
use harness::{Contender, Row, steady, with_reset};
use scenarios::{LARGE, Rng};

#[derive(Component, Clone, Copy, PartialEq)]
struct Position([f32; 3]);
#[derive(Component, Clone, Copy, PartialEq)]
struct Velocity([f32; 3]);

// It has only the listed columns, so its `clone_from` copies just those and the ids.
world! {
    #[derive(Clone)]
    struct Field { components { Position, Velocity } }
}

type Listed = (Position, Velocity);

const CHANGED: usize = LARGE / 100;

/// What has happened to 1% of the entities between the two worlds.
#[derive(Clone, Copy)]
enum History {
    Written,
    /// A third of them were written, a third despawned, and a third are new.
    Churned,
    /// Half were written and half despawned, and compaction has moved others into the holes.
    Compacted,
}

fn before_and_after(history: History) -> (Field, Field) {
    let mut before = Field::new();
    let all = before.spawn_batch((0..LARGE).map(|_| (Position([0.0; 3]), Velocity([1.0; 3]))));
    let (mut all, mut after, mut rng) = (Vec::from_iter(all), before.clone(), Rng(5));
    let [written, despawned, spawned] = match history {
        History::Written => [CHANGED, 0, 0],
        History::Churned => [CHANGED / 3; 3],
        History::Compacted => [CHANGED / 2, CHANGED / 2, 0],
    };
    for e in rng.take(&mut all, written) {
        after.insert(e, Position([1.0; 3])).unwrap();
    }
    rng.take(&mut all, despawned).into_iter().for_each(|e| after.despawn(e).unwrap());
    after.spawn_batch((0..spawned).map(|_| (Position([1.0; 3]), Velocity([1.0; 3]))));
    if let History::Compacted = history {
        after.compact();
    }
    (before, after)
}

/// The number of positions that have been written or spawned, and of the entities that are gone.
fn count_changes(world: &Field) -> f64 {
    let written = world.query::<&Position>().iter().filter(|at| at.0[0] == 1.0).count();
    (written + LARGE - world.len()) as f64
}

pub fn rows() -> Vec<Row> {
    vec![
        making("deltas/written", "1% have another position", History::Written),
        making("deltas/churned", "1% were written, despawned or spawned", History::Churned),
        making(
            "deltas/compacted",
            "1% were written or despawned, and the holes filled",
            History::Compacted,
        ),
        applying("deltas/apply_written", "Apply the first", History::Written),
        applying("deltas/apply_churned", "Apply the second", History::Churned),
    ]
}

fn making(name: &str, about: &str, history: History) -> Row {
    let delta = Contender::new("`delta`", move || {
        let (before, after) = before_and_after(history);
        let compare = move |found: &mut usize| {
            let delta = after.delta::<Listed>(&before);
            *found =
                delta.changed::<Position>().len() + delta.despawned().len() - delta.spawned().len();
        };
        steady(0, compare, |&mut found| found as f64)
    });
    let copy = Contender::new("`clone_from`", move || {
        let (before, after) = before_and_after(history);
        let reset = move |copy: &mut Field| copy.clone_from(&before);
        with_reset(
            Field::new(),
            reset,
            move |copy| copy.clone_from(&after),
            |copy| count_changes(copy),
        )
    });
    Row::new(name, about, [delta, copy]).at_most(2.0).rounds(15)
}

/// A replica of the earlier world, and the delta that is yet to be applied to it.
struct Replica {
    world: Field,
    ids: EntityMap,
    /// The map of one who works by hand: the replica's id for each index of the source.
    by_index: Vec<Entity>,
    delta: Option<Delta<Field>>,
}

fn applying(name: &str, about: &str, history: History) -> Row {
    let case = move |run: fn(&mut Replica)| {
        let (before, after) = before_and_after(history);
        let (mut start, mut ids) = (Field::new(), EntityMap::new());
        start.apply(before.delta::<Listed>(&Field::new()), &mut ids).unwrap();
        let delta = after.delta::<Listed>(&before);
        // Changing the replica and changing it back leaves it with memory of its own, as one in use has.
        let undo = before.delta::<Listed>(&after);
        let reset = move |replica: &mut Replica| {
            replica.world.clone_from(&start);
            replica.ids.clone_from(&ids);
            replica.world.apply(delta.clone(), &mut replica.ids).unwrap();
            replica.world.apply(undo.clone(), &mut replica.ids).unwrap();
            replica.ids.iter().for_each(|(old, new)| replica.by_index[old.index() as usize] = new);
            replica.delta = Some(delta.clone());
        };
        let by_index = vec![Entity::PLACEHOLDER; LARGE + CHANGED];
        let replica = Replica { world: Field::new(), ids: EntityMap::new(), by_index, delta: None };
        with_reset(replica, reset, run, |replica| count_changes(&replica.world))
    };
    let apply = move || {
        case(|Replica { world, ids, delta, .. }| world.apply(delta.take().unwrap(), ids).unwrap())
    };
    // It knows that only the new entities have a new velocity, and checks nothing beforehand.
    let by_hand = move || {
        case(|Replica { world, by_index, delta, .. }| {
            let (delta, index) = (delta.take().unwrap(), |id: Entity| id.index() as usize);
            delta.despawned().for_each(|id| world.despawn(by_index[index(id)]).unwrap());
            for (id, &velocity) in delta.changed::<Velocity>() {
                by_index[index(id)] = world.spawn((Position([0.0; 3]), velocity));
            }
            for (id, &at) in delta.changed::<Position>() {
                world.insert(by_index[index(id)], at).unwrap();
            }
        })
    };
    Row::new(name, about, [Contender::new("`apply`", apply), Contender::new("by hand", by_hand)])
        .at_most(2.0)
        .rounds(15)
}
