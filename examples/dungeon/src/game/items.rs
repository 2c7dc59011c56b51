//! Things to pick up, use and drop. An item either has a [`Tile`], and lies there, or is the target
//! of a [`Carries`] link, and is in somebody's pack.

use super::Game;
use super::combat::{Attack, Bonus, Fighter, Wounds};
use super::grid::{Map, Tile};
use super::hero::{Acted, Hero, Key, Player};
use super::look::Look;
use super::monsters::Monster;
use anyhow::{Context, Result};
use ecs::{IndexRef, prelude::*};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

/// One item for each of the keys 1 to 9.
pub const PACK_SIZE: usize = 9;

/// Marks the relation from a creature to its items, which stay in the order picked up.
pub struct Carries;

/// An item that works once.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub enum Usable {
    Heal(NonZeroU16),
    Strengthen(NonZeroU16),
    /// Strikes every monster in view.
    Blast(NonZeroU16),
    Reveal,
}

/// An item that works while it is carried.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gear {
    pub attack: u16,
    pub defence: u16,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Amulet;

/// A filter for all that can be picked up.
pub type IsItem = Or<(With<Usable>, With<Gear>, With<Amulet>)>;

/// Gear does not add up: the best weapon counts, and the best armour.
pub fn best_of<'a>(gear: impl Iterator<Item = &'a Gear>) -> Bonus {
    gear.fold(Bonus::default(), |best, gear| Bonus {
        attack: best.attack.max(gear.attack),
        defence: best.defence.max(gear.defence),
    })
}

pub fn equip(owners: Query<(Entity, &mut Bonus)>, packs: RelationRef<Carries>, gear: Query<&Gear>) {
    for (owner, bonus) in owners {
        *bonus = best_of(packs.targets(owner).filter_map(|item| gear.get(item)));
    }
}

pub fn take(
    mut player: Player,
    (here, standing): (Query<&Tile, With<Hero>>, IndexRef<Tile>),
    items: Query<(Entity, &Look), IsItem>,
    packs: RelationRef<Carries>,
    mut commands: Commands<Game>,
) -> Result<()> {
    let hero = player.hero.single()?;
    for _ in player.keys.read().filter(|&&key| key == Key::Take) {
        match standing.get(here.single()?).find_map(|id| items.get(id)) {
            None => player.log.say("There is nothing here to pick up."),
            Some(_) if packs.targets(hero).len() >= PACK_SIZE => {
                player.log.say("Your pack is full.");
            }
            Some((item, look)) => {
                commands.remove::<Tile>(item);
                commands.link::<Carries>(hero, item);
                player.log.say(format!("You pick up the {}.", look.name));
                player.acted.send(Acted);
            }
        }
    }
    Ok(())
}

pub fn drop(
    mut player: Player,
    (here, items): (Query<&Tile, With<Hero>>, Query<&Look>),
    packs: RelationRef<Carries>,
    mut commands: Commands<Game>,
) -> Result<()> {
    let hero = player.hero.single()?;
    for &key in player.keys.read() {
        let Key::Drop(place) = key else { continue };
        let Some(item) = packs.targets(hero).nth(place) else { continue };
        commands.unlink::<Carries>(hero, item);
        commands.insert(item, *here.single()?);
        let look = items.get(item).context("an item has no look")?;
        player.log.say(format!("You drop the {}.", look.name));
        player.acted.send(Acted);
    }
    Ok(())
}

/// All that a [`Usable`] can act on.
#[derive(SystemParam)]
pub struct Effects<'w> {
    hero: Query<'w, (Entity, &'static mut Fighter, &'static mut Wounds), With<Hero>>,
    monsters: Query<'w, (Entity, &'static Tile), With<Monster>>,
    map: Query<'w, &'static mut Map>,
    attacks: EventWriter<'w, Attack>,
}

impl Effects<'_> {
    fn cause(&mut self, effect: Usable) -> Result<()> {
        let ((user, fighter, wounds), map) = (self.hero.single_mut()?, self.map.single_mut()?);
        match effect {
            Usable::Heal(by) => wounds.0 = wounds.0.saturating_sub(by.get()),
            Usable::Strengthen(by) => fighter.attack = fighter.attack.saturating_add(by.get()),
            Usable::Blast(damage) => {
                for (target, _) in self.monsters.iter().filter(|(_, at)| map.cell(**at).in_view) {
                    self.attacks.send(Attack { attacker: user, target, extra: damage.get() });
                }
            }
            Usable::Reveal => {
                let floors = Vec::from_iter(Tile::all().filter(|&tile| map.cell(tile).floor));
                floors.into_iter().for_each(|tile| map.reveal(tile, false));
            }
        }
        Ok(())
    }
}

pub fn apply(
    mut player: Player,
    items: Query<(&Look, Option<&Usable>)>,
    packs: RelationRef<Carries>,
    mut effects: Effects,
    mut commands: Commands<Game>,
) -> Result<()> {
    let hero = player.hero.single()?;
    for &key in player.keys.read() {
        let Key::Use(place) = key else { continue };
        let Some(item) = packs.targets(hero).nth(place) else { continue };
        match items.get(item).context("an item has no look")? {
            (look, None) => player.log.say(format!("It is enough to carry the {}.", look.name)),
            (look, Some(&effect)) => {
                effects.cause(effect)?;
                // Its link goes with it.
                commands.despawn(item);
                player.log.say(format!("You use the {}.", look.name));
                player.acted.send(Acted);
            }
        }
    }
    Ok(())
}
