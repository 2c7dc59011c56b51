//! Values of a world's components and resources that are kept outside it.

use super::schema::{HasComponent, HasResource, Schema};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;

/// A list of values for each of some entries of the world `W`.
///
/// Only the lists that are in use take room. Each is known by the number of its entry, which no other
/// type has in that world.
pub struct Lists<W: Schema> {
    /// By ascending number. The values of an entry whose type is `T` are in a `Vec<T>`.
    lists: Vec<List>,
    world: PhantomData<fn() -> W>,
}

struct List {
    column: usize,
    /// Whose each value is. Nothing unsafe relies on it.
    rows: Vec<u32>,
    values: Box<dyn AnyVec>,
}

trait AnyVec {
    fn swap(&mut self, a: usize, b: usize);
}

impl<T> AnyVec for Vec<T> {
    fn swap(&mut self, a: usize, b: usize) {
        self.as_mut_slice().swap(a, b);
    }
}

// SAFETY: it owns only values of entries, and `W::Entries` is `Send` only if those all are.
unsafe impl<W: Schema<Entries: Send>> Send for Lists<W> {}

// SAFETY: through `&self` it gives only `&T`, and `W::Entries` is `Sync` only if each `T` is.
unsafe impl<W: Schema<Entries: Sync>> Sync for Lists<W> {}

impl<W: Schema> Lists<W> {
    pub const EMPTY: Self = Self { lists: Vec::new(), world: PhantomData };

    #[inline]
    fn find(&self, column: usize) -> Result<usize, usize> {
        self.lists.binary_search_by_key(&column, |list| list.column)
    }

    /// The number of each component that has a list, with the row of each of its values.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.lists.iter().map(|list| (list.column, list.rows.as_slice()))
    }

    /// The values of `T`, and the row of each.
    #[inline]
    pub fn get<T>(&self) -> (&[u32], &[T])
    where
        W: HasComponent<T>,
    {
        let Ok(index) = self.find(W::INDEX) else { return (&[], &[]) };
        let List { rows, values, .. } = &self.lists[index];
        // SAFETY: each list is made as a `Vec` of the type of the entry that has its number.
        (rows, unsafe { &*(&raw const **values).cast::<Vec<T>>() })
    }

    /// The same to change them. The list is made if there is none.
    pub fn open<T: 'static>(&mut self) -> (&mut Vec<u32>, &mut Vec<T>)
    where
        W: HasComponent<T>,
    {
        let List { rows, values, .. } = self.open_list(W::INDEX, || Box::new(Vec::<T>::new()));
        // SAFETY: as in `get`.
        (rows, unsafe { &mut *(&raw mut **values).cast::<Vec<T>>() })
    }

    /// The first value in the list of the resource `T`.
    pub fn resource<T>(&self) -> Option<&T>
    where
        W: HasResource<T>,
    {
        let values = &self.lists[self.find(W::INDEX).ok()?].values;
        // SAFETY: as in `get`.
        unsafe { &*(&raw const **values).cast::<Vec<T>>() }.first()
    }

    /// The list of the resource `T`, which is made if there is none.
    pub fn open_resource<T: 'static>(&mut self) -> &mut Vec<T>
    where
        W: HasResource<T>,
    {
        let List { values, .. } = self.open_list(W::INDEX, || Box::new(Vec::<T>::new()));
        // SAFETY: as in `get`.
        unsafe { &mut *(&raw mut **values).cast::<Vec<T>>() }
    }

    fn open_list(&mut self, column: usize, new: fn() -> Box<dyn AnyVec>) -> &mut List {
        let index = self.find(column).unwrap_or_else(|index| {
            self.lists.insert(index, List { column, rows: Vec::new(), values: new() });
            index
        });
        &mut self.lists[index]
    }

    /// Puts each list in the order of its rows.
    pub fn sort(&mut self) {
        for List { rows, values, .. } in self.lists.iter_mut().filter(|l| !l.rows.is_sorted()) {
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
