//! Making a state, reaching its columns, and managing its memory.

use super::flush::kill_reserved;
use super::parts::BundleParts;
use crate::access::Access;
use crate::bits::{BLOCK, heap_bytes};
use crate::change::Cursors;
use crate::entity::{Entity, EntityTable, Slot};
use crate::layout::{Allocator, Compaction, MAX_BLOCKS, Shape, copy_roster};
use crate::raw::{
    Buffer, Cache, ColumnMut, ColumnRef, HasComponent, HasResource, List, Notices, Pending, Queue,
    Schema, Scratch, Store, WorldState,
};
use crate::schema::{Component, EntryKind};
use crate::stamps::Memos;
use alloc::vec::Vec;

/// Makes a table and an allocator copies of a world's, as a snapshot has them.
///
/// A hook may take a snapshot while commands wait to spawn entities, for which the world `has_reserved` slots. The
/// snapshot has no commands, and those ids have been handed out, so in it they are dead.
pub fn copy_entities(
    (entities, allocator): (&mut EntityTable, &mut Allocator),
    source: (&EntityTable, &Allocator),
    has_reserved: bool,
) {
    copy_roster((entities, allocator), source);
    if has_reserved {
        kill_reserved(entities, allocator);
    }
}

impl<W: Schema> Queue<W> {
    pub(super) const EMPTY: Self =
        Self { commands: Buffer::EMPTY, reserved: 0, reorders: false, spare_rows: Vec::new() };

    fn heap_bytes(&self) -> usize {
        let rows = self.spare_rows.iter().map(|row| size_of_val(&**row) + row.heap_bytes());
        self.commands.heap_bytes() + heap_bytes(&self.spare_rows) + rows.sum::<usize>()
    }
}

impl<W> Pending<W> {
    pub(super) const EMPTY: Self =
        Self { links: Vec::new(), notices: Notices::EMPTY, slots: Vec::new(), is_muted: false };

    fn shrink_to_fit(&mut self) {
        self.links.shrink_to_fit();
        self.notices.added.shrink_to_fit();
        self.notices.removed.shrink_to_fit();
        self.slots.shrink_to_fit();
    }

    fn heap_bytes(&self) -> usize {
        heap_bytes(&self.links)
            + heap_bytes(&self.slots)
            + (self.notices.added.capacity() + self.notices.removed.capacity())
                * size_of::<(Entity, usize)>()
    }
}

impl<W: Schema> WorldState<W> {
    pub(crate) const STRIDE: usize = EntityTable::stride(W::COMPONENTS);

    const NO_SCRATCH: Scratch<W> = Scratch {
        buffers: Vec::new(),
        columns: Vec::new(),
        required: Vec::new(),
        hooks: Vec::new(),
        slots: Vec::new(),
        lists: Vec::new(),
    };

    /// A state without entities, and as yet without resources.
    pub(crate) fn new() -> Self {
        Self {
            entities: EntityTable::new(W::COMPONENTS),
            allocator: Allocator::EMPTY,
            clock: 1,
            transient_clock: 1,
            cursors: Cursors::default(),
            queue: Queue::EMPTY,
            outboxes: Vec::new(),
            pending: Pending::EMPTY,
            compaction: None,
            running_closure: 0,
            closure_depth: 0,
            refusal: None,
            earlier_refusals: Vec::new(),
            scratch: Self::NO_SCRATCH,
            memos: Cache::default(),
            identity: crate::stamps::WRITTEN,
            store: Store::new(),
        }
    }

