use crate::bits::{BitSet, heap_bytes};
use crate::entity::Slot;
use alloc::vec::Vec;

/// Where one component has lately been inserted on entities or removed from them, and which way that
/// has been going. Compaction learns from this which changes stay. Spawns and despawns do not count.
#[derive(Clone, Default, Debug)]
pub struct Journal {
    /// For each block, the lanes that have changed since compaction last looked at it.
    recent: Vec<u64>,
    /// The blocks that have such lanes.
    blocks: BitSet,
    /// When a status first appears it is only inserted, until its first bearer loses it. So the trend must
    /// outlast that.
    pub(super) trend: Trend<64>,
}

/// Which way one kind of change has been going: gains and losses of a component, or of entities.
///
/// `TRUSTED` is the credit from which a change is expected to stay, and what a change of direction costs.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub(super) struct Trend<const TRUSTED: u8> {
    /// Whether there has been a gain since the last pass of compaction.
    gained: bool,
    /// Whether there has been a loss.
    lost: bool,
    /// Whether they were gains, the last time that the changes went only one way.
    rising: bool,
    /// It rises with each pass in which they go on in that way, and falls steeply otherwise.
    credit: u8,
}

impl<const TRUSTED: u8> Trend<TRUSTED> {
    /// A trend this long survives two changes of direction.
    const MOST: u8 = 3 * TRUSTED;

    #[inline]
    pub fn note(&mut self, gained: bool) {
        *if gained { &mut self.gained } else { &mut self.lost } = true;
    }

    /// Takes in the changes since the last pass, and returns whether there were any.
    pub fn update(&mut self) -> bool {
        let (gained, lost) = (self.gained, self.lost);
        if gained != lost && (gained == self.rising || self.credit == 0) {
            self.credit = self.credit.saturating_add(1).min(Self::MOST);
        } else if gained || lost {
            self.credit = self.credit.saturating_sub(TRUSTED);
        }
        if gained != lost {
            self.rising = gained;
        }
        (self.gained, self.lost) = (false, false);
        gained || lost
    }

    /// Whether changes have gone one way for so long that the next is unlikely to be undone.
    pub fn is_steady(self) -> bool {
        self.credit >= TRUSTED
    }

    #[cfg(feature = "serde")]
    pub fn to_bits(self) -> u32 {
        u32::from_le_bytes([self.gained.into(), self.lost.into(), self.rising.into(), self.credit])
    }

    #[cfg(feature = "serde")]
    pub fn from_bits(bits: u32) -> Self {
        let [gained, lost, rising, credit] = bits.to_le_bytes();
        Self { gained: gained != 0, lost: lost != 0, rising: rising != 0, credit }
    }
}

impl Journal {
    /// It is out of line so that a world that is never compacted has only a test in its place.
    #[inline(never)]
    pub fn note(&mut self, slot: Slot, gained: bool) {
        self.trend.note(gained);
        self.mark(slot);
    }

    #[inline(always)]
    pub fn mark(&mut self, slot: Slot) {
        self.mark_lanes(slot.block(), slot.bit());
    }

    #[inline(always)]
    fn mark_lanes(&mut self, block: usize, lanes: u64) {
        if block >= self.recent.len() {
            self.recent.resize(block + 1, 0);
        }
        self.recent[block] |= lanes;
        self.blocks.insert(block);
    }

    #[inline]
    pub fn recent(&self, block: usize) -> u64 {
        self.recent.get(block).copied().unwrap_or(0)
    }

    pub fn blocks(&self) -> &BitSet {
        &self.blocks
    }

    /// The blocks that have changed lately, in ascending order, each with those lanes.
    pub(super) fn masks(&self) -> impl Iterator<Item = (usize, u64)> {
        self.blocks.iter().map(|block| (block, self.recent[block]))
    }

    #[inline]
    pub fn clear_block(&mut self, block: usize) {
        if let Some(recent) = self.recent.get_mut(block) {
            *recent = 0;
            self.blocks.remove(block);
        }
    }

    /// Whether it says no more than a new one.
    pub fn is_blank(&self) -> bool {
        self.blocks.len() == 0 && self.trend == Trend::default()
    }

    /// Forgets the blocks from this one on.
    pub fn truncate(&mut self, blocks: usize) {
        self.recent.truncate(blocks);
        self.blocks.truncate(blocks);
    }

    pub fn shrink_to_fit(&mut self) {
        if self.blocks.len() == 0 {
            (self.recent, self.blocks) = (Vec::new(), BitSet::EMPTY);
        }
    }

    /// Takes on another's trend and [`masks`](Self::masks).
    pub(super) fn replace(
        &mut self,
        trend: Trend<64>,
        masks: &mut dyn Iterator<Item = (usize, u64)>,
    ) {
        self.blocks.iter().for_each(|block| self.recent[block] = 0);
        self.blocks.clear();
        masks.for_each(|(block, lanes)| self.mark_lanes(block, lanes));
        self.trend = trend;
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + heap_bytes(&self.recent) + self.blocks.heap_bytes()
    }
}

impl PartialEq for Journal {
    fn eq(&self, other: &Self) -> bool {
        self.trend == other.trend && self.masks().eq(other.masks())
    }
}
