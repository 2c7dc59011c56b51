//! Sets of components that are inserted together.
//!
//! A [`Bundle`] only takes a value apart into [`BundleParts`], which are single components nested
//! in pairs. The work is done on those.

use crate::access::Access;
use crate::access::errors::Distinct;
use crate::access::types::{Any, Use, Uses, Writes};
use crate::component::Component;
use crate::entity::{Shape, Slot};
use crate::queue::Origin;
use crate::raw::{Batched, HasComponent, One, PendingValues, Schema, State, Store};
use alloc::vec::Vec;
use core::mem;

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

/// Components of the world `W`: none, [`One`], or a pair of parts.
pub trait BundleParts<W: Schema>: Batched<W> {
    type Uses: Uses;
    /// The values that an insert has pushed out.
    type Replaced;

    const COLUMNS: &'static Access = <Self::Uses as Uses>::ACCESS;
    /// Whether any has hooks or requirements.
    const HAS_LIFECYCLE: bool;
    /// The sum of what each adds to a [`Shape`].
    const SHAPE_PARTS: u32;
    const SHAPE: Shape = Shape::new(Self::SHAPE_PARTS);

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
    const SHAPE_PARTS: u32 = 0;

    fn insert(self, _: &mut State<W>, _: Slot) {}
    fn spawn(self, _: &mut State<W>, _: Slot) {}
    fn enqueue(self, _: &mut PendingValues<'_, W>, _: Origin) {}
    fn dequeue(_: &mut Store<W>, _: Origin) {}
}

impl<W: HasComponent<T>, T: Component> BundleParts<W> for One<T> {
    type Uses = Use<W::Number, Writes, Any, T>;
    type Replaced = Option<T>;
    const HAS_LIFECYCLE: bool = W::ENTRIES[W::INDEX].behaviour.has_lifecycle();
    const SHAPE_PARTS: u32 = Shape::part(W::ENTRIES[W::INDEX].name);

    #[inline(always)]
    fn insert(self, state: &mut State<W>, slot: Slot) -> Option<T> {
        state.column_mut().insert(slot, self.0)
    }

    #[inline(always)]
    fn spawn(self, state: &mut State<W>, slot: Slot) {
        // No value is replaced, and to forget it spares the code that would drop one.
        mem::forget(state.column_mut().insert(slot, self.0));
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
    const SHAPE_PARTS: u32 = A::SHAPE_PARTS.wrapping_add(B::SHAPE_PARTS);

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
