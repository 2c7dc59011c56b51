//! Sets of components that are inserted together.
//!
//! [`Bundle`] is safe: all it does is take a value apart into [`Parts`], which are single
//! components nested in pairs. The work is done on those.
#![allow(unsafe_code)]

use super::queue::{Origin, Recorder};
use super::{EntryInfo, EntryKind, HasComponent, Schema, State, Store};
use crate::access::Access;
use crate::access::errors::Distinct;
use crate::access::types::{Any, Use, Uses, Writes};
use crate::entity::Shape;
use crate::storage::{Component, Insertion, Values};

/// Components that are inserted together: one component, a tuple of up to 16 bundles, or a struct
/// of bundles that derives `Bundle`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Position(f32, f32);
/// #[derive(Component)] struct Health(f32);
/// #[derive(Component)] struct Player;
/// #[derive(Bundle)] struct Ship { at: Position, hull: Health }
///
/// world! { struct Game { components { Position, Health, Player } } }
///
/// let mut world = Game::new();
/// let ship = world.spawn((Ship { at: Position(0.0, 0.0), hull: Health(1.0) }, Player));
/// assert!(world.has::<Health>(ship));
/// ```
///
/// `#[bundle(crate = path)]` says where to find this crate, if it is not `::ecs`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or a bundle",
    label = "cannot be given to an entity",
    note = "add `#[derive(Component)]` to the type, or to the member of the tuple, that lacks it",
    note = "a struct of components needs `#[derive(Bundle)]`"
)]
pub trait Bundle: Sized {
    #[doc(hidden)]
    type Parts;
    #[doc(hidden)]
    fn into_parts(self) -> Self::Parts;
}

/// A component, as a part.
pub struct One<T>(T);

#[diagnostic::do_not_recommend]
impl<T: Component> Bundle for T {
    type Parts = One<T>;

    #[inline(always)]
    fn into_parts(self) -> One<T> {
        One(self)
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: Bundle),*> Bundle for ($($T,)*) {
            type Parts = pairs!($(($T::Parts))*);

            #[inline(always)]
            fn into_parts(self) -> Self::Parts {
                let ($($t,)*) = self;
                pairs!($(($t.into_parts()))*)
            }
        }
    };
}

for_each_tuple!(tuple);

/// `Bundle` again, for the derive, which names the parts in a `where` clause: an associated type
/// of a public struct may not mention the private types of its fields. `FIELD` keeps the clauses
/// for two fields of one type apart.
#[doc(hidden)]
pub trait LowerBundle<B, const FIELD: usize> {
    type Parts;
    fn lower(bundle: B) -> Self::Parts;
}

impl<B: Bundle, const FIELD: usize> LowerBundle<B, FIELD> for () {
    type Parts = B::Parts;

    #[inline(always)]
    fn lower(bundle: B) -> B::Parts {
        bundle.into_parts()
    }
}

/// A world that declares every component of the bundle `B`, which holds none twice. Code that is
/// generic over the world uses it as a bound.
///
/// # Safety
/// It is implemented wherever it holds, and must not be implemented by hand.
pub unsafe trait Accepts<B>: Schema {
    #[doc(hidden)]
    type Parts: Parts<Self>;
    #[doc(hidden)]
    fn parts(bundle: B) -> Self::Parts;
}

// SAFETY: this is the one implementation.
unsafe impl<W: Schema, B: Bundle<Parts: Parts<W>>> Accepts<B> for W
where
    <<B::Parts as Parts<W>>::Uses as Uses>::Within: Distinct<W, B>,
{
    type Parts = B::Parts;

    #[inline(always)]
    fn parts(bundle: B) -> B::Parts {
        bundle.into_parts()
    }
}

/// What a set of components has in common.
#[derive(Clone, Copy)]
pub struct Profile {
    sum: u32,
    /// Whether any has hooks or requirements.
    pub active: bool,
    /// Whether all are dense and untracked.
    pub plain: bool,
}

impl Profile {
    const fn of<W: Schema>(columns: &Access) -> Self {
        match *columns {
            Access::Both(a, b) => {
                let (a, b) = (Self::of::<W>(a), Self::of::<W>(b));
                let sum = a.sum.wrapping_add(b.sum);
                Self { sum, active: a.active || b.active, plain: a.plain && b.plain }
            }
            Access::Use(column, ..) => {
                let info: &EntryInfo<W> = &W::ENTRIES[column];
                let plain = !info.tracked && !matches!(info.kind, EntryKind::Sparse);
                Self { sum: Shape::part(info.name), active: info.behaviour.is_active(), plain }
            }
            _ => Self { sum: 0, active: false, plain: true },
        }
    }
}

/// Components of the world `W`: none, [`One`], or a pair of parts.
pub trait Parts<W: Schema>: Sized {
    type Uses: Uses;
    /// The values that an insert has pushed out.
    type Replaced;
    /// Points to the page of each component in one block.
    type Pages: Copy;

    const COLUMNS: &'static Access = <Self::Uses as Uses>::ACCESS;
    const PROFILE: Profile = {
        assert!(Access::Claim(Self::COLUMNS, &Access::None).is_sound(), "a component is repeated");
        Profile::of::<W>(Self::COLUMNS)
    };
    const SHAPE: Shape = Shape::new(Self::PROFILE.sum);

