//! What is done with the components of a bundle, one by one.

use super::builder::EntityBuilder;
use super::columns::{Columns, Tally, constant_shapes};
use crate::access::Access;
use crate::access::types::{Use, Uses, Writes};
use crate::entity::{Allocator, BundleShapes, Slot};
use crate::queue::Origin;
use crate::raw::{
    Batched, Has, HasComponent, One, Recorder, Schema, WorldState, rival_has_hooks, set_of,
};
use crate::schema::Component;
use core::mem;

/// Components of the world `W`: none, [`One`], an option of parts, or a pair of parts.
pub trait BundleParts<W: Schema>: Batched<W> {
    type Uses: Uses;
    /// The values that an insert or a removal has pushed out.
    type Replaced: Default;
    /// Says which of the components a value has.
    type Given: Columns + Copy;

    /// All the components that a value may have.
    const COLUMNS: &'static Access = <Self::Uses as Uses>::ACCESS;
    const SHAPES: BundleShapes = constant_shapes::<W>(Self::COLUMNS);
    /// Whether any has hooks or requirements, or displaces a component that has hooks.
    const HAS_LIFECYCLE: bool;
    /// How many are in exclusive sets. Of two or more, one may displace another.
    const MEMBERS: usize;
    /// Whether any has a say in the shapes. A transient component has none, but by what it requires.
    const SHAPED: bool;
    /// Whether any such may be absent.
    const OPTIONAL: bool;

