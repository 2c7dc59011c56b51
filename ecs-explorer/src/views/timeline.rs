//! What a recorded frame has changed, who wrote a value, and where two runs part.

use super::Game;
use crate::past::{self, Frame, Recording, Search};
use crate::request::{Answer, Pace, Past, Spot};
use crate::session::Session;
use crate::values::{Change, changes, entry_of, follow, shown};
use ecs::reflect::{Entry, Reflect, Value};
use ecs::{Difference, Moment, World};
use serde_json::json;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How many entities are listed for each entry, and how many fields for each value.
const LISTED: usize = 12;
/// A search through the frames stops after so long and says how far it came, so that the game goes on in between.
const SEARCHING: Duration = Duration::from_millis(50);

/// A value is read again after each system to find who wrote it, so it may have only so many items.
const MOST_SEARCHED: usize = 20_000;

/// The numbers of the first and the last.
pub fn span(frames: &VecDeque<Frame>) -> Option<[u64; 2]> {
    Some([frames.front()?.number, frames.back()?.number])
}

impl<W: World + Reflect> Session<W> {
    pub(super) fn recorded(&mut self) -> Answer<&mut Recording<W>> {
        self.recording.as_mut().ok_or("nothing has been recorded".into())
    }

    pub(super) fn record(&mut self, world: &W, on: bool) -> Answer<()> {
        self.abilities.cloning()?;
        if on && !self.is_recording {
            self.recording = None;
        }
        self.is_recording = on;
        self.recorder(world);
        Ok(())
    }

    pub(super) fn past(&mut self, mut game: Game<'_, W>, past: Past) -> Answer {
        match past {
            Past::Changes { frame } => {
                let (diff, recording) = (self.abilities.diff()?, self.recorded()?);
                let (end, before) = (recording.frame(frame)?.end(), start_of(recording, frame)?);
                let worlds @ [before, after] = recording.pair(before, None, end)?;
                Ok(changed(worlds, &diff(before, after, LISTED + 1)))
            }
            Past::Writers { spot, frame } => writers(self.recorded()?, &spot, frame),
            Past::Resume { frame } => {
                self.recorded()?.resume(frame, game.world_mut()?)?;
                (self.frame, self.pace, self.is_recording) = (frame, Pace::Pause, true);
                Ok(json!(null))
            }
            Past::Desync { file, from } => {
                let diff = self.abilities.diff()?;
                let ours = self.recording.as_mut().ok_or("nothing has been recorded")?;
                let other = if file {
                    Some(self.imported.as_mut().ok_or("no recording has been opened")?)
                } else {
                    None
                };
                let outcome =
                    Search { ours, other, diff }.run(from, Some(Instant::now() + SEARCHING))?;
                let desync = outcome.desync.map(|desync| {
                    let change = Change { path: vec![desync.field], values: desync.values };
                    let what = desync.difference.to_string();
                    json!({ "frame": desync.frame, "system": desync.system, "entity": desync.entity, "what": what, "change": change.shown() })
                });
                Ok(
                    json!({ "desync": desync, "compared": outcome.compared, "isCutShort": outcome.is_cut_short }),
                )
            }
        }
    }
}

/// The end of the frame before.
fn start_of<W: World>(recording: &Recording<W>, frame: u64) -> Answer<Moment> {
    let before = frame.checked_sub(1).and_then(|before| recording.frame(before).ok());
    Ok(before.ok_or_else(|| format!("the recording begins at the end of frame {frame}"))?.end())
}

/// The differences in groups, each with a title. Those in the world's own records are left out.
fn changed<W: World + Reflect>(
    worlds @ [before, after]: [&W; 2],
    differences: &[Difference],
) -> serde_json::Value {
    let mut groups: Vec<(&str, Vec<serde_json::Value>)> = Vec::new();
    let mut add = |title, row| match groups.iter_mut().find(|(known, _)| *known == title) {
        Some((_, rows)) => rows.push(row),
        None => groups.push((title, vec![row])),
    };
    for difference in differences {
        match *difference {
            Difference::Entity(id) => add(
                if after.contains(id) { "Spawned" } else { "Despawned" },
                json!({ "entity": id }),
            ),
            Difference::Disabled(id) => add(
                if after.is_disabled(id) { "Disabled" } else { "Enabled" },
                json!({ "entity": id }),
            ),
            Difference::Events(name) => {
                let Ok(entry) = Entry::event(name) else { continue };
                let last_before =
                    entry.events(before).flatten().next_back().map(|(number, _)| number);
                let sent = entry
                    .events(after)
                    .flatten()
                    .rev()
                    .take_while(|(number, _)| Some(*number) > last_before);
                sent.take(LISTED + 1)
                    .for_each(|(_, event)| add(name, json!({ "event": shown(&event) })));
            }
            _ => {
                let Some((entity, name)) = past::subject(difference) else { continue };
                let fields = Vec::from_iter(
                    past::fields(worlds, difference, LISTED).iter().map(Change::shown),
                );
                add(name, json!({ "entity": entity, "entry": name, "changes": fields }));
            }
        }
    }
    let group = |(title, rows): &(&str, Vec<_>)| json!({ "title": title, "rows": rows[..rows.len().min(LISTED)], "hasMore": rows.len() > LISTED });
    groups.iter().map(group).collect()
}

/// Answers with the last frame up to `asked` in which the value changed. That may be the one after the newest, which has not
/// ended. If the time runs out first, or the recording does, it has no writers and gives the oldest frame that it has looked at.
fn writers<W: World + Reflect>(recording: &mut Recording<W>, spot: &Spot, asked: u64) -> Answer {
    let (entry, deadline) = (entry_of(spot.entity, &spot.entry)?, Instant::now() + SEARCHING);
    let read = |recording: &mut Recording<W>, moment| -> Answer<Option<Value>> {
        match entry.get_at_most(recording.view(moment)?, spot.entity, MOST_SEARCHED) {
            Ok(Value::Opaque) => {
                Err(format!("`{}` needs `Serialize` or `Debug` for this", spot.entry).into())
            }
            Ok(whole) if is_cut(&whole) => {
                Err(format!("`{}` has more than {MOST_SEARCHED} items", spot.entry).into())
            }
            whole => Ok(whole.ok().and_then(|whole| Some(follow(&whole, &spot.path)?.0.clone()))),
        }
    };
    let (mut frame, mut found, mut is_cut_short, mut last) = (asked, Vec::new(), false, None);
    recording.steps(asked)?;
    while let Ok(start) = start_of(recording, frame) {
        let mut value = read(recording, start)?;
        // Within the frame that was asked about, a value that was changed and changed back counts too.
        if last.replace(value.clone()).is_none_or(|later| later != value) {
            for step in recording.steps(frame)?.to_vec() {
                let next = read(recording, step.moment)?;
                let fields = Vec::from_iter(
                    changes(value.as_ref(), next.as_ref(), LISTED).iter().map(Change::shown),
                );
                found.extend(
                    (!fields.is_empty())
                        .then(|| json!({ "system": &*step.writer, "changes": fields })),
                );
                value = next;
            }
        }
        if !found.is_empty() {
            break;
        }
        (frame, is_cut_short) = (frame - 1, Instant::now() > deadline);
        if is_cut_short {
            break;
        }
    }
    Ok(json!({ "frame": frame, "writers": found, "isCutShort": is_cut_short }))
}

fn is_cut(value: &Value) -> bool {
    matches!(value, Value::More(_)) || value.parts().any(is_cut)
}
