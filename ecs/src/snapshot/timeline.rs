//! The past states of a world.

use super::Cloneable;
use super::clone::{Origin, Records, copy_state};
use crate::change::{Clocks, Cursors};
use crate::entity::EntityTable;
use crate::layout::{Allocator, PastCompaction, PastRoster};
use crate::raw::{Cache, PastStore, Schema, Source, WorldState, is_trusted, state, state_mut};
use crate::stamps::{Stamp, WRITTEN, fresh};
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use core::fmt;

/// Names one state in a [`Timeline`]. Of two moments, the one that was recorded later is the greater.
///
/// ```
/// # use ecs::prelude::*;
/// # world! { #[derive(Clone)] struct Game {} }
/// let (world, mut past) = (Game::new(), ecs::Timeline::new());
/// let (first, second) = (past.record(&world), past.record(&world));
/// assert!(first < second && past.moments().eq([first, second]));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Moment(Stamp);

/// The error for a moment that a [`Timeline`] has forgotten, or that is of another.
///
/// ```
/// # use ecs::prelude::*;
/// # world! { #[derive(Clone)] struct Game {} }
/// let (mut world, mut past) = (Game::new(), ecs::Timeline::new().max_moments(1));
/// let first = past.record(&world);
/// past.record(&world);
/// assert_eq!(past.restore(first, &mut world), Err(ecs::NoSuchMoment(first)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NoSuchMoment(
    /// The moment.
    pub Moment,
);

impl fmt::Display for NoSuchMoment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no such moment: this timeline has forgotten it, or did not record it")
    }
}

impl core::error::Error for NoSuchMoment {}

/// Past states of a world, for rollback, undo and replay.
///
/// The first moment takes about as much memory as a clone. Each later one shares with the one before it all the blocks
/// of 64 entities that have not been written in between. To record or to restore one takes time for those that differ.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, PartialEq, Debug)] struct Health(u32);
/// world! { #[derive(Clone)] struct Game { components { Health } } }
///
/// let (mut world, mut past) = (Game::new(), ecs::Timeline::new());
/// let orc = world.spawn(Health(10));
/// let alive = past.record(&world);
/// world.despawn(orc)?;
/// let dead = past.record(&world);
///
/// past.restore(alive, &mut world)?;
/// assert_eq!(world.get(orc), Some(&Health(10)));
/// past.restore(dead, &mut world)?;
/// assert!(!world.contains(orc));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Timeline<W: Schema> {
    /// Oldest first. What one shares with another, it shares with all those in between.
    states: VecDeque<(Moment, Box<State<W>>)>,
    /// What those hold on the heap.
    bytes: usize,
    max_moments: usize,
    max_bytes: usize,
    /// The entities of the moment that was restored last, in the form in which ids can be looked up.
    roster: Cache<Option<(EntityTable, Allocator)>>,
    /// The world that [`view`](Self::view) lends.
    view: Option<Box<W>>,
}

struct State<W> {
    roster: PastRoster,
    compaction: PastCompaction,
    clocks: Clocks,
    cursors: Cursors,
    store: PastStore<W>,
}

impl<W: Schema> State<W> {
    /// The heap bytes that it does not share with a neighbour.
    fn bytes_beyond(&self, other: Option<&(Moment, Box<Self>)>) -> usize {
        let shared =
            |roster, store| self.roster.bytes_beyond(roster) + self.store.bytes_beyond(store);
        let (no_roster, no_store) = (PastRoster::default(), PastStore::EMPTY);
        size_of::<Self>()
            + self.compaction.heap_bytes()
            + self.cursors.heap_bytes()
            + other.map_or_else(
                || shared(&no_roster, &no_store),
                |(_, other)| shared(&other.roster, &other.store),
            )
    }
}

impl<W: Cloneable> Timeline<W> {
    /// A timeline that keeps every moment until it is told to forget it.
    #[must_use]
    pub fn new() -> Self {
        let (max_moments, max_bytes) = (usize::MAX, usize::MAX);
        Self {
            states: VecDeque::new(),
            bytes: 0,
            max_moments,
            max_bytes,
            roster: Cache::default(),
            view: None,
        }
    }

    /// Has it forget the oldest moments whenever it has more than so many. It always keeps the newest.
    #[must_use]
    pub fn max_moments(mut self, moments: usize) -> Self {
        self.max_moments = moments;
        self.keep_within_bounds();
        self
    }

