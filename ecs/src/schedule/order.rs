//! The order in which a schedule's tasks run: by rank, then as added, but for `before` and `after`.

use super::ScheduleError;
use super::arrange::{Arrangement, Side};
use super::find::{Finder, quoted};
use super::section::Rank;
use super::sets::{Scope, SetId, Target};
use super::state::Half;
use super::tag::Tag;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::any::TypeId;

/// A task, with all the sets that it is in.
pub struct Member<'a> {
    pub tag: &'a Tag,
    pub sets: Vec<SetId>,
}

impl<'a> Member<'a> {
    pub fn new(tag: &'a Tag, scope: &Scope<'_>) -> Self {
        Self { tag, sets: scope.all_of(&tag.sets) }
    }
}

/// Who has asked for a `before` or an `after`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asker {
    Task,
    /// A set of this schedule, for a member that runs at this rank.
    Set(Rank),
    /// A set of a schedule around this one, which need not mean anything here.
    OuterSet(Rank),
}

/// All of a task that decides its place. It does not name the world, so this file is compiled only once.
pub struct TaskOrder<'a> {
    pub own: Member<'a>,
    /// The tasks that are nested in it, at any depth.
    nested: Vec<Member<'a>>,
    pub(super) constraints: Vec<(Side, &'a Target, Asker)>,
}

impl<'a> TaskOrder<'a> {
    pub fn new(tag: &'a Tag, nested: Vec<Member<'a>>, scope: &Scope<'a>) -> Self {
        let mut constraints = Vec::from_iter(
            tag.constraints.iter().map(|(side, target)| (*side, target, Asker::Task)),
        );
        let task = Self { own: Member::new(tag, scope), nested, constraints: Vec::new() };
        for (index, set) in
            scope.sets.iter().enumerate().filter(|(_, set)| !set.constraints.is_empty())
        {
            for member in task.members().filter(|member| member.sets.contains(&set.id)) {
                let rank = task.rank_of(member.tag);
                let asker =
                    if index < scope.inherited { Asker::OuterSet(rank) } else { Asker::Set(rank) };
                constraints
                    .extend(set.constraints.iter().map(|(side, target)| (*side, target, asker)));
            }
        }
        Self { constraints, ..task }
    }

    pub fn name(&self) -> &'a str {
        &self.own.tag.name
    }

    pub fn rank(&self) -> Rank {
        self.own.tag.place.rank
    }

    /// The task, and those that are nested in it.
    pub fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        [&self.own].into_iter().chain(&self.nested)
    }

    /// The rank at which one of those runs, as this task's schedule sees it.
    pub fn rank_of(&self, member: &Tag) -> Rank {
        if matches!(member.place.rank, Rank::Change(_)) { member.place.rank } else { self.rank() }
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

pub fn order(
    schedule: &str,
    tasks: &[TaskOrder<'_>],
    scope: &Scope<'_>,
) -> Result<Order, ScheduleError> {
    let misplaced =
        |(task, why): Fault| ScheduleError::misplaced(schedule, tasks[task].name(), why);
    let finder = Finder::new(tasks);
    let wishes =
        (0..tasks.len()).map(|task| wishes(&finder, tasks, scope, task).map_err(|why| (task, why)));
    let wishes = wishes.collect::<Result<Vec<_>, _>>().map_err(misplaced)?;

    let mut phases = Vec::from_iter(
        (0..tasks.len()).filter(|&task| matches!(tasks[task].rank(), Rank::Phase(_))),
    );
    phases.sort_by_key(|&task| (tasks[task].rank(), !tasks[task].own.tag.leads));
    let within_phase = |asker: usize, &(.., rank): &Wish| rank == tasks[asker].rank();
    let places = arrange(tasks, &phases, &wishes, &within_phase).map_err(misplaced)?;
    let phases = Vec::from_iter(places.into_iter().map(|place| phases[place]));
    let [exit, enter] = [Half::Exit, Half::Enter]
        .map(|half| order_half(tasks, &wishes, &phases, Rank::Change(half)));
    Ok(Order { changes: [exit.map_err(misplaced)?, enter.map_err(misplaced)?], phases })
}

fn wishes(
    finder: &Finder<'_>,
    tasks: &[TaskOrder<'_>],
    scope: &Scope<'_>,
    task: usize,
) -> Result<Vec<Wish>, String> {
    let mut wishes = Vec::new();
    for &(side, target, asker) in &tasks[task].constraints {
        let own = match asker {
            Asker::Task => tasks[task].rank(),
            Asker::Set(rank) | Asker::OuterSet(rank) => rank,
        };
        let found = match *target {
            Target::Name(ref name) => {
                finder.find(task, name).map(|(other, rank)| vec![(other, rank, false)])
            }
            Target::Type(kind, name) => find_all(tasks, scope, kind, name),
        };
        let found =
            if matches!(asker, Asker::OuterSet(_)) { found.unwrap_or_default() } else { found? };
        for (other, mut rank, is_member) in found {
            // To a system of a change, a nested schedule stands for its own systems of that change.
            if matches!(own, Rank::Change(_))
                && has_within(&tasks[other], own)
                && rank == tasks[other].rank()
            {
                rank = own;
            }
            // A set may have members in changes of state and in phases. Those are not ordered against each other, nor is a
            // task against itself.
            let is_change = |rank| matches!(rank, Rank::Change(_));
            if (is_member || asker != Asker::Task)
                && (other == task || is_change(own) != is_change(rank))
            {
                continue;
            }
            let [early, late] = side.sort((own, task), (rank, other));
            if early.0 > late.0 {
                let (early, late) = (tasks[early.1].name(), tasks[late.1].name());
                return Err(format!(
                    "`{early}` is to run before `{late}`, but is in a later phase"
                ));
            }
            wishes.push((side, other, rank));
        }
    }
    Ok(wishes)
}

/// Each task that has this function or a member of this set, with the rank at which that runs, and whether it is a member.
fn find_all(
    tasks: &[TaskOrder<'_>],
    scope: &Scope<'_>,
    kind: TypeId,
    name: &str,
) -> Result<Vec<(usize, Rank, bool)>, String> {
    let (set, mut found) = (SetId::Type(kind), Vec::new());
    for (index, task) in tasks.iter().enumerate() {
        let named =
            task.members().filter(|member| member.tag.kind == kind || member.sets.contains(&set));
        found
            .extend(named.map(|member| (index, task.rank_of(member.tag), member.tag.kind != kind)));
    }
    found.dedup();
    if found.is_empty() && scope.sets.iter().all(|known| known.id != set) {
        return Err(format!("`{name}` is neither a system nor a set of this schedule"));
    }
    Ok(found)
}

fn has_within(task: &TaskOrder<'_>, rank: Rank) -> bool {
    task.nested.iter().any(|member| member.tag.place.rank == rank)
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
        let names = cycle.iter().chain(&cycle[..1]).map(|&place| tasks[chosen[place]].name());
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
