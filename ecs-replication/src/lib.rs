//! Keeps replicas of a world in step with a server, over any transport.
//!
//! A [`Sender`] makes a packet for each client. A [`Replica`] applies it, and has a tick to acknowledge. Packets and
//! acknowledgements may be lost, late or repeated. The pages on replication in the documentation of `ecs` have the rules and the limits.
//!
//! ```
//! use ecs::prelude::*;
//! use ecs_replication::{Replica, Sender};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)] struct Health(u32);
//! world! { #[derive(Clone)] #[world(serde)] struct Game { components { Health } } }
//!
//! let (mut server, mut sender) = (Game::new(), Sender::<Game, Health>::new("clients"));
//! let number = sender.connect(); // tell the client
//! let (mut client, mut replica) = (Game::new(), Replica::<Game>::new(number));
//! let orc = server.spawn(Health(7));
//!
//! sender.update(&mut server, |_client, world, view| view.extend(world.query::<Entity>()))?;
//! replica.receive(&mut client, &sender.packet(number)?)?;
//! sender.acknowledge(number, replica.tick())?;
//! assert_eq!(client.get(replica.local(orc).unwrap()), Some(&Health(7)));
//! # Ok::<(), ecs_replication::Error>(())
//! ```
//!
//! # How it works
//!
//! For each client and tick, the sender makes a *step*: the delta of that client's view, and its events. A packet has
//! every step that the client has yet to acknowledge, without the values that a later one replaces. The replica applies
//! those that it lacks, in order and in place. So nothing is ever undone there, and its ids stay as they are.

#![warn(missing_docs)]

mod connection;
mod error;
mod events;
mod packet;
mod replica;
mod sender;
mod skipped;

pub use error::Error;
pub use events::EventList;
pub use replica::{Received, Replica};
pub use sender::Sender;
