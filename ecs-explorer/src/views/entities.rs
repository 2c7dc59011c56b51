//! Lists of entities: those that pass a filter, and those that one is linked to.

use super::is_component;
use crate::request::{Answer, Filter};
use ecs::reflect::{Entry, Matches, Reflect, Value};
use ecs::{Entity, World};
use serde_json::json;

const ROWS: usize = 100;
const MOST_FILTERS: usize = 64;

/// The components that give an entity its name: those that are called `Name`.
pub struct Names<W>(Vec<Entry<W>>);

impl<W: World + Reflect> Names<W> {
    pub fn new() -> Self {
        let is_name = |entry: &Entry<W>| entry.name().rsplit("::").next() == Some("Name");
        Self(Entry::all().filter(is_name).collect())
    }

    pub fn of(&self, world: &W, entity: Entity) -> Option<String> {
        fn first_text(value: Value) -> Option<String> {
            match value {
                Value::Text(text) | Value::Printed(text) => Some(text),
                value => value.parts().cloned().find_map(first_text),
            }
        }
        self.0.iter().find_map(|entry| first_text(entry.get_at_most(world, Some(entity), 4).ok()?))
    }
}

fn link_entries<W: Reflect>() -> impl Iterator<Item = (Entry<W>, (&'static str, &'static str))> {
    Entry::all().filter_map(|entry| Some((entry, entry.link_ends()?)))
}

fn rows<W: World + Reflect>(
    world: &W,
    entities: impl Iterator<Item = Entity>,
) -> Vec<serde_json::Value> {
    let names = Names::new();
    let row = |id| {
        let components = world
            .entity(id)
            .into_iter()
            .flat_map(|entity| entity.components().map(|(name, _)| name));
        let mut links = link_entries().map(|(entry, _)| entry.links(world, id));
        json!({
            "id": id,
            "name": names.of(world, id).map(|name| String::from_iter(name.chars().take(200))),
            "components": Vec::from_iter(components),
            "disabled": world.is_disabled(id),
            "isLinked": links.any(|links| links.incoming.chain(links.outgoing).next().is_some()),
        })
    };
    entities.take(ROWS).map(row).collect()
}

pub fn list<W: World + Reflect>(world: &W, filter: &Filter) -> Answer {
    if filter.with.len() + filter.without.len() > MOST_FILTERS {
        return Err(format!("a filter can have {MOST_FILTERS} components").into());
    }
    let find = |names: &[String]| {
        names.iter().map(|name| Entry::component(name)).collect::<Result<Vec<_>, _>>()
    };
    let (with, without) = (find(&filter.with)?, find(&filter.without)?);
    let narrowed = |more: Entry<W>| Matches::new(world, &[&with[..], &[more]].concat(), &without);
    let components =
        world.entries().zip(Entry::all()).filter(|(report, _)| is_component(report.kind));
    let counts = Vec::from_iter(
        components.map(|(report, entry)| json!([report.name, narrowed(entry).count()])),
    );

    let (matches, text) = (Matches::new(world, &with, &without), filter.text.trim().to_lowercase());
    let (total, rows) = if text.is_empty() && !filter.roots {
        (matches.clone().count(), rows(world, matches.skip(filter.skip)))
    } else {
        let (names, id, index) =
            (Names::new(), text.parse::<Entity>().ok(), text.parse::<u32>().ok());
        let trees =
            Vec::from_iter(link_entries().filter(|(_, ends)| filter.roots && ends.0 == "parent"));
        let found = Vec::from_iter(matches.filter(|&entity| {
            let is_named =
                || names.of(world, entity).is_some_and(|name| name.to_lowercase().contains(&text));
            (text.is_empty() || id == Some(entity) || index == Some(entity.index()) || is_named())
                && trees.iter().all(|(tree, _)| tree.links(world, entity).incoming.next().is_none())
        }));
        (found.len(), rows(world, found.into_iter().skip(filter.skip)))
    };
    Ok(json!({ "total": total, "rows": rows, "counts": counts, "pageSize": ROWS }))
}

/// Each end of each kind of link at which the entity has others.
pub fn links<W: World + Reflect>(world: &W, id: Entity, skip: usize) -> serde_json::Value {
    let mut ends = Vec::new();
    for (entry, (incoming, outgoing)) in link_entries() {
        let links = entry.links(world, id);
        for (end, others) in [(incoming, links.incoming), (outgoing, links.outgoing)] {
            let others = Vec::from_iter(others);
            // An end that has no more than a page stays in view while another is paged through.
            let skip = if others.len() > skip { skip } else { 0 };
            if !others.is_empty() {
                let rows = rows(world, others[skip..].iter().copied());
                ends.push(json!({ "entry": entry.name(), "end": end, "total": others.len(), "skip": skip, "rows": rows }));
            }
        }
    }
    json!(ends)
}
