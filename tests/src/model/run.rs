//! Does each operation to the world and then to the model.

use super::check::Pair;
use super::ledger::{self, may_panic};
use super::ops::{Change, EditVerb, Neutral, Op, Picks, Place, READERS, Step, Verb};
use super::reference::Model;
use super::world::*;
use ecs::TreeError;
use ecs::prelude::*;

pub struct Run {
    now: Pair,
    saved: Pair,
    /// The ids to pick from. Some are dead, and after a rollback some are yet to be issued.
    known: Vec<Entity>,
    /// How many values panics have leaked.
    leaked: usize,
    pub panics: usize,
}

impl Run {
    pub fn new() -> Self {
        ledger::reset();
        let past_the_table = Entity::from_bits(1 << 32 | 1 << 30).unwrap();
        let known = vec![past_the_table];
        Self { now: Pair::new(), saved: Pair::new(), known, leaked: 0, panics: 0 }
    }

    pub fn play(mut self, steps: &[Step]) -> Self {
        for step in steps {
            let [target, other] = pick(&self.known, step.picks);
            if ledger::panics_with(step.fuse, || self.apply(&step.op, target, other)) {
                self.panics += 1;
                self.now.resynchronise();
                if let Op::Save = step.op {
                    self.saved.resynchronise();
                }
                self.leaked = ledger::live().checked_sub(self.counted()).expect("no value is dead");
            }
            self.check(target, other);
            // A dead id is tried once, which keeps most picks alive.
            if let Op::Direct(_) | Op::Edit(..) = step.op
                && self.known.len() > 1
                && !self.now.world.contains(target)
            {
                self.known.swap_remove(usize::from(step.picks[0]) % self.known.len());
            }
        }
        self
    }

    /// Checks everything, drops both worlds, and returns what the current one saved as.
    pub fn finish(mut self) -> Vec<u8> {
        for pair in [&mut self.now, &mut self.saved] {
            pair.check_all();
            for reader in 0..READERS {
                read_notes(pair, reader, usize::MAX);
                for &kind in KINDS.iter().filter(|kind| kind.is_tracked()) {
                    read_changes(pair, kind, reader);
                }
            }
        }
        let (save, leaked) = (postcard::to_stdvec(&self.now.world).unwrap(), self.leaked);
        drop(self);
        assert_eq!(ledger::live(), leaked, "values have outlived their world");
        save
    }

    fn counted(&self) -> usize {
        self.now.model.counted() + self.saved.model.counted()
    }

    fn check(&mut self, target: Entity, other: Entity) {
        let now = &mut self.now;
        now.check_hooks();
        now.check_entity(target);
        now.check_entity(other);
        assert_eq!(now.world.len(), now.model.alive.len());
        let together = now.world.groups::<Squad>().together(target, other);
        assert_eq!(together, now.model.group(target).contains(&other));
        assert_eq!(ledger::live(), self.counted() + self.leaked, "the number of live values");
    }

