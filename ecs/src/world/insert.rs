//! Spawning and inserting, with the hooks and requirements that go with them.
//!
//! The methods whose names end in `_now` leave what hooks have queued to their caller. Those that
//! run hooks take their columns as [`Columns`], which need not be known at compile time.

use super::columns::{Columns, for_each_winner};
use super::parts::BundleParts;
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::raw::{HasComponent, One, Schema, WorldState};
use crate::schema::{Component, ComponentMut, HookTable, Layer};
use alloc::vec::Vec;

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn spawn<P: BundleParts<W>>(&mut self, parts: P) -> (Slot, Entity) {
        let slot = parts.reserve_slot(&mut self.allocator);
        if const { P::HAS_LIFECYCLE } {
            (slot, self.run_then_flush(|state| state.spawn_now(slot, parts)))
        } else {
            (slot, self.spawn_now(slot, parts))
        }
    }

    /// Makes an entity of a reserved slot.
    #[inline(always)]
    pub(super) fn spawn_now<P: BundleParts<W>>(&mut self, slot: Slot, parts: P) -> Entity {
        self.entities.activate(slot);
        let entity = self.entities.id(slot);
        if const { P::MEMBERS >= 2 } {
            let given = parts.given();
            // As in an insert, these are dropped once the entity is whole.
            let _displaced = parts.put_winners::<true>(self, slot, &());
            if const { P::HAS_LIFECYCLE } {
                self.after_insert(entity, slot, &given, true);
            }
        } else if const { P::HAS_LIFECYCLE } {
            let given = parts.given();
            parts.spawn(self, slot);
            self.after_insert(entity, slot, &given, true);
        } else {
            parts.spawn(self, slot);
        }
        entity
    }

    #[inline(always)]
    pub(crate) fn insert<P>(&mut self, entity: Entity, parts: P) -> Result<(), NoSuchEntity>
    where
        P: BundleParts<W>,
    {
        let Ok(slot) = self.entities.slot(entity) else { return Err(NoSuchEntity(entity)) };
        if const { P::HAS_LIFECYCLE } {
            self.run_then_flush(|state| state.insert_now(entity, slot, parts));
        } else {
            parts.insert(self, slot);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn get_or_insert_with<T: Component>(
        &mut self,
        entity: Entity,
        make: impl FnOnce() -> T,
    ) -> Result<ComponentMut<'_, T>, NoSuchEntity>
    where
        W: HasComponent<T>,
    {
        if self.column::<T>().get(entity).is_none() {
            self.entities.slot(entity)?;
            self.insert(entity, One(make()))?;
        }
        self.column_mut::<T>().into_mut(entity).ok_or(NoSuchEntity(entity))
    }

    /// Inserts on an entity that is alive in `slot`.
    #[inline]
    pub(super) fn insert_now<P: BundleParts<W>>(&mut self, entity: Entity, slot: Slot, parts: P) {
        if const { P::HAS_LIFECYCLE } {
            let given = parts.given();
            self.before_insert(entity, slot, &given);
            // These are dropped last, so that a destructor's panic cannot leave the insert half done.
            let _replaced = parts.insert(self, slot);
            self.after_insert(entity, slot, &given, false);
        } else {
            parts.insert(self, slot);
        }
    }

    /// Runs the hooks of what an insert of these columns will replace or displace.
    pub(crate) fn before_insert(&mut self, entity: Entity, slot: Slot, columns: &dyn Columns) {
        for layer in [Layer::User, Layer::Links] {
            for_each_winner::<W>(columns, &mut |column| {
                if let Some(hooks) = Self::hooks(column, layer)
                    && self.store.directory(column).contains(slot)
                {
                    (hooks.on_replace)(self, entity);
                }
                let rival = self.store.rival_at(column, slot);
                if let Some(hooks) = rival.and_then(|rival| Self::hooks(rival, layer)) {
                    (hooks.on_remove)(self, entity);
                }
            });
        }
    }

    pub(super) fn after_insert(
        &mut self,
        entity: Entity,
        slot: Slot,
        columns: &dyn Columns,
        spawning: bool,
    ) {
        self.on_insert(entity, columns, Layer::Links);
        let mut required = Vec::new();
        for_each_winner::<W>(columns, &mut |column| {
            self.insert_requirements(column, slot, spawning, &|_| true, &mut required)
        });
        self.on_insert(entity, &required, Layer::User);
        self.on_insert(entity, columns, Layer::User);
    }

    /// Inserts what a component requires, is `wanted` and the slot lacks, and what those require in turn. A cycle
    /// ends at the first component that is present. Those with hooks are added to `hooked`, each
    /// after what it requires.
    pub(crate) fn insert_requirements(
        &mut self,
        column: usize,
        slot: Slot,
        spawning: bool,
        wanted: &dyn Fn(usize) -> bool,
        hooked: &mut Vec<usize>,
    ) {
        for required in W::ENTRIES[column].behaviour.requirements {
            if self.store.directory(required.column).contains(slot) {
                continue;
            }
            // Any member of its exclusive set will do.
            if wanted(required.column) && self.store.rival_at(required.column, slot).is_none() {
                (required.insert)(self, slot, spawning);
                self.insert_requirements(required.column, slot, spawning, wanted, hooked);
                if W::ENTRIES[required.column].behaviour.hooks.is_some() {
                    hooked.push(required.column);
                }
            } else if spawning
                && !W::ENTRIES[required.column].transient
                && let Some(sweep) = &mut self.allocator.sweep
            {
                // The entity was placed as one that has all it requires.
                sweep.pending.insert(slot.block());
            }
        }
    }

    /// Runs the `on_insert` that a user has written for a component, if there is one.
    pub(crate) fn run_insert_hook(&mut self, entity: Entity, column: usize) {
        self.on_insert(entity, &column, Layer::User);
    }

    fn on_insert(&mut self, entity: Entity, columns: &dyn Columns, layer: Layer) {
        for_each_winner::<W>(columns, &mut |column| {
            if let Some(hooks) = Self::hooks(column, layer) {
                (hooks.on_insert)(self, entity);
            }
        });
    }

    /// The hooks of the component numbered `column`, if it has any in this layer.
    #[inline]
    pub(super) fn hooks(column: usize, layer: Layer) -> Option<&'static HookTable<Self>> {
        W::ENTRIES[column].behaviour.hooks.as_ref().filter(|hooks| hooks.layer == layer)
    }
}
