use crate::events::Incoming;
use crate::packet::{self, Packet, nothing_left};
use crate::{Error, EventList};
use ecs::Loader;
use ecs::bounds::{Cloneable, Persistent};
use ecs::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;

/// A client's end of its connection. Its world needs the entries that the sender lists, under the same names, and may
/// have others. `E` lists the same [events](EventList) as the sender does.
///
/// The [crate's page](crate) has an example.
pub struct Replica<W, E = ()> {
    client: u64,
    tick: u64,
    /// From the server's ids to the local ones, and back.
    locals: EntityMap,
    remotes: BTreeMap<Entity, Entity>,
    /// The local entities that the server may fill.
    predicted: BTreeSet<Entity>,
    /// A packet with several deltas is tried on this copy first, as a later one may turn out not to fit.
    trial: Option<W>,
    events: PhantomData<fn() -> E>,
}

/// What a packet has done. Its ids are the local ones, and one entity may have both entered and gone.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Received {
    /// The entities that are new, have come into view, or have been adopted.
    pub entered: Vec<Entity>,
    /// Those that have been despawned here, and live on out of view.
    pub left_view: Vec<Entity>,
    /// Those that have been despawned here, as on the server.
    pub died: Vec<Entity>,
    /// How many events the sender has had to drop, while this client was not acknowledging.
    pub missed_events: u64,
}

/// A step that has been read.
struct Step<W: Persistent> {
    tick: u64,
    delta: Option<Delta<W>>,
    events: Vec<Incoming<W>>,
    /// For entities that the delta spawns, the predicted ones that they fill.
    adopted: Vec<(Entity, Entity)>,
}

impl<W: World + Persistent + Cloneable + Clone, E: EventList<W>> Replica<W, E> {
    /// A replica for the client to which [`connect`](crate::Sender::connect) has given this number.
    #[must_use]
    pub fn new(client: u64) -> Self {
        let (locals, remotes, predicted) = Default::default();
        Self { client, tick: 0, locals, remotes, predicted, trial: None, events: PhantomData }
    }

    /// The server's tick that it has reached, which is the one to [acknowledge](crate::Sender::acknowledge).
    #[must_use]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The local id of an entity of the server's that is in view.
    #[must_use]
    pub fn local(&self, remote: Entity) -> Option<Entity> {
        self.locals.get(remote)
    }

    /// The server's id of a local entity, if it has come from there.
    #[must_use]
    pub fn remote(&self, local: Entity) -> Option<Entity> {
        self.remotes.get(&local).copied()
    }

    /// Lets the server [adopt](crate::Sender::adopt) an entity that has been spawned here ahead of it. Send it the id along with
    /// the input that spawns it. The entity keeps that id, and the components that the server does not send for it.
    pub fn predict(&mut self, local: Entity) {
        if self.remote(local).is_none() {
            self.predicted.insert(local);
        }
    }

    /// Brings the world to the packet's tick, and sends its events there. One that is late or repeated does nothing.
    ///
    /// The world must be as the last packet left it, but for what is its own. So if you predict with it, restore that
    /// state first.
    ///
    /// # Errors
    /// If the packet is damaged, is for another connection, or does not fit. Nothing has changed, with one exception: if
    /// this world's own hooks rearrange a replicated tree so that a later tick of the packet makes a cycle, the earlier ticks
    /// stay applied.
    pub fn receive(&mut self, world: &mut W, packet: &[u8]) -> Result<Received, Error> {
        let Packet { client, from, to, mut steps } = Packet::read(packet)?;
        if client != self.client {
            return Err(Error::OtherClient(client));
        }
        if from > self.tick {
            return Err(Error::Ahead { from, reached: self.tick });
        }
        steps.retain(|step| step.tick > self.tick);
        let missed_events =
            steps.iter().fold(0, |sum, step| step.missed_events.saturating_add(sum));
        let mut predicted = BTreeSet::from_iter(
            self.predicted.iter().copied().filter(|&local| world.contains(local)),
        );
        let steps: Vec<_> =
            steps.iter().map(|step| Self::read(step, &mut predicted)).collect::<Result<_, _>>()?;
        self.try_out(world, &steps)?;

        let mut received = Received { missed_events, ..Received::default() };
        for step in steps {
            let tick = step.tick;
            self.apply(world, step, &mut received)?;
            self.tick = tick;
        }
        (self.tick, self.predicted) = (self.tick.max(to), predicted);
        Ok(received)
    }

