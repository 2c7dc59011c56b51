//! Which systems may overlap.
//!
//! Systems are put in stages that run one after another. Each goes in the first stage that comes
//! after every earlier system that it must wait for.

use super::step::Task;
use crate::access::Clash;
use crate::raw::Schema;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The tasks of each stage, in the order added.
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

    pub fn takes_world(&self) -> bool {
        self.steps.iter().any(|step| step.job.access().takes_world())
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

fn place<W: Schema>(tasks: &[Task<W>]) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::new();
    for task in tasks {
        let mut place = Placement { stage: 0, waits_for: None };
        for (index, (earlier, at)) in tasks.iter().zip(&placements).enumerate() {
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
    }
    placements
}

pub fn plan<W: Schema>(tasks: &[Task<W>]) -> Plan {
    let mut plan = Plan::new();
    for (task, Placement { stage, .. }) in place(tasks).into_iter().enumerate() {
        plan.resize_with(plan.len().max(stage + 1), Vec::new);
        plan[stage].push(task);
    }
    plan
}

pub fn describe<W: Schema>(name: &str, tasks: &[Task<W>]) -> String {
    let placements = place(tasks);
    let mut text = format!("schedule `{name}`\n");
    for (number, stage) in (1..).zip(plan(tasks)) {
        text += &format!("stage {number}\n");
        for task in stage {
            let why = placements[task].waits_for.map(|(other, why)| explain(&tasks[other], why));
            text += &format!("  {}{}\n", tasks[task].name, why.unwrap_or_default());
        }
    }
    text
}

fn explain<W: Schema>(earlier: &Task<W>, reason: Reason) -> String {
    let name = &earlier.name;
    match reason {
        Reason::Clash(Clash::Entry(entry)) => {
            format!(": after {name}, over `{}`", W::ENTRIES[entry].name)
        }
        Reason::Clash(Clash::Whole) => format!(": after {name}, over the whole world"),
        Reason::Barrier if earlier.has_commands => format!(": after {name}, which has commands"),
        Reason::Barrier => format!(": after {name}, which can fail"),
        Reason::IsBarrier => format!(": not before {name}, as it has commands or can fail"),
    }
}
