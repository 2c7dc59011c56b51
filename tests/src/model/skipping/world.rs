//! A world with every kind of entry, and every way to write to it.

use ecs::prelude::*;
use ecs::{AlsoDisabled, Data, Watched};
use serde::{Deserialize, Serialize};
use std::cell::Cell;

pub struct Scene;
pub struct Squad;
pub struct Knows;

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
        $item
    )*};
}

data! {
    #[derive(Component, Copy)] pub struct Plain(pub f32);
    #[derive(Component)] pub struct Text(pub String);
    #[derive(Component, Copy)] pub struct Tag;
    #[derive(Component)] #[component(track)] pub struct Tracked(pub u32);
    #[derive(Component)] #[component(sparse, track)] pub struct Rare(pub Vec<u32>);
    #[derive(Component)] #[component(sparse)] pub struct Rank(pub u32);
    #[derive(Component, Eq, PartialOrd, Ord)] #[component(index)] pub struct Key(pub u32);
    #[derive(Component)] pub struct Target(pub Entity);
    #[derive(Component)] pub struct Idle(pub String);
    #[derive(Component)] #[component(sparse)] pub struct Busy(pub u32);
    /// Its hooks count in `Score`.
    #[derive(Component)] #[component(hooks(always))] pub struct Counted;
    #[derive(Component)] pub struct Celled(pub Vec<Option<Cell<u32>>>);

    #[derive(Copy, Default)] pub struct Score(pub u32);
    #[derive(Data, Default)] pub struct Journal(pub Vec<String>);
    #[derive(Default)] pub struct Tally(pub Cell<u32>);

    #[derive(Copy)] pub struct Ping(pub u32);
    #[derive(Data)] pub struct Note(pub String);
    pub struct Vote(pub Cell<u32>);
}

/// It holds its own entity's id.
#[derive(Component)]
pub struct Sprite(pub Entity);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Game {
        components {
            Plain, Text, Tag, Tracked, Rare, Rank, Key, Target, Idle, Busy, Counted, Celled,
            Tree<Scene>, Group<Squad>, Relation<Knows>, #[transient] Sprite,
        }
        resources { Score, Watched<Journal>, Tally }
        events { Ping, Note, Vote }
        exclusive { (Idle, Busy) }
    }
}

impl Hooks<Game> for Counted {
    fn on_insert(world: &mut HookContext<Game>, _: Entity) {
        world.resource_mut::<Score>().0 += 1;
    }
}

pub const KEYS: u32 = 5;

fn spawn(world: &mut Game, n: u32) -> Entity {
    match n % 4 {
        0 => world.spawn((Plain(n as f32), Text(n.to_string()), Tracked(n))),
        1 => world.spawn((Plain(n as f32), Rare(vec![n]), Key(n % KEYS), Idle(n.to_string()))),
        2 => world.build().with(Text(n.to_string())).with((Rank(n), Rare(vec![]), Busy(n))).spawn(),
        _ => world.spawn((Plain(0.0), Tag, Rank(n), Celled(vec![None, Some(Cell::new(n))]))),
    }
}

pub fn populate(world: &mut Game, count: u32) {
    (0..count).for_each(|n| _ = spawn(world, n));
}

/// The living entities, in an order that says nothing of their slots.
pub fn living(world: &Game) -> Vec<Entity> {
    let mut all = Vec::from_iter(world.query_filtered::<Entity, AlsoDisabled>());
    all.sort();
    all
}

/// The entity that `pick` chooses among those that have a `T`.
fn with<T: Component>(world: &Game, pick: usize) -> Option<Entity>
where
    Game: HasComponent<T>,
{
    let all = Vec::from_iter(living(world).into_iter().filter(|&entity| world.has::<T>(entity)));
    all.get(pick % all.len().max(1)).copied()
}

/// How many ways there are to write.
pub const WRITES: u32 = 44;

