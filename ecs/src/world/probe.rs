//! Finding out, where `world!` names a concrete type, which optional traits it has.
//!
//! A user's crate can influence which constant a name resolves to. So none of these can be false in a
//! way that matters to unsafe code: each is a function that had to compile, or a proof from `raw`.

use crate::access::Access;
use crate::change::FixedStep;
use crate::raw::{
    HasComponent, HasResource, IsCopy, IsThreadSafe, PrintFn, Through, Typed, state_mut,
};
use crate::schema::{
    AssignFn, Component, HasParameters, IdCheck, LinkRules, Locals, MapEntities, MapFn, Refuse,
    Role, SameFn, TickFn,
};
use core::fmt;
use core::marker::PhantomData;
use core::panic::UnwindSafe;

/// An inherent constant of this is chosen where its bounds hold for `T`, and that of [`Fallback`]
/// where they do not.
#[doc(hidden)]
pub struct Probe<W, T>(PhantomData<(W, T)>);

impl<W, T: Copy> Probe<W, T> {
    pub const COPY: IsCopy<T> = IsCopy::YES;
}

impl<W, T: Send + Sync> Probe<W, T> {
    pub const THREAD_SAFE: IsThreadSafe<T> = IsThreadSafe::YES;
}

impl<W: HasResource<T>, T: Default> Probe<W, T> {
    pub const DEFAULT: Option<fn(&mut W)> =
        Some(|world| state_mut(world).store.set_resource(T::default()));
}

impl<W: HasResource<FixedStep>> Probe<W, FixedStep> {
    pub const ROLE: Role<W> = Role::Clock(|world| state_mut(world).resource_mut());
}

impl<W: HasResource<Locals<T>>, T> Probe<W, Locals<T>> {
    pub const ROLE: Role<W> = Role::Locals(|world, old, new| {
        state_mut(world).resource_mut::<Locals<T>>().rename(old, new)
    });
}

/// A component that the library `L` lists itself.
#[doc(hidden)]
pub trait ListedIn<L> {
    const NUMBER: usize;
}

impl<L, T: ListedIn<L>> Probe<L, T> {
    pub const LISTED: usize = T::NUMBER;
}

impl<W, T: MapEntities> Probe<W, T> {
    pub const MAP: Option<MapFn<T>> = Some(T::map_entities);
}

impl<W, T: UnwindSafe> Probe<W, T> {
    pub const HAS_NO_IDS: bool = true;
}

impl<W, T: Component + UnwindSafe> Probe<W, T> {
    pub const ID_CHECK: Option<fn()> = Some(check_ids::<T, Refuse<1>>);
}

impl<W, T: Component + HasParameters<All: UnwindSafe>> Probe<W, T> {
    /// For a component that holds ids, but not in its type parameters.
    pub const GENERIC_ID_CHECK: Option<fn()> = Some(check_ids::<T, Refuse<2>>);
}

/// To name the search of a component's fields makes the compiler evaluate its assertions.
pub(super) fn check_ids<T: Component, C: IdCheck>() {
    let _: fn(_, _, C) -> bool = T::__map_entities;
}

impl<W, T: Clone> Probe<W, T> {
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

impl<W: HasComponent<T>, T: fmt::Debug> Probe<W, T> {
    pub const PRINTER: Option<PrintFn<W>> =
        Some(|value, f| value.get(Typed::<W, T>::COMPONENT).fmt(f));
}

#[doc(hidden)]
pub trait Fallback<W, T> {
    const COPY: IsCopy<T> = IsCopy::UNKNOWN;
    const THREAD_SAFE: IsThreadSafe<T> = IsThreadSafe::UNKNOWN;
    const RULES: LinkRules = LinkRules::NONE;
    const DEFAULT: Option<fn(&mut W)> = None;
    const ROLE: Role<W> = Role::None;
    const ON_EXIT: Option<Through<fn(&mut W)>> = None;
    const LISTED: usize = Access::QUEUE;
    const MAP: Option<MapFn<T>> = None;
    const HAS_NO_IDS: bool = false;
    const ID_CHECK: Option<fn()> = None;
    const GENERIC_ID_CHECK: Option<fn()> = None;
    const CLONE: Option<fn(&T) -> T> = None;
    const SAME: Option<SameFn<T>> = None;
    const ASSIGN: Option<AssignFn<T>> = None;
    const TICK: Option<TickFn<T>> = None;
    const PRINTER: Option<PrintFn<W>> = None;
}

impl<W, T> Fallback<W, T> for Probe<W, T> {}
