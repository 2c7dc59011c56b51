//! Random schedules. Each system folds all that it sees into what it writes, so that two which
//! conflict give another world if they change places.

use super::pools;
use crate::model::for_all;
use ecs::conditions::{fixed_step, in_state, not, on_event, resource_changed};
use ecs::prelude::*;
use ecs::{AddedSystem, FixedStep, State};
use proptest::collection::vec;
use proptest::prelude::*;
use std::time::Duration;

#[derive(Component, Clone, PartialEq)]
struct Dense(u64);

#[derive(Component, Clone, PartialEq)]
#[component(sparse)]
struct Packed(u64);

#[derive(Component, Clone, PartialEq)]
#[component(track)]
struct Watched(u64);

#[derive(Component, Clone, PartialEq)]
struct Tag;

#[derive(Component, Clone, PartialEq)]
#[component(hooks)]
struct Hooked;

impl Hooks<Game> for Hooked {
    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        world.send(Note(entity.to_bits()));
        world.commands().spawn((Dense(entity.to_bits()), Watched(0)));
    }
}

#[derive(Clone, PartialEq)]
struct Note(u64);

#[derive(Clone, PartialEq)]
struct Flash(u64);

/// What one kind of system has seen. Each has its own, so that it keeps none of the others waiting.
#[derive(Clone, Default, PartialEq)]
struct Seen<const N: usize>(u64);

impl<const N: usize> Seen<N> {
    fn fold(&mut self, values: impl IntoIterator<Item = u64>) {
        self.0 = values.into_iter().fold(self.0, mix);
    }
}

struct Scene;
struct Squad;

world! {
    #[derive(Clone, PartialEq)]
    struct Game {
        components { Dense, Packed, Watched, Tag, Hooked, Tree<Scene>, Group<Squad> }
        resources {
            Seen<0>, Seen<1>, Seen<2>, Seen<3>, Seen<4>, Seen<5>, Seen<6>, Seen<7>, Seen<8>,
            State<bool>, ecs::Watched<u64>, FixedStep,
        }
        events { Note, #[expires] Flash }
    }
}

fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 7
}

fn one_in(n: u64, value: u64) -> bool {
    mix(value, n).is_multiple_of(n)
}

fn read_dense(dense: Query<&Dense>, mut seen: ResMut<Seen<0>>) {
    seen.fold(dense.iter().map(|dense| dense.0));
}

fn read_packed(packed: Query<&Packed, Without<Tag>>, mut seen: ResMut<Seen<1>>) {
    seen.fold(packed.iter().in_column_order().map(|packed| packed.0));
}

fn read_changed(changed: Query<&Watched, Changed<Watched>>, mut seen: ResMut<Seen<2>>) {
    seen.fold(changed.iter().map(|watched| watched.0));
}

fn read_added(added: Query<Entity, Added<Watched>>, mut seen: ResMut<Seen<3>>) {
    seen.fold(added.iter().map(Entity::to_bits));
}

fn read_removed(mut removed: Removed<Watched>, mut seen: ResMut<Seen<4>>) {
    seen.fold(removed.read().map(Entity::to_bits));
}

fn read_notes(mut notes: EventReader<Note>, mut seen: ResMut<Seen<5>>) {
    seen.fold(notes.read().map(|note| note.0));
}

fn read_links(
    tree: TreeRef<Scene>,
    squads: GroupsRef<Squad>,
    moved: Query<Entity, Changed<Tree<Scene>>>,
    mut seen: ResMut<Seen<6>>,
) {
    tree.propagate(moved, |entity, _| {
        seen.fold(squads.members(entity).map(Entity::to_bits));
        true
    });
}

fn write_dense(mut query: Query<(&mut Dense, Option<&Packed>)>, seen: Res<Seen<2>>) {
    query.for_each(|(dense, packed)| dense.0 = mix(dense.0, packed.map_or(seen.0, |p| p.0)));
}

fn write_packed(mut packed: Query<&mut Packed>, seen: Res<Seen<5>>) {
    packed.par_for_each(|packed| packed.0 = mix(packed.0, seen.0));
}

/// With `With<Tag>` and with `Without<Tag>`, two of these overlap.
fn write_watched<F: ecs::QueryFilter>(mut query: Query<(&mut Watched, &Dense), F>) {
    query.for_each(|(mut watched, dense)| {
        if one_in(4, watched.0 ^ dense.0) {
            watched.0 = mix(watched.0, dense.0);
        }
    });
}

fn write_changed(mut changed: Query<&mut Watched, Changed<Watched>>) {
    changed.iter_mut().step_by(3).for_each(|mut watched| watched.0 = mix(watched.0, 1));
}

