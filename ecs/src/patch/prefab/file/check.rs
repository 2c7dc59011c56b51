//! From what has been read of a file to a prefab, which can then be instantiated without fail.

use super::unnamed;
use crate::entity::{Entity, IdList};
use crate::patch::prefab::{Links, Prefab};
use crate::raw::{Lists, Schema};
use crate::schema::LinkKind;
use crate::world::{HasLinks, link_table};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

pub struct Draft<W: Schema> {
    /// By row.
    pub ids: Vec<Option<Entity>>,
    pub disabled: Vec<u32>,
    pub values: Lists<W>,
    /// For each column of links, the rows that list it, each with the ids that it lists.
    pub links: BTreeMap<usize, Vec<(u32, Vec<Entity>)>>,
}

/// An entity as an error names it: by its place in the file, and by its id if it has one.
pub struct Label(u32, Option<Entity>);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity number {}", u64::from(self.0) + 1)?;
        self.1.filter(|&id| id != unnamed(self.0)).map_or(Ok(()), |id| write!(f, " ({id})"))
    }
}

impl<W: HasLinks> Draft<W> {
    pub fn new() -> Self {
        Self { ids: Vec::new(), disabled: Vec::new(), values: Lists::EMPTY, links: BTreeMap::new() }
    }

    pub fn last_row(&self) -> u32 {
        self.ids.len() as u32 - 1
    }

    pub fn label(&self, row: u32) -> Label {
        Label(row, self.ids[row as usize])
    }

    pub fn finish(self) -> Result<Prefab<W>, String> {
        let mut ids = IdList::default();
        for (id, row) in self.ids.iter().zip(0..) {
            let (id, label) = (id.unwrap_or(unnamed(row)), self.label(row));
            if id.index() == Entity::PLACEHOLDER.index() {
                return Err(format!("{label}: that index is kept for dead ids; use a lower one"));
            }
            let first = ids.add(id);
            if first != row {
                return Err(format!("{label} has the same id as {}", self.label(first)));
            }
        }
        let links = self.links.iter().map(|(&column, lists)| {
            self.links(column, lists, &ids).map_err(|(row, why)| {
                format!("`{}` of {}: {why}", W::ENTRIES[column].name, self.label(row))
            })
        });
        let links = links.collect::<Result<_, _>>()?;
        Ok(Prefab::new(Arc::new(ids), self.disabled, links, self.values))
    }

    /// An error comes with the row to blame.
    fn links(
        &self,
        column: usize,
        lists: &[(u32, Vec<Entity>)],
        ids: &IdList,
    ) -> Result<Links, (u32, String)> {
        let mut links = Links { column, rows: Vec::new(), pairs: Vec::new() };
        for &(row, ref targets) in lists {
            if targets.len() > 1 && W::ENTRIES[column].rules.one_target {
                return Err((row, "it has several targets, and may have only one".into()));
            }
            links.rows.push(row);
            for &id in targets {
                let missing = || (row, format!("it lists {id}, and no entity has that id"));
                let target = ids.row(id).ok_or_else(missing)?;
                links.rows.push(target);
                links.pairs.push((row, target));
            }
        }
        links.rows.sort_unstable();
        links.rows.dedup();
        if link_table::<W>(column).is_some_and(|table| table.kind == LinkKind::Children) {
            self.check_forest(&links.pairs)?;
        }
        Ok(links)
    }

    fn check_forest(&self, pairs: &[(u32, u32)]) -> Result<(), (u32, String)> {
        let mut parents = vec![None; self.ids.len()];
        for &(parent, child) in pairs {
            if let Some(other) = parents[child as usize].replace(parent) {
                let (child, other) = (self.label(child), self.label(other));
                return Err((parent, format!("{child} is already a child of {other}")));
            }
        }
        // Each walk upwards marks its path with the row that it began at. It ends at a root, at the
        // path of an earlier walk or, in a cycle, at its own.
        let mut marks = vec![None; self.ids.len()];
        for &(_, start) in pairs {
            let mut next = Some(start);
            while let Some(row) = next {
                match marks[row as usize].replace(start) {
                    Some(mark) if mark == start => {
                        return Err((row, "it is below itself, in a cycle".into()));
                    }
                    Some(_) => break,
                    None => next = parents[row as usize],
                }
            }
        }
        Ok(())
    }
}
