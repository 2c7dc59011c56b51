//! Making levels, and going from one to another. A level that is left behind stays in the world,
//! disabled. Queries and the index of tiles skip it, so no other system has to know about depth.

use super::Game;
use super::combat::{Dice, Fighter};
use super::grid::{HEIGHT, Map, Tile, WIDTH};
use super::hero::{Acted, Hero, Key, Player, Progress};
use super::items::{Amulet, Carries};
use super::log::Log;
use super::look::{Colour, Look};
use super::modes::Mode;
use anyhow::Result;
use ecs::{OnlyDisabled, State, prelude::*};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU8;
use std::sync::Arc;

pub const DEEPEST: u8 = 6;
const ITEMS_PER_LEVEL: u8 = 4;

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Stairs {
    Up,
    Down,
}

/// The depth at which a disabled entity waits.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct LeftOn(pub u8);

/// The levels on which a monster or an item turns up, and how often, against the others there.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Found {
    pub from: u8,
    pub to: u8,
    pub weight: NonZeroU8,
}

/// One data file.
#[derive(Serialize, Deserialize)]
pub struct Kind {
    pub prefab: Prefab<Game>,
    pub found: Found,
    pub is_monster: bool,
}

/// All that levels are stocked from. As a resource it is saved with the game, which then resumes
/// without the files. The `Arc` keeps it cheap to clone the world.
#[derive(Clone, Serialize, Deserialize)]
pub struct Catalog(pub Arc<[Kind]>);

pub fn climb(
    mut player: Player,
    (here, stairs): (Query<&Tile, With<Hero>>, Query<(&Tile, &Stairs)>),
    (packs, amulets): (RelationRef<Carries>, Query<&Amulet>),
    (progress, mut mode): (Res<Progress>, ResMut<State<Mode>>),
    mut commands: Commands<Game>,
) -> Result<()> {
    let (hero, here) = (player.hero.single()?, here.single()?);
    for &key in player.keys.read() {
        let Key::Climb(way) = key else { continue };
        if !stairs.iter().any(|found| found == (here, &way)) {
            player.log.say("No stairs lead that way from here.");
        } else if way == Stairs::Down || progress.depth > 1 {
            commands.queue(move |game| travel(game, hero, way));
            player.acted.send(Acted);
        } else if packs.targets(hero).any(|item| amulets.contains(item)) {
            player.log.say("You carry the amulet out into the sun.");
            mode.set(Mode::Won);
        } else {
            player.log.say("You will not leave without the amulet.");
        }
    }
    Ok(())
}

/// Takes the hero one level up or down, and makes that level if it is new.
pub fn travel(game: &mut Game, hero: Entity, way: Stairs) {
    const ALIVE: &str = "nothing is despawned on the way";
    let from = game.resource::<Progress>().depth;
    let to = if way == Stairs::Down { from + 1 } else { from - 1 };
    game.resource_mut::<Progress>().depth = to;

    let mut behind = Vec::from_iter(game.query::<Entity>());
    behind.retain(|&id| id != hero && !game.relation::<Carries>().contains(hero, id));
    for entity in behind {
        game.insert(entity, LeftOn(from)).and_then(|()| game.disable(entity)).expect(ALIVE);
    }

    let waiting = game.query_filtered::<(Entity, &LeftOn), OnlyDisabled>();
    let ahead = Vec::from_iter(waiting.iter().filter(|(_, on)| on.0 == to).map(|(id, _)| id));
    for &entity in &ahead {
        game.remove::<LeftOn>(entity);
        game.enable(entity).expect(ALIVE);
    }
    if ahead.is_empty() {
        generate(game, to);
    }
    if ahead.is_empty() && from > 0 {
        let fighter = game.get_mut::<Fighter>(hero).expect(ALIVE);
        fighter.health = fighter.health.saturating_add(5);
        game.resource_mut::<Log>().say(format!("You reach level {to}, and feel hardier."));
    }

    let back = game.query::<(&Tile, &Stairs)>().into_iter().find(|(_, stairs)| **stairs != way);
    let arrival = *back.expect("stairs lead both ways").0;
    game.insert(hero, arrival).expect(ALIVE);
}

fn generate(game: &mut Game, depth: u8) {
    // Dice of its own leave the world free to be changed while they are in use.
    let dice = &mut Pcg32::from_rng(&mut game.resource_mut::<Dice>().0);
    let (map, rooms) = dig_rooms(dice);
    let (entrance, goal) = (rooms[0], rooms[rooms.len() - 1]);
    let distance = map.distances(&[entrance]);
    let mut free = Vec::from_iter(Tile::all().filter(|&tile| map.cell(tile).floor));
    free.retain(|&tile| distance(tile) > 5 && tile != goal);

    game.spawn(map);
    game.spawn((entrance, Stairs::Up, Look::new("stairs up", '<', Colour::White)));
    if depth < DEEPEST {
        game.spawn((goal, Stairs::Down, Look::new("stairs down", '>', Colour::White)));
    } else {
        game.spawn((goal, Amulet, Look::new("amulet", '*', Colour::Yellow)));
    }

    let Catalog(kinds) = game.resource::<Catalog>().clone();
    for (monsters, count) in [(true, 5 + depth), (false, ITEMS_PER_LEVEL)] {
        let weight = |&Kind { found, is_monster, .. }: &Kind| {
            let fits = is_monster == monsters && (found.from..=found.to).contains(&depth);
            if fits { u32::from(found.weight.get()) } else { 0 }
        };
        for _ in 0..count {
            // The data may have nothing for this depth.
            let Ok(kind) = kinds.choose_weighted(dice, weight) else { break };
            let tile = free.swap_remove(dice.random_range(..free.len()));
            let new = game.instantiate(&kind.prefab).entities()[0];
            game.insert(new, tile).expect("it has just been spawned");
        }
    }
}

/// Digs a room in each part of a grid of 4 by 2, and joins each to the one before, in a ring that is
/// cut at a random place. Returns their centres in that order.
fn dig_rooms(dice: &mut Pcg32) -> (Map, Vec<Tile>) {
    let (width, height) = (WIDTH / 4, HEIGHT / 2);
    let mut ring = [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (2, 1), (1, 1), (0, 1)];
    ring.rotate_left(dice.random_range(..8_usize));

    let (mut map, mut centres) = (Map::solid(), Vec::new());
    for (column, row) in ring {
        let (wide, high) = (dice.random_range(2..=5), dice.random_range(1..=2));
        let x = column * width + dice.random_range(wide + 1..width - wide - 1);
        let y = row * height + dice.random_range(high + 1..height - high - 1);
        map.dig(Tile(x - wide, y - high), Tile(x + wide, y + high));
        if let Some(&last @ Tile(_, last_y)) = centres.last() {
            map.dig(last, Tile(x, last_y));
            map.dig(Tile(x, last_y), Tile(x, y));
        }
        centres.push(Tile(x, y));
    }
    (map, centres)
}
