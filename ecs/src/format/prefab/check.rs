//! From what has been read of a file to a prefab, which can then be instantiated without fail.

use super::{Reading, unnamed};
use crate::entity::{Entity, IdList};
use crate::format::codec::{Kind, Persistent, each_in};
use crate::links::find_cycle;
use crate::patch::prefab::{Links, Prefab};
use crate::schema::{LinkEdit, LinkKind, UNSAID_HOOKS};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};

impl<W: Persistent> Reading<W> {
    pub fn finish(mut self) -> Result<Prefab<W>, String> {
        let values = &self.values;
        self.reader.check_forms(&|visit| {
            values.iter().for_each(|listed| each_in(&listed.values, visit))
        })?;
        let mut infos = values.iter().map(|listed| &W::ENTRIES[listed.values.entry()]);
        if let Some(info) = infos.find(|info| self.copied && info.behaviour.has_unsaid_hooks()) {
            return Err(format!("`{}` {UNSAID_HOOKS}", info.name));
        }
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
        let mut links: Vec<Links> = links.collect::<Result<_, _>>()?;
        for (name, edits) in &self.edits.0 {
            let Some(column) = self.reader.find::<W>(Kind::Component, name)? else { continue };
            let links = links.iter_mut().find(|links| links.column == column);
            let links = links
                .ok_or_else(|| format!("`{name}` is under `links`, but no entity lists it"))?;
            add_edits::<W>(links, &edits.0, &ids)
                .map_err(|why| format!("`links` of `{name}`: {why}"))?;
        }
        Ok(Prefab::new(Arc::new(ids), self.disabled, links, self.values, self.copied))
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

/// Adds the links that the entities do not list. One that would make a cycle is passed over when it is made.
fn add_edits<W: Persistent>(
    links: &mut Links,
    edits: &[LinkEdit],
    ids: &IdList,
) -> Result<(), String> {
    for &edit in edits {
        if Some(edit.kind()) != W::ENTRIES[links.column].behaviour.links || edit.made().is_none() {
            return Err(format!("`{edit:?}` does not make a link of that kind"));
        }
        let subject = edit.subject();
        ids.row(subject).ok_or_else(|| format!("it links {subject}, and no entity has that id"))?;
        links.edits.push(match edit {
            LinkEdit::Link { source, target, .. } => LinkEdit::Link { source, target, rank: 0 },
            other => other,
        });
    }
    Ok(())
}
