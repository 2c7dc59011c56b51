//! Moving entities so that those with the same components fill whole blocks.
//!
//! Loops [count](EntityTable::add_waste) the work that they do in blocks with gaps. At the next point where
//! the order may change, the world makes a pass with a budget in proportion to that count. So a program that
//! does not loop moves nothing, a frame usually has one pass, and a pass costs about what the frame has lost.
//!
//! A move is wasted if the change that caused it is soon undone, as when a status comes and goes or
//! a spawn fills a hole. So there is one rule: **a change counts once it has stood for [`PERIOD`]
//! passes, or at once if changes of its kind have all been going one way** (see [`Trend`]).
//!
//! A pass has three steps:
//!
//! 1. [`strays`] moves the entities whose components no longer suit their block.
//! 2. [`holes`] fills the holes in each shape's blocks with entities from the last of them.
//! 3. The pages of each column are put back in the order of their blocks.
//!
//! While a world is only shrinking, its holes are also [filled as they come](Compaction::follow), so that the
//! loops of the same frame do not meet them.
//!
//! The first two change the order of iteration and the ids to come. So they decide only by state that
//! is in a snapshot, and never by a transient or sparse column, or by which pages a column has.

mod copy;
mod holes;
mod moves;
#[cfg(feature = "serde")]
mod saved;
mod strays;

pub use copy::PastCompaction;

use super::journal::Trend;
use super::{Allocator, Journal, Shape};
use crate::bits::{BitSet, heap_bytes, is_prefix};
use crate::entity::{EntityTable, Slot};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// About a second of frames. Most statuses that come and go are gone by then.
const PERIOD: u8 = 64;

/// How much waste pays for one move.
const WASTE_PER_MOVE: u32 = 40;
/// An entity with more components than this counts as several moves.
const COLUMNS_PER_MOVE: usize = 4;
/// The last few blocks would take long to pay for themselves, so small counts pay more, up to this many moves.
const SMALL_BUDGET: u32 = 256;
/// To look at a block, or to list it, is counted as this much waste.
const WASTE_PER_BLOCK: u32 = 4;

/// Before the first move, the tables of ids are readied for this many slots at the cost of one move.
const SLOTS_PER_MOVE: usize = 8;
/// However small the budget is, that takes no more passes than this.
const PASSES_TO_PREPARE: usize = 32;

/// A world's columns, by their numbers, as compaction needs them. It knows nothing else of the
/// world, and so is compiled only once.
pub trait Columns {
    fn count(&self) -> usize;
    /// What the component adds to a [`Shape`], or `None` if entities are not grouped by it.
    fn shape_part(&self, column: usize) -> Option<u32>;
    /// The lanes of a block that have the component.
    fn mask(&self, column: usize, block: usize) -> u64;
    fn journal(&self, column: usize) -> Option<&Journal>;
    fn journal_mut(&mut self, column: usize) -> &mut Option<Box<Journal>>;
    /// For each pair of slots, moves the first one's value to the second, if it has one.
    fn relocate(&mut self, column: usize, moves: &[(Slot, Slot)], entities: &EntityTable);
    /// Sorts the pages if more than one in `share` is out of order. Moves at most `limit`, and
    /// returns how many.
    fn tidy_pages(&mut self, column: usize, share: usize, limit: usize) -> usize;
}

/// What compaction remembers between passes, beside the journals in the columns. A world has none of
/// that until it is first compacted.
#[derive(Clone, Default, PartialEq)]
pub struct Compaction {
    /// Counts the passes that had strays to look for, and so says which blocks have their turn.
    age: u8,
    /// Counts those among them since a component was last inserted or removed.
    quiet: u8,
    /// The blocks whose holes are being watched, each with the lanes that have stayed free.
    watched: Vec<(u32, u64)>,
    /// For how many passes they have been.
    watched_for: u8,
    /// Whether a pass has reached its limit while it filled holes.
    unfinished: bool,
    /// The number of entities when holes were last looked for, and which way that has been going.
    population: u32,
    population_trend: Trend<8>,
    /// The waste that loops have yet to count before the last pass's search is paid for. It keeps a small loop
    /// that alternates with spawns from having a large world searched each time.
    debt: u32,
    /// How many entities had been despawned when the holes began to be watched, modulo 2^32.
    despawns_then: u32,
    /// How many moves may be made before the next pass, to fill holes as they come.
    allowance: u32,
    /// For how many slots the tables of moved ids have been readied, or `u32::MAX` once they are complete.
    prepared: u32,
    /// The budget of the last pass if that ran out of it, and otherwise 0.
    pace: u32,
}

/// All of a world that compaction works on. No slot may be reserved.
pub struct Tables<'a> {
    pub entities: &'a mut EntityTable,
    pub allocator: &'a mut Allocator,
    pub columns: &'a mut (dyn Columns + 'static),
}

impl Tables<'_> {
    fn reborrow(&mut self) -> Tables<'_> {
        Tables { entities: self.entities, allocator: self.allocator, columns: self.columns }
    }
}

struct Pass<'a> {
    memory: &'a mut Compaction,
    entities: &'a mut EntityTable,
    allocator: &'a mut Allocator,
    columns: &'a mut dyn Columns,
    /// How many more entities or pages it may move.
    budget: usize,
    /// Whether every change counts, however new.
    settling: bool,
    /// How many blocks it has looked at or listed.
    searched: usize,
    /// The columns whose journals have recent changes.
    changing: Vec<usize>,
    /// The shapes in whose blocks this pass has itself left holes.
    loosened: Vec<Shape>,
    /// The entities that are about to move, which are all in one block, and where to.
    moves: Vec<(Slot, Slot)>,
}

