//! Making a state, reaching its columns, and managing its memory.

use super::columns::Columns;
use super::parts::BundleParts;
use crate::bits::BLOCK;
use crate::change::Cursors;
use crate::entity::{Allocator, BundleShapes, EntityTable, MAX_BLOCKS, Slot};
use crate::queue::Queue;
use crate::raw::{
    Closures, ColumnMut, ColumnRef, EntryKind, HasComponent, Schema, Store, WorldState,
};
use crate::schema::Component;

impl<W: Schema> WorldState<W> {
    pub(crate) const STRIDE: usize = EntityTable::stride(W::COMPONENTS);

    /// A state without entities, and as yet without resources.
    pub(crate) fn new() -> Self {
        Self {
            entities: EntityTable::new(W::COMPONENTS),
            allocator: Allocator::EMPTY,
            clock: 1,
            transient_clock: 1,
            cursors: Cursors::default(),
            queue: Queue::EMPTY,
            closures: Closures::EMPTY,
            store: Store::new(),
        }
    }

    /// Gives each absent resource its default. Fails with the name of one that has none.
    pub(crate) fn default_resources(&mut self) -> Result<(), &'static str> {
        for (entry, info) in W::ENTRIES.iter().enumerate().skip(W::COMPONENTS) {
            if info.kind() == EntryKind::Resource && self.store.usage(entry).0 == 0 {
                info.default.ok_or(info.name)?(&mut self.store);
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
        let now = self.now().tick(const { W::ENTRIES[W::INDEX].transient });
        self.store.column_mut(&self.entities, now)
    }

    /// Makes a table and an allocator copies of this world's, as a snapshot has them.
    ///
    /// A hook may take a snapshot while commands wait to spawn entities. It has no commands, and
    /// those ids have been handed out, so in it they are dead.
    pub(crate) fn copy_entities(&self, entities: &mut EntityTable, allocator: &mut Allocator) {
        entities.copy_from(&self.entities);
        allocator.copy_from(&self.allocator);
        for slot in self.queue.reserved() {
            entities.activate(slot);
            let retired = if entities.deactivate(entities.id(slot), slot) { 0 } else { slot.bit() };
            allocator.release(slot.block(), slot.bit() & !retired, retired);
        }
    }

    /// The numbers of the components that a living slot has, in ascending order.
    pub(crate) fn columns_of(&self, slot: Slot) -> impl Iterator<Item = usize> {
        let used = self.entities.used(slot.block(), Self::STRIDE);
        used.filter(move |&column| self.store.directory(column).contains(slot))
    }

    /// Tells a column's journal of a change to a living entity that was made without that.
    pub(crate) fn note_change(&mut self, column: usize, slot: Slot, gained: bool) {
        if let Some(journal) = self.store.journal_mut(column) {
            journal.note(slot, gained);
        }
    }

    /// Makes room for `additional` entities spawned with the parts `P`. Says whether it could.
    pub(crate) fn try_reserve<P: BundleParts<W>>(&mut self, additional: usize) -> bool {
        self.try_reserve_columns(additional, P::SHAPES, P::COLUMNS)
    }

    fn try_reserve_columns(
        &mut self,
        additional: usize,
        shapes: BundleShapes,
        columns: &dyn Columns,
    ) -> bool {
        // Entities that go into holes need neither a block nor, as a rule, a page.
        let beyond_holes = additional - self.allocator.room_in_open_blocks(shapes, additional);
        let pages = beyond_holes.div_ceil(BLOCK);
        let more = self.allocator.shortfall(pages);
        let blocks = self.allocator.blocks() + more;
        let mut reserved = blocks <= MAX_BLOCKS
            && self.allocator.try_reserve(more).is_ok()
            && self.entities.try_reserve(more).is_ok();
        columns.for_each(&mut |column| {
            reserved = reserved
                && self.store.any_column(column).try_reserve(additional, pages, blocks).is_ok();
        });
        reserved
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.entities.shrink_to_fit();
        self.allocator.shrink_to_fit();
        self.queue.shrink_to_fit();
        // Within a queued closure, the commands behind it still need their values.
        if self.queue.depth() == 0 {
            self.discard_values();
        }
        (0..W::COMPONENTS).for_each(|column| self.store.any_column(column).shrink_to_fit());
        for entry in 0..W::ENTRIES.len() {
            if let Some(log) = self.store.log(entry) {
                log.shrink_to_fit();
            }
        }
    }

    /// The heap bytes that belong to no entry.
    pub(crate) fn overhead_bytes(&self) -> usize {
        self.entities.heap_bytes()
            + self.allocator.heap_bytes()
            + self.queue.heap_bytes()
            + self.closures.heap_bytes()
            + self.cursors.heap_bytes()
    }
}
