//! Every operation that skips what has not been written, beside one that skips nothing.
//!
//! A save goes through every value and reads no stamp, and a world that has just been loaded has no stamp in common with
//! any other. So those are the reference. `scripts/omit-stamps` shows that these tests fail if any one writer omits its stamp.

mod world;

use super::for_all;
use ecs::prelude::*;
use ecs::{AllEntries, Moment, Timeline};
use proptest::collection::vec;
use world::*;

fn bytes(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

fn load(save: &[u8]) -> Game {
    postcard::from_bytes(save).unwrap()
}

fn reload(world: &Game) -> Game {
    load(&bytes(world))
}

/// Checks a world that has just been made a copy of what was saved, also in what a save does not show.
fn check_copy(world: &Game, save: &[u8], sprites_before: &[Entity]) {
    assert!(bytes(world) == save, "the copy differs: {:?}", reload(world).diff(&load(save)));
    let loaded = load(save);
    let counts = |world: &Game| {
        Vec::from_iter(world.entries().filter(|entry| !entry.transient).map(|entry| entry.count))
    };
    assert_eq!((counts(world), world.len()), (counts(&loaded), loaded.len()));
    for key in (0..KEYS).map(Key) {
        assert!(world.index::<Key>().get(&key).eq(loaded.index::<Key>().get(&key)));
    }
    assert!(
        sprites(world).iter().eq(sprites_before.iter().filter(|&&entity| world.contains(entity)))
    );
}

fn sprites(world: &Game) -> Vec<Entity> {
    let all =
        living(world).into_iter().filter_map(|entity| Some((entity, world.get::<Sprite>(entity)?)));
    all.inspect(|(entity, sprite)| assert_eq!(*entity, sprite.0))
        .map(|(entity, _)| entity)
        .collect()
}

fn check_comparisons(a: &Game, b: &Game) {
    let (whole_a, whole_b) = (reload(a), reload(b));
    assert_eq!(a.diff(b), whole_a.diff(&whole_b));
    assert_eq!(a == b, whole_a == whole_b);
    assert!(
        bytes(&a.delta::<AllEntries>(b)) == bytes(&whole_a.delta::<AllEntries>(&whole_b)),
        "the deltas differ"
    );
    let view = |world: &Game| {
        bytes(&world.delta_filtered::<AllEntries, Without<Tag>>(if std::ptr::eq(world, a) {
            b
        } else {
            &whole_b
        }))
    };
    assert!(view(a) == view(&whole_a), "the filtered deltas differ");
    assert_eq!(a.checksum().unwrap(), whole_a.checksum().unwrap());
    assert_eq!(a.checksum().unwrap() == b.checksum().unwrap(), whole_a.diff(&whole_b).is_empty());
}

struct Worlds {
    worlds: [Game; 3],
    past: Timeline<Game>,
    saves: Vec<(Moment, Vec<u8>)>,
}

impl Worlds {
    fn new(population: u32) -> Self {
        let mut first = Game::new();
        populate(&mut first, population);
        Self {
            worlds: [first.clone(), first.clone(), first],
            past: Timeline::new(),
            saves: Vec::new(),
        }
    }

    /// Writes to the first world, and to one that has been loaded from it. The two must go on alike.
    fn write(&mut self, way: u32, picks: [usize; 2], n: u32) {
        let mut twin = reload(&self.worlds[0]);
        for world in [&mut self.worlds[0], &mut twin] {
            write(world, way, picks, n);
        }
        assert!(
            bytes(&self.worlds[0]) == bytes(&twin),
            "a loaded world went on otherwise: {:?}",
            self.worlds[0].diff(&twin)
        );
    }

    fn copy(&mut self, to: usize, from: usize) {
        let [target, source] = self.worlds.get_disjoint_mut([to, from]).unwrap();
        let before = sprites(target);
        target.clone_from(source);
        check_copy(target, &bytes(source), &before);
    }

    /// Does one of the things that skip, with the first world and another.
    fn skip(&mut self, op: u32, pick: usize) {
        let other = 1 + pick % 2;
        let moment = self.saves.get(pick % self.saves.len().max(1));
        match (op, moment) {
            (0..3, _) => self.copy(other, 0),
            (3..5, _) => self.copy(0, other),
            (5, _) => self.worlds.swap(0, other),
            (6..9, _) => check_comparisons(&self.worlds[0], &self.worlds[other]),
            (9, _) => check_comparisons(&self.worlds[other], &self.worlds[0]),
            (10..12, Some((moment, save))) => {
                let before = sprites(&self.worlds[0]);
                self.past.restore(*moment, &mut self.worlds[0]).unwrap();
                check_copy(&self.worlds[0], save, &before);
            }
            (12, Some((moment, save))) => {
                let then = self.past.view(*moment).unwrap();
                check_copy(then, save, &[]);
                check_comparisons(&self.worlds[0], then);
            }
            (13, Some(&(moment, _))) => {
                if pick.is_multiple_of(2) {
                    self.past.forget_before(moment)
                } else {
                    self.past.forget_after(moment)
                }
                self.saves.retain(|(kept, _)| {
                    *kept == moment || (*kept > moment) == pick.is_multiple_of(2)
                });
                assert!(self.past.moments().eq(self.saves.iter().map(|&(kept, _)| kept)));
            }
            (14, _) if pick.is_multiple_of(4) => self.worlds[other] = self.worlds[0].clone(),
            _ => self.saves.push((self.past.record(&self.worlds[0]), bytes(&self.worlds[0]))),
        }
    }
}

fn play(cases: u32, population: u32, steps: usize) {
    let steps = vec(
        (0..WRITES, [0..10_000_usize, 0..10_000], 0..400_u32, vec(0..17_u32, 0..3)),
        steps / 2..steps,
    );
    for_all(cases, "operations", steps, |steps| {
        let mut worlds = Worlds::new(population);
        for (way, picks, n, skips) in &steps {
            worlds.write(*way, *picks, *n);
            skips.iter().for_each(|&op| worlds.skip(op, picks[1] + op as usize));
        }
        steps.iter().map(|step| 1 + step.3.len()).sum()
    });
}

#[test]
fn what_skips_agrees_with_what_does_not() {
    play(4, 300, 150);
}

/// It has more than one group of 64 blocks, and shrinks far enough for its tables to be cut down.
#[test]
fn the_same_holds_in_a_large_world_and_once_it_has_shrunk() {
    let mut worlds = Worlds::new(4_500);
    for (round, way) in [15, 1, 19, 33, 3, 0, 26, 1].into_iter().enumerate() {
        if round == 4 {
            let doomed =
                living(&worlds.worlds[0]).into_iter().enumerate().filter(|(n, _)| n % 150 != 0);
            doomed.for_each(|(_, entity)| worlds.worlds[0].despawn(entity).unwrap());
            worlds.worlds[0].compact();
        }
        worlds.write(way, [4_400 - round, 7], 149);
        [6, 15, 0].into_iter().for_each(|op| worlds.skip(op, round));
    }
    for pick in [7, 0, 5, 2] {
        [10, 6].into_iter().for_each(|op| worlds.skip(op, pick));
    }
}

/// A random run seldom has a write all alone between two copies, which is where a missing stamp shows for certain.
#[test]
fn each_write_alone_is_seen_by_every_operation() {
    let mut worlds = Worlds::new(200);
    for round in 0..2 {
        for way in 0..WRITES {
            worlds.skip(0, 0);
            worlds.skip(15, 0);
            worlds.worlds[0].checksum().unwrap();
            worlds.write(way, [31 + round, 77], 101 + 8 * way + round as u32);
            check_comparisons(&worlds.worlds[0], &worlds.worlds[1]);
            worlds.skip(15, 0);
            let newest = worlds.saves.len() - 1;
            worlds.skip(10, newest - 1);
            worlds.skip(10, newest);
        }
    }
}

/// While no entity has moved, `clear` ends the ids of a full block all at once.
#[test]
fn the_same_holds_when_full_blocks_are_cleared() {
    let mut worlds = Worlds::new(0);
    worlds.worlds[0] = Game::new();
    worlds.worlds[0].spawn_batch([(); 128]);
    [0, 6].into_iter().for_each(|op| worlds.skip(op, 0));
    worlds.worlds[0].clear();
    [6, 15, 3, 10, 0].into_iter().for_each(|op| worlds.skip(op, 0));
}
