//! The cursors of versions 1 and 2, which were known only by their whole names.

use crate::change::CursorKey;
use crate::format::codec::{Named, Seq};
use crate::format::save::sections::{Position, SavedReader, SavedRemovals, SavedTicks};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename = "Changes", deny_unknown_fields)]
pub struct OldChanges {
    pub clock: u64,
    pub ticks: SavedTicks,
    pub removals: SavedRemovals,
    pub cursors: Named<OldCursor>,
}

#[derive(Deserialize)]
#[serde(rename = "Cursor", deny_unknown_fields)]
pub struct OldCursor {
    tick: u64,
    positions: Seq<Position>,
}

/// The key that spells this name, as `schedule/system/if#1`.
fn key(name: &str) -> CursorKey {
    let condition = name.rsplit_once("/if#").and_then(|(system, digits)| {
        let number = digits
            .parse()
            .ok()
            .filter(|_| digits.starts_with(|first| matches!(first, '1'..='9')))?;
        Some(CursorKey::of_name(system, number))
    });
    condition.unwrap_or_else(|| CursorKey::of_name(name, 0))
}

pub fn readers(mut cursors: Named<OldCursor>) -> Result<Vec<SavedReader>, String> {
    cursors.0.sort_by(|a, b| a.0.cmp(&b.0));
    if let Some(pair) = cursors.0.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("the cursor `{}` is listed twice", pair[0].0));
    }
    // The first release kept the lifetimes in a path, which only some compilers print. So a save that has gone
    // from one compiler to another may have both spellings, and the one that ran last counts.
    let mut readers = BTreeMap::<String, SavedReader>::new();
    for (name, OldCursor { tick, positions }) in cursors.0 {
        let key = key(&name);
        if readers.get(key.name()).is_none_or(|other| other.tick < tick) {
            readers.insert(key.name().into(), SavedReader::new(&key, tick, positions));
        }
    }
    Ok(readers.into_values().collect())
}
