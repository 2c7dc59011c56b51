//! Cascaded style and the parent's computed style → computed style.

use super::CascadedStyle;
use crate::css::{Display, Geometry, Ink, LocalTransform, Opacity, Value};
use crate::scene::{Dom, Work};
use ecs::prelude::*;

pub fn compute(
    tree: TreeRef<Dom>,
    changed: Query<Entity, Or<(Changed<CascadedStyle>, Changed<Tree<Dom>>)>>,
    cascaded: Query<&CascadedStyle>,
    mut styles: Query<(&mut Ink, &mut Geometry, &mut LocalTransform, &mut Opacity, &mut Display)>,
    mut work: ResMut<Work>,
) {
    let values_of = |element| cascaded.get(element).map_or(&[][..], |style| &style.0);
    let initial: (Ink, Geometry, LocalTransform, Opacity, Display) = Default::default();
    let initial = (&initial.0, &initial.1, &initial.2, &initial.3, &initial.4);

    tree.propagate(changed, |element, parent| {
        work.styled += 1;
        let values = values_of(element);
        let above = parent.and_then(|parent| styles.get(parent)).unwrap_or(initial);
        let ink = Ink::compute(values, above.0).resolve_em(above.0);
        let geometry = Geometry::compute(values, above.1).resolve_em(ink.em());
        let transform = LocalTransform::compute(values, above.2);
        let opacity = Opacity::compute(values, above.3);
        let display = Display::compute(values, above.4);

        let Some(mut style) = styles.get_mut(element) else { return false };
        let inherited_changed = style.0.set_if_neq(ink);
        let rest_changed = style.1.set_if_neq(geometry)
            | style.2.set_if_neq(transform)
            | style.3.set_if_neq(opacity)
            | style.4.set_if_neq(display);
        // The rest reaches only a child that asks for it with `inherit`.
        let asked_for = || tree.children(element).flat_map(values_of).any(Value::inherits);
        inherited_changed || (rest_changed && asked_for())
    });
}
