//! The tree and `display` → the render list, which is a sparse column sorted in draw order.

use crate::css::Display;
use crate::scene::{Dom, Kind, Restructured, Root, Tag, Work};
use ecs::prelude::*;

/// An element's place in the render list. One that is not displayed has none.
#[derive(Component)]
#[component(sparse)]
pub struct DrawOrder {
    rank: usize,
    /// How many ancestors it has. A group ends at the next entry that is no deeper.
    pub depth: usize,
}

pub fn is_stale(toggled: Query<Entity, Changed<Display>>, mut restructured: Restructured) -> bool {
    restructured.take() || !toggled.is_empty()
}

pub fn sort(
    tree: TreeRef<Dom>,
    root: Query<Entity, With<Root>>,
    elements: Query<(&Tag, &Display)>,
    mut list: Edit<DrawOrder>,
    mut work: ResMut<Work>,
) -> Result<(), NoSuchEntity> {
    let mut rank = 0;
    for element in root.iter().flat_map(|root| tree.subtree(root)) {
        let depth = match tree.parent(element) {
            Some(parent) => list.get(parent).and_then(|above| {
                let (tag, _) = elements.get(parent)?;
                (tag.kind == Kind::Container).then_some(above.depth + 1)
            }),
            None => Some(0),
        };
        let drawn =
            |(tag, display): (&Tag, &Display)| display.is_drawn() && tag.kind != Kind::Inert;
        if let Some(depth) = depth.filter(|_| elements.get(element).is_some_and(drawn)) {
            list.insert(element, DrawOrder { rank, depth })?;
            rank += 1;
        } else {
            list.remove(element);
        }
    }
    // Entries that were there before are still mostly in order, which the sort is quick with.
    list.sort_by(|a, b| a.rank.cmp(&b.rank));
    work.ordered = rank;
    Ok(())
}
