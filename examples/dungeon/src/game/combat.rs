//! A library of blows and wounds, for any world. The game sends [`Attack`]s, and learns what came
//! of them from [`Hit`]s.

use ecs::prelude::*;
use rand::Rng;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

library! {
    pub struct Combat {
        components { Fighter, Wounds, Bonus }
        resources { Dice }
        events { Attack, Hit }
    }
}

/// Settles the attacks in [`Phase::PostUpdate`], once everybody has chosen what to do.
pub fn install<W: World + Allows<Strike<'static>>>(schedule: &mut Schedule<W>) {
    schedule.phase(Phase::PostUpdate).add(strike).named("strike");
}

/// What a data file says of a creature. The components that it requires come by themselves.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(require(Wounds, Bonus))]
#[serde(deny_unknown_fields)]
pub struct Fighter {
    pub health: NonZeroU16,
    pub attack: u16,
    #[serde(default)]
    pub defence: u16,
}

impl Fighter {
    pub fn health_left(&self, wounds: &Wounds) -> u16 {
        self.health.get().saturating_sub(wounds.0)
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Wounds(pub u16);

/// What is added to a fighter's own attack and defence.
#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bonus {
    pub attack: u16,
    pub defence: u16,
}

/// The only source of chance.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dice(pub rand_pcg::Pcg32);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Attack {
    pub attacker: Entity,
    pub target: Entity,
    /// Damage that is dealt whatever the dice say.
    pub extra: u16,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Hit {
    pub attacker: Entity,
    pub target: Entity,
    pub damage: u16,
    pub fatal: bool,
}

#[derive(SystemParam)]
pub struct Strike<'w> {
    attacks: EventReader<'w, Attack>,
    hits: EventWriter<'w, Hit>,
    fighters: Query<'w, (&'static Fighter, &'static Bonus, &'static mut Wounds)>,
    dice: ResMut<'w, Dice>,
}

fn strike(Strike { mut attacks, mut hits, mut fighters, mut dice }: Strike) {
    for &Attack { attacker, target, extra } in attacks.read() {
        let Ok([(striker, weapon, own_wounds), (victim, armour, wounds)]) =
            fighters.get_disjoint_mut([attacker, target])
        else {
            continue;
        };
        // Either may have fallen to an earlier blow of this turn.
        if striker.health_left(own_wounds) > 0 && victim.health_left(wounds) > 0 {
            let blow = dice.0.random_range(0..=striker.attack.saturating_add(weapon.attack));
            let guard = dice.0.random_range(0..=victim.defence.saturating_add(armour.defence));
            let damage = blow.saturating_sub(guard).saturating_add(extra);
            wounds.0 = wounds.0.saturating_add(damage);
            hits.send(Hit { attacker, target, damage, fatal: victim.health_left(wounds) == 0 });
        }
    }
}
