//! From the parts of a save to a world. No hook runs, and an error drops all that has been built.

use super::containers::{List, Named};
use super::format::{Kind, LogKind, MAX_COUNT, SavedChanges, SavedCursor, SavedLog, Times};
use super::layout::Layout;
use super::names::find_entry;
use super::rows::Staged;
use crate::bits::BitSet;
use crate::change::{Bookmark, Log, portable};
use crate::entity::Entity;
use crate::raw::{HasEvent, Schema, WorldState};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

/// What has been read of a save. Resources and events go straight into `state`. Components wait
/// until the entities are known.
pub struct Draft<W: Schema> {
    pub state: WorldState<W>,
    pub version: Option<u32>,
    pub layout: Layout,
    pub changes: SavedChanges,
    pub columns: ByColumn<Staged<W>>,
    skip_unknown: bool,
}

/// What the save has for each component, by its number.
type ByColumn<T> = Vec<Option<T>>;

fn none_yet<W: Schema, T>() -> ByColumn<T> {
    let mut columns = Vec::new();
    (0..W::COMPONENTS).for_each(|_| columns.push(None));
    columns
}

/// The change state of one component.
struct History {
    ticks: Vec<Times>,
    removals: Option<SavedLog<List<Entity>>>,
}

impl<W: Schema> Draft<W> {
    pub fn new(skip_unknown: bool) -> Self {
        let ((layout, changes), columns) = (Default::default(), none_yet::<W, _>());
        Self { state: WorldState::new(), version: None, layout, changes, columns, skip_unknown }
    }

    /// The number of the entry that the save calls `name`, or `None` if it is to be skipped.
    pub fn find(&self, kind: Kind, name: &str) -> Result<Option<usize>, String> {
        find::<W>(kind, name, self.skip_unknown)
    }

    pub fn set_events<T>(&mut self, saved: SavedLog<List<T>>) -> Result<(), String>
    where
        W: HasEvent<T>,
    {
        let log = self.state.store.events_mut::<T>();
        restore_log(log, saved).map_err(|why| blame::<W>(W::INDEX, &why))
    }

    pub fn finish(mut self) -> Result<W, String> {
        let SavedChanges { clock, ticks, removals, cursors } = mem::take(&mut self.changes);
        if !(1..=MAX_COUNT).contains(&clock) {
            return Err(format!("the clock is {clock}, which is not between 1 and {MAX_COUNT}"));
        }
        self.state.clock = clock;
        let version = self.version.ok_or("missing field `version`")?;
        let compaction = mem::take(&mut self.layout).restore(version, &mut self.state)?;
        self.restore_columns(ticks, removals)?;
        if let Some(compaction) = compaction {
            let find = |name: &str| find::<W>(Kind::Component, name, self.skip_unknown);
            compaction
                .restore(&mut self.state, find)
                .map_err(|why| format!("compaction: {why}"))?;
        }
        self.restore_cursors(cursors)?;

        let mut state = self.state;
        state.default_resources().map_err(|name| {
            format!("the save lacks the resource `{name}`, which has no default")
        })?;
        for (entry, info) in W::ENTRIES.iter().enumerate() {
            // A save cannot say whether a transient log had a reader, and one must lose nothing.
            if info.transient && state.store.log(entry).is_some() {
                state.cursors.presume_reader(entry);
            }
            // This trims a log that has no reader, so it comes after the cursors.
            state.update_followed(entry);
            if let Some(validate) = info.behaviour.validate {
                validate(&state).map_err(|why| blame::<W>(entry, &why))?;
            }
        }
        Ok(W::from_state(state))
    }

    fn restore_columns(
        &mut self,
        ticks: Named<List<Times>>,
        removals: Named<SavedLog<List<Entity>>>,
    ) -> Result<(), String> {
        let mut ticks = self.by_column("ticks", ticks)?;
        let mut removals = self.by_column("removals", removals)?;
        for entry in 0..W::COMPONENTS {
            let (ticks, removals) = (ticks[entry].take(), removals[entry].take());
            let outcome = match self.columns[entry].take() {
                Some(rows) => {
                    let history = History { ticks: ticks.unwrap_or_default().0, removals };
                    restore_rows(&mut self.state, entry, rows)
                        .and_then(|()| restore_history(&mut self.state, entry, history))
                }
                None if ticks.is_none() && removals.is_none() => Ok(()),
                None => Err("it is in `changes` but not in `components`".into()),
            };
            outcome.map_err(|why| blame::<W>(entry, &why))?;
        }
        Ok(())
    }

    /// Keys a map by the components' numbers, and leaves out those that are skipped.
    fn by_column<T>(&self, what: &str, named: Named<T>) -> Result<ByColumn<T>, String> {
        let mut columns = none_yet::<W, T>();
        for (name, value) in named.0 {
            if let Some(entry) = self.find(Kind::Component, &name)?
                && columns[entry].replace(value).is_some()
            {
                return Err(blame::<W>(entry, &format!("its {what} are listed twice")));
            }
        }
        Ok(columns)
    }

