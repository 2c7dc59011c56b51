//! Changes that are recorded now and made later: [`Commands`], and the builder of one entity.
//!
//! A command is a closure, kept whole in a [`Buffer`](crate::raw::Buffer) with the components that it will
//! insert. `world::flush` applies them.

mod builder;
mod commands;
mod custom;

pub use builder::EntityBuilder;
pub use commands::Commands;
