//! Whether the cost per entity of each operation stays flat as the world grows.

use ecs::prelude::*;
use harness::{Contender, Measure, Row, consuming};
use scenarios::{LARGE, MEDIUM, shuffled};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Serialize, Deserialize)]
struct Dense(u32);
#[derive(Component, Clone, Serialize, Deserialize)]
struct Extra(u32);
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(sparse)]
struct Packed(u32);
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(track)]
struct Watched(u32);
#[derive(Component, Clone, Serialize, Deserialize)]
struct Tag;
#[derive(Clone, Serialize, Deserialize)]
struct Ping;
struct Links;

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Everything {
        components { Dense, Extra, Packed, Watched, Tag, Tree<Links>, Group<Links> }
        events { Ping }
    }
}

/// A world in which each entity starts with `Dense(1)`.
struct Subject {
    world: Everything,
    /// In random order.
    ids: Vec<Entity>,
    /// What an operation has added up as it went.
    total: usize,
    copy: Everything,
    saved: Vec<u8>,
}

impl Subject {
    fn new(count: usize) -> Self {
        let mut world = Everything::new();
        let ids = shuffled(world.spawn_batch((0..count).map(|_| Dense(1))).collect());
        Self { world, ids, total: 0, copy: Everything::new(), saved: Vec::new() }
    }

    fn each(&mut self, mut f: impl FnMut(&mut Everything, Entity)) {
        self.ids.iter().for_each(|&id| f(&mut self.world, id));
    }

    fn sum(&mut self, mut f: impl FnMut(&mut Everything, Entity) -> u32) {
        self.total = self.ids.iter().map(|&id| f(&mut self.world, id) as usize).sum();
    }

    fn insert<B: Clone>(&mut self, bundle: B)
    where
        Everything: Accepts<B>,
    {
        self.each(|world, id| world.insert(id, bundle.clone()).unwrap());
    }

    fn link(&mut self) {
        let mut tree = self.world.tree_mut::<Links>();
        for (i, &child) in self.ids.iter().enumerate().skip(1) {
            tree.append(self.ids[(i - 1) / 4], child).unwrap();
        }
    }

    fn total(&self) -> usize {
        self.total
    }

    fn gained(&self) -> usize {
        self.world.len() - self.ids.len()
    }

    fn lost(&self) -> usize {
        self.ids.len() - self.world.len()
    }

    fn doubled(&self) -> usize {
        self.world.query::<&Dense>().iter().filter(|dense| dense.0 == 2).count()
    }

    fn having<T: Component>(&self) -> usize
    where
        Everything: HasComponent<T>,
    {
        self.ids.iter().filter(|&&id| self.world.has::<T>(id)).count()
    }
}

/// Work that is done once for each entity.
#[derive(Clone, Copy)]
struct Operation {
    prepare: fn(&mut Subject),
    run: fn(&mut Subject),
    /// For how many entities it has been done.
    done: fn(&Subject) -> usize,
}

impl Operation {
    fn new(run: fn(&mut Subject), done: fn(&Subject) -> usize) -> Self {
        Self { prepare: |_| {}, run, done }
    }

    fn after(self, prepare: fn(&mut Subject)) -> Self {
        Self { prepare, ..self }
    }

    fn on(self, name: &str, count: usize) -> Contender {
        let setup = move || {
            let mut subject = Subject::new(count);
            (self.prepare)(&mut subject);
            subject
        };
        let make = move || consuming(setup, self.run, move |subject| (self.done)(subject) as f64);
        Contender::new(name, make).per(count).expecting(count)
    }
}

pub fn rows() -> Vec<Row> {
    let counted = |(name, about, operation): (&str, &str, Operation)| {
        let sizes = [operation.on("1,000,000", LARGE), operation.on("100,000", MEDIUM)];
        Row::new(format!("scaling/{name}"), about, sizes)
            .measuring(Measure::Instructions)
            .at_most(1.2)
    };
    let life = Operation::new(whole_life, Subject::total);
    let ten_million = Row::new(
        "size/ten_million",
        "Insert, iterate, look up, despawn and spawn again, in random order; per entity",
        [life.on("10,000,000", 10 * LARGE), life.on("1,000,000", LARGE)],
    );
    let operations = [structural(), access(), systems(), relations(), snapshots()].concat();
    [ten_million.warm_up(1).rounds(1)]
        .into_iter()
        .chain(operations.into_iter().map(counted))
        .collect()
}

