//! Local transforms → transforms to the picture's pixels.

use super::{Viewport, ViewportChanged};
use crate::css::LocalTransform;
use crate::scene::{Dom, Root, Work};
use ecs::prelude::*;
use tiny_skia::Transform;

#[derive(Component, Default, PartialEq)]
#[component(track)]
pub struct GlobalTransform(pub Transform);

pub fn place(
    tree: TreeRef<Dom>,
    (viewport, mut new_viewport): (Res<Viewport>, EventReader<ViewportChanged>),
    root: Query<Entity, With<Root>>,
    moved: Query<Entity, Or<(Changed<LocalTransform>, Changed<Tree<Dom>>)>>,
    mut elements: Query<(&LocalTransform, &mut GlobalTransform)>,
    mut work: ResMut<Work>,
) {
    let refitted = root.single().ok().filter(|_| new_viewport.read().count() > 0);
    tree.propagate(moved.iter().chain(refitted), |element, parent| {
        work.placed += 1;
        let above = parent.and_then(|parent| elements.get(parent)).map(|(_, global)| global.0);
        elements.get_mut(element).is_some_and(|(local, mut global)| {
            global.set_if_neq(GlobalTransform(match above {
                Some(above) => above.pre_concat(local.matrix),
                // The root's own transform lies outside its view box.
                None => viewport.zoom.pre_concat(local.matrix).pre_concat(viewport.view),
            }))
        })
    });
}
