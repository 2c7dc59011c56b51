//! Which id each living slot has, and which id a new entity gets.
//!
//! A new entity's index is the number of its slot or, if an entity that has moved still has that, the lowest
//! one that is free. Its generation is above all that the index has had, and no lower than a floor, which rises
//! slowly with the number of despawns. The floor soon passes the generation of a dead id, and from then on
//! nothing need be known of it. So a save has to list only the living and the lately dead.

mod copy;

#[cfg(feature = "serde")]
pub use copy::IdTable;

use super::far::FarIds;
use super::{BlockIds, Entity, Slot, TakenIndices};
use crate::bits::{BLOCK, bit, with_room_to_sort};
use crate::stamps::{Form, Live, Table};
use alloc::boxed::Box;
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::num::NonZeroU32;
use core::ops::Range;

const FIRST: NonZeroU32 = NonZeroU32::MIN;

/// The floor rises by one after so many despawns.
const DESPAWNS_PER_GENERATION: u64 = 1 << 10;
/// It stops here, which leaves each index half of its generations.
const HIGHEST_FLOOR: u64 = 1 << 31;

/// Either `generations` is in use, or `records` and `keys` are. As the rest is empty, the bounds check of a
/// lookup also tells which, and a world in which nothing has moved pays for no more than that.
#[derive(Clone, Default)]
pub struct Ids<F: Form = Live> {
    /// By index, before the first move. A free index has the lowest generation that it may be given.
    generations: F::Table<NonZeroU32, BLOCK>,
    /// By index, after it. A lookup finds all that it needs in one cache line.
    records: F::Table<IdRecord, BLOCK>,
    /// By slot, after it: the index, or if that is beyond `records`, the complement of its place in `far`. The
    /// key of a free slot means nothing.
    keys: F::Table<u32, BLOCK>,
    /// The indices beyond the tables of which something must be known.
    far: Option<Box<FarIds<F>>>,
    despawns: u64,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct IdRecord {
    /// [`NO_SLOT`] if the index is free.
    slot: u32,
    generation: NonZeroU32,
}

/// It is beyond every table, so no column has a value there.
const NO_SLOT: u32 = u32::MAX;

impl IdRecord {
    const UNUSED: Self = Self::free(FIRST);

    const fn free(generation: NonZeroU32) -> Self {
        Self { slot: NO_SLOT, generation }
    }

    #[inline(always)]
    fn held(slot: Slot, id: Entity) -> Self {
        Self { slot: slot.number() as u32, generation: id.generation() }
    }

    fn is_free(self) -> bool {
        self.slot == NO_SLOT
    }
}

impl Ids {
    pub const EMPTY: Self = Self {
        generations: Table::EMPTY,
        records: Table::EMPTY,
        keys: Table::EMPTY,
        far: None,
        despawns: 0,
    };

    #[inline]
    pub fn has_moved(&self) -> bool {
        !self.records.is_empty()
    }

    /// How many indices the tables reach.
    pub fn len(&self) -> usize {
        self.generations.len() + self.records.len()
    }

    /// How many entities have been despawned.
    #[inline(always)]
    pub fn despawns(&self) -> u64 {
        self.despawns
    }

    #[inline(always)]
    pub fn floor(&self) -> NonZeroU32 {
        FIRST.saturating_add((self.despawns / DESPAWNS_PER_GENERATION).min(HIGHEST_FLOOR) as u32)
    }

    #[inline(always)]
    pub fn find(&self, entity: Entity) -> Option<Slot> {
        let (generations, records) = (self.generations.as_slice(), self.records.as_slice());
        let index = entity.index() as usize;
        if index < generations.len() {
            if generations[index] == entity.generation() {
                return Some(Slot::nth(index));
            }
            return None;
        }
        let record = match &self.far {
            _ if index < records.len() => records[index],
            Some(far) => far.get(index).unwrap_or(IdRecord::UNUSED),
            None => return None,
        };
        if record.generation == entity.generation() {
            return Some(Slot::nth(record.slot as usize));
        }
        None
    }

    /// What is known of an index. Before the first move, each in the table counts as free.
    fn record(&self, index: usize) -> IdRecord {
        let in_place = self.generations.get(index).copied().map(IdRecord::free);
        let far = || self.far.as_ref()?.get(index);
        self.records.get(index).copied().or(in_place).or_else(far).unwrap_or(IdRecord::UNUSED)
    }

    /// The lowest generation that an index can have from now on, unless an entity has it now.
    pub fn next_generation(&self, index: u32) -> NonZeroU32 {
        self.record(index as usize).generation.max(self.floor())
    }

