//! Copying the links among some entities.

use super::{Relation, RelationMut, RelationRef};
use crate::entity::{Entity, IdList};
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, WorldState};
use crate::schema::{LinkKind, LinkTable};
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Relation<M>>, M: 'static>() -> LinkTable<WorldState<W>> {
    LinkTable {
        kind: LinkKind::Targets,
        record: |state, ids| RelationRef::<M>::new(state).record(ids),
        insert: insert_unlinked::<W, Relation<M>>,
        link: link::<W, M>,
        link_outside: link_outside::<W, M>,
        compare: super::delta::compare::<W, M>,
        allows: |_, _| true,
        relink: super::delta::relink::<W, M>,
        copy_column: copy_column::<W, Relation<M>>,
    }
}

fn link<W: HasComponent<Relation<M>>, M: 'static>(
    state: &mut WorldState<W>,
    from: Entity,
    to: Entity,
) {
    RelationMut::<M>::new(state).link(from, to).expect("both are alive");
}

/// The twin has its links to the other twins already. They are made anew, each in its place among
/// those to the outside.
fn link_outside<W: HasComponent<Relation<M>>, M: 'static>(
    state: &mut WorldState<W>,
    original: Entity,
    twin: Entity,
    copied: &IdList,
) {
    let links = RelationRef::<M>::new(state);
    let mut twins = links.targets(twin);
    let for_twin =
        move |target| if copied.row(target).is_some() { twins.next() } else { Some(target) };
    let targets = Vec::from_iter(links.targets(original).filter_map(for_twin));
    for target in targets {
        RelationMut::<M>::new(state).unlink(twin, target);
        link::<W, M>(state, twin, target);
    }
}

impl<M: 'static> RelationRef<'_, M> {
    fn record(self, ids: &IdList) -> Vec<(u32, u32)> {
        let (mut pairs, all) = (Vec::new(), || ids.as_slice().iter().copied().zip(0..));
        for (source, row) in all() {
            if self.targets(source).len() <= ids.as_slice().len() {
                pairs.extend(self.targets(source).filter_map(|to| Some((row, ids.row(to)?))));
                continue;
            }
            // A hub has more targets than there are entities to copy, so those are looked for.
            let found = all().filter_map(|(target, to)| Some((self.rank(source, target)?, to)));
            let mut found = Vec::from_iter(found);
            found.sort_unstable();
            pairs.extend(found.into_iter().map(|(_, to)| (row, to)));
        }
        pairs
    }
}
