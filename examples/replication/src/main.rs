//! A server and two clients in one process, over a bad network. [`sync`] has all the replication.

mod game;
mod network;
mod sync;

use anyhow::{Context, Result};
use clap::{Parser, value_parser};
use ecs::prelude::*;
use fastrand::Rng;
use game::{Server, Shared, Team};
use network::Channel;
use std::collections::BTreeMap;
use std::io::{self, Write};
use sync::{Receiver, Sender};

const TEAMS: [Team; 2] = [Team(0), Team(1)];

/// Replicates a battle to two clients that see different parts of it, while a third of the packets
/// are dropped, delayed or repeated. Each state that a client reaches is checked against the server's.
#[derive(Parser)]
struct Options {
    /// Chooses the battle and the network's faults
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// How many units to keep in play
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = value_parser!(u32).range(1..=100_000))]
    units: u32,

    /// How many ticks to play
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u64).range(1..))]
    ticks: u64,
}

/// One client, and the two directions of its connection.
struct Connection {
    receiver: Receiver,
    down: Channel<Vec<u8>>,
    up: Channel<u64>,
    /// While the battle lasted: the bytes that were sent, and those that all its view would have taken.
    sent: usize,
    whole: usize,
}

/// Plays the battle, and then goes on sending until both clients have its end. Returns that tick too.
fn run(options: &Options) -> Result<([Connection; 2], u64)> {
    let mut dice = Rng::with_seed(options.seed);
    let mut connections = TEAMS.map(|_| {
        let (down, up) = (Channel::new(dice.fork()), Channel::new(dice.fork()));
        Connection { receiver: Receiver::new(), down, up, sent: 0, whole: 0 }
    });
    let (mut world, mut sender) = (Server::new(), Sender::new());
    (0..options.units).for_each(|_| game::recruit(&mut world, &mut dice));
    // The truth, to check the clients against.
    let mut past = BTreeMap::from([(0, Server::new())]);

    let mut tick = 0;
    while let Some(behind) =
        connections.iter().map(|c| c.receiver.latest().0).min().filter(|&t| t < options.ticks)
    {
        tick += 1;
        if tick <= options.ticks {
            game::play(&mut world, &mut dice)?;
        }
        past.retain(|&tick, _| tick >= behind);
        past.insert(tick, world.clone());
        for ((team, packet), c) in
            TEAMS.into_iter().zip(sender.send(&world, tick)?).zip(&mut connections)
        {
            if tick <= options.ticks {
                let all = world.delta_where::<Shared>(&Server::new(), game::sees(team));
                c.whole += postcard::to_stdvec(&all)?.len();
                c.sent += packet.len();
            }
            c.down.send(tick, packet);
            c.down.receive(tick).iter().try_for_each(|packet| c.receiver.receive(packet))?;
            let (reached, client, ids) = c.receiver.latest();
            game::verify(&past[&reached], team, client, ids)
                .with_context(|| format!("client {} is wrong at tick {reached}", team.0))?;
            c.up.send(tick, reached);
            c.up.receive(tick).into_iter().for_each(|reached| sender.acknowledge(team, reached));
        }
    }
    Ok((connections, tick))
}

fn main() -> Result<()> {
    let options = Options::parse();
    let ((connections, end), mut out) = (run(&options)?, io::stdout());
    for (number, Connection { receiver, sent, whole, .. }) in connections.iter().enumerate() {
        let [sent, whole] = [sent, whole].map(|&bytes| bytes as u64 / options.ticks);
        let entities = receiver.latest().1.len();
        writeln!(
            out,
            "client {number}: {entities} entities, {sent} bytes a tick, against {whole} to send all"
        )?;
    }
    writeln!(
        out,
        "both agree with the server, {} ticks after its last change",
        end - options.ticks
    )?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_clients_converge_on_different_views_for_a_fraction_of_the_bytes() {
        for seed in 0..4 {
            let ([a, b], _) = run(&Options { seed, units: 200, ticks: 150 }).unwrap();
            assert_ne!(a.receiver.latest().2, b.receiver.latest().2);
            assert!(a.sent < a.whole / 3 && b.sent < b.whole / 3, "{} of {}", a.sent, a.whole);
        }
    }
}
