//! Showing each column or resource of a world, with its type, to a user's visitor.

use super::report::{EntryReport, entry};
use crate::access::types::Maybe;
use crate::entity::Entity;
use crate::query::Query;
use crate::raw::{
    Column, ComponentOf, HasComponent, HasFields, HasResource, Log, Resource, ResourceOf, Schema,
    WorldState, state,
};
use crate::schema::Component;

/// Is shown the column of `T` by [`World::visit_columns`](crate::World::visit_columns). Implement
/// it once for all components, with whatever bounds they have in common.
///
/// ```
/// use ecs::{ColumnVisitor, EntryReport, prelude::*};
/// use std::fmt::Debug;
///
/// struct Lines(Vec<String>);
///
/// impl<T: Component + Debug> ColumnVisitor<T> for Lines {
///     fn visit(&mut self, entry: EntryReport, column: Query<(Entity, &T)>) {
///         self.0.extend(column.iter().map(|(e, value)| format!("{e} {}: {value:?}", entry.name)));
///     }
/// }
///
/// #[derive(Component, Debug)] struct Health(u32);
/// world! { struct Game { components { hp: Health } } }
///
/// let mut world = Game::new();
/// world.spawn(Health(3));
/// let mut lines = Lines(Vec::new());
/// world.visit_columns(&mut lines);
/// assert_eq!(lines.0, ["0v1 hp: Health(3)"]);
/// ```
pub trait ColumnVisitor<T: Component> {
    /// Looks at one column.
    fn visit(&mut self, entry: EntryReport, column: Query<'_, (Entity, &T)>);
}

/// Is shown the resource `T` by [`World::visit_resources`](crate::World::visit_resources).
///
/// ```
/// use ecs::{EntryReport, ResourceVisitor, prelude::*};
/// use std::fmt::Debug;
///
/// struct Lines(Vec<String>);
///
/// impl<T: Debug> ResourceVisitor<T> for Lines {
///     fn visit(&mut self, entry: EntryReport, resource: &T) {
///         self.0.push(format!("{}: {resource:?}", entry.name));
///     }
/// }
///
/// #[derive(Default, Debug)] struct Score(u32);
/// #[derive(Default)] struct Gpu;
/// world! { struct Game { resources { Score, #[transient] Gpu } } }
///
/// let mut lines = Lines(Vec::new());
/// Game::new().visit_lasting_resources(&mut lines); // `Gpu` is not `Debug`
/// assert_eq!(lines.0, ["Score: Score(0)"]);
/// ```
pub trait ResourceVisitor<T> {
    /// Looks at one resource.
    fn visit(&mut self, entry: EntryReport, resource: &T);
}

/// A world whose every column `V` can visit. If `TRANSIENT` is false, the transient ones do not count.
pub trait VisitColumns<V, const TRANSIENT: bool = true>: Schema {
    #[doc(hidden)]
    fn visit_columns_of(&self, visitor: &mut V);
}

#[doc(hidden)]
impl<W, V, const TRANSIENT: bool> VisitColumns<V, TRANSIENT> for W
where
    W: Schema + HasFields<Entries: Visited<W, V, true, TRANSIENT>>,
{
    fn visit_columns_of(&self, visitor: &mut V) {
        <W::Entries as Visited<W, V, true, TRANSIENT>>::visit(state(self), visitor);
    }
}

/// A world whose every resource `V` can visit. If `TRANSIENT` is false, the transient ones do not count.
pub trait VisitResources<V, const TRANSIENT: bool = true>: Schema {
    #[doc(hidden)]
    fn visit_resources_of(&self, visitor: &mut V);
}

#[doc(hidden)]
impl<W, V, const TRANSIENT: bool> VisitResources<V, TRANSIENT> for W
where
    W: Schema + HasFields<Entries: Visited<W, V, false, TRANSIENT>>,
{
    fn visit_resources_of(&self, visitor: &mut V) {
        <W::Entries as Visited<W, V, false, TRANSIENT>>::visit(state(self), visitor);
    }
}

/// The field of an entry, or a tuple of fields, that `V` can be shown as far as it has columns if `COLUMNS`,
/// and otherwise resources. If `TRANSIENT` is false, the transient ones do not count.
pub trait Visited<W: Schema, V, const COLUMNS: bool, const TRANSIENT: bool> {
    fn visit(_state: &WorldState<W>, _visitor: &mut V) {}
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<W: Schema, V, $($T: Visited<W, V, C, ALL>,)* const C: bool, const ALL: bool> Visited<W, V, C, ALL> for ($($T,)*) {
            fn visit(_state: &WorldState<W>, _visitor: &mut V) {
                $($T::visit(_state, _visitor);)*
            }
        }
    };
}

for_each_tuple!(tuple);

impl<W: Schema, V, T, const ALL: bool> Visited<W, V, false, ALL> for Column<T> {}
impl<W: Schema, V, T, const ALL: bool> Visited<W, V, true, ALL> for Resource<T> {}
impl<W: Schema, V, T, const C: bool, const ALL: bool> Visited<W, V, C, ALL> for Log<T> {}

impl<W: Schema, V: ColumnVisitor<T>, T: ComponentOf<W>> Visited<W, V, true, true> for Column<T> {
    fn visit(state: &WorldState<W>, visitor: &mut V) {
        visitor
            .visit(entry(state, <W as HasComponent<T>>::INDEX), Query::of_column(state.column()));
    }
}

impl<W: Schema, V: ResourceVisitor<T>, T: ResourceOf<W>> Visited<W, V, false, true>
    for Resource<T>
{
    fn visit(state: &WorldState<W>, visitor: &mut V) {
        visitor.visit(entry(state, <W as HasResource<T>>::INDEX), state.store.resource());
    }
}

/// The field `F`, or nothing if its entry is transient.
type Lasting<F, Transient> = <Transient as Maybe>::If<(), F>;

macro_rules! lasting {
    ($($field:ident $listed:ident $columns:literal;)*) => {$(
        impl<W: Schema, V, T: $listed<W, Transient: Maybe>> Visited<W, V, $columns, false> for $field<T>
        where
            Lasting<Self, T::Transient>: Visited<W, V, $columns, true>,
        {
            fn visit(state: &WorldState<W>, visitor: &mut V) {
                <Lasting<Self, T::Transient> as Visited<W, V, $columns, true>>::visit(state, visitor);
            }
        }
    )*};
}

lasting! {
    Column ComponentOf true;
    Resource ResourceOf false;
}
