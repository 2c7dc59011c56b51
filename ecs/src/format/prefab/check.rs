//! From what has been read of a file to a prefab, which can then be instantiated without fail.

use super::{Reading, unnamed};
use crate::entity::{Entity, IdList};
use crate::links::find_cycle;
use crate::patch::prefab::{Links, Prefab};
use crate::raw::Schema;
use crate::schema::{LinkEdit, LinkKind};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};

impl<W: Schema> Reading<W> {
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
        let info = &W::ENTRIES[column];
        let kind = info.behaviour.links.expect("a component that links");
        let mut links = Links { column, rows: Vec::new(), edits: Vec::new() };
        let mut parents = vec![None; if kind == LinkKind::Children { self.ids.len() } else { 0 }];
        for &(row, ref targets) in lists {
            if targets.len() > 1 && info.rules.one_target {
                return Err((row, "it has several targets, and may have only one".into()));
            }
            links.rows.push(row);
            for &id in targets {
                let target = ids
                    .row(id)
                    .ok_or_else(|| (row, format!("it lists {id}, and no entity has that id")))?;
                links.rows.push(target);
                if let Some(other) =
                    parents.get_mut(target as usize).and_then(|parent| parent.replace(row))
                {
                    let (child, other) = (self.label(target), self.label(other));
                    return Err((row, format!("{child} is already a child of {other}")));
                }
            }
            links.edits.extend(LinkEdit::making(
                kind,
                ids.as_slice()[row as usize],
                targets.iter().copied(),
            ));
        }
        links.rows.sort_unstable();
        links.rows.dedup();

        let parent =
            |child| Some(ids.as_slice()[(*parents.get(ids.row(child)? as usize)?)? as usize]);
        match find_cycle(&mut ids.as_slice().iter().copied(), &parent).and_then(|id| ids.row(id)) {
            Some(row) => Err((row, "it is below itself, in a cycle".into())),
            None => Ok(links),
        }
    }
}
