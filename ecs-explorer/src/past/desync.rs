//! Finding where two recordings of one game part.

use super::recording::Frame;
use super::{Recording, fields, subject};
use crate::abilities::Diff;
use crate::request::Answer;
use crate::values::{Change, brief};
use ecs::bounds::Comparable;
use ecs::reflect::{Reflect, Value};
use ecs::{Difference, Entity, Moment, World};
use std::fmt;
use std::time::Instant;

/// The first place in which two recordings differ, from [`desync`]. It prints as a sentence.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Desync {
    /// The first frame at whose end they differ.
    pub frame: u64,
    /// The first system of that frame after which they do, as `schedule/system`, if both have recorded their systems.
    pub system: Option<String>,
    /// What differs then. A value comes before any of the world's own records.
    pub difference: Difference,
    /// The entity that it is about, if any.
    pub entity: Option<Entity>,
    /// The first field of the component or the resource that differs, such as `position.x`. It is empty for the whole value.
    pub field: String,
    /// That field in each recording. Both are `None` if the difference is not in what serde or `Debug` shows of a value.
    pub values: [Option<Value>; 2],
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in frame {}, ", self.frame)?;
        if let Some(system) = &self.system {
            write!(f, "after {system}, ")?;
        }
        write!(f, "{}", self.difference)?;
        if !self.field.is_empty() {
            write!(f, " in `{}`", self.field)?;
        }
        match self.values.each_ref().map(|value| value.as_ref().map(brief)) {
            [None, None] => Ok(()),
            [a, b] => write!(
                f,
                ": {} against {}",
                a.as_deref().unwrap_or("nothing"),
                b.as_deref().unwrap_or("nothing")
            ),
        }
    }
}

/// Compares the frames that two recordings both have, and returns the first place in which they differ.
///
/// ```
/// use ecs::prelude::*;
/// use ecs_explorer::{Recording, desync};
///
/// #[derive(Component, Clone, PartialEq, serde::Serialize)] struct Ship { fuel: u32, speed: u32 }
/// world! { #[derive(Clone, PartialEq)] struct Game { components { Ship } } }
///
/// let [mut a, mut b] = [3, 4].map(|top_speed| {
///     let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
///     world.spawn(Ship { fuel: 9, speed: 0 });
///     let speed_up = move |ship: &mut Ship| ship.speed = top_speed.min(ship.speed + 1);
///     tick.add(move |mut ships: Query<&mut Ship>| ships.for_each(speed_up)).named("thrust");
///     let mut recording = Recording::new(&world);
///     (0..10).for_each(|_| recording.run(&mut tick, &mut world).unwrap());
///     recording
/// });
/// assert_eq!(
///     desync(&mut a, &mut b).unwrap().to_string(),
///     "in frame 4, after tick/thrust, `Ship` of entity 0v1 differs in `speed`: 3 against 4"
/// );
/// ```
///
/// # Panics
/// If they have no frame in common, which only a loaded one can lead to.
pub fn desync<W: World + Reflect + Comparable>(
    a: &mut Recording<W>,
    b: &mut Recording<W>,
) -> Option<Desync> {
    let mut search = Search { ours: a, other: Some(b), diff: W::diff_at_most };
    search.run(0, None).unwrap_or_else(|error| panic!("{error}")).desync
}

pub struct Search<'a, W: World> {
    pub ours: &'a mut Recording<W>,
    /// Without one, the abandoned frames of `ours` take its place.
    pub other: Option<&'a mut Recording<W>>,
    pub diff: Diff<W>,
}

pub struct Outcome {
    pub desync: Option<Desync>,
    /// The first and the last frame that it has compared.
    pub compared: (u64, u64),
    /// Whether the time ran out first. Another search can go on from that last frame.
    pub is_cut_short: bool,
}

impl<W: World + Reflect> Search<'_, W> {
    /// Begins at the frame `from`, or at the first after it that both have.
    pub fn run(&mut self, from: u64, deadline: Option<Instant>) -> Answer<Outcome> {
        let theirs = self.other.as_ref().map_or(&self.ours.abandoned, |other| &other.frames);
        let both = theirs.iter().filter(|frame| frame.number >= from);
        let both = Vec::from_iter(both.filter_map(|frame| {
            Some([self.ours.frame(frame.number).ok()?.clone(), frame.clone()])
        }));
        let first = both.first().ok_or("the two recordings have no frame in common")?[0].number;
        let mut outcome = Outcome { desync: None, compared: (first, first), is_cut_short: false };
        for (place, [ours, theirs]) in both.iter().enumerate() {
            if place > 1 && deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(Outcome { is_cut_short: true, ..outcome });
            }
            outcome.compared.1 = ours.number;
            if let Some(at_end) = self.compare(ours.number, ours.end(), theirs.end())? {
                // Only if they were the same a frame before can a system be at fault.
                let by_system = if place == 0 { None } else { self.first_system(ours, theirs)? };
                return Ok(Outcome { desync: by_system.or(Some(at_end)), ..outcome });
            }
        }
        Ok(outcome)
    }

    /// Goes through the steps of a frame for as long as the two have the same.
    fn first_system(&mut self, ours: &Frame, theirs: &Frame) -> Answer<Option<Desync>> {
        let steps = ours.steps[..ours.steps.len() - 1].iter().zip(&theirs.steps);
        for (a, b) in steps.take_while(|(a, b)| a.writer == b.writer) {
            if let Some(found) = self.compare(ours.number, a.moment, b.moment)? {
                return Ok(Some(Desync { system: Some(a.writer.to_string()), ..found }));
            }
        }
        Ok(None)
    }

    fn compare(&mut self, frame: u64, ours: Moment, theirs: Moment) -> Answer<Option<Desync>> {
        let checksum = self.ours.checksum.or(self.other.as_ref().and_then(|other| other.checksum));
        let worlds @ [a, b] = self.ours.pair(ours, self.other.as_deref_mut(), theirs)?;
        // A loaded world lacks the fields that serde skips, so any number of its values may differ in those alone.
        if checksum.is_some_and(|checksum| checksum(a).is_some_and(|sum| Some(sum) == checksum(b)))
        {
            return Ok(None);
        }
        let differences = (self.diff)(a, b, if checksum.is_some() { usize::MAX } else { 1 });
        let with_field = |difference| (difference, fields(worlds, difference, 1).pop());
        let is_plain = |(difference, change): &(&Difference, Option<Change>)| {
            change.is_some() || subject(difference).is_none()
        };
        let mut each = differences.iter().map(with_field);
        let first = if checksum.is_some() { each.find(is_plain) } else { each.next() };
        Ok(first.map(|(difference, change)| {
            let (field, values) = change.map_or((String::new(), [None, None]), |change| {
                (change.path.join("."), change.values)
            });
            let entity = match *difference {
                Difference::Entity(entity) | Difference::Disabled(entity) => Some(entity),
                Difference::Component { entity, .. } | Difference::Ticks { entity, .. } => {
                    Some(entity)
                }
                _ => None,
            };
            Desync { frame, system: None, difference: difference.clone(), entity, field, values }
        }))
    }
}
