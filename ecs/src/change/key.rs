//! Whose a cursor is.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

/// What some compilers write in a path for a lifetime, and how many bytes of that are to stay.
const LIFETIMES: [(&str, usize); 5] =
    [("<'_>", 0), ("<'_, ", 1), ("&'_ ", 1), ("<>", 0), ("<, ", 1)];

/// The schedule, the system and the run condition to which a cursor belongs.
///
/// Users know a cursor by its [`name`](Self::name), and readers with one name share one cursor.
#[derive(Default, PartialEq, Debug)]
pub struct CursorKey {
    /// The other parts spelt out, as `schedule/system/if#1`. The two names are kept only here.
    name: String,
    schedule_len: Option<usize>,
    system_end: usize,
    /// The number of the system's run condition, from 1, or 0 for the system itself.
    condition: u32,
}

impl CursorKey {
    pub fn new(schedule: Option<&str>, system: &str, condition: u32) -> Self {
        let (schedule, system) = (schedule.map(portable), portable(system));
        let mut name = match &schedule {
            Some(schedule) => format!("{schedule}/{system}"),
            None => system.into(),
        };
        let system_end = name.len();
        if condition != 0 {
            name += &format!("/if#{condition}");
        }
        Self { name, schedule_len: schedule.map(|schedule| schedule.len()), system_end, condition }
    }

    /// The key for a name that a user gives whole. What comes before its last slash is a schedule's.
    pub fn of_name(name: &str, condition: u32) -> Self {
        match name.rsplit_once('/') {
            Some((schedule, system)) => Self::new(Some(schedule), system, condition),
            None => Self::new(None, name, condition),
        }
    }

    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn schedule(&self) -> Option<&str> {
        Some(&self.name[..self.schedule_len?])
    }

    pub fn system(&self) -> &str {
        &self.name[self.schedule_len.map_or(0, |len| len + 1)..self.system_end]
    }

    pub fn condition(&self) -> u32 {
        self.condition
    }

    /// Whether `name` is that of this cursor, of the system whose condition it serves, or of its
    /// schedule.
    pub(super) fn belongs_to(&self, name: &str) -> bool {
        self.name == name || self.name[..self.system_end] == *name || self.schedule() == Some(name)
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        let mut name = core::mem::take(&mut self.name);
        name.clone_from(&source.name);
        *self = Self { name, ..*source };
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.name.capacity()
    }
}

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
