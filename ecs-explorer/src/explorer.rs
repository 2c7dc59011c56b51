//! What a game calls.

use crate::abilities::Abilities;
use crate::server::Server;
use crate::session::Session;
use ecs::reflect::Reflect;
use ecs::{Schedule, ScheduleError, World};
use std::fmt;
use std::io::{self, Write};

/// Serves a page about the world that it runs. [`start!`](crate::start) makes one, and dropping it closes the port.
///
/// It listens on the loopback address alone, and answers only requests that have the random token in its [address](Self::url).
/// The game's thread answers them between frames, and never waits for a browser unless the page has paused the game.
pub struct Explorer<W: World> {
    session: Session<W>,
    /// Whether [`poll`](Self::poll) has just said that the next frame is to run.
    is_cleared: bool,
}

impl<W: World + Reflect> Explorer<W> {
    #[doc(hidden)]
    pub fn start(abilities: Abilities<W>) -> io::Result<Self> {
        let server = Server::start()?;
        // A game need not have an output.
        _ = writeln!(io::stdout(), "explorer: {}", server.url());
        Ok(Self { session: Session::new(server, abilities), is_cleared: false })
    }

    /// The address of the page. Whoever has it can read and change the world from this machine.
    #[must_use]
    pub fn url(&self) -> &str {
        self.session.server.url()
    }

    /// Sets how much memory a recording may have, which is 256 MiB at first. The oldest frames make way for new ones.
    ///
    /// What values own in turn is estimated, from what serde shows of them. One clone of the world, with which frames are
    /// compared, comes on top. A recording also keeps no more than 3,600 frames, and always keeps the newest.
    #[must_use]
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.session.max_bytes = bytes;
        self
    }

    /// Records from the next frame on, as the page's button does.
    #[must_use]
    pub fn recording(mut self) -> Self
    where
        W: Clone,
    {
        self.session.is_recording = true;
        self
    }

    /// Answers the page, and then runs the schedule once, which counts as a frame.
    ///
    /// While the page has the game paused this waits, as at a breakpoint. A pause ends five seconds after the page has gone.
    ///
    /// # Errors
    /// As for [`Schedule::run`].
    pub fn run(&mut self, schedule: &mut Schedule<W>, world: &mut W) -> Result<(), ScheduleError> {
        self.run_with(schedule, world, Schedule::run)
    }

    /// As [`run`](Self::run), in place of `Schedule::run_parallel`. It needs the feature `parallel`.
    ///
    /// A frame is still run one system at a time while the page records, times or steps the systems, or has one switched off.
    ///
    /// # Errors
    /// As for [`Schedule::run`].
    #[cfg(feature = "parallel")]
    pub fn run_parallel<M>(
        &mut self,
        schedule: &mut Schedule<W>,
        world: &mut W,
    ) -> Result<(), ScheduleError>
    where
        W: ecs::bounds::Parallel<M>,
    {
        self.run_with(schedule, world, Schedule::run_parallel)
    }

    fn run_with(
        &mut self,
        schedule: &mut Schedule<W>,
        world: &mut W,
        run: impl FnOnce(&mut Schedule<W>, &mut W) -> Result<(), ScheduleError>,
    ) -> Result<(), ScheduleError> {
        if !std::mem::take(&mut self.is_cleared) {
            self.session.wait_between_frames(schedule, world);
        }
        let result = match self.session.begin_frame(schedule, world) {
            true => schedule.run_stepped(world, &mut self.session),
            false => run(schedule, world),
        };
        self.session.end_frame(world);
        result
    }

    /// Answers the page without waiting, and returns whether a frame is to run now. It is for a loop that should go on drawing
    /// while the page has paused it, or that has a pause of its own.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
    /// # let mut explorer = ecs_explorer::start!(Game)?;
    /// # let (read_input, draw) = (|_: &mut Game| {}, |_: &Game| {});
    /// if explorer.poll(&mut frame, &mut world) {
    ///     read_input(&mut world);
    ///     explorer.run(&mut frame, &mut world)?;
    /// }
    /// draw(&world);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn poll(&mut self, schedule: &mut Schedule<W>, world: &mut W) -> bool {
        self.is_cleared = self.session.answer_waiting(schedule, world);
        self.is_cleared
    }
}

impl<W: World> fmt::Debug for Explorer<W> {
    /// The address is left out, as it is a secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer").field("frame", &self.session.frame).finish_non_exhaustive()
    }
}
