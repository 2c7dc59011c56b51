//! The names of a schedule's systems.

use crate::access::Access;
use crate::change::portable;
use crate::raw::Schema;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The names that are taken, as their cursors spell them. Each has the lowest number that may still
/// be free after it.
#[derive(Default)]
pub struct Names(BTreeMap<String, usize>);

impl Names {
    /// Returns whether the name was free.
    pub fn take(&mut self, name: &str) -> bool {
        self.0.insert(portable(name).into(), 2).is_none()
    }

    /// `name` if it is free, and otherwise the first of `name#2`, `name#3` and so on that is.
    pub fn free(&mut self, name: &str) -> String {
        let key = portable(name);
        let Some(mut number) = self.0.get(&*key).copied() else { return name.into() };
        while self.0.contains_key(&format!("{key}#{number}")) {
            number += 1;
        }
        self.0.insert(key.into(), number);
        format!("{name}#{number}")
    }
}

/// A function's path. The closures of one function all have the same, so each gets the names of the
/// entries that it uses too, and adding one does not hand its neighbour's cursor on to it.
pub fn default_name<W: Schema>(path: &str, access: &Access) -> String {
    if !path.ends_with("{{closure}}") {
        return path.into();
    }
    let mut entries = Vec::new();
    access.for_each_entry(&mut |entry| entries.extend(W::ENTRIES.get(entry).map(|info| info.name)));
    format!("{path}({})", entries.join(", "))
}

/// Whether `end` is the last segments of a function's path, with or without its generic arguments.
pub fn ends_path(path: &str, end: &str) -> bool {
    let ends = |path: &str| path.strip_suffix(end).is_some_and(|start| start.ends_with("::"));
    ends(path) || path.ends_with('>') && path.split_once('<').is_some_and(|(plain, _)| ends(plain))
}
