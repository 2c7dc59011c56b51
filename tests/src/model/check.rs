//! Compares a world with its model, and rebuilds the model after a panic.

use super::ops::READERS;
use super::reference::{Forest, Model, Unread};
use super::world::*;
use ecs::prelude::*;
use std::collections::BTreeSet;

#[derive(Clone)]
pub struct Pair {
    pub world: Game,
    pub model: Model,
}

impl Pair {
    pub fn new() -> Self {
        let mut pair = Self { world: Game::new(), model: Model::new() };
        // This makes the readers known, so that the logs wait for them.
        pair.resynchronise();
        pair
    }

    /// The model, to do what the world has just done.
    pub fn follow(&mut self) -> &mut Model {
        self.model.supply.extend(self.world.resource_mut::<Journal>().spawned.drain(..));
        &mut self.model
    }

    pub fn read_changes(&mut self, kind: Kind, reader: usize) -> Unread {
        with_kind!(kind, [Watched Rare Mark], T => self.world.run_as(
            &format!("{kind:?} {reader}"),
            |added: Query<Entity, Added<T>>,
             changed: Query<Entity, Changed<T>>,
             mut removed: Removed<T>| Unread {
                added: added.iter().collect(),
                changed: changed.iter().collect(),
                removed: removed.read().collect(),
            },
        ))
    }

    pub fn read_notes(&mut self, reader: usize, most: usize) -> Vec<u32> {
        self.world.run_as(&format!("notes {reader}"), |mut notes: EventReader<Note>| {
            notes.read().take(most).map(|note| note.0).collect()
        })
    }

    /// Compares the hooks' calls since the last time.
    pub fn check_hooks(&mut self) {
        assert_eq!(self.follow().supply, [], "the hooks have spawned too many");
        assert_eq!(self.world.resource::<Journal>().calls, self.model.calls);
        self.world.resource_mut::<Journal>().calls.clear();
        self.model.calls.clear();
    }

    /// Compares all that can be looked up by an id, which may be dead.
    pub fn check_entity(&self, entity: Entity) {
        let Self { world, model } = self;
        assert_eq!(world.contains(entity), model.alive.contains(&entity), "{entity} is alive");
        for &kind in KINDS {
            let value = with_kind!(kind, T => world.get(entity).map(T::value));
            assert_eq!(value, model.get(entity, kind), "{kind:?} of {entity}");
        }
        check_node(world.tree::<Scene>(), &model.forests[Which::Scene as usize], entity);
        check_node(world.tree::<Inventory>(), &model.forests[Which::Inventory as usize], entity);
        let group = model.group(entity);
        let mut members: Vec<_> = world.groups::<Squad>().members(entity).take(1 << 16).collect();
        members.sort();
        assert!(members.iter().eq(&group), "{entity} is with {members:?}, not {group:?}");
    }

    pub fn check_all(&self) {
        let Self { world, model } = self;
        assert_eq!(world.len(), model.alive.len());
        assert_eq!(rows(world.query::<Entity>(), |e| e), Vec::from_iter(model.alive.clone()));
        model.alive.iter().for_each(|&entity| self.check_entity(entity));
        for &kind in KINDS {
            let found = with_kind!(kind, T => {
                rows(world.query::<(Entity, &T)>(), |(e, part)| (e, part.value()))
            });
            assert_eq!(found, Vec::from_iter(model.column(kind).values.clone()), "{kind:?}");
            if kind.is_sparse() {
                assert_eq!(self.order(kind), model.column(kind).order, "the order of {kind:?}");
            }
        }

        let has = |entity, kind| model.get(entity, kind).is_some();
        let join = world.query_filtered::<
            (Entity, &Plain, Option<&Packed>),
            (Without<Mark>, Or<(With<Tag>, With<Rare>)>),
        >();
        let expected = (model.column(Kind::Plain).values.iter())
            .filter(|&(&e, _)| !has(e, Kind::Mark) && (has(e, Kind::Tag) || has(e, Kind::Rare)))
            .map(|(&e, &plain)| (e, plain, model.get(e, Kind::Packed)));
        let found = rows(join, |(e, plain, packed)| (e, plain.value(), packed.map(Packed::value)));
        assert_eq!(found, Vec::from_iter(expected));
    }