    fn restore_cursors(&mut self, cursors: Named<SavedCursor>) -> Result<(), String> {
        // In this order each goes at the end of the index, however the input has them.
        for ((plain, name), cursor) in by_name(cursors)? {
            let tick = cursor.tick;
            let bookmarks = self.bookmarks(cursor).map_err(|why| format!("cursor `{name}`: {why}"));
            self.state.cursors.restore(&plain, tick, bookmarks?);
        }
        Ok(())
    }

    /// A cursor's bookmarks in the logs that this world still has.
    fn bookmarks(&mut self, cursor: SavedCursor) -> Result<Vec<Bookmark>, String> {
        let (tick, clock) = (cursor.tick, self.state.clock);
        if tick >= clock {
            return Err(format!("its tick {tick} is not before the clock, which is {clock}"));
        }
        let mut bookmarks = Vec::new();
        for (log, name, next) in cursor.positions.0 {
            let kind = match log {
                LogKind::Events => Kind::Event,
                LogKind::Removals => Kind::Component,
            };
            let Some(entry) = self.find(kind, &name)? else { continue };
            let Some(log) = self.state.store.log(entry) else { continue };
            let end = log.end();
            if next > end {
                return Err(format!("it is at {next} in the log of `{name}`, which ends at {end}"));
            }
            bookmarks.push(Bookmark { entry, next });
        }
        Ok(bookmarks)
    }
}

/// Each cursor, in the order of its name without lifetimes and its name as saved.
fn by_name(cursors: Named<SavedCursor>) -> Result<Vec<((String, String), SavedCursor)>, String> {
    let mut by_name = BTreeMap::new();
    for (name, cursor) in cursors.0 {
        // A save that has gone from one compiler to another may have both spellings of a path.
        let key = (portable(&name).into_owned(), name.clone());
        if by_name.insert(key, cursor).is_some() {
            return Err(format!("the cursor `{name}` is listed twice"));
        }
    }
    Ok(by_name.into_iter().collect())
}

fn find<W: Schema>(kind: Kind, name: &str, skip_unknown: bool) -> Result<Option<usize>, String> {
    let found = find_entry::<W>(kind, name);
    if found.is_none() && !skip_unknown {
        return Err(format!(
            "the world `{}` has no {kind} `{name}`; if it has been renamed, give it \
             `#[alias = \"{name}\"]`, or else load with `Loader::skip_unknown`",
            W::NAME
        ));
    }
    Ok(found.filter(|&entry| !W::ENTRIES[entry].transient))
}

fn blame<W: Schema>(entry: usize, why: &str) -> String {
    let entry = &W::ENTRIES[entry];
    format!("{} `{}`: {why}", Kind::of(entry), entry.name)
}

fn restore_rows<W: Schema>(
    state: &mut WorldState<W>,
    column: usize,
    rows: Staged<W>,
) -> Result<(), String> {
    for (entity, place) in rows {
        let Ok(slot) = state.entities.slot(entity) else {
            return Err(format!("entity {entity} has it, but is not alive"));
        };
        if state.store.directory(column).contains(slot) {
            return Err(format!("entity {entity} has it twice"));
        }
        if let Some(rival) = state.store.rival_at(column, slot) {
            let rival = W::ENTRIES[rival].name;
            return Err(format!("entity {entity} has it and `{rival}`, which exclude each other"));
        }
        place(state, slot);
    }
    state.store.discard_pending(column);
    Ok(())
}

/// A column that is no longer tracked drops its history. In one that was not tracked then, each
/// value counts as just added.
fn restore_history<W: Schema>(
    state: &mut WorldState<W>,
    column: usize,
    history: History,
) -> Result<(), String> {
    let WorldState { store, entities, clock, .. } = state;
    let Some(log) = store.any_column(column).into_removals() else { return Ok(()) };
    if let Some(removals) = history.removals {
        restore_log(log, removals)?;
    }
    let mut stamped = BitSet::EMPTY;
    for (entity, added, changed) in history.ticks {
        let slot = entities.slot(entity).ok().filter(|&s| store.directory(column).contains(s));
        let Some(slot) = slot else {
            return Err(format!("entity {entity} has ticks but no value"));
        };
        if !stamped.insert(slot.number()) {
            return Err(format!("the ticks of entity {entity} are listed twice"));
        }
        if let Some(tick) = [added, changed].into_iter().find(|t| !(1..=*clock).contains(t)) {
            return Err(format!(
                "the tick {tick} of entity {entity} is not between 1 and the clock, which is {clock}"
            ));
        }
        // `added` may be the later, if a run condition inserted the value and its system then wrote it.
        store.any_column(column).set_times(slot, added, changed);
    }
    let slots = store.directory(column).slots();
    let others: Vec<_> = slots.filter(|slot| !stamped.contains(slot.number())).collect();
    others.into_iter().for_each(|slot| store.any_column(column).set_times(slot, *clock, *clock));
    Ok(())
}

fn restore_log<T>(log: &mut Log<T>, saved: SavedLog<List<T>>) -> Result<(), String> {
    let SavedLog { first, items: List(items) } = saved;
    if first > MAX_COUNT {
        return Err(format!("its log starts at {first}, which is above {MAX_COUNT}"));
    }
    if items.len() > Log::<T>::MAX_LEN {
        return Err(format!("a log holds at most {} items", Log::<T>::MAX_LEN));
    }
    log.restore(first, items.into());
    Ok(())
}
