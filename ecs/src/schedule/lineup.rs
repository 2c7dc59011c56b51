//! Moving tasks, as little as can be, until each is before or after those that it has named.
//!
//! Tasks are known here by their turns: the places that they have before any has moved.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::{iter, mem};

/// On which side of another a task asks to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

impl Side {
    /// The task that asks and the one that it names, in the order asked for.
    pub fn sort<T>(self, asker: T, named: T) -> [T; 2] {
        if self == Self::Before { [asker, named] } else { [named, asker] }
    }
}

/// A side, and of which task.
pub type Wish = (Side, usize);

/// Tasks of which each is to run before the next, and the last before the first. The first has the
/// earliest turn.
type Cycle = Vec<usize>;

/// An order that meets the wishes so far.
pub struct Lineup {
    order: Vec<usize>,
    /// For each task, those that must stay before it, and those that must stay after it.
    leaders: Vec<Vec<usize>>,
    followers: Vec<Vec<usize>>,
}

impl Lineup {
    /// The order of tasks that have these wishes.
    pub fn arrange(mut wishes: Vec<Vec<Wish>>) -> Result<Vec<usize>, Cycle> {
        let none = vec![Vec::new(); wishes.len()];
        let order = Vec::from_iter(0..wishes.len());
        let mut lineup = Self { order, leaders: none.clone(), followers: none };

        // A task moves only once those that it names have found their own places, or it might move
        // for nothing. So it goes on the stack a second time, with its wishes, below them.
        let mut stack = Vec::from_iter((0..wishes.len()).rev().map(|task| (task, None)));
        while let Some((task, ready)) = stack.pop() {
            if let Some(ready) = ready {
                Vec::into_iter(ready).try_for_each(|wish| lineup.grant(task, wish))?;
            } else {
                let own = mem::take(&mut wishes[task]);
                let named = Vec::from_iter(own.iter().rev().map(|&(_, named)| (named, None)));
                stack.push((task, Some(own)));
                stack.extend(named);
            }
        }
        Ok(lineup.order)
    }

    fn grant(&mut self, asker: usize, (side, named): Wish) -> Result<(), Cycle> {
        let moved = if side == Side::After {
            move_behind(&mut self.order, asker, named, &self.leaders, |other| other < asker)
        } else {
            // To go before a task is to go behind it, as seen from the other end.
            self.order.reverse();
            let moved =
                move_behind(&mut self.order, asker, named, &self.followers, |other| other > asker);
            self.order.reverse();
            moved
        };
        if let Err(mut cycle) = moved {
            if side == Side::After {
                cycle.reverse();
            }
            let earliest = (0..cycle.len()).min_by_key(|&place| cycle[place]);
            cycle.rotate_left(earliest.unwrap_or(0));
            return Err(cycle);
        }
        let [early, late] = side.sort(asker, named);
        self.leaders[late].push(early);
        self.followers[early].push(late);
        Ok(())
    }
}

/// Moves `asker` to just behind `named`, unless it is behind it already. `ahead` lists for each task
/// those that must stay ahead of it, and a task that must stay behind one that moves goes along.
///
/// Tasks that have come to the same place keep their order, which `has_precedence` tells.
///
/// If `named` itself would have to go along, this returns the chain that leads from it to `asker`.
fn move_behind(
    order: &mut [usize],
    asker: usize,
    named: usize,
    ahead: &[Vec<usize>],
    has_precedence: impl Fn(usize) -> bool,
) -> Result<(), Vec<usize>> {
    let place = |task| order.iter().position(|&other| other == task).expect("each has a place");
    let (from, to) = (place(asker), place(named));
    if from > to {
        return Ok(());
    }
    let earlier_arrivals = order[to + 1..].iter().take_while(|&&task| has_precedence(task)).count();
    let stretch = &mut order[from..=to + earlier_arrivals];

    // Each task that moves, with the one that takes it along.
    let mut moving = BTreeMap::from([(asker, None)]);
    for &task in &stretch[1..] {
        if let Some(&cause) = ahead[task].iter().find(|other| moving.contains_key(other)) {
            moving.insert(task, Some(cause));
        }
    }
    if moving.contains_key(&named) {
        return Err(iter::successors(Some(named), |task| moving[task]).collect());
    }
    stretch.sort_by_key(|task| moving.contains_key(task));
    Ok(())
}
