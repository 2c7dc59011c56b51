//! The shape of an entity that gets some components, and with them all that they require.

use crate::access::Access;
use crate::bits::{BLOCK, bit};
use crate::layout::Shape;
use crate::raw::Schema;

/// A bit for each entry that a world can have.
type Counted = [u64; BLOCK];

/// The sum of the hashes of the names of this component and of what it requires, but for those that have been counted.
const fn sum<W: Schema>(column: usize, counted: &mut Counted) -> u32 {
    if counted[column / BLOCK] & bit(column) != 0 {
        return 0;
    }
    counted[column / BLOCK] |= bit(column);
    let info = &W::ENTRIES[column];
    let mut total = if let Some(part) = info.shape_part { part } else { 0 };
    let mut required = info.behaviour.requirements;
    while let [first, rest @ ..] = required {
        (total, required) = (total.wrapping_add(sum::<W>(first.column, counted)), rest);
    }
    total
}

/// The shape for a type of bundle.
pub const fn constant_shape<W: Schema>(columns: &Access) -> Shape {
    const fn total<W: Schema>(columns: &Access, counted: &mut Counted) -> u32 {
        match *columns {
            Access::Both(a, b) => total::<W>(a, counted).wrapping_add(total::<W>(b, counted)),
            Access::Use(column, ..) => sum::<W>(column, counted),
            _ => 0,
        }
    }
    Shape::new(total::<W>(columns, &mut [0; BLOCK]))
}

/// The shape for components that are known only at run time.
pub fn shape_of<W: Schema>(columns: &mut dyn Iterator<Item = usize>) -> Shape {
    let mut counted = [0; BLOCK];
    Shape::new(columns.fold(0, |total, column| total.wrapping_add(sum::<W>(column, &mut counted))))
}

/// The quick way to [`shape_of`] different components, if none of them requires another.
#[derive(Clone, Copy, Default)]
pub struct Tally(u32);

impl Tally {
    #[inline(always)]
    pub fn add<W: Schema>(&mut self, column: usize) {
        self.0 = self.0.wrapping_add(W::ENTRIES[column].shape_part.unwrap_or(0));
    }

    #[inline(always)]
    pub fn shape(self) -> Shape {
        Shape::new(self.0)
    }
}
