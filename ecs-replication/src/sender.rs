use crate::connection::{Connection, Event};
use crate::{Error, EventList};
use ecs::bounds::{DeltaList, Persistent};
use ecs::prelude::*;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// The server's end of all connections. `L` lists the components and resources to send, as for a
/// [delta](ecs::Deltas::delta), and `E` the [events](EventList).
///
/// The [crate's page](crate) has an example.
pub struct Sender<W: Persistent, L, E = ()> {
    name: String,
    tick: u64,
    /// How many clients have ever been connected.
    connections: u64,
    clients: BTreeMap<u64, Connection<W>>,
    /// The world at that tick, if there is a client.
    latest: Option<Arc<W>>,
    lists: PhantomData<fn() -> (L, E)>,
}

impl<W: World + Persistent + Clone, L: DeltaList<W>, E: EventList<W>> Sender<W, L, E> {
    /// A sender with no clients. It reads events with cursors that are named after it, so two senders on one world
    /// need different names.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            tick: 0,
            connections: 0,
            clients: BTreeMap::new(),
            latest: None,
            lists: PhantomData,
        }
    }

    /// Adds a client, and returns its number, which its [`Replica`](crate::Replica::new) needs. They are numbered from 0,
    /// and no number comes twice. So what is still on its way from an earlier connection can do no harm.
    pub fn connect(&mut self) -> u64 {
        self.clients.insert(self.connections, Connection::new());
        self.connections += 1;
        self.connections - 1
    }

    /// Forgets a client, and returns whether it was connected.
    pub fn disconnect(&mut self, client: u64) -> bool {
        self.clients.remove(&client).is_some()
    }

    /// How often [`update`](Self::update) has been called.
    #[must_use]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Begins the next tick, and finds what each client has to be told. `view` is given a client's number, and adds the
    /// entities that it sees now to a list. The world is borrowed mutably only to read its events.
    ///
    /// # Errors
    /// If an event cannot be serialised. The tick is then begun all the same, without the events of that type up to it.
    pub fn update(
        &mut self,
        world: &mut W,
        mut view: impl FnMut(u64, &W, &mut Vec<Entity>),
    ) -> Result<(), Error> {
        let (mut events, mut result) = (Vec::<Event>::new(), Ok(()));
        for (place, kind) in (0..).zip(E::KINDS) {
            match (kind.take)(world, &format!("{} {place}", self.name)) {
                Ok(taken) => events.extend(taken.into_iter().map(|event| (place, Arc::new(event)))),
                Err(error) => result = Err(error),
            }
        }
        // Clients whose latest steps were at one tick are compared with one world.
        let mut by_base = BTreeMap::<_, Vec<_>>::new();
        for (&number, client) in &mut self.clients {
            let mut shown = Vec::with_capacity(client.seen.len());
            view(number, world, &mut shown);
            client.offer(&events, &shown);
            client.adoptions.retain(|&entity, _| world.contains(entity));
            if client.has_stalled() {
                client.stalled_view = Some(shown);
            } else {
                by_base
                    .entry(client.base.as_ref().map(Arc::as_ptr))
                    .or_default()
                    .push((client, shown));
            }
        }
        self.tick += 1;
        let mut stepped = Vec::new();
        for clients in by_base.into_values() {
            let base = clients[0].0.base.as_deref();
            let views = Vec::from_iter(
                clients.iter().map(|(client, shown)| (base.map(|_| &*client.seen), &**shown)),
            );
            let deltas = world.deltas_for::<L>(base.unwrap_or(world), &views);
            for ((client, shown), delta) in clients.into_iter().zip(deltas) {
                client.step(self.tick, delta, shown);
                client.base = None;
                stepped.push(client);
            }
        }
        if !stepped.is_empty() {
            match self.latest.as_mut().and_then(Arc::get_mut) {
                Some(latest) => latest.clone_from(world),
                None => self.latest = Some(Arc::new(world.clone())),
            }
            stepped.into_iter().for_each(|client| client.base.clone_from(&self.latest));
        }
        result
    }

    /// The packet that brings a client up to date, from the latest tick that it has acknowledged or any since.
    ///
    /// # Errors
    /// If the client is not connected, or a value cannot be serialised.
    pub fn packet(&mut self, client: u64) -> Result<Vec<u8>, Error> {
        self.client(client)?.packet(client)
    }

    /// Takes note of a client's [`Replica::tick`](crate::Replica::tick). An old one has no effect.
    ///
    /// # Errors
    /// If the client is not connected, or has not been sent that tick.
    pub fn acknowledge(&mut self, client: u64, tick: u64) -> Result<(), Error> {
        self.client(client)?.acknowledge(tick)
    }

    /// The latest tick that a client has acknowledged, by which to time it out. It is 0 at first.
    #[must_use]
    pub fn acknowledged(&self, client: u64) -> Option<u64> {
        Some(self.clients.get(&client)?.acknowledged())
    }

    /// Says that a client has [predicted](crate::Replica::predict) a new entity, and calls it `theirs`. When the entity
    /// next comes into its view, that one is filled and no other is spawned.
    ///
    /// # Errors
    /// If the client is not connected.
    pub fn adopt(&mut self, client: u64, entity: Entity, theirs: Entity) -> Result<(), Error> {
        self.client(client)?.adoptions.insert(entity, theirs);
        Ok(())
    }

    fn client(&mut self, client: u64) -> Result<&mut Connection<W>, Error> {
        self.clients.get_mut(&client).ok_or(Error::NoSuchClient(client))
    }
}

impl<W: Persistent, L, E> fmt::Debug for Sender<W, L, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender")
            .field("name", &self.name)
            .field("tick", &self.tick)
            .field("clients", &self.clients.keys())
            .finish()
    }
}
