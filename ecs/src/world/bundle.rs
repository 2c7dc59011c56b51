//! Sets of components that are inserted together.
//!
//! A [`Bundle`] only takes a value apart into [`BundleParts`], which are single components nested
//! in pairs. The work is done on those.

use crate::access::Access;
use crate::access::errors::Distinct;
use crate::access::types::{Any, Use, Uses, Writes};
use crate::bits::{BLOCK, bit};
use crate::component::Component;
use crate::entity::{BundleShapes, Shape, Slot};
use crate::queue::Origin;
use crate::raw::{Batched, HasComponent, One, PendingValues, Schema, State, Store};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem;

/// Components that are inserted together: one component, a tuple of up to 16 bundles, or a struct
/// of bundles that derives `Bundle`. A `PhantomData` is an empty bundle.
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
    note = "add `#[derive(Component)]` to each type of your crate that lacks it, and wrap a type of another crate in a struct that has it",
    note = "a tuple holds up to 16 members, so nest a longer one: `((A, B, ..), (Q, R))`",
    note = "a struct of components needs `#[derive(Bundle)]`"
)]
pub trait Bundle: Sized {
    #[doc(hidden)]
    type Parts;
    #[doc(hidden)]
    fn into_parts(self) -> Self::Parts;
}

#[diagnostic::do_not_recommend]
impl<T: Component> Bundle for T {
    type Parts = One<T>;

    #[inline(always)]
    fn into_parts(self) -> One<T> {
        One(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Bundle for PhantomData<T> {
    type Parts = ();

    #[inline(always)]
    fn into_parts(self) {}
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
/// It is implemented wherever it holds, and is not to be implemented by hand.
pub trait Accepts<B>: Schema {
    #[doc(hidden)]
    type Parts: BundleParts<Self>;
    #[doc(hidden)]
    fn parts(bundle: B) -> Self::Parts;
}

impl<W: Schema, B: Bundle<Parts: BundleParts<W>>> Accepts<B> for W
where
    <<B::Parts as BundleParts<W>>::Uses as Uses>::Within: Distinct<W, B>,
{
    type Parts = B::Parts;

    #[inline(always)]
    fn parts(bundle: B) -> B::Parts {
        bundle.into_parts()
    }
}

/// The numbers of some components, in order: those of a type of bundle, or a list that is made at
/// run time.
pub trait Columns {
    fn for_each(&self, visit: &mut dyn FnMut(usize));
}

impl Columns for Access {
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        self.for_each_entry(visit);
    }
}

impl Columns for Vec<usize> {
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        self.iter().copied().for_each(visit);
    }
}

const fn shapes<W: Schema>(columns: &Access) -> BundleShapes {
    /// The sums of the parts of the components in `columns`: of all of them, and of those by which
    /// compaction groups entities, with what they require.
    const fn sums<W: Schema>(columns: &Access, counted: &mut Counted) -> (u32, u32) {
        match *columns {
            Access::Both(a, b) => {
                let (a, b) = (sums::<W>(a, counted), sums::<W>(b, counted));
                (a.0.wrapping_add(b.0), a.1.wrapping_add(b.1))
            }
            Access::Use(column, ..) => {
                (W::ENTRIES[column].shape_part, settled::<W>(column, counted))
            }
            _ => (0, 0),
        }
    }

    const fn settled<W: Schema>(column: usize, counted: &mut Counted) -> u32 {
        if counted[column / BLOCK] & bit(column) != 0 {
            return 0;
        }
        counted[column / BLOCK] |= bit(column);
        let info = &W::ENTRIES[column];
        let mut sum = if info.groups_entities() { info.shape_part } else { 0 };
        let mut required = info.behaviour.requirements;
        while let [first, rest @ ..] = required {
            (sum, required) = (sum.wrapping_add(settled::<W>(first.column, counted)), rest);
        }
        sum
    }

    /// A bit for each entry that a world can have.
    type Counted = [u64; BLOCK];

    let (given, settled) = sums::<W>(columns, &mut [0; BLOCK]);
    BundleShapes { given: Shape::new(given), settled: Shape::new(settled) }
}

/// Components of the world `W`: none, [`One`], or a pair of parts.
pub trait BundleParts<W: Schema>: Batched<W> {
    type Uses: Uses;
    /// The values that an insert has pushed out.
    type Replaced;

    const COLUMNS: &'static Access = <Self::Uses as Uses>::ACCESS;
    /// Whether any has hooks or requirements.
    const HAS_LIFECYCLE: bool;
    const SHAPES: BundleShapes = shapes::<W>(Self::COLUMNS);

    fn insert(self, state: &mut State<W>, slot: Slot) -> Self::Replaced;
    /// Inserts into a slot that has no components.
    fn spawn(self, state: &mut State<W>, slot: Slot);
    fn enqueue(self, pending: &mut PendingValues<'_, W>, origin: Origin);
    fn dequeue(store: &mut Store<W>, origin: Origin) -> Self;
}

impl<W: Schema> BundleParts<W> for () {
    type Uses = ();
    type Replaced = ();
    const HAS_LIFECYCLE: bool = false;

    fn insert(self, _: &mut State<W>, _: Slot) {}
    fn spawn(self, _: &mut State<W>, _: Slot) {}
    fn enqueue(self, _: &mut PendingValues<'_, W>, _: Origin) {}
    fn dequeue(_: &mut Store<W>, _: Origin) {}
}

impl<W: HasComponent<T>, T: Component> BundleParts<W> for One<T> {
    type Uses = Use<W::Number, Writes, Any, T>;
    type Replaced = Option<T>;
    const HAS_LIFECYCLE: bool = W::ENTRIES[W::INDEX].behaviour.has_lifecycle();

    #[inline(always)]
    fn insert(self, state: &mut State<W>, slot: Slot) -> Option<T> {
        state.column_mut().insert(slot, self.0)
    }

    #[inline(always)]
    fn spawn(self, state: &mut State<W>, slot: Slot) {
        // No value is replaced, and to forget it spares the code that would drop one.
        mem::forget(state.column_mut().journaled(false).insert(slot, self.0));
    }

    #[inline]
    fn enqueue(self, pending: &mut PendingValues<'_, W>, origin: Origin) {
        pending.of().push(origin, self.0);
    }

    #[inline]
    fn dequeue(store: &mut Store<W>, origin: Origin) -> Self {
        One(store.pending().pop(origin))
    }
}

impl<W: Schema, A: BundleParts<W>, B: BundleParts<W>> BundleParts<W> for (A, B) {
    type Uses = (A::Uses, B::Uses);
    type Replaced = (A::Replaced, B::Replaced);
    const HAS_LIFECYCLE: bool = A::HAS_LIFECYCLE || B::HAS_LIFECYCLE;

    #[inline(always)]
    fn insert(self, state: &mut State<W>, slot: Slot) -> Self::Replaced {
        (self.0.insert(state, slot), self.1.insert(state, slot))
    }

    #[inline(always)]
    fn spawn(self, state: &mut State<W>, slot: Slot) {
        self.0.spawn(state, slot);
        self.1.spawn(state, slot);
    }

    #[inline]
    fn enqueue(self, pending: &mut PendingValues<'_, W>, origin: Origin) {
        self.0.enqueue(pending, origin);
        self.1.enqueue(pending, origin);
    }

    #[inline]
    fn dequeue(store: &mut Store<W>, origin: Origin) -> Self {
        (A::dequeue(store, origin), B::dequeue(store, origin))
    }
}
