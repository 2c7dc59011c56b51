//! The workloads on which libraries are compared, written once against the trait [`Ecs`].

mod adapter;
mod frame;
mod random;
mod scenario;
mod values;

pub mod ours;

pub use adapter::Ecs;
pub use frame::{Frames, REGEN};
pub use random::{Rng, interleaved_kinds, scattered, shuffled};
pub use scenario::{LARGE, MEDIUM, PER_FRAGMENT, SMALL, Scenario};
pub use values::{Value, Vec3};
