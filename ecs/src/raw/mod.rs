//! All the unsafe code of this crate, but for the choice of instructions in `cpu`.
//!
//! What this module exports is safe to use in any way: no function has a precondition for memory
//! safety, and every field that unsafe code relies on is private to it. `docs/safety.md` lists the
//! invariants, and the few things outside this folder that it trusts.
//!
//! In reading order:
//!
//! | Module | Makes safe |
//! |---|---|
//! | [`column`] | values in memory that is partly uninitialised |
//! | [`schema`], [`entry`], [`store`] | finding an entry by its offset |
//! | [`exclusive`] | taking queries for different members of a set to be disjoint |
//! | [`lists`] | keeping values outside a world by their entry's number |
//! | [`batch`] | writing a block's values before their masks |
//! | [`query`] | handing out many references into columns at once |
//! | [`borrow`] | splitting one borrow of a world among a system's parameters |
//! | [`turns`] | lending parameters that conflict, one at a time |
//! | [`closures`] | sharing a world that holds closures which are not `Sync` |
//! | [`job`], `threads` | the same for a boxed system, and for several on different threads |
#![allow(unsafe_code)]

mod batch;
mod borrow;
mod closures;
mod column;
pub mod cpu;
mod entry;
mod exclusive;
mod job;
mod lists;
mod query;
mod schema;
mod store;
#[cfg(feature = "parallel")]
mod threads;
mod turns;

pub use batch::{Batched, One, fill_block};
pub use borrow::{
    Bind, Part, PendingValues, ReadEvents, ReadRemovals, ReadResource, Record, Recorder,
    WatchResource, WriteEvents, WriteResource, any_lasting, borrow, borrow_shared, uses_any,
};
pub use closures::Closures;
#[cfg(feature = "serde")]
pub use column::Directory;
pub use column::{ColumnMut, ColumnRef};
pub use entry::{ComponentEntry, EventEntry, ResourceEntry};
#[cfg(feature = "serde")]
pub use exclusive::rivals;
pub use exclusive::{Has, SetRules, rival_has_hooks, set_of};
pub use job::{Job, Outcome};
pub use lists::Lists;
pub use query::{
    Either, EntityRun, Except, Fetch, FetchSlices, Having, Id, Items, Matches, Never, Newer,
    Optional, Ordered, Read, Select, Showing, Whether, Write,
};
pub use schema::{
    AssignFn, ComponentOf, EntryInfo, EntryKind, EventOf, HasComponent, HasEvent, HasResource,
    Lifecycle, MapFn, PrintFn, Probe, ResourceFunctions, ResourceOf, SameFn, Schema,
};
pub use store::{Store, WorldState, state, state_mut};
#[cfg(feature = "parallel")]
pub use threads::{Call, Overlap};
pub use turns::{OneOf, Turns};

// Columns and queries implement `Send` and `Sync` by hand, and so vouch for these types too.
const _: () = {
    use crate::change::{Bounds, Journal, Log};
    use crate::entity::{Entity, EntityTable};

    const fn is_thread_safe<T: Send + Sync>() {}
    is_thread_safe::<(EntityTable, Bounds, Journal, Log<Entity>)>();
};

mod sealed {
    /// Only `raw` can name it, so only `raw` implements the traits that unsafe code relies on.
    pub trait Sealed {}

    impl Sealed for () {}
    impl<A: Sealed, B: Sealed> Sealed for (A, B) {}
}
