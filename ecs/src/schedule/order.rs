//! The order in which a schedule's tasks run: by rank, then as added, but for `before` and `after`.

use super::ScheduleError;
use super::names::ends_path;
use super::task::Task;
use crate::history::portable;
use crate::raw::Schema;
use alloc::collections::BinaryHeap;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Reverse;

/// On which side of another a task asks to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

/// For each task, those that must follow it, each with the side that was asked for.
type Followers = Vec<Vec<(usize, Side)>>;

/// The task at fault, and what is wrong.
type Fault = (usize, String);

/// The indices of the tasks, in the order in which they run.
pub fn order<W: Schema>(schedule: &str, tasks: &[Task<W>]) -> Result<Vec<usize>, ScheduleError> {
    arrange(tasks).map_err(|(task, why)| ScheduleError::misplaced(schedule, &tasks[task].name, why))
}

fn arrange<W: Schema>(tasks: &[Task<W>]) -> Result<Vec<usize>, Fault> {
    let followers = followers(tasks)?;
    let possible = sort(&followers, |task| task);
    if possible.len() < tasks.len() {
        let cycle = cycle(&followers, &possible);
        let names = quoted(cycle.iter().chain(&cycle[..1]).map(|&i| &*tasks[i].name), " before ");
        return Err((cycle[0], format!("the order has a cycle: {names}")));
    }
    // It is the task that asks that moves. With `before`, it takes the turn of the task that it
    // names. With `after`, it lets its own turn pass until that task has run.
    let mut turns: Vec<usize> = (0..tasks.len()).collect();
    for &task in possible.iter().rev() {
        for &(follower, side) in &followers[task] {
            if side == Side::Before {
                turns[task] = turns[task].min(turns[follower]);
            }
        }
    }
    Ok(sort(&followers, |task| (tasks[task].place.rank, turns[task])))
}

/// Leaves out what the ranks see to already.
fn followers<W: Schema>(tasks: &[Task<W>]) -> Result<Followers, Fault> {
    let mut followers = vec![Vec::new(); tasks.len()];
    for (index, task) in tasks.iter().enumerate() {
        for (side, name) in &task.constraints {
            let other = find(tasks, name).map_err(|why| (index, why))?;
            let (first, second) =
                if *side == Side::Before { (index, other) } else { (other, index) };
            let [early, late] = [&tasks[first], &tasks[second]];
            if early.place.rank > late.place.rank {
                let (early, late) = (&early.name, &late.name);
                let why = format!("`{early}` is to run before `{late}`, but is in a later phase");
                return Err((index, why));
            }
            if early.place.rank == late.place.rank {
                followers[first].push((second, *side));
            }
        }
    }
    Ok(followers)
}

/// The one task that `name` means. A whole name counts before the end of a path, and the
/// schedule's own tasks before those that are nested in them.
fn find<W: Schema>(tasks: &[Task<W>], name: &str) -> Result<usize, String> {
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

/// Takes again and again the task with the least key, of those that wait for no other. It leaves
/// out the tasks that are in a cycle or follow one.
fn sort<K: Ord>(followers: &Followers, key: impl Fn(usize) -> K) -> Vec<usize> {
    let mut waits = vec![0_usize; followers.len()];
    followers.iter().flatten().for_each(|&(follower, _)| waits[follower] += 1);
    let entry = |task| Reverse((key(task), task));
    let mut ready: BinaryHeap<_> = (0..waits.len()).filter(|&t| waits[t] == 0).map(entry).collect();
    let mut sorted = Vec::with_capacity(waits.len());
    while let Some(Reverse((_, task))) = ready.pop() {
        sorted.push(task);
        for &(follower, _) in &followers[task] {
            waits[follower] -= 1;
            if waits[follower] == 0 {
                ready.push(entry(follower));
            }
        }
    }
    sorted
}

/// A cycle among the tasks that [`sort`] has left out. Each of those waits for another of them, so
/// a walk backwards must come round.
fn cycle(followers: &Followers, sorted: &[usize]) -> Vec<usize> {
    let stuck: Vec<_> = (0..followers.len()).filter(|task| !sorted.contains(task)).collect();
    let mut walk = vec![stuck[0]];
    loop {
        let leads = |&task: &usize| followers[task].iter().any(|f| f.0 == walk[walk.len() - 1]);
        let leader = stuck.iter().copied().find(leads).expect("a task that is left out waits");
        if let Some(start) = walk.iter().position(|&task| task == leader) {
            walk[start + 1..].reverse();
            return walk.split_off(start);
        }
        walk.push(leader);
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>, separator: &str) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(separator)
}
