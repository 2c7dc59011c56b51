use crate::change::{Aside, Bookmark};
use crate::entity::Entity;
use crate::raw::Log;
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

/// Sends events of type `T`.
///
/// ```
/// # use ecs::prelude::*;
/// # struct Hit(u32);
/// # world! { struct Game { events { Hit } } }
/// # let mut world = Game::new();
/// world.run(|mut hits: EventWriter<Hit>| hits.send(Hit(3)));
/// let damage = |mut hits: EventReader<Hit>| hits.read().map(|hit| hit.0).sum::<u32>();
/// assert_eq!(world.run_as("damage", damage), 3);
/// ```
pub struct EventWriter<'w, T>(pub(super) &'w mut Log<T>);

impl<T> EventWriter<'_, T> {
    /// Sends an event. Each [`EventReader`] sees it once.
    #[inline]
    pub fn send(&mut self, event: T) {
        self.0.push(event);
    }

    pub(super) fn reborrow(&mut self) -> EventWriter<'_, T> {
        EventWriter(self.0)
    }
}

impl<T> Extend<T> for EventWriter<'_, T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.send(event));
    }
}

impl<T> fmt::Debug for EventWriter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventWriter").finish_non_exhaustive()
    }
}

/// Reads events of type `T`, each once, however seldom its system runs.
///
/// Events wait for each reader, unless its [state](crate::conditions::in_state) keeps it out, or the world is
/// [cleared](crate::World::clear). Memory is bounded for a reader that falls far
/// behind, and [`missed`](Self::missed) tells of any that were dropped.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Hit(u32);
/// #[derive(Default)] struct Damage(u32);
/// world! { struct Game { components {} resources { Damage } events { Hit } } }
///
/// fn total(mut hits: EventReader<Hit>, mut damage: ResMut<Damage>) {
///     damage.0 += hits.read().map(|hit| hit.0).sum::<u32>();
/// }
///
/// let mut world = Game::new();
/// let mut tick = Schedule::new("tick");
/// tick.add(total);
/// world.send(Hit(3));
/// tick.run(&mut world)?;
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<Damage>().0, 3);
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
///
/// # Events that expire
///
/// Waiting is wrong for input. A system that a pause has skipped would get all the clicks of that
/// pause at once, and a condition that only asks [`is_empty`](Self::is_empty) would stay true for
/// ever. Declare such an event as `#[expires] Click`. Each time that a schedule passes one of its
/// readers, the reader then moves past all that had been sent, whether it read them, only peeked
/// or was skipped.
///
/// To read and send one event in a system, put the reader and the writer in a
/// [`ParamSet`](crate::ParamSet).
pub struct EventReader<'w, T>(pub(super) LogReader<'w, T>);

impl<'w, T> EventReader<'w, T> {
    /// The unread events, oldest first. Those that the iterator does not reach stay unread.
    #[inline]
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &'w T> + FusedIterator {
        self.0.read()
    }

    pub(super) fn reborrow(&mut self) -> EventReader<'_, T> {
        EventReader(self.0.reborrow())
    }
}

/// Reads the entities that have lost the tracked component `T`, by removal or despawn. They are
/// kept as an [`EventReader`]'s events are.
///
/// ```
/// # use ecs::prelude::*;
/// #[derive(Component)]
/// #[component(track)]
/// struct Sprite;
/// # world! { struct Game { components { Sprite } } }
/// # let mut world = Game::new();
///
/// fn unload(mut gone: Removed<Sprite>) -> Vec<Entity> { gone.read().collect() }
///
/// let orc = world.spawn(Sprite);
/// assert_eq!(world.run_as("unload", unload), []);
/// world.despawn(orc)?;
/// assert_eq!(world.run_as("unload", unload), [orc]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Removed<'w, T>(pub(super) LogReader<'w, Entity>, pub(super) PhantomData<fn() -> T>);

impl<T> Removed<'_, T> {
    /// The unread removals, oldest first. Those that the iterator does not reach stay unread.
    #[inline]
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = Entity> + FusedIterator {
        self.0.read().copied()
    }

    pub(super) fn reborrow(&mut self) -> Removed<'_, T> {
        Removed(self.0.reborrow(), PhantomData)
    }
}

macro_rules! reader {
    ($($name:ident)*) => {$(
        impl<T> $name<'_, T> {
            /// How many are unread.
            #[must_use]
            pub fn len(&self) -> usize {
                self.0.len()
            }

            /// Whether none is unread.
            #[must_use]
            pub fn is_empty(&self) -> bool {
                self.0.len() == 0
            }

            /// Marks all as read.
            pub fn clear(&mut self) {
                *self.0.next = self.0.end;
            }

            /// How many were dropped unread since the system last ran.
            #[must_use]
            pub fn missed(&self) -> u64 {
                self.0.missed
            }
        }

        impl<T> fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut f = f.debug_struct(stringify!($name));
                f.field("unread", &self.len()).field("missed", &self.missed()).finish()
            }
        }
    )*};
}

reader!(EventReader Removed);

/// The items of a log, and a bookmark in it.
pub(super) struct LogReader<'w, T> {
    items: &'w [T],
    /// The number that the next item will get.
    end: u64,
    /// The numbers of the items to pass over, in ascending order.
    repeats: &'w [u64],
    next: &'w mut u64,
    missed: u64,
}

impl<'w> LogReader<'w, Entity> {
    #[inline]
    pub fn of_removals(log: &'w Log<Entity>, bookmark: &'w mut Bookmark) -> Self {
        Self::new(bookmark, |aside| {
            aside.map_or((log.items(), log.first()), |aside| (&aside.removals, aside.first))
        })
    }
}

impl<'w, T> LogReader<'w, T> {
    #[inline]
    pub fn of_events(log: &'w Log<T>, bookmark: &'w mut Bookmark) -> Self {
        Self::new(bookmark, |_| (log.items(), log.first()))
    }

    /// `choose` gives the items, and the number of the first.
    #[inline]
    fn new(
        Bookmark { next, missed, aside, .. }: &'w mut Bookmark,
        choose: impl FnOnce(Option<&'w Aside>) -> (&'w [T], u64),
    ) -> Self {
        let aside = (*aside).as_deref();
        let (items, first) = choose(aside);
        let end = first + items.len() as u64;
        // A `ParamSet` makes a reader anew for each borrow, so the count is kept in the bookmark.
        *missed += first.saturating_sub(*next);
        *next = (*next).clamp(first, end);
        Self {
            items,
            end,
            repeats: aside.map_or(&[], |aside| &aside.repeats),
            next,
            missed: *missed,
        }
    }

    #[inline]
    fn reborrow(&mut self) -> LogReader<'_, T> {
        LogReader { next: self.next, ..*self }
    }

    /// Those that are yet to come.
    #[inline]
    fn repeats(&self) -> &'w [u64] {
        &self.repeats[self.repeats.partition_point(|repeat| repeat < self.next)..]
    }

    #[inline]
    fn len(&self) -> usize {
        (self.end - *self.next) as usize - self.repeats().len()
    }

    /// The unread items, each of which counts as read once the iterator has given it.
    #[inline]
    fn read(&mut self) -> impl ExactSizeIterator<Item = &'w T> + FusedIterator {
        let (items, first, mut repeats) =
            (self.items, self.end - self.items.len() as u64, self.repeats());
        (0..self.len()).map(move |_| {
            while repeats.first() == Some(self.next) {
                (repeats, *self.next) = (&repeats[1..], *self.next + 1);
            }
            *self.next += 1;
            &items[(*self.next - 1 - first) as usize]
        })
    }
}
