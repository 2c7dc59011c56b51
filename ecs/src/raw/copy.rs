//! Copying a world's entries from another world or from the past, and recording them for a timeline.
//!
//! An entry is `trusted` if its values are known to change only through a mutable borrow. Any other is copied whole.

use super::column::{PastColumn, Source as ColumnSource};
use super::deque::Deque;
use super::field::{Cloner, field};
use super::fields::HasFields;
use super::log::{LogSource, PastLog};
use super::schema::Schema;
use super::store::Store;
use crate::bits::heap_bytes;
use crate::entity::EntityTable;
use crate::schema::EntryKind;
use crate::stamps::{Stamp, WRITTEN, arc_bytes, are_same};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;

/// What a store can become a copy of.
pub enum Source<'a, W: Schema> {
    Live(&'a Store<W>),
    Past(&'a PastStore<W>),
}

impl<W: Schema> Clone for Source<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Schema> Copy for Source<'_, W> {}

/// One entry of a [`Source`], sealed.
enum Entry<'a> {
    Column(ColumnSource<'a>),
    Resource { value: &'a Deque, lent: u64, stamp: Stamp },
    Events(LogSource<'a>),
}

impl<'a, W: Schema> Source<'a, W> {
    fn entry(self, entry: usize, trusted: bool) -> Entry<'a> {
        match (self, field::<W>(entry).kind) {
            (Self::Past(past), _) => {
                past.entries[entry].as_ref().expect("it has been recorded").entry()
            }
            (Self::Live(store), EntryKind::Event) => {
                Entry::Events(LogSource::Live(store.any_events(entry)))
            }
            (Self::Live(store), EntryKind::Resource) => {
                let resource = store.any_resource(entry);
                Entry::Resource {
                    value: &resource.value,
                    lent: resource.lent,
                    stamp: resource.stamp.seal(trusted),
                }
            }
            (Self::Live(store), _) => {
                store.directory(entry).sealed(trusted);
                Entry::Column(ColumnSource::Live(store.directory(entry)))
            }
        }
    }
}

impl<W: Schema> Store<W> {
    /// What has to be done to a column before any entry is copied, while `old` still has this world's entities. `new` has
    /// those of the source. It copies the index, and gives up the slots that another member of an exclusive set may need.
    pub(crate) fn prepare_copy(
        &mut self,
        source: Source<'_, W>,
        column: usize,
        trusted: bool,
        [old, new]: [&EntityTable; 2],
    ) {
        if let Entry::Column(theirs) = source.entry(column, trusted) {
            // SAFETY: both are that column. Nothing writes to a store that is shared.
            unsafe { self.any_column(column).copy_index(theirs, old, new) };
            if !field::<W>(column).set.is_empty() {
                self.any_column(column).drop_surplus(theirs, old);
            }
        }
    }

    /// Makes the cloner's entry a copy of that in `source`, whose entities `entities` has. If a value panics, a column is
    /// left empty.
    pub(crate) fn copy_entry(
        &mut self,
        source: Source<'_, W>,
        cloner: &Cloner<W>,
        trusted: bool,
        entities: &EntityTable,
    ) {
        let Cloner { entry, ref fns, .. } = *cloner;
        // SAFETY: both fields and the functions are of one entry. Nothing writes to a store that is shared.
        unsafe {
            match source.entry(entry, trusted) {
                Entry::Resource { value, lent, stamp } => {
                    let to = self.any_resource_mut(entry);
                    if !are_same(to.stamp.get(), stamp) {
                        // If the value panics, it is left as neither.
                        to.stamp.set(WRITTEN);
                        to.value.clone_from(value, fns);
                        to.stamp.set(stamp);
                    }
                    to.lent = lent;
                }
                Entry::Events(theirs) => self.any_events_mut(entry).copy_from(theirs, fns, trusted),
                Entry::Column(theirs) => {
                    self.assert_no_rival(entry, theirs);
                    self.any_column(entry).copy_from(theirs, fns, entities);
                }
            }
        }
    }
}

enum PastEntry {
    Column(PastColumn),
    Resource { value: Deque, lent: u64, stamp: Stamp },
    Events(PastLog),
}

impl PastEntry {
    fn entry(&self) -> Entry<'_> {
        match *self {
            Self::Column(ref column) => Entry::Column(ColumnSource::Past(column)),
            Self::Resource { ref value, lent, stamp } => Entry::Resource { value, lent, stamp },
            Self::Events(ref log) => Entry::Events(LogSource::Past(log)),
        }
    }

    /// Whether a live entry is known to be as this one.
    fn is_still(&self, now: &Entry<'_>, trusted: bool) -> bool {
        match (self, now) {
            (Self::Column(ours), Entry::Column(ColumnSource::Live(column))) => {
                ours.is_still(column)
            }
            (Self::Resource { stamp: ours, .. }, Entry::Resource { stamp, .. }) => {
                are_same(*ours, *stamp)
            }
            (Self::Events(ours), Entry::Events(LogSource::Live(log))) => {
                trusted && ours.is_still(log)
            }
            _ => false,
        }
    }

    /// The column or the log that `entry` is, or else an empty one.
    fn with_parts<R>(entry: Option<&Self>, then: impl FnOnce(&PastColumn, &PastLog) -> R) -> R {
        match entry {
            Some(Self::Column(column)) => then(column, &PastLog::default()),
            Some(Self::Events(log)) => then(&PastColumn::default(), log),
            _ => then(&PastColumn::default(), &PastLog::default()),
        }
    }

    /// The heap bytes that it does not share with another state of its entry.
    fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        Self::with_parts(other, |column, log| match self {
            Self::Column(ours) => ours.bytes_beyond(column),
            Self::Resource { value, .. } => value.heap_bytes(),
            Self::Events(ours) => ours.bytes_beyond(log),
        })
    }
}

