//! A world that uses every feature, and a frame that uses every sort of schedule.

pub use crate::relating::sample::{Afflicts, Knows};
use ecs::conditions::in_state;
use ecs::prelude::*;
use ecs::{AlsoDisabled, DespawnOnExit, FixedStep, Local, On, OnAdd, OnRemove, State, Viewer};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub struct Scene;
pub struct Squad;
struct Deferring;

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
        $item
    )*};
}

data! {
    #[derive(Component)] #[component(track)] pub struct Hp(pub u32);
    #[derive(Component)] #[component(index = 0)] pub struct Carried(pub Entity);
    #[derive(Component)] #[component(index, sparse, track)] pub struct Word(pub String);
    #[derive(Component, Default)] pub struct Idle;
    #[derive(Component)] #[component(sparse)] pub struct Walking(pub String);
    #[derive(Component)] #[component(hooks(always))] pub struct Dead(pub u32);
    #[derive(Component)] #[component(require(Idle))] pub struct Monster;
    /// What only a client that draws would have.
    #[derive(Component)] #[component(index, track)] pub struct Glow(pub u32);

    #[derive(Copy, Default, MapEntities)] pub enum Mode { #[default] Playing, Paused }
    /// Takes a point from the entity, unless it comes during a pause.
    pub struct Hit(pub Entity);
    /// The entities that are `Dead`, as its hooks tell.
    #[derive(Default)] pub struct Corpses(pub BTreeSet<Entity>);
    /// Each `Hp`, as tracking has told by the end of the last frame.
    #[derive(Default)] pub struct Bars(pub BTreeMap<Entity, u32>);
    /// Gives a point to each entity that it climbs to, up to the first monster.
    pub struct Heal;
    /// What observers and a `Local` have counted.
    #[derive(Default)] pub struct Counts { pub words_added: usize, pub words_removed: usize, pub steps: u32 }
    /// What systems that defer their commands have spawned in the last frame.
    #[derive(Default)] pub struct Sown<const N: usize>(pub Option<Entity>);
    /// Each `Hp`, as a viewer has been told.
    #[derive(Default)] pub struct Screen(pub BTreeMap<Entity, u32>);
}

library! {
    pub struct Life {
        components { Hp, Idle, Walking, Dead, Monster }
        resources { Corpses, Bars }
        events { #[expires] Hit }
        exclusive { (Idle, Walking, Dead) }
    }
}

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Game {
        include { Life }
        components {
            Carried, Word, Tree<Scene>, Group<Squad>, Relation<Knows>, Relation<Afflicts>, DespawnOnExit<Mode>,
            #[transient] Glow, #[transient] Relation<Scene>,
        }
        resources { State<Mode>, FixedStep, Counts, Sown<0>, Sown<1>, #[transient] Screen }
        events { #[climbs(Scene)] Heal }
        locals { u32 }
        observers { heal, count_added, count_removed }
    }
}

pub type Links = (Tree<Scene>, Group<Squad>, Relation<Knows>, Relation<Afflicts>);
pub type Everything = (Hp, Idle, Walking, Dead, Monster, Carried, Word, Links, DespawnOnExit<Mode>);

impl Hooks<Game> for Dead {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        world.resource_mut::<Corpses>().0.insert(entity);
    }

    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        assert!(world.resource_mut::<Corpses>().0.remove(&entity), "{entity} was not a corpse");
    }
}

fn heal(heal: On<Heal>, mut hps: Query<&mut Hp>, monsters: Query<(), With<Monster>>) {
    if let Some(mut hp) = hps.get_mut(heal.entity()) {
        hp.0 += 1;
    }
    if monsters.contains(heal.entity()) {
        heal.stop();
    }
}

fn count_added(_: OnAdd<Word>, mut counts: ResMut<Counts>) {
    counts.words_added += 1;
}

fn count_removed(_: OnRemove<Word>, mut counts: ResMut<Counts>) {
    counts.words_removed += 1;
}

fn step(mut steps: Local<u32>, mut counts: ResMut<Counts>) {
    *steps += 1;
    counts.steps = *steps;
}

/// Spawns an entity that lasts until the next pause, in about one frame of eight.
fn sow<const N: usize>(
    counts: Res<Counts>,
    mut sown: ResMut<Sown<N>>,
    mut commands: Commands<Game>,
) {
    let is_due = counts.steps as usize % 8 <= N;
    sown.0 = is_due.then(|| commands.spawn((Hp(2), DespawnOnExit(Mode::Playing))));
}

fn hurt(mut hits: EventReader<Hit>, mut all: Query<&mut Hp>) {
    for &Hit(entity) in hits.read() {
        if let Some(mut hp) = all.get_mut(entity) {
            hp.0 = hp.0.saturating_sub(1);
        }
    }
}

fn die(monsters: Query<(Entity, &Hp, Has<Dead>), With<Monster>>, mut commands: Commands<Game>) {
    let fallen =
        monsters.par_filter_map(|(e, hp, dead)| (hp.0 == 0 && !dead).then_some((e, Dead(0))));
    commands.insert_batch(fallen);
}

fn draw(
    changed: Query<(Entity, &Hp), (Changed<Hp>, AlsoDisabled)>,
    mut removed: Removed<Hp>,
    mut bars: ResMut<Bars>,
) {
    removed.read().for_each(|entity| _ = bars.0.remove(&entity));
    bars.0.extend(changed.iter().map(|(entity, hp)| (entity, hp.0)));
}

pub fn frame() -> Schedule<Game> {
    let mut combat = Schedule::new("combat");
    combat.add(die).after("hurt");
    combat.add(hurt);

    let mut frame = Schedule::new("frame");
    frame.add_state::<Mode>();
    frame.fixed_steps().add(step);
    frame.phase(Phase::PostUpdate).add((sow::<0>, sow::<1>)).in_set(Deferring);
    frame.set(Deferring).defer_commands();
    frame.phase(Phase::Last).add(draw);
    frame.add_schedule(combat).run_if(in_state(Mode::Playing));
    frame.phase(Phase::First).add(Game::compact);
    frame
}

pub fn viewer() -> Viewer<Game> {
    fn show(
        changed: Query<(Entity, &Hp), (Changed<Hp>, AlsoDisabled)>,
        mut removed: Removed<Hp>,
        mut screen: ResMut<Screen>,
    ) {
        removed.read().for_each(|entity| _ = screen.0.remove(&entity));
        screen.0.extend(changed.iter().map(|(entity, hp)| (entity, hp.0)));
    }
    let mut viewer = Viewer::new("viewer");
    viewer.add(show);
    viewer
}
