//! Changes to the world that the page asks for.

use crate::request::{Answer, Edit, Spot};
use crate::session::Session;
use crate::values::{entry_of, find, typed};
use ecs::reflect::{Entry, Reflect, Value};
use ecs::{Entity, World};
use serde_json::json;

impl<W: World + Reflect> Session<W> {
    /// Answers with the id of a copy, and otherwise with null. A recording tells the edit from what came before it.
    pub(super) fn edit(&mut self, world: &mut W, edit: Edit) -> Answer {
        if let Some(recording) = self.recorder(world) {
            recording.begin_frame(world);
        }
        let copy = self.apply(world, edit)?;
        if let Some(recording) = self.recorder(world) {
            recording.step("(the explorer)", false, world);
        }
        Ok(json!(copy))
    }

    fn apply(&self, world: &mut W, edit: Edit) -> Answer<Option<Entity>> {
        match edit {
            Edit::Type { spot, text } => set(world, &spot, |old| typed(old, &text))?,
            Edit::Set { spot, json } => set(world, &spot, |_| parse(&json))?,
            Edit::Add { id, entry, json } => Entry::component(&entry)?.insert(
                world,
                id,
                json.as_deref().map(parse).transpose()?,
            )?,
            Edit::Remove { id, entry } => _ = Entry::component(&entry)?.remove(world, id)?,
            Edit::Copy { id } => return Ok(Some((self.abilities.cloning()?.copy)(world, id)?)),
            Edit::Despawn { id } => world.despawn(id)?,
            Edit::Send { entry, json } => Entry::event(&entry)?.send(world, parse(&json)?)?,
        }
        Ok(None)
    }
}

fn set<W: Reflect>(
    world: &mut W,
    spot: &Spot,
    new: impl FnOnce(&Value) -> Answer<Value>,
) -> Answer<()> {
    let (old, path) = find(world, spot)?;
    Ok(entry_of(spot.entity, &spot.entry)?.set(world, spot.entity, &path, new(&old)?)?)
}

fn parse(json: &str) -> Answer<Value> {
    serde_json::from_str(json).map_err(|error| format!("this is not JSON: {error}").into())
}
