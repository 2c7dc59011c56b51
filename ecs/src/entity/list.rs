use super::Entity;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// The longest list that is quicker to search than to index.
const SHORT: usize = 16;

/// Different ids, in the order added. An id's place in the list is called its row.
#[derive(Clone, Default)]
pub struct IdList {
    ids: Vec<Entity>,
    /// The row of each id. It is empty while the list is short.
    rows: BTreeMap<Entity, u32>,
}

impl IdList {
    #[inline]
    pub fn as_slice(&self) -> &[Entity] {
        &self.ids
    }

    #[inline]
    pub fn row(&self, id: Entity) -> Option<u32> {
        if self.ids.len() <= SHORT {
            return self.ids.iter().position(|&other| other == id).map(|row| row as u32);
        }
        self.rows.get(&id).copied()
    }

    /// Adds an id unless it is there already, and returns its row.
    pub fn add(&mut self, id: Entity) -> u32 {
        if let Some(row) = self.row(id) {
            return row;
        }
        self.ids.push(id);
        if self.ids.len() > SHORT {
            let indexed = self.rows.len();
            self.rows.extend(self.ids[indexed..].iter().copied().zip(indexed as u32..));
        }
        self.ids.len() as u32 - 1
    }
}

impl PartialEq for IdList {
    fn eq(&self, other: &Self) -> bool {
        self.ids == other.ids
    }
}
