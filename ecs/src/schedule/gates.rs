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
    install_own_conditions(tasks, layout, sets);
    // By turn. Only those of gates are used.
    let flags = Vec::from_iter(
        layout
            .turns
            .iter()
            .map(|turn| (!matches!(turn.who, Who::Task(_))).then(Arc::<AtomicBool>::default)),
    );
    let (mut names, mut deferring) = (Names::default(), Vec::<String>::new());
    layout.order.phases.clear();
    for (Turn { who, load, outbox }, flag) in layout.turns.iter().zip(&flags) {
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
            let (Who::Gate(id), Some(flag)) = (layout.turns[place].who, &flags[place]) else {
                continue;
            };
            task.steps.insert(first, look_at(flag));
            let of_states =
                sets.conditions(id).filter(|shared| reads_only_states::<W>(shared.access));
            task.advisers.extend(of_states.map(|shared| shared.step()));
        }
        task.outbox = *outbox;
        deferring.extend(outbox.map(|_| task.tag.name.clone()));
        task.applies = load.ends_deferral.then(|| core::mem::take(&mut deferring));
    }
}

/// Gives the conditions of their sets to the tasks that have no gate: those that run out of the order of the phases, or ask again in
/// the middle of a turn. Of a tuple only the first asks, and leaves the answer in a flag.
fn install_own_conditions<W: Schema>(tasks: &mut [Task<W>], layout: &Layout, sets: &Sets<'_, W>) {
    let mut answers: Vec<(SetId, Arc<AtomicBool>)> = Vec::new();
    for index in layout.order.all() {
        let task = &mut tasks[index];
        if task.nested.is_none() && !matches!(task.tag.place.rank, Rank::Change(_)) {
            continue;
        }
        for &id in &layout.sets[index] {
            if let Some((_, flag)) = answers.iter().find(|(tuple, _)| *tuple == id) {
                task.steps.insert(0, look_at(flag));
                continue;
            }
            sets.conditions(id).for_each(|shared| task.add_condition(shared.step()));
            if let SetId::Tuple(_) = id {
                let flag = Arc::default();
                task.steps.insert(task.steps.len() - 1, set_to(&flag, true));
                task.steps.insert(0, set_to(&flag, false));
                answers.push((id, flag));
            }
        }
    }
}

fn gate<W: Schema>(id: SetId, flag: &Arc<AtomicBool>, sets: &Sets<'_, W>) -> Task<W> {
    let mut gate = Task::of(set_to(flag, true), "", TypeId::of::<()>());
    sets.conditions(id).for_each(|shared| gate.add_condition(shared.step()));
    gate.steps.insert(0, set_to(flag, false));
    gate
}

fn set_to<W: Schema>(flag: &Arc<AtomicBool>, value: bool) -> Step<W> {
    let flag = flag.clone();
    Step::derived(move || {
        flag.store(value, Relaxed);
        true
    })
}

fn look_at<W: Schema>(flag: &Arc<AtomicBool>) -> Step<W> {
    let flag = flag.clone();
    Step::derived(move || flag.load(Relaxed))
}
