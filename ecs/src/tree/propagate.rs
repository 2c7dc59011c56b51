use super::TreeRef;
use crate::Entity;
use crate::bits::BitSet;
use alloc::vec::Vec;

impl<M: 'static> TreeRef<'_, M> {
    /// Calls `visit(entity, parent)` once for each of `changed` and all that is below them, parents
    /// before children. The rest of the tree is not visited, and dead ids are passed over.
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
    ///         if let Some((local, global)) = nodes.get_mut(entity) {
    ///             global.0 = above + local.0;
    ///         }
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
        mut visit: impl FnMut(Entity, Option<Entity>),
    ) {
        // Entities known to be changed or below a change, and entities known to be neither.
        let (mut dirty, mut clean) = (BitSet::EMPTY, BitSet::EMPTY);
        let is_new = |e: &Entity| self.links.slots.contains(*e) && dirty.insert(e.slot());
        let changed: Vec<Entity> = changed.into_iter().filter(is_new).collect();
        let mut path = Vec::new();
        for entity in changed {
            let mut covered = false;
            for ancestor in self.ancestors(entity).map(Entity::slot) {
                covered = dirty.contains(ancestor);
                if covered || clean.contains(ancestor) {
                    break;
                }
                path.push(ancestor);
            }
            let known = if covered { &mut dirty } else { &mut clean };
            path.drain(..).for_each(|slot| _ = known.insert(slot));
            if !covered {
                visit(entity, self.parent(entity));
                self.descendants(entity).for_each(|below| visit(below, self.parent(below)));
            }
        }
    }
}
