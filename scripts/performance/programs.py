"""The sources of the programs that are built both on `ecs` and on another crate."""

import random

COMPONENTS = 256
SYSTEMS = 200
# An entity has this many components, of which systems write the first half and read the rest. The
# program's output is then the same in any order of systems, so two libraries can be compared.
PER_ENTITY = 8

# gecs cannot add a component, so freezing moves the ship to another archetype.
GECS_QUICKSTART = """\
use gecs::prelude::*;

pub struct Position(f32);
pub struct Velocity(f32);

ecs_world! {
    ecs_name!(Game);
    ecs_archetype!(Moving, dyn, Position, Velocity);
    ecs_archetype!(Frozen, dyn, Position);
}

fn fly(world: &mut Game) {
    ecs_iter!(world, |position: &mut Position, velocity: &Velocity| position.0 += velocity.0);
}

fn main() {
    let mut world = Game::default();
    let ship = world.create::<Moving>((Position(0.0), Velocity(2.0)));
    world.create::<Moving>((Position(9.0), Velocity(-1.0)));

    fly(&mut world);
    let at = ecs_find!(world, ship, |position: &Position| position.0).unwrap();
    world.destroy(ship);
    world.create::<Frozen>((Position(at),));
    fly(&mut world);

    ecs_iter!(world, |position: &Position| println!("at {}", position.0));
}
"""

SYSTEM = """
fn system{number}(
    mut targets: Query<(&mut C{target}, &C{source}), With<C{marker}>>,
    mut others: Query<&mut C{target}, Without<C{marker}>>,
    inputs: Query<(&C{first}, &C{second}), Without<C{absent}>>,
) {{
    let mut sum = {number};
    for (first, second) in &inputs {{
        sum += first.0 * second.0;
    }}
    targets.iter_mut().for_each(|(mut target, source)| target.0 += source.0 + sum);
    others.iter_mut().for_each(|mut other| other.0 += 1);
}}
"""

# What the two libraries spell differently.
DIALECTS = {
    "ecs": {
        "declare": "world! {{ struct Game {{ components {{ {names} }} }} }}",
        "start": 'let (mut world, mut schedule) = (Game::new(), Schedule::<Game>::new("tick"));',
        "id": "",
        "add": "add",
        "run": "schedule.run(&mut world).unwrap();",
    },
    "bevy_ecs": {
        "declare": "",
        "start": "let (mut world, mut schedule) = (World::new(), Schedule::default());",
        "id": ".id()",
        "add": "add_systems",
        "run": "schedule.run(&mut world);",
    },
}


def system(number: int) -> str:
    choose, start = random.Random(number), number * PER_ENTITY % COMPONENTS
    middle, end = start + PER_ENTITY // 2, start + PER_ENTITY
    source, marker, first, second = choose.sample(range(middle, end), 4)
    return SYSTEM.format(
        number=number,
        target=choose.randrange(start, middle),
        source=source,
        marker=marker,
        first=first,
        second=second,
        absent=(end + choose.randrange(COMPONENTS - PER_ENTITY)) % COMPONENTS,
    )


def large(library: str) -> str:
    """A program of many components and three-query systems, which prints a checksum."""
    dialect = DIALECTS[library]
    names = [f"C{n}" for n in range(COMPONENTS)]
    starts = range(0, COMPONENTS, PER_ENTITY)

    def bundle(start: int) -> str:
        return ", ".join(f"C{n}({n})" for n in range(start, start + PER_ENTITY))

    main = [
        dialect["start"],
        *(f"let e{start} = world.spawn(({bundle(start)})){dialect['id']};" for start in starts),
        *(f"schedule.{dialect['add']}(system{number});" for number in range(SYSTEMS)),
        dialect["run"],
        "let mut sum = 0;",
        *(f"sum += world.get::<C{start}>(e{start}).unwrap().0;" for start in starts),
        'println!("{sum}");',
    ]
    lines = [
        "#![allow(dead_code, unused_mut)]",
        f"use {library}::prelude::*;",
        *(f"#[derive(Component)] struct {name}(u64);" for name in names),
        dialect["declare"].format(names=", ".join(names)),
        *map(system, range(SYSTEMS)),
        "fn main() {",
        *(f"    {line}" for line in main),
        "}\n",
    ]
    return "\n".join(lines)
