/// A hash of a set of components. Entities of one shape share blocks. A collision costs only speed.
/// Only dense components and tags count, and no transient one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Shape(pub(super) u32);

impl Shape {
    /// The shape of an empty block and of an unused list.
    pub(super) const NONE: Self = Self(0);

    /// The shape of blocks for entities whose own shapes are too rare to get any.
    pub const MIXED: Self = Self::new(Self::part("(mixed)"));

    /// What being disabled adds to a shape.
    pub const DISABLED_PART: u32 = Self::part("(disabled)");

    /// The shape whose components' [`part`](Self::part)s add up to `sum`.
    pub const fn new(sum: u32) -> Self {
        Self(sum | 1 << 31)
    }

    /// What a component adds to a shape. It depends on the entry's name and not on its number, so
    /// that a save keeps its layout in a world that lists the entries in another order.
    pub const fn part(name: &str) -> u32 {
        let (mut hash, mut i) = (0x811c_9dc5_u32, 0);
        while i < name.len() {
            hash = (hash ^ name.as_bytes()[i] as u32).wrapping_mul(0x9e37_79b1);
            hash ^= hash >> 15;
            i += 1;
        }
        hash
    }

    /// A number by which shapes come in an order of its own for each `seed`.
    pub const fn rank(self, seed: usize) -> u32 {
        let mixed = (self.0 ^ seed as u32).wrapping_mul(0x9e37_79b1);
        (mixed ^ mixed >> 15).wrapping_mul(0x9e37_79b1)
    }

    /// The shape as a save has it, which is 0 for an empty block.
    #[cfg(feature = "serde")]
    pub const fn number(self) -> u32 {
        self.0
    }
}
