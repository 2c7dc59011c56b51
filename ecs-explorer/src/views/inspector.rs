//! The values of an entity's components, of the resources and of the events.

use super::entities::{Names, links};
use crate::request::Answer;
use crate::values::{MOST_ITEMS, shown};
use ecs::reflect::{Entry, Reflect, Value};
use ecs::{Entity, EntryKind, World};
use serde_json::json;

const EVENTS_SHOWN: usize = 20;

/// A value whose `Serialize` fails shows the error in its place, so that the others can still be seen.
fn held<W: Reflect>(world: &W, entry: Entry<W>, entity: Option<Entity>) -> serde_json::Value {
    let read = || {
        entry
            .get_at_most(world, entity, MOST_ITEMS)
            .unwrap_or_else(|error| Value::Printed(error.to_string()))
    };
    let value = entry.link_ends().is_none().then(|| shown(&read()));
    json!({ "name": entry.name(), "editable": entry.is_editable(), "value": value })
}

pub fn entity<W: World + Reflect>(world: &W, id: Entity) -> Answer {
    let mut components = Vec::new();
    for (name, _) in world.entity(id)?.components() {
        components.push(held(world, Entry::component(name)?, Some(id)));
    }
    Ok(json!({
        "name": Names::new().of(world, id),
        "disabled": world.is_disabled(id),
        "components": components,
        "links": links(world, id, 0),
    }))
}

pub fn resources<W: World + Reflect>(world: &W, with_transient: bool) -> serde_json::Value {
    let entries = world.entries().zip(Entry::all());
    let resources = entries.filter(|(report, _)| {
        report.kind == EntryKind::Resource && (with_transient || !report.transient)
    });
    resources.map(|(_, entry)| held(world, entry, None)).collect()
}

pub fn events<W: World + Reflect>(world: &W) -> Answer {
    let mut kinds = Vec::new();
    for (report, entry) in
        world.entries().zip(Entry::all()).filter(|(report, _)| report.kind == EntryKind::Event)
    {
        let newest = entry.events(world).rev().take(EVENTS_SHOWN).collect::<Result<Vec<_>, _>>()?;
        let example =
            newest.first().map(|(_, event)| event.clone()).or_else(|| entry.default_value().ok());
        kinds.push(json!({
            "name": report.name,
            "kept": report.count,
            "editable": entry.is_editable(),
            "example": example.and_then(|example| serde_json::to_string_pretty(&example).ok()),
            "newest": Vec::from_iter(newest.iter().map(|(number, event)| json!([number, shown(event)]))),
        }));
    }
    Ok(json!(kinds))
}
