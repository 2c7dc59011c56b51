use super::CursorKey;
use crate::bits::heap_bytes;
use alloc::vec::Vec;

/// A reading of both of a world's clocks.
#[derive(Clone, Copy, Default, Debug)]
pub struct Clocks {
    pub lasting: u64,
    pub transient: u64,
}

impl Clocks {
    /// The tick for an entry that is transient, or is not.
    #[inline(always)]
    pub fn tick(self, transient: bool) -> u64 {
        if transient { self.transient } else { self.lasting }
    }
}

/// How far one system has read. It lives in the world, so that rolling the world back rolls back
/// its readers.
#[derive(Default, Debug)]
pub struct Cursor {
    pub(super) key: CursorKey,
    /// Whether a reader of a lasting entry has used it. If not, it is in no comparison or save.
    pub lasting: bool,
    /// The ticks of its last run, or 0.
    pub last_run: Clocks,
    /// One for each parameter that follows a log, in their order. After them come any that other
    /// systems have left under this name.
    pub(super) bookmarks: Vec<Bookmark>,
}

/// How far a cursor has read in the log of the entry numbered `entry`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Bookmark {
    pub entry: usize,
    /// The number of the first item that has not been read.
    pub next: u64,
}

impl Cursor {
    pub fn key(&self) -> &CursorKey {
        &self.key
    }

    pub fn name(&self) -> &str {
        self.key.name()
    }

    pub fn bookmarks(&self) -> &[Bookmark] {
        &self.bookmarks
    }

    /// Moves on to `now`, on the lasting clock only if `lasting`. Returns the ticks of the run
    /// before, and the bookmarks, which the reader may move forward.
    #[inline(always)]
    pub fn begin(&mut self, now: Clocks, lasting: bool) -> (Clocks, &mut [Bookmark]) {
        let since = self.last_run;
        self.last_run.transient = now.transient;
        if lasting {
            self.last_run.lasting = now.lasting;
        }
        (since, &mut self.bookmarks)
    }

    /// Moves the bookmark at this place in its list forward to `next`, unless it is further on.
    pub fn skip_to(&mut self, place: usize, next: u64) {
        let bookmark = &mut self.bookmarks[place];
        bookmark.next = bookmark.next.max(next);
    }

    /// The lowest of its positions in an entry's log.
    pub(super) fn position(&self, entry: usize) -> Option<u64> {
        self.bookmarks.iter().filter(|b| b.entry == entry).map(|b| b.next).min()
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.key.copy_from(&source.key);
        self.lasting = source.lasting;
        self.last_run = source.last_run;
        self.bookmarks.clone_from(&source.bookmarks);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.key.heap_bytes() + heap_bytes(&self.bookmarks)
    }
}
