//! From a prefab to a world.
//!
//! All the entities are spawned, given their values and linked before any hook runs.

use super::{Prefab, Structure};
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::layout::Ticket;
use crate::patch::EntityMap;
use crate::raw::{List, Schema, WorldState, state};
use crate::schema::{Cause, LinkEdit};
use crate::snapshot::{Cloneable, cloner_at};
use crate::world::Movable;
use alloc::vec::Vec;

use core::mem;

/// Says what an id that is not the prefab's is to become. `None` makes it dead.
pub type Outside<'a> = &'a mut dyn FnMut(Entity) -> Option<Entity>;

/// Gives a list's values to the new entities of these rows, with their ids replaced.
type Put<'a, W> = &'a mut dyn FnMut(&mut List<W>, &[u32]);

/// The ways in differ in which components they include, and in the links that they make.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// With the transient components.
    Move,
    Copy,
    /// A copy that goes just after the original among its siblings.
    Twin,
}

/// Whether a command has handed out the ids of the first rows.
#[derive(Clone, Copy)]
pub(super) enum Reserved<'a> {
    No,
    /// Then what the hooks queue is left to whatever is applying that command.
    ByCommand(&'a [Ticket]),
}

impl Way {
    fn includes<W: Schema>(self, column: usize) -> bool {
        self == Self::Move || !W::ENTRIES[column].transient
    }
}

