//! Putting into a schedule's tasks what its [layout](super::layout) has found.
//!
//! A gate is a task of its own, whose steps lower a flag, ask the set's conditions, and raise the flag. Each member gets a
//! first condition that only looks at the flag. So a member is skipped in just the way that any system is.

use super::layout::{Layout, Sets, Turn, Who};
use super::names::Names;
use super::section::Rank;
use super::sets::SetId;
use super::step::{Step, reads_only_states};
use super::task::Task;
use crate::raw::Schema;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Adds the gates after the `tasks`, and to the order of the phases. The tasks have been unprepared.
pub fn install<W: Schema>(tasks: &mut Vec<Task<W>>, layout: &mut Layout, sets: &Sets<'_, W>) {
    for (task, ids) in tasks.iter_mut().zip(&layout.sets) {
        // These run out of the order of the phases, or ask again in the middle of a turn.
        if task.nested.is_some() || matches!(task.tag.place.rank, Rank::Change(_)) {
            ids.iter()
                .flat_map(|&id| sets.conditions(id))
                .for_each(|shared| task.add_condition(shared.step()));
        }
    }
    // By turn. Only those of gates are used.
    let flags = Vec::from_iter(
        layout
            .turns
            .iter()
            .map(|turn| (!matches!(turn.who, Who::Task(_))).then(Arc::<AtomicBool>::default)),
    );
    let (mut names, mut deferring) = (Names::default(), Vec::<String>::new());
    layout.order.phases.clear();
    for (Turn { who, load, lane }, flag) in layout.turns.iter().zip(&flags) {
        if let (Who::Gate(id), Some(flag)) = (*who, flag) {
            let mut gate = gate(id, flag, sets);
            gate.tag.name = names.free(sets.scope.name(id));
            names.take(&gate.tag.name);
            tasks.push(gate);
        }
        let index = if let Who::Task(index) = *who { index } else { tasks.len() - 1 };
        layout.order.phases.push(index);
        let task = &mut tasks[index];
        // A gate lowers its own flag before it looks at those of the sets around it.
        let first = usize::from(matches!(who, Who::Gate(_)));
        for &place in &load.gates {
            let (Who::Gate(id), Some(flag)) = (layout.turns[place].who, flags[place].clone())
            else {
                continue;
            };
            task.steps.insert(first, Step::derived(move || flag.load(Relaxed)));
            let of_states =
                sets.conditions(id).filter(|shared| reads_only_states::<W>(shared.access));
            task.advisers.extend(of_states.map(|shared| shared.step()));
        }
        task.lane = *lane;
        deferring.extend(lane.map(|_| task.tag.name.clone()));
        task.applies = load.ends_deferral.then(|| core::mem::take(&mut deferring));
    }
}

fn gate<W: Schema>(id: SetId, flag: &Arc<AtomicBool>, sets: &Sets<'_, W>) -> Task<W> {
    let set_to = |value| {
        let flag = flag.clone();
        Step::derived(move || {
            flag.store(value, Relaxed);
            true
        })
    };
    let mut gate = Task::of(set_to(true), "", TypeId::of::<()>());
    sets.conditions(id).for_each(|shared| gate.add_condition(shared.step()));
    gate.steps.insert(0, set_to(false));
    gate
}
