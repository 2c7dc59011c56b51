//! What a schedule's sets add to its order: the turns at which their conditions are asked, and the outboxes of the systems that
//! defer their commands together.

use super::order::{Member, Order, TaskOrder, order};
use super::plan::Load;
use super::sets::{Scope, Set, SetId};
use super::step::{Facts, SharedStep};
use super::task::Task;
use super::{Schedule, ScheduleError};
use crate::access::{Access, Mode};
use crate::raw::{Schema, is_pinned};
use alloc::vec::Vec;

/// One of `count` outboxes.
#[derive(Clone, Copy)]
pub struct Outbox {
    pub number: usize,
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Who {
    /// The task that has this index.
    Task(usize),
    /// A *gate*, which asks the conditions of this set before its first member, for all the members.
    Gate(SetId),
}

/// A place in a pass through the phases.
pub struct Turn {
    pub who: Who,
    pub load: Load,
    pub outbox: Option<Outbox>,
}

pub struct Layout {
    pub order: Order,
    pub turns: Vec<Turn>,
    /// By task, all the sets that it is in.
    pub sets: Vec<Vec<SetId>>,
}

/// The sets that count in a schedule, with their conditions.
pub struct Sets<'a, W: Schema> {
    pub scope: Scope<'a>,
    all: Vec<&'a Set<SharedStep<W>>>,
}

impl<'a, W: Schema> Sets<'a, W> {
    pub fn none() -> Self {
        Self { scope: Scope::default(), all: Vec::new() }
    }

    /// Those of a schedule that is nested in this one, and has these of its `own`.
    pub fn within(&self, own: &'a [Set<SharedStep<W>>]) -> Self {
        let inherited =
            self.all.iter().copied().filter(|set| matches!(set.rules.id, SetId::Type(_)));
        Self {
            scope: self.scope.within(&mut own.iter().map(|set| &set.rules)),
            all: inherited.chain(own).collect(),
        }
    }

    pub fn conditions(&self, id: SetId) -> impl Iterator<Item = &'a SharedStep<W>> {
        self.all.iter().filter(move |set| set.rules.id == id).flat_map(|set| &set.conditions)
    }
}