fn whole_life(s: &mut Subject) {
    s.insert(Extra(0));
    s.world.query_mut::<(&mut Extra, &Dense)>().for_each(|(extra, dense)| extra.0 += dense.0);
    s.sum(|world, id| world.get::<Extra>(id).unwrap().0);
    despawn(s);
    assert!(s.world.is_empty());
    spawn(s);
}

fn spawn(s: &mut Subject) {
    s.each(|world, _| _ = world.spawn((Dense(1), Extra(1))));
}

fn despawn(s: &mut Subject) {
    s.each(|world, id| world.despawn(id).unwrap());
}

type Operations = Vec<(&'static str, &'static str, Operation)>;

fn structural() -> Operations {
    let batch =
        |s: &mut Subject| _ = s.world.spawn_batch(s.ids.iter().map(|_| (Dense(1), Extra(1))));
    let thin_out = |s: &mut Subject| {
        let doomed: Vec<_> = s.world.spawn_batch((0..2 * s.ids.len()).map(|_| Dense(1))).collect();
        shuffled(doomed)[..s.ids.len()].iter().for_each(|&id| s.world.despawn(id).unwrap());
    };
    let refill = |s: &mut Subject| s.each(|world, _| _ = world.spawn(Dense(2)));
    let op = Operation::new;
    vec![
        ("spawn", "`spawn`", op(spawn, Subject::gained)),
        ("spawn_batch", "`spawn_batch`", op(batch, Subject::gained)),
        ("respawn", "`spawn` into random free slots", op(refill, Subject::doubled).after(thin_out)),
        ("despawn", "`despawn`", op(despawn, Subject::lost)),
        ("clear", "`clear`", op(|s| s.world.clear(), Subject::lost)),
        ("insert", "`insert`, dense", op(|s| s.insert(Extra(1)), Subject::having::<Extra>)),
        (
            "insert_sparse",
            "`insert`, sparse",
            op(|s| s.insert(Packed(1)), Subject::having::<Packed>),
        ),
        ("insert_tag", "`insert`, tag", op(|s| s.insert(Tag), Subject::having::<Tag>)),
        (
            "remove",
            "`remove`, dense",
            op(|s| s.sum(|world, id| world.remove::<Dense>(id).unwrap().0), Subject::total),
        ),
        (
            "remove_sparse",
            "`remove`, sparse",
            op(|s| s.sum(|world, id| world.remove::<Packed>(id).unwrap().0), Subject::total)
                .after(|s| s.insert(Packed(1))),
        ),
        (
            "remove_tag",
            "`remove`, tag",
            op(|s| s.sum(|world, id| world.remove::<Tag>(id).is_some().into()), Subject::total)
                .after(|s| s.insert(Tag)),
        ),
    ]
}

fn access() -> Operations {
    let get = |s: &mut Subject| s.sum(|world, id| world.get::<Dense>(id).unwrap().0);
    let get_mut = |s: &mut Subject| s.each(|world, id| world.get_mut::<Dense>(id).unwrap().0 += 1);
    let for_each = |s: &mut Subject| s.world.query_mut::<&mut Dense>().for_each(|d| d.0 += 1);
    let for_loop = |s: &mut Subject| {
        for dense in s.world.query_mut::<&mut Dense>() {
            dense.0 += 1;
        }
    };
    let join = |s: &mut Subject| {
        s.world
            .query_mut::<(&mut Dense, &Packed)>()
            .for_each(|(dense, packed)| dense.0 += packed.0);
    };
    let number = |Subject { world, ids, .. }: &mut Subject| {
        ids.iter().for_each(|&id| world.insert(id, Packed(id.to_bits() as u32)).unwrap());
    };
    let sort = |s: &mut Subject| s.world.sort_by::<Packed>(|a, b| a.0.cmp(&b.0));
    let in_order = |s: &Subject| {
        let keys: Vec<_> =
            s.world.query::<&Packed>().iter().in_column_order().map(|p| p.0).collect();
        1 + keys.windows(2).filter(|pair| pair[0] <= pair[1]).count()
    };
    let op = Operation::new;
    vec![
        ("get", "`get`", op(get, Subject::total)),
        ("get_mut", "`get_mut`", op(get_mut, Subject::doubled)),
        ("for_each", "`for_each`", op(for_each, Subject::doubled)),
        ("for_loop", "A `for` loop", op(for_loop, Subject::doubled)),
        ("join", "Dense with sparse", op(join, Subject::doubled).after(|s| s.insert(Packed(1)))),
        ("sort", "`sort_by` on random keys, which is O(n log n)", op(sort, in_order).after(number)),
    ]
}

