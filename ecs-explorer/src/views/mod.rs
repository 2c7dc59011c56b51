//! The answer to each request. `page/types.d.ts` has their shapes.

mod editing;
mod entities;
mod inspector;
mod memory;
mod schedule;
mod timeline;

use crate::past::MOST_FILE_BYTES;
use crate::request::{Answer, Ask, Look, Pace};
use crate::server::Reply;
use crate::session::Session;
use crate::values;
use ecs::reflect::{Entry, Reflect};
use ecs::{EntryKind, Schedule, World};
use serde_json::json;

/// What there is of the game when a request is answered.
pub enum Game<'a, W: World> {
    BetweenFrames(&'a mut Schedule<W>, &'a mut W),
    WithinFrame(&'a W),
}

impl<W: World> Game<'_, W> {
    fn world(&self) -> &W {
        match self {
            Self::BetweenFrames(_, world) => world,
            Self::WithinFrame(world) => world,
        }
    }

    fn world_mut(&mut self) -> Answer<&mut W> {
        match self {
            Self::BetweenFrames(_, world) => Ok(world),
            Self::WithinFrame(_) => {
                Err("the game is in the middle of a frame; step to its end first".into())
            }
        }
    }
}

impl<W: World + Reflect> Session<W> {
    pub fn answer(&mut self, ask: Ask, mut game: Game<'_, W>) -> Answer<Reply> {
        let json = match ask {
            Ask::Status => self.status(game.world()),
            Ask::Schema => self.schema(game.world()),
            Ask::Look { frame: None, at } => look(game.world(), at, true)?,
            Ask::Look { frame: Some(frame), at } => {
                let recording = self.recorded()?;
                look(recording.view(recording.frame(frame)?.end())?, at, false)?
            }
            Ask::Edit(edit) => self.edit(game.world_mut()?, edit)?,
            Ask::Schedule => self.schedule(game)?,
            Ask::WhyApart(a, b) => self.why_apart(a, b)?,
            Ask::Switch { system, on } => json!(self.switch(system, on)?),
            Ask::Pace(pace) => {
                self.pace = if pace == Pace::Frames(0) { Pace::Pause } else { pace };
                json!(null)
            }
            Ask::Record(on) => json!(self.record(game.world_mut()?, on)?),
            Ask::Past(past) => self.past(game, past)?,
            Ask::Export { from } => {
                let (save, mut file) = (self.abilities.saving()?.save, Vec::new());
                self.recorded()?.frame(from)?;
                save(self.recorded()?, from, &mut file, MOST_FILE_BYTES)?;
                return Ok(Reply::File(file));
            }
            Ask::Import(file) => {
                self.imported =
                    Some((self.abilities.saving()?.load)(&mut &file[..], self.max_bytes)?);
                json!(null)
            }
        };
        Ok(Reply::Json(json))
    }

    fn status(&self, world: &W) -> serde_json::Value {
        let recording = self.recording.as_ref();
        json!({
            "frame": self.frame,
            "entities": world.len(),
            "paused": self.pace == Pace::Pause,
            "nextSystem": self.next_system,
            "switchedOff": self.switched_off.len(),
            "isRecording": self.is_recording,
            "recorded": recording.and_then(|recording| timeline::span(&recording.frames)),
            "abandoned": recording.and_then(|recording| timeline::span(&recording.abandoned)),
            "imported": self.imported.as_ref().and_then(|recording| timeline::span(&recording.frames)),
            "openSteps": recording.map_or(0, |recording| recording.open.len()),
            "bytes": recording.map_or(0, |recording| recording.heap_bytes()),
            "maxBytes": self.max_bytes,
        })
    }

    fn schema(&self, world: &W) -> serde_json::Value {
        let entries = world.entries().zip(Entry::<W>::all()).map(|(report, entry)| {
            json!({
                "name": report.name,
                "isComponent": is_component(report.kind),
                "editable": entry.is_editable(),
                "hasDefault": entry.has_default(),
                "isLink": entry.link_ends().is_some(),
            })
        });
        let abilities = &self.abilities;
        json!({
            "world": std::any::type_name::<W>(),
            "entries": Vec::from_iter(entries),
            "lacks": { "cloning": abilities.cloning().err(), "diff": abilities.diff().err(), "saving": abilities.saving().err() },
        })
    }
}

/// A world that is not `live` has been recorded, and so has nothing that is transient.
fn look<W: World + Reflect>(world: &W, at: Look, live: bool) -> Answer {
    match at {
        Look::Entities(filter) => entities::list(world, &filter),
        Look::Links { id, skip } => Ok(entities::links(world, id, skip)),
        Look::Entity { id } => inspector::entity(world, id),
        Look::Resources => Ok(inspector::resources(world, live)),
        Look::Events => inspector::events(world),
        Look::Json(spot) => {
            Ok(json!(serde_json::to_string_pretty(&values::find(world, &spot)?.0)?))
        }
        Look::Memory { entry } => memory::report(world, entry.as_deref()),
    }
}

fn is_component(kind: EntryKind) -> bool {
    !matches!(kind, EntryKind::Resource | EntryKind::Event)
}