/// What planning needs of these steps. There are gates and outboxes yet to come.
fn load_of<W: Schema>(steps: &[(&'static Access, Facts)], can_fail: bool) -> Load {
    let edits_observed = steps.iter().any(|(_, facts)| facts.edits_observed);
    let has_world = steps.iter().any(|(access, _)| access.takes_world());
    Load {
        accesses: steps.iter().map(|&(access, _)| access).collect(),
        has_commands: edits_observed || steps.iter().any(|(access, _)| access.has_commands()),
        can_fail,
        sees_all: edits_observed || has_world,
        is_alone: sends_itself_expiring::<W>(steps)
            || steps.iter().any(|(access, _)| is_pinned::<W>(access)),
        gates: Vec::new(),
        ends_deferral: false,
    }
}

/// Whether a step can send an event that expires for another of the task's. Where the log ends for
/// that one is then not known before the task starts, as it must be for a task that overlaps others.
fn sends_itself_expiring<W: Schema>(steps: &[(&'static Access, Facts)]) -> bool {
    let mut found = false;
    for (i, (access, _)) in steps.iter().enumerate() {
        access.for_each(&mut |sent| {
            if let Access::Use(entry, Mode::Owns, _) = *sent
                && W::ENTRIES.get(entry).is_some_and(|info| info.expires)
            {
                for (_, facts) in &steps[i + 1..] {
                    facts.watched.for_each_entry(&mut |read| found |= read == entry);
                }
            }
        });
    }
    found
}

impl<W: Schema> Task<W> {
    fn list_nested<'a>(&'a self, scope: &Scope<'a>, members: &mut Vec<Member<'a>>) {
        let Some(nested) = &self.nested else { return };
        let scope = scope.within(&mut nested.sets.iter().map(|set| &set.rules));
        for task in nested.added() {
            let mut member = Member::new(&task.tag, &scope);
            member.sets.retain(|set| matches!(set, SetId::Type(_)));
            members.push(member);
            task.list_nested(&scope, members);
        }
    }
}

impl<W: Schema> Schedule<W> {
    /// `sets` are those that count in this schedule, which is to be called `name`.
    pub(super) fn layout(&self, name: &str, sets: &Sets<'_, W>) -> Result<Layout, ScheduleError> {
        let mut orders = Vec::new();
        for task in self.added() {
            let mut nested = Vec::new();
            task.list_nested(&sets.scope, &mut nested);
            orders.push(TaskOrder::new(&task.tag, nested, &sets.scope));
        }
        let order = order(name, &orders, &sets.scope)?;
        let of_tasks = Vec::from_iter(orders.into_iter().map(|task| task.own.sets));
        let mut turns = Vec::new();
        for &index in &order.phases {
            let task = &self.tasks[index];
            let steps = task.steps.iter().filter(|step| !step.is_derived);
            let mut load = load_of::<W>(
                &Vec::from_iter(steps.map(|step| (step.job.access(), step.facts))),
                task.can_fail,
            );
            // A nested schedule asks for itself, since it may ask again between its fixed steps.
            if task.nested.is_none() {
                load.gates = place_gates(&of_tasks[index], sets, &mut turns);
            }
            turns.push(Turn { who: Who::Task(index), load, outbox: None });
        }
        assign_outboxes(&mut turns, &of_tasks, &sets.scope);
        Ok(Layout { order, turns, sets: of_tasks })
    }
}

/// Gives a turn to each of these sets that has conditions and no turn yet. Returns the places of all their gates.
fn place_gates<W: Schema>(ids: &[SetId], sets: &Sets<'_, W>, turns: &mut Vec<Turn>) -> Vec<usize> {
    let place_of = |turns: &[Turn], id| turns.iter().position(|turn| turn.who == Who::Gate(id));
    for &id in ids {
        let steps = Vec::from_iter(sets.conditions(id).map(|step| (step.access, step.facts)));
        if !steps.is_empty() && place_of(turns, id).is_none() {
            let gates = sets
                .scope
                .all_of(&[id])
                .into_iter()
                .filter_map(|outer| place_of(turns, outer))
                .collect();
            turns.push(Turn {
                who: Who::Gate(id),
                load: Load { gates, ..load_of::<W>(&steps, false) },
                outbox: None,
            });
        }
    }
    ids.iter().filter_map(|&id| place_of(turns, id)).collect()
}

/// Finds each stretch of turns that are all of members of one set which defers commands, or of gates between those.
fn assign_outboxes(turns: &mut [Turn], sets: &[Vec<SetId>], scope: &Scope<'_>) {
    let mut start = 0;
    while start < turns.len() {
        let sets_of =
            |turn: &Turn| if let Who::Task(task) = turn.who { &sets[task][..] } else { &[] };
        let set = sets_of(&turns[start]).iter().find(|&&set| scope.defers_commands(set));
        let is_member = |turn: &Turn| set.is_some_and(|set| sets_of(turn).contains(set));
        let goes_on = |turn: &&Turn| {
            !turn.load.sees_all && (is_member(turn) || matches!(turn.who, Who::Gate(_)))
        };
        let reach = turns[start..].iter().take_while(goes_on).count();
        let length =
            turns[start..start + reach].iter().rposition(is_member).map_or(1, |last| last + 1);
        let stretch = &mut turns[start..start + length];
        let count = stretch.iter().filter(|turn| turn.load.has_commands).count();
        if length > 1 && count != 0 {
            for (number, turn) in
                stretch.iter_mut().filter(|turn| turn.load.has_commands).enumerate()
            {
                (turn.outbox, turn.load.has_commands) = (Some(Outbox { number, count }), false);
            }
            stretch[length - 1].load.ends_deferral = true;
        }
        start += length;
    }
}
