//! Despawning: dependants first, then hooks, then the components, then the slot.

use crate::bits::{BLOCK, Ones};
use crate::entity::{Entity, IdList, NoSuchEntity, Slot};
use crate::raw::{Schema, WorldState};
use crate::schema::{Cause, HookTable};
use crate::scratch::ScratchSet;
use alloc::vec::Vec;
use core::mem;

impl<W: Schema> WorldState<W> {
    const ANY_HOOKS: bool = {
        let mut column = 0;
        while column < W::COMPONENTS && W::ENTRIES[column].behaviour.hooks.is_none() {
            column += 1;
        }
        column < W::COMPONENTS
    };

    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        let slot = self.entities.slot(entity)?;
        if self.has_hooks(slot) {
            self.run_then_flush(|state| state.despawn_with_hooks(entity));
        } else {
            self.destroy(entity, slot);
        }
        self.keep_compact_after_despawn();
        self.age_logs_after_despawn();
        Ok(())
    }

    /// Despawns an entity if it is alive, and leaves what hooks queue to the caller.
    pub(crate) fn despawn_now(&mut self, entity: Entity) {
        match self.entities.slot(entity) {
            Ok(slot) if self.has_hooks(slot) => self.despawn_with_hooks(entity),
            Ok(slot) => self.destroy(entity, slot),
            Err(_) => {}
        }
    }

    pub(crate) fn clear(&mut self) {
        // What hooks spawn is only reserved until the end, so it is not among those alive.
        self.run_then_flush(|state| {
            for word in 0..state.entities.reach() / BLOCK {
                Ones(state.entities.summary(word))
                    .for_each(|i| state.clear_block(word * BLOCK + i));
            }
        });
        self.drop_events();
    }

    fn clear_block(&mut self, block: usize) {
        let alive = self.entities.alive(block);
        let is_plain = |column: usize| {
            let info = &W::ENTRIES[column];
            info.is_trivial_to_remove() && info.behaviour.hooks.is_none()
        };
        if alive != 0 && self.entities.used(block, Self::STRIDE).all(is_plain) {
            for column in self.entities.used(block, Self::STRIDE) {
                self.store.try_forget(column, block, alive);
            }
            let retired = self.entities.deactivate_block(block, &mut self.allocator.taken);
            return self.release(block, alive & !retired, retired);
        }
        // Every entity goes, so dependants decide only the order, and transient ones must not.
        let lasting = |column: usize| !W::ENTRIES[column].transient;
        let find = |state: &Self, slot, found: &mut _| state.dependants(slot, lasting, found);
        while let Some(slot) = Slot::each(block, self.entities.alive(block)).next() {
            let entity = self.entities.id(slot);
            if self.has_hooks(slot) {
                self.despawn_walking(entity, &|_| Cause::FirstHand, find, |_, _, _| {});
            } else {
                self.destroy(entity, slot);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn has_hooks(&self, slot: Slot) -> bool {
        Self::ANY_HOOKS && self.next_hooked(slot, 0).is_some()
    }

    /// The slot's first component from number `from` on that has hooks.
    #[inline]
    fn next_hooked(&self, slot: Slot, from: usize) -> Option<(usize, &'static HookTable<W>)> {
        self.entities.used(slot.block(), Self::STRIDE).find_map(|column| {
            let hooks = W::ENTRIES[column].behaviour.hooks.as_ref().filter(|_| column >= from)?;
            self.store.directory(column).contains(slot).then_some((column, hooks))
        })
    }

    /// The living among `roots`, and then their dependants through the components that `counts`
    /// accepts, to any depth.
    pub(crate) fn with_dependants(
        &self,
        roots: &mut dyn Iterator<Item = Entity>,
        counts: fn(usize) -> bool,
    ) -> IdList {
        let (mut ids, mut found, mut next) = (IdList::default(), Vec::from_iter(roots), 0);
        loop {
            found.drain(..).filter(|&e| self.entities.contains(e)).for_each(|e| _ = ids.add(e));
            let Some(&entity) = ids.as_slice().get(next) else { return ids };
            next += 1;
            let slot = self.entities.slot(entity).expect("only the living are added");
            self.dependants(slot, counts, &mut found);
        }
    }

    /// Adds to `found` a living slot's dependants through the components that `counts` accepts.
    #[inline]
    pub(crate) fn dependants(
        &self,
        slot: Slot,
        counts: impl Fn(usize) -> bool,
        found: &mut Vec<Entity>,
    ) {
        let mut from = 0;
        while let Some((column, hooks)) = self.next_hooked(slot, from) {
            if counts(column) && (!self.pending.is_muted || W::ENTRIES[column].behaviour.is_link())
            {
                (hooks.dependants)(self.as_world(), self.entities.id(slot), found);
            }
            from = column + 1;
        }
    }

    fn despawn_with_hooks(&mut self, root: Entity) {
        self.despawn_salvaging(root, Cause::FirstHand, |_, _, _| {});
    }

    /// Despawns an entity, if it is alive, and its dependants. `salvage` may take the components of
    /// each once its hooks have run.
    pub(crate) fn despawn_salvaging(
        &mut self,
        root: Entity,
        cause: Cause,
        salvage: impl FnMut(&mut Self, Entity, Slot),
    ) {
        let find = |state: &Self, slot, found: &mut _| state.dependants(slot, |_| true, found);
        self.despawn_walking(root, &|_| cause, find, salvage);
    }

    /// The same, where `cause` says why each entity goes, and `find` gives the dependants of a slot.
    ///
    /// It walks them depth first, with a stack on the heap. `doomed` holds the entities that have had
    /// to wait on that stack for their dependants, which ends a cycle among them.
    pub(crate) fn despawn_walking(
        &mut self,
        root: Entity,
        cause: &dyn Fn(Entity) -> Cause,
        find: impl Fn(&Self, Slot, &mut Vec<Entity>),
        mut salvage: impl FnMut(&mut Self, Entity, Slot),
    ) {
        enum Step {
            Visit(Entity),
            Finish(Entity, Slot),
        }
        let mut doomed = ScratchSet::default();
        let (mut stack, mut dependants) = (Vec::new(), Vec::new());
        let mut next = Some(Step::Visit(root));
        while let Some(step) = next.take().or_else(|| stack.pop()) {
            match step {
                Step::Visit(entity) => {
                    let slot = self.entities.slot(entity).ok();
                    let Some(slot) = slot.filter(|slot| !doomed.contains(slot.number())) else {
                        continue;
                    };
                    find(self, slot, &mut dependants);
                    if dependants.is_empty() {
                        next = Some(Step::Finish(entity, slot));
                    } else {
                        doomed.insert(slot.number());
                        stack.push(Step::Finish(entity, slot));
                        stack.extend(dependants.drain(..).rev().map(Step::Visit));
                    }
                }
                Step::Finish(entity, slot) => {
                    self.before_remove(slot, cause(entity), |state, visit| {
                        state.entities.used(slot.block(), Self::STRIDE).for_each(visit)
                    });
                    salvage(self, entity, slot);
                    self.destroy(entity, slot);
                }
            }
        }
    }

    /// Despawns the entity of a living slot, which has no links.
    pub(crate) fn despawn_without_hooks(&mut self, slot: Slot) {
        self.destroy(self.entities.id(slot), slot);
    }

    /// Drops a living slot's components and frees it.
    #[inline(always)]
    fn destroy(&mut self, entity: Entity, slot: Slot) {
        let forget = |column| self.store.try_forget(column, slot.block(), slot.bit());
        if self.entities.used(slot.block(), Self::STRIDE).all(forget) {
            self.free_entity(entity, slot);
        } else {
            self.destroy_with_destructors(slot);
        }
    }

    #[inline(never)]
    fn destroy_with_destructors(&mut self, slot: Slot) {
        /// Finishes the job if a destructor panics, since a free slot must have no components.
        struct Finish<'a, W: Schema>(&'a mut WorldState<W>, Slot);

        impl<W: Schema> Drop for Finish<'_, W> {
            fn drop(&mut self) {
                self.0.drop_components(self.1);
                self.0.free(self.1);
            }
        }

        let finish = Finish(self, slot);
        finish.0.drop_components(slot);
        mem::forget(finish);
        self.free(slot);
    }

    fn drop_components(&mut self, slot: Slot) {
        for column in self.entities.used(slot.block(), Self::STRIDE) {
            if !self.store.try_forget(column, slot.block(), slot.bit()) {
                self.store.writer(column, &self.entities, 0, false).drop_value(slot);
            }
        }
    }

    /// Ends a living slot that has no components.
    pub(crate) fn free(&mut self, slot: Slot) {
        self.free_entity(self.entities.id(slot), slot);
    }

    /// The same, for a caller who has the slot's id and so saves looking it up.
    #[inline(always)]
    fn free_entity(&mut self, entity: Entity, slot: Slot) {
        if self.entities.deactivate(entity, slot, &mut self.allocator.taken) {
            self.release(slot.block(), slot.bit(), 0);
        } else {
            self.retire(slot);
        }
    }

    #[cold]
    fn retire(&mut self, slot: Slot) {
        self.release(slot.block(), 0, slot.bit());
    }

    #[inline(always)]
    fn release(&mut self, block: usize, freed: u64, retired: u64) {
        if self.allocator.release(block, freed, retired) {
            self.entities.clear_used(block);
            self.cut_down_tables();
        }
    }
}
