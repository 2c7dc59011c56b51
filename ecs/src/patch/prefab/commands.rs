//! Copies that are made by commands, whose ids are known at once.

use super::Prefab;
use super::instantiate::{Reserved, Way};
use crate::command::Commands;
use crate::entity::{Entity, Slot};
use crate::layout::Shape;
use crate::patch::{EntityMap, fit};
use crate::raw::{Applied, ComponentLists};
use crate::snapshot::Cloneable;
use crate::world::Movable;
use alloc::vec::Vec;

impl<W: Movable + Cloneable> Commands<'_, W> {
    /// Queues [`Prefabs::instantiate`](crate::Prefabs::instantiate). The ids can be used in later commands at once.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone)] struct Health(u32);
    /// # #[derive(Component, Clone)] struct Boss;
    /// # world! { #[derive(Clone)] struct Game { components { Health, Boss } } }
    /// let (mut editor, mut world) = (Game::new(), Game::new());
    /// let orc = editor.spawn(Health(10));
    /// let prefab = editor.extract([orc]);
    ///
    /// world.run(|mut commands: Commands<Game>| {
    ///     let boss = commands.instantiate(&prefab)[orc];
    ///     commands.insert(boss, Boss);
    /// });
    /// assert_eq!(world.query::<(&Health, &Boss)>().count(), 1);
    /// ```
    pub fn instantiate(&mut self, prefab: &Prefab<W>) -> EntityMap {
        _ = const { &fit::to_enter::<W>() };
        let (structure, values) = (prefab.structure.clone(), prefab.values.clone().into_vec());
        let (lists, rows): (Vec<_>, Vec<_>) =
            values.into_iter().map(|listed| (listed.values, listed.rows)).unzip();
        let tickets = Vec::from_iter(structure.shapes.iter().map(|&shape| self.issue(shape, true)));
        let mut map = EntityMap::from_ids(structure.ids.clone());
        map.new.extend(tickets.iter().map(|ticket| ticket.entity));
        self.recorder.queue.commands.push(
            0,
            ComponentLists::new(lists),
            move |state, (), lists| {
                let (mut lists, reserved) = (lists.into_lists(), Reserved::ByCommand(&tickets));
                state.spawn_prefab(&structure, Way::Copy, reserved, &mut |_| None, &mut |put| {
                    lists.iter_mut().zip(&rows).for_each(|(list, rows)| put(list, rows));
                });
                Applied::Done
            },
        );
        map
    }

    /// Queues [`Prefabs::clone_entity`](crate::Prefabs::clone_entity), and returns the id of the twin. That is a copy of the
    /// entity as the commands before this one leave it. If the entity is dead by then, the twin's id is dead too.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone)] struct Health(u32);
    /// # world! { #[derive(Clone)] struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let slime = world.spawn(Health(10));
    /// let twin = world.run(|mut commands: Commands<Game>| {
    ///     commands.insert(slime, Health(5));
    ///     commands.clone_entity(slime)
    /// });
    /// assert_eq!(world.get::<Health>(twin).unwrap().0, 5);
    /// ```
    pub fn clone_entity(&mut self, entity: Entity) -> Entity {
        _ = const { &fit::to_leave::<W>(false) };
        // Other systems may be writing the columns. The shape of the entity's block is nearly always its own.
        let shape_at = |slot: Slot| self.recorder.spawner.allocator().shape(slot.block());
        let ticket =
            self.issue(self.recorder.entities.slot(entity).map_or(Shape::MIXED, shape_at), true);
        self.record(move |state| {
            if state.entities.contains(entity) {
                let prefab = state.extract(&mut [entity].into_iter());
                state.consume(prefab, Way::Twin, Reserved::ByCommand(&[ticket]), &mut Some);
            } else {
                let slot = state.redeem(ticket);
                state.entities.activate(slot, ticket.entity);
                state.free(slot);
            }
        });
        ticket.entity
    }
}
