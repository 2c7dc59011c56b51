//! A player for runs without a window. It starts each round, and shoots at the nearest enemy.

use crate::game::ship::{Controls, Ship};
use crate::game::{Arcade, Button};
use combat::Health;
use ecs::Single;
use ecs::prelude::*;
use motion::{Heading, Position, Velocity, way};

pub fn install(frame: &mut Schedule<Arcade>) {
    frame.phase(Phase::First).add((start, hunt));
}

fn start(mut buttons: EventWriter<Button>) {
    buttons.send(Button::Start);
}

fn hunt(
    ship: Single<(&Position, &Heading), With<Ship>>,
    enemies: Query<(&Position, &Velocity), (With<Health>, Without<Ship>)>,
    mut controls: ResMut<Controls>,
) {
    let (at, heading) = *ship;
    let ways = enemies.iter().map(|(enemy, velocity)| way(at.0, enemy.0 + velocity.0 * 0.3));
    let Some(nearest) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) else { return };
    let towards = nearest.normalize_or_zero();
    let is_ahead = heading.0.dot(towards) > 0.95;
    let turn = (heading.0.perp_dot(towards) * 8.0).clamp(-1.0, 1.0);
    *controls = Controls { turn, thrust: is_ahead && nearest.length() > 300.0, fire: is_ahead };
}