    fn apply(&mut self, op: &Op, target: Entity, other: Entity) {
        let Self { now, saved, known, .. } = self;
        match *op {
            Op::Direct(verb) => {
                let mut change = Change { verb, target, other };
                let result = make(&mut now.world, &mut change);
                assert_eq!(result, now.follow().apply(change));
                known.extend(
                    matches!(verb, Verb::Spawn(..) | Verb::Build(..)).then_some(change.target),
                );
            }
            Op::Commands(ref verbs) => commands(now, known, verbs),
            Op::Batch { shape, first, count } => {
                let values = first..first + count;
                let ids: Vec<_> = with_shape!(shape, B => {
                    now.world.spawn_batch(values.clone().map(B::new)).collect()
                });
                assert_eq!(ids.len(), values.len());
                for (&target, value) in ids.iter().zip(values) {
                    let change = Change { verb: Verb::Spawn(shape, value), target, other };
                    now.follow().apply(change).unwrap();
                }
                known.extend(ids.iter().rev().step_by(ids.len() / 12 + 1));
            }
            Op::Edit(kind, verb) => edit(now, kind, verb, target),
            Op::GetMut(kind, written) => {
                let old = with_kind!(kind, [Dense Packed Watched Rare], T => {
                    now.world.get_mut::<T>(target).map(|#[allow(unused_mut)] mut part| {
                        let old = part.value();
                        written.into_iter().for_each(|value| *part = T::new(value));
                        old
                    })
                });
                assert_eq!(old, now.model.get(target, kind));
                old.and(written).into_iter().for_each(|value| now.model.put(target, kind, value));
            }
            Op::GetOrInsert(kind, value) => {
                let found = with_kind!(kind, [Dense Packed Watched Rare], T => {
                    now.world.get_or_insert_with(target, || T::new(value)).map(|part| part.value())
                });
                assert_eq!(found, now.model.get_or_insert(target, kind, value));
            }
            Op::Sweep(kind) => sweep(now, kind),
            Op::Sort(kind, modulus) => {
                with_kind!(kind, [Packed Rare], T => now.world.sort_by::<T>(|a, b| {
                    may_panic();
                    (a.value() % modulus).cmp(&(b.value() % modulus))
                }));
                let column = now.model.column_mut(kind);
                column.order.sort_by_key(|entity| column.values[entity] % modulus);
            }
            Op::SortChildren(tree) => sort_children(now, tree, target),
            Op::CopyLinks => {
                let world = &mut now.world;
                let scene = world.get::<Tree<Scene>>(other).copied().unwrap_or_default();
                let inventory = world.get::<Tree<Inventory>>(other).copied().unwrap_or_default();
                let squad = world.get::<Group<Squad>>(other).copied().unwrap_or_default();
                assert_eq!(
                    world.insert(target, (scene, inventory, squad)),
                    now.model.check(target)
                );
                now.model.isolate(target);
            }
            Op::Send(note) => {
                now.world.send(Note(note));
                now.model.send(note);
            }
            Op::ReadChanges(kind, reader) => read_changes(now, kind, reader),
            Op::ReadNotes { reader, most } => read_notes(now, reader, most),
            Op::DespawnBlock => {
                let in_block = |e: &&Entity| e.index() / 64 == target.index() / 64;
                for target in Vec::from_iter(now.model.alive.iter().filter(in_block).copied()) {
                    let mut change = Change { verb: Verb::Despawn, target, other };
                    assert_eq!(make(&mut now.world, &mut change), now.follow().apply(change));
                }
            }
            Op::Clear => {
                let order = now.world.query::<Entity>().iter().collect();
                now.world.clear();
                now.follow().clear(order);
                known.truncate(4);
            }
            Op::Compact { calls, moves } => {
                (0..calls).for_each(|_| now.world.compact_at_most(moves))
            }
            Op::Save => copy(saved, now),
            Op::RollBack => {
                copy(now, saved);
                known.truncate(8);
                known.extend(now.model.alive.iter().rev().step_by(5).take(40));
            }
            Op::Neutral(neutral) => go_on(now, neutral),
            Op::Check => now.check_all(),
        }
    }
}

fn pick(known: &[Entity], picks: Picks) -> [Entity; 2] {
    picks.map(|pick| known[usize::from(pick) % known.len()])
}

/// Makes a change at once, and returns the value that it removes.
fn make(world: &mut Game, change: &mut Change) -> Result<Option<u32>, TreeError> {
    let Change { verb, target, other } = *change;
    match verb {
        Verb::Spawn(shape, v) => change.target = with_shape!(shape, B => world.spawn(B::new(v))),
        Verb::Insert(shape, v) => with_shape!(shape, B => world.insert(target, B::new(v)))?,
        Verb::Remove(kind) => {
            return Ok(with_kind!(kind, T => world.remove::<T>(target).map(|part| part.value())));
        }
        Verb::Build(shapes, v) => change.target = build(world.build(), shapes, v),
        Verb::RemoveBundle(shape) => with_shape!(shape, B => world.remove_bundle::<B>(target))?,
        Verb::Despawn => world.despawn(target)?,
        Verb::Attach(tree, place) => with_tree!(tree, M => {
            let mut tree = world.tree_mut::<M>();
            match place {
                Place::Last => tree.append(other, target),
                Place::First => tree.prepend(other, target),
                Place::Before => tree.insert_before(other, target),
                Place::After => tree.insert_after(other, target),
            }
        })?,
        Verb::Detach(tree) => with_tree!(tree, M => _ = world.tree_mut::<M>().detach(target)),
        Verb::Unlink(tree) => with_tree!(tree, M => _ = world.remove::<Tree<M>>(target)),
        Verb::Merge => world.groups_mut::<Squad>().merge(target, other)?,
        Verb::Leave => world.groups_mut::<Squad>().leave(target),
    }
    Ok(None)
}

fn commands(pair: &mut Pair, known: &mut Vec<Entity>, verbs: &[(Verb, Picks)]) {
    let mut queued = Vec::new();
    pair.world.run(|mut commands: Commands<Game>| {
        for &(verb, picks) in verbs {
            let [target, other] = pick(known, picks);
            let change = queue(&mut commands, Change { verb, target, other });
            if let Verb::Spawn(..) | Verb::Build(..) = verb {
                // It goes among the likely picks, so that later commands use it.
                known.push(change.target);
                let last = known.len() - 1;
                known.swap(last, usize::from(picks[0]) % (last + 1));
            }
            queued.push(change);
            may_panic();
        }
    });
    let errors: Vec<_> =
        queued.into_iter().filter_map(|c| pair.follow().apply_command(c)).collect();
    let refusal = errors.first();
    let error = pair.world.take_command_error();
    assert_eq!(error.as_ref().map(|error| error.downcast_ref().unwrap()), refusal);
}

