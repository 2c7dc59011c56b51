//! Spawning, inserting and removing, with the hooks and requirements that go with them.
//!
//! The methods whose names end in `_now` leave what hooks have queued to their caller.

use super::bundle::Parts;
use super::hooks::{HookTable, Layer};
use super::{Accepts, HasComponent, HookContext, Requiring, Schema, State};
use crate::access::Access;
use crate::entity::{Entity, NoSuchEntity};
use crate::storage::Component;

impl<W: Schema> State<W> {
    #[inline(always)]
    pub(crate) fn spawn<P: Parts<W>>(&mut self, parts: P) -> Entity {
        let slot = self.allocator.take(P::SHAPE);
        if const { P::PROFILE.active } {
            self.settled(|state| state.spawn_now(slot, parts))
        } else {
            self.spawn_now(slot, parts)
        }
    }

    /// Makes an entity of a reserved slot.
    #[inline(always)]
    pub(super) fn spawn_now<P: Parts<W>>(&mut self, slot: usize, parts: P) -> Entity {
        self.slots.activate(slot);
        parts.insert_new(self, slot);
        let entity = self.slots.id(slot);
        if const { P::PROFILE.active } {
            self.after_insert(entity, P::COLUMNS);
        }
        entity
    }

    #[inline(always)]
    pub(crate) fn insert<P>(&mut self, entity: Entity, parts: P) -> Result<(), NoSuchEntity>
    where
        P: Parts<W>,
    {
        self.slots.check(entity)?;
        if const { P::PROFILE.active } {
            self.settled(|state| state.insert_now(entity, parts));
        } else {
            parts.insert(self, entity.slot());
        }
        Ok(())
    }

    /// Inserts on an entity that is alive.
    #[inline]
    pub(super) fn insert_now<P: Parts<W>>(&mut self, entity: Entity, parts: P) {
        if const { P::PROFILE.active } {
            self.before_insert(entity, P::COLUMNS);
        }
        // These are dropped last, so that a destructor's panic cannot leave the insert half done.
        let _replaced = parts.insert(self, entity.slot());
        if const { P::PROFILE.active } {
            self.after_insert(entity, P::COLUMNS);
        }
    }

    fn before_insert(&mut self, entity: Entity, columns: &Access) {
        for layer in [Layer::User, Layer::Links] {
            columns.for_each_entry(&mut |column| {
                if let Some(hooks) = HookTable::of(column, layer)
                    && self.store.presence(column).contains(entity.slot())
                {
                    (hooks.on_replace)(&mut HookContext::new(self), entity);
                }
            });
        }
    }

    fn after_insert(&mut self, entity: Entity, columns: &Access) {
        columns.for_each_entry(&mut |column| self.on_insert(entity, column, Layer::Links));
        let mut requiring = Requiring::new(self, entity);
        columns.for_each_entry(&mut |column| requiring.requirements_of(column));
        let required = requiring.into_hooked();
        required.into_iter().for_each(|column| self.on_insert(entity, column, Layer::User));
        columns.for_each_entry(&mut |column| self.on_insert(entity, column, Layer::User));
    }

    fn on_insert(&mut self, entity: Entity, column: usize, layer: Layer) {
        if let Some(hooks) = HookTable::of(column, layer) {
            (hooks.on_insert)(&mut HookContext::new(self), entity);
        }
    }

    #[inline(always)]
    pub(crate) fn remove<T: Component>(&mut self, entity: Entity) -> Option<T>
    where
        W: HasComponent<T>,
    {
        if const { W::ENTRIES[W::INDEX].behaviour.hooks.is_some() } {
            self.settled(|state| state.remove_now(entity))
        } else {
            self.remove_now(entity)
        }
    }

    #[inline(always)]
    pub(super) fn remove_now<T: Component>(&mut self, entity: Entity) -> Option<T>
    where
        W: HasComponent<T>,
    {
        if !self.slots.is_current(entity) {
            return None;
        }
        if let Some(hooks) = const { &W::ENTRIES[W::INDEX].behaviour.hooks }
            && self.store.column::<T>().presence().contains(entity.slot())
        {
            (hooks.on_remove)(&mut HookContext::new(self), entity);
        }
        self.store.column_mut::<T>().remove(entity)
    }

    /// Makes room for `additional` entities spawned as `B`. Says whether it could.
    pub(crate) fn reserve<B>(&mut self, additional: usize) -> bool
    where
        W: Accepts<B>,
    {
        self.try_reserve(additional, <W::Parts as Parts<W>>::COLUMNS)
    }
}
