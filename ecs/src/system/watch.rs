//! Resources whose changes are tracked.

use super::SystemParam;
use crate::change::as_viewer;
use crate::entity::Entity;
use crate::raw::{Part, WatchResource};
use crate::schema::{AssignFn, MapEntities, SameFn, TickFn};
use crate::schema::{Cells, Container, Proof};
use crate::world::Probe;
use core::fmt;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A resource whose changes are tracked. Declare `Watched<T>` in place of `T`, and ask through
/// [`Watch<T>`] or [`resource_changed`](crate::conditions::resource_changed).
///
/// It dereferences to the value. Writing through it is a change, even of an equal value. A clone
/// is as old as its original, so to restore one as a change, write its value and not the `Watched`.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::{Watch, Watched};
///
/// #[derive(Default)] struct Volume(u8);
/// world! { struct Game { resources { Watched<Volume> } } }
///
/// fn news(volume: Watch<Volume>) -> Option<u8> { volume.is_changed().then_some(volume.0) }
///
/// let mut world = Game::new();
/// assert_eq!(world.run_as("news", news), Some(0));
/// assert_eq!(world.run_as("news", news), None);
/// world.resource_mut::<Watched<Volume>>().0 = 7;
/// assert_eq!(world.run_as("news", news), Some(7));
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Watched<T> {
    value: T,
    /// The tick of the last write. `None` stands for the tick at which the world last lent the resource
    /// mutably, which the world keeps. So a write needs no clock, and a reader writes nothing.
    changed: Option<u64>,
    viewed: ViewTick,
}

/// The tick at which a viewer first found the value, or 0 if none has. It is no part of a clone or a comparison.
#[derive(Default)]
struct ViewTick(AtomicUsize);

impl ViewTick {
    const fn none() -> Self {
        Self(AtomicUsize::new(0))
    }

    /// The tick, which becomes `now` if there is none. One that a `usize` cannot hold is newer than any.
    fn get_or_set(&self, now: u64) -> u64 {
        let Ok(now) = usize::try_from(now) else { return u64::MAX };
        if !(1..=now).contains(&self.0.load(Relaxed)) {
            self.0.store(now, Relaxed);
        }
        self.0.load(Relaxed) as u64
    }
}

impl Clone for ViewTick {
    fn clone(&self) -> Self {
        Self::none()
    }
}

impl PartialEq for ViewTick {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ViewTick {}

impl<T: fmt::Debug> fmt::Debug for Watched<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watched")
            .field("value", &self.value)
            .field("changed", &self.changed)
            .finish()
    }
}

impl<T> Watched<T> {
    /// A value that every reader sees as changed.
    pub const fn new(value: T) -> Self {
        Self { value, changed: None, viewed: ViewTick::none() }
    }

    /// Writes `value` only if it differs, so that an equal value is no change. Returns whether it
    /// wrote.
    pub fn set_if_neq(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        let differs = self.value != value;
        if differs {
            **self = value;
        }
        differs
    }
}

impl<T> Deref for Watched<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Watched<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        (self.changed, self.viewed) = (None, ViewTick::none());
        &mut self.value
    }
}

/// The tick is of one world's clock, so a delta or an edit by name deals only with the value.
impl<W, T: PartialEq> Probe<W, Watched<T>> {
    pub const SAME: Option<SameFn<Watched<T>>> = Some(|a, b| a.value == b.value);
}

impl<W, T> Probe<W, Watched<T>> {
    pub const ASSIGN: Option<AssignFn<Watched<T>>> = Some(|watched, new| **watched = new.value);
    pub const TICK: Option<TickFn<Watched<T>>> = Some(|watched| &mut watched.changed);
}

impl<T: MapEntities> MapEntities for Watched<T> {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        T::map_entities(self, map);
    }
}

/// A tuple: the value, and the tick of its last change.
#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for Watched<T> {
    fn serialize<To: serde::Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        (&self.value, self.changed).serialize(to)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for Watched<T> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (value, changed) = serde::Deserialize::deserialize(from)?;
        Ok(Self { changed, ..Self::new(value) })
    }
}

/// Reads the resource [`Watched<T>`], and tells whether it has changed.
///
/// It needs a cursor, and otherwise conflicts only as a [`Res`](crate::Res) does.
///
/// ```
/// # use ecs::prelude::*;
/// # use ecs::{Watch, Watched};
/// # #[derive(Default)] struct Volume(u8);
/// world! { struct Game { resources { Watched<Volume> } } }
///
/// fn is_new(volume: Watch<Volume>) -> bool { volume.is_changed() }
///
/// let mut world = Game::new();
/// assert!(world.run_as("mixer", is_new));
/// assert!(!world.run_as("mixer", is_new));
/// ```
pub struct Watch<'w, T> {
    value: &'w T,
    changed: bool,
}

impl<T> Watch<'_, T> {
    /// Whether the resource has been written since the system last ran. On its first run it has.
    #[must_use]
    pub fn is_changed(&self) -> bool {
        self.changed
    }
}

impl<T> Deref for Watch<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Watch<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: 'static> SystemParam for Watch<'_, T> {
    type Item<'w> = Watch<'w, T>;
    type Parts = WatchResource<Watched<T>, Watch<'static, T>>;

    fn reborrow(&mut self) -> Watch<'_, T> {
        Watch { ..*self }
    }

    fn assemble<'w>(
        (watched, [lent, since, now]): <Self::Parts as Part>::Borrowed<'w>,
    ) -> Watch<'w, T> {
        if let Some(since) = as_viewer(since) {
            return Watch {
                value: &watched.value,
                changed: watched.viewed.get_or_set(now) > since,
            };
        }
        // A value from another world, or from before a rollback, may have a tick that is ahead of this clock.
        let changed = watched.changed.map_or(lent, |changed| changed.min(lent));
        Watch { value: &watched.value, changed: changed > since }
    }
}

impl<T> Container<T> for Watched<T> {}

impl<T: Cells> Cells for Watched<T> {
    const PROOF: Proof = T::PROOF;
}
