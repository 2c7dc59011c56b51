//! A schedule as data.

use super::plan::{self, Load};
use super::section::Rank;
use super::state::Half;
use super::{Schedule, ScheduleError};
use crate::access::{Access, Mode};
use crate::raw::Schema;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// A system or a nested schedule, from [`Schedule::systems`].
#[derive(Clone)]
pub struct SystemReport {
    /// The schedule that it is in. No two that are nested in one have the same name.
    pub schedule: String,
    /// Unique in that schedule. A name in parentheses is of something that the [schedule does itself](crate::reflect::Stepper::after).
    pub name: String,
    /// How many schedules are around that one.
    pub depth: usize,
    /// The name of its phase, or `Exit` or `Enter` if it runs in a change of state.
    pub section: String,
    /// Whether it is a nested schedule, whose systems come next.
    pub is_schedule: bool,
    /// Its stage in a parallel run of its schedule, from 0, unless it is in none.
    pub stage: Option<usize>,
    /// What keeps it out of the stage before, in words.
    pub waits: Option<String>,
    /// The entries that it or its conditions only read.
    pub reads: Vec<&'static str>,
    /// The entries that they write.
    pub writes: Vec<&'static str>,
    load: Option<Load>,
    entry_name: fn(usize) -> &'static str,
}

impl SystemReport {
    /// Why a parallel run does not overlap this with a `later` one of the same list, in words. `None` if it does.
    #[must_use]
    pub fn why_not_with(&self, later: &Self) -> Option<String> {
        let (Some(ours), Some(theirs)) = (&self.load, &later.load) else {
            return Some("one of them runs alone, outside the stages".into());
        };
        if self.schedule != later.schedule {
            return Some("they are in different schedules".into());
        }
        if self.stage == later.stage {
            return None;
        }
        let (behind, ahead) = if self.stage < later.stage { (later, self) } else { (self, later) };
        Some(match plan::why_after(ours, &self.name, theirs, self.entry_name) {
            Some(why) => format!("{} comes {why}", later.name),
            None => format!(
                "they do not conflict, but {} is in an earlier stage, and {} comes {}",
                ahead.name,
                behind.name,
                behind.waits.as_deref().unwrap_or("later")
            ),
        })
    }
}

impl fmt::Debug for SystemReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { schedule, name, section, stage, .. } = self;
        let mut fields = f.debug_struct("SystemReport");
        fields
            .field("schedule", schedule)
            .field("name", name)
            .field("section", section)
            .field("stage", stage);
        fields.finish_non_exhaustive()
    }
}

impl<W: Schema> Schedule<W> {
    /// Each system in the order in which [`run`](Self::run) comes to it, those of nested schedules too. It needs the feature `reflect`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Velocity(f32);
    /// # world! { struct Game { components { Velocity } } }
    /// let mut tick = Schedule::<Game>::new("tick");
    /// tick.add(|_: Query<&Velocity>| {}).named("fly");
    /// tick.add(|_: Query<&mut Velocity>| {}).named("steer").before("fly");
    /// let [steer, fly] = &tick.systems()?[..] else { panic!() };
    /// assert_eq!(steer.writes, ["Velocity"]);
    /// assert_eq!(steer.why_not_with(fly).unwrap(), "fly comes after steer, over `Velocity`");
    /// # Ok::<(), ecs::ScheduleError>(())
    /// ```
    ///
    /// # Errors
    /// If there is no order that the systems could run in.
    pub fn systems(&mut self) -> Result<Vec<SystemReport>, ScheduleError> {
        if self.prepared.is_none() {
            self.prepare_whole()?;
        }
        let mut reports = Vec::new();
        self.report(0, &mut reports);
        Ok(reports)
    }

    fn report(&self, depth: usize, reports: &mut Vec<SystemReport>) {
        let (prepared, entry_name) = (self.prepared(), |entry: usize| W::ENTRIES[entry].name);
        let phases = &prepared.order.phases;
        let labels = Vec::from_iter(phases.iter().map(|&index| self.label(index)));
        // A gate goes by the name of its set here.
        let names = Vec::from_iter(phases.iter().map(|&index| self.tasks[index].tag.name.as_str()));
        let placed = plan::explained(&Vec::from_iter(&prepared.loads), &names, entry_name);
        let all = prepared.order.all();
        for (turn, &index) in all.iter().enumerate() {
            let (task, place) = (&self.tasks[index], (turn + phases.len()).checked_sub(all.len()));
            // A gate is in the section of the member that it comes before.
            let member =
                all[turn..].iter().find(|&&index| index < self.added().len()).unwrap_or(&index);
            let section = match self.tasks[*member].tag.place.rank {
                Rank::Change(Half::Exit) => "Exit".into(),
                Rank::Change(Half::Enter) => "Enter".into(),
                Rank::Phase(phase) => format!("{phase:?}"),
            };
            let (mut reads, mut writes) = (Vec::new(), Vec::new());
            for step in &task.steps {
                step.job.access().for_each(&mut |leaf| match *leaf {
                    Access::Use(entry, ..) if entry >= W::ENTRIES.len() => {}
                    Access::Use(entry, Mode::Writes | Mode::Edits | Mode::Owns, _) => {
                        writes.push(entry_name(entry))
                    }
                    Access::Use(entry, ..) => reads.push(entry_name(entry)),
                    _ => {}
                });
            }
            reads.retain(|entry| !writes.contains(entry));
            for entries in [&mut reads, &mut writes] {
                entries.sort_unstable();
                entries.dedup();
            }
            let report = SystemReport {
                schedule: self.name.clone(),
                name: place.map_or(task.tag.name.clone(), |place| labels[place].as_ref().into()),
                depth,
                section,
                is_schedule: task.nested.is_some(),
                stage: place.map(|place| placed[place].0),
                waits: place.and_then(|place| placed[place].1.clone()),
                reads,
                writes,
                load: place.map(|place| prepared.loads[place].clone()),
                entry_name,
            };
            let applying = task.applies.as_ref().map(|_| SystemReport {
                name: "(deferred commands)".into(),
                stage: None,
                waits: None,
                reads: Vec::new(),
                writes: Vec::new(),
                load: None,
                ..report.clone()
            });
            reports.extend([report].into_iter().chain(applying));
            if let Some(nested) = &task.nested {
                nested.report(depth + 1, reports);
            }
        }
    }
}