    /// The id of a living slot.
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Entity {
        match self.generations.get(slot.number()) {
            Some(&generation) => Entity::new(slot.number() as u32, generation),
            None => self.of_key(self.keys[slot.number()]),
        }
    }

    #[inline(always)]
    pub fn of_block(&self, block: usize) -> BlockIds<'_> {
        match self.generations.as_chunks().0.get(block) {
            Some(generations) => BlockIds::InPlace { first: (block * BLOCK) as u32, generations },
            None => match self.keys.as_chunks().0.get(block) {
                Some(keys) => BlockIds::Moved { keys, ids: self },
                None => BlockIds::NONE,
            },
        }
    }

    /// It cannot panic and makes no call, so a loop that does not use the id does not look it up.
    #[inline(always)]
    pub(super) fn of_key(&self, key: u32) -> Entity {
        let (index, record) = match &self.far {
            _ if (key as usize) < self.records.len() => (key, self.records[key as usize]),
            Some(far) => far.at(!key as usize).unwrap_or((key, IdRecord::UNUSED)),
            None => (key, IdRecord::UNUSED),
        };
        Entity::new(index, record.generation)
    }

    /// Replaces `far`, and gives the slots of those indices their keys.
    fn set_far(&mut self, records: Vec<(usize, IdRecord)>) {
        for (place, (_, record)) in
            records.iter().enumerate().filter(|(_, (_, record))| !record.is_free())
        {
            self.keys[record.slot as usize] = !(place as u32);
        }
        self.far = FarIds::of(records);
    }

    /// Chooses the id for a slot that has just been reserved.
    #[inline(always)]
    pub fn issue(&self, slot: Slot, taken: &mut TakenIndices) -> Entity {
        match self.generations.get(slot.number()) {
            Some(&lowest) => Entity::new(slot.number() as u32, lowest.max(self.floor())),
            None => self.issue_any(slot, taken),
        }
    }

    #[inline(never)]
    fn issue_any(&self, slot: Slot, taken: &mut TakenIndices) -> Entity {
        let mut index = slot.number();
        // `taken` learns of a far index only when it comes to it here.
        while self.has_moved() && !(taken.insert(index) && self.record(index).is_free()) {
            index = taken.first_absent();
        }
        Entity::new(index as u32, self.next_generation(index as u32))
    }

    /// The next id of the lowest index from `from` on that is free. `held` gives the mask of a block's slots that are not.
    pub fn first_free(
        &self,
        from: usize,
        held: &dyn Fn(usize) -> u64,
        taken: &TakenIndices,
    ) -> Entity {
        let mut index = from;
        if self.has_moved() {
            index = taken.absent_from(index);
            while !self.record(index).is_free() {
                index = taken.absent_from(index + 1);
            }
        } else {
            while held(index / BLOCK) | (bit(index) - 1) == !0 {
                index = (index / BLOCK + 1) * BLOCK;
            }
            index += (held(index / BLOCK) >> (index % BLOCK)).trailing_ones() as usize;
        }
        let index = u32::try_from(index).expect("the world has run out of entity ids");
        Entity::new(index, self.next_generation(index))
    }

    /// Gives a slot its id. Returns `false`, and does nothing, if the tables do not reach its index.
    #[inline(always)]
    pub fn set(&mut self, slot: Slot, id: Entity) -> bool {
        let index = id.index() as usize;
        if let Some(generation) = self.generations.get_mut(index) {
            *generation = id.generation();
        } else if let Some(record) = self.records.get_mut(index) {
            (*record, self.keys[slot.number()]) = (IdRecord::held(slot, id), id.index());
        } else {
            return false;
        }
        true
    }

    /// Issues and sets the ids of neighbouring slots. Another of their block has just been [set](Self::set).
    #[inline]
    pub fn issue_many(&mut self, slots: Range<usize>, taken: &mut TakenIndices) {
        let floor = self.floor();
        if self.has_moved() {
            slots.map(Slot::nth).for_each(|slot| _ = self.set(slot, self.issue_any(slot, taken)));
        } else if floor != FIRST {
            self.generations
                .range_mut(slots)
                .iter_mut()
                .for_each(|lowest| *lowest = floor.max(*lowest));
        }
    }

    /// Frees the index of an entity that has been despawned. Returns `false` if it has no generation left.
    #[inline(always)]
    pub fn end(&mut self, id: Entity, taken: &mut TakenIndices) -> bool {
        self.despawns += 1;
        let Some(next) = id.generation().checked_add(1) else { return false };
        let index = id.index() as usize;
        if let Some(generation) = self.generations.get_mut(index) {
            *generation = next;
        } else {
            *self.record_mut(index) = IdRecord::free(next);
            taken.remove(index);
        }
        true
    }

