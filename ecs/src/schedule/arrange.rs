//! Moving tasks, as little as can be, until each is before or after those that it has named.
//!
//! Tasks are known here by their turns: the places that they have before any has moved.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::{iter, mem};

/// On which side of another a task asks to be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    After,
    Before,
}

impl Side {
    /// The task that asks and the one that it names, in the order asked for.
    pub fn sort<T>(self, asker: T, named: T) -> [T; 2] {
        if self == Self::Before { [asker, named] } else { [named, asker] }
    }
}

/// What one `before` or `after` asks for: a side, and of which task.
pub type Constraint = (Side, usize);

/// Tasks of which each is to run before the next, and the last before the first. The first has the
/// earliest turn.
type Cycle = Vec<usize>;

/// An order that meets the constraints so far.
pub struct Arrangement {
    order: Vec<usize>,
    tasks: Vec<Position>,
}

#[derive(Clone, Default)]
struct Position {
    /// Where it is in the order.
    place: usize,
    /// The side on which it has last been put of another task, if it has moved.
    moved: Option<Side>,
    /// The tasks that it must stay after, and those that it must stay before, by [`Side`].
    ties: [Vec<usize>; 2],
}

impl Arrangement {
    /// The order of tasks that have these constraints.
    pub fn arrange(mut constraints: Vec<Vec<Constraint>>) -> Result<Vec<usize>, Cycle> {
        let order = Vec::from_iter(0..constraints.len());
        let tasks = order.iter().map(|&place| Position { place, ..Position::default() }).collect();
        let mut arrangement = Self { order, tasks };

        // A task moves only once those that it names have found their own places, or it might move
        // for nothing. So it goes on the stack a second time, with its constraints, below them.
        let mut stack = Vec::from_iter((0..constraints.len()).rev().map(|task| (task, None)));
        while let Some((task, ready)) = stack.pop() {
            if let Some(ready) = ready {
                Vec::into_iter(ready)
                    .try_for_each(|constraint| arrangement.meet(task, constraint))?;
            } else {
                // The order in which a task has stated its constraints does not count.
                let mut own = mem::take(&mut constraints[task]);
                own.sort_unstable();
                let named = Vec::from_iter(own.iter().rev().map(|&(_, named)| (named, None)));
                stack.push((task, Some(own)));
                stack.extend(named);
            }
        }
        Ok(arrangement.order)
    }

    fn meet(&mut self, asker: usize, (side, named): Constraint) -> Result<(), Cycle> {
        let [early, late] = side.sort(asker, named);
        if self.tasks[early].place >= self.tasks[late].place {
            self.move_past(asker, side, named)?;
        }
        self.tasks[late].ties[Side::After as usize].push(early);
        self.tasks[early].ties[Side::Before as usize].push(late);
        Ok(())
    }

    /// Moves `asker` to just that side of `named`, which it is not on yet. A task that must stay on
    /// that side of one that moves goes along.
    fn move_past(&mut self, asker: usize, side: Side, named: usize) -> Result<(), Cycle> {
        let (from, to) = (self.tasks[asker].place, self.tasks[named].place);
        // Tasks that have moved to one place keep their turns among themselves.
        let to_pass = |&&other: &&usize| {
            let [early, late] = side.sort(asker, other);
            self.tasks[other].moved == Some(side) && early < late
        };
        let places = match side {
            Side::After => from..=to + self.order[to + 1..].iter().take_while(to_pass).count(),
            Side::Before => to - self.order[..to].iter().rev().take_while(to_pass).count()..=from,
        };
        let stretch = &mut self.order[places.clone()];

        // Each task that moves, with the one that takes it along.
        let mut moving = BTreeMap::from([(asker, None)]);
        for steps in 1..stretch.len() {
            let task = stretch[if side == Side::After { steps } else { stretch.len() - 1 - steps }];
            let mut ties = self.tasks[task].ties[side as usize].iter().copied();
            if let Some(cause) = ties.find(|other| moving.contains_key(other)) {
                moving.insert(task, Some(cause));
            }
        }
        if moving.contains_key(&named) {
            return Err(cycle(iter::successors(Some(named), |task| moving[task]).collect(), side));
        }

        stretch.sort_by_key(|task| moving.contains_key(task) == (side == Side::After));
        places.for_each(|place| self.tasks[self.order[place]].place = place);
        moving.into_keys().for_each(|task| self.tasks[task].moved = Some(side));
        Ok(())
    }
}

/// The cycle of tasks of which each is to be on `side` of the next.
fn cycle(mut chain: Vec<usize>, side: Side) -> Cycle {
    if side == Side::After {
        chain.reverse();
    }
    let earliest = (0..chain.len()).min_by_key(|&place| chain[place]);
    chain.rotate_left(earliest.unwrap_or(0));
    chain
}
