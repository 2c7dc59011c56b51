//! Features side by side: each must work with each other one. `model::together` has them all at once.

mod reacting;
mod snapshots;
