//! After any operations, a delta makes the replica equal the source.

use super::*;
use crate::saving::formats::Format;
use ecs::AlsoDisabled;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Step = (u8, usize, usize);

/// A dead id or a cycle is refused, which is as good a step as any.
fn change(world: &mut Game, (verb, a, b): Step) {
    let mut all = Vec::from_iter(world.query_filtered::<Entity, AlsoDisabled>());
    all.push(Entity::PLACEHOLDER);
    let (n, [a, b]) = (b as u32, [a, b].map(|pick| all[pick % all.len()]));
    match verb {
        0..4 => _ = world.spawn((n.is_multiple_of(2).then_some(Hp(1)), Aim { at: a })),
        4 => _ = world.despawn(a),
        5 => _ = world.insert(a, (Hp(n.into()), Name(n.to_string()))),
        6 => _ = world.insert(a, (Idle, Aim { at: b })),
        7 => _ = world.insert(a, Lit(n)),
        8 => _ = world.remove_bundle::<(Hp, Aim, Idle)>(a),
        9..12 => _ = world.tree_mut::<Scene>().append(b, a),
        12..15 => _ = world.tree_mut::<Scene>().insert_before(b, a),
        15 => _ = world.tree_mut::<Scene>().detach(a),
        16 | 17 => _ = world.groups_mut::<Squad>().merge(a, b),
        18 => world.groups_mut::<Squad>().leave(a),
        19..23 => _ = world.relation_mut::<Knows>().link(a, all[n as usize % 3 % all.len()]),
        23 => _ = world.relation_mut::<Knows>().unlink(a, all[n as usize % 3 % all.len()]),
        24 => _ = world.relation_mut::<Afflicts>().link(a, b),
        25 => _ = world.remove_bundle::<Links>(a),
        26 => _ = if n.is_multiple_of(2) { world.disable(a) } else { world.enable(a) },
        27 => world.resource_mut::<Leader>().0 = Some(a),
        _ => (0..n % 17).for_each(|_| world.compact()),
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_replica_follows_through_rollbacks_and_changes_of_view(
        steps in vec((0..39_u8, 0..100_usize, 0..100_usize), 0..600),
    ) {
        let mut s = Synced::new();
        let mut saved = s.server.clone();
        for step @ (verb, a, b) in steps {
            let pick = s.server.query_filtered::<Entity, AlsoDisabled>().iter().nth(a % 12);
            match verb {
                29 | 30 => pick.into_iter().for_each(|e| s.server.insert(e, Hidden).unwrap()),
                31..34 => pick.into_iter().for_each(|e| _ = s.server.remove::<Hidden>(e)),
                34 => saved.clone_from(&s.server),
                35 => s.server.clone_from(&saved),
                36 => s.replica.compact(),
                37 | 38 => {
                    let delta = Format::ALL[b % Format::ALL.len()].convert(&s.delta());
                    s.replica.apply(delta, &mut s.ids).unwrap();
                    assert_mirrors(&s.server, &s.replica, &s.ids);
                }
                _ => change(&mut s.server, step),
            }
        }
        s.sync();
        let shown = s.server.query_filtered::<(), Shown>().count();
        prop_assert_eq!((s.ids.len(), s.replica.len()), (shown, shown + 1));
    }

    #[test]
    fn a_world_undoes_its_own_edits_in_any_mix_with_new_ones(
        edits in vec((vec((0..29_u8, 0..100_usize, 0..100_usize), 0..30), 0..3_usize), 0..20),
    ) {
        let (mut world, mut ids, mut undo) = (Game::new(), EntityMap::identity(), Vec::new());
        for (steps, undos) in edits {
            let before = world.clone();
            steps.into_iter().for_each(|step| change(&mut world, step));
            undo.push((before.delta::<Listed>(&world), before));
            for (delta, before) in std::iter::from_fn(|| undo.pop()).take(undos) {
                world.apply(delta, &mut ids).unwrap();
                assert_mirrors(&before, &world, &ids);
            }
        }
    }

    #[test]
    fn a_world_that_is_rolled_back_replays_its_deltas_and_undoes_them(
        edits in vec(vec((0..29_u8, 0..100_usize, 0..100_usize), 0..30), 2..8),
    ) {
        let mut history = vec![Game::new()];
        for steps in edits {
            let mut world = history[history.len() - 1].clone();
            steps.into_iter().for_each(|step| change(&mut world, step));
            history.push(world);
        }
        let (mut world, mut ids) = (history[1].clone(), EntityMap::identity());
        let forwards = history[1..].windows(2).map(|pair| (&pair[0], &pair[1]));
        for (from, to) in forwards.clone().chain(forwards.rev().map(|(from, to)| (to, from))) {
            world.apply(to.delta::<Listed>(from), &mut ids).unwrap();
            assert_mirrors(to, &world, &ids);
        }
    }
}
