//! Status effects: components that come and go. `Edit` inserts and removes them at once, and the
//! ship's other components stay where they are.

use super::weapons::{Hit, Hull, Warhead};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// The ship loses hull, for this many more frames.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Burning(u8);

/// The ship cannot steer, for this many more frames.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stunned(u8);

pub fn inflict(
    mut hits: EventReader<Hit>,
    mut burning: Edit<Burning>,
    mut stunned: Edit<Stunned>,
) -> Result<(), NoSuchEntity> {
    for hit in hits.read() {
        match hit.warhead {
            Warhead::Plain => {}
            Warhead::Incendiary => burning.insert(hit.ship, Burning(30))?,
            Warhead::Ion => stunned.insert(hit.ship, Stunned(40))?,
        }
    }
    Ok(())
}

pub fn burn(mut hulls: Query<&mut Hull, With<Burning>>) {
    hulls.for_each(|hull| hull.0 = hull.0.saturating_sub(1));
}

pub fn recover(mut burning: Edit<Burning>, mut stunned: Edit<Stunned>) {
    burning.retain(|_, effect| count_down(&mut effect.0));
    stunned.retain(|_, effect| count_down(&mut effect.0));
}

/// Returns whether any time is left.
fn count_down(frames: &mut u8) -> bool {
    *frames = frames.saturating_sub(1);
    *frames > 0
}
