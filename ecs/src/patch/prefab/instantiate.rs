//! From a prefab to a world.
//!
//! All the entities are spawned, given their values and linked before any hook runs.

use super::visitors::{CopyIn, MoveIn};
use super::{Cloneable, EntityMap, Movable, Outline, Prefab};
use crate::bits::BLOCK;
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::raw::{Batched, HasComponent, One, Schema, WorldState, fill_block};
use crate::schema::Component;
use crate::world::{AllComponents, HasLinks, LastingComponents, link_table};
use alloc::vec::Vec;
use core::mem;

/// Says what an id that is not the prefab's is to become. `None` makes it dead.
pub type Outside<'a> = &'a mut dyn FnMut(Entity) -> Option<Entity>;

/// New entities that are getting their values.
pub struct Arrival<'a, W: Schema> {
    state: &'a mut WorldState<W>,
    map: &'a EntityMap,
    /// The slot of each row.
    slots: &'a [Slot],
    outside: Outside<'a>,
}

impl<W: Schema> Arrival<'_, W> {
    fn reborrow(&mut self) -> Arrival<'_, W> {
        Arrival { state: self.state, map: self.map, slots: self.slots, outside: self.outside }
    }

    /// Replaces the ids in each value, and gives it to the entity of its row.
    #[inline]
    pub fn put<T: Component>(&mut self, mut rows: &[u32], mut values: impl Iterator<Item = T>)
    where
        W: HasComponent<T>,
    {
        let mut translate = translator(self.map, self.outside);
        let mut next = || {
            let mut value = values.next()?;
            value.__map_entities(&mut translate);
            Some(One(value))
        };
        while let Some(&row) = rows.split_off_first()
            && let Some(One(value)) = next()
        {
            let first = self.slots[row as usize];
            self.state.column_mut().journaled(false).insert(first, value);
            // Entities that are alike lie side by side, and are written as those of a batch are.
            if const { <One<T> as Batched<W>>::DENSE_UNTRACKED } {
                let count = take_neighbours(first, &mut rows, self.slots);
                fill_block(&mut self.state.store, first, count, &mut next, drop);
            }
        }
    }
}

/// Takes those of the first rows whose slots directly follow `first` in its block, and counts them.
#[inline]
fn take_neighbours(first: Slot, rows: &mut &[u32], slots: &[Slot]) -> usize {
    let lanes = first.lane() + 1..BLOCK;
    let follows =
        |&(lane, &row): &(usize, &u32)| slots[row as usize] == Slot::new(first.block(), lane);
    let count = lanes.zip(*rows).take_while(follows).count();
    *rows = &rows[count..];
    count
}

/// It is not a closure in `put`, which would be compiled again for each component.
fn translator(map: &EntityMap, outside: Outside<'_>) -> impl FnMut(Entity) -> Entity {
    move |old| match map.get(old) {
        Some(new) => new,
        None if old == Entity::PLACEHOLDER => old,
        None => outside(old).unwrap_or(Entity::PLACEHOLDER),
    }
}

/// The ways in differ in which components they bring, and in the links that they make.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// With the transient components.
    Move,
    Copy,
    /// A copy beside the originals, which keeps their links to the outside.
    Twin,
}

impl Way {
    fn brings<W: Schema>(self, column: usize) -> bool {
        self == Self::Move || !W::ENTRIES[column].transient
    }
}

