/// Foresees whether a loop over tracked components will write in the next block.
///
/// The loop over a whole block vectorises only if the bounds on its ticks are raised in advance. But
/// to raise them where nothing is then written makes each `Changed` filter read the block's ticks in
/// vain. So some blocks take a slower loop, as probes, and the more of those in a row are written,
/// the more blocks after each are taken to be.
pub struct Forecast {
    /// How many more blocks are taken to be written.
    credit: u32,
    /// The credit that the next probe gives if it is written.
    reward: u32,
}

impl Forecast {
    pub const NONE: Self = Self { credit: 0, reward: 0 };
    const MOST: u32 = 255;

    /// Whether the next block is taken to be written. If not, it is a probe.
    #[inline(always)]
    pub fn spend(&mut self) -> bool {
        self.credit.checked_sub(1).map(|left| self.credit = left).is_some()
    }

    #[inline(always)]
    pub fn learn(&mut self, written: bool) {
        let next = Self { credit: self.reward, reward: (self.reward * 4 + 3).min(Self::MOST) };
        *self = if written { next } else { Self::NONE };
    }
}