fn toggle<T: ecs::bounds::Editable>(
    dense: Query<(Entity, &Dense)>,
    mut edit: Edit<T>,
    new: fn(u64) -> T,
) {
    for (entity, dense) in dense.iter().filter(|(_, dense)| one_in(5, dense.0)) {
        if edit.remove(entity).is_none() {
            edit.insert(entity, new(dense.0)).unwrap();
        }
    }
}

fn send(packed: Query<&Packed>, mut notes: EventWriter<Note>) {
    notes.extend(packed.iter().map(|packed| Note(packed.0)));
}

fn churn(dense: Query<(Entity, &Dense)>, mut commands: Commands<Game>) {
    for (entity, dense) in dense.iter().filter(|(_, dense)| one_in(30, dense.0)) {
        if one_in(2, dense.0) {
            commands.despawn(entity);
        } else {
            let child = commands.spawn((Dense(mix(dense.0, 1)), Watched(dense.0), Hooked));
            commands.append::<Scene>(entity, child);
            commands.merge::<Squad>(entity, child);
        }
    }
}

/// Now and then the tree refuses one of these commands, which stops the schedule.
fn invert(tree: TreeRef<Scene>, seen: Res<Seen<0>>, mut commands: Commands<Game>) {
    let pair = tree.roots().find_map(|root| Some((root, tree.first_child(root)?)));
    if let Some((root, child)) = pair {
        if !one_in(3, seen.0) {
            commands.detach::<Scene>(child);
        }
        commands.append::<Scene>(child, root);
    }
}

fn fail(mut seen: ResMut<Seen<7>>) -> Result<(), &'static str> {
    seen.fold([1]);
    if one_in(3, seen.0) { Err("bad luck") } else { Ok(()) }
}

fn whole_world(world: &mut Game) {
    let seen = world.run_as("inner", |changed: Query<&Watched, Changed<Watched>>| {
        changed.iter().map(|watched| watched.0).fold(0, mix)
    });
    world.spawn((Dense(seen), Watched(seen), Tag));
}

fn flash(dense: Query<(&Dense, Has<Packed>)>, mut flashes: EventWriter<Flash>) {
    flashes.extend(dense.par_filter_map(|(d, has)| (has && one_in(9, d.0)).then_some(Flash(d.0))));
}

fn read_flashes(mut flashes: EventReader<Flash>, mut seen: ResMut<Seen<8>>) {
    seen.fold(flashes.read().take(2).map(|flash| flash.0));
}

fn echo(mut set: ParamSet<(EventReader<Flash>, EventWriter<Flash>)>) {
    let last = set.p0().read().last().map_or(0, |flash| flash.0);
    set.p1().send(Flash(mix(last, 1)));
}

fn steer(dense: Query<&Dense>, mut state: ResMut<State<bool>>, mut sum: ResMut<ecs::Watched<u64>>) {
    sum.set_if_neq(dense.par_fold(|| 0, |sum, dense| mix(sum, dense.0), mix) % 3);
    let next = !state.get();
    state.set(next);
}

fn wear(mut packed: Edit<Packed>, mut dense: Query<&mut Dense>) {
    packed.retain_with(&mut dense, |packed, dense| !one_in(9, mix(packed.0, dense.0)));
}

fn defer(mut commands: Commands<Game>) {
    commands.queue(whole_world);
    commands.run(churn);
    commands.spawn_batch([Dense(1), Dense(2)]);
    commands.send_batch([Flash(3)]);
}

type Newest<'a> = AddedSystem<'a, Game>;

const SYSTEMS: &[fn(&mut Schedule<Game>) -> Newest<'_>] = &[
    |s| s.add(read_dense),
    |s| s.add(read_packed),
    |s| s.add(read_changed),
    |s| s.add(read_added),
    |s| s.add(read_removed),
    |s| s.add(read_notes),
    |s| s.add(read_links),
    |s| s.add(write_dense),
    |s| s.add(write_packed),
    |s| s.add(write_watched::<With<Tag>>),
    |s| s.add(write_watched::<Without<Tag>>),
    |s| s.add(write_watched::<With<Tag>>).add(write_watched::<Without<Tag>>),
    |s| s.add(write_changed),
    |s| s.add(|q: Query<(Entity, &Dense)>, edit: Edit<Packed>| toggle(q, edit, Packed)),
    |s| s.add(|q: Query<(Entity, &Dense)>, edit: Edit<Watched>| toggle(q, edit, Watched)),
    |s| s.add(|q: Query<(Entity, &Dense)>, edit: Edit<Tag>| toggle(q, edit, |_| Tag)),
    |s| s.add(send),
    |s| s.add(churn),
    |s| s.add(invert),
    |s| s.add(fail),
    |s| s.add(whole_world),
    |s| s.add(flash),
    |s| s.add(read_flashes),
    |s| s.add(echo),
    |s| s.add(steer),
    |s| s.add(wear),
    |s| s.add(defer),
    |s| s.phase(Phase::First).add(write_changed).add(read_flashes),
    |s| s.phase(Phase::Last).add(read_changed).add(flash),
    |s| s.add(read_notes).before("anchor"),
    |s| s.on_enter(true).add(write_dense).add(read_flashes),
    |s| s.on_exit(true).add(read_changed).add(churn),
    |s| {
        let mut set = Schedule::new("set");
        set.add(read_flashes).add(write_changed).add(read_dense).add(fail);
        s.add_schedule(set)
    },
    |s| {
        let mut fixed = Schedule::new("fixed");
        fixed.repeat_while(fixed_step).add(read_changed).add(echo).add(write_packed);
        let time = |mut time: ResMut<FixedStep>| time.advance(Duration::from_millis(25));
        s.add(time).add_schedule(fixed)
    },
];

