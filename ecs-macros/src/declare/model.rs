use crate::spans::located_at;
use proc_macro2::{Literal, Span, TokenStream};
use std::collections::HashSet;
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

/// The attributes of a declaration, an include or an entry, as far as they depend on `cfg`.
#[derive(Default)]
pub struct Conditional {
    /// The conditions under which it exists.
    pub gates: Vec<TokenStream>,
    /// The attributes that are yet to be read, each with the conditions of its `cfg_attr`.
    pub attributes: Vec<(Vec<TokenStream>, Attribute)>,
}

impl Conditional {
    fn conditions(&self) -> impl Iterator<Item = &TokenStream> {
        self.gates.iter().chain(self.attributes.iter().flat_map(|(gates, _)| gates))
    }

    /// Drops the attributes that need a condition which is `off`. Returns whether their owner exists.
    fn apply(&mut self, off: &[String]) -> bool {
        let is_on =
            |gates: &[TokenStream]| gates.iter().all(|gate| !off.contains(&gate.to_string()));
        self.attributes.retain(|(gates, _)| is_on(gates));
        is_on(&self.gates)
    }

    pub fn take(&mut self) -> impl Iterator<Item = Attribute> + use<> {
        std::mem::take(&mut self.attributes).into_iter().map(|(_, attribute)| attribute)
    }
}

pub struct Declaration {
    /// The attributes that pass through.
    pub attributes: Vec<TokenStream>,
    pub conditional: Conditional,
    pub traits: Traits,
    pub visibility: Visibility,
    pub name: Ident,
    pub includes: Vec<Include>,
    pub entries: Vec<Entry>,
    pub sets: Vec<Set>,
    pub observers: Vec<Observer>,
    /// The trait that a library asks for.
    pub bound: Option<Bound>,
}

/// `pub trait HasPhysics;`
pub struct Bound {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
}

/// Where something comes from that an `include` has brought.
#[derive(Clone)]
pub struct Origin {
    /// Tells the library that has declared it from any other.
    pub library: u32,
    /// The library that was included, which may have it from another, and its number there.
    pub path: Path,
    pub number: Literal,
}

pub struct Observer {
    pub conditional: Conditional,
    /// What errors call it.
    pub name: String,
    /// The path of the function, or of the library that has it.
    pub written: TokenStream,
    pub origin: Option<Origin>,
}

/// An exclusive set.
pub struct Set {
    pub conditional: Conditional,
    pub members: Vec<Member>,
    /// The library that has declared it, if an `include` has brought it.
    pub library: Option<u32>,
}

pub struct Member {
    pub conditional: Conditional,
    /// What errors call it.
    pub name: String,
    pub ty: TokenStream,
    /// What the user wrote for it, which errors point to.
    pub written: TokenStream,
}

pub struct Include {
    pub conditional: Conditional,
    pub path: Path,
}

pub struct Entry {
    pub kind: Kind,
    pub conditional: Conditional,
    pub name: String,
    pub aliases: Vec<String>,
    pub transient: bool,
    pub expires: bool,
    /// The marker of the tree that an event climbs.
    pub climbs: Option<TokenStream>,
    pub origin: Option<Origin>,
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
        let includes = self.includes.iter().map(|include| &include.conditional);
        let entries = self.entries.iter().map(|entry| &entry.conditional);
        let sets = self.sets.iter().flat_map(|set| {
            set.members.iter().map(|member| &member.conditional).chain([&set.conditional])
        });
        let all = [&self.conditional].into_iter().chain(includes).chain(entries).chain(sets);
        let all = all.chain(self.observers.iter().map(|observer| &observer.conditional));
        let (all, mut seen) = (all.flat_map(Conditional::conditions), HashSet::new());
        all.filter(|gate| seen.insert(gate.to_string())).cloned().collect()
    }

    /// Drops what is gated off, given the value of each of the [`conditions`](Self::conditions).
    /// Returns whether the declaration itself exists.
    pub fn apply_conditions(&mut self, answers: &[bool]) -> bool {
        let conditions = self.conditions().into_iter().zip(answers);
        let off: Vec<_> = conditions.filter(|(_, on)| !**on).map(|(c, _)| c.to_string()).collect();
        self.includes.retain_mut(|include| include.conditional.apply(&off));
        self.entries.retain_mut(|entry| entry.conditional.apply(&off));
        self.observers.retain_mut(|observer| observer.conditional.apply(&off));
        self.sets.retain_mut(|set| {
            set.members.retain_mut(|member| member.conditional.apply(&off));
            set.conditional.apply(&off)
        });
        self.conditional.apply(&off)
    }

    pub fn entries_of(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }
}
