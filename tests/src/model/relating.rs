//! Relations, indexes, an exclusive set and disabling, with compaction, snapshots and copies, against
//! a model that has a plain list of each.

use super::for_all;
use crate::relating::sample::*;
use ecs::prelude::*;
use proptest::collection::vec;
use std::collections::BTreeMap;

#[derive(Clone, PartialEq, Debug)]
enum State {
    Idle,
    Walking(String),
    Dead(u32),
}

#[derive(Clone, Default, PartialEq, Debug)]
struct Facts {
    owner: Option<Entity>,
    word: Option<Word>,
    state: Option<State>,
    disabled: bool,
}

#[derive(Clone, Default)]
struct Model {
    entities: BTreeMap<Entity, Facts>,
    /// In the order linked.
    knows: Vec<(Entity, Entity)>,
    afflicts: Vec<(Entity, Entity)>,
}

impl Model {
    fn edit(&mut self, e: Entity, change: impl FnOnce(&mut Facts)) {
        self.entities.get_mut(&e).map(change);
    }

    fn despawn(&mut self, e: Entity) {
        if self.entities.remove(&e).is_some() {
            let sources = ends(&self.afflicts, e).1;
            for links in [&mut self.knows, &mut self.afflicts] {
                links.retain(|&(from, to)| from != e && to != e);
            }
            sources.into_iter().for_each(|source| self.despawn(source));
        }
    }
}

/// An entity's targets and its sources.
fn ends(links: &[(Entity, Entity)], e: Entity) -> (Vec<Entity>, Vec<Entity>) {
    let targets = links.iter().filter(|link| link.0 == e).map(|link| link.1);
    (targets.collect(), links.iter().filter(|link| link.1 == e).map(|link| link.0).collect())
}

fn found<M: 'static>(links: RelationRef<M>, e: Entity) -> (Vec<Entity>, Vec<Entity>) {
    let mut sources = Vec::new();
    links.sources(e).for_each(|source| sources.push(source));
    (links.targets(e).collect(), sources)
}

fn compare(world: &Game, model: &Model, e: Entity) {
    let state = (world.get::<Idle>(e).map(|_| State::Idle))
        .or(world.get::<Walking>(e).map(|walking| State::Walking(walking.0.clone())))
        .or(world.get::<Dead>(e).map(|dead| State::Dead(dead.0)));
    let (owner, word) = (world.get::<Carried>(e).map(|c| c.owner), world.get(e).cloned());
    let facts = Facts { owner, word, state, disabled: world.is_disabled(e) };
    assert_eq!(world.contains(e).then_some(&facts), model.entities.get(&e), "{e}");
    assert_eq!(found(world.relation::<Knows>(), e), ends(&model.knows, e), "{e}");
    assert_eq!(found(world.relation::<Afflicts>(), e), ends(&model.afflicts, e), "{e}");
    let owned = model.entities.iter().filter(|(_, f)| f.owner == Some(e) && !f.disabled);
    assert!(world.index::<Carried>().get(&e).eq(owned.map(|(&e, _)| e)), "{e}");
}

