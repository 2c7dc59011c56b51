//! Keeping a tracked column's [`ViewTicks`] up to date.

use super::directory::Directory;
use super::erased::AnyColumn;
use crate::change::{Present, ViewTicks};
use crate::entity::EntityTable;
use alloc::boxed::Box;

impl<'a> AnyColumn<'a> {
    /// The ticks for viewers, which a tracked column has from the first call on.
    pub fn into_view_ticks(self) -> &'a mut ViewTicks {
        self.directory.changes.as_mut().expect("a tracked column").viewed.get_or_insert_default()
    }

    /// Has viewers look at a block again, although it has not been written.
    pub fn outdate_view(self, block: usize) {
        self.directory
            .changes
            .iter_mut()
            .flat_map(|changes| &mut changes.viewed)
            .for_each(|ticks| ticks.outdate(block));
    }

    /// Gives the tick `now` to what has happened since the last call. See [`Directory::sealed`] for `trusted`.
    pub fn update_view_ticks(self, entities: &EntityTable, trusted: bool, now: u64) {
        let Directory { presence, changes: Some(changes), .. } = self.directory else { return };
        presence.seal(trusted);
        let mut ticks: Box<ViewTicks> = changes.viewed.take().unwrap_or_default();
        let column = Present {
            stamps: presence.writes.stamps(),
            mask: &|block| presence.header(block).mask,
            entities,
        };
        ticks.update(&column, now, &|block| changes.take_news(presence.header(block)));
        changes.viewed = Some(ticks);
    }
}

impl Directory {
    /// `None` unless the column is tracked and has been viewed.
    #[inline]
    pub fn view_ticks(&self) -> Option<&ViewTicks> {
        self.changes()?.viewed.as_deref()
    }
}
