//! The check for cycles in parents that come from outside: a save, a prefab or a delta.

use crate::entity::{Entity, IdList};
use core::iter::successors;

/// An entity that is below itself, if a walk upwards from any of `starts` comes to one. It passes each
/// entity once.
pub fn find_cycle(
    starts: &mut dyn Iterator<Item = Entity>,
    parent: &dyn Fn(Entity) -> Option<Entity>,
) -> Option<Entity> {
    let mut passed = IdList::default();
    for start in starts {
        // A walk ends at a root, at the path of an earlier walk or, in a cycle, at its own.
        let earlier = passed.as_slice().len();
        for (entity, next_row) in successors(Some(start), |&entity| parent(entity)).zip(earlier..) {
            match passed.add(entity) as usize {
                row if row < earlier => break,
                row if row < next_row => return Some(entity),
                _ => {}
            }
        }
    }
    None
}
