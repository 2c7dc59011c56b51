//! From the sections of a save to a world. No hook runs, and an error drops all that has been built.

use super::entities;
use super::read::{Reading, check_log};
use super::sections::{MAX_COUNT, SavedChanges, SavedLog, SavedReader, Times};
use crate::bits::BitSet;
use crate::change::{Bookmark, Cursor};
use crate::entity::{Entity, EntityTable, Slot};
use crate::format::codec::{Kind, Named, Seq};
use crate::layout::{Compaction, Tables};
use crate::raw::{Directory, List, Overdue, Schema, WorldState};
use crate::scratch::ScratchSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

/// The tick of a value until its own is known. It is below all others, so the column's upper bounds end up
/// as low as they can be.
const NO_TICK: u64 = 0;

impl<W: Schema> Reading<W> {
    pub(super) fn restore(mut self) -> Result<W, String> {
        let version = self.version.ok_or("missing field `version`")?;
        let SavedChanges { clock, ticks, removals, resources, readers, overdue } =
            mem::take(&mut self.changes).upgrade(version)?;
        if !(1..=MAX_COUNT).contains(&clock) {
            return Err(format!("the clock is {clock}, which is not between 1 and {MAX_COUNT}"));
        }
        self.state.clock = clock;
        let saved = mem::take(&mut self.entities).upgrade(version)?;
        entities::restore(&saved, &mut self.state.entities, &mut self.state.allocator)?;

        let mut listed = BitSet::EMPTY;
        for (ids, values) in mem::take(&mut self.columns) {
            let column = values.entry();
            listed.insert(column);
            self.restore_rows(&ids, values).map_err(|why| blame::<W>(column, &why))?;
        }
        // A column that is no longer tracked drops its history. In one that was not tracked then, each value
        // counts as just added.
        self.for_each(Kind::Component, "ticks", ticks, Some(&listed), &mut restore_ticks)?;
        self.for_each(Kind::Component, "removals", removals, Some(&listed), &mut restore_removals)?;
        self.default_ticks();
        self.for_each(Kind::Resource, "ticks", resources, None, &mut restore_lent)?;
        for reader in readers.0 {
            self.restore_cursor(reader)?;
        }
        for ((log, name, end), frames) in overdue.0 {
            let entry = self.reader.find::<W>(log.entry_kind(), &name)?;
            if let Some(mut log) = entry.and_then(|entry| self.state.store.log_mut(entry)) {
                log.set_overdue(Overdue { frames, end });
            }
        }

        let WorldState { entities, allocator, store, compaction, .. } = &mut self.state;
        *compaction =
            Compaction::restore(&saved.layout.0, Tables { entities, allocator, columns: store })?;
        complete(&mut self.state)?;
        Ok(W::from_state(self.state))
    }

    fn restore_rows(&mut self, ids: &[Entity], mut values: List<W>) -> Result<(), String> {
        let WorldState { entities, store, .. } = &mut self.state;
        let slots = slots_of(ids, entities)?;
        for &slot in &slots {
            if let Some(rival) = store.rival_at(values.entry(), slot) {
                let (entity, rival) = (entities.id(slot), W::ENTRIES[rival].name);
                return Err(format!(
                    "entity {entity} has it and `{rival}`, which exclude each other"
                ));
            }
        }
        store.move_in(&mut values, &slots, entities, NO_TICK, false);
        Ok(())
    }

    /// Calls `restore` with what a map in `changes` has for each entry that is not skipped. Each must be
    /// among those `listed` with their values, if that is given.
    fn for_each<T>(
        &mut self,
        kind: Kind,
        what: &str,
        named: Named<T>,
        listed: Option<&BitSet>,
        restore: &mut dyn FnMut(&mut WorldState<W>, usize, T) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut seen = BitSet::EMPTY;
        for (name, value) in named.0 {
            let Some(entry) = self.reader.find::<W>(kind, &name)? else { continue };
            let outcome = if !seen.insert(entry) {
                Err(format!("its {what} are listed twice"))
            } else if listed.is_some_and(|listed| !listed.contains(entry)) {
                Err("it is in `changes` but not in `components`".into())
            } else {
                restore(&mut self.state, entry, value)
            };
            outcome.map_err(|why| blame::<W>(entry, &why))?;
        }
        Ok(())
    }

    /// Has each tracked value and resource for which the save has no tick count as written now.
    fn default_ticks(&mut self) {
        let WorldState { store, clock, .. } = &mut self.state;
        for (entry, info) in W::ENTRIES.iter().enumerate().filter(|(_, info)| !info.transient) {
            if info.watched {
                store.set_lent(entry, *clock);
            } else if info.is_tracked() {
                for slot in without_ticks(store.directory(entry)) {
                    store.any_column(entry).set_times(slot, *clock, *clock);
                }
            }
        }
    }