    /// Takes the entities that the step adopts out of `predicted`.
    fn read(step: &packet::Step<'_>, predicted: &mut BTreeSet<Entity>) -> Result<Step<W>, Error> {
        let mut delta = None;
        if !step.delta.is_empty() {
            let mut bytes = postcard::Deserializer::from_bytes(step.delta);
            delta = Some(Loader::new().load_delta::<W>(&mut bytes).map_err(Error::bad_packet)?);
            nothing_left(bytes.finalize().map_err(Error::bad_packet)?)?;
        }
        let event = |&(place, bytes): &(u8, &[u8])| {
            let unlisted =
                || Error::bad_packet("the sender lists more events than this replica does");
            (E::KINDS.get(usize::from(place)).ok_or_else(unlisted)?.read)(bytes)
        };
        let events = step.events.iter().map(event).collect::<Result<_, _>>()?;
        let offered = BTreeMap::from_iter(step.adopted.iter().copied());
        let adopted = delta
            .iter()
            .flat_map(Delta::spawned)
            .filter_map(|id| Some((id, predicted.take(offered.get(&id)?)?)))
            .collect();
        Ok(Step { tick: step.tick, delta, events, adopted })
    }

    /// Fails if `apply` would do so after it has changed something. A single delta applies whole or not at all.
    fn try_out(&mut self, world: &W, steps: &[Step<W>]) -> Result<(), Error> {
        if steps.iter().skip(1).all(|step| step.delta.is_none())
            && steps.iter().all(|step| step.adopted.is_empty())
        {
            return Ok(());
        }
        let (trial, mut locals) =
            (self.trial.get_or_insert_with(|| world.clone()), self.locals.clone());
        trial.clone_from(world);
        for step in steps {
            step.delta
                .clone()
                .into_iter()
                .try_for_each(|delta| {
                    offer(&step.adopted, &mut locals);
                    trial.apply_without_hooks(delta, &mut locals)
                })
                .map_err(Error::Misfit)?;
        }
        Ok(())
    }

    fn apply(
        &mut self,
        world: &mut W,
        step: Step<W>,
        received: &mut Received,
    ) -> Result<(), Error> {
        let mut gone = BTreeMap::new();
        if let Some(delta) = step.delta {
            let (spawned, left) =
                (Vec::from_iter(delta.spawned()), Vec::from_iter(delta.left_view()));
            gone.extend(delta.despawned().filter_map(|id| Some((id, self.locals.get(id)?))));
            offer(&step.adopted, &mut self.locals);
            world.apply(delta, &mut self.locals).map_err(Error::Misfit)?;
            for (id, local) in &gone {
                self.remotes.remove(local);
                if left.binary_search(id).is_ok() {
                    &mut received.left_view
                } else {
                    &mut received.died
                }
                .push(*local);
            }
            for id in spawned {
                self.remotes.insert(self.locals[id], id);
                received.entered.push(self.locals[id]);
            }
        }
        // An event may name an entity that has gone in the same tick.
        let mut map =
            |id| self.locals.get(id).or(gone.get(&id).copied()).unwrap_or(Entity::PLACEHOLDER);
        step.events.into_iter().for_each(|send| send(world, &mut map));
        Ok(())
    }
}

/// Has the next delta fill the predicted entities.
fn offer(adopted: &[(Entity, Entity)], locals: &mut EntityMap) {
    for &(remote, local) in adopted {
        // Otherwise the delta spawns it a second time, which is for `apply` to refuse.
        if locals.get(remote).is_none() {
            locals.insert(remote, local);
        }
    }
}

impl<W, E> fmt::Debug for Replica<W, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replica")
            .field("tick", &self.tick)
            .field("entities", &self.locals.len())
            .finish()
    }
}
