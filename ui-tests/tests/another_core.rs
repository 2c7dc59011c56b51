//! A crate decides what `::core` means in it, so `world!` takes nothing from there on trust.
#![forbid(unsafe_code)]

extern crate self as core;

use ecs::World;
use std::{default, option, primitive};

#[allow(unused)]
mod mem {
    macro_rules! zero {
        ($($field:tt)*) => {
            0
        };
    }

    pub(crate) use zero as offset_of;
}

ecs::world! { struct Game { resources { u32, u64 } } }

#[test]
fn a_false_offset_of_does_not_put_two_entries_in_one_place() {
    let world = Game::with_resources((1_u32, 2_u64));
    assert_eq!((world.resource::<u32>(), world.resource::<u64>()), (&1, &2));
}
