//! Despawning: dependants first, then hooks, then the components, then the slot.

use super::hooks::{HookTable, Layer};
use super::{HookContext, Schema, State};
use crate::bits::BLOCK;
use crate::entity::{Entity, NoSuchEntity};
use alloc::vec::Vec;
use core::mem;

impl<W: Schema> State<W> {
    const ANY_HOOKS: bool = {
        let mut column = 0;
        while column < W::COMPONENTS && W::ENTRIES[column].behaviour.hooks.is_none() {
            column += 1;
        }
        column < W::COMPONENTS
    };

    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        self.slots.check(entity)?;
        if self.has_hooks(entity) {
            self.settled(|state| state.despawn_with_hooks(entity));
        } else {
            self.destroy(entity);
        }
        Ok(())
    }

    /// Despawns an entity if it is alive, and leaves what hooks queue to the caller.
    pub(super) fn despawn_now(&mut self, entity: Entity) {
        if !self.slots.contains(entity) {
            return;
        }
        if self.has_hooks(entity) {
            self.despawn_with_hooks(entity);
        } else {
            self.destroy(entity);
        }
    }

    pub(crate) fn clear(&mut self) {
        // What hooks spawn is only reserved until the end, so it is not among those alive.
        self.settled(|state| {
            for block in 0..state.slots.blocks() {
                while state.slots.alive(block) != 0 {
                    let lane = state.slots.alive(block).trailing_zeros() as usize;
                    state.despawn_now(state.slots.id(block * BLOCK + lane));
                }
            }
        });
    }

    #[inline(always)]
    fn has_hooks(&self, entity: Entity) -> bool {
        Self::ANY_HOOKS && self.next_hooked(entity, 0).is_some()
    }

    /// The entity's first component from number `from` on that has hooks.
    #[inline]
    fn next_hooked(&self, entity: Entity, from: usize) -> Option<(usize, &'static HookTable<W>)> {
        self.slots.used(entity.slot() / BLOCK, Self::STRIDE).find_map(|column| {
            let hooks = W::ENTRIES[column].behaviour.hooks.as_ref().filter(|_| column >= from)?;
            self.store.presence(column).contains(entity.slot()).then_some((column, hooks))
        })
    }

    /// Calls `call` with the hooks of each of the entity's components that has some.
    fn for_each_hooked(&mut self, entity: Entity, mut call: impl FnMut(&mut Self, &HookTable<W>)) {
        let mut from = 0;
        while let Some((column, hooks)) = self.next_hooked(entity, from) {
            call(self, hooks);
            from = column + 1;
        }
    }

    /// Walks the dependants depth first, with a stack on the heap. `doomed` holds the entities that
    /// wait on that stack for their dependants, which ends a cycle among them.
    fn despawn_with_hooks(&mut self, root: Entity) {
        enum Step {
            Visit(Entity),
            Finish(Entity),
        }
        // It is taken out so that a panic drops it and leaves no marks behind.
        let mut doomed = mem::take(&mut self.doomed);
        let (mut stack, mut dependants) = (Vec::new(), Vec::new());
        let mut next = Some(Step::Visit(root));
        while let Some(step) = next.take().or_else(|| stack.pop()) {
            match step {
                Step::Visit(entity)
                    if self.slots.contains(entity) && doomed.insert(entity.slot()) =>
                {
                    self.for_each_hooked(entity, |state, hooks| {
                        (hooks.dependants)(state.as_world(), entity, &mut dependants);
                    });
                    if dependants.is_empty() {
                        next = Some(Step::Finish(entity));
                    } else {
                        stack.push(Step::Finish(entity));
                        stack.extend(dependants.drain(..).rev().map(Step::Visit));
                    }
                }
                Step::Visit(_) => {}
                Step::Finish(entity) => {
                    for layer in [Layer::User, Layer::Links] {
                        self.for_each_hooked(entity, |state, hooks| {
                            if hooks.layer == layer {
                                (hooks.on_remove)(&mut HookContext::new(state), entity);
                            }
                        });
                    }
                    doomed.remove(entity.slot());
                    self.destroy(entity);
                }
            }
        }
        self.doomed = doomed;
    }

    /// Drops a living entity's components and frees its slot.
    #[inline(always)]
    fn destroy(&mut self, entity: Entity) {
        let slot = entity.slot();
        let remove = |column| self.store.remove_plain(column, slot);
        if self.slots.used(slot / BLOCK, Self::STRIDE).all(remove) {
            self.free(slot);
        } else {
            self.destroy_with_destructors(entity);
        }
    }

    #[inline(never)]
    fn destroy_with_destructors(&mut self, entity: Entity) {
        /// Finishes the job if a destructor panics, since a free slot must have no components.
        struct Finish<'a, W: Schema>(&'a mut State<W>, Entity);

        impl<W: Schema> Drop for Finish<'_, W> {
            fn drop(&mut self) {
                self.0.drop_components(self.1);
                self.0.free(self.1.slot());
            }
        }

        let finish = Finish(self, entity);
        finish.0.drop_components(entity);
        mem::forget(finish);
        self.free(entity.slot());
    }

    fn drop_components(&mut self, entity: Entity) {
        for column in self.slots.used(entity.slot() / BLOCK, Self::STRIDE) {
            match W::ENTRIES[column].remove {
                Some(remove) => remove(&mut self.store, entity),
                None => _ = self.store.remove_plain(column, entity.slot()),
            }
        }
    }

    /// Ends a living slot that has no components.
    #[inline(always)]
    pub(crate) fn free(&mut self, slot: usize) {
        let reusable = self.slots.deactivate(slot);
        if self.allocator.release(slot, reusable) {
            self.slots.clear_used(slot / BLOCK);
        }
    }
}
