//! Commands that wait to be applied.
//!
//! A command is a function and two ids. The components that it will insert wait, unboxed, in a
//! typed queue beside their column.
#![allow(unsafe_code)]

use super::{HasComponent, RawState, Schema, State};
use crate::Entity;
use crate::entity::Shape;
use alloc::boxed::Box;
use alloc::collections::VecDeque;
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

pub type Apply<W> = fn(&mut State<W>, Operands) -> Result<(), BoxError>;

#[derive(Clone, Copy)]
pub struct Operands {
    pub target: Entity,
    /// A second entity, for the commands that have one.
    pub other: Entity,
    pub origin: Origin,
    /// Whether `target` is a reserved id, which this command brings to life.
    reserved: bool,
}

pub struct Queue<W: Schema> {
    commands: [VecDeque<(Apply<W>, Operands)>; 2],
    /// The first error that a command has given and no caller could be told of.
    pub rejected: Option<BoxError>,
}

impl<W: Schema> Queue<W> {
    pub const EMPTY: Self = Self { commands: [VecDeque::new(), VecDeque::new()], rejected: None };

    #[inline]
    fn pop(&mut self) -> Option<(Apply<W>, Operands)> {
        let [system, hooks] = &mut self.commands;
        hooks.pop_front().or_else(|| system.pop_front())
    }

    pub fn shrink_to_fit(&mut self) {
        self.commands.iter_mut().for_each(VecDeque::shrink_to_fit);
    }

    pub fn heap_bytes(&self) -> usize {
        self.commands.iter().map(|q| q.capacity() * size_of::<(Apply<W>, Operands)>()).sum()
    }
}

impl<W: Schema> State<W> {
    /// Runs an operation, and then the commands that it has queued. If either panics, the commands
    /// that are left are discarded. Returns the first error that a command gave.
    #[inline]
    pub(crate) fn try_settled<R>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> R,
    ) -> (R, Option<BoxError>) {
        struct Discard<'a, W: Schema>(&'a mut State<W>);

        impl<W: Schema> Drop for Discard<'_, W> {
            fn drop(&mut self) {
                self.0.discard_commands();
            }
        }

        let guard = Discard(self);
        let result = operation(guard.0);
        let error = guard.0.apply_commands();
        mem::forget(guard);
        (result, error)
    }

    /// As [`try_settled`](Self::try_settled), but keeps the error for `take_command_error`.
    #[inline]
    pub(crate) fn settled<R>(&mut self, operation: impl FnOnce(&mut Self) -> R) -> R {
        let (result, error) = self.try_settled(operation);
        if self.queue.rejected.is_none() {
            self.queue.rejected = error;
        }
        result
    }

    fn apply_commands(&mut self) -> Option<BoxError> {
        let mut first_error = None;
        while let Some((apply, operands)) = self.queue.pop() {
            if let Err(error) = apply(self, operands) {
                first_error.get_or_insert(error);
            }
        }
        first_error
    }

    #[cold]
    fn discard_commands(&mut self) {
        while let Some((_, Operands { target, reserved, .. })) = self.queue.pop() {
            // The id has been handed out, so it must die before its slot is used again.
            if reserved {
                self.slots.activate(target.slot());
                self.free(target.slot());
            }
        }
        (0..W::COMPONENTS).for_each(|column| self.store.entry_mut(column).discard_pending());
    }
}

/// The sole right to a world's allocator, its command queue and the typed queues. No other
/// parameter touches any of these.
pub struct Recorder<'w, W: Schema> {
    state: RawState<'w, W>,
    origin: Origin,
}

impl<'w, W: Schema> Recorder<'w, W> {
    /// # Safety
    /// The world is borrowed mutably, and for `'w` nothing else has claimed its queue or all of it.
    pub(crate) unsafe fn claim(state: RawState<'w, W>, origin: Origin) -> Self {
        Self { state, origin }
    }

    pub(super) fn new(state: &'w mut State<W>, origin: Origin) -> Self {
        Self { state: RawState::exclusive(state), origin }
    }

    pub(super) fn reborrow(&mut self) -> Recorder<'_, W> {
        Recorder { state: self.state, origin: self.origin }
    }

    #[inline]
    pub(super) fn push<T>(&mut self, value: T)
    where
        W: HasComponent<T>,
    {
        // SAFETY: the typed queues are ours alone.
        let pending = unsafe { &mut *self.state.pending::<T>() };
        pending.get_or_insert_default()[self.origin as usize].push_back(value);
    }

    #[inline]
    pub(super) fn command(&mut self, apply: Apply<W>, target: Entity, other: Entity) {
        self.enqueue(apply, Operands { target, other, origin: self.origin, reserved: false });
    }

    /// Reserves an id, and queues the command that brings it to life.
    #[inline]
    pub(super) fn spawn(&mut self, apply: Apply<W>, shape: Shape) -> Entity {
        // SAFETY: the allocator is ours alone, and the slots are only read while we exist.
        let target = unsafe { self.state.slots().id((*self.state.as_ptr()).allocator.take(shape)) };
        self.enqueue(
            apply,
            Operands { target, other: target, origin: self.origin, reserved: true },
        );
        target
    }

    #[inline]
    fn enqueue(&mut self, apply: Apply<W>, operands: Operands) {
        // SAFETY: the command queue is ours alone.
        let queue = unsafe { &mut (*self.state.as_ptr()).queue };
        queue.commands[self.origin as usize].push_back((apply, operands));
    }
}
