//! Every way of iterating gives the same items in the same order.

use ecs::prelude::*;

#[derive(Component, PartialEq, Debug)]
struct Number(u32);

#[derive(Component)]
#[component(sparse)]
struct Rare(u32);

/// A full block, a prefix, scattered lanes, an empty block, the two end lanes, a suffix, and, past
/// the first word of the summary, a full block and a prefix of one.
fn is_chosen(n: u32) -> bool {
    match (n / 64, n % 64) {
        (0 | 65, _) => true,
        (1, lane) => lane < 20,
        (2, lane) => lane % 3 != 0,
        (4, lane) => lane == 0 || lane == 63,
        (5, lane) => lane > 40,
        (66, lane) => lane == 0,
        _ => false,
    }
}

const COUNT: u32 = 67 * 64;

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Number, Rare } } }

    /// Returns the matches of `&C` too, in the order in which `next` gives them.
    fn patchwork() -> (Game, Vec<(Entity, u32)>) {
        let mut world = Game::new();
        let ids: Vec<_> = world.spawn_batch((0..COUNT).map(Number)).collect();
        // Two passes, so that a sparse column is partly in the order of the slots and partly not.
        for early in [true, false] {
            for n in (0..COUNT).filter(|&n| is_chosen(n) && (n % 10 == 9) == early) {
                world.insert(ids[n as usize], C::new(n)).unwrap();
            }
        }
        (0..200).filter(|n| n % 8 < 3).for_each(|n| world.insert(ids[n], Rare(n as u32)).unwrap());
        let mut order = Vec::new();
        for (e, c, number) in world.query::<(Entity, &C, &Number)>() {
            assert_eq!(*c, C::new(number.0));
            order.push((e, c.number()));
        }
        assert_eq!(order.len(), (0..COUNT).filter(|&n| is_chosen(n)).count());
        (world, order)
    }

    fn row((e, c): (Entity, impl std::ops::Deref<Target = C>)) -> (Entity, u32) {
        (e, c.number())
    }

    /// Collects by `next` alone.
    fn stepped<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = items.into_iter();
        std::iter::from_fn(|| items.next()).collect()
    }

    /// Collects by `fold` alone.
    fn folded<T>(items: impl Iterator<Item = T>) -> Vec<T> {
        let mut all = Vec::new();
        items.for_each(|item| all.push(item));
        all
    }

    #[test]
    fn every_way_of_iterating_has_the_same_order() {
        let (mut world, order) = patchwork();
        let mut query = world.query_mut::<(Entity, &mut C)>();
        assert_eq!(stepped(query.iter().map(row)), order);
        assert_eq!(folded(query.iter().map(row)), order);
        assert_eq!(stepped(query.iter_mut().map(row)), order);
        assert_eq!(folded(query.iter_mut().map(row)), order);
        assert_eq!(stepped((&query).into_iter().map(row)), order);
        assert_eq!(stepped((&mut query).into_iter().map(row)), order);
        assert_eq!(stepped(query.as_read_only().into_iter().map(row)), order);
        let slices = query.iter_mut().slices().flat_map(|(ids, values)| ids.zip(values));
        assert_eq!(stepped(slices.map(row)), order);
        let mut visited = Vec::new();
        query.for_each(|item| visited.push(row(item)));
        assert_eq!(visited, order);
        assert_eq!(stepped(query.into_iter().map(row)), order);

        let mut edit = world.split::<Edit<C>>();
        assert_eq!(stepped(edit.iter().map(row)), order);
        assert_eq!(folded(edit.iter_mut().map(row)), order);
        assert_eq!(stepped(edit.drain().map(|(e, c)| (e, c.number()))), order);
    }

    #[test]
    fn an_iterator_agrees_with_stepping_wherever_it_has_got_to() {
        let (world, order) = patchwork();
        let mut items = world.query::<(Entity, &C)>().iter();
        for taken in 0..=order.len() {
            let (rest, (low, high)) = (&order[taken..], items.size_hint());
            assert!(low <= rest.len() && high.is_none_or(|high| high >= rest.len()));
            assert_eq!(items.clone().count(), rest.len());
            assert_eq!(folded(items.clone().map(row)), rest);
            let slices = items.clone().slices().flat_map(|(ids, values)| ids.zip(values));
            assert_eq!(stepped(slices.map(row)), rest);
            assert_eq!(items.next().map(row), rest.first().copied());
        }
        assert!(items.next().is_none());
    }

    #[test]
    fn mutable_items_can_all_be_held_at_once() {
        let (mut world, order) = patchwork();
        let held = stepped(world.query_mut::<&mut C>());
        (0..).zip(held).for_each(|(n, c)| C::set(c, n));
        let numbers = order.iter().map(|&(e, _)| world.get::<C>(e).unwrap().number());
        assert_eq!(stepped(numbers), C::numbers(0..order.len() as u32));
    }

    #[test]
    fn the_slices_of_a_run_line_up() {
        let (mut world, order) = patchwork();
        let mut query = world.query_mut::<(Entity, &mut C, &Number, Option<&Rare>)>();
        for (ids, values, numbers, rare) in query.iter_mut().slices() {
            assert!((1..=64).contains(&ids.len()));
            assert_eq!([values.len(), numbers.len()], [ids.len(); 2]);
            assert!(rare.is_none_or(|rare| rare.len() == ids.len()));
            for (i, (c, &Number(n))) in values.iter_mut().zip(numbers).enumerate() {
                assert_eq!(rare.map(|rare| rare[i].0), (n < 200 && n % 8 < 3).then_some(n));
                C::set(c, n + 1);
            }
        }
        let all = world.query::<(&C, &Number)>().iter();
        assert_eq!(all.filter(|(c, number)| **c == C::new(number.0 + 1)).count(), order.len());
    }

    #[test]
    fn an_empty_world_gives_nothing() {
        let mut world = Game::new();
        world.query_mut::<&mut C>().for_each(|_| unreachable!());
        let query = world.query::<(Entity, Option<&C>)>();
        assert_eq!((query.count(), query.iter().size_hint()), (0, (0, Some(0))));
        assert!(query.iter().next().is_none() && query.iter().slices().next().is_none());
    }
);

