//! Showing each column or resource of a world, with its type, to a user's visitor.

use super::report::{EntryReport, entry};
use crate::entity::Entity;
use crate::query::Query;
use crate::raw::{HasComponent, HasResource, Schema, WorldState, state};
use crate::schema::Component;
use crate::world::{AsComponent, AsResource, Declared, Entry, Only, Visitor, Visits};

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
    W: Declared<EntryList: for<'a> Visits<Only<AsComponent, Inspector<'a, W, V>, TRANSIENT>>>,
{
    fn visit_columns_of(&self, visitor: &mut V) {
        Only::<AsComponent, _, TRANSIENT>::visit_all::<W>(Inspector(state(self), visitor));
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
    W: Declared<EntryList: for<'a> Visits<Only<AsResource, Inspector<'a, W, V>, TRANSIENT>>>,
{
    fn visit_resources_of(&self, visitor: &mut V) {
        Only::<AsResource, _, TRANSIENT>::visit_all::<W>(Inspector(state(self), visitor));
    }
}

/// Shows the entries of a world's list to a user's visitor.
pub struct Inspector<'a, W: Schema, V>(&'a WorldState<W>, &'a mut V);

impl<W, V, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for Inspector<'_, W, V>
where
    W: HasComponent<T>,
    V: ColumnVisitor<T>,
    T: Component,
{
    fn visit(&mut self) {
        self.1.visit(entry(self.0, N), Query::of_column(self.0.column()));
    }
}

impl<W, V, T, const N: usize> Visitor<Entry<AsResource, T, N>> for Inspector<'_, W, V>
where
    W: HasResource<T>,
    V: ResourceVisitor<T>,
{
    fn visit(&mut self) {
        self.1.visit(entry(self.0, N), self.0.store.resource().get());
    }
}
