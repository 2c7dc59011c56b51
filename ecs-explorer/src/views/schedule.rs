//! The systems, with their times.

use super::Game;
use crate::request::Answer;
use crate::session::{Session, label};
use ecs::World;
use ecs::reflect::{Reflect, SystemReport};
use serde_json::json;

/// The others stand for what a schedule does itself.
fn can_switch(system: &SystemReport) -> bool {
    !system.name.starts_with('(')
}

impl<W: World + Reflect> Session<W> {
    pub(super) fn schedule(&mut self, game: Game<'_, W>) -> Answer {
        if let Game::BetweenFrames(schedule, _) = game {
            self.systems = schedule.systems()?;
        }
        self.timing.note_interest();
        let row = |system: &SystemReport| {
            let label = label(&system.schedule, &system.name);
            let times = self.timing.systems.get(&label);
            json!({
                "name": system.name,
                "depth": system.depth,
                "section": system.section,
                "isSchedule": system.is_schedule,
                "stage": system.stage,
                "waits": system.waits,
                "reads": system.reads,
                "writes": system.writes,
                "on": can_switch(system).then(|| !self.switched_off.contains(&label)),
                "milliseconds": times.and_then(|times| times.mean),
                "runs": times.map_or(0, |times| times.runs),
                "label": label,
            })
        };
        Ok(
            json!({ "systems": Vec::from_iter(self.systems.iter().map(row)), "frames": self.timing.frames }),
        )
    }

    pub(super) fn why_apart(&self, a: usize, b: usize) -> Answer {
        let both = self.systems.get(a.min(b)).zip(self.systems.get(a.max(b)));
        let (earlier, later) = both.ok_or("the schedule has no such system")?;
        Ok(json!(earlier.why_not_with(later)))
    }

    pub(super) fn switch(&mut self, name: String, on: bool) -> Answer<()> {
        let is_meant = |system: &SystemReport| {
            can_switch(system) && label(&system.schedule, &system.name) == name
        };
        if !self.systems.iter().any(is_meant) {
            return Err(format!("the schedule has no system `{name}`").into());
        }
        _ = if on { self.switched_off.remove(&name) } else { self.switched_off.insert(name) };
        Ok(())
    }
}
