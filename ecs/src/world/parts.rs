//! What is done with the components of a bundle, one by one.

use super::Row;
use super::shape::{Tally, constant_shape};
use crate::access::Access;
use crate::access::types::{Present, Use, Uses, Writes};
use crate::entity::Slot;
use crate::layout::{Allocator, Shape};
use crate::raw::{
    Cargo, Declared, Extra, HasComponent, One, Parts, Schema, WorldState, rival_has_hooks,
    rival_needs_drop, set_of,
};
use crate::schema::Component;

/// What the types of some components mean for their spawn or insert.
#[derive(Clone, Copy)]
pub struct Needs {
    /// Whether any has hooks or requirements, or displaces a component that has hooks.
    pub lifecycle: bool,
    /// Whether any displaces a component that has a destructor.
    pub drops_rival: bool,
    /// Whether any requires another.
    requires: bool,
    /// How many are in exclusive sets.
    members: usize,
    /// Whether any is a [`Row`] already.
    boxed: bool,
    /// Whether any has a say in the shape.
    shaped: bool,
    /// Whether any such may be absent, so that the shape is known only at run time.
    pub optional: bool,
    /// Whether any that is always there is not transient.
    lasting: bool,
}

impl Needs {
    const NOTHING: Self = Self {
        lifecycle: false,
        drops_rival: false,
        requires: false,
        members: 0,
        boxed: false,
        shaped: false,
        optional: false,
        lasting: false,
    };

    /// Those of a link or of children, which are dealt with after the components, as hooks are.
    const EXTRA: Self = Self { lifecycle: true, ..Self::NOTHING };
    pub(super) const BOXED: Self =
        Self { boxed: true, optional: true, shaped: true, ..Self::EXTRA };

    const fn of<W: Schema>(column: usize) -> Self {
        let info = &W::ENTRIES[column];
        let requires = !info.behaviour.requirements.is_empty();
        Self {
            lifecycle: info.behaviour.has_lifecycle() || rival_has_hooks::<W>(column, true),
            drops_rival: rival_needs_drop::<W>(column),
            requires,
            members: !set_of::<W>(column).is_empty() as usize,
            boxed: false,
            shaped: requires || info.shape_part.is_some(),
            optional: false,
            lasting: !info.transient,
        }
    }

    const fn and(self, other: Self) -> Self {
        Self {
            lifecycle: self.lifecycle | other.lifecycle,
            drops_rival: self.drops_rival | other.drops_rival,
            requires: self.requires | other.requires,
            members: self.members + other.members,
            boxed: self.boxed | other.boxed,
            shaped: self.shaped | other.shaped,
            optional: self.optional | other.optional,
            lasting: self.lasting | other.lasting,
        }
    }

    /// Whether the values decide which components count, in ways that only a [`Row`] works out: one may
    /// displace another, or what an optional one requires may be there already.
    pub const fn is_row(self) -> bool {
        self.boxed || self.members >= 2 || (self.optional && self.requires)
    }
}

/// Components of the world `W`: none, [`One`], an [`Extra`], an option of parts, or a pair of parts.
#[diagnostic::on_unimplemented(
    message = "this bundle is not known to suit the world `{W}`",
    label = "its type does not say so",
    note = "return `impl BundleFor<{W}>` in place of `impl Bundle`, or add the bound `B: BundleFor<{W}>` for a generic one"
)]
pub trait BundleParts<W: Schema>: Parts<W> {
    type Uses: Uses;
    /// The values that an insert or a removal has pushed out.
    type Replaced: Default;

    /// All the components that a value may have.
    const COLUMNS: &'static Access = <Self::Uses as Uses>::ACCESS;
    const SHAPE: Shape = constant_shape::<W>(Self::COLUMNS);
    const NEEDS: Needs;

    /// Whether to insert or remove these is a point at which the order of iteration may change. A part that may be
    /// transient or absent has no say in that, so a peer that adds one to a bundle stays in sync.
    const REORDERS: bool = Self::NEEDS.lasting;

