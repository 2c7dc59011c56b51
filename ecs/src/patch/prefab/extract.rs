//! From a world to a prefab.

use super::visitors::{CopyOut, MoveOut};
use super::{Cloneable, Links, Movable, Prefab};
use crate::entity::{Entity, IdList};
use crate::raw::{Lists, Schema, WorldState};
use crate::schema::LinkKind;
use crate::world::{AllComponents, HasLinks, LastingComponents, link_table};
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

impl<W: Schema> WorldState<W> {
    pub(crate) fn extract(&self, roots: &mut dyn Iterator<Item = Entity>) -> Prefab<W>
    where
        W: Cloneable,
    {
        let ids = self.with_dependants(roots, |column| {
            !W::ENTRIES[column].transient
                && link_table::<W>(column).is_some_and(|table| table.kind == LinkKind::Children)
        });
        let mut columns = self.rows_by_column(&ids);
        columns.retain(|&column, _| !W::ENTRIES[column].transient);
        let (links, mut values) = (self.take_links(&ids, &mut columns), Lists::EMPTY);
        for (column, rows) in columns {
            let copy = CopyOut { state: self, ids: ids.as_slice(), rows: &rows, to: &mut values };
            LastingComponents::visit_one::<W>(column, copy);
        }
        let disabled = self.disabled_rows(&ids);
        Prefab::new(Arc::new(ids), disabled, links, values)
    }

    pub(crate) fn move_out(&mut self, roots: &mut dyn Iterator<Item = Entity>) -> Prefab<W>
    where
        W: Movable,
    {
        let mut ids = self.with_dependants(roots, |_| true);
        let links = self.take_links(&ids, &mut self.rows_by_column(&ids));
        let disabled = self.disabled_rows(&ids);
        let (mut values, mut columns) = (Lists::EMPTY, Vec::new());
        self.run_then_flush(|state| {
            for row in 0..ids.as_slice().len() {
                state.despawn_salvaging(ids.as_slice()[row], |state, entity, slot| {
                    // A hook may have given some entity a dependant that it did not have at first.
                    let row = ids.add(entity);
                    columns.extend(state.columns_of(slot));
                    for column in columns.drain(..).filter(|&c| !W::ENTRIES[c].behaviour.is_link())
                    {
                        let take = MoveOut { state, slot, row, to: &mut values };
                        AllComponents::visit_one::<W>(column, take);
                    }
                });
            }
        });
        Prefab::new(Arc::new(ids), disabled, links, values)
    }

    fn disabled_rows(&self, ids: &IdList) -> Vec<u32> {
        let is_disabled = |id| self.entities.find(id).is_some_and(|s| self.entities.is_disabled(s));
        let rows = ids.as_slice().iter().zip(0..);
        rows.filter_map(|(&id, row)| is_disabled(id).then_some(row)).collect()
    }

    /// For each component that any of these living entities has, the rows of those that do.
    fn rows_by_column(&self, ids: &IdList) -> BTreeMap<usize, Vec<u32>> {
        let mut columns = BTreeMap::<_, Vec<_>>::new();
        for (&entity, row) in ids.as_slice().iter().zip(0..) {
            let slot = self.entities.slot(entity).expect("only the living are gathered");
            self.columns_of(slot).for_each(|column| columns.entry(column).or_default().push(row));
        }
        columns
    }

    /// Takes the components that are links out of `columns`, and notes the links among the entities.
    fn take_links(&self, ids: &IdList, columns: &mut BTreeMap<usize, Vec<u32>>) -> Vec<Links>
    where
        W: HasLinks,
    {
        let mut links = Vec::new();
        columns.retain(|&column, rows| {
            let Some(table) = link_table::<W>(column) else { return true };
            links.push(Links { column, rows: rows.clone(), pairs: (table.record)(self, ids) });
            false
        });
        links
    }
}
