use super::{ENTITY, PREFAB, VERSION, unnamed};
use crate::entity::Entity;
use crate::format::codec::{Named, NamedMap, Persistent, WriteValue, each_in, write_forms};
use crate::patch::Lists;
use crate::patch::prefab::{Cell, Links, Prefab, by_row};
use crate::raw::Schema;
use crate::schema::{LinkEdit, LinkKind};
use alloc::vec;
use alloc::vec::Vec;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

impl<W: Persistent> Serialize for Prefab<W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // A text leaves out what says nothing. A format without names for fields could not.
        let is_text = to.is_human_readable();
        let unlisted = || {
            let all = self
                .lasting_links()
                .map(|links| (W::ENTRIES[links.column].name, split(self, links).1));
            all.filter(|(_, edits)| !edits.is_empty())
        };
        let [has_copied, has_links] =
            [self.structure.copied, unlisted().next().is_some()].map(|given| given || !is_text);
        let len = 2 + usize::from(has_copied) + usize::from(has_links) + usize::from(!is_text);
        let mut prefab = to.serialize_struct(PREFAB.name, len)?;
        prefab.serialize_field("version", &VERSION)?;
        prefab.serialize_field("entities", &Entities(self))?;
        if has_copied {
            prefab.serialize_field("copied", &self.structure.copied)?;
        } else {
            prefab.skip_field("copied")?;
        }
        if has_links {
            prefab.serialize_field("links", &NamedMap(unlisted))?;
        } else {
            prefab.skip_field("links")?;
        }
        write_forms(&mut prefab, is_text, &|visit| {
            self.values.lasting().for_each(|listed| each_in(&listed.values, visit))
        })?;
        prefab.end()
    }
}

struct Entities<'a, W: Schema>(&'a Prefab<W>);

impl<W: Persistent> Serialize for Entities<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let prefab = self.0;
        let mut cells = prefab.cells();
        cells.retain(|cell| {
            let info = &W::ENTRIES[cell.column];
            !info.transient && !info.behaviour.is_link()
        });
        let links = written_links(prefab);
        let rows = by_row(&cells, prefab.len()).zip(&links).enumerate();
        to.collect_seq(rows.map(|(row, (cells, links))| Written {
            id: prefab.entities()[row],
            row: row as u32,
            values: &prefab.values,
            cells,
            links,
            disabled: prefab.structure.disabled.binary_search(&(row as u32)).is_ok(),
        }))
    }
}

/// Divides a component's edits into those that the entities list, and the rest: from the first that leads outside,
/// or that would come out of its turn if each source listed its targets.
fn split<'a, W: Schema>(prefab: &Prefab<W>, links: &'a Links) -> (&'a [LinkEdit], &'a [LinkEdit]) {
    let (ids, mut last) = (&prefab.structure.ids, 0);
    let can_be_listed = |edit: &&LinkEdit| {
        let rows = edit.made().and_then(|(from, to)| ids.row(from).zip(ids.row(to)));
        rows.is_some_and(|(from, _)| {
            edit.kind() != LinkKind::Targets || core::mem::replace(&mut last, from) <= from
        })
    };
    links.edits.split_at(links.edits.iter().take_while(can_be_listed).count())
}

/// The fields of one entity that hold links, in the order of `LinkKind`.
type LinkFields = [Named<Vec<Entity>>; 3];

/// An entity that is listed by another has the component by that, and need not say so itself.
fn written_links<W: Persistent>(prefab: &Prefab<W>) -> Vec<LinkFields> {
    let mut fields: Vec<LinkFields> =
        prefab.entities().iter().map(|_| Default::default()).collect();
    for links in prefab.lasting_links() {
        let info = &W::ENTRIES[links.column];
        let kind = info.behaviour.links.expect("a component that links");
        let row = |id| {
            prefab.structure.ids.row(id).expect("a link is between entities of the prefab") as usize
        };
        let (mut targets, mut listed) = (vec![Vec::new(); prefab.len()], vec![false; prefab.len()]);
        for (from, to) in split(prefab, links).0.iter().filter_map(|edit| edit.made()) {
            targets[row(from)].push(to);
            listed[row(to)] = true;
        }
        for row in links.rows.iter().map(|&row| row as usize) {
            if !targets[row].is_empty() || !listed[row] {
                fields[row][kind as usize]
                    .0
                    .push((info.name.into(), core::mem::take(&mut targets[row])));
            }
        }
    }
    fields
}

struct Written<'a, W: Schema> {
    id: Entity,
    row: u32,
    values: &'a Lists<W>,
    cells: &'a [Cell],
    links: &'a LinkFields,
    disabled: bool,
}

impl<W: Persistent> Serialize for Written<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let all = !to.is_human_readable();
        let [children, groups, targets] = self.links;
        let component = |&Cell { column, place, .. }| {
            let list = self.values.get(column).expect("a cell has a value");
            (W::ENTRIES[column].name, WriteValue(list.get(place)))
        };
        let given = [
            all || self.id != unnamed(self.row),
            true,
            all || !children.0.is_empty(),
            all || !groups.0.is_empty(),
            all || !targets.0.is_empty(),
            all || self.disabled,
        ];
        let mut entity = to.serialize_struct(ENTITY.name, given.iter().filter(|&&g| g).count())?;
        for (&name, given) in ENTITY.fields.iter().zip(given) {
            match name {
                _ if !given => entity.skip_field(name),
                "id" => entity.serialize_field(name, &self.id),
                "components" => {
                    entity.serialize_field(name, &NamedMap(|| self.cells.iter().map(component)))
                }
                "children" => entity.serialize_field(name, children),
                "groups" => entity.serialize_field(name, groups),
                "targets" => entity.serialize_field(name, targets),
                _ => entity.serialize_field(name, &self.disabled),
            }?;
        }
        entity.end()
    }
}
