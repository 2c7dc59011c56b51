//! A past state of a table, as a tree whose nodes are shared with the states before and after it.

use super::levels::{ALL_BLANK, GroupStamps};
use super::stamp::Atomic;
use super::{BLANK, Stamp, Stamped, next_mismatch};
use crate::bits::{BLOCK, bit, heap_bytes};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::Relaxed;

/// The heap bytes of an `Arc`, with its two counts.
pub fn arc_bytes<T: ?Sized>(arc: &Arc<T>) -> usize {
    size_of_val::<T>(arc).next_multiple_of(align_of::<usize>()) + 2 * size_of::<usize>()
}

struct Group<P: ?Sized> {
    stamps: GroupStamps,
    parts: [Option<Arc<P>>; BLOCK],
}

/// For each group its stamp, and unless it is blank its chunks.
struct Groups<P: ?Sized> {
    stamps: Vec<Atomic>,
    nodes: Vec<Option<Arc<Group<P>>>>,
}

impl<P: ?Sized> Default for Groups<P> {
    fn default() -> Self {
        Self { stamps: Vec::new(), nodes: Vec::new() }
    }
}

impl<P: ?Sized> Clone for Groups<P> {
    fn clone(&self) -> Self {
        let stamps = self.stamps.iter().map(|stamp| Atomic::new(stamp.load(Relaxed)));
        Self { stamps: stamps.collect(), nodes: self.nodes.clone() }
    }
}

/// A part of type `P` for each chunk that holds anything. A clone shares them all.
pub struct Shared<P: ?Sized> {
    top: Stamp,
    groups: Option<Arc<Groups<P>>>,
}

impl<P: ?Sized> Default for Shared<P> {
    fn default() -> Self {
        Self { top: BLANK, groups: None }
    }
}

impl<P: ?Sized> Clone for Shared<P> {
    fn clone(&self) -> Self {
        Self { top: self.top, groups: self.groups.clone() }
    }
}

impl<P: ?Sized> Shared<P> {
    fn node(&self, group: usize) -> Option<&Arc<Group<P>>> {
        self.groups.as_ref()?.nodes.get(group)?.as_ref()
    }

    fn part(&self, chunk: usize) -> Option<&Arc<P>> {
        self.node(chunk / BLOCK)?.parts[chunk % BLOCK].as_ref()
    }

    pub fn get(&self, chunk: usize) -> Option<&P> {
        self.part(chunk).map(|part| &**part)
    }

    /// Becomes the state of a sealed table. `part` gives the contents of each chunk that differs.
    pub fn follow(&mut self, source: &dyn Stamped, part: &mut dyn FnMut(usize) -> Option<Arc<P>>) {
        let (before, mut from) = (self.clone(), 0);
        while let Some(mismatch) = next_mismatch(&before, source, &mut from) {
            let (first, old) = (mismatch.group * BLOCK, before.node(mismatch.group));
            let each = |i| {
                if mismatch.mask & bit(i) == 0 { old?.parts[i].clone() } else { part(first + i) }
            };
            let new = (mismatch.stamp != BLANK).then(|| {
                Arc::new(Group {
                    stamps: core::array::from_fn(|i| Atomic::new(mismatch.stamp_of(i))),
                    parts: core::array::from_fn(each),
                })
            });
            let Groups { stamps, nodes } = Arc::make_mut(self.groups.get_or_insert_default());
            nodes.resize(nodes.len().max(from), None);
            stamps.resize_with(nodes.len(), || Atomic::new(BLANK));
            (stamps[mismatch.group], nodes[mismatch.group]) = (Atomic::new(mismatch.stamp), new);
        }
        self.top = source.top();
    }

    /// The heap bytes that it does not share with `other`. `owned` gives those that a part holds in turn.
    pub fn bytes_beyond(&self, other: &Self, owned: &dyn Fn(&P) -> usize) -> usize {
        /// Ours, unless the other has the very same.
        fn own<'a, T: ?Sized>(
            ours: Option<&'a Arc<T>>,
            theirs: Option<&Arc<T>>,
        ) -> Option<&'a Arc<T>> {
            ours.filter(|ours| theirs.is_none_or(|theirs| !Arc::ptr_eq(ours, theirs)))
        }

        let Some(groups) = own(self.groups.as_ref(), other.groups.as_ref()) else { return 0 };
        let mut bytes = arc_bytes(groups) + heap_bytes(&groups.stamps) + heap_bytes(&groups.nodes);
        for group in 0..groups.nodes.len() {
            let theirs = other.node(group);
            let Some(node) = own(self.node(group), theirs) else { continue };
            let parts = (0..BLOCK).filter_map(|i| {
                own(node.parts[i].as_ref(), theirs.and_then(|node| node.parts[i].as_ref()))
            });
            bytes +=
                arc_bytes(node) + parts.map(|part| arc_bytes(part) + owned(part)).sum::<usize>();
        }
        bytes
    }
}

impl<P: ?Sized> Stamped for Shared<P> {
    fn top(&self) -> Stamp {
        self.top
    }

    fn groups(&self) -> &[Atomic] {
        self.groups.as_ref().map_or(&[], |groups| &groups.stamps)
    }

    fn chunks(&self, group: usize) -> &GroupStamps {
        self.node(group).map_or(&ALL_BLANK, |node| &node.stamps)
    }
}