    fn insert(self, state: &mut State<W>, slot: usize) -> Self::Replaced;
    /// Inserts into a slot that has no components.
    fn insert_new(self, state: &mut State<W>, slot: usize);
    fn enqueue(self, recorder: &mut Recorder<'_, W>);
    fn dequeue(store: &mut Store<W>, origin: Origin) -> Self;
    fn pages(store: &Store<W>, block: usize) -> Self::Pages;

    /// # Safety
    /// The parts are plain, each has a page in the block of `pages`, and the world has been
    /// borrowed mutably and left unchanged since it gave them. `lane` is below 64.
    unsafe fn write(self, pages: Self::Pages, lane: usize);

    /// # Safety
    /// [`write`](Self::write) has initialised each lane in `mask`.
    unsafe fn adopt(store: &mut Store<W>, block: usize, mask: u64);
}

impl<W: Schema> Parts<W> for () {
    type Uses = ();
    type Replaced = ();
    type Pages = ();

    fn insert(self, _: &mut State<W>, _: usize) {}
    fn insert_new(self, _: &mut State<W>, _: usize) {}
    fn enqueue(self, _: &mut Recorder<'_, W>) {}
    fn dequeue(_: &mut Store<W>, _: Origin) {}
    fn pages(_: &Store<W>, _: usize) {}
    unsafe fn write(self, (): (), _: usize) {}
    unsafe fn adopt(_: &mut Store<W>, _: usize, _: u64) {}
}

impl<W: HasComponent<T>, T: Component> Parts<W> for One<T> {
    type Uses = Use<W::Number, Writes, Any, T>;
    type Replaced = Option<T>;
    type Pages = Values<T>;

    #[inline(always)]
    fn insert(self, state: &mut State<W>, slot: usize) -> Option<T> {
        let at = Insertion { slots: &state.slots, column: W::INDEX, now: state.clock };
        state.store.column_mut().insert(slot, self.0, at)
    }

    #[inline(always)]
    fn insert_new(self, state: &mut State<W>, slot: usize) {
        let at = Insertion { slots: &state.slots, column: W::INDEX, now: state.clock };
        state.store.column_mut().insert_new(slot, self.0, at);
    }

    #[inline]
    fn enqueue(self, recorder: &mut Recorder<'_, W>) {
        recorder.push(self.0);
    }

    #[inline]
    fn dequeue(store: &mut Store<W>, origin: Origin) -> Self {
        let pending = store.component_mut::<T>().pending.as_mut();
        One(pending.and_then(|queues| queues[origin as usize].pop_front()).expect("a queued value"))
    }

    #[inline(always)]
    fn pages(store: &Store<W>, block: usize) -> Values<T> {
        let column = store.column();
        column.values(column.presence().row(block).start)
    }

    #[inline(always)]
    unsafe fn write(self, pages: Values<T>, lane: usize) {
        // SAFETY: by the caller's word, this is a lane of a dense page that nothing else borrows.
        unsafe { pages.lane(lane).write(self.0) }
    }

    #[inline(always)]
    unsafe fn adopt(store: &mut Store<W>, block: usize, mask: u64) {
        // SAFETY: `write` requires that the column is plain, and has initialised the lanes.
        unsafe { store.column_mut::<T>().adopt(block, mask) }
    }
}

impl<W: Schema, A: Parts<W>, B: Parts<W>> Parts<W> for (A, B) {
    type Uses = (A::Uses, B::Uses);
    type Replaced = (A::Replaced, B::Replaced);
    type Pages = (A::Pages, B::Pages);

    #[inline(always)]
    fn insert(self, state: &mut State<W>, slot: usize) -> Self::Replaced {
        (self.0.insert(state, slot), self.1.insert(state, slot))
    }

    #[inline(always)]
    fn insert_new(self, state: &mut State<W>, slot: usize) {
        self.0.insert_new(state, slot);
        self.1.insert_new(state, slot);
    }

    #[inline]
    fn enqueue(self, recorder: &mut Recorder<'_, W>) {
        self.0.enqueue(recorder);
        self.1.enqueue(recorder);
    }

    #[inline]
    fn dequeue(store: &mut Store<W>, origin: Origin) -> Self {
        (A::dequeue(store, origin), B::dequeue(store, origin))
    }

    #[inline(always)]
    fn pages(store: &Store<W>, block: usize) -> Self::Pages {
        (A::pages(store, block), B::pages(store, block))
    }

    #[inline(always)]
    unsafe fn write(self, pages: Self::Pages, lane: usize) {
        // SAFETY: what holds of the pair holds of each half.
        unsafe {
            self.0.write(pages.0, lane);
            self.1.write(pages.1, lane);
        }
    }

    #[inline(always)]
    unsafe fn adopt(store: &mut Store<W>, block: usize, mask: u64) {
        // SAFETY: what holds of the pair holds of each half.
        unsafe {
            A::adopt(store, block, mask);
            B::adopt(store, block, mask);
        }
    }
}
