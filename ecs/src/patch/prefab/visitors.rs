//! The steps of making and using a prefab that need a component's type. Each is compiled for every
//! component, so each does as little as it can.

use super::instantiate::Arrival;
use crate::entity::{Entity, Slot};
use crate::raw::{ComponentOf, HasResource, Lists, Schema, WorldState};
use crate::snapshot::Cloned;
use crate::world::{
    AllComponents, AsComponent, AsResource, Entry, HasLinks, LastingComponents, Visitor, Visits,
};
use core::mem;

/// A world that entities can be moved into and out of. Every world is one, and only code that is
/// generic over the world has to say so.
#[diagnostic::on_unimplemented(
    message = "the generic world `{Self}` is not known to let entities be moved",
    note = "add the bound `{Self}: ecs::bounds::Movable`"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Movable: Schema))]
pub trait Movable:
    HasLinks<
    EntryList: for<'a> Visits<AllComponents<MoveOut<'a, Self>>>
                   + for<'a> Visits<AllComponents<MoveIn<'a, Self>>>,
>
{
}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
impl<W: HasLinks> Movable for W where
    W::EntryList: for<'a> Visits<AllComponents<MoveOut<'a, W>>>
        + for<'a> Visits<AllComponents<MoveIn<'a, W>>>
{
}

/// A world that derives `Clone`, so that its entities can be copied.
#[diagnostic::on_unimplemented(
    message = "the entities of the world `{Self}` cannot be copied",
    note = "add `#[derive(Clone)]` to it, inside `world!`, or use `move_out` and `move_in`",
    note = "if the world is generic, add the bound `{Self}: ecs::bounds::Cloneable`"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Cloneable: Movable))]
pub trait Cloneable:
    Movable<
    EntryList: for<'a> Visits<LastingComponents<CopyOut<'a, Self>>>
                   + for<'a> Visits<LastingComponents<CopyIn<'a, Self>>>
                   + for<'a> Visits<LastingComponents<CopyList<'a, Self>>>,
>
{
}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
#[cfg_attr(doc, ecs_macros::shown_as(impl<W: Clone + Movable> Cloneable for W))]
impl<W: Clone + Movable> Cloneable for W where
    W::EntryList: for<'a> Visits<LastingComponents<CopyOut<'a, W>>>
        + for<'a> Visits<LastingComponents<CopyIn<'a, W>>>
        + for<'a> Visits<LastingComponents<CopyList<'a, W>>>
{
}

/// Moves one value from a world to a prefab.
pub struct MoveOut<'a, W: Schema> {
    pub state: &'a mut WorldState<W>,
    pub slot: Slot,
    pub row: u32,
    pub to: &'a mut Lists<W>,
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for MoveOut<'_, W>
where
    T: ComponentOf<W>,
{
    fn visit(&mut self) {
        if let Some(value) = self.state.column_mut::<T>().journaled(false).remove(self.slot) {
            let (rows, values) = self.to.open();
            rows.push(self.row);
            values.push(value);
        }
    }
}

/// Clones the values of some rows from a world to a prefab.
pub struct CopyOut<'a, W: Schema> {
    pub state: &'a WorldState<W>,
    pub ids: &'a [Entity],
    pub rows: &'a [u32],
    pub to: &'a mut Lists<W>,
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for CopyOut<'_, W>
where
    T: ComponentOf<W> + Cloned<W, N>,
{
    fn visit(&mut self) {
        let (rows, values) = self.to.open::<T>();
        for &row in self.rows {
            if let Some(value) = self.state.column::<T>().get(self.ids[row as usize]) {
                values.push(value.clone());
                rows.push(row);
            }
        }
    }
}

/// Moves a prefab's values into a world.
pub struct MoveIn<'a, W: Schema> {
    pub from: &'a mut Lists<W>,
    pub to: Arrival<'a, W>,
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for MoveIn<'_, W>
where
    T: ComponentOf<W>,
{
    fn visit(&mut self) {
        let (rows, values) = self.from.open::<T>();
        self.to.put(rows, mem::take(values).into_iter());
    }
}

/// Clones a prefab's values into a world.
pub struct CopyIn<'a, W: Schema> {
    pub from: &'a Lists<W>,
    pub to: Arrival<'a, W>,
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for CopyIn<'_, W>
where
    T: ComponentOf<W> + Cloned<W, N>,
{
    fn visit(&mut self) {
        let (rows, values) = self.from.get::<T>();
        self.to.put(rows, values.iter().cloned());
    }
}

/// Clones one list of a prefab or a delta into another.
pub struct CopyList<'a, W: Schema> {
    pub from: &'a Lists<W>,
    pub to: &'a mut Lists<W>,
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for CopyList<'_, W>
where
    T: ComponentOf<W> + Cloned<W, N>,
{
    fn visit(&mut self) {
        let ((rows, values), (to_rows, to_values)) = (self.from.get::<T>(), self.to.open());
        to_values.extend_from_slice(values);
        to_rows.extend_from_slice(rows);
    }
}

impl<W: HasResource<T>, T, const N: usize> Visitor<Entry<AsResource, T, N>> for CopyList<'_, W>
where
    T: Cloned<W, N> + 'static,
{
    fn visit(&mut self) {
        self.to.open_resource().extend(self.from.resource::<T>().cloned());
    }
}
