//! Copying one column over another, reusing its allocations.
//!
//! While values are being cloned the target's directory names none of them. So if `T` panics, the
//! column is left empty, and values may leak.

use super::directory::{Directory, ValueType};
use super::erased::AnyColumn;
use super::presence::Presence;
use super::typed::Column;
use crate::bits::{BLOCK, Ones, Runs};
use crate::schema::{Component, Indexing};
use core::mem::{self, MaybeUninit};
use core::{ptr, slice};

/// Clones so many values, which lie side by side, from the second address to the first.
type CloneFn = unsafe fn(*mut u8, *const u8, usize);

/// The column that is being copied.
struct Source<'a> {
    directory: &'a Directory,
    first: *mut u8,
    /// Clones into memory that holds no values. `None` if copying the bytes does that.
    write: Option<CloneFn>,
    /// Clones over values with `clone_from`, so that they keep their own allocations. `None` if the
    /// type has no destructor, and so no allocations.
    assign: Option<CloneFn>,
}

impl<T: Component + Clone> Column<T> {
    /// Makes this column a copy of `source`.
    ///
    /// # Safety
    /// `bitwise` is true only if `T` is `Copy`, and nothing is writing to `source`.
    pub(in crate::raw) unsafe fn copy_from(&mut self, source: &Self, bitwise: bool) {
        let write: Option<CloneFn> = if bitwise { None } else { Some(write_clones::<T>) };
        let assign: Option<CloneFn> =
            if const { mem::needs_drop::<T>() } { Some(assign_clones::<T>) } else { None };
        let (directory, first) = (&source.directory, source.first() as *mut u8);
        // SAFETY: the two columns and the two functions are all for `T`.
        unsafe { self.erased().copy_from(&Source { directory, first, write, assign }) };
        if const { T::ColumnIndex::ON } {
            self.copy_index(source);
        }
    }
}

/// # Safety
/// `from` points to `len` values of `T`, and `to` to room for as many, which is the caller's alone.
unsafe fn write_clones<T: Clone>(to: *mut u8, from: *const u8, len: usize) {
    // As arguments the slices are known not to overlap, so plain data becomes one `memcpy`.
    #[inline(never)]
    fn clone_each<T: Clone>(to: &mut [MaybeUninit<T>], from: &[T]) {
        // Not an iterator, which would take far longer to compile for each component.
        let mut i = 0;
        while i < from.len() && i < to.len() {
            to[i] = MaybeUninit::new(from[i].clone());
            i += 1;
        }
    }
    let to = ptr::slice_from_raw_parts_mut(to as *mut MaybeUninit<T>, len);
    // SAFETY: each slice is what the caller says it is.
    unsafe { clone_each(&mut *to, slice::from_raw_parts(from as *const T, len)) };
}

/// # Safety
/// Both point to `len` values of `T`, and those at `to` are the caller's alone.
unsafe fn assign_clones<T: Clone>(to: *mut u8, from: *const u8, len: usize) {
    let mut i = 0;
    while i < len {
        // SAFETY: `i` is below `len`.
        unsafe { (*(to as *mut T).add(i)).clone_from(&*(from as *const T).add(i)) };
        i += 1;
    }
}

/// Values that lie side by side in both columns.
#[derive(Clone, Copy, Default)]
struct Span {
    to: usize,
    from: usize,
    len: usize,
}

impl Source<'_> {
    fn value(&self) -> &'static ValueType {
        self.directory.value
    }

    /// # Safety
    /// - `first` is the start of the memory of a column of the same type, which has room at the span.
    /// - The source has values at the span, unless `clone` is `None`.
    /// - `clone` is one of this source's two, and the target has values there exactly if `assign`.
    unsafe fn clone_span(&self, clone: Option<CloneFn>, first: *mut u8, span: Span) {
        let value = self.value();
        let (to, from) = (value.at(first, span.to), value.at(self.first, span.from));
        // SAFETY: both addresses start `span.len` places of two different columns.
        unsafe {
            match clone {
                Some(clone) => clone(to, from, span.len),
                None => ptr::copy_nonoverlapping(from, to, span.len * value.size),
            }
        }
    }
}

