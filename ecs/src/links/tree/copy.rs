//! Copying a part of a tree.

use super::{Tree, TreeRef};
use crate::entity::{Entity, IdList};
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, state};
use crate::schema::{LinkEdit, LinkKind, LinkTable};
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Tree<M>>, M: 'static>() -> LinkTable<W> {
    LinkTable {
        between: super::delta::between::<W, M>,
        among: |world, ids| TreeRef::<M>::new(state(world)).among(ids),
        to_outside: |world, copied, twins| {
            TreeRef::<M>::new(state(world)).to_outside(copied, twins)
        },
        allows: super::delta::allows::<W, M>,
        insert: insert_unlinked::<W, Tree<M>>,
        apply: super::delta::apply::<W, M>,
        copy_column: copy_column::<W, Tree<M>>,
    }
}

impl<M: 'static> TreeRef<'_, M> {
    fn among(self, ids: &IdList) -> Vec<LinkEdit> {
        let mut edits = Vec::new();
        for &parent in ids.as_slice() {
            let children = self.children(parent).filter(|&child| ids.row(child).is_some());
            edits.extend(LinkEdit::making(LinkKind::Children, parent, children));
        }
        edits
    }

    /// A twin whose parent was not copied goes just after its original.
    fn to_outside(self, copied: &IdList, twins: &[Entity]) -> Vec<LinkEdit> {
        let beside = |(&original, &child): (&Entity, &Entity)| {
            let parent = self.parent(original).filter(|&parent| copied.row(parent).is_none())?;
            Some(LinkEdit::Attach { child, parent, after: Some(original) })
        };
        copied.as_slice().iter().zip(twins).filter_map(beside).collect()
    }
}
