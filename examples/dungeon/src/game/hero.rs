//! The player's keys, and the hero's life from the first step to the last.

use super::Game;
use super::combat::{Attack, Fighter, Hit, Wounds};
use super::grid::{Map, Sight, Tile};
use super::levels::{self, DEEPEST, Stairs};
use super::log::Log;
use super::look::{Colour, Look};
use super::modes::Mode;
use anyhow::Result;
use ecs::{State, prelude::*};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

const HEALTH: NonZeroU16 = NonZeroU16::new(30).unwrap();
const TURNS_TO_HEAL: u32 = 8;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Hero;

/// What a key means. The terminal and the bot both play by sending these.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Key {
    Step(i32, i32),
    Wait,
    Take,
    /// With a place in the pack, from 0.
    Use(usize),
    Drop(usize),
    Climb(Stairs),
    Menu,
    Play,
    NewGame,
}

/// The hero has spent a turn.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Acted;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Counts the heroes. The other fields start afresh with each.
    pub game: u32,
    pub turn: u32,
    pub depth: u8,
    pub kills: u32,
}

/// What each system that acts on a key needs. Each has its own place among the keys, so all of them
/// see every key, and pick out theirs.
#[derive(SystemParam)]
pub struct Player<'w> {
    pub keys: EventReader<'w, Key>,
    pub hero: Query<'w, Entity, With<Hero>>,
    pub acted: EventWriter<'w, Acted>,
    pub log: ResMut<'w, Log>,
}

pub fn start(game: &mut Game) {
    let progress = game.resource_mut::<Progress>();
    *progress = Progress { game: progress.game + 1, ..Progress::default() };
    let log = game.resource_mut::<Log>();
    *log = Log::default();
    log.say(format!("The amulet lies on level {DEEPEST}. Bring it back to the daylight."));

    let fighter = Fighter { health: HEALTH, attack: 5, defence: 1 };
    let hero = game.spawn((Hero, Look::new("hero", '@', Colour::White), fighter, Sight(8)));
    levels::travel(game, hero, Stairs::Down);
}

/// A step into a monster is an attack.
pub fn walk(
    mut player: Player,
    map: Query<&Map>,
    mut tiles: Edit<Tile>,
    things: Query<(Entity, &Look, Has<Fighter>)>,
    mut attacks: EventWriter<Attack>,
) -> Result<()> {
    let hero = player.hero.single()?;
    for &key in player.keys.read() {
        if key == Key::Wait {
            player.acted.send(Acted);
        }
        let (Key::Step(x, y), Some(from)) = (key, tiles.get(hero)) else { continue };
        let to = Tile(from.0 + x, from.1 + y);
        if !map.single()?.cell(to).floor {
            continue;
        }
        let there = Vec::from_iter(tiles.index().get(&to).filter_map(|id| things.get(id)));
        if let Some(&(target, ..)) = there.iter().find(|(.., fights)| *fights) {
            attacks.send(Attack { attacker: hero, target, extra: 0 });
        } else {
            tiles.insert(hero, to)?;
            for (_, look, _) in there {
                player.log.say(format!("You see the {} here.", look.name));
            }
        }
        player.acted.send(Acted);
    }
    Ok(())
}

pub fn pass_time(mut progress: ResMut<Progress>, mut hero: Query<&mut Wounds, With<Hero>>) {
    progress.turn += 1;
    if progress.turn.is_multiple_of(TURNS_TO_HEAL) {
        hero.for_each(|wounds| wounds.0 = wounds.0.saturating_sub(1));
    }
}

pub fn die(mut hits: EventReader<Hit>, heroes: Query<&Hero>, mut mode: ResMut<State<Mode>>) {
    for hit in hits.read() {
        if hit.fatal && heroes.contains(hit.target) {
            mode.set(Mode::Dead);
        }
    }
}
