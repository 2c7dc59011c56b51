//! The entities of a save, with all that decides which ids come next.

use super::containers::List;
use crate::bits::{BLOCK, BitSet, bit};
use crate::entity::{Allocator, Entity, EntityTable, MAX_BLOCKS, Slot};
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::{format, vec};
use core::num::NonZeroU32;
use serde::{Deserialize, Serialize};

/// The most shapes that a save may have. A program has at most one for each type of bundle that it
/// spawns, and many more, chosen to collide, would make the allocator's hash table crawl.
const MAX_SHAPES: usize = 1 << 14;

#[derive(Serialize, Deserialize, Default)]
#[serde(rename = "Entities", deny_unknown_fields)]
pub struct Layout {
    alive: List<Entity>,
    /// The next id of each free slot that has been used.
    free: List<Entity>,
    /// The slots that have used up their generations.
    retired: List<u32>,
    /// One for each block, so the size of the input bounds every index.
    shapes: List<u32>,
    /// The order in which partly filled blocks are filled.
    open: List<u32>,
}

impl Layout {
    pub fn of(slots: &EntityTable, allocator: &Allocator) -> Self {
        let mut layout = Self { open: List(allocator.open_blocks()), ..Self::default() };
        layout.alive.0.reserve_exact(slots.len());
        layout.alive.0.extend(slots.iter());
        for block in 0..allocator.blocks() {
            layout.shapes.0.push(allocator.shape(block));
            for slot in Slot::each(block, !slots.alive(block)) {
                let generation = slots.id(slot).generation();
                let next = if allocator.free(block) & slot.bit() != 0 {
                    Some(generation)
                } else if allocator.retired(block) & slot.bit() != 0 {
                    None
                } else {
                    // A hook is saving while a command waits to spawn this id. The save has no
                    // commands, and the id has been handed out, so it is saved as dead.
                    generation.checked_add(1)
                };
                match next {
                    Some(NonZeroU32::MIN) => {}
                    Some(next) => layout.free.0.push(Entity::new(slots.id(slot).index(), next)),
                    None => layout.retired.0.push(slots.id(slot).index()),
                }
            }
        }
        layout
    }

    /// Fills the tables of a new world.
    pub fn restore(self, slots: &mut EntityTable, allocator: &mut Allocator) -> Result<(), String> {
        let blocks = self.shapes.0.len();
        if blocks > MAX_BLOCKS {
            return Err(format!("{blocks} blocks are more than a world can have"));
        }
        if self.shapes.0.iter().collect::<BTreeSet<_>>().len() > MAX_SHAPES {
            return Err(format!("the blocks have more than {MAX_SHAPES} different shapes"));
        }
        let mut masks = vec![Masks::default(); blocks];
        for (id, status) in self.listed() {
            let Some(masks) = masks.get_mut(id.index() as usize / BLOCK) else {
                let slots = blocks * BLOCK;
                return Err(format!("{} is beyond the save's {slots} slots", status.name(id)));
            };
            masks.add(id, status)?;
        }

        slots.grow(blocks);
        self.listed().for_each(|(id, _)| slots.restore_generation(id));
        for (block, (masks, &shape)) in masks.iter().zip(&self.shapes.0).enumerate() {
            let alive = masks.of(Status::Alive);
            slots.activate_many(block, alive, alive.count_ones() as usize);
            allocator.restore_block(alive, masks.of(Status::Retired), shape);
        }
        self.reopen(allocator)
    }

    fn listed(&self) -> impl Iterator<Item = (Entity, Status)> {
        let last_id = |&slot: &u32| Entity::new(slot, NonZeroU32::MAX);
        let alive = self.alive.0.iter().map(|&id| (id, Status::Alive));
        let free = self.free.0.iter().map(|&id| (id, Status::Free));
        alive.chain(free).chain(self.retired.0.iter().map(last_id).map(|id| (id, Status::Retired)))
    }

    /// The slots decide which blocks are open, and `open` only their order. Those that it leaves
    /// out come last.
    fn reopen(&self, allocator: &mut Allocator) -> Result<(), String> {
        let mut ordered = BitSet::EMPTY;
        let open = self.open.0.iter().map(|&block| block as usize);
        for block in open.clone() {
            if block >= allocator.blocks() {
                return Err(format!("the open block {block} does not exist"));
            }
            if !ordered.insert(block) {
                return Err(format!("the open block {block} is listed twice"));
            }
        }
        let others = (0..allocator.blocks()).filter(|&block| !ordered.contains(block));
        open.chain(others).rev().for_each(|block| allocator.reopen(block));
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Alive,
    Free,
    Retired,
}

impl Status {
    const ALL: [Self; 3] = [Self::Alive, Self::Free, Self::Retired];

    fn word(self) -> &'static str {
        ["alive", "free", "retired"][self as usize]
    }

    /// An id as the save has it.
    fn name(self, id: Entity) -> String {
        if self == Self::Retired { format!("slot {}", id.index()) } else { format!("entity {id}") }
    }
}

/// The slots of one block that are listed with each status.
#[derive(Clone, Default)]
struct Masks([u64; 3]);

impl Masks {
    fn of(&self, status: Status) -> u64 {
        self.0[status as usize]
    }

    fn add(&mut self, id: Entity, status: Status) -> Result<(), String> {
        let lane = bit(id.index() as usize);
        let Some(earlier) = Status::ALL.into_iter().find(|&s| self.of(s) & lane != 0) else {
            self.0[status as usize] |= lane;
            return Ok(());
        };
        let (name, earlier_word, word) = (status.name(id), earlier.word(), status.word());
        Err(if earlier == status {
            format!("{name} is listed as {word}, and its slot is listed twice")
        } else {
            format!("{name} is listed as both {earlier_word} and {word}")
        })
    }
}
