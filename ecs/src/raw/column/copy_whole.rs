//! Copying a whole column over another, which is the fastest way once most of its blocks differ.

use super::directory::Directory;
use super::erased::AnyColumn;
use super::presence::Presence;
use crate::bits::{BLOCK, Ones, Runs};
use crate::entity::EntityTable;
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
    /// Clones a span, over the values that are there if `assign`.
    ///
    /// # Safety
    /// - As for `copy_whole`. This column has room at the span, and values there if `assign`.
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

    /// While values are being cloned the directory names none of them. So if one panics, the column is left empty.
    ///
    /// # Safety
    /// - `source` and `fns` are for the same component as this column, and nothing is writing to `source`.
    /// - The column is sparse, or its values need no dropping.
    pub(super) unsafe fn copy_whole(
        &mut self,
        source: &Directory,
        fns: &CloneFns,
        entities: &EntityTable,
    ) {
        let (theirs, source) = (&source.presence, &Source { directory: source, fns });
        let mut presence = mem::replace(&mut self.directory.presence, Presence::EMPTY);
        for word in 0..presence.words_in_use().max(theirs.words_in_use()) {
            let (old, new) = (presence.summary(word), theirs.summary(word));
            Ones(new & !old)
                .for_each(|i| entities.mark_used(word * BLOCK + i, self.field.number, true));
            Ones(old & !new)
                .for_each(|i| entities.mark_unused(word * BLOCK + i, self.field.number));
        }
        presence.copy_from(theirs);
        // One copy of all the pages is the fastest, unless many of them are empty.
        let alike = theirs.pages() - theirs.pages_in_use() <= theirs.pages() / 8;
        if !alike {
            presence.renumber_pages();
        }
        self.cover_exactly(presence.pages());
        let pages = Pages { to: &presence, from: theirs, alike };
        // SAFETY: `presence` has been taken out, and now has the source's masks and room for its pages.
        unsafe {
            match self.directory.sparse {
                Some(_) => self.clone_packed(source),
                None => self.clone_pages(&pages, source),
            }
        }
        self.copy_by_position(&pages, source);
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
            sparse.owners.extend(theirs.owners.iter().copied());
            sparse.owners.adopt_stamps(&theirs.owners);
            pages.for_each_span(&mut |Span { to, from, len }| {
                sparse.places[to..][..len].copy_from_slice(&theirs.places[from..][..len]);
            });
        }
        if let (Some(changes), Some(theirs)) = (changes, &source.changes) {
            pages.for_each_span(&mut |Span { to, from, len }| {
                changes.copy_times(
                    to,
                    &theirs.added[from..][..len],
                    &theirs.changed[from..][..len],
                );
            });
            if let Some(viewed) = &mut changes.viewed {
                pages.to.blocks().for_each(|(block, _)| viewed.outdate(block));
            }
            changes.bounds.copy_from(&theirs.bounds);
        }
    }

    /// # Safety
    /// As for `copy_whole`. The column is sparse, and its `presence` has been taken out.
    unsafe fn clone_packed(&mut self, source: &Source<'_>) {
        let Some(sparse) = &mut self.directory.sparse else { return };
        let (old, new) = (sparse.owners.len(), source.directory.sparse_index().owners.len());
        sparse.owners.truncate(0);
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
    /// As for `copy_whole`. There is room for the pages of `pages.to`.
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
