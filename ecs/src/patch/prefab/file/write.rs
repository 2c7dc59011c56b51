use super::{ENTITY, PREFAB, VERSION, unnamed};
use crate::entity::Entity;
use crate::format::Persistent;
use crate::format::{Named, Serde, Stored, StoredVisitor};
use crate::patch::prefab::{Cell, Prefab, by_row};
use crate::raw::{HasComponent, Lists, Schema};
use crate::schema::Component;
use crate::world::link_table;
use alloc::vec::Vec;
use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

impl<W: Persistent> Serialize for Prefab<W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut prefab = to.serialize_struct(PREFAB.name, PREFAB.fields.len())?;
        prefab.serialize_field("version", &VERSION)?;
        prefab.serialize_field("entities", &Entities(self))?;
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
            components: Components { values: &prefab.values, cells },
            links,
            disabled: prefab.outline.disabled.binary_search(&(row as u32)).is_ok(),
        }))
    }
}

/// The fields of one entity that hold links, in the order of `LinkKind`.
type LinkFields = [Named<Vec<Entity>>; 3];

/// An entity that is listed by another has the component by that, and need not say so itself.
fn written_links<W: Persistent>(prefab: &Prefab<W>) -> Vec<LinkFields> {
    let mut fields: Vec<LinkFields> =
        prefab.entities().iter().map(|_| Default::default()).collect();
    for links in prefab.lasting_links() {
        let kind = link_table::<W>(links.column).expect("a component that links").kind;
        let mut listed = alloc::vec![false; prefab.len()];
        links.pairs.iter().for_each(|&(_, to)| listed[to as usize] = true);
        for &row in &links.rows {
            let targets =
                Vec::from_iter(links.targets(row).map(|to| prefab.entities()[to as usize]));
            if !targets.is_empty() || !listed[row as usize] {
                let field = &mut fields[row as usize][kind as usize];
                field.0.push((W::ENTRIES[links.column].name.into(), targets));
            }
        }
    }
    fields
}

struct Written<'a, W: Schema> {
    id: Entity,
    row: u32,
    components: Components<'a, W>,
    links: &'a LinkFields,
    disabled: bool,
}

impl<W: Persistent> Serialize for Written<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // A text leaves out what says nothing. A format without names for fields could not.
        let all = !to.is_human_readable();
        let [children, groups, targets] = self.links;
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
                "components" => entity.serialize_field(name, &self.components),
                "children" => entity.serialize_field(name, children),
                "groups" => entity.serialize_field(name, groups),
                "targets" => entity.serialize_field(name, targets),
                _ => entity.serialize_field(name, &self.disabled),
            }?;
        }
        entity.end()
    }
}

struct Components<'a, W: Schema> {
    values: &'a Lists<W>,
    cells: &'a [Cell],
}

impl<W: Persistent> Serialize for Components<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(self.cells.len()))?;
        for &Cell { column, place, .. } in self.cells {
            map.serialize_key(W::ENTRIES[column].name)?;
            W::EntryList::visit(column, Value { values: self.values, place, map: &mut map })?;
        }
        map.end()
    }
}

/// Writes one component as the next value of a map.
struct Value<'a, W: Schema, M> {
    values: &'a Lists<W>,
    place: usize,
    map: &'a mut M,
}

impl<W: Schema, M: SerializeMap> StoredVisitor<W> for Value<'_, W, M> {
    type Output = Result<(), M::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        self.map.serialize_value(&self.values.get::<T>().1[self.place])
    }
}
