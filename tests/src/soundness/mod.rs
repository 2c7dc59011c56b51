//! Safe code that compiles, and tries to break what the unsafe code relies on.
#![forbid(unsafe_code)]

mod lies;
mod swaps;
mod values;