/// Writes in the way that has this number.
pub fn write(world: &mut Game, way: u32, picks: [usize; 2], n: u32) {
    let all = living(world);
    if all.is_empty() {
        return populate(world, n % 100 + 1);
    }
    let ([a, b], pick, text) = (picks.map(|pick| all[pick % all.len()]), picks[0], n.to_string());
    match way {
        0 => _ = spawn(world, n),
        1 => _ = world.spawn_batch((0..n % 150).map(|i| (Plain(i as f32), Text(i.to_string())))),
        2 => _ = world.run(|mut commands: Commands<Game>| commands.spawn((Plain(1.0), Rank(n)))),
        3 | 4 => world.despawn(a).unwrap(),
        5 => all
            .iter()
            .skip(pick % 3)
            .step_by(n as usize % 4 + 1)
            .for_each(|&entity| _ = world.despawn(entity)),
        6 if n.is_multiple_of(8) => world.clear(),
        6 => world.insert(a, Counted).unwrap(),
        7 => world.insert(a, (Text(text), Tracked(n))).unwrap(),
        8 => world.insert(a, (Rare(vec![n]), Key(n % KEYS))).unwrap(),
        9 if n.is_multiple_of(2) => world.insert(a, Idle(text)).unwrap(),
        9 => world.insert(a, Busy(n)).unwrap(),
        // The next id of a living entity is one that a spawn may bring to life.
        10 => world
            .insert(a, Target(Entity::from_bits(b.to_bits() + (u64::from(n % 2) << 32)).unwrap()))
            .unwrap(),
        11 => _ = with::<Plain>(world, pick).map(|entity| world.remove::<Plain>(entity)),
        12 => _ = with::<Rare>(world, pick).map(|entity| world.remove::<Rare>(entity)),
        13 => _ = with::<Key>(world, pick).map(|entity| world.remove::<Key>(entity)),
        14 => {
            _ = with::<Plain>(world, pick).map(|entity| {
                world.get_mut::<Plain>(entity).unwrap().0 =
                    [f32::NAN, -0.0, n as f32][n as usize % 3]
            })
        }
        15 | 16 => {
            _ = with::<Text>(world, pick)
                .map(|entity| world.get_mut::<Text>(entity).unwrap().0 = text)
        }
        17 => {
            _ = with::<Rare>(world, pick)
                .map(|entity| world.get_mut::<Rare>(entity).unwrap().0.push(n))
        }
        18 => {
            _ = with::<Text>(world, pick).map(|entity| {
                world.query_mut::<&mut Text>().get_mut(entity).map(|value| value.0 = text)
            })
        }
        19 => world.query_mut::<(&mut Plain, &Tracked)>().for_each(|(plain, _)| plain.0 += 1.0),
        20 => world
            .query_filtered_mut::<&mut Text, With<Rank>>()
            .into_iter()
            .take(pick % 9)
            .for_each(|value| value.0 = text.clone()),
        21 => world
            .query_mut::<&mut Tracked>()
            .into_iter()
            .slices()
            .take(2)
            .for_each(|slice| slice[0].0 = n),
        22 => world
            .query_mut::<(&Plain, Option<&mut Rare>)>()
            .for_each(|(_, rare)| _ = rare.map(|mut rare| rare.0 = vec![n])),
        23 => world.query_mut::<&mut Text>().par_for_each(|value| value.0 = text.clone()),
        24 => _ = world.split::<Edit<Text>>().insert(a, Text(text)),
        25 => world.sort_by(|a: &Rank, b| (a.0 * n % 7).cmp(&(b.0 * n % 7))),
        26 => world.disable(a).unwrap(),
        27 => {
            _ = world
                .query_filtered::<Entity, ecs::OnlyDisabled>()
                .into_iter()
                .min()
                .map(|entity| world.enable(entity))
        }
        28 => _ = with::<Tracked>(world, pick).map(|entity| world.disable(entity)),
        29 => _ = world.tree_mut::<Scene>().append(a, b),
        30 => world.groups_mut::<Squad>().merge(a, b).unwrap(),
        31 => world.relation_mut::<Knows>().link(a, b).unwrap(),
        32 => _ = world.instantiate(&world.extract([a, b])),
        33 => world.compact(),
        34 => world.shrink_to_fit(),
        35 => world.resource_mut::<Watched<Journal>>().0.push(text),
        36 => world.run(|mut score: ResMut<Score>| score.0 = n),
        37 => world.resource::<Tally>().0.set(n),
        38 => {
            _ = with::<Celled>(world, pick)
                .map(|entity| world.get::<Celled>(entity).unwrap().0[1].as_ref().unwrap().set(n))
        }
        39 => (0..n * 2).for_each(|i| world.send(Ping(i + n))),
        40 => (0..n % 3 * n).for_each(|i| world.send(Note((i + n).to_string()))),
        41 => {
            world.send(Vote(Cell::new(n)));
            world.run_as(&format!("votes {}", n % 4), |mut votes: EventReader<Vote>| {
                votes.read().for_each(|vote| vote.0.set(n))
            });
        }
        42 => world.run_as(
            "news",
            |mut pings: EventReader<Ping>,
             mut notes: EventReader<Note>,
             changed: Query<(), Changed<Tracked>>,
             mut score: ResMut<Score>| {
                score.0 = (pings.read().count() + notes.read().count() + changed.count()) as u32;
            },
        ),
        _ => world.insert(a, Sprite(a)).unwrap(),
    }
}
