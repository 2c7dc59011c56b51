//! The entities of a world in which nothing has moved, so that each slot's number is its index.

use super::blocks::{self, Blocks, Status};
use super::{Field, List, Streamed};
use crate::entity::{Allocator, Entity, EntityTable, Slot};
use alloc::format;
use alloc::string::String;
use core::num::NonZeroU32;
use serde::{Deserialize, Serialize, Serializer};

type Ids = Field<List<Entity>>;
type Numbers = Field<List<u32>>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Entities", deny_unknown_fields)]
pub struct Fields<A, F, R, S, O> {
    pub alive: A,
    /// The next id of each free slot that has been used.
    pub free: F,
    pub retired: R,
    pub shapes: S,
    pub open: O,
}

pub type Version1 = Fields<Ids, Ids, Numbers, Numbers, Numbers>;

pub fn write<S: Serializer>(
    entities: &EntityTable,
    allocator: &Allocator,
    to: S,
) -> Result<S::Ok, S::Error> {
    let ids = |mask: fn(&Allocator, usize) -> u64| {
        let slots = Slot::each_of((0..allocator.blocks()).map(move |b| (b, mask(allocator, b))));
        slots.map(|slot| entities.id(slot))
    };
    let fields = Fields {
        alive: Streamed(|| entities.iter()),
        free: Streamed(|| ids(Allocator::free).filter(|id| id.generation() != NonZeroU32::MIN)),
        retired: Streamed(|| ids(Allocator::retired).map(Entity::index)),
        shapes: blocks::shapes(allocator),
        open: blocks::open(allocator),
    };
    fields.serialize(to)
}

pub fn restore(
    alive: &[Entity],
    free: &[Entity],
    retired: &[u32],
    blocks: &mut Blocks<'_>,
) -> Result<(), String> {
    let alive = alive.iter().map(|&id| (id, Status::Alive));
    let free = free.iter().map(|&id| (id, Status::Free));
    let retired =
        retired.iter().map(|&index| (Entity::new(index, NonZeroU32::MAX), Status::Retired));
    for (id, status) in alive.chain(free).chain(retired) {
        let name = || match status {
            Status::Retired => format!("slot {}", id.index()),
            _ => format!("entity {id}"),
        };
        let (slot, word) = (Slot::nth(id.index() as usize), status.word());
        if slot.number() >= blocks.slots() {
            return Err(format!("{} is beyond the save's {} slots", name(), blocks.slots()));
        }
        match blocks.status(slot) {
            None => blocks.set(slot, id, status),
            Some(earlier) if earlier == status => {
                return Err(format!(
                    "{} is listed as {word}, and its slot is listed twice",
                    name()
                ));
            }
            Some(earlier) => {
                return Err(format!("{} is listed as both {} and {word}", name(), earlier.word()));
            }
        }
    }
    Ok(())
}
