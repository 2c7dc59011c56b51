//! Commands that wait to be applied.
//!
//! A command is a function and two ids. The components that it will insert wait, unboxed, in a
//! typed queue beside their column. `S` is the state of the world, which a later module defines.

use crate::bits::heap_bytes;
use crate::entity::{Entity, Slot};
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::error::Error;
use core::mem;

/// Any error.
pub type BoxError = Box<dyn Error + Send + Sync>;

/// Who queued a command. Each origin has queues of its own, so that what hooks ask for during one
/// command is done before the next, just as it would be between two direct calls.
#[derive(Clone, Copy)]
pub enum Origin {
    System,
    Hook,
}

pub type Apply<S> = fn(&mut S, Operands) -> Result<(), BoxError>;

#[derive(Clone, Copy)]
pub struct Operands {
    pub target: Entity,
    /// A second entity, for the commands that have one.
    pub other: Entity,
    pub origin: Origin,
    /// For a spawn, the number of the slot that has been reserved for `target`.
    pub reserved: Option<u32>,
}

impl Operands {
    #[inline]
    pub fn reserved_slot(self) -> Option<Slot> {
        Some(Slot::nth(self.reserved? as usize))
    }
}

pub struct Queue<S> {
    commands: [VecDeque<(Apply<S>, Operands)>; 2],
    pub rejected: Rejected,
}

impl<S> Queue<S> {
    pub const EMPTY: Self =
        Self { commands: [VecDeque::new(), VecDeque::new()], rejected: Rejected::NONE };

    #[inline]
    pub fn push(&mut self, apply: Apply<S>, operands: Operands) {
        self.commands[operands.origin as usize].push_back((apply, operands));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Apply<S>, Operands)> {
        let [system, hooks] = &mut self.commands;
        hooks.pop_front().or_else(|| system.pop_front())
    }

    /// The slots that spawns in the queue have reserved.
    pub fn reserved(&self) -> impl Iterator<Item = Slot> {
        self.commands.iter().rev().flatten().filter_map(|(_, operands)| operands.reserved_slot())
    }

    pub fn shrink_to_fit(&mut self) {
        self.commands.iter_mut().for_each(VecDeque::shrink_to_fit);
    }

    pub fn heap_bytes(&self) -> usize {
        self.commands.iter().map(|q| q.capacity() * size_of::<(Apply<S>, Operands)>()).sum()
    }
}

/// The errors that commands have given and no caller could be told of.
pub struct Rejected {
    /// The first since any were set aside.
    recent: Option<BoxError>,
    /// Those from before the systems that are running, oldest first.
    earlier: Vec<BoxError>,
}

impl Rejected {
    const NONE: Self = Self { recent: None, earlier: Vec::new() };

    #[inline]
    pub fn keep(&mut self, error: Option<BoxError>) {
        if self.recent.is_none() {
            self.recent = error;
        }
    }

    /// Takes the oldest, and drops the rest.
    pub fn take(&mut self) -> Option<BoxError> {
        let recent = self.recent.take();
        self.earlier.drain(..).next().or(recent)
    }

    /// Keeps the errors so far apart from those to come. Returns a mark for `take_since`.
    #[inline]
    pub fn set_aside(&mut self) -> usize {
        let mark = self.earlier.len();
        self.earlier.extend(self.recent.take());
        mark
    }

    /// Takes the first error since [`set_aside`](Self::set_aside) gave `mark`, and undoes that call.
    #[inline]
    pub fn take_since(&mut self, mark: usize) -> Option<BoxError> {
        let earlier = (mark < self.earlier.len()).then(|| self.earlier.remove(mark));
        mem::replace(&mut self.recent, earlier)
    }
}

/// The values of one component that wait to be inserted, first in and first out for each origin.
pub struct Pending<T>(Option<Box<[Line<T>; 2]>>);

/// A `VecDeque` would serve, but takes far longer to compile for each component.
struct Line<T> {
    values: Vec<Option<T>>,
    /// The values before this one have been taken.
    next: usize,
}

impl<T> Pending<T> {
    pub const EMPTY: Self = Self(None);
    const LINES: [Line<T>; 2] = [const { Line { values: Vec::new(), next: 0 } }; 2];

    #[inline]
    pub fn push(&mut self, origin: Origin, value: T) {
        let lines = match &mut self.0 {
            Some(lines) => lines,
            None => self.0.insert(Box::new(Self::LINES)),
        };
        lines[origin as usize].values.push(Some(value));
    }

    /// # Panics
    /// If no value is waiting.
    #[inline]
    pub fn pop(&mut self, origin: Origin) -> T {
        let Some(lines) = &mut self.0 else { nothing_waits() };
        let line = &mut lines[origin as usize];
        let Some(value) = line.values[line.next].take() else { nothing_waits() };
        line.next += 1;
        if line.next == line.values.len() {
            line.next = 0;
            line.values.clear();
        }
        value
    }

    pub fn heap_bytes(&self) -> usize {
        let Some(lines) = &self.0 else { return 0 };
        size_of::<[Line<T>; 2]>() + heap_bytes(&lines[0].values) + heap_bytes(&lines[1].values)
    }
}

#[cold]
fn nothing_waits() -> ! {
    panic!("a command has no value waiting for it")
}
