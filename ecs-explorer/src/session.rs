//! All that the explorer keeps on the game's thread, and when it answers, waits and records.

use crate::abilities::Abilities;
use crate::past::{Owned, Recording};
use crate::request::Pace;
use crate::server::Server;
use crate::timing::Timing;
use crate::views::Game;
use ecs::reflect::{Reflect, Stepper, SystemReport};
use ecs::{Schedule, World};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// Once answers have taken so long between two frames, the other requests wait for the next.
const ANSWERING: Duration = Duration::from_millis(20);

/// How the page, the times and a recording name a system.
pub fn label(schedule: &str, system: &str) -> String {
    format!("{schedule}/{system}")
}

pub struct Session<W: World> {
    pub server: Server,
    pub abilities: Abilities<W>,
    /// How many frames have been played, less those that a resume has taken back.
    pub frame: u64,
    pub pace: Pace,
    /// The system before which the game waits, if that is within a frame.
    pub next_system: Option<String>,
    /// As they were when last asked for. The schedule cannot be asked while it runs.
    pub systems: Vec<SystemReport>,
    pub switched_off: HashSet<String>,
    pub timing: Timing,
    /// In a frame that is run one system at a time, when the present system began.
    began: Option<Instant>,
    pub is_recording: bool,
    pub max_bytes: usize,
    /// It stays when recording stops, until that starts again.
    pub recording: Option<Recording<W>>,
    pub imported: Option<Recording<W>>,
}

impl<W: World + Reflect> Session<W> {
    pub fn new(server: Server, abilities: Abilities<W>) -> Self {
        Self {
            server,
            abilities,
            frame: 0,
            pace: Pace::Play,
            next_system: None,
            systems: Vec::new(),
            switched_off: HashSet::new(),
            timing: Timing::default(),
            began: None,
            is_recording: false,
            max_bytes: 256 << 20,
            recording: None,
            imported: None,
        }
    }

    /// Returns whether a frame is to run.
    pub fn answer_waiting(&mut self, schedule: &mut Schedule<W>, world: &mut W) -> bool {
        let mut start = None;
        while start.is_none_or(|start: Instant| start.elapsed() < ANSWERING)
            && let Some(job) = self.server.waiting_job()
        {
            start.get_or_insert_with(Instant::now);
            job.answer(|ask| self.answer(ask, Game::BetweenFrames(schedule, world)));
        }
        !self.is_paused()
    }

    pub fn wait_between_frames(&mut self, schedule: &mut Schedule<W>, world: &mut W) {
        self.answer_waiting(schedule, world);
        while self.is_paused() {
            if let Some(job) = self.server.next_job() {
                job.answer(|ask| self.answer(ask, Game::BetweenFrames(schedule, world)));
            }
        }
    }

    fn is_paused(&mut self) -> bool {
        if self.pace == Pace::Pause && !self.server.has_page() {
            self.pace = Pace::Play;
        }
        self.pace == Pace::Pause
    }

    /// The recording, if what happens now is to go into it. A new one begins with the world as it is.
    pub fn recorder(&mut self, world: &W) -> Option<&mut Recording<W>> {
        let cloning = self.abilities.cloning.as_ref().filter(|_| self.is_recording)?;
        Some(self.recording.get_or_insert_with(|| {
            let mut recording = (cloning.recording)(self.max_bytes);
            recording.end_frame(self.frame, world);
            recording
        }))
    }

    /// Returns whether the frame must be run one system at a time.
    pub fn begin_frame(&mut self, schedule: &mut Schedule<W>, world: &W) -> bool {
        if self.pace == Pace::System {
            self.systems = schedule.systems().unwrap_or_default();
        }
        if let Some(recording) = self.recorder(world) {
            recording.owned = Owned::estimate(schedule, world);
            recording.begin_frame(world);
        }
        let is_stepped = self.is_recording
            || self.pace == Pace::System
            || !self.switched_off.is_empty()
            || self.timing.is_wanted();
        self.began = is_stepped.then(Instant::now);
        is_stepped
    }

    pub fn end_frame(&mut self, world: &W) {
        self.frame += 1;
        let frame = self.frame;
        if let Some(recording) = self.recorder(world) {
            recording.end_frame(frame, world);
            recording.prepare_views();
        }
        if self.began.take().is_some() {
            self.timing.end_frame();
        }
        self.pace = match self.pace {
            Pace::Play => Pace::Play,
            Pace::Frames(left @ 2..) => Pace::Frames(left - 1),
            _ => Pace::Pause,
        };
    }
}

impl<W: World + Reflect> Stepper<W> for Session<W> {
    fn before(&mut self, schedule: &str, system: &str, world: &W) -> bool {
        let label = label(schedule, system);
        while self.is_paused() {
            self.next_system = Some(label.clone());
            if let Some(job) = self.server.next_job() {
                job.answer(|ask| self.answer(ask, Game::WithinFrame(world)));
            }
        }
        (self.next_system, self.began) = (None, Some(Instant::now()));
        !self.switched_off.contains(&label)
    }

    fn after(&mut self, schedule: &str, system: &str, ran: bool, world: &W) {
        let time = self.began.map_or(Duration::ZERO, |began| began.elapsed());
        let label = label(schedule, system);
        self.timing.add(&label, time, ran);
        if let Some(recording) = self.recorder(world) {
            recording.step(&label, ran, world);
        }
        // What a schedule does itself has a name in parentheses, and is not worth a stop.
        if self.pace == Pace::System && ran && !system.starts_with('(') {
            self.pace = Pace::Pause;
        }
        self.began = Some(Instant::now());
    }
}