    /// That of an index which an entity has, after the first move.
    #[inline(always)]
    fn record_mut(&mut self, index: usize) -> &mut IdRecord {
        match self.records.get_mut(index) {
            Some(record) => record,
            None => self.far.as_mut().expect("the index is in use").get_mut(index),
        }
    }

    /// [`end`](Self::end) for the lanes of `mask`. Returns those that have no generation left.
    pub fn end_many(&mut self, block: usize, mask: u64, taken: &mut TakenIndices) -> u64 {
        let slots = block * BLOCK..(block + 1) * BLOCK;
        if let Some(generations) = self.generations.get(slots.clone())
            && mask == !0
            && generations.iter().fold(0, |bits, next| bits | next.get()) != u32::MAX
        {
            self.generations
                .range_mut(slots)
                .iter_mut()
                .for_each(|next| *next = next.saturating_add(1));
            self.despawns += BLOCK as u64;
            return 0;
        }
        Slot::each(block, mask).fold(0, |last, slot| {
            last | (u64::from(!self.end(self.get(slot), taken)) << slot.lane())
        })
    }

    /// The free indices whose next generation is above the floor, in ascending order, each as its next id.
    /// `held` gives the mask of a block's slots that are alive or retired.
    #[cfg(feature = "serde")]
    pub fn above_floor(&self, held: &dyn Fn(usize) -> u64, taken: &TakenIndices) -> Vec<Entity> {
        let (floor, mut found) = (self.floor(), Vec::new());
        for (block, generations) in self.generations.as_chunks::<BLOCK>().0.iter().enumerate() {
            let free = !held(block);
            // Unlike `any`, a fold has no early exit, and so it vectorises.
            if free != 0 && generations.iter().fold(false, |any, &next| any | (next > floor)) {
                let ids = Slot::each(block, free).map(|slot| self.get(slot));
                found.extend(ids.filter(|id| id.generation() > floor));
            }
        }
        let untaken =
            Slot::each_of((0..self.records.len() / BLOCK).map(|word| (word, !taken.word(word))));
        let records = untaken
            .map(|index| (index.number(), self.records[index.number()]))
            .chain(self.far_records());
        let above = records.filter(|(_, record)| record.is_free() && record.generation > floor);
        found.extend(above.map(|(index, record)| Entity::new(index as u32, record.generation)));
        found
    }

    fn far_records(&self) -> impl Iterator<Item = (usize, IdRecord)> {
        // The tables may have grown over some of them.
        self.far.iter().flat_map(|far| far.iter()).filter(|&(index, _)| index >= self.len())
    }

    /// The indices that have been issued, and that no slot has yet.
    pub fn reserved(&self, taken: &TakenIndices) -> impl Iterator<Item = usize> {
        taken.iter().filter(|&index| self.record(index).is_free())
    }
}

/// Moving entities.
impl Ids {
    /// Touches the memory that [`begin_moving`](Self::begin_moving) will need for these slots. To get that
    /// memory from the system is most of the work, and can so be spread over many frames.
    pub fn prepare_to_move(&mut self, slots: Range<usize>) {
        fn touch<T: Copy>(table: &mut Table<T, BLOCK>, len: usize, slots: Range<usize>, value: T) {
            if table.capacity() < len {
                table.reserve_exact(with_room_to_sort(len / BLOCK) * BLOCK);
            }
            table.spare_capacity_mut()[slots].fill(MaybeUninit::new(value));
        }
        if !self.has_moved() {
            touch(&mut self.records, self.generations.len(), slots.clone(), IdRecord::UNUSED);
            touch(&mut self.keys, self.generations.len(), slots, 0);
        }
    }

    /// Builds the tables that a move needs. `held` gives the mask of a block's slots that are alive or retired.
    pub fn begin_moving(&mut self, held: &dyn Fn(usize) -> u64) -> TakenIndices {
        let generations = core::mem::take(&mut self.generations);
        self.records.reserve_exact(generations.len());
        self.keys.extend(0..generations.len() as u32);
        for (block, generations) in generations.as_chunks::<BLOCK>().0.iter().enumerate() {
            let first = block * BLOCK;
            let ids = (0..BLOCK).map(|lane| Entity::new((first + lane) as u32, generations[lane]));

            self.records.extend(ids.map(|id| IdRecord::held(Slot::nth(id.index() as usize), id)));
            Slot::each(block, !held(block)).for_each(|s| self.records[s.number()].slot = NO_SLOT);
        }
        TakenIndices::of((0..generations.len() / BLOCK).map(held))
    }

