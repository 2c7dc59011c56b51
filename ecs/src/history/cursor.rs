use crate::bits::heap_bytes;
use alloc::string::String;
use alloc::vec::Vec;

/// How far one system has read. It lives in the world, so that rolling the world back rolls back
/// its readers.
#[derive(Default, Debug)]
pub struct Cursor {
    pub name: String,
    /// The tick of its last run, or 0.
    pub tick: u64,
    /// One for each parameter that follows a log, in their order. After them come any that other
    /// systems have left under this name.
    pub bookmarks: Vec<Bookmark>,
}

/// How far a cursor has read in the log of the entry numbered `entry`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Bookmark {
    pub entry: usize,
    /// The number of the first item that has not been read.
    pub next: u64,
}

impl Cursor {
    pub fn copy_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        self.tick = source.tick;
        self.bookmarks.clone_from(&source.bookmarks);
    }

    pub fn heap_bytes(&self) -> usize {
        self.name.capacity() + heap_bytes(&self.bookmarks)
    }
}
