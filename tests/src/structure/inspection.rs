use super::*;
use crate::heap;
use ecs::{ColumnVisitor, EntryKind, EntryReport};

#[derive(Component, Debug)]
#[component(track)]
struct Health(u32);

#[derive(Component, Debug)]
#[component(sparse)]
struct Weapon(&'static str);

#[derive(Component, Debug)]
struct Frozen;

#[derive(Component)]
struct Opaque;

#[derive(Default, Debug)]
struct Score(#[expect(dead_code, reason = "it is only printed")] u64);

#[derive(Debug)]
struct Hit;

world! {
    #[derive(Debug)]
    struct Game {
        components { Rank, hp: Health, Weapon, Frozen, Tree<Scene>, #[transient] Opaque }
        resources { Score }
        events { Hit, Entity }
    }
}

fn game() -> (Game, [Entity; 2]) {
    let mut world = Game::new();
    let hero = world.spawn((Frozen, Weapon("axe"), Health(3), Opaque));
    let other = world.spawn((Rank(1), Frozen));
    world.send(Hit);
    (world, [hero, other])
}

#[test]
fn a_world_prints_its_entities_resources_and_events() {
    let entities = r#"[0v1 { hp: Health(3), Weapon: Weapon("axe"), Frozen: Frozen, Opaque: .. }, 64v1 { Rank: Rank(1), Frozen: Frozen }]"#;
    let expected =
        format!("Game {{ entities: {entities}, Score: Score(0), Hit: [Hit], Entity: [] }}");
    assert_eq!(format!("{:?}", game().0), expected);
}

#[test]
fn an_entity_lists_and_prints_the_components_that_it_has_now() {
    let (mut world, [hero, _]) = game();
    world.remove::<Weapon>(hero);
    let listed = world.entity(hero).unwrap().components();
    let listed: Vec<_> = listed.map(|(name, value)| format!("{name}={value:?}")).collect();
    assert_eq!(listed, ["hp=Health(3)", "Frozen=Frozen", "Opaque=.."]);

    let mut handle = world.entity_mut(hero).unwrap();
    assert_eq!(format!("{handle:?}"), "0v1 { hp: Health(3), Frozen: Frozen, Opaque: .. }");
    handle.world_mut().despawn(hero).unwrap();
    handle.world_mut().spawn(Frozen);
    assert_eq!(format!("{handle:?}"), "0v1");
}

#[test]
fn entries_come_in_the_order_declared_with_their_kinds_and_counts() {
    let entries: Vec<_> =
        game().0.entries().map(|e| (e.name, e.kind, e.count, e.tracked, e.transient)).collect();
    let expected = [
        ("Rank", EntryKind::Dense, 1, false, false),
        ("hp", EntryKind::Dense, 1, true, false),
        ("Weapon", EntryKind::Sparse, 1, false, false),
        ("Frozen", EntryKind::Tag, 2, false, false),
        ("Tree<Scene>", EntryKind::Dense, 0, true, false),
        ("Opaque", EntryKind::Tag, 1, false, true),
        ("Score", EntryKind::Resource, 1, false, false),
        ("Hit", EntryKind::Event, 1, false, false),
        ("Entity", EntryKind::Event, 0, false, false),
    ];
    assert_eq!(entries, expected);
}

#[test]
fn a_visitor_is_shown_every_column_with_its_type() {
    struct Columns(Vec<(&'static str, usize, Vec<Entity>)>);

    impl<T: Component> ColumnVisitor<T> for Columns {
        fn visit(&mut self, entry: EntryReport, column: Query<(Entity, &T)>) {
            self.0.push((entry.name, size_of::<T>(), column.iter().map(|(e, _)| e).collect()));
        }
    }

    let ((world, [hero, other]), mut columns) = (game(), Columns(Vec::new()));
    world.visit_columns(&mut columns);
    let expected = [
        ("Rank", 4, vec![other]),
        ("hp", 4, vec![hero]),
        ("Weapon", size_of::<Weapon>(), vec![hero]),
        ("Frozen", 0, vec![hero, other]),
        ("Tree<Scene>", size_of::<Tree<Scene>>(), vec![]),
        ("Opaque", 0, vec![hero]),
    ];
    assert_eq!(columns.0, expected);
}

/// A world that has used every kind of storage, commands, a cursor and a subtree despawn.
fn busy() -> Game {
    let mut world = Game::new();
    let ids: Vec<_> =
        world.spawn_batch((0..10_000).map(|i| (Rank(i), Health(i), Frozen))).collect();
    world.run_as("hits", |_: EventReader<Hit>, mut commands: Commands<Game>| {
        for pair in ids.windows(2).take(500) {
            commands.insert(pair[0], Weapon("bow"));
            commands.append::<Scene>(pair[0], pair[1]);
        }
    });
    world.despawn(ids[300]).unwrap();
    ids.into_iter().for_each(|entity| world.send(entity));
    world
}

#[test]
fn the_memory_report_accounts_for_every_byte_on_the_heap() {
    let shrunk = || {
        let mut world = busy();
        world.clear();
        world.shrink_to_fit();
        world
    };
    let [full, empty] = [busy, shrunk].map(|build: fn() -> Game| {
        let (world, usage) = heap::measure(build);

        assert_eq!(world.memory().total(), usage.retained as usize);
        usage.retained
    });
    assert!(empty < full);
}

#[test]
fn the_memory_report_is_a_table_with_the_largest_entry_first() {
    let report = busy().memory();
    assert!(report.entries.is_sorted_by(|a, b| a.bytes >= b.bytes));
    let bytes = |name| report.entries.iter().find(|entry| entry.name == name).unwrap().bytes;
    assert!(bytes("Frozen") < 10_000 && bytes("Rank") >= 40_000 && bytes("Opaque") == 0);

    let table = report.to_string();
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows.len(), report.entries.len() + 3);
    assert_eq!(rows[0], ["entry", "kind", "count", "bytes"]);
    assert_eq!(rows[1], ["hp", "Dense", "9799", &bytes("hp").to_string()]);
    assert_eq!(rows[rows.len() - 1], ["total", &report.total().to_string()]);
    let mut columns = table.lines().map(|line| line.trim_end_matches("  always copied"));
    assert!(columns.all(|line| line.len() == table.find('\n').unwrap()));
}