/// The entries of the world `W` at one moment. A clone shares them.
pub struct PastStore<W> {
    /// Each is for the type of the entry that has its number, and is never written.
    entries: Vec<Option<Arc<PastEntry>>>,
    world: PhantomData<fn(W) -> W>,
}

// SAFETY: it shares values of the world's entries as an `Arc` does, and `W::Entries` is `Send` and `Sync` only if
// those all are. Its ticks are cells, but are only read.
unsafe impl<W: Schema + HasFields<Entries: Send + Sync>> Send for PastStore<W> {}
// SAFETY: as for `Send`.
unsafe impl<W: Schema + HasFields<Entries: Send + Sync>> Sync for PastStore<W> {}

impl<W> Clone for PastStore<W> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), world: PhantomData }
    }
}

impl<W: Schema> PastStore<W> {
    pub(crate) const EMPTY: Self = Self { entries: Vec::new(), world: PhantomData };

    /// Makes the cloner's entry what it is in `store`.
    #[allow(clippy::arc_with_non_send_sync)] // This type says on which threads they may be.
    pub(crate) fn record(&mut self, store: &Store<W>, cloner: &Cloner<W>, trusted: bool) {
        let Cloner { entry, ref fns, .. } = *cloner;
        self.entries.reserve_exact(W::ENTRIES.len() - self.entries.len());
        self.entries.resize(W::ENTRIES.len(), None);
        let (before, now) =
            (self.entries[entry].as_deref(), Source::Live(store).entry(entry, trusted));
        if before.is_some_and(|before| before.is_still(&now, trusted)) {
            return;
        }
        // SAFETY: both states and the functions are of one entry. Nothing writes to a store that is shared.
        let recorded = PastEntry::with_parts(before, |column, log| unsafe {
            match now {
                Entry::Column(_) => PastEntry::Column(column.followed_by(
                    store.directory(entry),
                    field::<W>(entry).value,
                    fns,
                )),
                Entry::Events(_) => {
                    PastEntry::Events(log.followed_by(store.any_events(entry), fns, trusted))
                }
                Entry::Resource { value: theirs, lent, stamp } => {
                    let mut value = theirs.new_like();
                    value.clone_from(theirs, fns);
                    PastEntry::Resource { value, lent, stamp }
                }
            }
        });
        self.entries[entry] = Some(Arc::new(recorded));
    }

    /// The heap bytes that it does not share with `other`.
    pub(crate) fn bytes_beyond(&self, other: &Self) -> usize {
        let own = |(entry, ours): (usize, &Option<Arc<PastEntry>>)| match (
            ours,
            other.entries.get(entry).and_then(Option::as_ref),
        ) {
            (Some(ours), theirs) if theirs.is_none_or(|theirs| !Arc::ptr_eq(ours, theirs)) => {
                arc_bytes(ours) + ours.bytes_beyond(theirs.map(|theirs| &**theirs))
            }
            _ => 0,
        };
        heap_bytes(&self.entries) + self.entries.iter().enumerate().map(own).sum::<usize>()
    }
}
