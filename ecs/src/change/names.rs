//! How the names of cursors are spelt.
//!
//! One in a schedule is called `schedule/system`, and one of a run condition `schedule/system/if#1`.

use super::Cursor;
use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

const CONDITION: &str = "/if#";

/// What some compilers write in a path for a lifetime, and how many bytes of that are to stay.
const LIFETIMES: [(&str, usize); 5] =
    [("<'_>", 0), ("<'_, ", 1), ("&'_ ", 1), ("<>", 0), ("<, ", 1)];

/// The name without the lifetimes in any paths that it has. `type_name` gives `Purse::collect` in
/// Rust 1.88 and `Purse<'_>::collect` in 1.95, and both must name one cursor.
pub fn portable(name: &str) -> Cow<'_, str> {
    if !name.bytes().any(|byte| byte == b'<' || byte == b'&') {
        return name.into();
    }
    let mut plain = String::with_capacity(name.len());
    for part in name.split_inclusive('/') {
        let is_path = part.contains("::");
        for character in part.chars() {
            plain.push(character);
            let found = LIFETIMES.iter().find(|(text, _)| is_path && plain.ends_with(text));
            if let Some((text, kept)) = found {
                plain.truncate(plain.len() - text.len() + kept);
            }
        }
    }
    plain.into()
}

/// The name for the cursor of a system's condition, given that of the system's own.
pub fn condition_name(system: &str, number: usize) -> String {
    format!("{system}{CONDITION}{number}")
}

impl Cursor {
    /// Whether `name` is that of this cursor, of the system whose condition it serves, or of its
    /// schedule.
    pub(super) fn belongs_to(&self, name: &str) -> bool {
        let system = match self.name.rsplit_once(CONDITION) {
            Some((system, number)) if number.parse::<usize>().is_ok() => system,
            _ => &self.name,
        };
        // A save has only the whole name, in which the last slash is taken to end the schedule's.
        let schedule_len = self.schedule_len.or_else(|| system.rfind('/'));
        let schedule = schedule_len.and_then(|len| self.name.get(..len));
        self.name == name || system == name || schedule == Some(name)
    }
}