    /// Has it forget the oldest moments whenever, after a recording, its [`heap_bytes`](Self::heap_bytes) are more than
    /// so many. It always keeps the newest.
    #[must_use]
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.max_bytes = bytes;
        self.keep_within_bounds();
        self
    }

    /// Keeps the world as it is now, which is all that a clone would have.
    ///
    /// # Panics
    /// On a target without 64-bit atomics, after some billions of recordings and copies.
    pub fn record(&mut self, world: &W) -> Moment {
        let (world, last) = (state(world), self.states.back());
        let (mut roster, mut store) = last
            .map_or((PastRoster::default(), PastStore::EMPTY), |(_, last)| {
                (last.roster.clone(), last.store.clone())
            });
        world.with_roster(|entities, allocator| roster.copy_from(entities, allocator));
        for cloner in W::CLONERS.iter().flatten() {
            store.record(&world.store, cloner, is_trusted::<W>(cloner.entry()));
        }
        let mut cursors = Cursors::default();
        cursors.copy_from(&world.cursors);
        let compaction = PastCompaction::of(world.compaction.as_ref(), &world.store);
        let (moment, recorded) = (
            Moment(fresh()),
            Box::new(State { roster, compaction, clocks: world.now(), cursors, store }),
        );
        assert!(moment.0 != WRITTEN, "this process has run out of moments");
        self.bytes += recorded.bytes_beyond(last);
        self.states.push_back((moment, recorded));
        self.keep_within_bounds();
        moment
    }

    /// Does what `clone_from` would with a clone that was taken at that moment. The timeline keeps all its moments, so
    /// a later one can be restored afterwards, whatever the world has done in between.
    ///
    /// # Errors
    /// If the timeline does not have the moment. The world is not changed.
    pub fn restore(&self, moment: Moment, world: &mut W) -> Result<(), NoSuchMoment> {
        self.restore_state(self.find(moment)?, state_mut(world));
        Ok(())
    }

    /// The world as it was at a moment, to read it, to compare it, or to start a [delta](crate::Deltas::delta) from it.
    ///
    /// The first call makes a whole world, which the timeline keeps. Each later one restores what differs.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone, PartialEq, Debug)] struct Health(u32);
    /// # world! { #[derive(Clone, PartialEq)] struct Game { components { Health } } }
    /// let (mut world, mut past) = (Game::new(), ecs::Timeline::new());
    /// let before = past.record(&world);
    /// let orc = world.spawn(Health(10));
    ///
    /// let delta = world.delta::<ecs::AllEntries>(past.view(before)?);
    /// assert!(delta.changed::<Health>().eq([(orc, &Health(10))]));
    /// # Ok::<(), ecs::NoSuchMoment>(())
    /// ```
    ///
    /// # Errors
    /// If the timeline does not have the moment.
    pub fn view(&mut self, moment: Moment) -> Result<&W, NoSuchMoment> {
        let place = self.find(moment)?;
        let world = match self.view.take() {
            Some(mut world) => {
                self.restore_state(place, state_mut(&mut *world));
                world
            }
            None => Box::new(super::clone::build(&|state| self.restore_state(place, state))),
        };
        Ok(self.view.insert(world))
    }

    fn find(&self, moment: Moment) -> Result<usize, NoSuchMoment> {
        self.states.binary_search_by_key(&moment, |kept| kept.0).or(Err(NoSuchMoment(moment)))
    }

    fn restore_state(&self, place: usize, world: &mut WorldState<W>) {
        let past = &*self.states[place].1;
        self.roster.with(|roster| {
            let (entities, allocator) =
                roster.get_or_insert_with(|| (EntityTable::new(0), Allocator::EMPTY));
            past.roster.restore(entities, allocator);
            let origin = Origin {
                entities,
                allocator,
                has_reserved: false,
                compaction: Records::Past(&past.compaction),
                clocks: past.clocks,
                cursors: &past.cursors,
                store: Source::Past(&past.store),
            };
            copy_state(world, origin);
        });
    }

    /// Forgets the moments that were recorded before this one.
    pub fn forget_before(&mut self, moment: Moment) {
        while self.states.front().is_some_and(|oldest| oldest.0 < moment) {
            self.forget_oldest();
        }
    }

    /// Forgets the moments that were recorded after this one, such as the steps that a new edit puts beyond redo.
    pub fn forget_after(&mut self, moment: Moment) {
        while self.states.back().is_some_and(|newest| newest.0 > moment)
            && let Some((_, newest)) = self.states.pop_back()
        {
            self.bytes -= newest.bytes_beyond(self.states.back());
        }
    }

    fn forget_oldest(&mut self) {
        if let Some((_, oldest)) = self.states.pop_front() {
            self.bytes -= oldest.bytes_beyond(self.states.front());
        }
    }

    fn keep_within_bounds(&mut self) {
        let others = if self.max_bytes == usize::MAX { 0 } else { self.heap_bytes() - self.bytes };
        while self.states.len() > 1
            && (self.states.len() > self.max_moments || self.bytes + others > self.max_bytes)
        {
            self.forget_oldest();
        }
    }

    /// The moments that it has, oldest first.
    pub fn moments(&self) -> impl DoubleEndedIterator<Item = Moment> + ExactSizeIterator + Clone {
        self.states.iter().map(|kept| kept.0)
    }

    /// The memory that it holds. As in [`World::memory`](crate::World::memory), that is without what values own in turn,
    /// such as the text of a `String`.
    #[must_use]
    pub fn heap_bytes(&self) -> usize {
        let of_roster = |roster: &Option<(EntityTable, Allocator)>| {
            roster
                .as_ref()
                .map_or(0, |(entities, allocator)| entities.heap_bytes() + allocator.heap_bytes())
        };
        let of_view = |world: &W| size_of::<W>() + state(world).heap_bytes();
        self.bytes
            + self.states.capacity() * size_of::<(Moment, Box<State<W>>)>()
            + self.roster.heap_bytes(of_roster)
            + self.view.as_deref().map_or(0, of_view)
    }
}

impl<W: Cloneable> Default for Timeline<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W: Cloneable> fmt::Debug for Timeline<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline")
            .field("moments", &self.states.len())
            .field("heap_bytes", &self.heap_bytes())
            .finish()
    }
}
