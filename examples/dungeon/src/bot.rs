//! A simple player, which knows the whole level. It remembers nothing and goes by the world alone, so
//! it plays a resumed game as it would have played the unbroken one.

use crate::game::Game;
use crate::game::combat::{Fighter, Wounds};
use crate::game::grid::{Map, Tile};
use crate::game::hero::{Hero, Key};
use crate::game::items::{self, Amulet, Carries, Gear, IsItem, PACK_SIZE, Usable};
use crate::game::levels::Stairs;
use crate::game::modes::Mode;
use crate::game::monsters::Hunting;
use crate::play::Play;
use anyhow::Result;
use ecs::prelude::*;

/// Plays one turn, first leaving the menu or starting again if need be.
pub fn take_turn(play: &mut Play) -> Result<()> {
    if play.mode() != Mode::Playing {
        play.press(Key::Play)?;
    }
    play.press(choose(&play.game)?)
}

fn choose(game: &Game) -> Result<Key> {
    let heroes = game.query_filtered::<(Entity, &Tile, &Fighter, &Wounds), With<Hero>>();
    let (hero, &here, fighter, wounds) = heroes.single()?;
    let map = game.query::<&Map>().into_single()?;
    let pack = Vec::from_iter(game.relation::<Carries>().targets(hero));
    let hunters = game.query_filtered::<&Tile, With<Hunting>>();
    let step = |to: Tile| Key::Step(to.0 - here.0, to.1 - here.1);

    let is_due = |&item: &Entity| match game.get::<Usable>(item) {
        None => false,
        Some(_) if pack.len() == PACK_SIZE => true,
        Some(Usable::Heal(_)) => fighter.health_left(wounds) < wounds.0,
        Some(Usable::Blast(_)) => hunters.iter().filter(|&&at| map.cell(at).in_view).count() > 1,
        Some(Usable::Strengthen(_) | Usable::Reveal) => true,
    };
    // Gear is junk if the pack is as good without it.
    let is_junk = |&item: &Entity| {
        let rest = pack.iter().filter(|&&id| id != item).filter_map(|&id| game.get::<Gear>(id));
        let gear = game.get::<Gear>(item);
        gear.is_some() && items::best_of(rest.clone().chain(gear)) == items::best_of(rest)
    };
    if let Some(place) = pack.iter().position(is_due) {
        return Ok(Key::Use(place));
    } else if let Some(tile) = here.neighbours().find(|tile| hunters.iter().any(|at| at == tile)) {
        return Ok(step(tile));
    }

    // It gathers what is worth having, and then heads down, or up once it has the amulet.
    let loot = game.query_filtered::<(Entity, &Tile), IsItem>();
    let mut goals = Vec::from_iter(loot.iter().filter(|(id, _)| !is_junk(id)).map(|(_, &at)| at));
    let mut on_arrival = Key::Take;
    // Junk is dropped only away from loot, or it might be the first thing picked up again.
    if let Some(place) = pack.iter().position(is_junk).filter(|_| !goals.contains(&here)) {
        return Ok(Key::Drop(place));
    } else if pack.len() == PACK_SIZE {
        goals = Tile::all().filter(|tile| !goals.contains(tile)).collect();
    } else if goals.is_empty() {
        let way =
            if pack.iter().any(|&id| game.has::<Amulet>(id)) { Stairs::Up } else { Stairs::Down };
        let stairs = game.query::<(&Tile, &Stairs)>();
        goals.extend(stairs.iter().filter(|(_, leads)| **leads == way).map(|(&at, _)| at));
        on_arrival = Key::Climb(way);
    }
    let distance = map.distances(&goals);
    Ok(here.neighbours().find(|&to| distance(to) < distance(here)).map_or(on_arrival, step))
}
