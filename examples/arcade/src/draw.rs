//! The picture. A viewer can write only what is transient, so nothing here can change the game.

use crate::game::enemies::{Rock, Saucer, Turret};
use crate::game::ship::{Controls, PLAYER, Ship};
use crate::game::{Arcade, Blast, Mode, Score, is_paused};
use combat::{Grace, Health, Shot, Team};
use ecs::conditions::in_state;
use ecs::prelude::*;
use ecs::{Single, Viewer};
use glam::Vec2;
use macroquad::prelude::{
    Color, GRAY, ORANGE, RED, SKYBLUE, WHITE, draw_circle, draw_circle_lines, draw_ellipse_lines,
    draw_line, draw_poly_lines, draw_text, get_frame_time, measure_text,
};
use motion::{FIELD, Heading, Position, Radius};

pub fn viewer() -> Viewer<Arcade> {
    let mut draw = Viewer::new("draw");
    draw.add((rocks, saucers, shots, ship, blasts()));
    draw.add(status).run_if(in_state(Mode::Playing).or(in_state(Mode::Over)));
    draw.add(banner("ARCADE", "Enter starts, arrows fly, Space fires, P pauses"))
        .run_if(in_state(Mode::Menu));
    draw.add(banner("GAME OVER", "Enter plays again, Esc quits")).run_if(in_state(Mode::Over));
    draw.add(banner("PAUSED", "P goes on")).run_if(is_paused);
    draw
}

fn line(from: Vec2, to: Vec2, colour: Color) {
    draw_line(from.x, from.y, to.x, to.y, 2.0, colour);
}

fn rocks(rocks: Query<(Entity, &Position, &Radius), With<Rock>>) {
    for (entity, Position(at), radius) in rocks {
        let (sides, angle) = (5 + (entity.index() % 4) as u8, at.x + at.y);
        draw_poly_lines(at.x, at.y, sides, radius.0, angle, 2.0, GRAY);
    }
}

fn saucers(
    hulls: Query<(&Position, &Radius), With<Saucer>>,
    turrets: Query<(&Position, &Heading), With<Turret>>,
) {
    for (Position(at), radius) in hulls {
        draw_ellipse_lines(at.x, at.y, radius.0, radius.0 * 0.6, 0.0, 2.0, RED);
    }
    for (&Position(at), heading) in turrets {
        draw_circle_lines(at.x, at.y, 6.0, 2.0, RED);
        line(at, at + heading.0 * 14.0, RED);
    }
}

fn shots(shots: Query<(&Position, &Team), With<Shot>>) {
    for (Position(at), &team) in shots {
        draw_circle(at.x, at.y, 3.0, if team == PLAYER { SKYBLUE } else { RED });
    }
}

fn ship(ship: Single<(&Position, &Heading, &Grace), With<Ship>>, controls: Res<Controls>) {
    let (&Position(at), &Heading(ahead), grace) = *ship;
    let colour = if grace.left % 0.2 > 0.1 { GRAY } else { SKYBLUE };
    let (nose, tail, side) = (at + ahead * 16.0, at - ahead * 10.0, ahead.perp() * 10.0);
    for (from, to) in [(nose, tail + side), (tail + side, tail - side), (tail - side, nose)] {
        line(from, to, colour);
    }
    if controls.thrust {
        line(tail, tail - ahead * 12.0, ORANGE);
    }
}

/// The rings are no part of the game, so the system keeps them itself.
fn blasts() -> impl FnMut(EventReader<Blast>) {
    let mut rings: Vec<(Blast, f32)> = Vec::new();
    move |mut blasts| {
        rings.extend(blasts.read().map(|&blast| (blast, 0.0)));
        rings.retain_mut(|(Blast(at, radius), age)| {
            *age += get_frame_time() * 2.5;
            draw_circle_lines(
                at.x,
                at.y,
                *radius * (0.5 + *age),
                3.0,
                ORANGE.with_alpha((1.0 - *age).max(0.0)),
            );
            *age < 1.0
        });
    }
}

fn status(score: Res<Score>, ship: Option<Single<&Health, With<Ship>>>) {
    let (Score { points, best, wave }, lives) = (*score, ship.map_or(0, |health| health.0));
    draw_text(
        format!("score {points}   best {best}   wave {wave}   lives {lives}"),
        16.0,
        28.0,
        28.0,
        WHITE,
    );
}

fn banner(title: &'static str, hint: &'static str) -> impl Fn() {
    move || {
        for (text, size, height) in [(title, 96, 0.42), (hint, 28, 0.55)] {
            let width = measure_text(text, None, size, 1.0).width;
            draw_text(text, (FIELD.x - width) / 2.0, FIELD.y * height, size.into(), WHITE);
        }
    }
}
