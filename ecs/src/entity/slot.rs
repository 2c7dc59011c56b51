use crate::bits::{BLOCK, Ones, bit};

/// Where an entity is in its world: a lane of a block. Columns know entities only by their slots.
///
/// Only the [`EntityTable`](super::EntityTable) turns an id into a slot, or a slot into an id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Slot(usize);

impl Slot {
    /// The slot in `lane`, which is below 64, of `block`.
    #[inline(always)]
    pub const fn new(block: usize, lane: usize) -> Self {
        // The remainder tells the optimiser that the slot's block does not depend on the lane.
        Self(block * BLOCK + lane % BLOCK)
    }

    /// The slot that has `number` slots before it.
    #[inline(always)]
    pub const fn nth(number: usize) -> Self {
        Self(number)
    }

    /// The slots of `block` whose bits are set in `mask`, in ascending order.
    #[inline(always)]
    pub fn each(block: usize, mask: u64) -> impl Iterator<Item = Self> + Clone {
        Ones(mask).map(move |lane| Self::new(block, lane))
    }

    /// The same for each block and mask in turn. It takes far less time to compile than a `flat_map`.
    #[inline]
    pub fn each_of(mut masks: impl Iterator<Item = (usize, u64)>) -> impl Iterator<Item = Self> {
        let (mut block, mut left) = (0, Ones(0));
        core::iter::from_fn(move || {
            while left.0 == 0 {
                (block, left.0) = masks.next()?;
            }
            Some(Self::new(block, left.next()?))
        })
    }

    /// How many slots come before this one.
    #[inline(always)]
    pub const fn number(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub const fn block(self) -> usize {
        self.0 / BLOCK
    }

    #[inline(always)]
    pub const fn lane(self) -> usize {
        self.0 % BLOCK
    }

    /// The slot's bit in a mask of its block.
    #[inline(always)]
    pub const fn bit(self) -> u64 {
        bit(self.0)
    }
}
