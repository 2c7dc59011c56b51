use super::{Aside, CursorKey};
use crate::bits::heap_bytes;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A number for each of a world's clocks, such as a reading of both.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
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
    /// On each clock, a bit for each entry whose changes or log it reads, by the hash of the entry's name. It follows
    /// from the reader's code, and so is in a save but in no comparison or checksum.
    pub watches: Clocks,
    /// How often its schedule or its name has been run, until it is established.
    pub runs: u8,
    /// One for each parameter that follows a log, in their order. After them come any that other
    /// systems have left under this name.
    pub(super) bookmarks: Vec<Bookmark>,
}

/// How far a cursor has read in the log of the entry numbered `entry`.
#[derive(Clone, Debug)]
pub struct Bookmark {
    pub entry: usize,
    /// The number of the first item that has not been read.
    pub next: u64,
    /// How many items the reader's present run has found dropped. It means nothing between runs.
    pub missed: u64,
    /// Only a viewer's has one.
    pub aside: Option<Box<Aside>>,
}

impl Bookmark {
    pub const fn new(entry: usize, next: u64) -> Self {
        Self { entry, next, missed: 0, aside: None }
    }
}

impl Cursor {
    /// After so many runs, a program is past its start, in which its schedules may come in any order.
    pub const ESTABLISHED: u8 = 16;

    /// One that is in no world.
    pub fn of_viewer(bookmarks: Vec<Bookmark>) -> Self {
        Self { bookmarks, ..Self::default() }
    }

    /// Names one that is in no world.
    pub fn set_key(&mut self, key: CursorKey) {
        self.key = key;
    }

    pub fn bookmarks_mut(&mut self) -> &mut [Bookmark] {
        &mut self.bookmarks
    }

    pub fn is_established(&self) -> bool {
        self.runs >= Self::ESTABLISHED
    }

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
    /// before, the bookmarks, which the reader may move forward, and the name.
    #[inline(always)]
    pub fn begin(&mut self, now: Clocks, lasting: bool) -> (Clocks, &mut [Bookmark], &str) {
        let since = self.last_run;
        self.last_run.transient = now.transient;
        if lasting {
            self.last_run.lasting = now.lasting;
        }
        self.bookmarks.iter_mut().for_each(|bookmark| bookmark.missed = 0);
        (since, &mut self.bookmarks, self.key.name())
    }

    /// Puts the cursor back to where it was before a run.
    pub fn go_back(&mut self, last_run: Clocks, bookmarks: &[Bookmark]) {
        self.last_run = last_run;
        self.bookmarks.iter_mut().zip(bookmarks).for_each(|(now, before)| now.clone_from(before));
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
        (self.last_run, self.watches, self.runs) = (source.last_run, source.watches, source.runs);
        self.bookmarks.clone_from(&source.bookmarks);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.key.heap_bytes() + heap_bytes(&self.bookmarks)
    }
}

/// What a system needs of its cursor.
pub struct Reader {
    /// The entries whose logs it follows, in the order of its parameters.
    pub logs: Vec<usize>,
    /// Whether it reads the changes, removals or events of any entry that is not transient.
    pub lasting: bool,
    pub watches: Clocks,
    /// For each of those logs whose events expire: its place in `logs`, and where it ended when the
    /// reader's turn came.
    pub expiring: Vec<(usize, u64)>,
}

impl Reader {
    pub fn has_expiring(&self) -> bool {
        !self.expiring.is_empty()
    }
}
