//! All the features in one world, so that each meets each: storages, tracking, hooks, libraries,
//! links, indexes, sets, disabling, transient entries, schedules, compaction, snapshots, prefabs and
//! deltas.

mod reference;
mod world;

use super::for_all;
use ecs::State;
use ecs::prelude::*;
use proptest::collection::vec;
use reference::{Doing, Facts, Model};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use world::*;

/// What a rollback restores.
#[derive(Clone, Default)]
struct Pair {
    world: Game,
    model: Model,
    mode: Mode,
    /// The targets of the hits that have been sent since the last frame.
    hits: Vec<Entity>,
}

/// A world that follows another by deltas.
#[derive(Default)]
struct Replica {
    world: Game,
    sent: Game,
    ids: EntityMap,
}

fn through_bytes<T: Serialize + DeserializeOwned>(value: &T) -> T {
    postcard::from_bytes(&postcard::to_stdvec(value).unwrap()).unwrap()
}

impl Pair {
    fn spawn(&mut self, n: u32) {
        let dead = n.is_multiple_of(5).then_some(Dead(n));
        let doing = Some(if dead.is_some() { Doing::Dead(n) } else { Doing::Idle });
        let entity = match n % 3 {
            0 => self.world.spawn((Monster, Hp(n % 4), dead)),
            1 => self.world.build().with(dead).with((Hp(n % 4), Monster)).spawn(),
            _ => self.world.run(|mut commands: Commands<Game>| {
                commands.build().with(Monster).with(Hp(n % 4)).with(dead.clone()).spawn()
            }),
        };
        let facts = Facts { hp: Some(n % 4), is_monster: true, doing, ..Facts::default() };
        assert_eq!(self.model.0.insert(entity, facts), None);
    }

    /// Changes the components of `a`.
    fn edit(&mut self, [a, b]: [Entity; 2], n: u32) {
        let (world, facts, text) = (&mut self.world, self.model.facts(a), (n % 5).to_string());
        match n % 9 {
            0 | 1 => {
                world.insert(a, (Carried(b), Word(text.clone()))).unwrap();
                (facts.owner, facts.word) = (Some(b), Some(text));
            }
            2 => {
                world.remove_bundle::<(Carried, Hp)>(a).unwrap();
                (facts.owner, facts.hp) = (None, None);
            }
            3 => {
                world.insert_by_name(a, "Life::Hp", serde_json::json!(n % 4)).unwrap();
                facts.hp = Some(n % 4);
            }
            4 => {
                facts.doing = Some(Doing::Walking(text.clone()));
                world.run(|mut commands: Commands<Game>| commands.insert(a, Walking(text.clone())));
            }
            5 => {
                let die = move |world: &mut Game| world.insert(a, Dead(n)).unwrap();
                world.run(|mut commands: Commands<Game>| commands.queue(die));
                facts.doing = Some(Doing::Dead(n));
            }
            6 => assert_eq!(world.split::<Edit<Word>>().remove(a).map(|w| w.0), facts.word.take()),
            _ => {
                facts.disabled = !facts.disabled;
                if facts.disabled { world.disable(a) } else { world.enable(a) }.unwrap();
            }
        }
    }

    fn link(&mut self, [a, b]: [Entity; 2], n: u32) {
        let Self { world, model, .. } = self;
        match n % 8 {
            0 | 1 => {
                let is_cycle = model.family(b, false).contains(&a);
                assert_eq!(world.tree_mut::<Scene>().append(a, b).is_err(), is_cycle);
                if !is_cycle {
                    model.0.values_mut().for_each(|facts| facts.children.retain(|&e| e != b));
                    model.facts(a).children.push(b);
                }
            }
            2 => {
                world.tree_mut::<Scene>().detach(b);
                model.0.values_mut().for_each(|facts| facts.children.retain(|&e| e != b));
            }
            3 => {
                world.groups_mut::<Squad>().merge(a, b).unwrap();
                model.merge(a, b);
            }
            4 | 5 => {
                world.relation_mut::<Knows>().link(a, b).unwrap();
                model.facts(a).knows.insert(b);
            }
            6 => {
                let target = model.facts(a).knows.pop_first().unwrap_or(b);
                world.run(|mut commands: Commands<Game>| commands.unlink::<Knows>(a, target));
            }
            _ => {
                world.relation_mut::<Afflicts>().link(a, b).unwrap();
                model.facts(a).afflicts = Some(b);
            }
        }
    }

    /// Copies or moves `root` and what depends on it, through a prefab.
    fn transplant(&mut self, root: Entity, moves: bool) {
        let Self { world, model, .. } = self;
        let before = model.clone();
        let ids = if moves {
            model.despawn(root);
            let prefab = world.move_out([root]);
            world.move_in(prefab)
        } else {
            world.instantiate(&through_bytes(&world.extract([root])))
        };
        assert_eq!(before.family(root, true), ids.iter().map(|(old, _)| old).collect());
        model.add_copies(&before, &ids);
    }

