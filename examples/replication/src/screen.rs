//! What a client draws and plays. It knows nothing of packets or rollbacks.

use crate::game::{Client, Footstep, Hit, Position};
use ecs::Viewer;
use ecs::prelude::*;
use std::collections::BTreeMap;

/// It stands in for a window and a mixer.
#[derive(Default)]
pub struct Screen {
    pub sprites: BTreeMap<Entity, Position>,
    pub sprites_made: usize,
    /// The numbers of the sounds that have been played.
    pub hits: Vec<u64>,
    pub footsteps: Vec<u64>,
}

pub fn viewer() -> Viewer<Client> {
    let mut viewer = Viewer::new("screen");
    viewer.add(drop_sprites).add(make_sprites).add(move_sprites).add(play_sounds);
    viewer
}

fn drop_sprites(mut gone: Removed<Position>, mut screen: ResMut<Screen>) {
    gone.read().for_each(|unit| _ = screen.sprites.remove(&unit));
}

fn make_sprites(new: Query<(Entity, &Position), Added<Position>>, mut screen: ResMut<Screen>) {
    screen.sprites_made += new.count();
    screen.sprites.extend(new.iter().map(|(unit, &at)| (unit, at)));
}

fn move_sprites(moved: Query<(Entity, &Position), Changed<Position>>, mut screen: ResMut<Screen>) {
    moved.for_each(|(unit, &at)| _ = screen.sprites.entry(unit).and_modify(|sprite| *sprite = at));
}

fn play_sounds(
    mut hits: EventReader<Hit>,
    mut footsteps: EventReader<Footstep>,
    mut screen: ResMut<Screen>,
) {
    screen.hits.extend(hits.read().map(|hit| hit.1));
    screen.footsteps.extend(footsteps.read().map(|footstep| footstep.0));
}
