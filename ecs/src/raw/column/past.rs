//! A column as a timeline keeps it.

use super::directory::Directory;
use super::source::Source;
use crate::bits::BLOCK;
use crate::entity::Entity;
use crate::raw::deque::Deque;
use crate::raw::log::PastLog;
use crate::raw::value::{CloneFns, ValueType};
use crate::stamps::{Chunks, Form, Past, Shared, Stamped, Versions, are_same};
use alloc::boxed::Box;
use alloc::sync::Arc;
use core::cell::Cell;

type PageOfTicks = [Cell<u64>; BLOCK];

/// Nothing in it is written once it has been made.
pub(super) struct PastBlock {
    pub mask: u64,
    /// One for each bit of the mask.
    pub values: Deque,
    /// For a tracked column, when each lane was added, when it was last written, and the bound on both.
    pub ticks: Option<Box<(PageOfTicks, PageOfTicks, u64)>>,
    pub versions: Option<Versions>,
}

#[derive(Default)]
pub struct PastColumn {
    pub(super) blocks: Shared<PastBlock>,
    /// How many those are.
    pub(super) pages: usize,
    pub(super) order: Option<<Past as Form>::Table<u32, BLOCK>>,
    pub(super) removals: PastLog,
}

impl PastColumn {
    /// Whether a column is known to be as this one.
    pub fn is_still(&self, column: &Directory) -> bool {
        let top = |order: &dyn Chunks<u32>| order.sealed().top();
        are_same(self.blocks.top(), column.stamps().top())
            && column.order().is_none_or(|order| {
                self.order.as_ref().is_some_and(|ours| are_same(top(ours), top(order)))
            })
            && column.removals().is_none_or(|log| self.removals.is_still(log))
    }

    /// The state of a sealed column. It shares what has not changed with this earlier one.
    ///
    /// # Safety
    /// Both columns, `value` and `fns` are for one component, and nothing is writing to `column`.
    #[allow(clippy::arc_with_non_send_sync)] // `PastStore` says on which threads they may be.
    pub(in crate::raw) unsafe fn followed_by(
        &self,
        column: &Directory,
        value: ValueType,
        fns: &CloneFns,
    ) -> Self {
        let (mut blocks, mut order) = (self.blocks.clone(), self.order.clone());
        blocks.follow(column.stamps(), &mut |block| {
            let lanes = Source::Live(column).lanes(block, value.size);
            let mut values = Deque::new(value);
            values.reserve(lanes.mask.count_ones() as usize);
            for (lane, len) in lanes.runs(!0) {
                // SAFETY: those lanes have values of the deque's type, side by side.
                unsafe { values.push_clones(lanes.address(lane), len, fns) };
            }
            let page = |ticks: &[Cell<u64>]| core::array::from_fn(|lane| ticks[lane].clone());
            let ticks = lanes
                .ticks
                .as_ref()
                .map(|ticks| Box::new((page(ticks.added), page(ticks.changed), ticks.bound)));
            (lanes.mask != 0).then(|| {
                Arc::new(PastBlock {
                    mask: lanes.mask,
                    values,
                    ticks,
                    versions: Source::Live(column).versions(block),
                })
            })
        });
        if let Some(theirs) = column.order() {
            order.get_or_insert_default().copy_from(theirs);
        }
        // SAFETY: a log of removals holds ids, which are `Copy`.
        let removals = column.removals().map(|log| unsafe {
            self.removals.followed_by(log, &CloneFns::of::<Entity>(true), true)
        });
        Self { blocks, pages: column.pages_in_use(), order, removals: removals.unwrap_or_default() }
    }

    /// The heap bytes that it does not share with `other`.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let owned = |block: &PastBlock| {
            block.values.heap_bytes() + block.ticks.as_deref().map_or(0, size_of_val)
        };
        let theirs = other.order.clone().unwrap_or_default();
        self.blocks.bytes_beyond(&other.blocks, &owned)
            + self.order.as_ref().map_or(0, |order| order.bytes_beyond(&theirs))
            + self.removals.bytes_beyond(&other.removals)
    }
}
