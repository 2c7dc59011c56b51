//! All the features in one world, so that each meets each: storages, tracking, hooks, libraries,
//! links, indexes, sets, disabling, transient entries, schedules, compaction, observers, viewers, snapshots,
//! timelines, prefabs, deltas, replication and reflection.

mod reference;
mod world;

use super::for_all;
use ecs::reflect::{Entry, Value};
use ecs::{FixedStep, State, Timeline, Viewer};
use ecs_replication::Sender;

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
    /// The state that has been asked for, and the one that the last frame ran in.
    mode: Mode,
    last_mode: Mode,
    counts: Counts,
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

/// A world that follows another by packets, of which some are lost.
struct Client {
    world: Game,
    sender: Sender<Game, Everything>,
    replica: ecs_replication::Replica<Game>,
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

    /// Spawns a child of `a` that has a child of its own, and that knows `b` and joins its squad.
    fn spawn_linked(&mut self, [a, b]: [Entity; 2]) {
        let links = (Tree::<Scene>::child_of(a), Relation::<Knows>::to(b), Group::<Squad>::with(b));
        let entity = self.world.spawn((Hp(1).boxed(), links, Tree::<Scene>::child(Idle)));
        let child = self.world.tree::<Scene>().first_child(entity).unwrap();
        let facts =
            Facts { hp: Some(1), children: vec![child], knows: [b].into(), ..Facts::default() };
        self.model.0.extend([
            (entity, facts),
            (child, Facts { doing: Some(Doing::Idle), ..Facts::default() }),
        ]);
        self.model.facts(a).children.push(entity);
        self.model.merge(entity, b);
    }

    /// Has the model follow a despawn that observers see.
    fn note_despawn(&mut self, root: Entity) {
        let family = self.model.family(root, true);
        self.counts.words_removed +=
            family.iter().filter(|e| self.model.0[e].word.is_some()).count();
        self.model.despawn(root);
    }

    fn heal(&mut self, origin: Entity) {
        self.world.trigger(origin, Heal);
        let mut reached = Some(origin);
        while let Some(entity) = reached {
            let facts = self.model.facts(entity);
            facts.hp = facts.hp.map(|hp| hp + u32::from(!facts.disabled));
            if facts.is_monster && !facts.disabled {
                break;
            }
            reached = self.model.such(|facts| facts.children.contains(&entity)).pop();
        }
    }

    fn view(&mut self, viewer: &mut Viewer<Game>) {
        let checksum = self.world.checksum();
        viewer.run(&mut self.world).unwrap();
        assert_eq!(self.world.resource::<Screen>().0, self.model.hps());
        assert_eq!(self.world.checksum(), checksum);
    }

    fn check(&self) {
        self.model.check(&self.world);
        assert_eq!(self.world.resource::<Counts>(), &self.counts);
    }