    /// Calls `visit` with the number of each component that this value has.
    fn for_each_column(&self, visit: &mut impl FnMut(usize));
    /// Stores each component, as a part of the slot's spawn if `spawning`. No hook runs.
    fn insert(self, state: &mut WorldState<W>, slot: Slot, spawning: bool) -> Self::Replaced;
    fn add_to(self, row: &mut Row<W>);

    /// Whether the slot has all that [`take`](Self::take) needs.
    fn is_held(state: &WorldState<W>, slot: Slot) -> bool;
    /// Calls `visit` with the number of each component that `take` would then remove.
    fn for_each_held(state: &WorldState<W>, slot: Slot, visit: &mut dyn FnMut(usize));
    fn take(state: &mut WorldState<W>, slot: Slot) -> Self;
    /// Removes whichever of the components the slot has.
    fn remove(state: &mut WorldState<W>, slot: Slot) -> Self::Replaced;

    /// The shape of an entity that has the components of this value, which needs no [`Row`].
    #[inline(always)]
    fn shape(&self) -> Shape {
        if const { !Self::NEEDS.optional } {
            return Self::SHAPE;
        }
        let mut tally = Tally::default();
        self.for_each_column(&mut |column| tally.add::<W>(column));
        tally.shape()
    }

    /// Reserves a slot among the entities of that shape.
    #[inline(always)]
    fn reserve_slot(&self, allocator: &mut Allocator) -> Slot {
        if const { Self::NEEDS.optional } {
            allocator.take_chosen(self.shape())
        } else {
            allocator.take(Self::SHAPE)
        }
    }
}

impl<W: Schema> BundleParts<W> for () {
    type Uses = ();
    type Replaced = ();
    const NEEDS: Needs = Needs::NOTHING;

    fn for_each_column(&self, _: &mut impl FnMut(usize)) {}
    fn insert(self, _: &mut WorldState<W>, _: Slot, _: bool) {}
    fn add_to(self, _: &mut Row<W>) {}
    fn for_each_held(_: &WorldState<W>, _: Slot, _: &mut dyn FnMut(usize)) {}
    fn take(_: &mut WorldState<W>, _: Slot) {}
    fn remove(_: &mut WorldState<W>, _: Slot) {}

    fn is_held(_: &WorldState<W>, _: Slot) -> bool {
        true
    }
}

impl<W: HasComponent<T>, T: Component> BundleParts<W> for One<T> {
    type Uses = Use<Declared<W, T>, Writes, Present, T>;
    type Replaced = Option<T>;
    const NEEDS: Needs = Needs::of::<W>(W::INDEX);

