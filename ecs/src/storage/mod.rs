//! Where values live: a [`Column`] for each component, and a [`Log`] for each kind of event.

mod bounds;
mod changes;
mod column;
mod component;
mod copy;
mod guard;
mod log;
mod presence;
mod sparse;

pub(crate) use changes::{Changes, Ticks};
pub(crate) use column::{Column, Insertion, Values};
pub use component::{Component, Editable, Hooked, LinkOptions, Mutable, Options, Sparse, Tracked};
pub use guard::{ComponentMut, Mut, Track, Tracking, Untracked};
pub(crate) use log::{Backlog, Log};
pub(crate) use presence::{Presence, Row};
