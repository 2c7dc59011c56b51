//! Reading a map from the names of entries, and saying where the reading of a file has failed.

use super::containers::ReadStruct;
use super::forms::{EachValue, Forms};
use super::names::{Kind, find_entry, nearest_name};
use super::values::Persistent;
use crate::bits::BitSet;
use crate::entity::Entity;
use crate::raw::Schema;
use crate::snapshot::Unhashed;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// What is known while a file is read, apart from its contents. What an error should say is kept here, since
/// some formats drop an error's text.
#[derive(Default)]
pub struct Reader {
    /// Whether the file is a save, which may hold an entry that has since become transient.
    pub is_save: bool,
    pub skip_unknown: bool,
    pub trust_types: bool,
    forms: Option<Forms>,
    /// The names that have been skipped, each once, in the order met.
    pub skipped: Vec<String>,
    skipped_before: BTreeSet<String>,
    /// What to say of an error in the part that is being read.
    pub place: String,
    /// The entity of a prefab that is being read.
    pub entity: Option<Label>,
    /// The same as `place` but more exact, once there has been an error.
    failed: Option<String>,
    /// Why this crate has refused the input.
    refusal: Option<String>,
}

/// An entity of a prefab as an error names it: by its place in the file, and by its id if it has one.
#[derive(Clone, Copy)]
pub struct Label(pub u32, pub Option<Entity>);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity number {}", u64::from(self.0) + 1)?;
        self.1.map_or(Ok(()), |id| write!(f, " ({id})"))
    }
}

impl Reader {
    pub fn refuse<E: Error>(&mut self, reason: String) -> E {
        E::custom(self.note_refusal(reason))
    }

    fn note_refusal(&mut self, reason: String) -> &str {
        self.refusal.insert(if let Some(entity) = self.entity {
            format!("{entity}: {reason}")
        } else {
            reason
        })
    }

    /// Says, on the way out from an error, what the part that failed was a part of.
    pub fn failed_in(&mut self, whole: &dyn fmt::Display) {
        self.failed = Some(match &self.failed {
            Some(part) => format!("{part} of {whole}"),
            None => format!("cannot read {whole}"),
        });
    }

    pub fn has_failed(&self) -> bool {
        self.failed.is_some()
    }

    /// The fullest account of the error that ended the reading.
    pub fn explain(&mut self, error: &dyn fmt::Display) -> String {
        let error = error.to_string();
        match self.refusal.take() {
            // A format that keeps the text adds a line and a column to it.
            Some(refusal) if error.contains(&refusal) => error,
            Some(refusal) => refusal,
            None => format!("{}: {error}", self.failed.as_ref().unwrap_or(&self.place)),
        }
    }

    /// Reads the field `version` of a file of this kind, whose newest version is `newest`.
    pub fn version<'de, D: Deserializer<'de>>(
        &mut self,
        file: &str,
        newest: u32,
        from: D,
    ) -> Result<u32, D::Error> {
        let version = u32::deserialize(from)?;
        if !(1..=newest).contains(&version) {
            return Err(self.refuse(format!(
                "the {file} has format version {version}, and only 1 to {newest} can be read"
            )));
        }
        Ok(version)
    }

    /// The number of the entry that the file calls `name`, or `None` if it is to be skipped.
    pub fn find<W: Schema>(&self, kind: Kind, name: &str) -> Result<Option<usize>, String> {
        match find_entry::<W>(kind, name) {
            Some(entry) if !W::ENTRIES[entry].transient => Ok(Some(entry)),
            _ if self.skip_unknown => Ok(None),
            Some(_) if self.is_save => Ok(None),
            Some(_) => Err(format!("the {kind} `{name}` is transient")),
            None if self.is_save => Err(format!(
                "the world `{}` has no {kind} `{name}`; if it has been renamed, give it \
                 `#[alias = \"{name}\"]`, or else load with `Loader::skip_unknown`",
                W::NAME
            )),
            None => {
                let hint =
                    nearest_name::<W>(kind, name).map(|name| format!("; the nearest is `{name}`"));
                Err(format!("`{}` has no {kind} `{name}`{}", W::NAME, hint.unwrap_or_default()))
            }
        }
    }

    pub fn read_forms<'de, D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        Unhashed::deserialize(from).map(|Unhashed(forms)| self.forms = Some(forms))
    }

    /// Checks the values that have been read against the forms that the file gave.
    pub fn check_forms<W: Persistent>(&mut self, each: EachValue<'_, W>) -> Result<(), String> {
        self.forms.take().filter(|_| !self.trust_types).map_or(Ok(()), |forms| forms.check(each))
    }

    fn note_skipped(&mut self, name: &str) {
        if self.skipped_before.insert(name.into()) {
            self.skipped.push(name.into());
        }
    }
}

/// A file that is being read, and has maps from the names of entries.
pub trait Entries<'de>: ReadStruct<'de> {
    type World: Schema;

    fn reader(&mut self) -> &mut Reader;

    /// Says why an entry may not be in this map, which so far has those `listed`.
    fn check(&self, _entry: usize, _listed: &BitSet) -> Result<(), String> {
        Ok(())
    }

    /// Reads what the file has for an entry.
    fn entry<D: Deserializer<'de>>(&mut self, entry: usize, from: D) -> Result<(), D::Error>;

    /// Reads past an entry that is skipped.
    fn skip<D: Deserializer<'de>>(&mut self, _: Kind, from: D) -> Result<(), D::Error> {
        IgnoredAny::deserialize(from).map(drop)
    }

    /// Reads a map of entries of one kind.
    fn entries<D: Deserializer<'de>>(&mut self, kind: Kind, from: D) -> Result<(), D::Error> {
        from.deserialize_map(Map(self, kind))
    }
}

struct Map<'a, F>(&'a mut F, Kind);

impl<'de, F: Entries<'de>> Visitor<'de> for Map<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a map from the names of {}s", self.1)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(file, kind) = self;
        let (mut listed, mut skipped) = (BitSet::EMPTY, BTreeSet::new());
        while let Some(name) = map.next_key::<String>()? {
            let reader = file.reader();
            let found = reader.find::<F::World>(kind, &name).map_err(|why| reader.refuse(why))?;
            // An entry may also come once under its name and once under an alias.
            if !found.map_or_else(|| skipped.insert(name.clone()), |entry| listed.insert(entry)) {
                return Err(reader.refuse(format!("the {kind} `{name}` is listed twice")));
            }
            match found {
                Some(entry) => {
                    file.check(entry, &listed).map_err(|why| file.reader().refuse(why))?
                }
                None => reader.note_skipped(&name),
            }
            if let Err(error) = map.next_value_seed(Entry { file, kind, found }) {
                let action = if found.is_some() { "read" } else { "skip" };
                file.reader().failed = Some(format!("cannot {action} the {kind} `{name}`"));
                return Err(error);
            }
        }
        Ok(())
    }
}

struct Entry<'a, F> {
    file: &'a mut F,
    kind: Kind,
    found: Option<usize>,
}

impl<'de, F: Entries<'de>> DeserializeSeed<'de> for Entry<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match self.found {
            Some(entry) => self.file.entry(entry, from),
            None => self.file.skip(self.kind, from),
        }
    }
}