    #[inline(always)]
    fn for_each_column(&self, visit: &mut impl FnMut(usize)) {
        visit(W::INDEX);
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn insert(self, state: &mut WorldState<W>, slot: Slot, spawning: bool) -> Option<T> {
        let now = state.tick(W::INDEX);
        state.store.column_mut(&state.entities, now, !spawning).insert(slot, self.0)
    }

    #[inline]
    fn add_to(self, row: &mut Row<W>) {
        row.add(self);
    }

    #[inline]
    fn is_held(state: &WorldState<W>, slot: Slot) -> bool {
        state.store.directory(W::INDEX).contains(slot)
    }

    fn for_each_held(_: &WorldState<W>, _: Slot, visit: &mut dyn FnMut(usize)) {
        visit(W::INDEX);
    }

    #[inline]
    fn take(state: &mut WorldState<W>, slot: Slot) -> Self {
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
    const NEEDS: Needs = Needs { optional: P::NEEDS.shaped, lasting: false, ..P::NEEDS };

    #[inline(always)]
    fn for_each_column(&self, visit: &mut impl FnMut(usize)) {
        if let Some(parts) = self {
            parts.for_each_column(visit);
        }
    }

    #[inline(always)]
    fn insert(self, state: &mut WorldState<W>, slot: Slot, spawning: bool) -> P::Replaced {
        match self {
            Some(parts) => parts.insert(state, slot, spawning),
            None => Default::default(),
        }
    }

    #[inline]
    fn add_to(self, row: &mut Row<W>) {
        if let Some(parts) = self {
            parts.add_to(row);
        }
    }

    fn is_held(_: &WorldState<W>, _: Slot) -> bool {
        true
    }

    fn for_each_held(state: &WorldState<W>, slot: Slot, visit: &mut dyn FnMut(usize)) {
        if P::is_held(state, slot) {
            P::for_each_held(state, slot, visit);
        }
    }

    #[inline]
    fn take(state: &mut WorldState<W>, slot: Slot) -> Self {
        if P::is_held(state, slot) { Some(P::take(state, slot)) } else { None }
    }

    #[inline]
    fn remove(state: &mut WorldState<W>, slot: Slot) -> P::Replaced {
        P::remove(state, slot)
    }
}

impl<W: Schema, A: BundleParts<W>, B: BundleParts<W>> BundleParts<W> for (A, B) {
    type Uses = (A::Uses, B::Uses);
    type Replaced = (A::Replaced, B::Replaced);
    const NEEDS: Needs = A::NEEDS.and(B::NEEDS);

    #[inline(always)]
    fn for_each_column(&self, visit: &mut impl FnMut(usize)) {
        self.0.for_each_column(visit);
        self.1.for_each_column(visit);
    }

    #[inline(always)]
    fn insert(self, state: &mut WorldState<W>, slot: Slot, spawning: bool) -> Self::Replaced {
        (self.0.insert(state, slot, spawning), self.1.insert(state, slot, spawning))
    }

    #[inline]
    fn add_to(self, row: &mut Row<W>) {
        self.0.add_to(row);
        self.1.add_to(row);
    }

    #[inline]
    fn is_held(state: &WorldState<W>, slot: Slot) -> bool {
        A::is_held(state, slot) && B::is_held(state, slot)
    }

    fn for_each_held(state: &WorldState<W>, slot: Slot, visit: &mut dyn FnMut(usize)) {
        A::for_each_held(state, slot, visit);
        B::for_each_held(state, slot, visit);
    }

    #[inline]
    fn take(state: &mut WorldState<W>, slot: Slot) -> Self {
        (A::take(state, slot), B::take(state, slot))
    }

    #[inline]
    fn remove(state: &mut WorldState<W>, slot: Slot) -> Self::Replaced {
        (A::remove(state, slot), B::remove(state, slot))
    }
}

/// The kind of an [`Extra`] that carries a `C`.
pub trait ExtraPart<W: Schema, C>: Send + Sized + 'static {
    const NEEDS: Needs = Needs::EXTRA;

    /// It is called while the entity's components are being stored, so it may only note or queue what is to be done.
    fn attach(self, cargo: C, state: &mut WorldState<W>, slot: Slot);

    fn add_to(self, cargo: C, row: &mut Row<W>)
    where
        C: Cargo<W>,
    {
        row.add_extra(Extra(self, cargo));
    }
}

impl<W: Schema, K: ExtraPart<W, C>, C: Cargo<W>> BundleParts<W> for Extra<K, C> {
    type Uses = ();
    type Replaced = ();
    const NEEDS: Needs = K::NEEDS;

    fn for_each_column(&self, _: &mut impl FnMut(usize)) {}
    fn for_each_held(_: &WorldState<W>, _: Slot, _: &mut dyn FnMut(usize)) {}

    fn insert(self, state: &mut WorldState<W>, slot: Slot, _: bool) {
        self.0.attach(self.1, state, slot);
    }

    fn add_to(self, row: &mut Row<W>) {
        self.0.add_to(self.1, row);
    }

    fn is_held(_: &WorldState<W>, _: Slot) -> bool {
        false
    }

    fn take(_: &mut WorldState<W>, _: Slot) -> Self {
        const {
            assert!(
                !K::NEEDS.lifecycle,
                "only components can be taken, and this bundle has children, a link or a box"
            )
        };
        unreachable!()
    }

    fn remove(_: &mut WorldState<W>, _: Slot) {
        const { assert!(!K::NEEDS.boxed, "a `BoxedBundle` does not say which components to remove") };
    }
}
