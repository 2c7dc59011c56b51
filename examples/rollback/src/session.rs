//! The game under the sync test of ggrs, which in each frame rolls back, plays the same frames
//! again, and compares their checksums with those of the first time.
//!
//! A networked session makes the same three requests, and the tests serve two of those with the
//! same [`Host`].

use crate::game::{Duel, Input, Inputs, PLAYERS, new_duel};
use ecs::prelude::*;
use ecs::{Difference, Moment, Timeline};
use ggrs::{Frame, GgrsError, GgrsRequest, SessionBuilder};
use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;

/// How many frames each rollback goes back.
pub const CHECK_DISTANCE: usize = 8;

/// How many frames a session may run ahead of the inputs that it knows, and so how far it may roll
/// back. The sync test needs it to be more than the check distance.
pub const PREDICTION_WINDOW: usize = CHECK_DISTANCE + 1;

/// How many frames' snapshots are kept: the current frame's, and one for each frame of the window.
const HISTORY: usize = PREDICTION_WINDOW + 1;

pub struct Config;

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// ggrs would take a new world for each save. [`Host`] has a timeline instead, which copies only what has changed.
    type State = ();
    /// There is at most one other peer, so it needs no address.
    type Address = ();
}

/// The settings of any session that a [`Host`] serves.
pub fn builder() -> Result<SessionBuilder<Config>, GgrsError> {
    SessionBuilder::new().with_max_prediction_window(PREDICTION_WINDOW).with_num_players(PLAYERS)
}

/// Plays `frames` frames between two bots, and returns the world. If a frame comes out differently
/// when it is played again, the error is a [`Desync`].
pub fn sync_test(rules: Schedule<Duel>, frames: Frame) -> Result<Duel, Box<dyn Error>> {
    let mut session = builder()?.with_check_distance(CHECK_DISTANCE).start_synctest_session()?;
    let mut host = Host::new(rules);
    for frame in 0..frames {
        for (player, input) in bots(frame).into_iter().enumerate() {
            session.add_local_input(player, input)?;
        }
        match session.advance_frame() {
            Ok(requests) => requests.into_iter().try_for_each(|request| host.serve(request))?,
            Err(GgrsError::MismatchedChecksum { mismatched_frames, .. }) => {
                return Err(host.desync(mismatched_frames[0])?.into());
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(host.world)
}

/// The inputs of two players who press buttons at random.
pub fn bots(frame: Frame) -> [Input; PLAYERS] {
    std::array::from_fn(|player| {
        let noise = fastrand::Rng::with_seed(frame as u64 * PLAYERS as u64 + player as u64)
            .u32(..)
            .to_le_bytes();
        let steer = [noise[0], noise[1]].map(|byte| (byte % 3) as i8 - 1);
        Input { steer, fire: noise[2] < 40, lay_mine: noise[3] < 25 }
    })
}

/// A world and its recent past, which do what a session asks.
pub struct Host {
    pub world: Duel,
    rules: Schedule<Duel>,
    past: Timeline<Duel>,
    frames: BTreeMap<Frame, Saves>,
}

/// When a frame was saved. It is saved again each time that it is played again.
struct Saves {
    /// This serves only to explain a desync.
    first: Moment,
    latest: Moment,
}

impl Host {
    pub fn new(rules: Schedule<Duel>) -> Self {
        Self { world: new_duel(), rules, past: Timeline::new(), frames: BTreeMap::new() }
    }

    pub fn serve(&mut self, request: GgrsRequest<Config>) -> Result<(), Box<dyn Error>> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let now = self.past.record(&self.world);
                self.frames.entry(frame).or_insert(Saves { first: now, latest: now }).latest = now;
                if self.frames.len() > HISTORY {
                    self.frames.pop_first();
                }
                self.past
                    .forget_before(self.frames.values().next().map_or(now, |oldest| oldest.first));
                cell.save(frame, None, Some(self.world.checksum()?.into()));
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                self.past.restore(self.saves(frame)?.latest, &mut self.world)?;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                *self.world.resource_mut() = Inputs(std::array::from_fn(|n| inputs[n].0));
                self.rules.run(&mut self.world)?;
            }
        }
        Ok(())
    }

    fn saves(&self, frame: Frame) -> Result<&Saves, String> {
        self.frames
            .get(&frame)
            .ok_or_else(|| format!("the snapshot of frame {frame} is no longer kept"))
    }

    fn desync(&mut self, frame: Frame) -> Result<Desync, Box<dyn Error>> {
        let &Saves { first, latest } = self.saves(frame)?;
        let original = self.past.view(first)?.clone();
        Ok(Desync { frame, differences: original.diff(self.past.view(latest)?) })
    }
}

/// The first frame that came out differently when it was played again.
#[derive(Debug)]
pub struct Desync {
    pub frame: Frame,
    pub differences: Vec<Difference>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {} came out differently after a rollback:", self.frame)?;
        self.differences.iter().try_for_each(|difference| write!(f, "\n  {difference}"))
    }
}

impl Error for Desync {}
