//! The bytes of a packet: its version, its fields in postcard, and the CRC-32 of both.

use crate::{Error, skipped};
use ecs::Entity;
use serde::{Deserialize, Serialize};

const VERSION: u8 = 1;

/// The most steps that a client can have waiting, and so that a packet has.
pub const MOST_STEPS: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Packet<'a> {
    pub client: u64,
    /// It leads from any tick since `from` to the tick `to`.
    pub from: u64,
    pub to: u64,
    /// In ascending order. A tick in which nothing has happened has none.
    #[serde(borrow)]
    pub steps: Vec<Step<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct Step<'a> {
    pub tick: u64,
    /// A delta in postcard, or nothing if it is empty.
    pub delta: &'a [u8],
    /// The place of each event's type in the list, and its value in postcard.
    #[serde(borrow)]
    pub events: Vec<(u8, &'a [u8])>,
    pub missed_events: u64,
    /// Entities that the delta spawns, each with the id of the client's that it is to fill.
    pub adopted: Vec<(Entity, Entity)>,
}

impl<'a> Packet<'a> {
    pub fn write(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = postcard::to_extend(self, vec![VERSION]).map_err(Error::unwritable)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let (body, _) = (bytes.split_last_chunk())
            .filter(|&(body, &sum)| crc32fast::hash(body) == u32::from_le_bytes(sum))
            .ok_or_else(|| Error::bad_packet("it is damaged or cut short"))?;
        let [VERSION, fields @ ..] = body else {
            return Err(Error::bad_packet(format_args!("it is not of version {VERSION}")));
        };
        let packet: Self = whole(fields)?;
        if packet.steps.len() > MOST_STEPS {
            return Err(Error::bad_packet(format_args!("it has more than {MOST_STEPS} steps")));
        }
        let last = packet
            .steps
            .iter()
            .try_fold(packet.from, |before, step| (before < step.tick).then_some(step.tick));
        if last.is_none_or(|last| last > packet.to) {
            return Err(Error::bad_packet("its ticks are out of order"));
        }
        Ok(packet)
    }
}

pub fn bytes_of_event(event: &impl Serialize) -> Result<Vec<u8>, Error> {
    skipped::check(event).map_err(Error::unwritable)?;
    postcard::to_stdvec(event).map_err(Error::unwritable)
}

/// A delta refuses a skipped field by itself, but postcard drops the text of that error.
pub fn bytes_of_delta(delta: &impl Serialize) -> Result<Vec<u8>, Error> {
    postcard::to_stdvec(delta).map_err(|error| {
        skipped::check(delta).map_or_else(Error::unwritable, |()| Error::unwritable(error))
    })
}

/// Reads a value that must take all of the bytes.
pub fn whole<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(Error::bad_packet)?;
    nothing_left(rest).map(|()| value)
}

pub fn nothing_left(rest: &[u8]) -> Result<(), Error> {
    if rest.is_empty() {
        return Ok(());
    }
    Err(Error::bad_packet("a value is longer than its type here"))
}
