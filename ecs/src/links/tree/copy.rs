//! Copying a part of a tree.

use super::{Tree, TreeMut, TreeRef};
use crate::entity::{Entity, IdList};
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, WorldState};
use crate::schema::{LinkKind, LinkTable};
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Tree<M>>, M: 'static>() -> LinkTable<WorldState<W>> {
    LinkTable {
        kind: LinkKind::Children,
        record: |state, ids| TreeRef::<M>::new(state).record(ids),
        insert: insert_unlinked::<W, Tree<M>>,
        link: |state, parent, child| {
            TreeMut::<M>::new(state).append(parent, child).expect("a prefab has no cycle");
        },
        link_outside: |state, original, twin, ids| {
            TreeMut::<M>::new(state).put_beside(original, twin, ids);
        },
        compare: super::delta::compare::<W, M>,
        allows: super::delta::allows::<W, M>,
        relink: super::delta::relink::<W, M>,
        copy_column: copy_column::<W, Tree<M>>,
    }
}

impl<M: 'static> TreeRef<'_, M> {
    fn record(self, ids: &IdList) -> Vec<(u32, u32)> {
        let mut pairs = Vec::new();
        for (&parent, row) in ids.as_slice().iter().zip(0..) {
            pairs.extend(self.children(parent).filter_map(|child| Some((row, ids.row(child)?))));
        }
        pairs
    }
}

impl<M: 'static> TreeMut<'_, M> {
    fn put_beside(&mut self, original: Entity, twin: Entity, copied: &IdList) {
        if self.as_read_only().parent(original).is_some_and(|parent| copied.row(parent).is_none()) {
            self.insert_after(original, twin).expect("nothing old is below a twin");
        }
    }
}