    /// Gives a living slot's id to another. [`begin_moving`](Self::begin_moving) has been called.
    #[inline]
    pub fn relocate(&mut self, from: Slot, to: Slot) {
        let key = self.keys[from.number()];
        self.keys[to.number()] = key;
        let index =
            if (key as usize) < self.records.len() { key } else { self.of_key(key).index() };
        self.record_mut(index as usize).slot = to.number() as u32;
    }
}

/// The size of the tables.
impl Ids {
    #[inline]
    pub fn add_block(&mut self) {
        if self.has_moved() || self.far.is_some() {
            return self.add_known_block();
        }
        self.generations.extend([FIRST; BLOCK]);
    }

    fn add_known_block(&mut self) {
        let first = self.len();
        let known: [_; BLOCK] = core::array::from_fn(|lane| self.record(first + lane));
        if !self.has_moved() {
            return self.generations.extend(known.map(|record| record.generation));
        }
        if self.records.capacity() < first + BLOCK {
            let room = self.room_for(BLOCK);
            self.records.reserve_exact(room);
            self.keys.reserve_exact(room);
        }
        self.records.extend(known);
        self.keys.extend([0; BLOCK]);
        for (index, record) in (first as u32..).zip(known).filter(|(_, record)| !record.is_free()) {
            self.keys[record.slot as usize] = index;
        }
    }

    /// At 12 bytes for each slot, the tables of moved ids are too large to grow by doubling.
    fn room_for(&self, slots: usize) -> usize {
        slots.max(self.len() / 16)
    }

    /// Cuts the tables down to so many blocks, which is at least one. The slots beyond are all free.
    pub fn truncate(&mut self, blocks: usize) {
        let (len, floor) = (blocks * BLOCK, self.floor());
        let in_place = self.generations.iter().copied().map(IdRecord::free);
        let beyond = in_place.chain(self.records.iter().copied()).enumerate().skip(len);
        let matters = |(_, record): &(_, IdRecord)| !record.is_free() || record.generation > floor;
        let mut kept = Vec::new();
        beyond.chain(self.far_records()).filter(matters).for_each(|known| kept.push(known));
        self.set_far(kept);
        self.generations.truncate(len);
        self.records.truncate(len);
        self.keys.truncate(len);
    }

    pub fn try_reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        if !self.has_moved() {
            return self.generations.try_reserve(slots);
        }
        if self.records.capacity() - self.len() < slots {
            let room = self.room_for(slots);
            self.records.try_reserve_exact(room)?;
            self.keys.try_reserve_exact(room)?;
        }
        Ok(())
    }

    pub fn shrink_to_fit(&mut self) {
        self.generations.shrink_to_fit();
        self.records.shrink_to_fit();
        self.keys.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        let far = self.far.as_deref().map_or(0, FarIds::heap_bytes);
        self.generations.heap_bytes() + self.records.heap_bytes() + self.keys.heap_bytes() + far
    }
}

#[cfg(feature = "serde")]
impl Ids {
    /// Fills new tables, which cover all the slots, from a save. `held` gives the slots that are alive or
    /// retired, and `above_floor` is as [that method](Self::above_floor) gave it. Fails with an id whose
    /// index comes twice.
    pub fn restore(
        &mut self,
        despawns: u64,
        held: impl Iterator<Item = (Slot, Entity)> + Clone,
        above_floor: &[Entity],
    ) -> Result<TakenIndices, Entity> {
        self.despawns = despawns;
        if held.clone().any(|(slot, id)| slot.number() != id.index() as usize) {
            self.begin_moving(&|_| 0);
        }
        let (mut seen, mut taken) = (crate::bits::BitSet::EMPTY, TakenIndices::default());
        let free = above_floor.iter().map(|&id| (None, id));
        let mut far = Vec::new();
        for (slot, id) in held.map(|(slot, id)| (Some(slot), id)).chain(free) {
            let index = id.index() as usize;
            let record = slot.map_or(IdRecord::free(id.generation()), |s| IdRecord::held(s, id));
            if index >= self.len() {
                far.push((index, record));
            } else if !seen.insert(index) {
                return Err(id);
            } else if self.has_moved() {
                self.records[index] = record;
                _ = slot.is_some() && taken.insert(index);
            } else {
                self.generations[index] = id.generation();
            }
            if let Some(key) = slot.and_then(|slot| self.keys.get_mut(slot.number())) {
                *key = id.index();
            }
        }
        far.sort_by_key(|&(index, _)| index);
        if let Some(&[_, (index, twice)]) = far.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Entity::new(index as u32, twice.generation));
        }
        self.set_far(far);
        Ok(taken)
    }
}