    /// Gives each absent resource its default. Fails with the name of one that has none.
    pub(crate) fn default_resources(&mut self) -> Result<(), &'static str> {
        for (entry, info) in W::ENTRIES.iter().enumerate().skip(W::COMPONENTS) {
            if info.kind() == EntryKind::Resource && self.store.len(entry) == 0 {
                info.default.ok_or(info.name)?(self.as_world_mut());
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn column<T: Component>(&self) -> ColumnRef<'_, T>
    where
        W: HasComponent<T>,
    {
        self.store.column(&self.entities)
    }

    /// It runs no hook and takes no heed of `immutable`, which are for its callers to see to.
    #[inline(always)]
    pub(crate) fn column_mut<T: Component>(&mut self) -> ColumnMut<'_, T>
    where
        W: HasComponent<T>,
    {
        let now = self.tick(W::INDEX);
        self.store.column_mut(&self.entities, now, true)
    }

    #[inline(always)]
    pub(crate) fn resource_mut<T>(&mut self) -> &mut T
    where
        W: HasResource<T>,
    {
        let now = self.tick(<W as HasResource<T>>::INDEX);
        self.store.resource_mut(now)
    }

    /// The tick with which a write to an entry is marked now.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tick(&self, entry: usize) -> u64 {
        if W::ENTRIES[entry].transient { self.transient_clock } else { self.clock }
    }

    /// Lends the entity table and the allocator as a snapshot has them.
    pub(crate) fn with_roster<R>(&self, work: impl FnOnce(&EntityTable, &Allocator) -> R) -> R {
        if self.queue.reserved == 0 {
            return work(&self.entities, &self.allocator);
        }
        let (mut entities, mut allocator) = (EntityTable::new(0), Allocator::EMPTY);
        copy_entities((&mut entities, &mut allocator), (&self.entities, &self.allocator), true);
        work(&entities, &allocator)
    }

    /// The numbers of the components that a living slot has, in ascending order.
    pub(crate) fn columns_of(&self, slot: Slot) -> impl Iterator<Item = usize> {
        let used = self.entities.used(slot.block(), Self::STRIDE);
        used.filter(move |&column| self.store.directory(column).contains(slot))
    }

    /// Makes room for `additional` entities spawned with the parts `P`. Says whether it could.
    pub(crate) fn try_reserve<P: BundleParts<W>>(&mut self, additional: usize) -> bool {
        self.try_reserve_columns(additional, P::SHAPE, P::COLUMNS)
    }

    fn try_reserve_columns(&mut self, additional: usize, shape: Shape, columns: &Access) -> bool {
        // Entities that go into holes need neither a block nor, as a rule, a page.
        let beyond_holes = additional - self.allocator.room_in_open_blocks(shape, additional);
        let pages = beyond_holes.div_ceil(BLOCK);
        let more = self.allocator.shortfall(pages);
        let blocks = self.allocator.blocks() + more;
        let mut reserved = blocks <= MAX_BLOCKS
            && self.allocator.try_reserve(more).is_ok()
            && self.entities.try_reserve(more).is_ok();
        columns.for_each_entry(&mut |column| {
            reserved = reserved
                && self.store.any_column(column).try_reserve(additional, pages, blocks).is_ok();
        });
        reserved
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.entities.shrink_to_fit();
        self.allocator.shrink_to_fit();
        self.compaction.iter_mut().for_each(Compaction::shrink_to_fit);
        self.memos = Cache::default();
        // The queue is empty whenever a user has the whole world.
        (self.queue.commands, self.queue.spare_rows, self.scratch) =
            (Buffer::EMPTY, Vec::new(), Self::NO_SCRATCH);
        self.outboxes = Vec::new();
        self.pending.shrink_to_fit();
        (0..W::COMPONENTS).for_each(|column| self.store.any_column(column).shrink_to_fit());
        for entry in 0..W::ENTRIES.len() {
            if let Some(mut log) = self.store.log_mut(entry) {
                log.shrink_to_fit();
            }
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.overhead_bytes()
            + (0..W::ENTRIES.len()).map(|entry| self.store.bytes(entry)).sum::<usize>()
    }

    /// The heap bytes that belong to no entry.
    pub(crate) fn overhead_bytes(&self) -> usize {
        let scratch = &self.scratch;
        let commands = scratch.buffers.iter().map(Buffer::heap_bytes);
        let outboxes =
            self.outboxes.iter().map(|outbox| outbox.queue.heap_bytes() + outbox.ids.heap_bytes());
        commands.chain(outboxes).chain(scratch.lists.iter().map(List::heap_bytes)).sum::<usize>()
            + self.queue.heap_bytes()
            + heap_bytes(&self.outboxes)
            + self.pending.heap_bytes()
            + heap_bytes(&scratch.required)
            + heap_bytes(&scratch.buffers)
            + heap_bytes(&scratch.lists)
            + heap_bytes(&scratch.columns)
            + heap_bytes(&scratch.hooks)
            + heap_bytes(&scratch.slots)
            + self.entities.heap_bytes()
            + self.allocator.heap_bytes()
            + self.compaction.as_ref().map_or(0, Compaction::heap_bytes)
            + self.cursors.heap_bytes()
            + self.memos.heap_bytes(Memos::heap_bytes)
    }
}
