//! Spawning many entities of one shape, a block at a time.

use super::Accepts;
use super::parts::BundleParts;
use crate::entity::{BlockIds, Entity, Slot};
use crate::raw::cpu::Kernel;
use crate::raw::{Parts, Schema, WorldState, fill_block};
use alloc::collections::VecDeque;
use core::iter::FusedIterator;

/// Spawns each of an iterator's bundles.
struct Batch<'a, W: Schema, I> {
    state: &'a mut WorldState<W>,
    bundles: I,
}

impl<W: Accepts<I::Item>, I: Iterator> Kernel for Batch<'_, W, I> {
    type Output = SpawnedBatch;

    #[inline(always)]
    fn run<const AVX2: bool>(self) -> SpawnedBatch {
        let Self { state, bundles: mut batch } = self;
        let mut spawned = SpawnedBatch::EMPTY;
        // The first of a block takes the usual way, which gives each column a page.
        while let Some((slot, first)) = state.spawn_next(&mut batch) {
            spawned.push(first, 1);
            if const { W::Parts::DENSE_UNTRACKED && !W::Parts::NEEDS.lifecycle } {
                let (count, more) = state.fill_block(slot, &mut batch);
                spawned.push_lanes(state.entities.ids(slot.block()), slot.lane() + 1, count);
                if !more {
                    break;
                }
            }
        }
        spawned
    }
}

impl<W: Schema> WorldState<W> {
    #[inline]
    pub(crate) fn spawn_batch<I: Iterator>(&mut self, bundles: I) -> SpawnedBatch
    where
        W: Accepts<I::Item>,
    {
        // The hint may be wrong, so a failure here is no error. It does not say how many of the
        // bundles have an optional component.
        if const { !W::Parts::NEEDS.optional } {
            self.try_reserve::<W::Parts>(bundles.size_hint().0);
        }
        Batch { state: self, bundles }.run_fastest()
    }

    /// An unoptimised build gives each move of a bundle its own room on the stack. There this and
    /// `fill_block` have frames of their own, which large components would otherwise overflow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[allow(clippy::question_mark)] // `?` would move the bundle three more times.
    fn spawn_next<I: Iterator>(&mut self, batch: &mut I) -> Option<(Slot, Entity)>
    where
        W: Accepts<I::Item>,
    {
        let Some(bundle) = batch.next() else { return None };
        Some(self.spawn(W::parts(bundle)))
    }

    /// Spawns into the free slots that directly follow `first`, which has just been spawned from the
    /// batch. Returns how many, and whether the batch may have more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_block<I: Iterator>(&mut self, first: Slot, batch: &mut I) -> (usize, bool)
    where
        W: Accepts<I::Item>,
    {
        let Self { store, allocator, entities, .. } = self;
        let room = (allocator.free(first.block()) >> first.lane() >> 1).trailing_ones() as usize;
        let mut count = 0;
        let filled = |mask: u64| {
            count = mask.count_ones() as usize;
            allocator.reserve_lanes(first.block(), mask);
            entities.activate_after(first, count, &mut allocator.taken);
        };
        let more = fill_block(store, first, room, || batch.next().map(W::parts), filled);
        (count, more)
    }
}

/// The ids that [`spawn_batch`](crate::World::spawn_batch) has given out, in the order of the
/// bundles. The entities exist whether or not this is iterated.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// let ids = world.spawn_batch([5, 6, 7].map(Health));
/// assert_eq!((ids.len(), world.len()), (3, 3));
/// assert!(ids.map(|id| world.get::<Health>(id).unwrap().0).eq([5, 6, 7]));
/// ```
#[derive(Clone, Debug)]
pub struct SpawnedBatch {
    /// Consecutive indices of one generation: the first id, and how many there are.
    runs: VecDeque<(Entity, usize)>,
    len: usize,
}

impl SpawnedBatch {
    pub(crate) const EMPTY: Self = Self { runs: VecDeque::new(), len: 0 };

    #[inline]
    pub(crate) fn push(&mut self, first: Entity, count: usize) {
        self.len += count;
        match self.runs.back_mut() {
            Some((start, len))
                if start.index() as usize + *len == first.index() as usize
                    && start.generation() == first.generation() =>
            {
                *len += count;
            }
            _ => self.runs.push_back((first, count)),
        }
    }

    /// Adds the ids of `count` lanes, from `lane` on.
    #[inline(always)]
    fn push_lanes(&mut self, ids: BlockIds<'_>, lane: usize, count: usize) {
        if count != 0 && ids.are_consecutive() {
            return self.push(ids.get(lane), count);
        }
        (lane..lane + count).for_each(|lane| self.push(ids.get(lane), 1));
    }
}

impl Iterator for SpawnedBatch {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        let (first, count) = self.runs.front_mut()?;
        let entity = *first;
        (*first, *count) = (Entity::new(entity.index() + 1, entity.generation()), *count - 1);
        if *count == 0 {
            self.runs.pop_front();
        }
        self.len -= 1;
        Some(entity)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for SpawnedBatch {}

impl FusedIterator for SpawnedBatch {}
