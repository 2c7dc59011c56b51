//! Compaction's records as a save holds them: a list of numbers that only this file reads.
//!
//! The first number is [`REVISION`], and the second the waste that loops have counted. To change the policy,
//! raise the revision and change the rest freely: a save with another loads as a world that has not been
//! compacted yet.

use super::{Columns, Compaction, PERIOD, Tables};
use crate::bits::BitSet;
use crate::entity::{EntityTable, Slot};
use crate::layout::Allocator;
use crate::layout::journal::Trend;
use alloc::boxed::Box;
use alloc::vec::Vec;

const REVISION: u32 = 3;

impl Compaction {
    /// The words for a world, of which there are none if it has nothing to remember.
    pub fn save<'a>(
        records: Option<&'a Self>,
        entities: &EntityTable,
        allocator: &'a Allocator,
        columns: &'a dyn Columns,
    ) -> Box<dyn Iterator<Item = u32> + 'a> {
        let head =
            (records.is_some() || entities.waste() != 0).then_some([REVISION, entities.waste()]);
        let rest = records.into_iter().flat_map(|records| records.words(allocator, columns));
        // In a box, it is compiled once and not for each serialiser.
        Box::new(head.into_iter().flatten().chain(rest))
    }

    fn words<'a>(
        &'a self,
        allocator: &'a Allocator,
        columns: &'a dyn Columns,
    ) -> impl Iterator<Item = u32> {
        let Self {
            age,
            quiet,
            ref watched,
            watched_for,
            unfinished,
            population,
            population_trend,
            debt,
            despawns_then,
            allowance,
            prepared,
            pace,
        } = *self;
        let flags = u8::from(unfinished) | u8::from(allocator.disturbed) << 1;
        let counters = u32::from_le_bytes([age, quiet, watched_for, flags]);
        let head = [
            counters,
            population,
            population_trend.to_bits(),
            debt,
            despawns_then,
            allowance,
            prepared,
            pace,
            allocator.unsorted.len() as u32,
        ];
        let unsorted = allocator.unsorted.iter().map(|block| block as u32);
        let watched = mask_words(watched.len(), watched.iter().copied());

        // A journal is known by the hash of its component's name, so that entries may be reordered.
        let journal = |column| Some((columns.shape_part(column)?, columns.journal(column)?));
        let journals = (0..columns.count()).filter_map(journal);
        let mut journals = Vec::from_iter(journals.filter(|(_, journal)| !journal.is_blank()));
        journals.sort_by_key(|&(part, _)| part);
        let journals = journals.into_iter().flat_map(|(part, journal)| {
            let recent = journal.masks().map(|(block, lanes)| (block as u32, lanes));
            [part, journal.trend.to_bits()]
                .into_iter()
                .chain(mask_words(journal.blocks().len(), recent))
        });
        head.into_iter().chain(unsorted).chain(watched).chain(journals)
    }

    /// Reads what [`save`](Self::save) gave, for a world whose entities have been restored.
    pub fn restore(words: &[u32], mut tables: Tables<'_>) -> Result<Option<Self>, &'static str> {
        let [REVISION, waste, words @ ..] = words else { return Ok(None) };
        tables.entities.set_waste(*waste);
        if words.is_empty() {
            return Ok(None);
        }
        let mut compaction = Self::begin(&mut tables);
        let Tables { allocator, columns, .. } = tables;
        let mut input = Input { words, blocks: allocator.blocks() };
        compaction
            .read(&mut input, allocator, columns)
            .ok_or("the records of compaction are damaged")?;
        Ok(Some(compaction))
    }

    fn read(
        &mut self,
        input: &mut Input<'_>,
        allocator: &mut Allocator,
        columns: &mut dyn Columns,
    ) -> Option<()> {
        let flags;
        [self.age, self.quiet, self.watched_for, flags] = input.word()?.to_le_bytes();
        (self.unfinished, allocator.disturbed) = (flags & 1 != 0, flags & 2 != 0);
        (self.population, self.population_trend) = (input.word()?, Trend::from_bits(input.word()?));
        (self.debt, self.despawns_then) = (input.word()?, input.word()?);
        (self.allowance, self.prepared, self.pace) = (input.word()?, input.word()?, input.word()?);
        allocator.unsorted = BitSet::EMPTY;
        for _ in 0..input.word()? {
            allocator.mark_unsorted(input.block()? as usize);
        }
        self.watched = input.masks()?;

        while let Some(part) = input.word() {
            let (trend, recent) = (Trend::from_bits(input.word()?), input.masks()?);
            // The component may since have been renamed, removed or made sparse.
            let column =
                (0..columns.count()).find(|&column| columns.shape_part(column) == Some(part));
            if let Some(journal) = column.and_then(|column| columns.journal_mut(column).as_mut()) {
                journal.trend = trend;
                let masks = recent.into_iter().map(|(block, lanes)| (block as usize, lanes));
                Slot::each_of(masks).for_each(|slot| journal.mark(slot));
            }
        }
        (self.watched_for < PERIOD && self.age < 2 * PERIOD).then_some(())
    }
}

/// Their count, and then each block with the two halves of its mask.
fn mask_words(count: usize, masks: impl Iterator<Item = (u32, u64)>) -> impl Iterator<Item = u32> {
    let words = masks.flat_map(|(block, mask)| [block, mask as u32, (mask >> 32) as u32]);
    [count as u32].into_iter().chain(words)
}

struct Input<'a> {
    words: &'a [u32],
    /// How many blocks the world has.
    blocks: usize,
}

impl Input<'_> {
    fn word(&mut self) -> Option<u32> {
        self.words.split_off_first().copied()
    }

    fn block(&mut self) -> Option<u32> {
        self.word().filter(|&block| (block as usize) < self.blocks)
    }

    fn masks(&mut self) -> Option<Vec<(u32, u64)>> {
        let mask = |input: &mut Self| {
            Some((input.block()?, u64::from(input.word()?) | u64::from(input.word()?) << 32))
        };
        (0..self.word()?).map(|_| mask(self)).collect()
    }
}
