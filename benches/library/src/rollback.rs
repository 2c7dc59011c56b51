//! `clone_from` against `memcpy` when every block has to be copied, on the world of the `frame` scenario.

use ecs::World;
use harness::{Contender, Row, steady};
use scenarios::ours::{Burning, Health, Ours, Position, Transform, Velocity};
use scenarios::{Frames, LARGE};

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (size, count, population) in [("30k", "30,000", 30_000), ("1m", "1,000,000", LARGE)] {
        for (state, history, age, is_related) in [
            ("fresh", "as spawned, every value written", 0, true),
            ("churned", "after 200 frames, every value written", 200, true),
            ("unrelated", "after 200 frames, from a world that was made apart", 200, false),
        ] {
            let world = move || Frames::<Ours>::aged(population, age).world;
            let cloning = Contender::new("clone_from", move || {
                let run = |(copy, sources): &mut (Ours, [Box<Ours>; 2])| {
                    sources.swap(0, 1);
                    copy.clone_from(&sources[0]);
                };
                let first = world();
                let second = if is_related { written(first.clone()) } else { world() };
                let state = (Ours::new(), [first, second].map(Box::new));
                steady(state, run, |(copy, sources)| f64::from(*copy == *sources[0]))
            });
            let contenders = [
                cloning.expecting(1),
                copying("bytes in use", move || bytes_in_use(world())),
                copying("values alone", move || bytes_of_values(&world())).aside(),
            ];
            let about = format!("{count} entities, {history}");
            rows.push(Row::new(format!("rollback/{state}_{size}"), about, contenders).at_most(1.2));
        }
    }
    rows
}

/// To borrow a value mutably counts as writing it.
fn written(mut world: Ours) -> Ours {
    macro_rules! borrow {
        ($($c:ident)*) => { $(world.query_mut::<&mut $c>().for_each(|value| _ = std::hint::black_box(value));)* };
    }
    borrow!(Position Velocity Health Transform Burning);
    world
}

fn copying(name: &str, bytes: impl Fn() -> usize + 'static) -> Contender {
    let make = move || {
        let sources = [(); 2].map(|()| vec![1_u8; bytes()]);
        let run = |(copy, sources): &mut (Vec<u8>, [Vec<u8>; 2])| {
            sources.swap(0, 1);
            copy.copy_from_slice(&sources[0]);
        };
        steady((vec![0; sources[0].len()], sources), run, |(copy, sources)| {
            f64::from(*copy == sources[1])
        })
    };
    Contender::new(name, make).expecting(1)
}

/// All that the world holds but spare capacity: values, holes in pages, masks and generations.
fn bytes_in_use(mut world: Ours) -> usize {
    world.shrink_to_fit();
    world.memory().total()
}

fn bytes_of_values(world: &Ours) -> usize {
    macro_rules! bytes {
        ($($c:ident)*) => { 0 $(+ world.query::<&$c>().count() * size_of::<$c>())* };
    }
    bytes!(Position Velocity Health Transform Burning)
}
