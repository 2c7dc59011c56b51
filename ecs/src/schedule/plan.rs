//! Which systems may overlap.
//!
//! Systems are put in stages that run one after another. Each goes in the first stage that comes
//! after every earlier system that it must wait for.

use crate::access::{Access, Clash};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ptr;

/// The tasks of each stage, by their places in the order of a serial run.
pub type Plan = Vec<Vec<usize>>;

struct Placement {
    stage: usize,
    /// The task that keeps it out of the stage before, and why.
    waits_for: Option<(usize, Reason)>,
}

#[derive(Clone, Copy)]
enum Reason {
    Clash(Clash),
    /// The earlier task has commands or can fail.
    Barrier,
    /// This task has commands or can fail, so it cannot end before an earlier one.
    IsBarrier,
    /// The earlier task asks the conditions of one of this task's sets.
    Gate,
}

/// All of a task that decides which others it can overlap.
#[derive(Clone)]
pub struct Load {
    /// Those of its steps.
    pub accesses: Vec<&'static Access>,
    /// Whether it has commands that are applied when it returns.
    pub has_commands: bool,
    pub can_fail: bool,
    /// Whether it has the whole world, or edits what observers wait for.
    pub sees_all: bool,
    /// Whether it has to run alone for another reason.
    pub is_alone: bool,
    /// The places of the gates whose answers it needs.
    pub gates: Vec<usize>,
    /// Whether the commands that it and earlier tasks have deferred are applied when it returns.
    pub ends_deferral: bool,
}

impl Load {
    fn applies_commands(&self) -> bool {
        self.has_commands || self.ends_deferral
    }

    /// Whether later systems depend on how it ends, and so cannot start before that.
    fn is_barrier(&self) -> bool {
        self.applies_commands() || self.can_fail || self.runs_alone()
    }

    fn runs_alone(&self) -> bool {
        self.sees_all || self.is_alone
    }

    /// Why a `later` task cannot start before this one has ended.
    fn holds_up(&self, later: &Self) -> Option<Reason> {
        if self.applies_commands() || self.can_fail {
            Some(Reason::Barrier)
        } else {
            self.clash(later).map(Reason::Clash)
        }
    }

    /// Commands do not count. They make a barrier, or else have an outbox.
    fn clash(&self, other: &Self) -> Option<Clash> {
        if self.runs_alone() || other.runs_alone() {
            return Some(Clash::Whole);
        }
        let clash = |a: &Access| {
            other.accesses.iter().find_map(|b| a.clash_ignoring(b, Some(Access::QUEUE)))
        };
        self.accesses.iter().find_map(|a| clash(a))
    }
}

/// The few tasks that can decide the stage of a later one. Of tasks with the same parameters, only
/// the first in the latest stage can, so planning does not compare every pair.
#[derive(Default)]
struct Deciders {
    /// The last task that [is a barrier](Load::is_barrier).
    barrier: Option<usize>,
    by_access: BTreeMap<*const Access, usize>,
}

impl Deciders {
    /// Takes in the task that has been placed last.
    fn add(&mut self, task: &Load, placements: &[Placement]) {
        let index = placements.len() - 1;
        if task.is_barrier() {
            self.barrier = Some(index);
        }
        for &access in &task.accesses {
            let decider = self.by_access.entry(ptr::from_ref(access)).or_insert(index);
            if placements[*decider].stage < placements[index].stage {
                *decider = index;
            }
        }
    }

    fn in_order(&self) -> Vec<usize> {
        let mut tasks: Vec<_> = self.by_access.values().copied().chain(self.barrier).collect();
        tasks.sort_unstable();
        tasks
    }
}

fn place(tasks: &[&Load]) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::new();
    let mut deciders = Deciders::default();
    for task in tasks {
        let mut place = Placement { stage: 0, waits_for: None };
        for &gate in &task.gates {
            if placements[gate].stage >= place.stage {
                place = Placement {
                    stage: placements[gate].stage + 1,
                    waits_for: Some((gate, Reason::Gate)),
                };
            }
        }
        for index in deciders.in_order() {
            let (earlier, at) = (tasks[index], &placements[index]);
            let (stage, reason) = match earlier.holds_up(task) {
                Some(reason) => (at.stage + 1, reason),
                None if task.is_barrier() => (at.stage, Reason::IsBarrier),
                None => continue,
            };
            if stage > place.stage {
                place = Placement { stage, waits_for: Some((index, reason)) };
            }
        }
        placements.push(place);
        deciders.add(task, &placements);
    }
    placements
}

pub fn plan(tasks: &[&Load]) -> Plan {
    let mut plan = Plan::new();
    for (task, Placement { stage, .. }) in place(tasks).into_iter().enumerate() {
        plan.resize_with(plan.len().max(stage + 1), Vec::new);
        plan[stage].push(task);
    }
    plan
}

/// The stage of each task, and in words what keeps it out of the one before. `names` are those of the tasks, and `entry`
/// gives that of an entry.
pub fn explained(
    tasks: &[&Load],
    names: &[&str],
    entry: fn(usize) -> &'static str,
) -> Vec<(usize, Option<String>)> {
    let why = |(other, reason): (usize, _)| explain(tasks[other], names[other], reason, entry);
    place(tasks).into_iter().map(|place| (place.stage, place.waits_for.map(why))).collect()
}

/// The same as text, stage by stage.
pub fn describe(tasks: &[&Load], names: &[&str], entry: fn(usize) -> &'static str) -> String {
    let (explained, mut text) = (explained(tasks, names, entry), String::new());
    for (number, stage) in (1..).zip(plan(tasks)) {
        text += &format!("stage {number}\n");
        for task in stage {
            let why = explained[task].1.as_ref().map(|why| format!(": {why}"));
            text += &format!("  {}{}\n", names[task], why.unwrap_or_default());
        }
    }
    text
}

/// Why a task must wait for the end of an `earlier` one, which has this name, if it must.
#[cfg(feature = "reflect")]
pub fn why_after(
    earlier: &Load,
    name: &str,
    task: &Load,
    entry: fn(usize) -> &'static str,
) -> Option<String> {
    Some(explain(earlier, name, earlier.holds_up(task)?, entry))
}

fn explain(earlier: &Load, name: &str, reason: Reason, entry: fn(usize) -> &'static str) -> String {
    match reason {
        Reason::Clash(Clash::Entry(number)) => format!("after {name}, over `{}`", entry(number)),
        Reason::Clash(Clash::Whole) => format!("after {name}, over the whole world"),
        Reason::Barrier if earlier.ends_deferral => {
            format!("after {name}, with which deferred commands are applied")
        }
        Reason::Barrier if earlier.has_commands => format!("after {name}, which has commands"),
        Reason::Barrier => format!("after {name}, which can fail"),
        Reason::IsBarrier => format!("not before {name}, as it has commands or can fail"),
        Reason::Gate => format!("after the conditions of {name}"),
    }
}
