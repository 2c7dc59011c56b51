//! Finding the [`LinkTable`] of a component by its number.
//!
//! The tables are not in `W::ENTRIES`, so that a program which copies no entity compiles none of them.

use super::{AllComponents, AsComponent, Declared, Entry, Visitor, Visits};
use crate::raw::{ComponentOf, Lifecycle, Schema, WorldState};
use crate::schema::LinkTable;

/// Holds for every world that `world!` declares.
pub trait HasLinks:
    Declared<EntryList: for<'a> Visits<AllComponents<FindTable<'a, Self>>>>
{
}

#[diagnostic::do_not_recommend]
impl<W: Declared<EntryList: for<'a> Visits<AllComponents<FindTable<'a, W>>>>> HasLinks for W {}

pub struct FindTable<'a, W: Schema>(&'a mut Option<&'static LinkTable<WorldState<W>>>);

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for FindTable<'_, W>
where
    T: ComponentOf<W>,
{
    fn visit(&mut self) {
        *self.0 = <T::Lifecycle as Lifecycle<W>>::LINKS;
    }
}

/// The table of a component, if it links entities.
pub fn link_table<W: HasLinks>(column: usize) -> Option<&'static LinkTable<WorldState<W>>> {
    let mut table = None;
    AllComponents::visit_one::<W>(column, FindTable(&mut table));
    table
}
