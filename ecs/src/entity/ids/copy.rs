//! Copying the tables of ids, and going through them chunk by chunk to compare or to hash them.

use super::{IdRecord, Ids};
use crate::bits::{BLOCK, bit};
use crate::entity::far::FarIds;
use crate::entity::{Entity, Slot};
use crate::stamps::{Chunks, Form, Past, Stamped, Stamps, differing};

impl<F: Form> Ids<F> {
    pub fn copy_from<G: Form>(&mut self, source: &Ids<G>) {
        self.generations.copy_from(&source.generations);
        self.records.copy_from(&source.records);
        self.keys.copy_from(&source.keys);
        match &source.far {
            Some(far) => self.far.get_or_insert_default().copy_from(far),
            None => self.far = None,
        }
        self.despawns = source.despawns;
    }
}

impl Ids<Past> {
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let none = FarIds::default();
        self.generations.bytes_beyond(&other.generations)
            + self.records.bytes_beyond(&other.records)
            + self.keys.bytes_beyond(&other.keys)
            + self
                .far
                .as_ref()
                .map_or(0, |far| far.bytes_beyond(other.far.as_deref().unwrap_or(&none)))
    }
}

/// The tables in which something can be known of an index. Which of them has it depends on a world's history, and must
/// show in no result.
#[derive(Clone, Copy)]
pub enum IdTable {
    InPlace,
    Moved,
    Far,
}

impl IdTable {
    pub const ALL: [Self; 3] = [Self::InPlace, Self::Moved, Self::Far];
}

impl Ids {
    pub fn sealed(&self, table: IdTable) -> &dyn Stamped {
        static NONE: Stamps = Stamps::EMPTY;
        match (table, &self.far) {
            (IdTable::InPlace, _) => self.generations.sealed(),
            (IdTable::Moved, _) => self.records.sealed(),
            (IdTable::Far, Some(far)) => far.records.sealed(),
            (IdTable::Far, None) => &NONE,
        }
    }

    /// Calls `visit` for each index in one chunk of a table: with the slot and the id of its entity, or if it is free with
    /// no slot and the lowest id that it may be given. `held` gives the mask of a block's slots that are not free.
    #[inline]
    pub fn each_in(
        &self,
        table: IdTable,
        chunk: usize,
        held: &dyn Fn(usize) -> u64,
        mut visit: impl FnMut(Option<Slot>, Entity),
    ) {
        let mut show = |index: usize, record: IdRecord| {
            let slot = (!record.is_free()).then_some(Slot::nth(record.slot as usize));
            visit(slot, Entity::new(index as u32, record.generation));
        };
        let places = chunk * BLOCK..(chunk + 1) * BLOCK;
        match (table, &self.far) {
            (IdTable::InPlace, _) if places.start < self.generations.len() => {
                let held = held(chunk);
                for (index, &generation) in places.clone().zip(&self.generations[places]) {
                    let slot = if held & bit(index) != 0 { index as u32 } else { super::NO_SLOT };
                    show(index, IdRecord { slot, generation });
                }
            }
            (IdTable::Moved, _) if places.start < self.records.len() => {
                places
                    .clone()
                    .zip(&self.records[places])
                    .for_each(|(index, &record)| show(index, record));
            }
            (IdTable::Far, Some(far)) => {
                // The tables may have grown over some of them.
                let beyond = places
                    .filter_map(|place| far.at(place))
                    .filter(|&(index, _)| index as usize >= self.len());
                beyond.for_each(|(index, record)| show(index as usize, record));
            }
            _ => {}
        }
    }

    /// Whether each index that is free in both would be given the same generation next. Their floors are equal.
    pub fn have_same_future(&self, other: &Self, held: &dyn Fn(usize) -> u64) -> bool {
        let mut same = true;
        for table in IdTable::ALL {
            for chunk in differing(self.sealed(table), other.sealed(table)) {
                for (ours, theirs) in [(self, other), (other, self)] {
                    ours.each_in(table, chunk, held, |slot, id| {
                        same &= slot.is_some()
                            || ours.next_generation(id.index())
                                == theirs.next_generation(id.index());
                    });
                }
            }
        }
        same
    }
}
