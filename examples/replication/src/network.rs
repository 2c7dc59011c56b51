//! One direction of a bad connection.

use fastrand::Rng;

/// The most ticks by which a packet is late.
const DELAY: u64 = 6;

/// A third of the packets that it is given are dropped, delayed or repeated. Delays reorder them.
pub struct Channel<T> {
    dice: Rng,
    /// How many ticks a packet takes, at the least.
    lag: u64,
    /// Each with the tick at which it arrives.
    in_flight: Vec<(u64, T)>,
}

impl<T: Clone> Channel<T> {
    pub fn new(dice: Rng, lag: u64) -> Self {
        Self { dice, lag, in_flight: Vec::new() }
    }

    pub fn send(&mut self, now: u64, packet: T) {
        let (soon, late) = (now + self.lag, now + self.lag + self.dice.u64(1..=DELAY));
        let arrivals = match self.dice.u8(..9) {
            0 => &[][..],
            1 => &[late],
            2 => &[soon, late],
            _ => &[soon],
        };
        self.in_flight.extend(arrivals.iter().map(|&tick| (tick, packet.clone())));
    }

    pub fn receive(&mut self, now: u64) -> Vec<T> {
        let arrived = self.in_flight.extract_if(.., |&mut (tick, _)| tick <= now);
        let mut packets: Vec<T> = arrived.map(|(_, packet)| packet).collect();
        self.dice.shuffle(&mut packets);
        packets
    }
}
