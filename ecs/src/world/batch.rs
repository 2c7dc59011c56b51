//! Spawning many entities of one shape, a block at a time.
#![allow(unsafe_code)]

use super::bundle::Parts;
use super::{Accepts, Schema, State};
use crate::Entity;
use crate::bits::BLOCK;
use crate::cpu::Kernel;
use alloc::collections::VecDeque;
use core::iter::FusedIterator;
use core::marker::PhantomData;

/// Spawns each of an iterator's bundles.
struct Batch<'a, W: Schema, I> {
    state: &'a mut State<W>,
    bundles: I,
}

impl<W: Accepts<I::Item>, I: Iterator> Kernel for Batch<'_, W, I> {
    type Output = SpawnedBatch;

    #[inline(always)]
    fn run<const AVX2: bool>(self) -> SpawnedBatch {
        let Self { state, bundles: mut batch } = self;
        let mut spawned = SpawnedBatch { runs: VecDeque::new(), len: 0 };
        // The first of a block takes the usual way, which gives each column a page.
        while let Some(first) = state.spawn_next(&mut batch) {
            spawned.push(first, 1);
            if const { W::Parts::PROFILE.plain && !W::Parts::PROFILE.active } {
                let (count, exhausted) = state.fill_block(first, &mut batch);
                spawned.push_slots(state, first.slot() + 1, count);
                if exhausted {
                    break;
                }
            }
        }
        spawned
    }
}

impl<W: Schema> State<W> {
    #[inline]
    pub(crate) fn spawn_batch<I: Iterator>(&mut self, bundles: I) -> SpawnedBatch
    where
        W: Accepts<I::Item>,
    {
        // The hint may be wrong, so a failure here is no error.
        self.try_reserve(bundles.size_hint().0, W::Parts::COLUMNS);
        Batch { state: self, bundles }.run_fastest()
    }

    /// An unoptimised build gives each move of a bundle its own room on the stack. There this and
    /// `fill_block` have frames of their own, which large components would otherwise overflow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[allow(clippy::question_mark)] // `?` would move the bundle three more times.
    fn spawn_next<I: Iterator>(&mut self, batch: &mut I) -> Option<Entity>
    where
        W: Accepts<I::Item>,
    {
        let Some(bundle) = batch.next() else { return None };
        Some(self.spawn(W::parts(bundle)))
    }

    /// Spawns into the free slots that directly follow `first`, which has just been spawned from the
    /// batch. Returns how many, and whether the batch has ended.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_block<I: Iterator>(&mut self, first: Entity, batch: &mut I) -> (usize, bool)
    where
        W: Accepts<I::Item>,
    {
        let (block, lane) = (first.slot() / BLOCK, first.slot() % BLOCK);
        let room = (self.allocator.free(block) >> lane >> 1).trailing_ones() as usize;
        let pages = W::Parts::pages(&self.store, block);
        let mut written =
            Written { state: self, block, lane, count: 0, parts: PhantomData::<W::Parts> };
        while written.count < room {
            let Some(bundle) = batch.next() else { return (written.count, true) };
            // SAFETY: the parts are plain and have pages here, as `first` shows. The iterator cannot
            // reach the world, and `room` ends within the block.
            unsafe { W::parts(bundle).write(pages, lane + 1 + written.count) };
            written.count += 1;
        }
        (room, false)
    }
}

/// The `count` lanes after `lane` have been written. Dropping this makes entities of them, also
/// when the batch's iterator panics.
struct Written<'a, W: Schema, P: Parts<W>> {
    state: &'a mut State<W>,
    block: usize,
    lane: usize,
    count: usize,
    parts: PhantomData<P>,
}

impl<W: Schema, P: Parts<W>> Drop for Written<'_, W, P> {
    #[inline(always)]
    fn drop(&mut self) {
        let mask = ((1 << self.count) - 1) << self.lane << 1;
        self.state.allocator.take_more(self.block, mask);
        self.state.slots.activate_many(self.block, mask, self.count);
        // SAFETY: `count` grows only once a lane has been written.
        unsafe { P::adopt(&mut self.state.store, self.block, mask) };
    }
}

/// The ids that [`spawn_batch`](crate::World::spawn_batch) has given out, in the order of the
/// bundles. The entities exist whether or not this is iterated.
#[derive(Clone, Debug)]
pub struct SpawnedBatch {
    /// Consecutive slots of one generation: the first id, and how many there are.
    runs: VecDeque<(Entity, usize)>,
    len: usize,
}

impl SpawnedBatch {
    #[inline]
    fn push(&mut self, first: Entity, count: usize) {
        self.len += count;
        match self.runs.back_mut() {
            Some((start, len))
                if start.slot() + *len == first.slot()
                    && start.generation() == first.generation() =>
            {
                *len += count;
            }
            _ => self.runs.push_back((first, count)),
        }
    }

    /// Adds `count` slots of one block.
    #[inline(always)]
    fn push_slots<W: Schema>(&mut self, state: &State<W>, mut slot: usize, count: usize) {
        if count == 0 {
            return;
        }
        let block = state.slots.generations(slot / BLOCK);
        // A new block is of one generation, and this test, unlike `chunk_by`, vectorises.
        if block.iter().fold(0, |bits, next| bits | (next.get() ^ block[0].get())) == 0 {
            return self.push(Entity::new(slot, block[0]), count);
        }
        let generations = &block[slot % BLOCK..][..count];
        for run in generations.chunk_by(PartialEq::eq) {
            self.push(Entity::new(slot, run[0]), run.len());
            slot += run.len();
        }
    }
}

impl Iterator for SpawnedBatch {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        let (first, count) = self.runs.front_mut()?;
        let entity = *first;
        (*first, *count) = (Entity::new(entity.slot() + 1, entity.generation()), *count - 1);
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
