//! All that a world holds. It is declared here because unsafe code casts it to the world, and lends out
//! its fields one by one. Its methods are in the later modules.

use super::buffer::{BoxError, Buffer};
use super::cache::Cache;
use super::list::List;
use super::schema::Schema;
use super::store::Store;
use crate::change::{Clocks, Cursors};
use crate::entity::{Entity, EntityTable, Slot};
use crate::layout::{Allocator, Compaction, OutboxIds};
use crate::schema::DueHook;
use crate::stamps::{Memos, Stamp};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::sync::Weak;
use alloc::vec::Vec;

/// A world is a struct with this as its one field, and since it has no public method, code beside
/// `world!` can do no more with that field than with the world.
///
/// Unsafe code relies on the value of none of these fields. A [`Store`] keeps its own invariants.
#[doc(hidden)]
pub struct WorldState<W: Schema> {
    pub(crate) store: Store<W>,
    pub(crate) entities: EntityTable,
    pub(crate) allocator: Allocator,
    /// `None` until its first pass.
    pub(crate) compaction: Option<Compaction>,
    /// The tick with which writes are marked. It starts at 1, and moves on each time a reader has
    /// looked, so that later writes are newer than that look.
    pub(crate) clock: u64,
    /// The same for transient entries, so that work on those leaves `clock` alone.
    pub(crate) transient_clock: u64,
    pub(crate) cursors: Cursors,
    /// Empty between calls.
    pub(crate) queue: Queue<W>,
    /// Those of the systems that are deferring their commands together, and then empty ones from earlier times.
    pub(crate) outboxes: Vec<Outbox<W>>,
    pub(crate) pending: Pending<W>,
    /// Tells the queued closure that is running from any other, or is 0.
    pub(crate) running_closure: usize,
    /// How many queued closures are running, each called by the one before.
    pub(crate) closure_depth: u8,
    /// The errors of commands that no caller could be told of: the first of those from the systems that
    /// are running, and those from before, oldest first.
    pub(crate) refusal: Option<BoxError>,
    pub(crate) earlier_refusals: Vec<BoxError>,
    pub(crate) scratch: Scratch<W>,
    /// What checksums and comparisons have found out.
    pub(crate) memos: Cache<Memos>,
    /// Tells viewers this world from any other, once one has run on it. It is never copied.
    pub(crate) identity: Stamp,
}

/// All that recording commands writes, but for the allocator.
pub struct Queue<W: Schema> {
    pub commands: Buffer<W>,
    /// How many slots have been reserved for spawns that are yet to be applied.
    pub reserved: usize,
    /// Whether a command has been recorded after which the order of iteration may change.
    pub reorders: bool,
    /// Empty buffers for builders, each of whose commands gives a slot one component, and is told
    /// whether that is a part of its spawn.
    #[allow(clippy::vec_box)] // In a box, a builder is small enough to stay in registers.
    pub spare_rows: Vec<Box<Buffer<W, (Slot, bool)>>>,
}

/// The commands of one of several systems that may run at once, and the ids that it has handed out.
pub struct Outbox<W: Schema> {
    pub ids: OutboxIds,
    pub queue: Queue<W>,
}

/// Links an entity, the first, to another.
pub type LinkFn<W> = fn(&mut W, Entity, Entity);

/// What is left to do, other than commands. Like the queue it is empty between calls.
pub struct Pending<W> {
    /// The links of the bundle that is being stored, each with its other end.
    pub links: Vec<(LinkFn<W>, Entity)>,
    pub notices: Notices,
    /// The slots for the ids that outboxes have handed out, from the last to be spawned to the first.
    pub slots: Vec<(Entity, Slot)>,
    /// Whether a delta is being applied without the hooks and observers of users.
    pub is_muted: bool,
}

/// What observers have yet to be told. A notice is of an entity, and of the component with this number.
#[derive(Default)]
pub struct Notices {
    pub added: VecDeque<(Entity, usize)>,
    /// What an `Edit` has removed.
    pub removed: VecDeque<(Entity, usize)>,
    /// The parts of `added` that wait for queued closures to return, each with a token that its closure's caller holds.
    pub held: Vec<(Weak<()>, VecDeque<(Entity, usize)>)>,
    /// Those of `added` and `held` whose removal is observed too, with how many of each are still due.
    pub unseen: BTreeMap<(Entity, usize), usize>,
}

/// Memory that calls borrow, so that they need not allocate. Nothing is kept in it between them.
pub struct Scratch<W: Schema> {
    pub buffers: Vec<Buffer<W>>,
    pub columns: Vec<usize>,
    pub required: Vec<usize>,
    pub hooks: Vec<DueHook>,
    pub slots: Vec<Slot>,
    pub lists: Vec<List<W>>,
}

/// Whether `W` has the layout of its only field, and so may be cast to it and back.
///
/// An attribute in `world!` can put another struct in the world's place. `from_state` shows that
/// the state is its only field, so it is refused unless it also has that field's layout:
///
/// ```compile_fail,E0080
/// ecs::world! { #[r#cfg(any())] struct Game {} }
///
/// #[repr(C, packed)]
/// struct Game { state: ecs::__private::WorldState<Game> }
///
/// let world = Game::new();
/// ```
pub(super) const fn is_transparent<W: Schema>() -> bool {
    size_of::<W>() == size_of::<WorldState<W>>() && align_of::<W>() == align_of::<WorldState<W>>()
}

#[inline(always)]
pub fn state<W: Schema>(world: &W) -> &WorldState<W> {
    // SAFETY: the state is the world's only field. It holds a store, so `Store::new` has checked
    // that the two have one layout.
    unsafe { &*(world as *const W as *const WorldState<W>) }
}

#[inline(always)]
pub fn state_mut<W: Schema>(world: &mut W) -> &mut WorldState<W> {
    // SAFETY: as in `state`.
    unsafe { &mut *(world as *mut W as *mut WorldState<W>) }
}

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn now(&self) -> Clocks {
        Clocks { lasting: self.clock, transient: self.transient_clock }
    }

    #[inline(always)]
    pub(crate) fn as_world(&self) -> &W {
        // SAFETY: as in `state`.
        unsafe { &*(self as *const Self as *const W) }
    }

    #[inline(always)]
    pub(crate) fn as_world_mut(&mut self) -> &mut W {
        // SAFETY: as in `state`.
        unsafe { &mut *(self as *mut Self as *mut W) }
    }
}
