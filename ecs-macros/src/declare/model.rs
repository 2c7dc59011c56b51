use crate::spans::located_at;
use proc_macro2::{Span, TokenStream};
use syn::{Attribute, Ident, Path, Visibility};

#[derive(Clone, Copy, PartialEq)]
pub enum Macro {
    World,
    Library,
}

/// In the order in which entries are numbered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Component,
    Resource,
    Event,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Component, Self::Resource, Self::Event];

    pub fn section(self) -> &'static str {
        match self {
            Self::Component => "components",
            Self::Resource => "resources",
            Self::Event => "events",
        }
    }

    pub fn of_section(section: &Ident) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| section == kind.section())
    }
}

/// The traits that `world!` implements itself, in place of their derives.
#[derive(Default)]
pub struct Traits {
    pub clone: bool,
    pub partial_eq: bool,
    pub debug: bool,
    pub serde: bool,
}

pub struct Declaration {
    /// The attributes that pass through.
    pub attributes: Vec<TokenStream>,
    /// The attributes that are yet to be read, each with the conditions of its `cfg_attr`.
    pub written: Vec<(Vec<TokenStream>, Attribute)>,
    /// The `cfg` conditions on the whole of it.
    pub gates: Vec<TokenStream>,
    pub traits: Traits,
    pub visibility: Visibility,
    pub name: Ident,
    pub includes: Vec<Include>,
    pub entries: Vec<Entry>,
}

pub struct Include {
    pub gates: Vec<TokenStream>,
    pub path: Path,
}

pub struct Entry {
    pub kind: Kind,
    pub gates: Vec<TokenStream>,
    pub name: String,
    pub aliases: Vec<String>,
    pub transient: bool,
    pub ty: TokenStream,
    /// What the user wrote for it, which errors point to.
    pub written: TokenStream,
}

impl Entry {
    /// The span for code that is generated for this entry.
    pub fn span(&self) -> Span {
        located_at(&self.written)
    }
}

impl Declaration {
    /// The distinct `cfg` conditions, in the order in which they first appear.
    pub fn conditions(&self) -> Vec<TokenStream> {
        let includes = self.includes.iter().flat_map(|include| &include.gates);
        let entries = self.entries.iter().flat_map(|entry| &entry.gates);
        let mut seen = std::collections::HashSet::new();
        let attributes = self.written.iter().flat_map(|(gates, _)| gates);
        let all = self.gates.iter().chain(attributes).chain(includes).chain(entries);
        all.filter(|gate| seen.insert(gate.to_string())).cloned().collect()
    }

    /// Drops what is gated off, given the value of each of the [`conditions`](Self::conditions).
    /// Returns whether the declaration itself exists.
    pub fn apply_conditions(&mut self, answers: &[bool]) -> bool {
        let conditions = self.conditions().into_iter().zip(answers);
        let off: Vec<_> = conditions.filter(|(_, on)| !**on).map(|(c, _)| c.to_string()).collect();
        let is_on =
            |gates: &[TokenStream]| gates.iter().all(|gate| !off.contains(&gate.to_string()));
        self.written.retain(|(gates, _)| is_on(gates));
        self.includes.retain(|include| is_on(&include.gates));
        self.entries.retain(|entry| is_on(&entry.gates));
        is_on(&self.gates)
    }

    pub fn entries_of(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }
}
