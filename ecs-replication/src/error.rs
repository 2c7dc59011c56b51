use std::fmt;

/// Why a call has been refused. A [`Replica`](crate::Replica) and its world are then as they were.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// No client of this number is connected.
    NoSuchClient(u64),
    /// A client has acknowledged this tick, which it has not been sent.
    NeverSent(u64),
    /// A value's `Serialize` has failed, or leaves out a field.
    Unwritable(String),
    /// The packet is damaged, or is not of this version or of these entries.
    BadPacket(String),
    /// The packet is for the client of this number, which is not the replica's.
    OtherClient(u64),
    /// The packet goes on from a tick that the replica has not reached, as when it has replaced another.
    Ahead {
        /// The tick from which it goes on.
        from: u64,
        /// The replica's tick.
        reached: u64,
    },
    /// The packet does not fit the replica's world.
    Misfit(ecs::DeltaError),
}

impl Error {
    pub(crate) fn bad_packet(why: impl fmt::Display) -> Self {
        // postcard says only that it will never implement something.
        let cause =
            "a type has serde's `tag`, `untagged` or `flatten`, which a packet cannot carry";
        Self::BadPacket(why.to_string().replace(&postcard::Error::WontImplement.to_string(), cause))
    }

    pub(crate) fn unwritable(why: impl fmt::Display) -> Self {
        Self::Unwritable(why.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchClient(client) => write!(f, "client {client} is not connected"),
            Self::NeverSent(tick) => {
                write!(f, "the client acknowledges tick {tick}, which it has not been sent")
            }
            Self::Unwritable(why) => write!(f, "a value cannot be written: {why}"),
            Self::BadPacket(why) => write!(f, "the packet cannot be read: {why}"),
            Self::OtherClient(client) => {
                write!(f, "the packet is for another client, number {client}")
            }
            Self::Ahead { from, reached } => write!(
                f,
                "the packet goes on from tick {from}, but this replica has only reached {reached}; a new replica needs a new connection"
            ),
            Self::Misfit(error) => write!(f, "the packet does not fit this world: {error}"),
        }
    }
}

impl std::error::Error for Error {}
