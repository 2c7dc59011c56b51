//! Cloning, comparing and printing a prefab.

use super::visitors::CopyList;
use super::{Cloneable, Links, Prefab, by_row};
use crate::raw::{HasComponent, Lists, Schema};
use crate::snapshot::Compared;
use crate::world::{AsComponent, Declared, Entry, LastingComponents, Visitor, Visits};
use alloc::vec::Vec;
use core::fmt;

impl<W: Schema> Prefab<W> {
    fn lasting_columns(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.values.columns().filter(|&(column, _)| !W::ENTRIES[column].transient)
    }

    pub(super) fn lasting_links(&self) -> impl Iterator<Item = &Links> {
        self.outline.links.iter().filter(|links| !W::ENTRIES[links.column].transient)
    }
}

/// A prefab without entities.
impl<W: Schema> Default for Prefab<W> {
    fn default() -> Self {
        Self::new(Default::default(), Vec::new(), Vec::new(), Lists::EMPTY)
    }
}

impl<W: Cloneable> Clone for Prefab<W> {
    fn clone(&self) -> Self {
        let mut values = Lists::EMPTY;
        for (column, _) in self.lasting_columns() {
            let copy = CopyList { from: &self.values, to: &mut values };
            LastingComponents::visit_one::<W>(column, copy);
        }
        let links = self.lasting_links().cloned().collect();
        Self::new(self.outline.ids.clone(), self.outline.disabled.clone(), links, values)
    }
}

/// Compares the values of one component in two prefabs.
pub struct SameList<'a, W: Schema> {
    lists: [&'a Lists<W>; 2],
    same: &'a mut bool,
}

impl<W: HasComponent<T>, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for SameList<'_, W>
where
    T: Compared<W, N>,
{
    fn visit(&mut self) {
        *self.same &= self.lists[0].get::<T>().1 == self.lists[1].get::<T>().1;
    }
}

/// Equal prefabs have the same ids in the same order, and the same components and links. The world
/// must derive `PartialEq`. Generic code asks for `Prefab<W>: PartialEq`.
#[cfg_attr(doc, ecs_macros::shown_as(impl<W: Schema + PartialEq> PartialEq for Prefab<W>))]
impl<W> PartialEq for Prefab<W>
where
    W: Declared<EntryList: for<'a> Visits<LastingComponents<SameList<'a, W>>>> + PartialEq,
{
    fn eq(&self, other: &Self) -> bool {
        let mut same = self.entities() == other.entities()
            && self.outline.disabled == other.outline.disabled
            && self.lasting_links().eq(other.lasting_links())
            && self.lasting_columns().eq(other.lasting_columns());
        for (column, _) in self.lasting_columns() {
            let lists = [&self.values, &other.values];
            LastingComponents::visit_one::<W>(column, SameList { lists, same: &mut same });
        }
        same
    }
}

/// Prints each id with the names of its components.
impl<W: Schema> fmt::Debug for Prefab<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = self.cells();
        let names = by_row(&cells, self.len())
            .map(|cells| Vec::from_iter(cells.iter().map(|cell| W::ENTRIES[cell.column].name)));
        f.write_str("Prefab ")?;
        f.debug_map().entries(self.entities().iter().zip(names)).finish()
    }
}
