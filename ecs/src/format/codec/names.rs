//! Finding an entry by the name that a file or a person gives.

use crate::raw::{EntryInfo, Schema};
use crate::schema::EntryKind;
use alloc::vec::Vec;
use core::fmt;

/// The three spaces in which entries have their names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Component,
    Resource,
    Event,
}

impl Kind {
    pub fn of<W: Schema>(entry: &EntryInfo<W>) -> Self {
        match entry.kind() {
            EntryKind::Dense | EntryKind::Sparse | EntryKind::Tag => Self::Component,
            EntryKind::Resource => Self::Resource,
            EntryKind::Event => Self::Event,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Component => "component",
            Self::Resource => "resource",
            Self::Event => "event",
        })
    }
}

/// The number of the entry that has this name or alias.
pub fn find_entry<W: Schema>(kind: Kind, name: &str) -> Option<usize> {
    W::ENTRIES.iter().position(|entry| {
        Kind::of(entry) == kind && (entry.name == name || entry.aliases.contains(&name))
    })
}

/// The name of that kind which is most like `name`, if the world has any.
pub fn nearest_name<W: Schema>(kind: Kind, name: &str) -> Option<&'static str> {
    let mut names = Vec::new();
    for entry in W::ENTRIES {
        if Kind::of(entry) == kind {
            names.push(entry.name);
        }
    }
    nearest(names, name)
}

fn nearest(names: Vec<&'static str>, name: &str) -> Option<&'static str> {
    names.into_iter().min_by_key(|entry| {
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