    /// Changes the components of `a`.
    fn edit(&mut self, [a, b]: [Entity; 2], n: u32) {
        let (world, facts, text) = (&mut self.world, self.model.facts(a), (n % 5).to_string());
        match n % 9 {
            0 | 1 => {
                world.insert(a, (Carried(b), Word(text.clone()))).unwrap();
                self.counts.words_added += usize::from(facts.word.is_none());
                (facts.owner, facts.word) = (Some(b), Some(text));
            }
            2 => {
                world.remove_bundle::<(Carried, Hp)>(a).unwrap();
                (facts.owner, facts.hp) = (None, None);
            }
            3 if facts.word.is_some() => {
                Entry::component("Word")
                    .unwrap()
                    .set(world, Some(a), &[], Value::Text(text.clone()))
                    .unwrap();
                facts.word = Some(text);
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
            6 => {
                let removed = world.run(|mut words: Edit<Word>| words.remove(a));
                self.counts.words_removed += usize::from(facts.word.is_some());
                assert_eq!(removed.map(|word| word.0), facts.word.take());
            }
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

    fn run(&mut self, frame: &mut Schedule<Game>, in_parallel: bool, steps: u32) {
        if (self.last_mode, self.mode) == (Mode::Playing, Mode::Paused) {
            while let Some(entity) = self.model.such(|facts| facts.ends_with_play).pop() {
                self.note_despawn(entity);
            }
        }
        let Self { world, model, mode, last_mode, counts, hits } = self;
        (*last_mode, counts.steps) = (*mode, counts.steps + steps);
        let time = world.resource::<FixedStep>().step() * steps;
        world.resource_mut::<FixedStep>().advance(time);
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
        for entity in
            [world.resource::<Sown<0>>().0, world.resource::<Sown<1>>().0].into_iter().flatten()
        {
            let facts = Facts { hp: Some(2), ends_with_play: true, ..Facts::default() };
            assert_eq!(model.0.insert(entity, facts), None);
        }
        assert_eq!(world.resource::<Bars>().0, model.hps());
    }
}

impl Replica {
    fn follow(&mut self, source: &Pair) {
        let delta = source.world.delta::<Everything>(&self.sent);
        self.world.apply(through_bytes(&delta), &mut self.ids).unwrap();
        self.sent.clone_from(&source.world);
        assert_mirrors(&self.world, &source.model, &self.ids);
    }
}

impl Client {
    fn new() -> Self {
        let mut sender = Sender::new("clients");
        Self {
            world: Game::new(),
            replica: ecs_replication::Replica::new(sender.connect()),
            sender,
        }
    }

    fn follow(&mut self, source: &mut Pair, is_lost: bool) {
        let Pair { world, model, .. } = source;
        self.sender.update(world, |_, _, view| view.extend(model.0.keys())).unwrap();
        if is_lost {
            return;
        }
        self.replica.receive(&mut self.world, &self.sender.packet(0).unwrap()).unwrap();
        self.sender.acknowledge(0, self.replica.tick()).unwrap();
        let mut ids = EntityMap::new();
        model.0.keys().for_each(|&id| ids.insert(id, self.replica.local(id).unwrap()));
        assert_mirrors(&self.world, model, &ids);
    }
}

/// No observer has run there, as all has happened elsewhere.
fn assert_mirrors(world: &Game, source: &Model, ids: &EntityMap) {
    let mut expected = Model::default();
    expected.add_copies(source, ids);
    assert_eq!(expected.0.len(), source.0.len());
    expected.check(world);
    assert_eq!(world.resource::<Counts>(), &Counts::default());
}

#[test]
fn all_the_features_together_agree_with_the_model() {
    let steps = vec((0..112_u8, [0..1000_usize, 0..1000], 0..360_u32), 0..600);
    for_all(12, "operations", steps, |steps| {
        let (mut now, mut frame, mut replica) = (Pair::default(), frame(), Replica::default());
        let (mut client, mut viewer, mut past) = (Client::new(), viewer(), Timeline::new());
        now.run(&mut frame, false, 1);
        let mut moments = vec![(past.record(&now.world), now.clone())];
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
                    now.note_despawn(a);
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
                82..89 => now.run(&mut frame, n % 4 == 0, n % 3),
                89 => (0..n % 17).for_each(|_| now.world.compact()),
                90 => replica.world.compact(),
                91..94 => replica.follow(&now),
                94 => moments.push((past.record(&now.world), now.clone())),
                95 => {
                    let (moment, saved) = &moments[picks[0] % moments.len()];
                    now = Pair { world: now.world, ..saved.clone() };
                    match n % 2 {
                        0 => now.world.clone_from(&saved.world),
                        _ => past.restore(*moment, &mut now.world).unwrap(),
                    }
                    assert_eq!(now.world.diff(&saved.world), []);
                }
                96 => {
                    let mut file = Vec::new();
                    ecs::save(&now.world, &mut file).unwrap();
                    let loaded = if n % 2 == 0 {
                        ecs::load(&file[..]).unwrap()
                    } else {
                        through_bytes(&now.world)
                    };
                    assert_eq!(loaded.checksum(), now.world.checksum());
                    assert!(
                        loaded == now.world
                            && ecs::checksum(&loaded).unwrap()
                                == ecs::checksum(&now.world).unwrap()
                    );
                    now.world = loaded;
                }
                97 => now.world.shrink_to_fit(),
                98..100 if len <= 100 => now.spawn_linked([a, b]),
                100..104 => now.heal(a),
                104..107 => now.view(&mut viewer),
                107..110 => client.follow(&mut now, n % 3 == 0),
                _ => now.check(),
            }
        }
        now.check();
        client.follow(&mut now, false);
        replica.follow(&now);
        steps.len()
    });
}
