//! The picture. There are more entities than pixels, so each adds a little light to its pixel.

use crate::battle::effects::{Burning, Stunned};
use crate::battle::fleets::Fleet;
use crate::battle::movement::{Flagship, Position};
use crate::battle::weapons::Shot;
use crate::battle::{ARENA, Battle};
use ecs::prelude::*;
use glam::{Vec2, Vec3, vec2, vec3};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;

pub const FLEETS: [Vec3; 2] = [vec3(0.03, 0.3, 1.3), vec3(1.2, 0.04, 0.08)];
pub const SHOT: Vec3 = vec3(2.0, 1.3, 0.1);
pub const BURNING: Vec3 = vec3(2.0, 0.7, 0.0);
pub const STUNNED: Vec3 = vec3(0.0, 1.5, 0.6);
const FLAGSHIP: Vec3 = Vec3::splat(1e6);
const SPACE: Vec3 = vec3(0.001, 0.001, 0.004);

/// The colour that shows an amount of light. It nears full brightness and never clips.
pub fn colour(light: Vec3) -> Color {
    let level = |light: f32| (255.0 * (light / (1.0 + light)).sqrt()) as u8;
    Color::Rgb(level(light.x), level(light.y), level(light.z))
}

pub struct Field<'a>(pub &'a Battle);

impl Widget for Field<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let battle = self.0;
        // A half block makes two pixels of each character.
        let mut film = Film::new(area.width.into(), usize::from(area.height) * 2, battle.len());

        battle.query::<(&Position, &Fleet)>().for_each(|(position, &fleet)| {
            film.expose(position, FLEETS[fleet as usize]);
        });
        film.expose_all::<Shot>(battle, SHOT);
        film.expose_all::<Burning>(battle, BURNING);
        film.expose_all::<Stunned>(battle, STUNNED);
        film.expose_all::<Flagship>(battle, FLAGSHIP);

        for cell in area.positions() {
            let (x, y) = (usize::from(cell.x - area.x), usize::from(cell.y - area.y) * 2);
            buffer[cell].set_char('▀').set_fg(film.pixel(x, y)).set_bg(film.pixel(x, y + 1));
        }
    }
}

/// The light that has fallen on each pixel, row by row.
struct Film {
    light: Vec<Vec3>,
    width: usize,
    size: Vec2,
    /// Keeps the picture as bright for any number of entities and pixels.
    exposure: f32,
}

impl Film {
    fn new(width: usize, height: usize, entities: usize) -> Self {
        let size = vec2(width as f32, height as f32);
        let exposure = (0.25 * size.element_product() / entities as f32).min(2.0);
        Self { light: vec![Vec3::ZERO; width * height], width, size, exposure }
    }

    fn expose(&mut self, position: &Position, light: Vec3) {
        let pixel = position.0 / ARENA * self.size;
        if pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(self.size).all() {
            self.light[pixel.y as usize * self.width + pixel.x as usize] += light;
        }
    }

    /// Adds `light` for each entity that has a `T`.
    fn expose_all<T: Component>(&mut self, battle: &Battle, light: Vec3)
    where
        Battle: Allows<Query<'static, &'static Position, With<T>>>,
    {
        battle.query_filtered::<&Position, With<T>>().for_each(|at| self.expose(at, light));
    }

    fn pixel(&self, x: usize, y: usize) -> Color {
        colour(SPACE + self.light[y * self.width + x] * self.exposure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::battle;

    fn draw(width: u16, height: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(3, 1, width, height));
        Field(&battle::start(1000, 0)).render(buffer.area, &mut buffer);
        buffer
    }

    #[test]
    fn blue_starts_on_the_left_and_red_on_the_right() {
        let buffer = draw(80, 24);
        let blueness = |x: u16| -> i32 {
            let colours = buffer.area.rows().map(|row| buffer[(x, row.y)].fg);
            colours
                .filter(|&shade| shade != colour(SPACE))
                .map(|shade| match shade {
                    Color::Rgb(red, _, blue) => i32::from(blue) - i32::from(red),
                    other => panic!("{other} is not an RGB colour"),
                })
                .sum()
        };
        assert!(blueness(23) > 0 && blueness(63) < 0);
    }

    #[test]
    fn every_cell_is_drawn_however_small_the_terminal() {
        for (width, height) in [(0, 0), (0, 5), (5, 0), (1, 1), (2, 7)] {
            assert!(draw(width, height).content.iter().all(|cell| cell.symbol() == "▀"));
        }
    }
}
