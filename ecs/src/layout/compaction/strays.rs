//! Finding the entities whose components no longer suit their block, and moving them to one that does.
//!
//! Each changed block has its turn once in [`PERIOD`] passes, and what has changed since its last turn
//! does not count yet. So a change counts after one period at the least, and after two at the most.

use super::{PERIOD, Pass};
use crate::bits::{BLOCK, Ones};
use crate::entity::{EntityTable, Slot};
use crate::layout::Shape;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// After so many passes with no change, all blocks have their turn and every change counts.
const QUIET: u8 = PERIOD;
const _: () =
    assert!(PERIOD as usize == BLOCK, "one block in each word of a summary has its turn in a pass");

/// A block for each of very many rare shapes would cost more than it saves. So beyond this many
/// shapes, or one for each [`ENTITIES_PER_SHAPE`], a new one must be common to get blocks.
const SHAPES: usize = 256;
const ENTITIES_PER_SHAPE: usize = 512;
/// A shape is common if this many entities of one block have it.
const COMMON: u32 = 16;
/// No more shapes than this get blocks. It is half of what a save may have, which leaves the rest
/// for those that are spawned.
const MOST_SHAPES: usize = 1 << 13;

/// How many neighbouring blocks choose alike among shapes.
const STRETCH: usize = 32;

/// Once strays have left so many blocks, their holes are filled.
const LOOSE_BLOCKS: usize = 8;

/// The lanes of a block that have the same components, and the sum of those components' parts.
type Class = (u64, u32);

