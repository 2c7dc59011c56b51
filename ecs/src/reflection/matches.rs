//! A query whose components are chosen at run time.

use super::{Entry, Reflect};
use crate::bits::Ones;
use crate::entity::{Entity, EntityTable, Slot};
use crate::raw::{Directory, state};
use alloc::vec::{self, Vec};
use core::fmt;

/// The entities that have some components and lack others, disabled ones included.
///
/// It goes through the world 64 entities at a time, as a typed query does, so `count` and `nth` visit no entity.
#[derive(Clone)]
pub struct Matches<'w> {
    entities: &'w EntityTable,
    /// The block that is being gone through, and the lanes of it that are left.
    current: (usize, u64),
    /// The later blocks that have a match.
    later: vec::IntoIter<(usize, u64)>,
}

impl<'w> Matches<'w> {
    /// Those that have all of `with` and none of `without`. No entity has an entry that is not a component.
    #[must_use]
    pub fn new<W: Reflect>(world: &'w W, with: &[Entry<W>], without: &[Entry<W>]) -> Self {
        let state = state(world);
        let columns = |entries: &[Entry<W>]| {
            let numbers =
                entries.iter().map(|entry| entry.number).filter(|&number| number < W::COMPONENTS);
            Vec::from_iter(numbers.map(|column| state.store.directory(column)))
        };
        let needed = columns(with);
        let blocks = if needed.len() == with.len() {
            find(&state.entities, needed, &columns(without))
        } else {
            Vec::new()
        };
        Self { entities: &state.entities, current: (0, 0), later: blocks.into_iter() }
    }

    /// The number of each block of 64 slots that has any of them, in ascending order, and how many it has.
    pub fn blocks(self) -> impl Iterator<Item = (usize, u32)> + use<> {
        let masks = [self.current].into_iter().chain(self.later);
        masks.filter(|&(_, mask)| mask != 0).map(|(block, mask)| (block, mask.count_ones()))
    }
}

fn find(
    entities: &EntityTable,
    mut with: Vec<&Directory>,
    without: &[&Directory],
) -> Vec<(usize, u64)> {
    with.sort_by_key(|column| column.pages_in_use());
    let mut blocks: Vec<_> = match with.first() {
        Some(rarest) => rarest.masks().collect(),
        None => entities.blocks_in_use().map(|block| (block, entities.alive(block))).collect(),
    };
    blocks.retain_mut(|(block, mask)| {
        with.iter().skip(1).for_each(|column| *mask &= column.mask(*block));
        without.iter().for_each(|column| *mask &= !column.mask(*block));
        *mask != 0
    });
    blocks
}

impl Iterator for Matches<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        if self.current.1 == 0 {
            self.current = self.later.next()?;
        }
        let (block, mask) = self.current;
        self.current.1 &= mask - 1;
        Some(self.entities.id(Slot::new(block, mask.trailing_zeros() as usize)))
    }

    fn count(self) -> usize {
        self.blocks().map(|(_, count)| count as usize).sum()
    }

    fn nth(&mut self, mut n: usize) -> Option<Entity> {
        while let Some(rest) = n.checked_sub(self.current.1.count_ones() as usize) {
            self.current.1 = 0;
            (self.current, n) = (self.later.next()?, rest);
        }
        (0..n).for_each(|_| self.current.1 &= self.current.1 - 1);
        self.next()
    }

    #[inline]
    fn fold<A, F: FnMut(A, Entity) -> A>(self, first: A, mut add: F) -> A {
        [self.current].into_iter().chain(self.later).filter(|&(_, mask)| mask != 0).fold(
            first,
            |sum, (block, mask)| {
                let ids = self.entities.ids(block);
                match mask {
                    // A loop of a fixed length is several times as fast.
                    u64::MAX => (0..64).fold(sum, |sum, lane| add(sum, ids.get(lane))),
                    _ => Ones(mask).fold(sum, |sum, lane| add(sum, ids.get(lane))),
                }
            },
        )
    }
}

impl fmt::Debug for Matches<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
