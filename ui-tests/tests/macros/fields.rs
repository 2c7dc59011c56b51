//! `#[derive(Component)]` searches the fields for ids, and must accept a field of any type.
#![allow(dead_code)]

use ecs::prelude::*;
use std::collections::HashMap;
use std::marker::PhantomData;

const SIZE: usize = 2;

struct Grid<T, const N: usize>([T; N]);

macro_rules! ids {
    () => { Vec<Entity> };
}

#[derive(Component)]
struct Odd<T: Iterator, const N: usize> {
    r#type: Grid<Entity, SIZE>,
    grid: Grid<u8, N>,
    callback: Box<dyn Fn(&str) -> Vec<Entity>>,
    function: fn(&Entity) -> &Entity,
    pointer: *const Entity,
    text: (&'static str, Box<str>, &'static [Entity]),
    projected: Option<T::Item>,
    qualified: <Vec<Entity> as IntoIterator>::Item,
    marker: PhantomData<T>,
    expanded: ids!(),
    unhashable: HashMap<f32, Entity>,
    long: (u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, Entity),
    #[deprecated]
    old: Entity,
    #[cfg(any())]
    absent: Missing,
}

#[derive(Component)]
struct Borrowed<'a>(&'a str, #[map_entities(skip)] Option<&'a Entity>);

#[derive(Component, Clone, Copy)]
#[repr(C, packed(2))]
struct Packed(u8, #[map_entities(skip)] Entity);

#[derive(Component)]
union Either {
    #[map_entities(skip)]
    id: Entity,
    bits: u64,
}

#[derive(Component, MapEntities)]
enum Never {}

#[derive(Component)]
enum Guarded {
    #[deprecated]
    Old(Entity),
    New {
        __map: Entity,
        search: Option<Box<Self>>,
    },
}

impl Drop for Guarded {
    fn drop(&mut self) {}
}

#[derive(MapEntities)]
#[map_entities(crate = ecs)]
struct View<'a, T: ?Sized>(&'a str, Entity, T);

#[test]
fn skipped_fields_that_cannot_be_borrowed_keep_their_ids_and_the_rest_are_mapped() {
    world! { struct Game { components { Packed, Guarded, Either, Never, Borrowed<'static> } } }

    let mut world = Game::new();
    let old = world.spawn(());
    world.insert(old, (Packed(0, old), Guarded::New { __map: old, search: None })).unwrap();
    let prefab = world.move_out([old]);
    let new = world.move_in(prefab)[old];
    assert_eq!({ world.get::<Packed>(new).unwrap().1 }, old);
    assert!(matches!(world.get(new), Some(&Guarded::New { __map, .. }) if __map == new));

    let mut view = View("", old, 1);
    view.map_entities(&mut |_| new);
    assert_eq!(view.1, new);
}
