use super::TreeRef;
use crate::Entity;
use crate::bits::BitSet;
use alloc::vec::Vec;
use core::iter::once;

impl<M: 'static> TreeRef<'_, M> {
    /// Carries changes down the tree. Calls `visit(entity, parent)` for each of `changed`, and for
    /// the children of each entity for which it returns `true`. Each is visited once, and after any
    /// ancestor that is visited. Dead ids are passed over.
    ///
    /// It takes time in proportion to what it visits, and to the ancestors of that.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// struct Scene;
    /// #[derive(Component)] #[component(track)] struct Local(f32);
    /// #[derive(Component)] struct Global(f32);
    /// world! { struct Game { components { Local, Global, Tree<Scene> } } }
    ///
    /// fn place(
    ///     tree: TreeRef<Scene>,
    ///     moved: Query<Entity, Or<(Changed<Local>, Changed<Tree<Scene>>)>>,
    ///     mut nodes: Query<(&Local, &mut Global)>,
    /// ) {
    ///     tree.propagate(moved, |entity, parent| {
    ///         let above = parent.and_then(|p| nodes.get(p)).map_or(0.0, |(_, global)| global.0);
    ///         let Some((local, global)) = nodes.get_mut(entity) else { return false };
    ///         let before = std::mem::replace(&mut global.0, above + local.0);
    ///         global.0 != before
    ///     });
    /// }
    ///
    /// let mut world = Game::new();
    /// let [ship, gun] = [10.0, 1.0].map(|x| world.spawn((Local(x), Global(0.0))));
    /// world.tree_mut::<Scene>().append(ship, gun)?;
    /// world.run_as("place", place);
    /// assert_eq!(world.get::<Global>(gun).unwrap().0, 11.0);
    /// # Ok::<(), ecs::TreeError>(())
    /// ```
    pub fn propagate(
        self,
        changed: impl IntoIterator<Item = Entity>,
        mut visit: impl FnMut(Entity, Option<Entity>) -> bool,
    ) {
        // The changed entities that are yet to be visited, and the entities that have none of those
        // at or above them.
        let (mut pending, mut settled) = (BitSet::EMPTY, BitSet::EMPTY);
        let is_new = |e: &Entity| self.links.slots.contains(*e) && pending.insert(e.slot());
        let changed: Vec<Entity> = changed.into_iter().filter(is_new).collect();
        let mut path = Vec::new();
        for entity in changed {
            let upwards = once(entity).chain(self.ancestors(entity));
            path.extend(upwards.take_while(|above| settled.insert(above.slot())));
            while let Some(top) = path.pop() {
                let mut next = pending.contains(top.slot()).then_some(top);
                while let Some(entity) = next {
                    pending.remove(entity.slot());
                    let descend = visit(entity, self.parent(entity));
                    let child = self.first_child(entity).filter(|_| descend);
                    next = child.or_else(|| self.after(entity, top));
                }
            }
        }
    }
}
