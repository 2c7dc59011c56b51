"""The source of a program of the size of a small game, whose rebuild is timed."""

COMPONENTS = 80
SYSTEMS = 30

# The forms that a game's components take: how one is declared, and a value of it.
FORMS = [
    ("(i32);", "(7)"),
    (" { at: [f32; 2], facing: f32 }", " { at: [1.0, 2.0], facing: 0.5 }"),
    (";", ""),
    (" { title: String, charges: u8 }", ' { title: "wand".into(), charges: 3 }'),
    ("(Option<Entity>);", "(Some(hero))"),
]

SYSTEM = """
fn rule{number}(
    mut subjects: Query<(Entity, &mut Part{written}, &Part{read})>,
    others: Query<&Part{looked_up}>,
    mut commands: Commands<Game>,
) {{
    for (entity, written, _) in subjects.iter_mut() {{
        *written = written.clone();
        if others.get(entity).is_none() {{
            commands.remove::<Part{read}>(entity);
        }}
    }}
}}
"""


def system(number: int) -> str:
    written, read, looked_up = ((number * 7 + step) % COMPONENTS for step in (0, 11, 23))
    return SYSTEM.format(number=number, written=written, read=read, looked_up=looked_up)


def source(added: int) -> str:
    """The game with `added` more components. It prints how many survive a clone, a save and a load."""
    parts = [(f"Part{n}", *FORMS[n % len(FORMS)]) for n in range(COMPONENTS + added)]
    names = ", ".join(name for name, _, _ in parts)
    main = [
        "let mut world = Game::new();",
        "let hero = world.spawn(());",
        *(f"world.insert(hero, {name}{value}).unwrap();" for name, _, value in parts),
        'let mut turn = Schedule::<Game>::new("turn");',
        *(f"turn.add(rule{number});" for number in range(SYSTEMS)),
        "turn.run(&mut world).unwrap();",
        "let save = serde_json::to_vec(&world.clone()).unwrap();",
        "let loaded: Game = serde_json::from_slice(&save).unwrap();",
        "let mut count = 0;",
        *(f"count += usize::from(loaded.has::<{name}>(hero));" for name, _, _ in parts),
        'println!("{count}");',
    ]
    derives = "#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]"
    lines = [
        "use ecs::prelude::*;",
        *(f"{derives} struct {name}{fields}" for name, fields, _ in parts),
        f"world! {{ #[derive(Clone)] #[world(serde)] struct Game {{ components {{ {names} }} }} }}",
        *map(system, range(SYSTEMS)),
        "fn main() {",
        *(f"    {line}" for line in main),
        "}\n",
    ]
    return "\n".join(lines)
