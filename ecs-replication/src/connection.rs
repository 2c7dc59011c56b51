//! What the sender keeps for one client.

use crate::Error;
use crate::events::Outgoing;
use crate::packet::{self, MOST_STEPS, Packet};
use ecs::bounds::Persistent;
use ecs::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;

/// How many events wait for a client that has stalled.
const MOST_WAITING_EVENTS: usize = 1 << 14;

/// An event, and the place of its type in the list.
pub type Event = (u8, Arc<Outgoing>);

pub struct Connection<W: Persistent> {
    /// The world at the latest step, unless there has been none. The clients that keep up share one.
    pub base: Option<Arc<W>>,
    /// What the client saw of it.
    pub seen: Vec<Entity>,
    /// If it has stalled since, what it would have seen in the latest tick.
    pub stalled_view: Option<Vec<Entity>>,
    /// The tick of that step, and the latest that the client has acknowledged.
    sent: u64,
    acknowledged: u64,
    /// Those in between in which anything has happened.
    steps: VecDeque<Step<W>>,
    /// These go into the next step.
    events: Vec<Event>,
    missed_events: u64,
    /// For entities that are yet to come into view, the client's ids.
    pub adoptions: BTreeMap<Entity, Entity>,
}

struct Step<W: Persistent> {
    tick: u64,
    delta: Delta<W>,
    /// The delta as a packet has it, once it has been written.
    bytes: Option<Vec<u8>>,
    events: Vec<Event>,
    missed_events: u64,
    adopted: Vec<(Entity, Entity)>,
}

impl<W: Persistent> Step<W> {
    fn is_empty(&self) -> bool {
        self.delta.is_empty() && self.events.is_empty() && self.missed_events == 0
    }
}

impl<W: Persistent> Connection<W> {
    pub fn new() -> Self {
        let (seen, steps, events, adoptions) = Default::default();
        Self {
            base: None,
            seen,
            stalled_view: None,
            sent: 0,
            acknowledged: 0,
            steps,
            events,
            missed_events: 0,
            adoptions,
        }
    }

    /// Whether it can have no more steps until it acknowledges some. The next then makes up for all that has happened.
    pub fn has_stalled(&self) -> bool {
        self.steps.len() >= MOST_STEPS
    }

    pub fn acknowledged(&self) -> u64 {
        self.acknowledged
    }

    /// Keeps the events that name no entity, or one that is in `view` or was in the tick before.
    pub fn offer(&mut self, events: &[Event], view: &[Entity]) {
        let mut known = Vec::new();
        if events.iter().any(|(_, event)| !event.about.is_empty()) {
            known.extend(
                self.stalled_view.as_ref().unwrap_or(&self.seen).iter().chain(view).copied(),
            );
            known.sort_unstable();
        }
        let is_wanted = |(_, event): &&Event| {
            event.about.is_empty() || event.about.iter().any(|id| known.binary_search(id).is_ok())
        };
        let room = if self.has_stalled() {
            MOST_WAITING_EVENTS.saturating_sub(self.events.len())
        } else {
            usize::MAX
        };
        let mut wanted = events.iter().filter(is_wanted);
        self.events.extend(wanted.by_ref().take(room).cloned());
        self.missed_events += wanted.count() as u64;
    }

    /// Adds the step whose delta leads to `view`.
    pub fn step(&mut self, tick: u64, delta: Delta<W>, view: Vec<Entity>) {
        self.steps.retain_mut(|older| {
            if older.delta.drop_overwritten(&delta) {
                older.bytes = None;
            }
            !older.is_empty()
        });
        let adopted = delta.spawned().filter_map(|id| self.adoptions.remove_entry(&id)).collect();
        let (events, missed_events) =
            (mem::take(&mut self.events), mem::take(&mut self.missed_events));
        let step = Step { tick, delta, bytes: None, events, missed_events, adopted };
        self.steps.extend((!step.is_empty()).then_some(step));
        (self.sent, self.seen, self.stalled_view) = (tick, view, None);
    }

    pub fn acknowledge(&mut self, tick: u64) -> Result<(), Error> {
        if tick > self.sent {
            return Err(Error::NeverSent(tick));
        }
        self.acknowledged = self.acknowledged.max(tick);
        self.steps.retain(|step| step.tick > tick);
        Ok(())
    }

    pub fn packet(&mut self, client: u64) -> Result<Vec<u8>, Error> {
        for step in self.steps.iter_mut().filter(|step| step.bytes.is_none()) {
            step.bytes = Some(if step.delta.is_empty() {
                Vec::new()
            } else {
                packet::bytes_of_delta(&step.delta)?
            });
        }
        let steps = self.steps.iter().map(|step| packet::Step {
            tick: step.tick,
            delta: step.bytes.as_deref().unwrap_or_default(),
            events: step.events.iter().map(|(kind, event)| (*kind, &*event.bytes)).collect(),
            missed_events: step.missed_events,
            adopted: step.adopted.clone(),
        });
        Packet { client, from: self.acknowledged, to: self.sent, steps: steps.collect() }.write()
    }
}
