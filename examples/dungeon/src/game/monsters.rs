//! What monsters do. Each is [`Asleep`], [`Hunting`] or [`Fleeing`]. Those are an exclusive set, so
//! inserting one removes the other.

use super::Game;
use super::combat::{Attack, Dice, Fighter, Hit, Wounds};
use super::grid::{Map, Tile};
use super::hero::{Hero, Progress};
use super::items::Carries;
use super::log::Log;
use super::look::Look;
use anyhow::{Context, Result};
use ecs::prelude::*;
use rand::Rng;
use serde::{Deserialize, Serialize};

/// A hunter that is more steps than this from the hero gives up.
const SCENT: u32 = 14;

/// Requiring one member of the set makes that the first state.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[component(require(Asleep))]
#[serde(default, deny_unknown_fields)]
pub struct Monster {
    /// It runs away while it has less health than this.
    pub flees_below: u16,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Asleep;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Hunting;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Fleeing;

/// A sleeper in the hero's view may wake, and a wounded one does.
pub fn wake(
    sleepers: Query<(Entity, &Tile, &Look, &Wounds), With<Asleep>>,
    map: Query<&Map>,
    (mut dice, mut log): (ResMut<Dice>, ResMut<Log>),
    mut commands: Commands<Game>,
) -> Result<()> {
    let map = map.single()?;
    for (monster, &tile, look, wounds) in sleepers {
        if map.cell(tile).in_view && (wounds.0 > 0 || dice.0.random_ratio(1, 3)) {
            commands.insert(monster, Hunting);
            log.say(format!("The {} wakes up.", look.name));
        }
    }
    Ok(())
}

/// Hunters that are badly hurt flee, and come back when they have healed.
pub fn lose_heart(
    hunters: Query<(Entity, &Monster, &Look, &Fighter, &Wounds), With<Hunting>>,
    // This writes what `hunters` reads, which compiles only because no entity can match both.
    fugitives: Query<(Entity, &mut Wounds), With<Fleeing>>,
    (mut dice, mut log): (ResMut<Dice>, ResMut<Log>),
    mut commands: Commands<Game>,
) {
    for (entity, monster, look, fighter, wounds) in hunters {
        if fighter.health_left(wounds) < monster.flees_below {
            commands.insert(entity, Fleeing);
            log.say(format!("The {} turns to flee.", look.name));
        }
    }
    for (entity, wounds) in fugitives {
        wounds.0 = wounds.0.saturating_sub(dice.0.random_ratio(1, 4).into());
        if wounds.0 == 0 {
            commands.insert(entity, Hunting);
        }
    }
}

/// Each monster that is awake steps towards the hero or away, or else strikes if it can.
pub fn act(
    awake: Query<(Entity, Has<Fleeing>), (With<Monster>, Without<Asleep>)>,
    (hero, fighters): (Query<Entity, With<Hero>>, Query<&Fighter>),
    map: Query<&Map>,
    // An `Edit` takes effect at once, so a monster finds the tile taken that another has just reached.
    mut tiles: Edit<Tile>,
    mut attacks: EventWriter<Attack>,
    mut commands: Commands<Game>,
) -> Result<()> {
    let hero = hero.single()?;
    let distance = map.single()?.distances(&[*tiles.get(hero).context("the hero is nowhere")?]);
    for (monster, fleeing) in awake {
        let from = *tiles.get(monster).context("a monster is nowhere")?;
        let wanted = if fleeing { distance(from) + 1 } else { distance(from) - 1 };
        let is_free = |to: &Tile| !tiles.index().get(to).any(|other| fighters.contains(other));
        if !fleeing && distance(from) > SCENT {
            commands.insert(monster, Asleep);
        } else if let Some(to) = from.neighbours().find(|to| distance(*to) == wanted && is_free(to))
        {
            tiles.insert(monster, to)?;
        } else if distance(from) == 1 {
            attacks.send(Attack { attacker: monster, target: hero, extra: 0 });
        }
    }
    Ok(())
}

/// A dead monster leaves what it carried on the floor.
pub fn bury(
    mut hits: EventReader<Hit>,
    monsters: Query<&Tile, With<Monster>>,
    packs: RelationRef<Carries>,
    mut progress: ResMut<Progress>,
    mut commands: Commands<Game>,
) {
    for hit in hits.read().filter(|hit| hit.fatal) {
        if let Some(&tile) = monsters.get(hit.target) {
            packs.targets(hit.target).for_each(|item| commands.insert(item, tile));
            commands.despawn(hit.target);
            progress.kills += 1;
        }
    }
}
