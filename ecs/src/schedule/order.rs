//! The order in which a schedule's tasks run: by rank, then as added, but for `before` and `after`.

use super::ScheduleError;
use super::arrange::{Arrangement, Side};
use super::find::{Finder, Label, quoted};
use super::section::Rank;
use super::state::Half;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

/// All of a task that decides its place. It does not name the world, so this file is compiled only once.
pub struct TaskOrder<'a> {
    pub label: Label<'a>,
    pub constraints: &'a [(Side, String)],
    /// Those of the tasks that are nested in it, at any depth.
    pub nested: Vec<Label<'a>>,
}

impl TaskOrder<'_> {
    fn rank(&self) -> Rank {
        self.label.place.rank
    }
}

/// Tasks by their indices, in the order in which they run.
pub struct Order {
    pub phases: Vec<usize>,
    /// By [`Half`].
    pub changes: [Vec<Share>; 2],
}

/// What one task has to do in a half of a change of state.
#[derive(Clone, Copy)]
pub struct Share {
    pub task: usize,
    /// Whether it is a nested schedule whose own systems for the change are meant, and not the task as a whole.
    pub within: bool,
}

/// The task at fault, and what is wrong.
type Fault = (usize, String);

/// What a task asks for: a side of which task, and the rank at which what it has named runs.
type Wish = (Side, usize, Rank);

pub fn order(schedule: &str, tasks: &[TaskOrder<'_>]) -> Result<Order, ScheduleError> {
    let misplaced =
        |(task, why): Fault| ScheduleError::misplaced(schedule, tasks[task].label.name, why);
    let finder = Finder::new(tasks);
    let wishes =
        (0..tasks.len()).map(|task| wishes(&finder, tasks, task).map_err(|why| (task, why)));
    let wishes = wishes.collect::<Result<Vec<_>, _>>().map_err(misplaced)?;

    let mut phases = Vec::from_iter(
        (0..tasks.len()).filter(|&task| matches!(tasks[task].rank(), Rank::Phase(_))),
    );
    phases.sort_by_key(|&task| tasks[task].rank());
    let within_phase = |asker: usize, &(.., rank): &Wish| rank == tasks[asker].rank();
    let places = arrange(tasks, &phases, &wishes, &within_phase).map_err(misplaced)?;
    let phases = Vec::from_iter(places.into_iter().map(|place| phases[place]));
    let [exit, enter] = [Half::Exit, Half::Enter]
        .map(|half| order_half(tasks, &wishes, &phases, Rank::Change(half)));
    Ok(Order { changes: [exit.map_err(misplaced)?, enter.map_err(misplaced)?], phases })
}

fn wishes(finder: &Finder<'_>, tasks: &[TaskOrder<'_>], asker: usize) -> Result<Vec<Wish>, String> {
    let wish = |&(side, ref name): &(Side, String)| {
        let (other, mut rank) = finder.find(asker, name)?;
        let own = tasks[asker].rank();
        // To a system of a change, a nested schedule stands for its own systems of that change.
        if matches!(own, Rank::Change(_))
            && has_within(&tasks[other], own)
            && rank == tasks[other].rank()
        {
            rank = own;
        }
        let [early, late] = side.sort((own, asker), (rank, other));
        if early.0 > late.0 {
            let (early, late) = (tasks[early.1].label.name, tasks[late.1].label.name);
            return Err(format!("`{early}` is to run before `{late}`, but is in a later phase"));
        }
        Ok((side, other, rank))
    };
    tasks[asker].constraints.iter().map(wish).collect()
}

fn has_within(task: &TaskOrder<'_>, rank: Rank) -> bool {
    task.nested.iter().any(|label| label.place.rank == rank)
}

/// The shares come as they were added, but those of nested schedules keep the order of the phases among themselves.
fn order_half(
    tasks: &[TaskOrder<'_>],
    wishes: &[Vec<Wish>],
    phases: &[usize],
    rank: Rank,
) -> Result<Vec<Share>, Fault> {
    let mut nested = phases.iter().copied().filter(|&task| has_within(&tasks[task], rank));
    let mut shares = Vec::new();
    for (task, order) in tasks.iter().enumerate() {
        shares.extend((order.rank() == rank).then_some(Share { task, within: false }));
        if has_within(order, rank) {
            let in_phase = matches!(order.rank(), Rank::Phase(_)).then(|| nested.next()).flatten();
            shares.push(Share { task: in_phase.unwrap_or(task), within: true });
        }
    }
    let counts = |asker: usize, wish: &Wish| wish.2 == rank || tasks[asker].rank() != rank;
    let places =
        arrange(tasks, &Vec::from_iter(shares.iter().map(|share| share.task)), wishes, &counts)?;
    Ok(places.into_iter().map(|place| shares[place]).collect())
}

/// The places in `chosen`, in an order that meets those wishes among its tasks which `count`.
fn arrange(
    tasks: &[TaskOrder<'_>],
    chosen: &[usize],
    wishes: &[Vec<Wish>],
    counts: &dyn Fn(usize, &Wish) -> bool,
) -> Result<Vec<usize>, Fault> {
    let mut places = vec![None; tasks.len()];
    chosen.iter().enumerate().for_each(|(place, &task)| _ = places[task].get_or_insert(place));
    let constraints = |&task: &usize| {
        let counting = wishes[task].iter().filter(|wish| counts(task, wish));
        counting.filter_map(|&(side, other, _)| Some((side, places[other]?))).collect()
    };
    Arrangement::arrange(chosen.iter().map(constraints).collect()).map_err(|cycle| {
        let names = cycle.iter().chain(&cycle[..1]).map(|&place| tasks[chosen[place]].label.name);
        (chosen[cycle[0]], format!("the order has a cycle: {}", quoted(names, " before ")))
    })
}

impl Order {
    /// Each task once: those of changes of state, and then those of the phases.
    pub fn all(&self) -> Vec<usize> {
        let in_changes =
            self.changes.iter().flatten().filter(|share| !share.within).map(|share| share.task);
        in_changes.chain(self.phases.iter().copied()).collect()
    }
}
