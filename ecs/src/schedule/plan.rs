//! Which systems may overlap.
//!
//! Systems are put in stages that run one after another. Each goes in the first stage that comes
//! after every earlier system that it must wait for.

use super::task::Task;
use crate::access::{Access, Clash};
use crate::raw::{Schema, is_pinned};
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
}

impl<W: Schema> Task<W> {
    /// Whether later systems depend on how it ends, and so cannot start before that.
    pub fn is_barrier(&self) -> bool {
        self.has_commands || self.can_fail || self.takes_world()
    }

    /// Whether it has to run alone.
    pub fn takes_world(&self) -> bool {
        self.steps.iter().any(|step| step.job.access().takes_world())
            || self.sends_itself_expiring()
            || self.steps.iter().any(|step| is_pinned::<W>(step.job.access()))
    }

    fn clash(&self, other: &Self) -> Option<Clash> {
        if self.takes_world() || other.takes_world() {
            return Some(Clash::Whole);
        }
        self.steps
            .iter()
            .find_map(|a| other.steps.iter().find_map(|b| a.job.access().clash(b.job.access())))
    }
}

/// The few tasks that can decide the stage of a later one. Of tasks with the same parameters, only
/// the first in the latest stage can, so planning does not compare every pair.
#[derive(Default)]
struct Deciders {
    /// The last task that [is a barrier](Task::is_barrier).
    barrier: Option<usize>,
    by_access: BTreeMap<*const Access, usize>,
}

impl Deciders {
    /// Takes in the task that has been placed last.
    fn add<W: Schema>(&mut self, task: &Task<W>, placements: &[Placement]) {
        let index = placements.len() - 1;
        if task.is_barrier() {
            self.barrier = Some(index);
        }
        for step in &task.steps {
            let decider = self.by_access.entry(ptr::from_ref(step.job.access())).or_insert(index);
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

fn place<W: Schema>(tasks: &[&Task<W>]) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::new();
    let mut deciders = Deciders::default();
    for task in tasks {
        let mut place = Placement { stage: 0, waits_for: None };
        for index in deciders.in_order() {
            let (earlier, at) = (tasks[index], &placements[index]);
            let (stage, reason) = match earlier.clash(task) {
                _ if earlier.has_commands || earlier.can_fail => (at.stage + 1, Reason::Barrier),
                Some(clash) => (at.stage + 1, Reason::Clash(clash)),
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

pub fn plan<W: Schema>(tasks: &[&Task<W>]) -> Plan {
    let mut plan = Plan::new();
    for (task, Placement { stage, .. }) in place(tasks).into_iter().enumerate() {
        plan.resize_with(plan.len().max(stage + 1), Vec::new);
        plan[stage].push(task);
    }
    plan
}

pub fn describe<W: Schema>(tasks: &[&Task<W>]) -> String {
    let placements = place(tasks);
    let mut text = String::new();
    for (number, stage) in (1..).zip(plan(tasks)) {
        text += &format!("stage {number}\n");
        for task in stage {
            let why = placements[task].waits_for.map(|(other, why)| explain(tasks[other], why));
            text += &format!("  {}{}\n", tasks[task].name, why.unwrap_or_default());
        }
    }
    text
}

fn explain<W: Schema>(earlier: &Task<W>, reason: Reason) -> String {
    let name = &earlier.name;
    match reason {
        Reason::Clash(Clash::Entry(entry)) => match W::ENTRIES.get(entry) {
            Some(info) => format!(": after {name}, over `{}`", info.name),
            None => format!(": after {name}, which has commands"),
        },
        Reason::Clash(Clash::Whole) => format!(": after {name}, over the whole world"),
        Reason::Barrier if earlier.has_commands => format!(": after {name}, which has commands"),
        Reason::Barrier => format!(": after {name}, which can fail"),
        Reason::IsBarrier => format!(": not before {name}, as it has commands or can fail"),
    }
}