    fn order(&self, kind: Kind) -> Vec<Entity> {
        with_kind!(kind, [Packed Rare], T => {
            self.world.query::<(&T, Entity)>().iter().in_column_order().map(|(_, e)| e).collect()
        })
    }

    /// After a panic the world is valid but unspecified. This takes its contents as the model's,
    /// reading each fact in one way only, and then checks that the other ways agree.
    pub fn resynchronise(&mut self) {
        let before = std::mem::replace(&mut self.model, Model::new());
        *self.world.resource_mut::<Journal>() = Journal::default();
        let (world, model) = (&self.world, &mut self.model);
        model.newest = before.newest;
        for entity in world.query::<Entity>() {
            if before.alive.contains(&entity) {
                model.alive.insert(entity);
            } else {
                model.admit(entity);
            }
            for &kind in KINDS {
                let value = with_kind!(kind, T => world.get(entity).map(T::value));
                model.column_mut(kind).values.extend(value.map(|value| (entity, value)));
            }
            for which in [Which::Scene, Which::Inventory] {
                let forest = &mut model.forests[which as usize];
                let children: Vec<_> = with_tree!(which, M => {
                    world.tree::<M>().children(entity).take(world.len()).collect()
                });
                for &child in &children {
                    assert!(forest.lineage(entity).all(|e| e != child), "{child} is on a cycle");
                    assert!(world.contains(child), "{entity} has the dead child {child}");
                    assert_eq!(
                        forest.parents.insert(child, entity),
                        None,
                        "{child} is listed twice"
                    );
                }
                forest.children.extend((!children.is_empty()).then_some((entity, children)));
            }
            let group: BTreeSet<_> = world.groups::<Squad>().members(entity).collect();
            if group.len() > 1 && group.first() == Some(&entity) {
                model.groups.push(group);
            }
        }
        for kind in KINDS.iter().copied().filter(|kind| kind.is_sparse()) {
            let order = self.order(kind);
            let column = self.model.column_mut(kind);
            assert!(BTreeSet::from_iter(&order).into_iter().eq(column.values.keys()));
            column.order = order;
        }
        for reader in 0..READERS {
            self.read_notes(reader, usize::MAX);
            for &kind in KINDS.iter().filter(|kind| kind.is_tracked()) {
                self.read_changes(kind, reader);
            }
        }
        self.world.take_command_error();
        before.alive.iter().for_each(|&entity| self.check_entity(entity));
        self.check_all();
    }
}

/// A query's rows, sorted, once stepping, folding and counting have been seen to agree.
fn rows<'w, D: ecs::bounds::ReadOnly, F: ecs::QueryFilter, R: Ord + std::fmt::Debug>(
    query: Query<'w, D, F>,
    row: impl Fn(D::Item<'w>) -> R,
) -> Vec<R> {
    let (mut stepped, mut folded) = (Vec::new(), Vec::new());
    for item in query {
        stepped.push(row(item));
    }
    query.into_iter().for_each(|item| folded.push(row(item)));
    assert_eq!(stepped, folded);
    assert_eq!(query.count(), stepped.len());
    stepped.sort();
    stepped
}

fn check_node<M: 'static>(tree: TreeRef<M>, forest: &Forest, entity: Entity) {
    let children = forest.children(entity);
    assert_eq!(tree.parent(entity), forest.parents.get(&entity).copied(), "{entity}'s parent");
    assert!(tree.children(entity).eq(children.iter().copied()), "{entity}'s children");
    assert!(tree.children(entity).rev().eq(children.into_iter().rev()), "{entity}'s children");
}