impl<W: Movable> WorldState<W> {
    pub(crate) fn instantiate(&mut self, prefab: &Prefab<W>, outside: Outside<'_>) -> EntityMap
    where
        W: Cloneable,
    {
        // The values are cloned into lists that are kept, so a prefab that is used again allocates none.
        let mut copies = mem::take(&mut self.scratch.lists);
        for (index, source) in prefab.values.lasting().map(|listed| &listed.values).enumerate() {
            if index == copies.len() {
                copies.push(List::new(source.entry()));
            }
            copies[index].copy_from(source, cloner_at(source.entry()));
        }
        let map =
            self.spawn_prefab(&prefab.structure, Way::Copy, Reserved::No, outside, &mut |put| {
                copies
                    .iter_mut()
                    .zip(prefab.values.lasting())
                    .for_each(|(copy, listed)| put(copy, &listed.rows));
            });
        self.scratch.lists = copies;
        map
    }

    pub(crate) fn move_in(&mut self, prefab: Prefab<W>, outside: Outside<'_>) -> EntityMap {
        self.consume(prefab, Way::Move, Reserved::No, outside)
    }

    pub(crate) fn clone_entity(&mut self, entity: Entity) -> Result<Entity, NoSuchEntity>
    where
        W: Cloneable,
    {
        self.entities.slot(entity)?;
        let prefab = self.extract(&mut [entity].into_iter());
        Ok(self.consume(prefab, Way::Twin, Reserved::No, &mut Some)[entity])
    }

    pub(super) fn consume(
        &mut self,
        prefab: Prefab<W>,
        way: Way,
        reserved: Reserved<'_>,
        outside: Outside<'_>,
    ) -> EntityMap {
        let Prefab { structure, mut values } = prefab;
        self.spawn_prefab(&structure, way, reserved, outside, &mut |put| {
            values.iter_mut().for_each(|listed| put(&mut listed.values, &listed.rows));
        })
    }

    /// Spawns an entity for each row. `values` calls what it is given with each list of their components.
    pub(super) fn spawn_prefab(
        &mut self,
        structure: &Structure,
        way: Way,
        reserved: Reserved<'_>,
        outside: Outside<'_>,
        values: &mut dyn FnMut(Put<'_, W>),
    ) -> EntityMap {
        // The list has the slot of each row, and behind those the slots for one component.
        let (mut all_slots, count) = (mem::take(&mut self.scratch.slots), structure.shapes.len());
        all_slots.clear();
        let tickets = if let Reserved::ByCommand(tickets) = reserved { tickets } else { &[] };
        for (&ticket, &shape) in tickets.iter().zip(&structure.shapes) {
            let slot = self.redeem(ticket);
            if self.allocator.shape(slot.block()) != shape {
                self.allocator.mark_unsorted(slot.block());
            }
            all_slots.push(slot);
        }
        let shapes = &structure.shapes[tickets.len()..];
        all_slots.extend(shapes.iter().map(|&shape| self.allocator.take_chosen(shape)));
        all_slots.resize(2 * count, Slot::nth(0));
        let (slots, targets) = all_slots.split_at_mut(count);
        let mut map = EntityMap::from_ids(structure.ids.clone());
        map.new.extend(tickets.iter().map(|ticket| ticket.entity));
        map.new.extend(slots[tickets.len()..].iter().map(|&slot| self.issue(slot)));

        let mut translate = |old| match map.get(old) {
            Some(new) => new,
            None if old == Entity::PLACEHOLDER => old,
            None => outside(old).unwrap_or(Entity::PLACEHOLDER),
        };
        self.spawn_rows(slots, &map.new, |state| {
            values(&mut |list, rows| {
                Self::map_ids(list, &mut translate);
                targets
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(target, &row)| *target = slots[row as usize]);
                state.store_list(list, &targets[..rows.len()], true);
            });
        });

        structure
            .disabled
            .iter()
            .for_each(|&row| _ = self.set_disabled(map.new[row as usize], true));
        self.link_rows(structure, way, &mut translate, slots);
        if const { !W::OBSERVERS.is_empty() } && way == Way::Twin {
            self.notice_twins(&|original| map.get(original));
        }
        match reserved {
            _ if structure.with_lifecycle.is_empty() => {}
            Reserved::No => self.run_then_flush(|state| state.complete_rows(structure, way, slots)),
            Reserved::ByCommand(_) => self.complete_rows(structure, way, slots),
        }
        self.scratch.slots = all_slots;
        map
    }

    fn link_rows(
        &mut self,
        structure: &Structure,
        way: Way,
        translate: &mut dyn FnMut(Entity) -> Entity,
        slots: &[Slot],
    ) {
        for links in structure.links.iter().filter(|links| way.includes::<W>(links.column)) {
            let (table, world) = (
                Self::link_table(links.column).expect("a component that links"),
                self.as_world_mut(),
            );
            links.rows.iter().for_each(|&row| (table.insert)(world, slots[row as usize], true));
            // A link to an outside entity that is dead here is left out.
            let new = |&edit: &LinkEdit| {
                let living = |id| {
                    Some(translate(id)).filter(|&id| state(world).entities.contains(id)).ok_or(())
                };
                match (edit, edit.try_map(living).ok()?) {
                    (
                        LinkEdit::Attach { child: original, after, .. },
                        LinkEdit::Attach { child, parent, .. },
                    ) if way == Way::Twin && after == Some(original) => {
                        Some(LinkEdit::Attach { child, parent, after })
                    }
                    (_, new) => Some(new),
                }
            };
            let edits = Vec::from_iter(links.edits.iter().filter_map(new));
            (table.apply)(world, &edits);
        }
    }

    /// Inserts what the components require, and only then runs the hooks, entity by entity.
    fn complete_rows(&mut self, structure: &Structure, way: Way, slots: &[Slot]) {
        let cause = match way {
            _ if !structure.copied => Cause::FirstHand,
            Way::Move => Cause::Move,
            Way::Copy | Way::Twin => Cause::Copy,
        };
        // A copy lacks what its original has lost. But it may have been without its transient components on the way.
        let wanted = |column: usize| !structure.copied || W::ENTRIES[column].transient;
        let (mut due, mut columns) = (self.no_hooks(), mem::take(&mut self.scratch.columns));
        for cells in structure.with_lifecycle.chunk_by(|a, b| a.row == b.row) {
            columns.clear();
            columns.extend(
                cells.iter().map(|cell| cell.column).filter(|&column| way.includes::<W>(column)),
            );
            let slot = slots[cells[0].row as usize];
            if cause == Cause::FirstHand {
                columns.iter().for_each(|&column| self.notice_added(slot, column));
            }
            self.require(slot, &columns, (true, cause), &wanted, &mut due);
        }
        self.scratch.columns = columns;
        self.run_hooks(due, cause);
    }
}
