//! Copying the links among some entities.

use super::{Relation, RelationRef};
use crate::entity::{Entity, IdList};
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, state};
use crate::schema::{LinkEdit, LinkKind, LinkTable};
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Relation<M>>, M: 'static>() -> LinkTable<W> {
    LinkTable {
        between: super::delta::between::<W, M>,
        among: |world, ids| RelationRef::<M>::new(state(world)).among(ids),
        to_outside: |world, copied, twins| {
            RelationRef::<M>::new(state(world)).to_outside(copied, twins)
        },
        allows: |_, _| true,
        insert: insert_unlinked::<W, Relation<M>>,
        apply: super::delta::apply::<W, M>,
        copy_column: copy_column::<W, Relation<M>>,
    }
}

impl<M: 'static> RelationRef<'_, M> {
    fn among(self, ids: &IdList) -> Vec<LinkEdit> {
        let (mut edits, all) = (Vec::new(), ids.as_slice());
        for &source in all {
            if self.targets(source).len() <= all.len() {
                let targets = self.targets(source).filter(|&target| ids.row(target).is_some());
                edits.extend(LinkEdit::making(LinkKind::Targets, source, targets));
                continue;
            }
            // A hub has more targets than there are entities to copy, so those are looked for.
            let mut found = Vec::from_iter(
                all.iter().filter_map(|&target| Some((self.rank(source, target)?, target))),
            );
            found.sort_unstable();
            edits.extend(LinkEdit::making(
                LinkKind::Targets,
                source,
                found.into_iter().map(|(_, target)| target),
            ));
        }
        edits
    }

    /// A twin has its links to the other twins already. They are made anew, each in its place among those to
    /// the outside.
    fn to_outside(self, copied: &IdList, twins: &[Entity]) -> Vec<LinkEdit> {
        let mut edits = Vec::new();
        for (&original, &source) in copied.as_slice().iter().zip(twins) {
            edits.extend(self.targets(source).map(|target| LinkEdit::Unlink { source, target }));
            let targets = self
                .targets(original)
                .map(|to| copied.row(to).map_or(to, |row| twins[row as usize]));
            edits.extend(LinkEdit::making(LinkKind::Targets, source, targets));
        }
        edits
    }
}
