//! The order in which a schedule's tasks run: by rank, then as added, but for `before` and `after`.

use super::ScheduleError;
use super::lineup::{Lineup, Wish};
use super::names::ends_path;
use super::task::Task;
use crate::history::portable;
use crate::raw::Schema;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

/// The task at fault, and what is wrong.
type Fault = (usize, String);

/// The indices of the tasks, in the order in which they run.
pub fn order<W: Schema>(schedule: &str, tasks: &[Task<W>]) -> Result<Vec<usize>, ScheduleError> {
    arrange(tasks).map_err(|(task, why)| ScheduleError::misplaced(schedule, &tasks[task].name, why))
}

fn arrange<W: Schema>(tasks: &[Task<W>]) -> Result<Vec<usize>, Fault> {
    // A task's turn is the place that it would have if none asked for another.
    let mut by_turn = Vec::from_iter(0..tasks.len());
    by_turn.sort_by_key(|&task| tasks[task].place.rank);
    let mut turns = vec![0; tasks.len()];
    by_turn.iter().enumerate().for_each(|(turn, &task)| turns[task] = turn);

    let wishes = by_turn.iter().map(|&task| wishes(tasks, task, &turns).map_err(|why| (task, why)));
    match Lineup::arrange(wishes.collect::<Result<_, _>>()?) {
        Ok(order) => Ok(order.into_iter().map(|turn| by_turn[turn]).collect()),
        Err(cycle) => {
            let names = cycle.iter().chain(&cycle[..1]).map(|&turn| &*tasks[by_turn[turn]].name);
            let why = format!("the order has a cycle: {}", quoted(names, " before "));
            Err((by_turn[cycle[0]], why))
        }
    }
}

/// What a task asks for, without what the ranks see to already.
fn wishes<W: Schema>(
    tasks: &[Task<W>],
    asker: usize,
    turns: &[usize],
) -> Result<Vec<Wish>, String> {
    let mut wishes = Vec::new();
    for &(side, ref name) in &tasks[asker].constraints {
        let other = find(tasks, name)?;
        let [early, late] = side.sort(&tasks[asker], &tasks[other]);
        if early.place.rank > late.place.rank {
            let (early, late) = (&early.name, &late.name);
            return Err(format!("`{early}` is to run before `{late}`, but is in a later phase"));
        }
        if early.place.rank == late.place.rank {
            wishes.push((side, turns[other]));
        }
    }
    Ok(wishes)
}

/// The one task that `name` means. A whole name counts before the end of a path, and the
/// schedule's own tasks before those that are nested in them.
pub fn find<W: Schema>(tasks: &[Task<W>], name: &str) -> Result<usize, String> {
    let name = portable(name);
    let is_whole = |task: &Task<W>| portable(&task.name) == name;
    let is_end = |task: &Task<W>| ends_path(&portable(&task.name), &name);
    let holds = |task: &Task<W>| task.holds(&|inner| is_whole(inner) || is_end(inner));
    for matches in [&is_whole as &dyn Fn(&Task<W>) -> bool, &is_end, &holds] {
        let found: Vec<_> = (0..tasks.len()).filter(|&index| matches(&tasks[index])).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(only),
            _ => {
                let names = quoted(found.iter().map(|&index| &*tasks[index].name), " or ");
                return Err(format!("`{name}` could mean {names}"));
            }
        }
    }
    Err(format!("no system or nested schedule is called `{name}`"))
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>, separator: &str) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(separator)
}
