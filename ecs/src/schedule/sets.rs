//! Sets of systems, and what `before` and `after` can name. Nothing here names the world, so it is compiled only once.

use super::arrange::Side;
use crate::raw::{as_text, erased_type_id};
use alloc::string::String;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};

/// What a `before` or an `after` names.
#[derive(Clone)]
pub enum Target {
    Name(String),
    /// A function or a set, with the name of its type.
    Type(TypeId, &'static str),
}

impl Target {
    pub fn of<L>(label: &L) -> Self {
        match as_text(label) {
            Some(name) => Self::Name(name.into()),
            None => Self::Type(erased_type_id::<L>(), type_name::<L>()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SetId {
    /// A set that the user has declared.
    Type(TypeId),
    /// The systems that one `add` has added, from the task that has this index on.
    Tuple(usize),
}

impl SetId {
    pub fn of<S: 'static>() -> Self {
        const { assert!(size_of::<S>() == 0, "a set is a unit struct, such as `struct Pausable;`") };
        Self::Type(TypeId::of::<S>())
    }
}

/// What one schedule says of a set, but for its conditions.
pub struct SetRules {
    pub id: SetId,
    pub name: String,
    /// The sets that have all its members too.
    pub within: Vec<SetId>,
    pub constraints: Vec<(Side, Target)>,
    pub defers_commands: bool,
}

/// The same with its conditions, each a `C`.
pub struct Set<C> {
    pub rules: SetRules,
    pub conditions: Vec<C>,
}

/// The set with this id, which is added if there is none.
pub fn open<'a, C>(sets: &'a mut Vec<Set<C>>, id: SetId, name: &str) -> &'a mut Set<C> {
    let index = sets.iter().position(|set| set.rules.id == id).unwrap_or_else(|| {
        let (within, constraints) = (Vec::new(), Vec::new());
        let rules = SetRules { id, name: name.into(), within, constraints, defers_commands: false };
        sets.push(Set { rules, conditions: Vec::new() });
        sets.len() - 1
    });
    &mut sets[index]
}

/// Puts the tuple that begins at the task `first`, if it has conditions, within the other sets that its members have
/// `joined`. Its conditions then use up no event while those keep its members out.
pub fn nest_tuple<C>(sets: &mut [Set<C>], first: usize, joined: &[SetId]) {
    let tuple = SetId::Tuple(first);
    if let Some(set) = sets.iter_mut().find(|set| set.rules.id == tuple) {
        set.rules.within = joined.iter().copied().filter(|&id| id != tuple).collect();
    }
}

/// The sets that count in a schedule: those of the schedules around it, and then its own.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub sets: Vec<&'a SetRules>,
    /// How many are from around it.
    pub inherited: usize,
}

impl<'a> Scope<'a> {
    /// That of a schedule which is nested in this one.
    pub fn within(&self, own: &mut dyn Iterator<Item = &'a SetRules>) -> Self {
        let mut sets = self.sets.clone();
        sets.retain(|set| matches!(set.id, SetId::Type(_)));
        let inherited = sets.len();
        sets.extend(own);
        Self { sets, inherited }
    }

    /// The sets that a task has `joined`, and all that those are within. Each comes after those that it is within.
    pub fn all_of(&self, joined: &[SetId]) -> Vec<SetId> {
        let (mut seen, mut all) = (Vec::new(), Vec::new());
        joined.iter().for_each(|&id| self.visit(id, &mut seen, &mut all));
        all
    }

    fn visit(&self, id: SetId, seen: &mut Vec<SetId>, all: &mut Vec<SetId>) {
        if !seen.contains(&id) {
            seen.push(id);
            let outer = self.sets.iter().filter(|set| set.id == id).flat_map(|set| &set.within);
            outer.for_each(|&outer| self.visit(outer, seen, all));
            all.push(id);
        }
    }

    pub fn name(&self, id: SetId) -> &'a str {
        self.sets.iter().find(|set| set.id == id).map_or("", |set| &set.name)
    }

    pub fn defers_commands(&self, id: SetId) -> bool {
        self.sets.iter().any(|set| set.id == id && set.defers_commands)
    }
}

/// A set that has data, whose values would all name the same set:
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// enum Stage { Early, Late }
/// world! { struct Game {} }
/// Schedule::<Game>::new("tick").add(|| {}).in_set(Stage::Late);
/// ```
#[cfg(doctest)]
struct Refused;
