//! All of the replication.
//!
//! Each packet is the delta from the last tick that its client has acknowledged. So a packet may be
//! lost, late or repeated, and nothing is ever sent again as such: the next delta has it anyway.

use crate::game::{Client, Server, Shared, Team, sees};
use anyhow::Result;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
struct Packet<D> {
    /// The tick that the delta starts from. At tick 0 every world is empty.
    from: u64,
    to: u64,
    delta: D,
}

/// The server's end of all connections.
pub struct Sender {
    /// The world at each tick that some client may yet acknowledge.
    history: BTreeMap<u64, Server>,
    acknowledged: [u64; 2],
}

impl Sender {
    pub fn new() -> Self {
        Self { history: [(0, Server::new())].into(), acknowledged: [0; 2] }
    }

    pub fn acknowledge(&mut self, team: Team, tick: u64) {
        self.acknowledged[team.0] = self.acknowledged[team.0].max(tick);
    }

    /// Returns a packet for each team.
    pub fn send(&mut self, world: &Server, tick: u64) -> Result<[Vec<u8>; 2]> {
        self.history.retain(|tick, _| self.acknowledged.iter().any(|from| tick >= from));
        self.history.insert(tick, world.clone());
        let packet = |team: Team| {
            let from = self.acknowledged[team.0];
            let delta = world.delta_where::<Shared>(&self.history[&from], sees(team));
            postcard::to_stdvec(&Packet { from, to: tick, delta })
        };
        Ok([packet(Team(0))?, packet(Team(1))?])
    }
}

/// A client's end of its connection.
pub struct Receiver {
    /// The world and its map at each tick that the server may yet start from.
    history: BTreeMap<u64, (Client, EntityMap)>,
}

impl Receiver {
    pub fn new() -> Self {
        Self { history: [(0, (Client::new(), EntityMap::new()))].into() }
    }

    /// The newest tick that has come, which is the one to acknowledge, with its world and map.
    pub fn latest(&self) -> (u64, &Client, &EntityMap) {
        let (&tick, (world, ids)) = self.history.last_key_value().expect("one is always kept");
        (tick, world, ids)
    }

    pub fn receive(&mut self, bytes: &[u8]) -> Result<()> {
        let Packet { from, to, delta } = postcard::from_bytes::<Packet<Delta<Client>>>(bytes)?;
        if let Some(start) = self.history.get(&from).filter(|_| to > self.latest().0) {
            let (mut world, mut ids) = start.clone();
            world.apply(delta, &mut ids)?;
            self.history.retain(|&tick, _| tick >= from);
            self.history.insert(to, (world, ids));
        }
        Ok(())
    }
}