    /// Restores a cursor, with its bookmarks in the logs that this world still has.
    fn restore_cursor(&mut self, saved: SavedReader) -> Result<(), String> {
        let (key, tick, clock) = (saved.key()?, saved.tick, self.state.clock);
        let fault = |why: String| format!("cursor `{}`: {why}", key.name());
        if tick >= clock {
            return Err(fault(format!(
                "its tick {tick} is not before the clock, which is {clock}"
            )));
        }
        let mut bookmarks = Vec::new();
        for (log, name, next) in saved.positions.0 {
            let Some(entry) = self.reader.find::<W>(log.entry_kind(), &name).map_err(fault)? else {
                continue;
            };
            let Some(end) = self.state.store.log(entry).map(|log| log.end()) else { continue };
            if next > end {
                return Err(fault(format!(
                    "it is at {next} in the log of `{name}`, which ends at {end}"
                )));
            }
            bookmarks.push(Bookmark::new(entry, next));
        }
        if self.state.cursors.find(key.name()).is_some() {
            return Err(format!("the cursor `{}` is listed twice", key.name()));
        }
        let cursor = self.state.cursors.restore(&key, tick, bookmarks);
        (cursor.runs, cursor.watches.lasting) =
            (saved.runs.min(Cursor::ESTABLISHED), saved.watches.0);
        Ok(())
    }
}

fn blame<W: Schema>(entry: usize, why: &str) -> String {
    let entry = &W::ENTRIES[entry];
    format!("{} `{}`: {why}", Kind::of(entry), entry.name)
}

/// The slots of a component's entities, which must be alive and different.
fn slots_of(ids: &[Entity], entities: &EntityTable) -> Result<Vec<Slot>, String> {
    let mut seen = ScratchSet::default();
    let slot = |&entity: &Entity| match entities.slot(entity) {
        Ok(slot) if seen.insert(slot.number()) => Ok(slot),
        Ok(_) => Err(format!("entity {entity} has it twice")),
        Err(_) => Err(format!("entity {entity} has it, but is not alive")),
    };
    ids.iter().map(slot).collect()
}

fn without_ticks(directory: &Directory) -> Vec<Slot> {
    directory.slots().filter(|&slot| directory.times(slot) == Some((NO_TICK, NO_TICK))).collect()
}

fn restore_ticks<W: Schema>(
    state: &mut WorldState<W>,
    column: usize,
    ticks: Seq<Times>,
) -> Result<(), String> {
    let WorldState { store, entities, clock, .. } = state;
    for (entity, added, changed) in
        ticks.0.into_iter().take_while(|_| W::ENTRIES[column].is_tracked())
    {
        let found = entities
            .slot(entity)
            .ok()
            .and_then(|slot| Some((slot, store.directory(column).times(slot)?)));
        let Some((slot, times)) = found else {
            return Err(format!("entity {entity} has ticks but no value"));
        };
        if times != (NO_TICK, NO_TICK) {
            return Err(format!("the ticks of entity {entity} are listed twice"));
        }
        if let Some(tick) = [added, changed].into_iter().find(|tick| !(1..=*clock).contains(tick)) {
            return Err(format!(
                "the tick {tick} of entity {entity} is not between 1 and the clock, which is {clock}"
            ));
        }
        // `added` is the later in some saves of version 1.
        store.any_column(column).set_times(slot, added, changed);
    }
    Ok(())
}

fn restore_removals<W: Schema>(
    state: &mut WorldState<W>,
    column: usize,
    saved: SavedLog<Seq<Entity>>,
) -> Result<(), String> {
    if let Some(log) = state.store.any_column(column).into_removals() {
        check_log(saved.first, saved.items.0.len())?;
        log.restore(saved.first, &saved.items.0);
    }
    Ok(())
}

fn restore_lent<W: Schema>(
    state: &mut WorldState<W>,
    entry: usize,
    tick: u64,
) -> Result<(), String> {
    let clock = state.clock;
    if !(1..=clock).contains(&tick) {
        return Err(format!("its tick {tick} is not between 1 and the clock, which is {clock}"));
    }
    if W::ENTRIES[entry].watched {
        state.store.set_lent(entry, tick);
    }
    Ok(())
}

/// Adds what a save leaves out, and checks the links.
fn complete<W: Schema>(state: &mut WorldState<W>) -> Result<(), String> {
    state
        .default_resources()
        .map_err(|name| format!("the save lacks the resource `{name}`, which has no default"))?;
    for (entry, info) in W::ENTRIES.iter().enumerate() {
        // A save cannot say whether a transient log had a reader, and one must lose nothing.
        if info.transient && state.store.log(entry).is_some() {
            state.cursors.presume_reader(entry);
        }
        // This trims a log that has no reader, so it comes after the cursors.
        state.update_audience(entry);
        if let Some(validate) = info.behaviour.validate {
            validate(state.as_world()).map_err(|why| blame::<W>(entry, &why))?;
        }
    }
    Ok(())
}