const CONDITIONS: &[fn(Newest<'_>) -> Newest<'_>] = &[
    |s| s.run_if(|seen: Res<Seen<0>>| one_in(2, seen.0)),
    |s| s.run_if(|tagged: Query<(), With<Tag>>| one_in(2, tagged.count() as u64)),
    |s| s.run_if(|changed: Query<(), Changed<Watched>>| !one_in(3, changed.count() as u64)),
    |s| s.run_if(|mut notes: EventReader<Note>| notes.read().count() > 0),
    |s| s.run_if(|world: &Game| one_in(2, world.len() as u64)),
    |s| s.run_if(not(in_state(true))),
    |s| s.run_if(on_event::<Flash>),
    |s| s.run_if(resource_changed::<u64>),
    |s| s.run_if(|flashes: EventReader<Flash>| one_in(2, flashes.len() as u64)),
    |s| {
        s.run_if(|mut flashes: EventWriter<Flash>| {
            flashes.send(Flash(0));
            true
        })
    },
];

/// For each system, its place in `SYSTEMS` and its conditions' in `CONDITIONS`.
type Recipe = Vec<(usize, Vec<usize>)>;

fn schedule(recipe: &Recipe) -> Schedule<Game> {
    let mut schedule = Schedule::new("tick");
    schedule.add(|| {}).named("anchor");
    for (system, conditions) in recipe {
        conditions.iter().fold(SYSTEMS[*system](&mut schedule), |added, &c| CONDITIONS[c](added));
    }
    schedule
}

/// Whether two systems, not counting the idle one, share a stage of the outer schedule.
fn overlaps_any(plan: &str) -> bool {
    let is_system = |line: &&str| line.starts_with("  ") && !line.starts_with("  anchor");
    let mut stages = plan.split("\n  schedule ").next().unwrap().split("\nstage ").skip(1);
    stages.any(|stage| stage.lines().filter(is_system).count() > 1)
}

#[test]
fn a_random_schedule_gives_the_serial_world_on_any_number_of_threads() {
    const TICKS: usize = 4;
    let conditions = prop_oneof![4 => Just(Vec::new()), 1 => vec(0..CONDITIONS.len(), 1..3)];
    let recipes = vec((0..SYSTEMS.len(), conditions), 1..20);
    let (pools, overlaps) = (pools(), std::cell::Cell::new(0));
    for_all(100, "ticks", (recipes, any::<u64>()), |(recipe, seed)| {
        let mut serial = Game::new();
        serial.spawn_batch((0..100).map(|i| (Dense(mix(seed, i)), Watched(i))));
        serial.spawn_batch((100..170).map(|i| (Dense(mix(seed, i)), Packed(i), Tag)));
        let mut tick = schedule(&recipe);
        let plan = tick.describe();
        overlaps.set(overlaps.get() + usize::from(overlaps_any(&plan)));

        let mut worlds = pools.each_ref().map(|_| serial.clone());
        for _ in 0..TICKS {
            let expected = tick.run(&mut serial).map_err(|error| error.to_string());
            for (number, (pool, world)) in pools.iter().zip(&mut worlds).enumerate() {
                // A new schedule overlaps all that it can, and one that has run goes by its timings.
                let tick = if number == 0 { &mut tick } else { &mut schedule(&recipe) };
                let result = pool.install(|| tick.run_parallel(world));
                assert_eq!(result.map_err(|error| error.to_string()), expected, "{plan}");
                assert_eq!(world.diff(&serial), [], "{plan}");
            }
        }
        TICKS * pools.len()
    });
    assert!(overlaps.get() > 50, "only {} schedules overlap any systems", overlaps.get());
}
