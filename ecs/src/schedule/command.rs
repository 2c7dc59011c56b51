//! Running a system from a command.

use super::SystemOutput;
use super::output::Sealed;
use crate::command::Commands;
use crate::raw::{Schema, state_mut};
use crate::system::{Allows, Cursorless, SystemOnce};

impl<W: Schema> Commands<'_, W> {
    /// Queues [`World::run`](crate::World::run). The system's own commands are applied before those
    /// that wait behind it. For a system that needs a cursor, [`queue`](Self::queue) a call to
    /// `run_as`.
    ///
    /// It may return what a system in a schedule may. Its error counts as that of a refused command.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { resources { usize } } }
    /// # let mut world = Game::new();
    /// fn census(all: Query<Entity>, mut count: ResMut<usize>) { *count = all.count() }
    ///
    /// world.run(|mut commands: Commands<Game>| {
    ///     commands.spawn(());
    ///     commands.run(census);
    /// });
    /// assert_eq!(*world.resource::<usize>(), 1);
    /// ```
    pub fn run<M, O, S>(&mut self, system: S)
    where
        S: SystemOnce<M, Param: Cursorless, Output: SystemOutput<O>> + Send + 'static,
        W: Allows<S::Param>,
    {
        self.queue(|world| {
            let state = state_mut(world);
            let error = state.run_as("", system).into_result().err();
            state.keep_refusal(error);
        });
    }
}
