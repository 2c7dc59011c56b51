//! Finding out, where `world!` names a concrete type, which optional traits it has.

use crate::raw::{
    AssignFn, EntryInfo, HasComponent, HasResource, MapFn, PrintFn, Probe, SameFn, Schema, Store,
};
use crate::schema::MapEntities;
use crate::schema::{Component, LinkRules};
use core::fmt;

impl<W: HasResource<T>, T: Default> Probe<W, T> {
    pub const DEFAULT: Option<fn(&mut Store<W>)> =
        Some(|store| store.resource_mut::<T>().0 = Some(T::default()));
}

impl<W, T: MapEntities> Probe<W, T> {
    pub const MAP: Option<MapFn<T>> = Some(T::map_entities);
}

impl<W, T: Clone> Probe<W, T> {
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

impl<W: HasComponent<T>, T: Component + fmt::Debug> Probe<W, T> {
    pub const PRINTER: Option<PrintFn<W>> = Some(|state, entity, f| {
        state.column::<T>().get(entity).map_or(Ok(()), |value| value.fmt(f))
    });
}

#[doc(hidden)]
pub trait Fallback<W: Schema, T> {
    /// To say so of a type that is `Copy` only makes its clones slower.
    const COPY: bool = false;
    const RULES: LinkRules = LinkRules::NONE;
    const DEFAULT: Option<fn(&mut Store<W>)> = None;
    const MAP: Option<MapFn<T>> = None;
    const CLONE: Option<fn(&T) -> T> = None;
    const SAME: Option<SameFn<T>> = None;
    const ASSIGN: Option<AssignFn<T>> = None;
    const PRINTER: Option<PrintFn<W>> = None;
}

impl<W: Schema, T> Fallback<W, T> for Probe<W, T> {}

impl<W: Schema> EntryInfo<W> {
    /// A clone or a loaded world makes its own transient resources, so these must have a default.
    pub const fn transient_resource<T: Default + 'static>(name: &'static str) -> Self
    where
        W: HasResource<T>,
    {
        Self::resource::<T>(name, Probe::<W, T>::DEFAULT).transient()
    }
}