fn edit(Pair { world, model }: &mut Pair, kind: Kind, verb: EditVerb, target: Entity) {
    with_kind!(kind, [Dense Packed Tag Watched Rare], T => {
        let mut edit = world.split::<Edit<T>>();
        // The model's values, in the order in which the world iterates.
        let rows = |edit: &Edit<T>, model: &Model| -> Vec<_> {
            edit.iter().map(|(e, _)| (e, model.column(kind).values[&e])).collect()
        };
        match verb {
            EditVerb::Insert(value) => {
                let result = edit.insert(target, T::new(value));
                assert_eq!(result, model.check(target).map(|()| model.put(target, kind, value)));
            }
            EditVerb::GetOrInsert(value) => {
                let found = edit.get_or_insert_with(target, || T::new(value)).map(|p| p.value());
                assert_eq!(found, model.get_or_insert(target, kind, value));
            }
            EditVerb::Remove => {
                assert_eq!(edit.remove(target).map(|p| p.value()), model.take(target, kind));
            }
            EditVerb::Retain(divisor) => {
                let mut gone = rows(&edit, model);
                edit.retain(|_, part| !part.value().is_multiple_of(divisor));
                gone.retain(|(_, value)| value.is_multiple_of(divisor));
                gone.into_iter().for_each(|(entity, _)| _ = model.take(entity, kind));
            }
            EditVerb::Drain(most) => {
                let all = rows(&edit, model);
                let taken: Vec<_> = edit.drain().take(most).map(|(e, p)| (e, p.value())).collect();
                all.iter().for_each(|&(entity, _)| _ = model.take(entity, kind));
                assert_eq!(taken, Vec::from_iter(all.into_iter().take(most)));
            }
        }
        assert_eq!(edit.len(), model.column(kind).values.len());
    });
}

fn sweep(Pair { world, model }: &mut Pair, kind: Kind) {
    let update = |old: u32, plain: u32| (plain % 3 != 1).then_some((old + plain) % 1000);
    with_kind!(kind, [Dense Packed Watched Rare], T => {
        let mut query = world.query_filtered_mut::<(&mut T, &Plain), Without<Needy>>();
        query.for_each(|#[allow(unused_mut)] (mut part, plain)| {
            update(part.value(), plain.value()).into_iter().for_each(|v| *part = T::new(v));
        });
    });
    for (entity, old) in model.column(kind).values.clone() {
        if let Some(value) = model.get(entity, Kind::Plain).and_then(|plain| update(old, plain))
            && model.get(entity, Kind::Needy).is_none()
        {
            model.put(entity, kind, value);
        }
    }
}

fn sort_children(Pair { world, model }: &mut Pair, tree: Which, parent: Entity) {
    let result = with_tree!(tree, M => world.sort_children_by::<M>(parent, |a, b| {
        may_panic();
        a.get().map(Plain::value).cmp(&b.get().map(Plain::value))
    }));
    assert_eq!(result, model.check(parent));
    let mut children = model.forests[tree as usize].children(parent);
    children.sort_by_key(|&child| model.get(child, Kind::Plain));
    model.forests[tree as usize].children.insert(parent, children);
}

fn read_changes(pair: &mut Pair, kind: Kind, reader: usize) {
    assert_eq!(pair.read_changes(kind, reader), pair.model.read_changes(kind, reader), "{kind:?}");
}

fn read_notes(pair: &mut Pair, reader: usize, most: usize) {
    let found = pair.read_notes(reader, most);
    let unread = &mut pair.model.unread_notes[reader];
    assert_eq!(found, Vec::from_iter(unread.drain(..most.min(unread.len()))));
}

fn copy(to: &mut Pair, from: &Pair) {
    // The model goes first: a world whose `clone_from` has panicked has the source's past.
    to.model.roll_back_to(&from.model);
    to.world.clone_from(&from.world);
    assert_eq!(to.world.diff(&from.world), []);
}

fn go_on(Pair { world, model }: &mut Pair, neutral: Neutral) {
    let copy: Game = match neutral {
        Neutral::Shrink => return world.shrink_to_fit(),
        Neutral::Reserve(shape, more) => return with_shape!(shape, B => world.reserve::<B>(more)),
        Neutral::GoOnWithClone => world.clone(),
        Neutral::GoOnWithPostcard => {
            postcard::from_bytes(&postcard::to_stdvec(world).unwrap()).unwrap()
        }
        Neutral::GoOnWithJson => {
            serde_json::from_str(&serde_json::to_string(world).unwrap()).unwrap()
        }
    };
    assert_eq!(copy.diff(world), []);
    model.forget_transients();
    *world = copy;
}
