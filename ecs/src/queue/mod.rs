//! Commands that wait to be applied.
//!
//! A command is a function and two ids. The components that it will insert wait, unboxed, in a
//! typed queue beside their column. `S` is the state of the world, which a later module defines.

mod pending;
mod steps;

pub use pending::Pending;
pub use steps::{Step, Steps};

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
///
/// The number is the queue's [depth](Queue::depth) at the time.
#[derive(Clone, Copy)]
pub enum Origin {
    System(u16),
    Hook(u16),
    /// A builder on the world, which has steps but queues no command.
    Builder,
}

const ORIGINS: usize = 3;

impl Origin {
    #[inline]
    fn index(self) -> usize {
        match self {
            Self::System(_) => 0,
            Self::Hook(_) => 1,
            Self::Builder => 2,
        }
    }

    #[inline]
    fn depth(self) -> u16 {
        match self {
            Self::System(depth) | Self::Hook(depth) => depth,
            Self::Builder => 0,
        }
    }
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

pub struct Queue<S: 'static> {
    commands: [VecDeque<(Apply<S>, Operands)>; 2],
    /// For each `Option` in a bundle that waits, whether it has a value.
    pub options: Pending<bool>,
    steps: [Steps<S>; ORIGINS],
    /// Room for the numbers of a new entity's components.
    pub columns: Vec<usize>,
    /// Room for the slots of a prefab's new entities.
    pub slots: Vec<Slot>,
    pub rejected: Rejected,
    /// What waits behind each closure that is running, from the outermost in.
    suspended: Vec<Suspended<S>>,
}

/// Commands that are kept from the flushes of a closure that is ahead of them. Their values stay
/// where they are, at a depth that the closure does not use.
struct Suspended<S: 'static> {
    commands: [VecDeque<(Apply<S>, Operands)>; 2],
    steps: [Steps<S>; ORIGINS],
}

impl<S> Queue<S> {
    pub const EMPTY: Self = Self {
        commands: [VecDeque::new(), VecDeque::new()],
        options: Pending::EMPTY,
        steps: [Steps::EMPTY; ORIGINS],
        columns: Vec::new(),
        slots: Vec::new(),
        rejected: Rejected::NONE,
        suspended: Vec::new(),
    };

    /// How many queued closures are running, one within another.
    #[inline]
    pub fn depth(&self) -> u16 {
        self.suspended.len() as u16
    }

    /// Sets aside all that waits, while a closure runs. Returns the depth to give to `resume`.
    pub fn suspend(&mut self) -> u16 {
        let depth = self.depth().checked_add(1).expect("closures are nested too deeply");
        let steps = mem::replace(&mut self.steps, [Steps::EMPTY; ORIGINS]);
        self.suspended.push(Suspended { commands: mem::take(&mut self.commands), steps });
        depth
    }

    /// Undoes the `suspend` that gave `depth`, unless those commands have been discarded, or this
    /// is now the queue of another world.
    pub fn resume(&mut self, depth: u16) {
        if self.depth() == depth
            && let Some(Suspended { commands, steps }) = self.suspended.pop()
        {
            (self.commands, self.steps) = (commands, steps);
        }
    }

    #[inline]
    pub fn push(&mut self, apply: Apply<S>, operands: Operands) {
        self.commands[operands.origin.index()].push_back((apply, operands));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Apply<S>, Operands)> {
        let [system, hooks] = &mut self.commands;
        hooks.pop_front().or_else(|| system.pop_front())
    }

    #[inline(always)]
    pub fn steps(&mut self, origin: Origin) -> &mut Steps<S> {
        &mut self.steps[origin.index()]
    }

    /// Makes the last command of `origin` one that spawns in `slot`.
    #[inline]
    pub fn reserve_for_last(&mut self, origin: Origin, slot: Slot) {
        let (_, operands) = self.commands[origin.index()].back_mut().expect("a builder's command");
        operands.reserved = Some(slot.number() as u32);
    }

    /// Forgets which values are waiting, as those are about to be dropped, and gives back the room.
    pub fn forget_values(&mut self) {
        (self.options, self.steps) = (Pending::EMPTY, [Steps::EMPTY; ORIGINS]);
        (self.columns, self.slots) = (Vec::new(), Vec::new());
    }

    /// The slots that spawns in the queue have reserved.
    pub fn reserved(&self) -> impl Iterator<Item = Slot> {
        let suspended = self.suspended.iter().flat_map(|level| &level.commands);
        let commands = suspended.chain(&self.commands).rev().flatten();
        commands.filter_map(|(_, operands)| operands.reserved_slot())
    }

    pub fn shrink_to_fit(&mut self) {
        self.commands.iter_mut().for_each(VecDeque::shrink_to_fit);
    }

    pub fn heap_bytes(&self) -> usize {
        let commands = self.commands.iter().map(VecDeque::capacity).sum::<usize>();
        commands * size_of::<(Apply<S>, Operands)>()
            + self.options.heap_bytes()
            + self.steps.iter().map(Steps::heap_bytes).sum::<usize>()
            + heap_bytes(&self.columns)
            + heap_bytes(&self.slots)
            + heap_bytes(&self.suspended)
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
