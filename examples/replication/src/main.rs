//! A server and two clients in one process, over a bad network. [`sync`] has all the networking, and [`screen`] the drawing.

mod audit;
mod game;
mod network;
mod screen;
mod sync;

use anyhow::{Context, Result};
use audit::Audit;
use clap::{Parser, value_parser};
use ecs::Viewer;
use ecs::prelude::*;
use ecs_replication::Sender;
use fastrand::Rng;
use game::{Avatar, Client, FIELD, Position, Server};
use network::Channel;
use screen::Screen;
use std::io::{self, Write};
use sync::{Message, Player};

/// Replicates a battle to two clients that walk through it and predict their own moves, while packets lag and a third are
/// dropped, delayed or repeated. Each state that a client reaches is checked against the server's.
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

    /// How many ticks a packet takes, at the least
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..=20))]
    lag: u64,
}

/// One client, and the two directions of its connection.
struct Seat {
    player: Player,
    viewer: Viewer<Client>,
    down: Channel<Vec<u8>>,
    up: Channel<Message>,
    audit: Audit,
    bytes: u64,
}

impl Seat {
    /// The player walks to and fro, and drops a flare now and then.
    fn play(&mut self, tick: u64) -> Result<()> {
        let Self { player, viewer, down, up, audit, .. } = self;
        let stride = if (tick / 150 + player.number).is_multiple_of(2) { 4 } else { -4 };
        up.send(tick, player.tick(&down.receive(tick), stride, tick.is_multiple_of(20))?);
        viewer.run(&mut player.world)?;
        audit
            .check(player)
            .with_context(|| format!("client {} is wrong at tick {tick}", player.number))
    }
}

fn run(options: &Options) -> Result<[Seat; 2]> {
    let (mut dice, mut world, mut sender) =
        (Rng::with_seed(options.seed), Server::new(), Sender::new("clients"));
    (0..options.units).for_each(|_| game::recruit(&mut world, &mut dice));
    let mut seats = [(); 2].map(|()| {
        let number = sender.connect();
        world.spawn((
            Avatar { player: number, last_input: 0 },
            Position(FIELD / 5 * (1 + 3 * number as i32)),
        ));
        let (down, up) =
            (Channel::new(dice.fork(), options.lag), Channel::new(dice.fork(), options.lag));
        Seat {
            player: Player::new(number),
            viewer: screen::viewer(),
            down,
            up,
            audit: Audit::default(),
            bytes: 0,
        }
    });
    for tick in 1..=options.ticks {
        for Seat { player, up, .. } in &mut seats {
            up.receive(tick).into_iter().try_for_each(|message| {
                sync::serve(&mut world, &mut sender, player.number, message)
            })?;
        }
        game::play(&mut world, &mut dice)?;
        sender.update(&mut world, game::view)?;
        for seat in &mut seats {
            let packet = sender.packet(seat.player.number)?;
            seat.bytes += packet.len() as u64;
            seat.down.send(tick, packet);
            seat.audit.record(tick, &world, seat.player.number);
            seat.play(tick)?;
        }
    }
    Ok(seats)
}

fn main() -> Result<()> {
    let (options, mut out) = (Options::parse(), io::stdout());
    for Seat { player, audit, bytes, .. } in run(&options)? {
        let Screen { hits, footsteps, .. } = player.world.resource();
        writeln!(
            out,
            "client {}: {} entities in view, {} bytes a tick, {} flares adopted, {} hits and {} footsteps heard",
            player.number,
            player.world.len(),
            bytes / options.ticks,
            audit.adopted,
            hits.len(),
            footsteps.len(),
        )?;
    }
    writeln!(
        out,
        "both agreed with the server in every tick; no local id changed, and no event was repeated"
    )?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_clients_pass_their_audits_and_hear_each_of_their_steps() {
        for (seed, lag) in [(0, 1), (1, 3), (2, 3), (3, 9)] {
            for Seat { player, audit, .. } in
                run(&Options { seed, units: 200, ticks: 160, lag }).unwrap()
            {
                let Screen { hits, footsteps, .. } = player.world.resource();
                assert!(
                    footsteps.len() > 140
                        && footsteps.iter().copied().eq(1..=footsteps.len() as u64)
                );
                assert!(audit.adopted >= 5 && hits.len() > 20 && player.replica.tick() > 140);
            }
        }
    }
}
