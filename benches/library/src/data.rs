//! Builders and prefabs, against spawning the same entities by hand.

use ecs::prelude::*;
use harness::{Contender, Row, with_reset};
use scenarios::{SMALL, newtypes};
use std::hint::black_box;

newtypes!(#[derive(Component)] f32: A B C D);

#[derive(Component, Clone)]
struct Leader(Entity);

struct Scene;

world! {
    #[derive(Clone)]
    struct Level { components { A, B, C, D, Leader, Tree<Scene> } }
}

const SQUAD: usize = 10;

pub fn rows() -> Vec<Row> {
    let build = |world: &mut Level| {
        for (a, b, c, d) in (0..SMALL).map(values) {
            world.build().with(a).with(b).with(c).with(d).spawn();
        }
    };
    // The optimiser cannot tell which components these builders get.
    let choose = |world: &mut Level| {
        for (a, b, c, d) in (0..SMALL).map(values) {
            let [has_a, has_b, has_c, has_d] = black_box([true; 4]);
            let builder = world.build().with(has_a.then_some(a)).with(has_b.then_some(b));
            builder.with(has_c.then_some(c)).with(has_d.then_some(d)).spawn();
        }
    };
    // Nor can it tell in which order, as with components that a file lists.
    let from_list = |world: &mut Level| {
        for (a, b, c, d) in (0..SMALL).map(values) {
            let mut builder = world.build();
            for name in black_box("abcd").bytes() {
                builder = match name {
                    b'a' => builder.with(a),
                    b'b' => builder.with(b),
                    b'c' => builder.with(c),
                    _ => builder.with(d),
                };
            }
            builder.spawn();
        }
    };
    let spawn = |world: &mut Level| (0..SMALL).for_each(|i| _ = world.spawn(values(i)));
    let queue_builds = |world: &mut Level| {
        world.run(|mut commands: Commands<Level>| {
            for (a, b, c, d) in (0..SMALL).map(values) {
                commands.build().with(a).with(b).with(c).with(d).spawn();
            }
        });
    };
    let queue_spawns = |world: &mut Level| {
        world.run(|mut commands: Commands<Level>| {
            (0..SMALL).for_each(|i| _ = commands.spawn(values(i)));
        });
    };
    vec![
        Row::new(
            "data/build",
            "10,000 entities of 4 components; per entity",
            [filling("builder", build), filling("`spawn`", spawn)],
        )
        .at_most(2.0),
        Row::new(
            "data/build_chosen",
            "The same, with each component in an `Option`",
            [filling("builder", choose), filling("`spawn`", spawn)],
        )
        .at_most(2.0),
        Row::new(
            "data/build_from_list",
            "The same, in a loop over a list of the components' names",
            [filling("builder", from_list), filling("`spawn`", spawn)],
        )
        .at_most(2.0),
        Row::new(
            "data/build_by_commands",
            "The first, through `Commands`",
            [filling("builder", queue_builds), filling("`spawn`", queue_spawns)],
        )
        .at_most(2.0),
        instances(
            "data/instantiate",
            "1,000 copies of 10 entities, 9 of which refer to the first",
            false,
        ),
        instances("data/instantiate_tree", "The same, with those 9 as its children", true),
    ]
}

fn values(i: usize) -> (A, B, C, D) {
    (A::of(i), B::of(i), C::of(i), D::of(i))
}

/// The leader comes first.
fn squad(world: &mut Level, in_tree: bool) -> [Entity; SQUAD] {
    let mut squad = [world.spawn(values(0)); SQUAD];
    for i in 1..SQUAD {
        squad[i] = world.spawn((values(i), Leader(squad[0])));
        if in_tree {
            world.tree_mut::<Scene>().append(squad[0], squad[i]).unwrap();
        }
    }
    squad
}

fn instances(name: &str, about: &str, in_tree: bool) -> Row {
    let instantiate = move |world: &mut Level| {
        let mut source = Level::new();
        let members = squad(&mut source, in_tree);
        let prefab = source.extract(members);
        (0..SMALL / SQUAD).for_each(|_| _ = world.instantiate(&prefab));
    };
    let by_hand =
        move |world: &mut Level| (0..SMALL / SQUAD).for_each(|_| _ = squad(world, in_tree));
    Row::new(name, about, [filling("`instantiate`", instantiate), filling("by hand", by_hand)])
        .at_most(3.0)
}

/// Times `fill` on a world that has been cleared, and so has the memory that it needs.
fn filling(name: &str, fill: impl Fn(&mut Level) + Copy + 'static) -> Contender {
    let checksum = |world: &mut Level| {
        let all = world.query::<(&A, &B, &C, &D)>();
        let marks: f64 =
            all.iter().map(|(a, b, c, d)| a.mark() + b.mark() + c.mark() + d.mark()).sum();
        let led = world.query::<&Leader>().iter().filter(|leader| world.contains(leader.0));
        let children =
            world.query::<Entity>().iter().filter_map(|e| world.tree::<Scene>().parent(e));
        marks + (led.count() + children.count()) as f64
    };
    Contender::new(name, move || with_reset(Level::new(), Level::clear, fill, checksum)).per(SMALL)
}
