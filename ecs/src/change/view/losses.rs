//! Which entities have lost a component, as one reader of a viewer sees it.
//!
//! The world's log of removals knows nothing of what a rollback or a load has taken away. So the reader remembers who had
//! the component, and the log only adds the order, and those who gained and lost it between two runs.

use super::heard::{LastLook, LogState};
use super::roll::{Present, Roll};
use super::{Aside, ViewTicks};
use crate::bits::{Ones, bit};
use crate::change::Bookmark;
use crate::entity::{Entity, Slot};
use alloc::vec::Vec;
use core::mem;

/// How many removals wait for a reader that runs and does not read them.
const MOST_WAITING: usize = 1 << 20;

#[derive(Default)]
pub struct Losses {
    roll: Roll,
    look: LastLook,
    /// The tick at which the roll was taken.
    since: u64,
    /// Those of a world that the viewer has left.
    left_behind: Vec<Entity>,
}

impl Losses {
    /// Counts every entity as lost, as the next look is at another world.
    pub fn leave_world(&mut self) {
        self.left_behind.extend(mem::take(&mut self.roll).ids());
        self.since = 0;
    }

    /// Adds to a bookmark what has been lost since the last look. `ticks` are up to date at `now`.
    pub fn catch_up(
        &mut self,
        bookmark: &mut Bookmark,
        (column, ticks): (&Present<'_>, &ViewTicks),
        (log, logged): (&LogState<'_>, &[Entity]),
        now: u64,
    ) {
        let since = mem::replace(&mut self.since, now);
        // A value that has been inserted anew has taken the place of one that was lost.
        let is_new = |slot: Slot| ticks.newer(true, slot.block(), slot.bit(), since) != 0;
        let mut lost = mem::take(&mut self.left_behind);
        self.roll.update(column, &mut |block, old, new| {
            let staying = old.same_lanes(new);
            for lane in Ones(old.mask & !staying | ticks.newer(true, block, staying, since)) {
                let is_enabled =
                    |slot| old.disabled & bit(lane) != 0 && !column.entities.is_disabled(slot);
                if column.find(old.ids[lane]).is_none_or(|slot| is_new(slot) && !is_enabled(slot)) {
                    lost.push(old.ids[lane]);
                }
            }
        });

        let Aside { removals, first, .. } = &mut **bookmark.aside.get_or_insert_default();
        let done = (bookmark.next.saturating_sub(*first) as usize)
            .max(removals.len().saturating_sub(MOST_WAITING));
        removals.drain(..done);
        *first += done as u64;

        let (known, waiting) =
            (self.look.renew(log).0.saturating_sub(log.numbers.start), removals.len());
        removals.extend(
            logged[known as usize..].iter().filter(|&&id| column.find(id).is_none_or(is_new)),
        );
        let mut listed = removals[waiting..].to_vec();
        listed.sort_unstable();
        removals.extend(lost.into_iter().filter(|id| listed.binary_search(id).is_err()));
    }
}
