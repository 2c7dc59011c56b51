//! Checks a client against the server's own past. A real game has no need of this.

use crate::game::{self, Blows, Cargo, Health, Position, Server, Target};
use crate::screen::Screen;
use crate::sync::Player;
use anyhow::{Context, Result, ensure};
use ecs::Timeline;
use ecs::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// What the server had in one tick.
struct Truth {
    moment: ecs::Moment,
    view: BTreeSet<Entity>,
}

#[derive(Default)]
pub struct Audit {
    past: Timeline<Server>,
    /// From the tick that the client has reached on.
    ticks: BTreeMap<u64, Truth>,
    /// The local id of each entity in view, and the flares that the client has dropped and the server is yet to adopt.
    locals: BTreeMap<Entity, Entity>,
    predicted: BTreeSet<Entity>,
    /// How many entities with a position have come into view.
    entered: usize,
    pub adopted: usize,
}

impl Audit {
    pub fn record(&mut self, tick: u64, server: &Server, player: u64) {
        let mut view = Vec::new();
        game::view(player, server, &mut view);
        self.ticks.insert(
            tick,
            Truth { moment: self.past.record(server), view: BTreeSet::from_iter(view) },
        );
    }

    pub fn check(&mut self, player: &mut Player) -> Result<()> {
        let Screen { sprites, sprites_made, hits, footsteps } = player.world.resource();
        let drawn = player.world.query::<(Entity, &Position)>();
        ensure!(
            sprites.len() == drawn.count()
                && drawn.iter().all(|(e, at)| sprites.get(&e) == Some(at)),
            "its screen is stale"
        );
        ensure!(
            [hits, footsteps].iter().all(|sounds| sounds.is_sorted_by(|a, b| a < b)),
            "it has repeated an event"
        );

        let (tick, replica) = (player.replica.tick(), &player.replica);
        let Some(Truth { moment, view }) = self.ticks.get(&tick) else { return Ok(()) };
        let (server, client) = (self.past.view(*moment)?, player.past.view(player.confirmed)?);
        ensure!(client.resource::<Blows>() == server.resource(), "its count of blows differs");
        self.locals
            .retain(|id, _| self.ticks.range(..=tick).all(|(_, truth)| truth.view.contains(id)));
        for &id in view {
            let copy = replica.local(id).with_context(|| format!("it lacks {id}"))?;
            let before = self.locals.insert(id, copy);
            ensure!(before.is_none_or(|before| before == copy), "its id for {id} has changed");
            let is_adopted = self.predicted.remove(&copy);
            self.adopted += usize::from(is_adopted);
            self.entered +=
                usize::from(before.is_none() && !is_adopted && client.has::<Position>(copy));

            let target =
                client.get::<Target>(copy).map(|to| Some(to.0).filter(|&to| client.contains(to)));
            let same = client.get::<Position>(copy) == server.get(id)
                && client.get::<Health>(copy) == server.get(id)
                && target == server.get::<Target>(id).map(|to| replica.local(to.0))
                && client
                    .tree::<Cargo>()
                    .children(copy)
                    .map(Some)
                    .eq(server.tree::<Cargo>().children(id).map(|item| replica.local(item)));
            ensure!(same, "its copy of {id} differs");
        }
        let own = BTreeSet::from_iter(
            client.query::<Entity>().iter().filter(|&e| replica.remote(e).is_none()),
        );
        self.entered += own.difference(&self.predicted).count();
        self.predicted = own;
        ensure!(
            client.len() == view.len() + self.predicted.len(),
            "it has entities that are out of view"
        );
        ensure!(*sprites_made <= self.entered, "it has made a sprite twice");

        self.past.forget_before(*moment);
        self.ticks = self.ticks.split_off(&tick);
        Ok(())
    }
}