fn systems() -> Operations {
    let commands = |Subject { world, ids, .. }: &mut Subject| {
        world.run(|mut commands: Commands<Everything>| {
            for &id in &*ids {
                commands.despawn(id);
                commands.spawn(Dense(2));
            }
        });
    };
    let edit = |Subject { world, ids, .. }: &mut Subject| {
        let mut extras = world.split::<Edit<Extra>>();
        ids.iter().for_each(|&id| extras.insert(id, Extra(1)).unwrap());
    };
    let changed = |s: &mut Subject| {
        s.each(|world, id| world.get_mut::<Watched>(id).unwrap().0 += 1);
        s.total = read_changes(&mut s.world);
    };
    let watch = |s: &mut Subject| {
        s.insert(Watched(0));
        read_changes(&mut s.world);
    };
    let events = |s: &mut Subject| {
        s.each(|world, _| world.send(Ping));
        s.total = read_events(&mut s.world);
    };
    let op = Operation::new;
    vec![
        ("commands", "Despawn and spawn by `Commands`", op(commands, Subject::doubled)),
        ("edit", "`Edit::insert`", op(edit, Subject::having::<Extra>)),
        ("changed", "Write, then read by `Changed`", op(changed, Subject::total).after(watch)),
        (
            "events",
            "Send an event, then read it",
            op(events, Subject::total).after(|s| _ = read_events(&mut s.world)),
        ),
    ]
}

fn read_changes(world: &mut Everything) -> usize {
    world.run_as("changes", |changed: Query<&Watched, Changed<Watched>>| {
        changed.iter().map(|watched| watched.0 as usize).sum()
    })
}

fn read_events(world: &mut Everything) -> usize {
    world.run_as("events", |mut pings: EventReader<Ping>| pings.read().count())
}

fn relations() -> Operations {
    let tree_size = |s: &Subject| 1 + s.world.tree::<Links>().descendants(s.ids[0]).count();
    let walk =
        |s: &mut Subject| s.total = 1 + s.world.tree::<Links>().descendants(s.ids[0]).count();
    let propagate = |s: &mut Subject| {
        s.world.tree::<Links>().propagate([s.ids[0]], |_, _| {
            s.total += 1;
            true
        });
    };
    let fell = |s: &mut Subject| s.world.despawn(s.ids[0]).unwrap();
    let merge = |s: &mut Subject| {
        let first = s.ids[0];
        s.each(|world, id| world.groups_mut::<Links>().merge(first, id).unwrap());
    };
    let members = |s: &Subject| s.world.groups::<Links>().members(s.ids[0]).count();
    let op = Operation::new;
    vec![
        ("tree_append", "Build a tree, 4 children to a node", op(Subject::link, tree_size)),
        ("tree_walk", "Walk it", op(walk, Subject::total).after(Subject::link)),
        (
            "tree_propagate",
            "Propagate from its root",
            op(propagate, Subject::total).after(Subject::link),
        ),
        ("tree_despawn", "Despawn its root", op(fell, Subject::lost).after(Subject::link)),
        ("group_merge", "Merge all into one group", op(merge, members)),
    ]
}

fn snapshots() -> Operations {
    fn save(s: &mut Subject) {
        s.saved = postcard::to_allocvec(&s.world).unwrap();
    }
    let load = |s: &mut Subject| s.copy = postcard::from_bytes(&s.saved).unwrap();
    let clone = |s: &mut Subject| s.copy = s.world.clone();
    let copied = |s: &Subject| s.copy.query::<&Dense>().count();
    let saved = |s: &Subject| postcard::from_bytes::<Everything>(&s.saved).unwrap().len();
    let op = Operation::new;
    vec![
        ("clone", "`clone`", op(clone, copied)),
        ("save", "Save with postcard", op(save, saved)),
        ("load", "Load with postcard", op(load, copied).after(save)),
    ]
}
