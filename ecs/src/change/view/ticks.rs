//! When viewers first found each value of a column added, and when they last found it written.

use super::roll::{Present, Roll};
use crate::bits::{BLOCK, Ones, bit, heap_bytes};
use crate::change::Bounds;
use crate::entity::Slot;
use alloc::boxed::Box;
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;

/// The tick of what every reader had seen when its entity was disabled. No viewer runs at it.
const SEEN: u64 = 1;

/// The two ticks of one value, that of its insertion first, and whether its entity was disabled.
type Record = ([u64; 2], bool);

/// All the viewers of a world share them.
pub struct ViewTicks {
    roll: Roll,
    /// By block, and then by lane.
    pages: Vec<Option<Box<[[u64; 2]; BLOCK]>>>,
    bounds: Bounds,
    /// Each reader, with the tick of its last run.
    readers: Vec<(Weak<()>, u64)>,
}

impl Default for ViewTicks {
    fn default() -> Self {
        Self {
            roll: Roll::default(),
            pages: Vec::new(),
            bounds: Bounds::EMPTY,
            readers: Vec::new(),
        }
    }
}

impl ViewTicks {
    /// The lowest tick at which a viewer runs.
    pub const FIRST: u64 = SEEN + 1;

    /// Notes when a reader last ran. It counts for as long as its token lives.
    pub fn attend(&mut self, token: &Arc<()>, since: u64) {
        self.readers.retain(|(reader, _)| reader.strong_count() != 0);
        let before =
            match self.readers.iter_mut().find(|(reader, _)| reader.as_ptr() == Arc::as_ptr(token))
            {
                Some((_, last_run)) => core::mem::replace(last_run, since),
                None => {
                    self.readers.push((Arc::downgrade(token), since));
                    u64::MAX
                }
            };
        // One that starts afresh has not seen what all the others have.
        if since < before {
            let ticks = self.pages.iter_mut().flatten().flat_map(|page| page.as_flattened_mut());
            ticks.for_each(|tick| *tick = Self::FIRST.max(*tick));
        }
    }

    /// Gives the tick `now` to all that has happened since the last update. `take_news` gives the lanes of a block that
    /// have been added since, and those that have been written, and marks them as viewed.
    pub fn update(
        &mut self,
        column: &Present<'_>,
        now: u64,
        take_news: &dyn Fn(usize) -> [u64; 2],
    ) {
        let Self { roll, pages, bounds, readers } = self;
        let slowest = readers.iter().map(|&(_, last_run)| last_run).min().unwrap_or(0);
        // Queries skip a disabled entity, so what a reader has not seen of it is news when it is enabled.
        let next = |(ticks, was_disabled): Record, slot: Slot, news: [u64; 2]| {
            [0, 1].map(|i| match (was_disabled, column.entities.is_disabled(slot)) {
                _ if news[i] & slot.bit() != 0 => now,
                (false, true) if ticks[i] <= slowest => SEEN,
                (true, false) if ticks[i] != SEEN => now,
                _ => ticks[i],
            })
        };
        let (mut leaving, mut coming) = (Vec::new(), Vec::new());
        roll.update(column, &mut |block, old, new| {
            pages.resize(pages.len().max(block + 1), None);
            bounds.cover(block);
            let page = pages[block].get_or_insert_with(|| Box::new([[0; 2]; BLOCK]));
            let (staying, news) = (old.same_lanes(new), take_news(block));
            let record = |ticks, lane| (ticks, old.disabled & bit(lane) != 0);
            let moved =
                Ones(old.mask & !staying).filter(|&lane| column.find(old.ids[lane]).is_some());
            leaving.extend(moved.map(|lane| (old.ids[lane], record(page[lane], lane))));
            for lane in Ones(staying & (news[0] | news[1] | (old.disabled ^ new.disabled))) {
                page[lane] = next(record(page[lane], lane), Slot::new(block, lane), news);
                bounds.over(block).raise(now);
            }
            if new.mask == 0 {
                pages[block] = None;
            } else if new.mask != staying {
                coming.push((block, new.mask & !staying, news));
            }
        });
        // An entity that has only moved to another slot keeps its ticks.
        leaving.sort_unstable_by_key(|&(id, _)| id);
        for (block, lanes, news) in coming {
            let page = pages[block].as_mut().expect("the block has a value");
            for slot in Slot::each(block, lanes) {
                let found = leaving.binary_search_by_key(&column.entities.id(slot), |&(id, _)| id);
                page[slot.lane()] =
                    found.map_or([now; 2], |place| next(leaving[place].1, slot, news));
            }
            bounds.over(block).raise(now);
        }
    }

    /// Notes that a block has been overwritten by a copy, which may have given it a stamp that it has had before.
    pub fn outdate(&mut self, block: usize) {
        self.roll.outdate(block);
    }

    /// A bit for each of the 64 blocks from `word * 64` that may have changed after `since`.
    pub fn summary(&self, word: usize, since: u64) -> u64 {
        self.bounds.summary(word, since)
    }

    /// The lanes of `mask` that were `added` after `since`, or else were written.
    pub fn newer(&self, added: bool, block: usize, mask: u64, since: u64) -> u64 {
        let Some(Some(page)) = self.pages.get(block) else { return 0 };
        Ones(mask).fold(0, |found, lane| {
            found | u64::from(page[lane][usize::from(!added)] > since) << lane
        })
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + self.roll.heap_bytes()
            + heap_bytes(&self.pages)
            + self.pages.iter().flatten().map(|page| size_of_val(&**page)).sum::<usize>()
            + self.bounds.heap_bytes()
            + heap_bytes(&self.readers)
    }
}