impl Compaction {
    /// Holes are filled as they come after each so many despawns.
    pub const BATCH: u64 = 64;

    /// Starts to keep records of a world, any of whose blocks may need work.
    pub fn begin(Tables { entities, allocator, columns }: &mut Tables<'_>) -> Self {
        allocator.unsorted = BitSet::EMPTY;
        entities.blocks_in_use().for_each(|block| allocator.mark_unsorted(block));
        allocator.disturbed = true;
        for column in 0..columns.count() {
            *columns.journal_mut(column) = columns.shape_part(column).map(|_| Box::default());
        }
        Self { despawns_then: entities.despawns() as u32, ..Self::default() }
    }

    /// Makes the pass that the waste so far pays for.
    pub fn spend(&mut self, tables: Tables<'_>) {
        let waste = tables.entities.take_waste();
        if let Some(debt) = self.debt.checked_sub(waste) {
            self.debt = debt;
            return;
        }
        let earned = waste / WASTE_PER_MOVE + waste.min(SMALL_BUDGET);
        // The waste falls as a world settles, and with a budget that fell as fast the end would never come.
        let pace = self.pace.clamp(earned, earned.saturating_mul(4));
        let budget = pace.saturating_add(core::mem::take(&mut self.allowance));
        let mut pass = Pass::new(self, tables, budget as usize, false).move_entities();
        pass.memory.pace = if pass.budget == 0 { pace } else { 0 };
        pass.sort_pages();
        let searched = pass.searched;
        self.debt = u32::try_from(searched).unwrap_or(u32::MAX).saturating_mul(WASTE_PER_BLOCK);
    }

    /// Whether the last pass has allowed [`follow`](Self::follow) any moves.
    #[inline]
    pub fn is_following(&self) -> bool {
        self.allowance != 0
    }

    /// Fills the holes that the latest despawns have left.
    pub fn follow(&mut self, tables: Tables<'_>) {
        let allowance = self.allowance as usize;
        let mut pass = Pass::new(self, tables, allowance, false);
        pass.fill_all();
        self.allowance = pass.budget.saturating_sub(pass.searched / SLOTS_PER_MOVE) as u32;
    }

    /// Deals with every change at once, in at most `limit` moves of entities or pages.
    pub fn settle(&mut self, mut tables: Tables<'_>, limit: usize) {
        tables.entities.take_waste();
        // Moves leave marks on the blocks that they fill, which a second pass clears. The third finds the world at
        // rest. Only it sorts pages, as how many those are is in no snapshot, and so must not limit a move.
        let left = (0..2).fold(limit, |left, _| {
            Pass::new(self, tables.reborrow(), left, true).move_entities().budget
        });
        Pass::new(self, tables, left, true).move_entities().sort_pages();
        (self.debt, self.allowance, self.pace) = (0, 0, 0);
    }

    /// Forgets the blocks from this one on.
    pub fn truncate(&mut self, blocks: usize) {
        self.watched.retain(|&(block, _)| (block as usize) < blocks);
    }

    /// Notes that an entity of the block has been disabled or enabled.
    pub fn note_toggle(&mut self, allocator: &mut Allocator, block: usize) {
        allocator.mark_unsorted(block);
        self.quiet = 0;
    }

    pub fn shrink_to_fit(&mut self) {
        self.watched.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.watched)
    }
}

impl<'a> Pass<'a> {
    fn new(
        memory: &'a mut Compaction,
        Tables { entities, allocator, columns }: Tables<'a>,
        budget: usize,
        settling: bool,
    ) -> Self {
        let is_changing = |&column: &usize| {
            columns.journal(column).is_some_and(|journal| journal.blocks().len() != 0)
        };
        let changing = (0..columns.count()).filter(is_changing).collect();
        let (loosened, moves) = Default::default();
        Self {
            memory,
            entities,
            allocator,
            columns,
            budget,
            settling,
            searched: 0,
            changing,
            loosened,
            moves,
        }
    }

    fn move_entities(mut self) -> Self {
        self.move_strays();
        self.fill_holes();
        self
    }

    /// Sorting may move every page of a column, so it waits until a good share of them has come or
    /// gone. Its cost then stays in proportion to those changes.
    fn sort_pages(&mut self) {
        let at_rest = self.changing.is_empty() && self.allocator.is_at_rest();
        // While the world goes on changing, an order would not hold.
        let share = if at_rest { 16 } else { 2 };
        for column in 0..self.columns.count() {
            if self.budget != 0 {
                self.budget -= self.columns.tidy_pages(column, share, self.budget);
            }
        }
    }
}

/// How many entities are in blocks over which some loop could not run as it does over a slice.
pub fn scattered(entities: &EntityTable, columns: &dyn Columns) -> usize {
    let scattered = |block| {
        let alive = entities.alive(block);
        let divides = |column: usize| {
            columns.shape_part(column).is_some()
                && ![0, alive].contains(&columns.mask(column, block))
        };
        let is_even = is_prefix(alive)
            && [0, alive].contains(&entities.disabled().mask(block))
            && !entities.used(block, EntityTable::stride(columns.count())).any(divides);
        if is_even { 0 } else { alive.count_ones() as usize }
    };
    entities.blocks_in_use().map(scattered).sum()
}
