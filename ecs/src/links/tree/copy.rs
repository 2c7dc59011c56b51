//! Copying a part of a tree.

use super::{Tree, TreeRef};
use crate::entity::IdList;
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, state};
use crate::schema::{LinkEdit, LinkKind, LinkTable};
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Tree<M>>, M: 'static>() -> LinkTable<W> {
    LinkTable {
        between: super::delta::between::<W, M>,
        among: |world, ids| TreeRef::<M>::new(state(world)).among(ids),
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
        edits.extend(ids.as_slice().iter().filter_map(|&child| {
            let parent = self.parent(child).filter(|&parent| ids.row(parent).is_none())?;
            Some(LinkEdit::Attach { child, parent, after: Some(child) })
        }));
        edits
    }
}
