//! Safe code that compiles, and tries to break what the unsafe code relies on.
#![forbid(unsafe_code)]

mod closures;
mod features;
mod fuse;
mod lies;
mod maps;
mod sets;
mod swaps;
mod turns;
mod values;
