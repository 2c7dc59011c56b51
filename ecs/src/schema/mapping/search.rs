//! How the derives find ids in a field whose type may or may not implement [`MapEntities`].
//!
//! No trait can be implemented for "every other type". But a method call tries a value's type and
//! then each type that it dereferences to, and takes the first whose `impl` applies. So the derives
//! write such calls on a [`Search`], for a field and for each part that its type spells out. Every
//! value here is empty. The outcome is a type, a [`Plan`], which does the work. The methods have
//! names that no trait of a user's has, as a method call would try those too.
//!
//! For a field of type `Vec<(Entity, Vec3)>`, the whole type and then its items turn out to lack the
//! trait. The plan that is left visits member 0 of each item.
//!
//! `Entity` is not `UnwindSafe`, and as that is an auto trait, neither is any type with one inside. So where the search
//! ends at such a type, the plan may miss an id, and [`check`](super::check) refuses it.

use super::check::{IdCheck, Refuse, Unchecked};
use super::collections::{Holds, Parts};
use super::{Map, MapEntities, NoIds};
use crate::access::types::{First, Found, Maybe, Nothing};
use crate::schema::Component;
use core::marker::PhantomData;
use core::ops::Deref;
use core::panic::UnwindSafe;

/// A way from a field of type `F` to some values within it.
pub trait Route<F: ?Sized> {
    type Item: ?Sized;
    fn each(field: &mut F, map: Map<'_>, visit: impl FnMut(&mut Self::Item, Map<'_>));
}

/// The route to the field itself.
pub enum Here {}
/// The route `R`, and on into part `I` of what it leads to.
pub struct Then<R, const I: usize>(PhantomData<R>);
/// The route to a part of a type that is not known to have parts.
pub enum Nowhere {}

impl<F: ?Sized> Route<F> for Here {
    type Item = F;

    fn each(field: &mut F, map: Map<'_>, mut visit: impl FnMut(&mut F, Map<'_>)) {
        visit(field, map);
    }
}

impl<F: ?Sized, R: Route<F, Item: Holds<I>>, const I: usize> Route<F> for Then<R, I> {
    type Item = <R::Item as Holds<I>>::Item;

    fn each(field: &mut F, map: Map<'_>, mut visit: impl FnMut(&mut Self::Item, Map<'_>)) {
        R::each(field, map, |outer, map| outer.each(map, &mut visit));
    }
}

/// Looks at the values of type `T` that the route `R` leads to. `TRY` counts the impls passed over.
/// The marker has a pointer, or the compiler would work out how to drop a `T`, which may never end.
#[doc(hidden)]
pub struct Search<T: ?Sized, R = Here, const TRY: u8 = 0>(PhantomData<(R, *const T)>);

/// Looks for part `I` of those values.
pub struct Part<T: ?Sized, R, const I: usize>(PhantomData<(R, *const T)>);
pub struct NoPart;

impl<T: ?Sized> Search<T> {
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

impl<T: ?Sized, R> Search<T, R> {
    /// Goes straight to the plan for a collection.
    pub fn __ecs_by_parts(&self) -> Search<T, R, 4> {
        Search(PhantomData)
    }

    pub fn __ecs_part<const I: usize>(&self) -> Part<T, R, I> {
        Part(PhantomData)
    }
}

impl<T: Holds<I> + ?Sized, R, const I: usize> Part<T, R, I> {
    pub fn __ecs_search(&self) -> Search<T::Item, Then<R, I>> {
        Search(PhantomData)
    }
}

impl<T: ?Sized, R, const I: usize> Deref for Part<T, R, I> {
    type Target = NoPart;

