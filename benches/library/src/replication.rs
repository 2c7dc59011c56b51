//! A server's tick of replication, against a narrowed delta for each client.

use ecs::prelude::*;
use ecs_replication::Sender;
use harness::{Contender, Row, with_reset};
use scenarios::Rng;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const ENTITIES: usize = 20_000;
const CLIENTS: u64 = 16;
const IN_VIEW: usize = 1_000;
/// After how many ticks a packet is acknowledged.
const LAG: u64 = 3;

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Position([f32; 3]);
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Health(u32);

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Field { components { Position, Health } }
}

type Shared = (Position, Health);

struct Server {
    world: Field,
    /// The game's spatial index: the entities from west to east, which is not the order of their slots.
    by_x: Vec<Entity>,
    rng: Rng,
    tick: usize,
    earlier: Field,
    sender: Sender<Field, Shared>,
    clients_served: usize,
}

/// Each camera moves on by one entity in a tick.
fn camera(client: u64, tick: usize) -> Range<usize> {
    let west = client as usize * IN_VIEW + (tick % 2_000).abs_diff(1_000);
    west..west + IN_VIEW
}

impl Server {
    fn new() -> Self {
        let (mut world, mut rng, mut sender) = (Field::new(), Rng(7), Sender::new("clients"));
        let mut all =
            Vec::from_iter(world.spawn_batch([(Position([0.0; 3]), Health(9)); ENTITIES]));
        let by_x = rng.take(&mut all, ENTITIES);
        for (x, &entity) in by_x.iter().enumerate() {
            world.get_mut::<Position>(entity).unwrap().0[0] = x as f32;
        }
        (0..CLIENTS).for_each(|_| _ = sender.connect());
        let mut server =
            Self { earlier: world.clone(), world, by_x, rng, tick: 0, sender, clients_served: 0 };
        (0..2 * LAG).for_each(|_| server.send());
        server
    }

    /// A twentieth of the entities move.
    fn play(&mut self) {
        self.earlier.clone_from(&self.world);
        for entity in self.rng.take(&mut self.by_x.clone(), ENTITIES / 20) {
            self.world.get_mut::<Position>(entity).unwrap().0[1] += 1.0;
        }
        (self.tick, self.clients_served) = (self.tick + 1, 0);
    }

    fn send(&mut self) {
        let Self { world, by_x, tick, sender, .. } = self;
        sender.update(world, |client, _, view| view.extend(&by_x[camera(client, *tick)])).unwrap();
        for client in 0..CLIENTS {
            self.clients_served += usize::from(sender.packet(client).unwrap().len() > 100);
            sender.acknowledge(client, sender.tick().saturating_sub(LAG)).unwrap();
        }
    }

    fn compare(&mut self) {
        for client in 0..CLIENTS {
            let seen = camera(client, self.tick);
            let sees = |world: &Field, entity| {
                world.get::<Position>(entity).is_some_and(|at| seen.contains(&(at.0[0] as usize)))
            };
            self.clients_served +=
                usize::from(!self.world.delta_where::<Shared>(&self.earlier, sees).is_empty());
        }
    }
}

pub fn rows() -> Vec<Row> {
    let contender = |name, run: fn(&mut Server)| {
        let case = move || {
            with_reset(Server::new(), Server::play, run, |server| server.clients_served as f64)
        };
        Contender::new(name, case).expecting(CLIENTS as _)
    };
    let contenders = [
        contender("`Sender`", Server::send),
        contender("16 calls of `delta_where`", Server::compare),
    ];
    vec![Row::new("replication/tick", "Make the packets of one tick", contenders)]
}