    fn given(&self) -> Self::Given;
    fn insert(self, state: &mut WorldState<W>, slot: Slot) -> Self::Replaced;
    /// Inserts into a slot that has no components. None may displace another.
    fn spawn(self, state: &mut WorldState<W>, slot: Slot);
    /// Inserts, or if `NEW` spawns, those that no later part and none of `later` displaces. The others
    /// never enter their columns, and count as replaced.
    fn put_winners<const NEW: bool>(
        self,
        state: &mut WorldState<W>,
        slot: Slot,
        later: &dyn Columns,
    ) -> Self::Replaced;
    fn enqueue(self, recorder: &mut Recorder<'_, W>, origin: Origin);
    fn dequeue(state: &mut WorldState<W>, origin: Origin) -> Self;
    fn add_to(self, builder: &mut EntityBuilder<'_, W>);
    /// Tells the builder of each component that it is not given.
    fn skip(builder: &mut EntityBuilder<'_, W>);

    /// What [`take`](Self::take) would give, or `None` if the slot lacks a component that it needs.
    fn held(state: &WorldState<W>, slot: Slot) -> Option<Self::Given>;
    fn take(state: &mut WorldState<W>, slot: Slot, held: Self::Given) -> Self;
    /// Removes whichever of the components the slot has.
    fn remove(state: &mut WorldState<W>, slot: Slot) -> Self::Replaced;

    /// Reserves a slot among the entities that have the components of this value.
    #[inline(always)]
    fn reserve_slot(&self, allocator: &mut Allocator) -> Slot {
        if const { Self::OPTIONAL } {
            let given = self.given();
            allocator.take_chosen(Tally::of::<W>(&given).shapes::<W>(&given))
        } else {
            allocator.take(Self::SHAPES)
        }
    }
}

impl<W: Schema> BundleParts<W> for () {
    type Uses = ();
    type Replaced = ();
    type Given = ();
    const HAS_LIFECYCLE: bool = false;
    const MEMBERS: usize = 0;
    const SHAPED: bool = false;
    const OPTIONAL: bool = false;

    fn given(&self) {}
    fn insert(self, _: &mut WorldState<W>, _: Slot) {}
    fn spawn(self, _: &mut WorldState<W>, _: Slot) {}
    fn put_winners<const NEW: bool>(self, _: &mut WorldState<W>, _: Slot, _: &dyn Columns) {}
    fn enqueue(self, _: &mut Recorder<'_, W>, _: Origin) {}
    fn dequeue(_: &mut WorldState<W>, _: Origin) {}
    fn add_to(self, _: &mut EntityBuilder<'_, W>) {}
    fn skip(_: &mut EntityBuilder<'_, W>) {}
    fn take(_: &mut WorldState<W>, _: Slot, (): ()) {}
    fn remove(_: &mut WorldState<W>, _: Slot) {}

    fn held(_: &WorldState<W>, _: Slot) -> Option<()> {
        Some(())
    }
}

impl<W: HasComponent<T>, T: Component> BundleParts<W> for One<T> {
    type Uses = Use<W::Number, Writes, Has<W, T>, T>;
    type Replaced = Option<T>;
    type Given = usize;
    const HAS_LIFECYCLE: bool =
        W::ENTRIES[W::INDEX].behaviour.has_lifecycle() || rival_has_hooks::<W>(W::INDEX);
    const MEMBERS: usize = !set_of::<W>(W::INDEX).is_empty() as usize;
    const SHAPED: bool =
        !W::ENTRIES[W::INDEX].transient || !W::ENTRIES[W::INDEX].behaviour.requirements.is_empty();
    const OPTIONAL: bool = false;

    #[inline(always)]
    fn given(&self) -> usize {
        W::INDEX
    }

    #[inline(always)]
    fn insert(self, state: &mut WorldState<W>, slot: Slot) -> Option<T> {
        state.column_mut().insert(slot, self.0)
    }

    #[inline(always)]
    fn spawn(self, state: &mut WorldState<W>, slot: Slot) {
        // No value is replaced, and to forget it spares the code that would drop one.
        mem::forget(state.column_mut().journaled(false).insert(slot, self.0));
    }

    #[inline]
    fn put_winners<const NEW: bool>(
        self,
        state: &mut WorldState<W>,
        slot: Slot,
        later: &dyn Columns,
    ) -> Self::Replaced {
        let mut is_displaced = false;
        later.for_each(&mut |other| is_displaced |= set_of::<W>(W::INDEX).contains(&other));
        if is_displaced {
            Some(self.0)
        } else {
            state.column_mut().journaled(!NEW).insert(slot, self.0)
        }
    }

    #[inline]
    fn enqueue(self, recorder: &mut Recorder<'_, W>, origin: Origin) {
        recorder.pending.of().push(origin, self.0);
    }

    #[inline]
    fn dequeue(state: &mut WorldState<W>, origin: Origin) -> Self {
        One(state.store.pending().pop(origin))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_to(self, builder: &mut EntityBuilder<'_, W>) {
        builder.add(self.0);
    }

    #[inline(always)]
    fn skip(builder: &mut EntityBuilder<'_, W>) {
        builder.skip::<T>();
    }

    #[inline]
    fn held(state: &WorldState<W>, slot: Slot) -> Option<usize> {
        if state.store.directory(W::INDEX).contains(slot) { Some(W::INDEX) } else { None }
    }

    #[inline]
    fn take(state: &mut WorldState<W>, slot: Slot, _: usize) -> Self {
        One(Self::remove(state, slot).expect("no hook can remove a component at once"))
    }

    #[inline]
    fn remove(state: &mut WorldState<W>, slot: Slot) -> Option<T> {
        state.column_mut().remove(slot)
    }
}

impl<W: Schema, P: BundleParts<W>> BundleParts<W> for Option<P> {
    type Uses = <P::Uses as Uses>::Optional;
    type Replaced = P::Replaced;
    type Given = Option<P::Given>;
    const HAS_LIFECYCLE: bool = P::HAS_LIFECYCLE;
    const MEMBERS: usize = P::MEMBERS;
    const SHAPED: bool = P::SHAPED;
    const OPTIONAL: bool = P::SHAPED;

    #[inline(always)]
    fn given(&self) -> Self::Given {
        self.as_ref().map(P::given)
    }

    #[inline(always)]
    fn insert(self, state: &mut WorldState<W>, slot: Slot) -> P::Replaced {
        match self {
            Some(parts) => parts.insert(state, slot),
            None => Default::default(),
        }
    }

    #[inline(always)]
    fn spawn(self, state: &mut WorldState<W>, slot: Slot) {
        if let Some(parts) = self {
            parts.spawn(state, slot);
        }
    }

    #[inline]
    fn put_winners<const NEW: bool>(
        self,
        state: &mut WorldState<W>,
        slot: Slot,
        later: &dyn Columns,
    ) -> Self::Replaced {
        match self {
            Some(parts) => parts.put_winners::<NEW>(state, slot, later),
            None => Default::default(),
        }
    }

    #[inline]
    fn enqueue(self, recorder: &mut Recorder<'_, W>, origin: Origin) {
        recorder.queue.options.push(origin, self.is_some());
        if let Some(parts) = self {
            parts.enqueue(recorder, origin);
        }
    }

    #[inline]
    fn dequeue(state: &mut WorldState<W>, origin: Origin) -> Self {
        if state.queue.options.pop(origin) { Some(P::dequeue(state, origin)) } else { None }
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_to(self, builder: &mut EntityBuilder<'_, W>) {
        match self {
            Some(parts) => parts.add_to(builder),
            None => P::skip(builder),
        }
    }

    #[inline(always)]
    fn skip(builder: &mut EntityBuilder<'_, W>) {
        P::skip(builder);
    }

    #[inline]
    fn held(state: &WorldState<W>, slot: Slot) -> Option<Self::Given> {
        Some(P::held(state, slot))
    }

    #[inline]
    fn take(state: &mut WorldState<W>, slot: Slot, held: Self::Given) -> Self {
        Some(P::take(state, slot, held?))
    }

    #[inline]
    fn remove(state: &mut WorldState<W>, slot: Slot) -> P::Replaced {
        P::remove(state, slot)
    }
}

impl<W: Schema, A: BundleParts<W>, B: BundleParts<W>> BundleParts<W> for (A, B) {
    type Uses = (A::Uses, B::Uses);
    type Replaced = (A::Replaced, B::Replaced);
    type Given = (A::Given, B::Given);
    const HAS_LIFECYCLE: bool = A::HAS_LIFECYCLE || B::HAS_LIFECYCLE;
    const MEMBERS: usize = A::MEMBERS + B::MEMBERS;
    const SHAPED: bool = A::SHAPED || B::SHAPED;
    const OPTIONAL: bool = A::OPTIONAL || B::OPTIONAL;

    #[inline(always)]
    fn given(&self) -> Self::Given {
        (self.0.given(), self.1.given())
    }

    #[inline(always)]
    fn insert(self, state: &mut WorldState<W>, slot: Slot) -> Self::Replaced {
        if const { A::MEMBERS != 0 && B::MEMBERS != 0 } {
            self.put_winners::<false>(state, slot, &())
        } else {
            (self.0.insert(state, slot), self.1.insert(state, slot))
        }
    }

    #[inline(always)]
    fn spawn(self, state: &mut WorldState<W>, slot: Slot) {
        self.0.spawn(state, slot);
        self.1.spawn(state, slot);
    }

    #[inline]
    fn put_winners<const NEW: bool>(
        self,
        state: &mut WorldState<W>,
        slot: Slot,
        later: &dyn Columns,
    ) -> Self::Replaced {
        let first = self.0.put_winners::<NEW>(state, slot, &(self.1.given(), later));
        (first, self.1.put_winners::<NEW>(state, slot, later))
    }

    #[inline]
    fn enqueue(self, recorder: &mut Recorder<'_, W>, origin: Origin) {
        self.0.enqueue(recorder, origin);
        self.1.enqueue(recorder, origin);
    }

    #[inline]
    fn dequeue(state: &mut WorldState<W>, origin: Origin) -> Self {
        (A::dequeue(state, origin), B::dequeue(state, origin))
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_to(self, builder: &mut EntityBuilder<'_, W>) {
        self.0.add_to(builder);
        self.1.add_to(builder);
    }

    #[inline(always)]
    fn skip(builder: &mut EntityBuilder<'_, W>) {
        A::skip(builder);
        B::skip(builder);
    }

    #[inline]
    fn held(state: &WorldState<W>, slot: Slot) -> Option<Self::Given> {
        Some((A::held(state, slot)?, B::held(state, slot)?))
    }

    #[inline]
    fn take(state: &mut WorldState<W>, slot: Slot, held: Self::Given) -> Self {
        (A::take(state, slot, held.0), B::take(state, slot, held.1))
    }

    #[inline]
    fn remove(state: &mut WorldState<W>, slot: Slot) -> Self::Replaced {
        (A::remove(state, slot), B::remove(state, slot))
    }
}