/// Does the operation numbered `op` to both. A dead id makes most of them do nothing.
fn step(world: &mut Game, model: &mut Model, op: u8, [a, b]: [Entity; 2], n: u32) {
    let both_alive = world.contains(a) && world.contains(b);
    match op {
        0..4 => {
            let e = world.spawn((Monster, n.is_multiple_of(2).then_some(Dead(n))));
            let state = Some(if n.is_multiple_of(2) { State::Dead(n) } else { State::Idle });
            model.entities.insert(e, Facts { state, ..Facts::default() });
        }
        4 | 5 => {
            _ = world.despawn(a);
            model.despawn(a);
        }
        6..16 => {
            assert_eq!(world.relation_mut::<Knows>().link(a, b).is_ok(), both_alive);
            model.knows.extend((both_alive && !model.knows.contains(&(a, b))).then_some((a, b)));
        }
        16..20 => {
            let targets = ends(&model.knows, a).0;
            let b = *targets.get(n as usize % (targets.len() + 1)).unwrap_or(&b);
            world.run(|mut commands: Commands<Game>| commands.unlink::<Knows>(a, b));
            model.knows.retain(|&link| link != (a, b));
        }
        20 => {
            // This makes lists long enough to have a lookup table, and to close their gaps.
            for &other in model.entities.keys().filter(|_| both_alive) {
                for link in [(a, other), (other, b)] {
                    model.knows.retain(|&old| old != link);
                    world.relation_mut::<Knows>().unlink(link.0, link.1);
                    model.knows.push(link);
                    world.relation_mut::<Knows>().link(link.0, link.1).unwrap();
                }
            }
        }
        21 | 22 => {
            world.run(|mut commands: Commands<Game>| commands.link::<Afflicts>(a, b));
            if both_alive && !model.afflicts.contains(&(a, b)) {
                model.afflicts.retain(|link| link.0 != a);
                model.afflicts.push((a, b));
            } else if !both_alive {
                model.despawn(a);
            }
        }
        23..26 => {
            _ = world.insert(a, (Carried { owner: b }, Word((n % 5).to_string())));
            model.edit(a, |f| (f.owner, f.word) = (Some(b), Some(Word((n % 5).to_string()))));
        }
        26 => {
            _ = world.remove_bundle::<(Carried, Walking)>(a);
            model.edit(a, |f| f.owner = None);
            model.edit(a, |f| _ = f.state.take_if(|state| matches!(state, State::Walking(_))));
        }
        27 => {
            world.split::<Edit<Word>>().clear();
            model.entities.values_mut().filter(|f| !f.disabled).for_each(|f| f.word = None);
        }
        28 | 29 => {
            _ = world.split::<Edit<Walking>>().insert(a, Walking(n.to_string()));
            model.edit(a, |f| f.state = Some(State::Walking(n.to_string())));
        }
        30 | 31 => {
            _ = world.insert(a, (Some(Idle), (n > 9).then_some(Dead(n))));
            model.edit(a, |f| f.state = Some(if n > 9 { State::Dead(n) } else { State::Idle }));
        }
        32..36 => {
            _ = if op < 34 { world.disable(a) } else { world.enable(a) };
            model.edit(a, |f| f.disabled = op < 34);
        }
        36 => {
            let Ok(twin) = world.clone_entity(a) else { return };
            // An entity owns those that afflict it.
            let (mut twins, mut next) = (BTreeMap::new(), vec![(a, twin)]);
            while let Some((old, new)) = next.pop() {
                if twins.insert(old, new).is_none() {
                    next.extend(
                        ends(&model.afflicts, old)
                            .1
                            .into_iter()
                            .zip(world.relation::<Afflicts>().sources(new)),
                    );
                }
            }
            let new = |e| twins.get(&e).copied().unwrap_or(e);
            for (old, &twin) in &twins {
                let facts = model.entities[old].clone();
                model.entities.insert(twin, Facts { owner: facts.owner.map(new), ..facts });
            }
            for links in [&mut model.knows, &mut model.afflicts] {
                let copied = links.iter().filter(|link| twins.contains_key(&link.0));
                links.extend(Vec::from_iter(copied.map(|&(from, to)| (new(from), new(to)))));
            }
        }
        37 => *world = postcard::from_bytes(&postcard::to_stdvec(world).unwrap()).unwrap(),
        _ => (0..n).for_each(|_| world.compact()),
    }
}

#[test]
fn relations_indexes_sets_and_disabling_agree_with_plain_lists() {
    let steps = vec((0..42_u8, [0..200_usize, 0..200], 0..17_u32), 0..500);
    for_all(20, "operations", steps, |steps| {
        let (mut world, mut model) = (Game::new(), Model::default());
        let mut known = Vec::from_iter(world.spawn_batch([(); 50]));
        model.entities.extend(known.iter().map(|&e| (e, Facts::default())));
        let mut saved = (world.clone(), model.clone());
        for &(op, picks, n) in &steps {
            let pair = picks.map(|pick| known[pick % known.len()]);
            match op {
                40 => saved.0.clone_from(&world),
                41 => world.clone_from(&saved.0),
                _ => step(&mut world, &mut model, op, pair, n),
            }
            match op {
                40 => saved.1.clone_from(&model),
                41 => model.clone_from(&saved.1),
                _ => pair.iter().for_each(|&e| compare(&world, &model, e)),
            }
            if op >= 36 {
                check(&world);
                known = model.entities.keys().copied().chain(pair).collect();
            }
        }
        assert_eq!(world.len(), model.entities.len());
        model.entities.keys().for_each(|&e| compare(&world, &model, e));
        check(&world);
        steps.len()
    });
}
