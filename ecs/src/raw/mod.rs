//! All the unsafe code of this crate.
//!
//! What this module exports is safe to use in any way: no function has a precondition for memory
//! safety, and every field that unsafe code relies on is private to it. `docs/internals/safety.md` lists the
//! invariants, and the few things outside this folder that it trusts.
//!
//! In reading order:
//!
//! | Module | Makes safe |
//! |---|---|
//! | [`value`], [`deque`], [`log`], [`resource`] | keeping values whose type only a table knows |
//! | [`column`] | values in memory that is partly uninitialised |
//! | [`fields`], [`schema`], [`field`], [`store`], [`state`] | finding an entry by its number |
//! | [`copy`], [`cache`] | copying entries by their numbers, keeping their past states, and keeping work that a shared world has done |
//! | [`list`] | keeping an entry's values outside a world |
//! | [`exclusive`] | taking queries for different members of a set to be disjoint |
//! | [`batch`] | writing a block's values before their masks |
//! | [`cargo`], [`buffer`] | keeping commands of any types in one list |
//! | [`query`], [`cpu`] | handing out many references into columns at once, in the fastest loop |
//! | [`borrow`], [`parts`] | splitting one borrow of a world among a system's parameters |
//! | [`turns`] | lending parameters that conflict, one at a time |
//! | [`job`], `threads` | the same for a boxed system, and for several on different threads |
//! | [`label`] | taking a name, a function or a set as one argument |

#![allow(unsafe_code)]

mod batch;
mod borrow;
mod buffer;
mod cache;
mod cargo;
mod column;
mod copy;
pub mod cpu;
mod deque;
mod exclusive;
mod field;
mod fields;
mod job;
mod label;
mod list;
mod log;
mod observer;
mod parts;
mod query;
mod resource;
mod schema;
mod state;
mod store;
#[cfg(feature = "parallel")]
mod threads;
mod turns;
mod value;

pub use batch::{One, Parts, fill_block};
pub use borrow::{Bind, Part, any_lasting, borrow, borrow_shared, uses_any};
pub use buffer::{Applied, BoxError, Buffer};
pub use cache::Cache;
pub use cargo::{Cargo, ComponentLists, Extra};
pub use column::Directory;
pub use column::{Column, ColumnMut, ColumnRef};
pub use copy::{PastStore, Source};
#[cfg(feature = "serde")]
pub use exclusive::rivals;
pub use exclusive::{Declared, rival_has_hooks, rival_needs_drop, set_of};
pub use field::{Cloner, Comparer, Field, Typed, ValueRef};
pub use fields::{Fields, HasBranch, HasFields, HasMarker, Room};
pub use job::{Job, LocalJob, Outcome, SharedJob, is_pinned};
pub use label::{as_text, erased_type_id};
pub use list::{List, SharedList};
pub use log::{AnyLog, LINGER, Log, UNFOLLOWED_LIMIT};
#[cfg(feature = "serde")]
pub use log::{MOST_ITEMS, Overdue};
pub use observer::{Cue, Observe, Observer, Occasion};
pub use parts::{
    ReadEvents, ReadRemovals, ReadResource, RecordCommands, Recorder, Sole, WatchResource,
    WriteEvents, WriteLocal, WriteResource,
};
pub use query::{
    Either, EntityRun, Except, Fetch, FetchSlices, Having, Id, Items, Matches, Never, Newer,
    Optional, Ordered, Read, Select, Showing, Whether, Write,
};
pub use resource::Resource;
pub use schema::{
    ComponentOf, EntryInfo, EventOf, Fingerprint, HasComponent, HasEvent, HasResource, Parallel,
    Pinning, PrintFn, ResourceOf, Schema, Through, is_trusted,
};
pub use state::{Notices, Outbox, Pending, Queue, Scratch, WorldState, state, state_mut};
pub use store::Store;
#[cfg(feature = "parallel")]
pub use threads::{Call, Overlap};
pub use turns::{OneOf, Turns};
pub use value::{IsCopy, IsThreadSafe};

// Columns, queries and sequences of jobs implement `Send` and `Sync` by hand, and so vouch for these types too.
const _: () = {
    use crate::change::{Bounds, Cursor, ViewTicks};
    use crate::entity::{Entity, EntityTable};
    use crate::layout::{Allocator, Journal, OutboxIds};

    const fn is_thread_safe<T: Send + Sync>() {}
    is_thread_safe::<(EntityTable, Bounds, ViewTicks, Journal, Log<Entity>)>();
    is_thread_safe::<(Cursor, Allocator, OutboxIds)>();
};

mod sealed {
    /// Only `raw` can name it, so only `raw` implements the traits that unsafe code relies on.
    pub trait Sealed {}

    impl Sealed for () {}
    impl<A: Sealed, B: Sealed> Sealed for (A, B) {}
}
