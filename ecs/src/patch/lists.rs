use crate::raw::{List, Schema};
use crate::snapshot::{Cloneable, cloner_at};
use alloc::vec::Vec;

/// The values of a prefab or a delta: a list for each entry that has any.
pub struct Lists<W>(Vec<RowValues<W>>);

pub struct RowValues<W> {
    pub values: List<W>,
    /// In a prefab, whose each value is. A delta keeps ids apart from its values.
    pub rows: Vec<u32>,
}

impl<W: Schema> Lists<W> {
    pub const EMPTY: Self = Self(Vec::new());

    #[inline]
    fn find(&self, entry: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&entry, |listed| listed.values.entry())
    }

    #[inline]
    pub fn get(&self, entry: usize) -> Option<&List<W>> {
        Some(&self.0[self.find(entry).ok()?].values)
    }

    /// The list of an entry, which is made if there is none.
    pub fn open(&mut self, entry: usize) -> &mut RowValues<W> {
        let index = self.find(entry).unwrap_or_else(|index| {
            self.0.insert(index, RowValues { values: List::new(entry), rows: Vec::new() });
            index
        });
        &mut self.0[index]
    }

    /// Keeps the lists of some entries, and returns whether there were others.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) -> bool {
        let before = self.0.len();
        self.0.retain(|listed| keep(listed.values.entry()));
        self.0.len() != before
    }

    /// By ascending entry.
    pub fn iter(&self) -> core::slice::Iter<'_, RowValues<W>> {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> core::slice::IterMut<'_, RowValues<W>> {
        self.0.iter_mut()
    }

    /// Those that are not of transient entries.
    pub fn lasting(&self) -> impl Iterator<Item = &RowValues<W>> {
        self.iter().filter(|listed| !W::ENTRIES[listed.values.entry()].transient)
    }

    pub fn into_vec(self) -> Vec<RowValues<W>> {
        self.0
    }

    /// Puts each list in the order of its rows.
    pub fn sort(&mut self) {
        for RowValues { values, rows } in self.iter_mut().filter(|listed| !listed.rows.is_sorted())
        {
            let mut sorted = rows.clone();
            sorted.sort_unstable();
            for place in 0..rows.len() {
                // Each swap puts one value where it belongs.
                while rows[place] != sorted[place] {
                    let home = sorted.partition_point(|&row| row < rows[place]);
                    assert!(rows[home] != rows[place], "a row has two values of one component");
                    rows.swap(place, home);
                    values.swap(place, home);
                }
            }
        }
    }
}

/// It leaves out the transient entries.
impl<W: Cloneable> Clone for Lists<W> {
    fn clone(&self) -> Self {
        let clone = |RowValues { values: source, rows }: &RowValues<W>| {
            let mut values = List::new(source.entry());
            values.copy_from(source, cloner_at(source.entry()));
            RowValues { values, rows: rows.clone() }
        };
        Self(self.lasting().map(clone).collect())
    }
}
