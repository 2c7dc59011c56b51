//! Worlds on either side of each multiple of 64, and a large one, at the default `recursion_limit`.

use ecs::prelude::*;
use std::thread;

#[derive(Component, Clone, PartialEq, Debug)]
struct Cell<const ROW: u8, const COLUMN: u8>(String);

/// Declares a world with a `Cell` for each row and column.
macro_rules! grid {
    ($(#[$meta:meta])* $name:ident [] $columns:tt $($done:ty,)*) => {
        world! { $(#[$meta])* struct $name { components { $($done),* } } }
    };
    ($(#[$meta:meta])* $name:ident [$row:tt $($rows:tt)*] [$($column:tt)*] $($done:ty,)*) => {
        grid! { $(#[$meta])* $name [$($rows)*] [$($column)*] $($done,)* $(Cell<$row, $column>,)* }
    };
}

grid! { #[derive(Clone, PartialEq)] Of0 [] [] }
grid! { Of1 [1] [1] }
grid! { Of64 [1 2 3 4 5 6 7 8] [1 2 3 4 5 6 7 8] }
grid! { #[derive(Clone, PartialEq)] Of65 [1 2 3 4 5] [1 2 3 4 5 6 7 8 9 10 11 12 13] }
grid! {
    Of129 [1 2 3]
    [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
        36 37 38 39 40 41 42 43]
}
grid! {
    Of1000 [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25]
    [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
        36 37 38 39 40]
}

type First = Cell<1, 1>;

/// Uses the first and the last column of a world together, on the stack of an ordinary thread.
fn exercise<W, const ROWS: u8, const COLUMNS: u8>()
where
    W: World + Default + HasComponent<Cell<ROWS, COLUMNS>> + Accepts<(First, Cell<ROWS, COLUMNS>)>,
    W: Allows<Query<'static, (&'static First, &'static mut Cell<ROWS, COLUMNS>)>>,
{
    let test = || {
        let mut world = W::default();
        assert_eq!(world.entries().len(), usize::from(ROWS) * usize::from(COLUMNS));
        let cells = (Cell::<1, 1>("first".into()), Cell::<ROWS, COLUMNS>("last".into()));
        let e = world.spawn::<(First, Cell<ROWS, COLUMNS>)>(cells);
        for (first, last) in world.query_mut::<(&First, &mut Cell<ROWS, COLUMNS>)>() {
            last.0 += &first.0;
        }
        assert_eq!(world.get::<Cell<ROWS, COLUMNS>>(e).unwrap().0, "lastfirst");
        world.despawn(e).unwrap();
        assert!(world.entries().all(|entry| entry.count == 0));
    };
    thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_world_needs_no_component() {
    let mut world = Of0::new();
    let e = world.spawn(());
    assert_eq!(world.query::<Entity>().single(), Ok(e));
    assert!(world.clone() == world);
    world.despawn(e).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_world_may_have_one_component() {
    let mut world = Of1::new();
    let e = world.spawn(Cell::<1, 1>("only".into()));
    assert_eq!(world.remove::<First>(e), Some(Cell("only".into())));
}

#[test]
fn the_number_of_components_has_no_limit_near_64() {
    exercise::<Of64, 8, 8>();
    exercise::<Of65, 5, 13>();
    exercise::<Of129, 3, 43>();
}

#[test]
fn a_copy_reaches_the_65th_column() {
    let mut world = Of65::new();
    let e = world.spawn(Cell::<5, 13>("last".into()));
    let mut copy = world.clone();
    assert!(copy == world);
    copy.get_mut::<Cell<5, 13>>(e).unwrap().0.clear();
    assert!(copy != world);
}

#[test]
fn a_world_may_have_a_thousand_components() {
    exercise::<Of1000, 25, 40>();
}