    fn twin(&mut self, root: Entity) {
        let (twin, tree) = (self.world.clone_entity(root).unwrap(), self.world.tree::<Scene>());
        let (mut twins, mut next) = (BTreeMap::new(), vec![(root, twin)]);
        while let Some((old, new)) = next.pop() {
            if twins.insert(old, new).is_none() {
                let afflicts = self.world.relation::<Afflicts>();
                let [olds, news] =
                    [old, new].map(|e| Vec::from_iter(tree.children(e).chain(afflicts.sources(e))));
                next.extend(olds.into_iter().zip(news));
            }
        }
        assert_eq!(self.model.family(root, true), twins.keys().copied().collect());
        self.model.add_twins(&twins);
    }

    /// Works on transient entries, which the model does not have and no snapshot may show.
    fn draw(&mut self, [a, b]: [Entity; 2], n: u32) {
        let (before, world) = (self.world.clone(), &mut self.world);
        world.insert(a, Glow(n)).unwrap();
        assert!(world.index::<Glow>().get(&Glow(n)).any(|e| e == a) != world.is_disabled(a));
        world.relation_mut::<Scene>().link(a, b).unwrap();
        world.remove::<Glow>(b);
        assert_eq!(world.diff(&before), []);
    }

    fn run(&mut self, frame: &mut Schedule<Game>, in_parallel: bool) {
        let Self { world, model, mode, hits } = self;
        if in_parallel { frame.run_parallel(world) } else { frame.run(world) }.unwrap();
        for (entity, facts) in model.0.iter_mut().filter(|_| *mode == Mode::Playing) {
            if let Some(hp) = facts.hp.as_mut().filter(|_| !facts.disabled) {
                *hp = hp.saturating_sub(hits.iter().filter(|&hit| hit == entity).count() as u32);
                if *hp == 0 && facts.is_monster && !matches!(facts.doing, Some(Doing::Dead(_))) {
                    facts.doing = Some(Doing::Dead(0));
                }
            }
        }
        hits.clear();
        let bars = model.0.iter().filter_map(|(&entity, facts)| Some((entity, facts.hp?)));
        assert_eq!(world.resource::<Bars>().0, bars.collect());
    }
}

impl Replica {
    fn follow(&mut self, source: &Pair) {
        let delta = source.world.delta::<Everything>(&self.sent);
        self.world.apply(through_bytes(&delta), &mut self.ids).unwrap();
        self.sent.clone_from(&source.world);
        let mut expected = Model::default();
        expected.add_copies(&source.model, &self.ids);
        assert_eq!(expected.0.len(), source.model.0.len());
        expected.check(&self.world);
    }
}

#[test]
fn all_the_features_together_agree_with_the_model() {
    let steps = vec((0..100_u8, [0..1000_usize, 0..1000], 0..360_u32), 0..600);
    for_all(12, "operations", steps, |steps| {
        let (mut now, mut frame, mut replica) = (Pair::default(), frame(), Replica::default());
        now.run(&mut frame, false);
        let mut saved = now.clone();
        for &(op, picks, n) in &steps {
            let len = now.model.0.len();
            if len == 0 {
                // Enough to fill more than a block, sometimes.
                (0..1 + n % 90).for_each(|n| now.spawn(n));
                continue;
            }
            let [a, b] = picks.map(|pick| *now.model.0.keys().nth(pick % len).unwrap());
            match op {
                0..8 => now.spawn(n),
                8..14 => {
                    now.world.despawn(a).unwrap();
                    now.model.despawn(a);
                }
                14..42 => now.edit([a, b], n),
                42..66 => now.link([a, b], n),
                66..68 => now.draw([a, b], n),
                68..70 if len <= 100 => now.twin(a),
                70..75 => now.transplant(a, len > 100 || n % 2 == 0),
                75..81 => {
                    now.world.send(Hit(a));
                    now.hits.push(a);
                }
                81 => {
                    now.mode = if n % 3 == 0 { Mode::Paused } else { Mode::Playing };
                    now.world.resource_mut::<State<Mode>>().set(now.mode);
                }
                82..89 => now.run(&mut frame, n % 4 == 0),
                89 => (0..n % 17).for_each(|_| now.world.compact()),
                90 => replica.world.compact(),
                91..94 => replica.follow(&now),
                94 => saved = now.clone(),
                95 => {
                    now = Pair { world: now.world, ..saved.clone() };
                    now.world.clone_from(&saved.world);
                    assert_eq!(now.world.diff(&saved.world), []);
                }
                96 => {
                    let loaded = through_bytes(&now.world);
                    assert!(
                        loaded == now.world
                            && ecs::checksum(&loaded).unwrap()
                                == ecs::checksum(&now.world).unwrap()
                    );
                    now.world = loaded;
                }
                97 => now.world.shrink_to_fit(),
                _ => now.model.check(&now.world),
            }
        }
        now.model.check(&now.world);
        replica.follow(&now);
        steps.len()
    });
}
