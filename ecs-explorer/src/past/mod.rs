//! Recorded frames, and what can be learnt from them.

mod desync;
mod file;
mod owned;
mod recording;

pub use desync::{Desync, Search, desync};
pub use file::MOST_FILE_BYTES;
pub use owned::Owned;
pub use recording::{Frame, Recording};

use crate::values::{Change, changes, entry_of};
use ecs::reflect::Reflect;
use ecs::{Difference, Entity};

/// The component or the resource that a difference is in, if it is in one.
pub fn subject(difference: &Difference) -> Option<(Option<Entity>, &'static str)> {
    match *difference {
        Difference::Component { entity, name } => Some((Some(entity), name)),
        Difference::Resource(name) => Some((None, name)),
        _ => None,
    }
}

/// The first fields of that value which differ between two worlds. There are none if serde does not show them.
pub fn fields<W: Reflect>(worlds: [&W; 2], difference: &Difference, limit: usize) -> Vec<Change> {
    let Some((entity, name)) = subject(difference) else { return Vec::new() };
    let [a, b] =
        worlds.map(|world| entry_of(entity, name).and_then(|entry| entry.get(world, entity)).ok());
    changes(a.as_ref(), b.as_ref(), limit)
}
