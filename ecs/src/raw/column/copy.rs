//! Copying one column over another, reusing its allocations.
//!
//! While values are being cloned the target's directory names none of them. So if `T` panics, the
//! column is left empty, and values may leak.

use super::directory::Directory;
use super::erased::AnyColumn;
use super::presence::Presence;
use crate::bits::{BLOCK, Ones, Runs};
use crate::raw::value::CloneFns;
use core::mem;

/// The column that is being copied.
struct Source<'a> {
    directory: &'a Directory,
    fns: &'a CloneFns,
}

/// Values that lie side by side in both columns.
#[derive(Clone, Copy, Default)]
struct Span {
    to: usize,
    from: usize,
    len: usize,
}

impl AnyColumn<'_> {
    /// Makes this column a copy of `source`. After a panic its index may be out of date.
    ///
    /// # Safety
    /// `source` and `fns` are for the same component as this column, and nothing is writing to `source`.
    pub(in crate::raw) unsafe fn copy_from(&mut self, source: &Directory, fns: &CloneFns) {
        // SAFETY: the caller promises it.
        unsafe {
            self.copy_values(&Source { directory: source, fns });
            if let Some(index) = self.field.column.index {
                (index.copy)(self.directory, source);
            }
        }
    }

    /// Clones a span, over the values that are there if `assign`.
    ///
    /// # Safety
    /// - As for `copy_from`. This column has room at the span, and values there if `assign`.
    /// - The source has values at the span, unless they are copied as bytes.
    unsafe fn clone_span(&mut self, source: &Source<'_>, span: Span, assign: bool) {
        let value = &self.field.value;
        let (to, from) =
            (value.at(self.directory.first, span.to), value.at(source.directory.first, span.from));
        // SAFETY: both addresses start `span.len` places of two different columns.
        unsafe {
            if assign {
                source.fns.assign(to, from, span.len)
            } else {
                source.fns.write(to, from, span.len)
            }
        }
    }

    /// # Safety
    /// As for `copy_from`.
    unsafe fn copy_values(&mut self, source: &Source<'_>) {
        let mut presence = mem::replace(&mut self.directory.presence, Presence::EMPTY);
        let theirs = &source.directory.presence;
        if self.directory.sparse.is_none() && self.field.value.needs_drop() {
            // SAFETY: the column is dense, and `presence` names its values.
            unsafe { self.clone_over_pages(&mut presence, source) };
            self.copy_by_position(&Pages { to: &presence, from: theirs, alike: false }, source);
        } else {
            presence.copy_from(theirs);
            // One copy of all the pages is the fastest, unless many of them are empty.
            let alike = theirs.pages() - theirs.pages_in_use() <= theirs.pages() / 8;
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
        if self.directory.sparse.is_none() && self.directory.units == 0 {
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
        if new > self.directory.units {
            self.resize(new.max(self.directory.units * 2));
        }
        let (value, kept) = (&self.field.value, old.min(new));
        // SAFETY: the first `old` places hold values, which the directory no longer names. The
        // source has values at the first `new`, and there is room for those here.
        unsafe {
            value.drop(value.at(self.directory.first, kept), old - kept);
            self.clone_span(source, Span { to: 0, from: 0, len: kept }, true);
            self.clone_span(source, Span { to: kept, from: kept, len: new - kept }, false);
        }
    }

    /// Clones the values of a dense column whose type has no destructor.
    ///
    /// # Safety
    /// As for `copy_from`. There is room for the pages of `pages.to`.
    unsafe fn clone_pages(&mut self, pages: &Pages<'_>, source: &Source<'_>) {
        // SAFETY: the spans below are of pages that both have, and of values unless they are copied as bytes.
        let mut clone = |span| unsafe { self.clone_span(source, span, false) };
        if source.fns.is_bitwise() {
            return pages.for_each_span(&mut clone);
        }
        let spans = pages.from.blocks().flat_map(|(block, header)| {
            let start = pages.to.header(block).start;
            Runs(header.mask).map(move |(lane, len)| Span {
                to: start + lane,
                from: header.start + lane,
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
        let theirs = &source.directory.presence;
        for word in 0..presence.words_in_use() {
            for block in Ones(presence.summary(word)).map(|i| word * BLOCK + i) {
                let header = presence.header(block);
                let lost = header.mask & !theirs.header(block).mask;
                presence.forget(block, lost);
                // SAFETY: those lanes held values, which `presence` no longer names.
                unsafe { self.drop_lanes(header.start, lost) };
            }
        }
        presence.release_kept_pages();
        self.cover_exactly(presence.pages().max(theirs.pages_in_use()));

        for (block, header) in theirs.blocks() {
            let (start, kept) = match presence.add(block, header.mask) {
                Some(ours) => (ours.start, ours.mask),
                None => (presence.open(block, header.mask), 0),
            };
            for (assign, lanes) in [(true, kept), (false, header.mask & !kept)] {
                for (lane, len) in Runs(lanes) {
                    let span = Span { to: start + lane, from: header.start + lane, len };
                    // SAFETY: the source has these lanes, and this column has exactly the kept ones.
                    // `open` takes a spare page while there is one, so the page is within the room
                    // that was made above.
                    unsafe { self.clone_span(source, span, assign) };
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
        let start = |block| self.to.header(block).start;
        let blocks = self.from.blocks();
        join(
            blocks.map(|(block, header)| Span { to: start(block), from: header.start, len: BLOCK }),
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
