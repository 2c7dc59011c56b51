//! An estimate of the memory that recorded values own, such as the items of a `Vec`.
//!
//! A timeline counts only the values themselves. But it clones some entries at every moment, so one large resource would
//! fill the machine while the count stayed small.

use crate::session::label;
use ecs::reflect::{Entry, Matches, Reflect, Value};
use ecs::{EntryKind, Schedule, World};
use std::collections::HashMap;

/// How many items of a value are looked at. The others are taken to be like them.
const SAMPLE: usize = 16;

#[derive(Default)]
pub struct Owned {
    /// The bytes of the entries that each moment has a clone of.
    pub every_step: usize,
    /// By system, the bytes of the other entries that it may write.
    by_system: HashMap<String, usize>,
}

impl Owned {
    pub fn estimate<W: World + Reflect>(schedule: &mut Schedule<W>, world: &W) -> Self {
        let (mut owned, mut if_written) = (Self::default(), HashMap::new());
        for (report, entry) in
            world.entries().zip(Entry::all()).filter(|(report, _)| !report.transient)
        {
            let sample = match report.kind {
                EntryKind::Resource => entry.get_at_most(world, None, SAMPLE).ok(),
                EntryKind::Event => entry.events(world).flatten().next().map(|(_, event)| event),
                _ => {
                    entry.get_at_most(world, Matches::new(world, &[entry], &[]).next(), SAMPLE).ok()
                }
            };
            match sample.map_or(0, |sample| on_heap(&sample)) * report.count {
                0 => {}
                bytes if report.always_copied => owned.every_step += bytes,
                bytes => _ = if_written.insert(report.name, bytes),
            }
        }
        if !if_written.is_empty() {
            for system in schedule.systems().unwrap_or_default() {
                let bytes = system.writes.iter().filter_map(|entry| if_written.get(entry)).sum();
                owned.by_system.insert(label(&system.schedule, &system.name), bytes);
            }
        }
        owned
    }

    /// What the moment after a system adds, if that has run.
    pub fn written_by(&self, system: &str) -> usize {
        self.by_system.get(system).copied().unwrap_or(0)
    }
}

fn on_heap(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::List(_) | Value::Map(_) => {
            let (mut bytes, mut seen, mut unseen) = (0, 0, 0);
            for part in value.parts() {
                match part {
                    Value::More(count) => unseen = *count,
                    _ => (bytes, seen) = (bytes + inline(part) + on_heap(part), seen + 1),
                }
            }
            bytes + unseen * bytes.checked_div(seen).unwrap_or(4)
        }
        _ => value.parts().map(on_heap).sum(),
    }
}

/// A value does not say how wide its numbers are, so each counts as 4 bytes.
fn inline(value: &Value) -> usize {
    match value {
        Value::Text(_) | Value::List(_) | Value::Map(_) => size_of::<String>(),
        _ => value.parts().map(inline).sum::<usize>().max(4),
    }
}
