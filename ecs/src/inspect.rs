//! Looking into a world without knowing its types, for editors and debuggers.

use crate::query::Query;
use crate::world::{EntryKind, HasComponent, Schema, State, state};
use crate::{Component, Entity, EntityMut, EntityRef, World};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

/// One component, resource or event of a world, from [`World::entries`](crate::World::entries).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct EntryReport {
    /// The entry's name, as snapshots have it.
    pub name: &'static str,
    /// What it is, and how it is stored.
    pub kind: EntryKind,
    /// Whether it is a tracked component.
    pub tracked: bool,
    /// Whether snapshots leave it out.
    pub transient: bool,
    /// How many entities have the component, or how many events are kept. For a resource, 1.
    pub count: usize,
    /// The memory that it holds, in use or not, without what its values own in turn.
    pub bytes: usize,
}

fn entry<W: Schema>(state: &State<W>, index: usize) -> EntryReport {
    let (info, entry) = (&W::ENTRIES[index], state.store.entry(index));
    EntryReport {
        name: info.name,
        kind: info.kind,
        tracked: info.tracked,
        transient: info.transient,
        count: entry.count(),
        bytes: entry.bytes(),
    }
}

pub fn entries<W: Schema>(state: &State<W>) -> impl ExactSizeIterator<Item = EntryReport> {
    (0..W::ENTRIES.len()).map(|index| entry(state, index))
}

/// The memory that a world holds, from [`World::memory`](crate::World::memory).
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct MemoryReport {
    /// Each entry, the largest first.
    pub entries: Vec<EntryReport>,
    /// The bytes of the entity table, the command queue and the cursors.
    pub overhead: usize,
}

impl MemoryReport {
    /// All the bytes.
    #[must_use]
    pub fn total(&self) -> usize {
        self.overhead + self.entries.iter().map(|entry| entry.bytes).sum::<usize>()
    }
}

pub fn memory<W: Schema>(state: &State<W>) -> MemoryReport {
    let mut entries: Vec<_> = entries(state).collect();
    entries.sort_by_key(|entry| core::cmp::Reverse(entry.bytes));
    MemoryReport { entries, overhead: state.overhead_bytes() }
}

impl fmt::Display for MemoryReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const OVERHEAD: &str = "(overhead)";
        let width = self.entries.iter().map(|e| e.name.len()).fold(OVERHEAD.len(), usize::max);
        let mut row =
            |name: &str, kind: &str, count: &dyn fmt::Display, bytes: &dyn fmt::Display| {
                writeln!(f, "{name:width$}  {kind:8}  {count:>10}  {bytes:>12}")
            };
        row("entry", "kind", &"count", &"bytes")?;
        for entry in &self.entries {
            row(entry.name, &alloc::format!("{:?}", entry.kind), &entry.count, &entry.bytes)?;
        }
        row(OVERHEAD, "", &"", &self.overhead)?;
        row("total", "", &"", &self.total())
    }
}

impl<'w, W: Schema> EntityRef<'w, W> {
    /// The entity's components in the order declared, each as its entry's name and something that
    /// prints its value, or `..` if the type is not `Debug`.
    pub fn components(
        &self,
    ) -> impl Iterator<Item = (&'static str, impl fmt::Debug + use<'w, W>)> + use<'w, W> {
        let (state, entity) = (state(self.world), self.id);
        let columns = state.slots.contains(entity).then(|| state.columns_of(entity.slot()));
        let component =
            move |column: usize| (W::ENTRIES[column].name, Value { state, entity, column });
        columns.into_iter().flatten().map(component)
    }
}

struct Value<'w, W: Schema> {
    state: &'w State<W>,
    entity: Entity,
    column: usize,
}

impl<W: Schema> fmt::Debug for Value<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match W::PRINTERS[self.column] {
            Some(print) => print(&self.state.store, self.entity, f),
            None => f.write_str(".."),
        }
    }
}

impl<W: Schema> fmt::Debug for EntityRef<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct(&alloc::format!("{}", self.id));
        self.components().for_each(|(name, value)| _ = fields.field(name, &value));
        fields.finish()
    }
}

impl<W: World> fmt::Debug for EntityMut<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_read_only().fmt(f)
    }
}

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

/// A world whose every column `V` can visit. Only `world!` implements it.
pub trait VisitColumns<V>: Schema {
    #[doc(hidden)]
    fn visit_columns_of(&self, visitor: &mut V);
}

/// Components of `W` that `V` can visit: none, one [`Visited`], or a pair of such lists.
#[doc(hidden)]
pub trait ColumnList<W, V> {
    fn visit(world: &W, visitor: &mut V);
}

#[doc(hidden)]
pub struct Visited<T>(PhantomData<T>);

impl<W, V> ColumnList<W, V> for () {
    fn visit(_: &W, _: &mut V) {}
}

impl<W: HasComponent<T>, T: Component, V: ColumnVisitor<T>> ColumnList<W, V> for Visited<T> {
    fn visit(world: &W, visitor: &mut V) {
        let state = state(world);
        visitor.visit(entry(state, W::INDEX), Query::of_column(&state.slots, state.store.column()));
    }
}

impl<W, V, A: ColumnList<W, V>, B: ColumnList<W, V>> ColumnList<W, V> for (A, B) {
    fn visit(world: &W, visitor: &mut V) {
        A::visit(world, visitor);
        B::visit(world, visitor);
    }
}