impl Pass<'_> {
    pub(super) fn move_strays(&mut self) {
        let mut any_change = false;
        for column in 0..self.columns.count() {
            if let Some(journal) = self.columns.journal_mut(column) {
                any_change |= journal.trend.update();
            }
        }
        if self.changing.is_empty() && self.allocator.unsorted.len() == 0 {
            return;
        }
        let memory = &mut *self.memory;
        memory.quiet = if any_change { 0 } else { memory.quiet.saturating_add(1).min(QUIET) };
        let all_count = self.settling || memory.quiet == QUIET;
        // No journal reaches back before the first pass, so no block has a turn in the first period.
        let turn = match memory.age.checked_sub(PERIOD) {
            _ if all_count => !0,
            Some(phase) => 1 << phase,
            None => 0,
        };
        memory.age = if memory.age >= 2 * PERIOD - 1 { PERIOD } else { memory.age + 1 };

        // To fill holes on the way can bring a stray to a block that has been looked at, so then it goes round again.
        if self.look_at_due(turn, all_count) {
            self.look_at_due(0, all_count);
        }
    }

    /// Looks at the blocks that have their `turn`, and at those whose changes count at once. Returns whether it has
    /// filled any holes.
    fn look_at_due(&mut self, turn: u64, all_count: bool) -> bool {
        let (mut classes, mut has_filled) = (Vec::new(), false);
        self.searched += self.entities.blocks() / BLOCK;
        for word in 0..self.entities.blocks().div_ceil(BLOCK) {
            let mut due = self.allocator.unsorted.word(word) & turn;
            for &column in &self.changing {
                let Some(journal) = self.columns.journal(column) else { continue };
                due |=
                    journal.blocks().word(word) & if journal.trend.is_steady() { !0 } else { turn };
            }
            for i in Ones(due) {
                if self.budget == 0 {
                    return false;
                }
                self.searched += 1;
                self.look(word * BLOCK + i, turn >> i & 1 != 0, all_count, &mut classes);
                // To empty blocks as fast as others are filled keeps the columns from having to grow.
                if self.loosened.len() >= LOOSE_BLOCKS {
                    self.fill_loosened();
                    has_filled = true;
                }
            }
        }
        has_filled
    }

    /// Gives the block the shape that most of its entities have, and moves the rest.
    fn look(&mut self, block: usize, has_turn: bool, all_count: bool, classes: &mut Vec<Class>) {
        let mut again = self.classify(block, all_count, classes);
        for &column in &self.changing {
            if let Some(journal) = self.columns.journal_mut(column)
                && (has_turn || journal.trend.is_steady())
            {
                journal.clear_block(block);
            }
        }
        // It is marked before any entity leaves, since the mark goes with each.
        if again {
            self.allocator.unsorted.insert(block);
        }
        let is_sorted = match **classes {
            [] => true,
            [(_, sum)] => Shape::new(sum) == self.allocator.shape(block),
            _ => false,
        };
        if !is_sorted && !self.separate(block, classes) {
            again = true;
            // What counts at once must not have to wait for the block's turn because the budget has run out.
            for &column in &self.changing {
                let steady = self
                    .columns
                    .journal_mut(column)
                    .as_mut()
                    .filter(|journal| journal.trend.is_steady());
                steady.into_iter().for_each(|journal| {
                    Slot::each(block, self.entities.alive(block))
                        .for_each(|slot| journal.mark(slot))
                });
            }
        }
        if again {
            self.allocator.unsorted.insert(block);
        } else {
            self.allocator.unsorted.remove(block);
        }
    }

    /// Divides a block's entities by their components. An entity whose change does not count yet is
    /// taken to be like most of the others in that component. Returns whether that hid a difference.
    fn classify(&self, block: usize, all_count: bool, classes: &mut Vec<Class>) -> bool {
        let Self { entities, columns, .. } = self;
        let (alive, mut hidden) = (entities.alive(block), false);
        classes.clear();
        classes.extend((alive != 0).then_some((alive, 0)));
        for column in entities.used(block, EntityTable::stride(columns.count())) {
            let (Some(journal), Some(part)) = (columns.journal(column), columns.shape_part(column))
            else {
                continue;
            };
            let mut mask = columns.mask(column, block);
            let recent = journal.recent(block) & alive;
            if recent != 0 && !all_count && !journal.trend.is_steady() {
                let (with, without) = (mask & !recent, alive & !mask & !recent);
                let usual =
                    if with.count_ones() > without.count_ones() { with | recent } else { with };
                hidden |= usual != mask;
                mask = usual;
            }
            divide(classes, mask, part);
        }
        divide(classes, entities.disabled().mask(block), Shape::DISABLED_PART);
        hidden
    }

    /// Leaves one shape in the block. Returns whether the budget sufficed.
    fn separate(&mut self, block: usize, classes: &mut [Class]) -> bool {
        if classes.len() > 1 && !self.may_move() {
            return false;
        }
        // The classes come in an order that follows from the columns' numbers, which must not count.
        classes.sort_unstable_by_key(|&(lanes, _)| (Reverse(lanes.count_ones()), lanes));
        let Self { allocator, entities, .. } = self;
        let rare_limit = SHAPES.max(entities.len() / ENTITIES_PER_SHAPE).min(MOST_SHAPES);
        let mut shapes = allocator.shapes_in_use();
        let (mut homes, mut mixed) = (Vec::with_capacity(classes.len()), 0);
        for &(lanes, sum) in &*classes {
            let limit = if lanes.count_ones() >= COMMON { MOST_SHAPES } else { rare_limit };
            let is_known = allocator.has_blocks(Shape::new(sum));
            if is_known || shapes < limit {
                shapes += usize::from(!is_known);
                homes.push((lanes, Shape::new(sum)));
            } else {
                mixed |= lanes;
            }
        }
        homes.extend((mixed != 0).then_some((mixed, Shape::MIXED)));

        // Of shapes that are about as common, each stretch of blocks keeps the same one, so that the
        // blocks of a shape end up side by side.
        let most = homes.iter().map(|(lanes, _)| lanes.count_ones()).max().unwrap_or(0);
        let common = homes.iter().filter(|(lanes, _)| lanes.count_ones() * 2 >= most);
        let old = allocator.shape(block);
        let staying =
            common.map(|&(_, shape)| shape).max_by_key(|s| s.rank(block / STRETCH)).unwrap_or(old);
        if staying != old {
            allocator.reshape(block, staying);
        }
        // What is left of the block may no longer fill it, or may join the open blocks of another shape.
        self.loosened.push(staying);
        let leaving = homes.iter().filter(|&&(_, shape)| shape != staying);
        let mut leaving =
            leaving.flat_map(|&(lanes, shape)| Slot::each(block, lanes).map(move |s| (s, shape)));
        for (from, shape) in leaving.by_ref().take(self.budget) {
            self.moves.push((from, allocator.take(shape)));
        }
        self.make_moves();
        leaving.next().is_none()
    }
}

/// Adds `part` to the lanes of `mask`, and splits each class that has only some of those.
#[inline]
fn divide(classes: &mut Vec<Class>, mask: u64, part: u32) {
    for i in 0..classes.len() {
        let (lanes, sum) = classes[i];
        if lanes & mask == lanes {
            classes[i].1 = sum.wrapping_add(part);
        } else if lanes & mask != 0 {
            classes[i].0 &= !mask;
            classes.push((lanes & mask, sum.wrapping_add(part)));
        }
    }
}
