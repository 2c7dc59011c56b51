//! All of the networking.

use crate::game::{self, Client, Events, Input, Server, Shared, Walking};
use anyhow::Result;
use ecs::prelude::*;
use ecs::{Moment, Timeline};
use ecs_replication::{Replica, Sender};

/// What a client sends in each tick. It has every input that the server has yet to confirm, so any may be lost.
#[derive(Clone)]
pub struct Message {
    tick: u64,
    inputs: Vec<Input>,
}

pub fn serve(
    world: &mut Server,
    sender: &mut Sender<Server, Shared, Events>,
    player: u64,
    message: Message,
) -> Result<()> {
    sender.acknowledge(player, message.tick)?;
    for input in message.inputs {
        if let (Some(at), Some(theirs)) =
            (world.run(|walking: Walking| game::walk(walking, player, input)), input.flare)
        {
            sender.adopt(player, game::drop_flare(world, at), theirs)?;
        }
    }
    Ok(())
}

pub struct Player {
    pub number: u64,
    /// It is ahead of the server by the unconfirmed inputs.
    pub world: Client,
    pub replica: Replica<Client, Events>,
    /// The world without those.
    pub past: Timeline<Client>,
    pub confirmed: Moment,
    inputs: Vec<Input>,
}

impl Player {
    pub fn new(number: u64) -> Self {
        let (world, mut past) = (Client::new(), Timeline::new().max_moments(1));
        let confirmed = past.record(&world);
        Self { number, world, replica: Replica::new(number), past, confirmed, inputs: Vec::new() }
    }

    /// Goes back to what the server has said, takes in its packets, and predicts from there.
    pub fn tick(&mut self, packets: &[Vec<u8>], stride: i32, drops_flare: bool) -> Result<Message> {
        let Self { number, world, replica, past, confirmed, inputs } = self;
        let ahead = game::find(world, *number);
        past.restore(*confirmed, world)?;
        packets.iter().try_for_each(|packet| replica.receive(world, packet).map(drop))?;
        if let Some((avatar, at)) = ahead {
            // It is spawned before the recording, so that no rollback takes it away.
            let flare =
                drops_flare.then(|| world.spawn(at)).inspect(|&flare| replica.predict(flare));
            inputs.push(Input { number: avatar.last_input + 1, stride, flare });
        }
        *confirmed = past.record(world);
        inputs.retain(|&input| {
            world.run(|walking: Walking| game::walk(walking, *number, input)).is_some()
        });
        Ok(Message { tick: replica.tick(), inputs: inputs.clone() })
    }
}
