//! Sets of components by their numbers, and the shapes that follow from them.

use crate::access::Access;
use crate::bits::{BLOCK, bit};
use crate::entity::{BundleShapes, Shape};
use crate::raw::{Schema, set_of};
use alloc::vec::Vec;

/// The numbers of some components, in order, and each once unless it is in a set: those of a type of bundle, or some that
/// are known only at run time.
pub trait Columns {
    fn for_each(&self, visit: &mut dyn FnMut(usize));
}

impl Columns for Access {
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        self.for_each_entry(visit);
    }
}

impl Columns for Vec<usize> {
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        self.iter().copied().for_each(visit);
    }
}

impl Columns for () {
    #[inline(always)]
    fn for_each(&self, _: &mut dyn FnMut(usize)) {}
}

impl Columns for &dyn Columns {
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        (**self).for_each(visit);
    }
}

impl Columns for usize {
    #[inline(always)]
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        visit(*self);
    }
}

impl<C: Columns> Columns for Option<C> {
    #[inline(always)]
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        if let Some(columns) = self {
            columns.for_each(visit);
        }
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    #[inline(always)]
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        self.0.for_each(visit);
        self.1.for_each(visit);
    }
}

/// Calls `visit` with each of `columns` that no later one of its exclusive set displaces.
#[inline]
pub fn for_each_winner<W: Schema>(columns: &dyn Columns, visit: &mut dyn FnMut(usize)) {
    if W::EXCLUSIVE_SETS.is_empty() {
        return columns.for_each(visit);
    }
    let mut seen = 0;
    columns.for_each(&mut |column| {
        seen += 1;
        let (set, mut place, mut displaced) = (set_of::<W>(column), 0, false);
        if !set.is_empty() {
            columns.for_each(&mut |other| {
                place += 1;
                displaced |= place > seen && set.contains(&other);
            });
        }
        if !displaced {
            visit(column);
        }
    });
}

/// A bit for each entry that a world can have.
type Counted = [u64; BLOCK];

/// The sum of the parts by which compaction groups an entity that gets this component and what it
/// requires, but for those that have been counted.
const fn settled<W: Schema>(column: usize, counted: &mut Counted) -> u32 {
    if counted[column / BLOCK] & bit(column) != 0 {
        return 0;
    }
    counted[column / BLOCK] |= bit(column);
    let info = &W::ENTRIES[column];
    let mut sum = if info.groups_entities() { info.shape_part } else { 0 };
    let mut required = info.behaviour.requirements;
    while let [first, rest @ ..] = required {
        (sum, required) = (sum.wrapping_add(settled::<W>(first.column, counted)), rest);
    }
    sum
}

/// The shapes of a type of bundle.
pub const fn constant_shapes<W: Schema>(columns: &Access) -> BundleShapes {
    const fn sums<W: Schema>(columns: &Access, counted: &mut Counted) -> (u32, u32) {
        match *columns {
            Access::Both(a, b) => {
                let (a, b) = (sums::<W>(a, counted), sums::<W>(b, counted));
                (a.0.wrapping_add(b.0), a.1.wrapping_add(b.1))
            }
            Access::Use(column, ..) => {
                (W::ENTRIES[column].shape_part, settled::<W>(column, counted))
            }
            _ => (0, 0),
        }
    }

    let (given, settled) = sums::<W>(columns, &mut [0; BLOCK]);
    BundleShapes { given: Shape::new(given), settled: Shape::new(settled) }
}

/// What is known of a set of components as it is put together at run time.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    given: u32,
    /// It leaves out what the components require.
    settled: u32,
    any_requires: bool,
    /// How many are in exclusive sets.
    members: u8,
    /// Whether any has hooks or requirements.
    pub has_lifecycle: bool,
}

impl Tally {
    #[inline(always)]
    pub fn of<W: Schema>(columns: &impl Columns) -> Self {
        let mut tally = Self::default();
        columns.for_each(&mut |column| tally.add::<W>(column));
        tally
    }

    #[inline(always)]
    pub fn add<W: Schema>(&mut self, column: usize) {
        let info = &W::ENTRIES[column];
        self.given = self.given.wrapping_add(info.shape_part);
        if info.groups_entities() {
            self.settled = self.settled.wrapping_add(info.shape_part);
        }
        if !set_of::<W>(column).is_empty() {
            self.members = self.members.saturating_add(1);
        }
        self.any_requires |= !info.behaviour.requirements.is_empty();
        self.has_lifecycle |= info.behaviour.has_lifecycle();
    }

    /// Whether [`shapes`](Self::shapes) needs the columns to see which of them are displaced.
    #[inline(always)]
    pub fn may_have_rivals(self) -> bool {
        self.members >= 2
    }

    /// The shapes that a bundle of the same components has. `columns` are those that were added.
    #[inline(always)]
    pub fn shapes<W: Schema>(self, columns: &dyn Columns) -> BundleShapes {
        if self.any_requires || self.may_have_rivals() {
            return shapes_of_winners::<W>(columns);
        }
        BundleShapes { given: Shape::new(self.given), settled: Shape::new(self.settled) }
    }
}

fn shapes_of_winners<W: Schema>(columns: &dyn Columns) -> BundleShapes {
    let (mut given, mut sum, mut counted) = (0_u32, 0_u32, [0; BLOCK]);
    for_each_winner::<W>(columns, &mut |column| {
        given = given.wrapping_add(W::ENTRIES[column].shape_part);
        sum = sum.wrapping_add(settled::<W>(column, &mut counted));
    });
    BundleShapes { given: Shape::new(given), settled: Shape::new(sum) }
}