    fn deref(&self) -> &NoPart {
        &NoPart
    }
}

impl NoPart {
    pub fn __ecs_search(&self) -> Search<(), Nowhere> {
        Search(PhantomData)
    }
}

macro_rules! then_try {
    ($($from:literal $to:literal),*) => {$(
        impl<T: ?Sized, R> Deref for Search<T, R, $from> {
            type Target = Search<T, R, $to>;

            fn deref(&self) -> &Self::Target {
                &Search(PhantomData)
            }
        }
    )*};
}

then_try!(0 1, 1 2, 2 3, 3 4, 4 5);

// `__ecs_plan` gives the plan for the values as a whole. Its argument is the plan for their parts, which
// is taken only if there is no other. `N` counts the parts that the type spells out, and `DOUBT` says where an id
// could hide in it, as a place in `IdCheck::REFUSES`.
impl<T: NoIds + ?Sized, R> Search<T, R, 0> {
    pub fn __ecs_plan<const N: usize, const DOUBT: usize, P>(&self, _: P) {}
}

impl<T: MapEntities + ?Sized, R> Search<T, R, 1> {
    pub fn __ecs_plan<const N: usize, const DOUBT: usize, P>(&self, _: P) -> ByTrait<R> {
        ByTrait(PhantomData)
    }
}

impl<T: Component, R> Search<T, R, 2> {
    pub fn __ecs_plan<const N: usize, const DOUBT: usize, P>(&self, _: P) -> AsComponent<R> {
        AsComponent(PhantomData)
    }
}

impl<T: UnwindSafe + ?Sized, R> Search<T, R, 3> {
    pub fn __ecs_plan<const N: usize, const DOUBT: usize, P>(&self, parts: P) -> P {
        parts
    }
}

impl<T: Parts + ?Sized, R> Search<T, R, 4> {
    pub fn __ecs_plan<const N: usize, const DOUBT: usize, P>(
        &self,
        parts: P,
    ) -> Partly<T, P, N, DOUBT> {
        Partly(parts, PhantomData)
    }
}

impl<T: ?Sized, R> Search<T, R, 5> {
    pub fn __ecs_plan<const N: usize, const DOUBT: usize, P>(
        &self,
        parts: P,
    ) -> Partly<Unreachable<T>, P, N, DOUBT> {
        Partly(parts, PhantomData)
    }
}

// `__ecs_by_own_trait` maps a component that implements `MapEntities` itself, and says whether it does. If so, its
// fields need no check.
impl<T: MapEntities> Search<T, Here, 0> {
    pub fn __ecs_by_own_trait<C>(
        &self,
        component: &mut T,
        map: Map<'_>,
        _: C,
    ) -> (bool, Unchecked) {
        component.map_entities(map);
        (true, Refuse)
    }
}

impl<T> Search<T, Here, 1> {
    pub fn __ecs_by_own_trait<C>(&self, _: &mut T, _: Map<'_>, check: C) -> (bool, C) {
        (false, check)
    }
}

/// The plan for what the route `R` leads to, which implements [`MapEntities`].
pub struct ByTrait<R>(PhantomData<R>);
/// The plan for what the route `R` leads to, which is a component.
pub struct AsComponent<R>(PhantomData<R>);

/// The plan `P`, for the first `N` parts of a `T` that may hold ids.
pub struct Partly<T: ?Sized, P, const N: usize, const DOUBT: usize>(P, PhantomData<*const T>);

/// Stands for a value that cannot be written: one behind a lock, in a union or a packed struct, or in a type of which
/// nothing is known. It is `UnwindSafe` if that value is.
#[doc(hidden)]
pub struct Unreachable<T: ?Sized>(pub PhantomData<T>);

impl<T: ?Sized> Parts for Unreachable<T> {
    const COUNT: usize = usize::MAX;
}

/// How to replace the ids in a field of type `F`: not at all, by one route, or by a pair of plans.
#[doc(hidden)]
pub trait Plan<F: ?Sized> {
    type Finds: Maybe;
    /// Whether it may miss an id, for each kind of place in [`IdCheck::REFUSES`].
    const MISSES: [bool; 3] = [false; 3];

    fn run<C: IdCheck>(self, field: &mut F, map: Map<'_>, check: C);

    /// Runs the plan, and returns whether it is one that finds ids.
    #[inline]
    fn finds<C: IdCheck>(self, field: &mut F, map: Map<'_>, check: C) -> bool
    where
        Self: Sized,
    {
        const {
            assert!(
                !(C::REFUSES[0] && Self::MISSES[0]
                    || C::REFUSES[1] && Self::MISSES[1]
                    || C::REFUSES[2] && Self::MISSES[2]),
                "this field may hold an entity id that a copy, a move or a delta would not replace; derive or implement \
                 `MapEntities` for the type that holds it, or give a type parameter that bound, or mark the field \
                 `#[map_entities(skip)]` if it has no id to replace"
            )
        };
        self.run(field, map, check);
        Self::Finds::FOUND
    }
}

impl<F: ?Sized> Plan<F> for () {
    type Finds = Nothing;

    #[inline]
    fn run<C>(self, _: &mut F, _: Map<'_>, _: C) {}
}

impl<F: ?Sized, R: Route<F, Item: MapEntities>> Plan<F> for ByTrait<R> {
    type Finds = Found<()>;

    fn run<C>(self, field: &mut F, map: Map<'_>, _: C) {
        R::each(field, map, MapEntities::map_entities);
    }
}

impl<F: ?Sized, R: Route<F, Item: Component>> Plan<F> for AsComponent<R> {
    type Finds = Found<()>;

    fn run<C: IdCheck>(self, field: &mut F, map: Map<'_>, check: C) {
        R::each(field, map, |component, map| _ = component.__map_entities(map, check));
    }
}

impl<F: ?Sized, A: Plan<F>, B: Plan<F>> Plan<F> for (A, B) {
    type Finds = First<A::Finds, B::Finds>;
    const MISSES: [bool; 3] =
        [A::MISSES[0] | B::MISSES[0], A::MISSES[1] | B::MISSES[1], A::MISSES[2] | B::MISSES[2]];

    fn run<C: IdCheck>(self, field: &mut F, map: Map<'_>, check: C) {
        self.0.run(field, map, check);
        self.1.run(field, map, check);
    }
}

impl<F: ?Sized, T: Parts + ?Sized, P: Plan<F>, const N: usize, const DOUBT: usize> Plan<F>
    for Partly<T, P, N, DOUBT>
{
    type Finds = P::Finds;
    const MISSES: [bool; 3] = {
        let mut misses = P::MISSES;
        misses[DOUBT] |= T::COUNT > N;
        misses
    };

    fn run<C: IdCheck>(self, field: &mut F, map: Map<'_>, check: C) {
        self.0.run(field, map, check);
    }
}

/// Checks the plan for a field that has `#[map_entities]`.
#[doc(hidden)]
pub enum Insist {}

impl Insist {
    /// The search comes first, so that `F` is known by the time that an error is worded.
    pub fn on<F: ?Sized, P: Plan<F, Finds: FindsIds<F>>>(_: &Search<F>, plan: P) -> P {
        plan
    }
}

#[diagnostic::on_unimplemented(
    message = "no entity id can be found in `{F}`",
    label = "has `#[map_entities]`",
    note = "derive `MapEntities` for a type of your own that holds the ids, or give a type parameter that bound",
    note = "for any other type, put it in one of your own and implement `MapEntities` by hand"
)]
pub trait FindsIds<F: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<F: ?Sized> FindsIds<F> for Found<()> {}