#[test]
fn a_partly_filled_block_of_any_length_is_folded_in_order() {
    world! { struct Game { components { Number } } }

    let mut world = Game::new();
    for len in 0..=64 {
        let mut seen = Vec::new();
        world.query::<&Number>().for_each(|number| seen.push(number.0));
        assert_eq!(seen, Vec::from_iter(0..len));
        world.spawn(Number(len));
    }
}

/// Each block has its own mixture of the three optional components: on all its entities, on none,
/// or on some. The last block is not full.
#[test]
fn options_are_right_in_every_mixture() {
    #[derive(Component)]
    struct Extra<const N: usize>(u32);
    world! { struct Game { components { Number, Extra<0>, Extra<1>, Rare } } }

    let has = |n: u32, term: u32| {
        [true, false, n.is_multiple_of(3)][(n / 64 / 3_u32.pow(term) % 3) as usize]
    };
    let expected = |n: u32| [0, 1, 2].map(|term| has(n, term).then_some(n + term));
    let mut world = Game::new();
    for (n, e) in (0..).zip(world.spawn_batch((0..28 * 64 - 5).map(Number))) {
        let [a, b, c] = expected(n);
        a.into_iter().for_each(|a| world.insert(e, Extra::<0>(a)).unwrap());
        b.into_iter().for_each(|b| world.insert(e, Extra::<1>(b)).unwrap());
        c.into_iter().for_each(|c| world.insert(e, Rare(c)).unwrap());
    }
    type Two<'a> = (Option<&'a mut Extra<0>>, &'a Number, Option<&'a Extra<1>>);
    let two = world.query_mut::<Two>().into_iter().fold(0, |count, (a, n, b)| {
        assert_eq!([a.map(|a| a.0), b.map(|b| b.0)], expected(n.0)[..2]);
        count + 1
    });
    assert_eq!(two, world.len());
    world.query_mut::<(Two, Option<&Rare>)>().for_each(|((a, n, b), c)| {
        assert_eq!([a.map(|a| a.0), b.map(|b| b.0), c.map(|c| c.0)], expected(n.0));
    });
    world.query::<(&Number, Option<(&Extra<0>, Option<&Rare>)>)>().for_each(|(n, nested)| {
        let [a, _, c] = expected(n.0);
        assert_eq!(nested.map(|(a, c)| (a.0, c.map(|c| c.0))), a.map(|a| (a, c)));
    });
}

#[derive(Component, Clone)]
struct Position([f32; 3]);

#[derive(Component, Clone)]
struct Velocity([f32; 3]);

world! { #[derive(Clone)] struct Space { components { Position, Velocity } } }

/// It rounds differently if it is fused or reordered.
fn integrate((position, velocity): (&mut Position, &Velocity)) {
    for (p, v) in position.0.iter_mut().zip(velocity.0) {
        *p = (*p * 0.999 + v * 0.016) / (v * v + 1.0).sqrt() + *p;
    }
}

/// `for_each` and `fold` run the baseline loop in a debug build, and the AVX2 one, where the
/// processor has it, in a release build. `.ci/run` also compares the two loops with each other.
#[test]
fn the_tuned_loop_gives_the_same_float_bits_as_a_for_loop() {
    let mut tuned = Space::new();
    for n in 0..COUNT {
        let x = n as f32;
        let e = tuned.spawn(Position([x / 7.0, -1.0 / (x + 3.0), x * 1e-40]));
        if is_chosen(n) {
            tuned.insert(e, Velocity([x.sqrt(), 1e6 / (x + 1.0), 1e-39])).unwrap();
        }
    }
    let mut plain = tuned.clone();
    for _ in 0..20 {
        tuned.query_mut::<(&mut Position, &Velocity)>().for_each(integrate);
        for item in plain.query_mut::<(&mut Position, &Velocity)>() {
            integrate(item);
        }
    }
    let mut sum = 0.0_f32;
    for (a, b) in tuned.query::<&Position>().iter().zip(plain.query::<&Position>()) {
        assert_eq!(a.0.map(f32::to_bits), b.0.map(f32::to_bits));
        sum += b.0[0];
    }
    let folded = tuned.query::<&Position>().iter().fold(0.0_f32, |sum, p| sum + p.0[0]);
    assert!(sum.is_finite());
    assert_eq!(folded.to_bits(), sum.to_bits());
}
