//! Repeats tests for each way of storing a component.
//!
//! The macros take a unit struct and then any items. They make a module for each storage, in which
//! the struct is a component that holds a number. A tag holds none, and reads back as 0.

/// What a component holds of the number that it is made from.
pub trait Data {
    fn hold(number: u32) -> Self;
    fn number(&self) -> u32;
}

impl Data for u32 {
    fn hold(number: u32) -> Self {
        number
    }

    fn number(&self) -> u32 {
        *self
    }
}

impl Data for () {
    fn hold(_: u32) {}

    fn number(&self) -> u32 {
        0
    }
}

macro_rules! on_storage {
    ($module:ident, $data:ty, $(#[$meta:meta])* struct $name:ident; $($item:item)*) => {
        mod $module {
            use super::*;

            #[derive(Component, PartialEq, Debug)]
            $(#[$meta])*
            struct $name($data);

            #[allow(dead_code)]
            impl $name {
                fn new(number: u32) -> Self {
                    Self($crate::basics::storages::Data::hold(number))
                }

                fn number(&self) -> u32 {
                    $crate::basics::storages::Data::number(&self.0)
                }

                /// What components made from `numbers` read back as.
                fn numbers(numbers: impl IntoIterator<Item = u32>) -> Vec<u32> {
                    use $crate::basics::storages::Data;
                    numbers.into_iter().map(|number| <$data>::hold(number).number()).collect()
                }

                /// Writes through a `&mut` or a `Mut`.
                fn set(mut this: impl std::ops::DerefMut<Target = Self>, number: u32) {
                    this.0 = $crate::basics::storages::Data::hold(number);
                }
            }

            $($item)*
        }
    };
}

/// Dense, sparse and tag.
macro_rules! on_each_layout {
    ($($input:tt)*) => {
        on_storage!(dense, u32, $($input)*);
        on_storage!(sparse, u32, #[component(sparse)] $($input)*);
        on_storage!(tag, (), $($input)*);
    };
}

/// Dense, sparse, tag and tracked.
macro_rules! on_each_storage {
    ($($input:tt)*) => {
        on_each_layout!($($input)*);
        on_storage!(tracked, u32, #[component(track)] $($input)*);
    };
}
