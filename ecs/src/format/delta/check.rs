//! What a delta that has been read must agree with in itself. Whether it suits a world is checked when
//! it is applied.

use crate::entity::Entity;
use crate::patch::delta::{ColumnChanges, Summary};
use crate::raw::Schema;
use crate::raw::rivals;
use crate::schema::{LinkKind, UNSAID_HOOKS};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

impl Summary {
    pub(super) fn sort_and_check<W: Schema>(&mut self) -> Result<(), String> {
        self.spawned.sort_unstable();
        self.despawned.sort_unstable();
        // Ids with this index stand for no entity, and must not come to stand for one.
        if let Some(id) = self.spawned.last().filter(|id| id.index() == Entity::PLACEHOLDER.index())
        {
            return Err(format!("entity {id} is spawned, but no entity can have that index"));
        }
        self.columns.sort_by_key(|changes| changes.column);
        each_once(self.spawned.iter().chain(&self.despawned), "spawned and despawned")?;
        each_once(self.disabled.iter().chain(&self.enabled), "disabled and enabled")?;
        self.disabled.iter().chain(&self.enabled).try_for_each(|&id| self.survives(id))?;
        self.columns.iter().try_for_each(|changes| {
            let name = W::ENTRIES[changes.column].name;
            if W::ENTRIES[changes.column].behaviour.has_unsaid_hooks() {
                return Err(format!("`{name}` {UNSAID_HOOKS}"));
            }
            self.check_column::<W>(changes).map_err(|why| format!("component `{name}`: {why}"))
        })
    }

    fn check_column<W: Schema>(&self, changes: &ColumnChanges) -> Result<(), String> {
        each_once(changes.changed.iter().chain(&changes.removed), "changed and removed")?;
        changes.changed.iter().try_for_each(|&id| self.survives(id))?;
        for rival in rivals::<W>(changes.column).filter_map(|rival| self.column(rival)) {
            let list = format!(
                "inserts of it and of `{}`, which it excludes",
                W::ENTRIES[rival.column].name
            );
            if rival.column < changes.column {
                each_once(changes.changed.iter().chain(&rival.changed), &list)?;
            }
        }
        let kind = W::ENTRIES[changes.column].behaviour.links;
        if kind != Some(LinkKind::Targets) {
            let moved = Vec::from_iter(changes.edits.iter().map(|edit| edit.subject()));
            each_once(moved.iter(), "entities that its links move")?;
        }
        changes.edits.iter().try_for_each(|edit| {
            if Some(edit.kind()) != kind {
                return Err(format!("`{edit:?}` is for another kind of component"));
            }
            edit.try_map(|id| self.survives(id).map(|()| id)).map(drop)
        })
    }

    fn survives(&self, id: Entity) -> Result<(), String> {
        match self.despawned.binary_search(&id) {
            Ok(_) => Err(format!("entity {id} is changed, and also despawned")),
            Err(_) => Ok(()),
        }
    }
}

fn each_once<'a>(mut ids: impl Iterator<Item = &'a Entity>, lists: &str) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    let repeat = ids.find(|&id| !seen.insert(id));
    repeat.map_or(Ok(()), |id| Err(format!("entity {id} comes twice among the {lists}")))
}
