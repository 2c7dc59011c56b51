use super::Entity;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// The longest list that is quicker to search than to index.
const SHORT: usize = 16;
/// The table by index has at most this many places for each id, so a huge id costs no memory.
const SPREAD: usize = 8;

/// Different ids. An id's place in the list is called its row.
#[derive(Clone, Default)]
pub struct IdList {
    ids: Vec<Entity>,
    /// Whether the list has been long. From then on each id is in one of the two tables.
    indexed: bool,
    /// By index, an id's generation and its row. A generation of 0 marks a free place.
    by_index: Vec<(u32, u32)>,
    /// The rows of the ids whose places were taken, or were too far out.
    others: BTreeMap<Entity, u32>,
}

impl IdList {
    #[inline]
    pub fn as_slice(&self) -> &[Entity] {
        &self.ids
    }

    #[inline]
    pub fn row(&self, id: Entity) -> Option<u32> {
        if !self.indexed {
            return self.ids.iter().position(|&other| other == id).map(|row| row as u32);
        }
        match self.by_index.get(id.index() as usize) {
            Some(&(generation, row)) if generation == id.generation().get() => Some(row),
            _ => self.others.get(&id).copied(),
        }
    }

    /// Adds an id at the end unless it is there already, and returns its row.
    pub fn add(&mut self, id: Entity) -> u32 {
        if let Some(row) = self.row(id) {
            return row;
        }
        let row = self.ids.len() as u32;
        self.ids.push(id);
        if self.indexed {
            self.index(row);
        } else if self.ids.len() > SHORT {
            self.indexed = true;
            (0..=row).for_each(|row| self.index(row));
        }
        row
    }

    /// Takes an id out, and moves the last into its row, which it returns.
    pub fn swap_remove(&mut self, id: Entity) -> Option<u32> {
        let row = self.row(id)?;
        self.ids.swap_remove(row as usize);
        if self.indexed {
            self.unindex(id);
            if let Some(&moved) = self.ids.get(row as usize) {
                self.unindex(moved);
                self.index(row);
            }
        }
        Some(row)
    }

    fn index(&mut self, row: u32) {
        let id = self.ids[row as usize];
        let index = id.index() as usize;
        if index >= self.by_index.len() && index / SPREAD < self.ids.len() {
            self.by_index.resize(index + 1, (0, 0));
        }
        match self.by_index.get_mut(index) {
            Some(place @ (0, _)) => *place = (id.generation().get(), row),
            _ => _ = self.others.insert(id, row),
        }
    }

    fn unindex(&mut self, id: Entity) {
        match self.by_index.get_mut(id.index() as usize) {
            Some(place) if place.0 == id.generation().get() => *place = (0, 0),
            _ => _ = self.others.remove(&id),
        }
    }
}