impl AnyColumn<'_> {
    /// # Safety
    /// `source` describes a column of the same component, to which nothing is writing.
    unsafe fn copy_from(&mut self, source: &Source<'_>) {
        let mut presence = mem::replace(&mut self.directory.presence, Presence::EMPTY);
        let theirs = &source.directory.presence;
        if self.directory.sparse.is_none() && source.assign.is_some() {
            // SAFETY: the column is dense, and `presence` names its values.
            unsafe { self.clone_over_pages(&mut presence, source) };
            self.copy_by_position(&Pages { to: &presence, from: theirs, alike: false }, source);
        } else {
            presence.copy_from(theirs);
            // One copy of all the pages is the fastest, unless many of them are empty.
            let alike = theirs.spare_pages() <= theirs.pages() / 8;
            if !alike {
                presence.renumber_pages();
            }
            self.cover_exactly(presence.pages());
            let pages = Pages { to: &presence, from: theirs, alike };
            // SAFETY: `presence` has been taken out, and now has the source's masks and room for its
            // pages. A dense column comes here only if its values need no dropping.
            unsafe {
                match self.directory.sparse {
                    Some(_) => self.clone_packed(source),
                    None => self.clone_pages(&pages, source),
                }
            }
            self.copy_by_position(&pages, source);
        }
        self.directory.presence = presence;
    }

    /// As [`cover`](Self::cover), but a new column gets no more pages than it needs.
    fn cover_exactly(&mut self, pages: usize) {
        if self.directory.sparse.is_none() && self.memory.units() == 0 {
            self.resize(pages);
        }
        self.cover(pages);
    }

    /// Copies the places of a sparse column and the ticks of a tracked one.
    fn copy_by_position(&mut self, pages: &Pages<'_>, source: &Source<'_>) {
        let (Directory { sparse, changes, .. }, source) = (&mut *self.directory, source.directory);
        if let (Some(sparse), Some(theirs)) = (sparse, &source.sparse) {
            sparse.owners.clone_from(&theirs.owners);
            pages.for_each_span(&mut |Span { to, from, len }| {
                sparse.places[to..][..len].copy_from_slice(&theirs.places[from..][..len]);
            });
        }
        if let (Some(changes), Some(theirs)) = (changes, &source.changes) {
            pages.for_each_span(&mut |Span { to, from, len }| {
                changes.added[to..][..len].clone_from_slice(&theirs.added[from..][..len]);
                changes.changed[to..][..len].clone_from_slice(&theirs.changed[from..][..len]);
            });
            changes.bounds.copy_from(&theirs.bounds);
            changes.removed.copy_from(&theirs.removed);
        }
    }

    /// # Safety
    /// As for `copy_from`. The column is sparse, and its `presence` has been taken out.
    unsafe fn clone_packed(&mut self, source: &Source<'_>) {
        let Some(sparse) = &mut self.directory.sparse else { return };
        let (old, new) = (sparse.owners.len(), source.directory.sparse_index().owners.len());
        sparse.owners.clear();
        if new > self.memory.units() {
            self.resize(new.max(self.memory.units() * 2));
        }
        let (first, kept) = (self.memory.first(), source.assign.map_or(0, |_| old.min(new)));
        // SAFETY: the first `old` places hold values, which the directory no longer names. The
        // source has values at the first `new`, and there is room for those here.
        unsafe {
            source.value().drop_run(first, kept, old - kept);
            source.clone_span(source.assign, first, Span { to: 0, from: 0, len: kept });
            source.clone_span(source.write, first, Span { to: kept, from: kept, len: new - kept });
        }
    }

    /// Clones the values of a dense column whose type has no destructor.
    ///
    /// # Safety
    /// As for `copy_from`. There is room for the pages of `pages.to`.
    unsafe fn clone_pages(&mut self, pages: &Pages<'_>, source: &Source<'_>) {
        let first = self.memory.first();
        // SAFETY: the spans below are of pages that both have, and of values if `write` needs them.
        let mut clone = |span| unsafe { source.clone_span(source.write, first, span) };
        if source.write.is_none() {
            return pages.for_each_span(&mut clone);
        }
        let spans = pages.from.blocks().flat_map(|(block, row)| {
            let start = pages.to.row(block).start;
            Runs(row.mask).map(move |(lane, len)| Span {
                to: start + lane,
                from: row.start + lane,
                len,
            })
        });
        join(spans, &mut clone);
    }

    /// Clones the values of a dense column whose type has a destructor. A block that has a page in
    /// `presence` keeps it, so that a slot's new value is cloned over its old one.
    ///
    /// # Safety
    /// As for `copy_from`. `presence` names the column's values, and has been taken out of it.
    unsafe fn clone_over_pages(&mut self, presence: &mut Presence, source: &Source<'_>) {
        let (value, theirs) = (source.value(), &source.directory.presence);
        for word in 0..presence.words_in_use() {
            for block in Ones(presence.summary(word)).map(|i| word * BLOCK + i) {
                let row = presence.row(block);
                let lost = row.mask & !theirs.row(block).mask;
                presence.forget(block, lost);
                // SAFETY: those lanes held values, which `presence` no longer names.
                unsafe { value.drop_lanes(self.memory.first(), row.start, lost) };
            }
        }
        self.cover_exactly(presence.pages().max(theirs.pages() - theirs.spare_pages()));
        let first = self.memory.first();
        for (block, row) in theirs.blocks() {
            let (start, kept) = match presence.add(block, row.mask) {
                Some(ours) => (ours.start, ours.mask),
                None => (presence.open(block, row.mask), 0),
            };
            for (clone, lanes) in [(source.assign, kept), (source.write, row.mask & !kept)] {
                for (lane, len) in Runs(lanes) {
                    let span = Span { to: start + lane, from: row.start + lane, len };
                    // SAFETY: the source has these lanes, and this column has exactly the kept ones.
                    // `open` takes a spare page while there is one, so the page is within the room
                    // that was made above.
                    unsafe { source.clone_span(clone, first, span) };
                }
            }
        }
    }
}

/// The pages of two columns that have the same masks.
struct Pages<'a> {
    to: &'a Presence,
    from: &'a Presence,
    /// Whether each block has the same page in both.
    alike: bool,
}

impl Pages<'_> {
    /// Calls `visit` with spans that cover the page of each block.
    fn for_each_span(&self, visit: &mut dyn FnMut(Span)) {
        if self.alike {
            return visit(Span { to: 0, from: 0, len: self.to.pages() * BLOCK });
        }
        let start = |block| self.to.row(block).start;
        let blocks = self.from.blocks();
        join(
            blocks.map(|(block, row)| Span { to: start(block), from: row.start, len: BLOCK }),
            visit,
        );
    }
}

/// Calls `visit` with the spans, each joined to those that directly follow it in both columns.
fn join(spans: impl Iterator<Item = Span>, visit: &mut dyn FnMut(Span)) {
    let last = spans.fold(Span::default(), |open, next| {
        if (open.to + open.len, open.from + open.len) == (next.to, next.from) {
            return Span { len: open.len + next.len, ..open };
        }
        visit(open);
        next
    });
    visit(last);
}
