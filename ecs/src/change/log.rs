use super::lineage::Lineage;
use alloc::collections::VecDeque;

/// The most items that a log holds for a reader that has fallen behind.
pub const BEHIND_LIMIT: usize = 1 << 20;
/// The most items that a log holds while the world knows of no reader for it.
pub const UNFOLLOWED_LIMIT: usize = 1 << 14;
/// How many of the newest items stay after every known reader has seen them, for a reader that has
/// yet to run for the first time.
pub const LINGER: usize = 1 << 10;
/// The most items that are quicker to copy than to find in the target.
const SHORT: usize = 1 << 6;

/// Events or removals, numbered in the order sent. Readers keep their own positions.
pub struct Log<T> {
    /// The number of the first item, and so the count of those that have been dropped.
    first: u64,
    items: VecDeque<T>,
    limit: usize,
    lineage: Lineage,
}

impl<T> Log<T> {
    pub const EMPTY: Self =
        Self { first: 0, items: VecDeque::new(), limit: UNFOLLOWED_LIMIT, lineage: Lineage::NONE };

    #[inline]
    pub fn first(&self) -> u64 {
        self.first
    }

    #[inline]
    pub fn items(&self) -> &VecDeque<T> {
        &self.items
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.items.len() >= SHORT {
            self.lineage.name();
            if self.items.len() >= self.limit {
                self.drop_oldest();
            }
        }
        self.items.push_back(item);
    }

    fn drop_oldest(&mut self) {
        self.first += 1;
        self.items.pop_front();
    }

    /// Makes this a copy of `source`, and leaves in place the items that it has already. So they
    /// must be of a type that cannot change behind a shared reference, as one that is `Copy` cannot.
    pub fn copy_from(&mut self, source: &Self)
    where
        T: Clone,
    {
        if source.items.len() <= SHORT {
            return self.clone_each_from(source);
        }
        let shared = self.lineage.shared(self.end(), &source.lineage, source.end());
        let kept = self.first.max(source.first)..shared;
        // If an item panics while it is cloned, this is of neither lineage.
        self.lineage.forget();
        if kept.is_empty() {
            self.items.clear();
        } else {
            self.items.truncate((kept.end - self.first) as usize);
            self.items.drain(..(kept.start - self.first) as usize);
            let older = source.items.range(..(kept.start - source.first) as usize);
            older.rev().for_each(|item| self.items.push_front(item.clone()));
        }
        (self.first, self.limit) = (source.first, source.limit);
        self.items.extend(source.items.range(self.items.len()..).cloned());
        self.lineage.descend_from(&source.lineage, source.end());
    }

    /// Makes this a copy of `source`, with items of any type.
    pub fn clone_each_from(&mut self, source: &Self)
    where
        T: Clone,
    {
        self.lineage.forget();
        (self.first, self.limit) = (source.first, source.limit);
        // Item by item, unlike `VecDeque::clone_from`, so that items keep their own allocations.
        self.items.truncate(source.items.len());
        self.items.iter_mut().zip(&source.items).for_each(|(to, from)| to.clone_from(from));
        self.items.extend(source.items.range(self.items.len()..).cloned());
    }
}

#[cfg(feature = "serde")]
impl<T> Log<T> {
    pub const MAX_LEN: usize = BEHIND_LIMIT;

    /// Replaces the items. [`set_followed`](Backlog::set_followed) must then apply the limit.
    pub fn restore(&mut self, first: u64, items: VecDeque<T>) {
        (self.first, self.items) = (first, items);
        self.lineage.forget();
        self.lineage.name();
    }
}

impl<T: PartialEq> PartialEq for Log<T> {
    fn eq(&self, other: &Self) -> bool {
        self.first == other.first && self.items == other.items
    }
}

/// What can be done to a [`Log`] without knowing its items' type.
pub trait Backlog {
    /// The number that the next item will get.
    fn end(&self) -> u64;
    fn len(&self) -> usize;
    /// Tells the log whether the world knows of a reader for it.
    fn set_followed(&mut self, followed: bool);
    /// Drops what every reader has seen, but for the newest few. `slowest` gives the lowest of the
    /// readers' positions.
    fn trim(&mut self, slowest: &mut dyn FnMut() -> u64);
    /// Empties the log and starts its numbering again.
    fn reset(&mut self);
    fn shrink_to_fit(&mut self);
    fn heap_bytes(&self) -> usize;
}

impl<T> Backlog for Log<T> {
    #[inline]
    fn end(&self) -> u64 {
        self.first + self.items.len() as u64
    }

    fn len(&self) -> usize {
        self.items.len()
    }

    fn set_followed(&mut self, followed: bool) {
        self.limit = if followed { BEHIND_LIMIT } else { UNFOLLOWED_LIMIT };
        while self.items.len() > self.limit {
            self.drop_oldest();
        }
    }

    fn trim(&mut self, slowest: &mut dyn FnMut() -> u64) {
        if self.items.len() > LINGER {
            let keep_from = slowest().min(self.end() - LINGER as u64);
            while self.first < keep_from {
                self.drop_oldest();
            }
        }
    }

    fn reset(&mut self) {
        self.lineage.forget();
        self.first = 0;
        self.items.clear();
    }

    fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
    }

    fn heap_bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + self.lineage.heap_bytes()
    }
}
