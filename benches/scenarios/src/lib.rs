//! The workloads on which libraries are compared, written once against the trait [`Ecs`].

mod adapter;
mod frame;
mod lived;
mod random;
mod scenario;
mod values;
mod waves;

pub mod ours;

pub use adapter::Ecs;
pub use frame::{Frames, REGEN};
pub use lived::{Age, History, Lived};
pub use random::{Rng, interleaved_kinds, shuffled};
pub use scenario::{LARGE, MEDIUM, PER_FRAGMENT, SMALL, Scenario, populate};
pub use values::{Value, Vec3};
pub use waves::WAVE_FRAMES;
