//! From a world to a prefab.

use super::{Links, Prefab};
use crate::entity::{Entity, IdList};
use crate::patch::Lists;
use crate::raw::WorldState;
use crate::schema::Cause;
use crate::snapshot::{Cloneable, cloner_at};
use crate::world::Movable;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

impl<W: Movable> WorldState<W> {
    pub(crate) fn extract(&self, roots: &mut dyn Iterator<Item = Entity>) -> Prefab<W>
    where
        W: Cloneable,
    {
        let ids = self.with_dependants(roots, |column| !W::ENTRIES[column].transient);
        let mut columns = self.rows_by_column(&ids);
        columns.retain(|&column, _| !W::ENTRIES[column].transient);
        let (links, mut values) = (self.take_links(&ids, &mut columns), Lists::EMPTY);
        for (column, rows) in columns {
            let list = values.open(column);
            for &row in &rows {
                let value = self
                    .entities
                    .find(ids.as_slice()[row as usize])
                    .and_then(|slot| self.store.value(column, slot));
                list.values.push_clone(value.expect("the entity has it"), cloner_at(column));
            }
            list.rows = rows;
        }
        let disabled = self.disabled_rows(&ids);
        Prefab::new(Arc::new(ids), disabled, links, values, true)
    }

    pub(crate) fn move_out(&mut self, roots: &mut dyn Iterator<Item = Entity>) -> Prefab<W> {
        let mut ids = self.with_dependants(roots, |_| true);
        let links = self.take_links(&ids, &mut self.rows_by_column(&ids));
        let disabled = self.disabled_rows(&ids);
        let (mut values, mut columns) = (Lists::EMPTY, Vec::new());
        self.run_then_flush(|state| {
            for row in 0..ids.as_slice().len() {
                state.despawn_salvaging(ids.as_slice()[row], Cause::Move, |state, entity, slot| {
                    // A hook may have given some entity a dependant that it did not have at first.
                    let row = ids.add(entity);
                    columns.extend(state.columns_of(slot));
                    for column in columns.drain(..).filter(|&c| !W::ENTRIES[c].behaviour.is_link())
                    {
                        let list = values.open(column);
                        state.store.move_out(&mut list.values, slot, &state.entities);
                        list.rows.push(row);
                    }
                });
            }
        });
        Prefab::new(Arc::new(ids), disabled, links, values, true)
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

    /// Takes the components that are links out of `columns`, and notes the links of the entities.
    fn take_links(&self, ids: &IdList, columns: &mut BTreeMap<usize, Vec<u32>>) -> Vec<Links> {
        let mut links = Vec::new();
        columns.retain(|&column, rows| {
            let Some(table) = Self::link_table(column) else { return true };
            links.push(Links {
                column,
                rows: rows.clone(),
                edits: (table.among)(self.as_world(), ids),
            });
            false
        });
        links
    }
}
