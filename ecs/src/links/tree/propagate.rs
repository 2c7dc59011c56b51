use super::TreeRef;
use crate::entity::Entity;
use crate::scratch::ScratchSet;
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
    /// #[derive(Component)] #[component(hooks)] struct Global(f32);
    /// world! { struct Game { components { Local, Global, Tree<Scene> } } }
    ///
    /// fn place(
    ///     tree: TreeRef<Scene>,
    ///     moved: Query<Entity, Or<(Changed<Local>, Changed<Tree<Scene>>)>>,
    ///     (mut lost_tree, mut lost_local): (Removed<Tree<Scene>>, Removed<Local>),
    ///     mut nodes: Query<(&Local, &mut Global)>,
    /// ) {
    ///     let stale = moved.iter().chain(lost_tree.read()).chain(lost_local.read());
    ///     tree.propagate(stale, |entity, parent| {
    ///         let above = parent.and_then(|p| nodes.get(p)).map_or(0.0, |(_, global)| global.0);
    ///         if let Some((local, global)) = nodes.get_mut(entity) {
    ///             global.0 = above + local.0;
    ///         }
    ///         true
    ///     });
    /// }
    ///
    /// // A `Global` that comes or goes marks its entity's `Local` as changed.
    /// impl Hooks<Game> for Global {
    ///     fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
    ///         world.get_mut::<Local>(entity).map(Mut::into_inner);
    ///     }
    ///
    ///     fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
    ///         Self::on_insert(world, entity);
    ///     }
    /// }
    ///
    /// let mut world = Game::new();
    /// let [ship, gun] = [10.0, 1.0].map(|x| world.spawn((Local(x), Global(0.0))));
    /// world.tree_mut::<Scene>().append(ship, gun)?;
    /// world.run_as("place", place);
    /// assert_eq!(world.get::<Global>(gun).unwrap().0, 11.0);
    ///
    /// world.remove::<Tree<Scene>>(gun);
    /// world.run_as("place", place);
    /// assert_eq!(world.get::<Global>(gun).unwrap().0, 1.0);
    /// # Ok::<(), ecs::TreeError>(())
    /// ```
    pub fn propagate(
        self,
        changed: impl IntoIterator<Item = Entity>,
        mut visit: impl FnMut(Entity, Option<Entity>) -> bool,
    ) {
        // The changed entities that are yet to be visited, and the entities that have none of those
        // at or above them.
        let (mut pending, mut settled) = (ScratchSet::default(), ScratchSet::default());
        let is_new =
            |e: &Entity| self.links.entities.contains(*e) && pending.insert(e.index() as usize);
        let changed: Vec<Entity> = changed.into_iter().filter(is_new).collect();
        let mut path = Vec::new();
        for entity in changed {
            let upwards = once(entity).chain(self.ancestors(entity));
            path.extend(upwards.take_while(|above| settled.insert(above.index() as usize)));
            while let Some(top) = path.pop() {
                let mut next = pending.contains(top.index() as usize).then_some(top);
                while let Some(entity) = next {
                    pending.remove(entity.index() as usize);
                    let descend = visit(entity, self.parent(entity));
                    let child = self.first_child(entity).filter(|_| descend);
                    next = child.or_else(|| self.after(entity, top));
                }
            }
        }
    }
}
