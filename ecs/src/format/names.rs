//! Finding an entry by the name that a file or a person gives.

use super::format::Kind;
use crate::raw::Schema;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The number of the entry that has this name or alias.
pub fn find_entry<W: Schema>(kind: Kind, name: &str) -> Option<usize> {
    W::ENTRIES.iter().position(|entry| {
        Kind::of(entry) == kind && (entry.name == name || entry.aliases.contains(&name))
    })
}

/// Says why a file may not have this name: the entry is transient, or there is none.
pub fn unknown_name<W: Schema>(kind: Kind, name: &str) -> String {
    if find_entry::<W>(kind, name).is_some() {
        return format!("the {kind} `{name}` is transient");
    }
    let hint = nearest_name::<W>(kind, name).map(|name| format!("; the nearest is `{name}`"));
    format!("`{}` has no {kind} `{name}`{}", W::NAME, hint.unwrap_or_default())
}

/// The name of that kind which is most like `name`, if the world has any.
pub fn nearest_name<W: Schema>(kind: Kind, name: &str) -> Option<&'static str> {
    let names = W::ENTRIES.iter().filter(|entry| Kind::of(entry) == kind).map(|entry| entry.name);
    names.min_by_key(|entry| {
        // The prefix of a library's entry is easily forgotten.
        let bare = entry.rsplit_once("::").map_or(*entry, |(_, bare)| bare);
        edits(name, entry).min(edits(name, bare))
    })
}

/// How many letters must be added, dropped or changed to make `wanted` of `typed`, whatever their
/// case. Only the start of a very long text counts.
fn edits(typed: &str, wanted: &str) -> usize {
    // For each prefix of `wanted`, the edits from what has been read of `typed`.
    let mut counts: Vec<usize> = (0..=wanted.chars().count()).collect();
    for typed in typed.chars().take(200) {
        let mut diagonal = counts[0];
        counts[0] += 1;
        for (i, wanted) in wanted.chars().enumerate() {
            let changed = diagonal + usize::from(!typed.eq_ignore_ascii_case(&wanted));
            diagonal = counts[i + 1];
            counts[i + 1] = changed.min(counts[i] + 1).min(counts[i + 1] + 1);
        }
    }
    counts[counts.len() - 1]
}
