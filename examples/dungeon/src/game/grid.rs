//! A library of maps, positions and sight. It knows nothing of [`Game`](super::Game), so it could
//! move to a crate of its own as it is.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub const WIDTH: i32 = 56;
pub const HEIGHT: i32 = 18;
/// The straight steps come first, so that they win a tie.
const STEPS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];

library! {
    pub struct Grid { components { Tile, Map, Sight } }
}

/// Works out what is in view, in [`Phase::PreUpdate`].
pub fn install<W: World + Allows<Survey<'static>>>(schedule: &mut Schedule<W>) {
    schedule.phase(Phase::PreUpdate).add(survey);
}

/// Where something is. The index answers "what stands here?" without a search. To keep it right
/// there is no `&mut Tile`: an entity moves by having another inserted.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[component(index)]
pub struct Tile(pub i32, pub i32);

impl Tile {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Self(x, y)))
    }

    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        STEPS.into_iter().map(move |(x, y)| Self(self.0 + x, self.1 + y))
    }

    /// Its place in a list of all tiles, unless it is off the map.
    fn offset(self) -> Option<usize> {
        let inside = (0..WIDTH).contains(&self.0) && (0..HEIGHT).contains(&self.1);
        inside.then(|| (self.1 * WIDTH + self.0) as usize)
    }
}

/// Lights up the map, to this many tiles around its entity.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Sight(pub i32);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Cell {
    pub floor: bool,
    pub in_view: bool,
    pub known: bool,
}

/// The walls and floors of a level. Only one map is enabled at a time.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Map(Vec<Cell>);

impl Map {
    pub fn solid() -> Self {
        Self(Tile::all().map(|_| Cell::default()).collect())
    }

    /// All is rock beyond the edge.
    pub fn cell(&self, tile: Tile) -> Cell {
        tile.offset().map_or(Cell::default(), |offset| self.0[offset])
    }

    /// Makes floor of the rectangle with these corners.
    pub fn dig(&mut self, a: Tile, b: Tile) {
        for (Tile(x, y), cell) in Tile::all().zip(&mut self.0) {
            cell.floor |= (a.0.min(b.0)..=a.0.max(b.0)).contains(&x)
                && (a.1.min(b.1)..=a.1.max(b.1)).contains(&y);
        }
    }

    /// Makes a floor tile known, with the walls around it.
    pub fn reveal(&mut self, floor: Tile, in_view: bool) {
        for tile in floor.neighbours().chain([floor]) {
            if let Some(cell) = tile.offset().map(|offset| &mut self.0[offset])
                && (tile == floor || !cell.floor)
            {
                cell.known = true;
                cell.in_view |= in_view;
            }
        }
    }

    /// Gives a function from a tile to the number of steps to the nearest goal, which is `u32::MAX`
    /// where there is no way.
    pub fn distances(&self, goals: &[Tile]) -> impl Fn(Tile) -> u32 + use<> {
        let mut steps = vec![u32::MAX; self.0.len()];
        let mut queue = VecDeque::from_iter(goals.iter().map(|&goal| (goal, 0)));
        while let Some((tile, distance)) = queue.pop_front() {
            if let Some(at) = tile.offset().filter(|&at| self.0[at].floor && distance < steps[at]) {
                steps[at] = distance;
                queue.extend(tile.neighbours().map(|next| (next, distance + 1)));
            }
        }
        move |tile| tile.offset().map_or(u32::MAX, |at| steps[at])
    }

    /// Whether the straight line between two tiles is all floor.
    fn is_clear(&self, from: Tile, to: Tile) -> bool {
        let (x, y) = (to.0 - from.0, to.1 - from.1);
        let length = x.abs().max(y.abs());
        let part = |whole: i32, step: i32| (2 * whole * step + length).div_euclid(2 * length);
        (1..=length).all(|i| self.cell(Tile(from.0 + part(x, i), from.1 + part(y, i))).floor)
    }
}

/// The parameters of `survey`. As one struct, they keep the bound on `install` short.
#[derive(SystemParam)]
pub struct Survey<'w> {
    maps: Query<'w, &'static mut Map>,
    viewers: Query<'w, (&'static Tile, &'static Sight)>,
}

fn survey(Survey { maps, viewers }: Survey) {
    for map in maps {
        map.0.iter_mut().for_each(|cell| cell.in_view = false);
        for (&eye, &Sight(range)) in &viewers {
            for tile in Tile::all() {
                let near = (tile.0 - eye.0).pow(2) + (tile.1 - eye.1).pow(2) <= range * range;
                if near && map.is_clear(eye, tile) {
                    map.reveal(tile, true);
                }
            }
        }
    }
}
