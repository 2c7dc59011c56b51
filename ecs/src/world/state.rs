use super::queue::Queue;
use super::{EntryKind, HasComponent, Reader, Schema, Store};
use crate::access::Access;
use crate::bits::{BLOCK, BitSet, heap_bytes};
use crate::entity::{Allocator, Entity, MAX_BLOCKS, Slots};
use crate::storage::{Component, ComponentMut};
use alloc::vec::Vec;

/// Everything that a world holds. A world is a struct with this as its one field, and since it has
/// no public method, code beside `world!` can do no more with that field than with the world.
#[doc(hidden)]
pub struct State<W: Schema> {
    pub(crate) slots: Slots,
    pub(crate) allocator: Allocator,
    /// The tick with which writes are stamped. It starts at 1, and moves on each time a reader has
    /// looked, so that later writes are newer than that look.
    pub(crate) clock: u64,
    pub(crate) readers: Vec<Reader>,
    /// Empty between calls.
    pub(crate) queue: Queue<W>,
    /// The slots that the despawn in progress has reached. Empty between calls.
    pub(super) doomed: BitSet,
    pub(crate) store: Store<W>,
}

impl<W: Schema> State<W> {
    pub(crate) const STRIDE: usize = Slots::stride(W::COMPONENTS);

    /// A state without entities, and as yet without resources.
    ///
    /// An attribute in `world!` can put another struct in the world's place. `from_state` shows
    /// that the state is its only field, so it is refused unless it also has that field's layout:
    ///
    /// ```compile_fail,E0080
    /// ecs::world! { #[r#cfg(any())] struct Game {} }
    ///
    /// #[repr(C, packed)]
    /// struct Game { state: ecs::__private::State<Game> }
    ///
    /// let world = Game::new();
    /// ```
    pub(crate) fn new() -> Self {
        const {
            let same = size_of::<W>() == size_of::<Self>() && align_of::<W>() == align_of::<Self>();
            assert!(same, "an attribute has changed the layout of a world");
        }
        let mut state = Self {
            slots: Slots::new(W::COMPONENTS),
            allocator: Allocator::EMPTY,
            clock: 1,
            readers: Vec::new(),
            queue: Queue::EMPTY,
            doomed: BitSet::EMPTY,
            store: Store::EMPTY,
        };
        for prepare in W::ENTRIES[..W::COMPONENTS].iter().filter_map(|info| info.prepare) {
            prepare(&mut state.store);
        }
        state
    }

    /// Gives each absent resource its default. Fails with the name of one that has none.
    pub(crate) fn default_resources(&mut self) -> Result<(), &'static str> {
        for (index, info) in W::ENTRIES.iter().enumerate().skip(W::COMPONENTS) {
            if info.kind == EntryKind::Resource && self.store.entry(index).count() == 0 {
                info.prepare.ok_or(info.name)?(&mut self.store);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T>
    where
        W: HasComponent<T>,
    {
        let column = self.store.column::<T>();
        if self.slots.is_current(entity) { column.get(entity.slot()) } else { None }
    }

    /// Takes no heed of `immutable`, which is for public callers to enforce.
    #[inline(always)]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<ComponentMut<'_, T>>
    where
        W: HasComponent<T>,
    {
        let column = self.store.column_mut::<T>();
        if self.slots.is_current(entity) { column.get_mut(entity.slot(), self.clock) } else { None }
    }

    /// Makes room for `additional` entities in the given columns. Says whether it could.
    pub(super) fn try_reserve(&mut self, additional: usize, columns: &Access) -> bool {
        let more = self.allocator.shortfall(additional.div_ceil(BLOCK));
        let blocks = self.allocator.blocks() + more;
        let mut reserved = blocks <= MAX_BLOCKS
            && self.allocator.try_reserve(more).is_ok()
            && self.slots.try_reserve(more).is_ok();
        columns.for_each_entry(&mut |column| {
            reserved =
                reserved && self.store.entry_mut(column).try_reserve(additional, blocks).is_ok();
        });
        reserved
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
        self.allocator.shrink_to_fit();
        self.queue.shrink_to_fit();
        self.doomed = BitSet::EMPTY;
        (0..W::ENTRIES.len()).for_each(|index| self.store.entry_mut(index).shrink_to_fit());
    }

    /// The heap bytes that belong to no entry.
    pub(crate) fn overhead_bytes(&self) -> usize {
        self.slots.heap_bytes()
            + self.allocator.heap_bytes()
            + self.queue.heap_bytes()
            + self.doomed.heap_bytes()
            + heap_bytes(&self.readers)
            + self.readers.iter().map(Reader::heap_bytes).sum::<usize>()
    }
}
