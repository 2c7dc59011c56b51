//! `spawn_batch`, also with iterators that lie or panic.

use crate::ledger;
use ecs::prelude::*;

#[derive(Component, PartialEq, Debug)]
struct Label(String);

/// Claims to have exactly `claimed` items, whatever it has.
struct Liar<I> {
    items: I,
    claimed: usize,
}

impl<I: Iterator> Iterator for Liar<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.items.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.claimed, Some(self.claimed))
    }
}

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Label } } }

    fn bundle(n: u32) -> (C, Label) {
        (C::new(n), Label(n.to_string()))
    }

    /// The world holds the first `count` bundles, whole, and nothing else.
    fn assert_complete(world: &Game, count: u32) {
        let mut numbers = Vec::new();
        for (c, label) in world.query::<(&C, &Label)>() {
            let n = label.0.parse().unwrap();
            assert_eq!(*c, C::new(n));
            numbers.push(n);
        }
        numbers.sort_unstable();
        assert_eq!(numbers, Vec::from_iter(0..count));
        assert_eq!(world.len(), numbers.len());
    }

    #[test]
    fn a_batch_is_spawned_whether_or_not_its_ids_are_read() {
        for count in [0, 1, 63, 64, 65, 200] {
            let mut world = Game::new();
            assert_eq!(world.spawn_batch((0..count).map(bundle)).len(), count as usize);
            assert_complete(&world, count);
        }
    }

    #[test]
    fn a_batch_gives_the_ids_that_single_spawns_would_among_holes() {
        let with_holes = || {
            let mut world = Game::new();
            for gap in [7, 2, 1, 3] {
                let ids: Vec<_> = (0..150).map(|n| world.spawn(bundle(n))).collect();
                let doomed = ids.chunks(5).step_by(gap).flatten().take(100);
                doomed.for_each(|&e| world.despawn(e).unwrap());
            }
            world
        };
        let (mut batched, mut single) = (with_holes(), with_holes());
        let ids: Vec<_> = batched.spawn_batch((0..300).map(bundle)).collect();
        assert_eq!(ids, Vec::from_iter((0..300).map(|n| single.spawn(bundle(n)))));
        assert_eq!(batched.spawn(bundle(0)), single.spawn(bundle(0)));
        for (n, e) in (0..).zip(ids) {
            let (c, label) = bundle(n);
            assert_eq!(batched.query::<(&C, &Label)>().get(e), Some((&c, &label)));
        }
    }

    #[test]
    fn a_wrong_length_is_harmless() {
        for claimed in [0, 1, 99, 101, 10_000, usize::MAX] {
            let mut world = Game::new();
            let ids = world.spawn_batch(Liar { items: (0..100).map(bundle), claimed });
            assert_eq!(ids.count(), 100);
            assert_complete(&world, 100);
        }
    }

    #[test]
    fn a_batch_ends_at_the_first_none() {
        for end in [0, 1, 64, 70] {
            let mut world = Game::new();
            let mut resuming = (0..200).map(|n| (n != end).then(|| bundle(n)));
            world.spawn_batch(std::iter::from_fn(|| resuming.next().flatten()));
            assert_complete(&world, end);
        }
    }

    #[test]
    fn a_panic_in_the_iterator_leaves_whole_entities() {
        for spawned in [0, 1, 30, 63, 64, 65] {
            let mut world = Game::new();
            let bundles = (0..100).inspect(|_| ledger::fuse()).map(bundle);
            ledger::panicking_after(spawned as usize, || world.spawn_batch(bundles));
            assert_complete(&world, spawned);
            world.spawn_batch((spawned..100).map(bundle));
            assert_complete(&world, 100);
        }
    }
);
