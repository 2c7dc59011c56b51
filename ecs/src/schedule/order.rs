//! The order in which a schedule's tasks run: by rank, then as added, but for `before` and `after`.

use super::ScheduleError;
use super::arrange::{Arrangement, Constraint, Side};
use super::names::ends_path;
use super::section::Rank;
use crate::change::portable;
use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

/// All of a task that decides its place. It does not name the world, so this file is compiled only once.
pub struct TaskOrder<'a> {
    pub name: &'a str,
    pub rank: Rank,
    pub constraints: &'a [(Side, String)],
    /// The names of the tasks that are nested in it, at any depth.
    pub nested: Vec<&'a str>,
}

/// The task at fault, and what is wrong.
type Fault = (usize, String);

/// The indices of the tasks, in the order in which they run.
pub fn order(schedule: &str, tasks: &[TaskOrder<'_>]) -> Result<Vec<usize>, ScheduleError> {
    arrange(tasks).map_err(|(task, why)| ScheduleError::misplaced(schedule, tasks[task].name, why))
}

fn arrange(tasks: &[TaskOrder<'_>]) -> Result<Vec<usize>, Fault> {
    // A task's turn is the place that it would have if none asked for another.
    let mut by_turn = Vec::from_iter(0..tasks.len());
    by_turn.sort_by_key(|&task| tasks[task].rank);
    let mut turns = vec![0; tasks.len()];
    by_turn.iter().enumerate().for_each(|(turn, &task)| turns[task] = turn);

    let finder = Finder::new(tasks);
    let constraints = by_turn
        .iter()
        .map(|&task| constraints_of(&finder, task, &turns).map_err(|why| (task, why)));
    match Arrangement::arrange(constraints.collect::<Result<_, _>>()?) {
        Ok(order) => Ok(order.into_iter().map(|turn| by_turn[turn]).collect()),
        Err(cycle) => {
            let names = cycle.iter().chain(&cycle[..1]).map(|&turn| tasks[by_turn[turn]].name);
            let why = format!("the order has a cycle: {}", quoted(names, " before "));
            Err((by_turn[cycle[0]], why))
        }
    }
}

/// What a task asks for, without what the ranks see to already.
fn constraints_of(
    finder: &Finder<'_>,
    asker: usize,
    turns: &[usize],
) -> Result<Vec<Constraint>, String> {
    let (tasks, mut constraints) = (finder.tasks, Vec::new());
    for &(side, ref name) in tasks[asker].constraints {
        let other = finder.find(name)?;
        let [early, late] = side.sort(&tasks[asker], &tasks[other]);
        if early.rank > late.rank {
            let (early, late) = (early.name, late.name);
            return Err(format!("`{early}` is to run before `{late}`, but is in a later phase"));
        }
        if early.rank == late.rank {
            constraints.push((side, turns[other]));
        }
    }
    Ok(constraints)
}

/// Finds the tasks of a schedule by the names that `before` and `after` are given.
pub struct Finder<'a> {
    tasks: &'a [TaskOrder<'a>],
    by_whole_name: BTreeMap<Cow<'a, str>, usize>,
}

impl<'a> Finder<'a> {
    pub fn new(tasks: &'a [TaskOrder<'a>]) -> Self {
        let by_whole_name = tasks.iter().map(|task| portable(task.name)).zip(0..).collect();
        Self { tasks, by_whole_name }
    }

    /// The one task that `name` means. A whole name counts before the end of a path, and the
    /// schedule's own tasks before those that are nested in them.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        let (tasks, name) = (self.tasks, portable(name));
        if let Some(&task) = self.by_whole_name.get(&*name) {
            return Ok(task);
        }
        let is_end = |path: &str| ends_path(&portable(path), &name);
        let ends = |task: &TaskOrder<'_>| is_end(task.name);
        let holds =
            |task: &TaskOrder<'_>| task.nested.iter().any(|it| portable(it) == name || is_end(it));
        for matches in [&ends as &dyn Fn(&TaskOrder<'_>) -> bool, &holds] {
            let found: Vec<_> = (0..tasks.len()).filter(|&index| matches(&tasks[index])).collect();
            match found[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let names = quoted(found.iter().map(|&index| tasks[index].name), " or ");
                    return Err(format!("`{name}` could mean {names}"));
                }
            }
        }
        Err(format!("no system or nested schedule is called `{name}`"))
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>, separator: &str) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(separator)
}
