//! All that steers `compact`, so that a loaded world goes on being compacted as the original is.

use super::blocks::MAX_SHAPES;
use crate::bits::{BLOCK, BitSet};
use crate::change::Trend;
use crate::entity::{Allocator, Demand, Shape, Slot, Sweep};
use crate::format::containers::{List, Named};
use crate::raw::{Schema, Store, WorldState};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Compaction", deny_unknown_fields)]
pub struct SavedCompaction {
    age: u8,
    quiet: u8,
    pending: List<u32>,
    disturbed: bool,
    /// A shape, and its [`Demand`].
    demand: List<(u32, u32, u32)>,
    /// Those that are not blank, by the name of their component.
    journals: Named<SavedJournal>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Journal", deny_unknown_fields)]
struct SavedJournal {
    trend: Trend,
    /// The numbers of the slots that have changed lately.
    recent: List<u32>,
}

impl SavedCompaction {
    /// `None` if the world has never been compacted.
    pub fn of<W: Schema>(allocator: &Allocator, store: &Store<W>) -> Option<Self> {
        let Sweep { age, quiet, pending } = allocator.sweep.as_ref()?;
        let demands = allocator.demands().into_iter().filter(|(_, d)| *d != Demand::default());
        let journals = (0..W::COMPONENTS).filter_map(|column| {
            let journal = store.directory(column).journal().filter(|j| !j.is_blank())?;
            let recent = List(journal.slots().map(|slot| slot.number() as u32).collect());
            Some((W::ENTRIES[column].name.into(), SavedJournal { trend: journal.trend, recent }))
        });
        Some(Self {
            age: *age,
            quiet: *quiet,
            pending: List(pending.iter().map(|block| block as u32).collect()),
            disturbed: allocator.disturbed,
            demand: List(demands.map(|(shape, d)| (shape.number(), d.spawned, d.holes)).collect()),
            journals: Named(journals.collect()),
        })
    }

    /// `find` gives the number of the component that the save calls so, unless it is skipped.
    pub fn restore<W: Schema>(
        self,
        state: &mut WorldState<W>,
        find: impl Fn(&str) -> Result<Option<usize>, String>,
    ) -> Result<(), String> {
        let blocks = state.allocator.blocks();
        let mut pending = BitSet::EMPTY;
        for block in below(blocks, self.pending, "the pending block")? {
            pending.insert(block);
        }
        state.allocator.sweep = Some(Sweep { age: self.age, quiet: self.quiet, pending });
        state.allocator.disturbed = self.disturbed;

        // A shape may have demand although its last block is gone.
        if self.demand.0.len() > 2 * MAX_SHAPES {
            return Err(format!("more than {} shapes have a demand", 2 * MAX_SHAPES));
        }
        if let Some(pair) = self.demand.0.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
            return Err(format!("the demand of shape {} is repeated or out of order", pair[1].0));
        }
        for (shape, spawned, holes) in self.demand.0 {
            state.allocator.set_demand(Shape::new(shape), Demand { spawned, holes });
        }

        state.begin_journals();
        let mut seen = BitSet::EMPTY;
        for (name, saved) in self.journals.0 {
            let Some(column) = find(&name)? else { continue };
            if !seen.insert(column) {
                return Err(format!("the journal of `{name}` is listed twice"));
            }
            let recent =
                below(blocks * BLOCK, saved.recent, &format!("in the journal of `{name}`, slot"))?;
            // A component that has become sparse has no journal.
            if let Some(journal) = state.store.journal_mut(column) {
                journal.trend = saved.trend;
                recent.into_iter().for_each(|slot| journal.mark(Slot::nth(slot)));
            }
        }
        Ok(())
    }
}

/// The numbers, if all are below `limit`.
fn below(limit: usize, numbers: List<u32>, what: &str) -> Result<Vec<usize>, String> {
    let check = |n| if n < limit { Ok(n) } else { Err(format!("{what} {n} does not exist")) };
    numbers.0.into_iter().map(|n| check(n as usize)).collect()
}
