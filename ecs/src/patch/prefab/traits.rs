//! Cloning, comparing and printing a prefab.

use super::{Links, Prefab, by_row};
use crate::patch::Lists;
use crate::patch::lists::RowValues;
use crate::raw::Schema;
use crate::snapshot::{Cloneable, Comparable};
use alloc::vec::Vec;
use core::fmt;

impl<W: Schema> Prefab<W> {
    pub(crate) fn lasting_links(&self) -> impl Iterator<Item = &Links> {
        self.structure.links.iter().filter(|links| !W::ENTRIES[links.column].transient)
    }
}

/// A prefab without entities.
impl<W: Schema> Default for Prefab<W> {
    fn default() -> Self {
        Self::new(Default::default(), Vec::new(), Vec::new(), Lists::EMPTY, false)
    }
}

impl<W: Cloneable> Clone for Prefab<W> {
    fn clone(&self) -> Self {
        let values = self.values.clone();
        let links = self.lasting_links().cloned().collect();
        Self::new(
            self.structure.ids.clone(),
            self.structure.disabled.clone(),
            links,
            values,
            self.structure.copied,
        )
    }
}

/// Equal prefabs have the same ids in the same order, and the same components and links. The world
/// must derive `PartialEq`.
impl<W: Comparable> PartialEq for Prefab<W> {
    fn eq(&self, other: &Self) -> bool {
        let same = |(RowValues { values: a, rows }, RowValues { values: b, rows: theirs }): (
            &RowValues<W>,
            &RowValues<W>,
        )| {
            let differ = W::COMPARERS[a.entry()].expect("it is not transient");
            (a.entry(), rows) == (b.entry(), theirs)
                && (0..a.len()).all(|place| differ(a.get(place), b.get(place)) == 0)
        };
        self.entities() == other.entities()
            && self.structure.copied == other.structure.copied
            && self.structure.disabled == other.structure.disabled
            && self.lasting_links().eq(other.lasting_links())
            && self.values.lasting().count() == other.values.lasting().count()
            && self.values.lasting().zip(other.values.lasting()).all(same)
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