impl<W: Schema> WorldState<W> {
    pub(crate) fn instantiate(&mut self, prefab: &Prefab<W>, outside: Outside<'_>) -> EntityMap
    where
        W: Cloneable,
    {
        self.bring(&prefab.outline, Way::Copy, outside, &mut |mut arrival| {
            for (column, _) in prefab.values.columns() {
                let copy = CopyIn { from: &prefab.values, to: arrival.reborrow() };
                LastingComponents::visit_one::<W>(column, copy);
            }
        })
    }

    pub(crate) fn move_in(&mut self, prefab: Prefab<W>, outside: Outside<'_>) -> EntityMap
    where
        W: Movable,
    {
        self.consume(prefab, Way::Move, outside)
    }

    pub(crate) fn clone_entity(&mut self, entity: Entity) -> Result<Entity, NoSuchEntity>
    where
        W: Cloneable,
    {
        self.entities.slot(entity)?;
        let prefab = self.extract(&mut [entity].into_iter());
        Ok(self.consume(prefab, Way::Twin, &mut Some)[entity])
    }

    fn consume(&mut self, prefab: Prefab<W>, way: Way, outside: Outside<'_>) -> EntityMap
    where
        W: Movable,
    {
        let Prefab { outline, mut values } = prefab;
        let columns: Vec<usize> = values.columns().map(|(column, _)| column).collect();
        self.bring(&outline, way, outside, &mut |mut arrival| {
            for &column in &columns {
                let take = MoveIn { from: &mut values, to: arrival.reborrow() };
                AllComponents::visit_one::<W>(column, take);
            }
        })
    }

    /// Spawns an entity for each row, and has `fill` give them their values.
    fn bring(
        &mut self,
        outline: &Outline,
        way: Way,
        outside: Outside<'_>,
        fill: &mut dyn FnMut(Arrival<'_, W>),
    ) -> EntityMap
    where
        W: HasLinks,
    {
        /// If a value panics as it is cloned or mapped, this takes the new entities away again. No
        /// hook has seen them, and so none is told.
        struct Undo<'a, W: Schema>(&'a mut WorldState<W>, &'a mut EntityMap);

        impl<W: Schema> Drop for Undo<'_, W> {
            fn drop(&mut self) {
                self.1.new.iter().for_each(|&entity| self.0.despawn_without_hooks(entity));
            }
        }

        let mut map = EntityMap::from_ids(outline.ids.clone());
        let mut slots = mem::take(&mut self.queue.slots);
        slots.clear();
        let undo = Undo(self, &mut map);
        for &shapes in &outline.shapes {
            let slot = undo.0.allocator.take_chosen(shapes);
            undo.0.entities.activate(slot);
            undo.1.new.push(undo.0.entities.id(slot));
            slots.push(slot);
        }
        fill(Arrival { state: undo.0, map: undo.1, slots: &slots, outside });
        mem::forget(undo);
        self.queue.slots = slots;

        outline.disabled.iter().for_each(|&row| _ = self.set_disabled(map.new[row as usize], true));
        if !outline.links.is_empty() {
            self.link_arrivals(outline, way, &map);
        }
        if !outline.lively.is_empty() {
            self.run_then_flush(|state| state.welcome(outline, way, &map));
        }
        map
    }

    fn link_arrivals(&mut self, outline: &Outline, way: Way, map: &EntityMap)
    where
        W: HasLinks,
    {
        let new = |row: u32| map.new[row as usize];
        for links in outline.links.iter().filter(|links| way.brings::<W>(links.column)) {
            let table = link_table::<W>(links.column).expect("a component that links");
            for &row in &links.rows {
                (table.insert)(self, self.entities.find(new(row)).expect("a new entity"));
            }
            links.pairs.iter().for_each(|&(from, to)| (table.link)(self, new(from), new(to)));
            for &row in links.rows.iter().filter(|_| way == Way::Twin) {
                (table.link_outside)(self, map.old.as_slice()[row as usize], new(row), &map.old);
            }
        }
    }

    /// Inserts what the components require, and only then runs the hooks, entity by entity.
    fn welcome(&mut self, outline: &Outline, way: Way, map: &EntityMap) {
        let mut hooked = Vec::new();
        let mut columns = mem::take(&mut self.queue.columns);
        for cells in outline.lively.chunk_by(|a, b| a.row == b.row) {
            let entity = map.new[cells[0].row as usize];
            let slot = self.entities.find(entity).expect("a new entity");
            let given = cells.iter().map(|cell| cell.column).filter(|&c| way.brings::<W>(c));
            columns.clear();
            given
                .clone()
                .for_each(|c| self.insert_requirements(c, slot, true, &|_| true, &mut columns));
            hooked.extend(columns.iter().copied().chain(given).map(|column| (entity, column)));
        }
        self.queue.columns = columns;
        hooked.into_iter().for_each(|(entity, column)| self.run_insert_hook(entity, column));
    }
}
