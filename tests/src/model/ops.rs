//! The operations, and how likely each is.

use super::world::{KINDS, Kind, Shape, Which};
use ecs::Entity;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// How many cursors read each tracked component, and the events.
pub const READERS: usize = 3;

/// A structural change, which can be made at once, by a system's commands or by a hook's.
#[derive(Clone, Copy, Debug)]
pub enum Verb {
    Spawn(Shape, u32),
    Insert(Shape, u32),
    /// Gives a builder both bundles, which may have components in common.
    Build([Shape; 2], u32),
    Remove(Kind),
    RemoveBundle(Shape),
    Despawn,
    Attach(Which, Place),
    Detach(Which),
    /// Removes the link component itself.
    Unlink(Which),
    Merge,
    Leave,
}

/// Where a child goes: at an end of the other entity's children, or beside the other entity.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    First,
    Last,
    Before,
    After,
}

/// A verb with its entities. The target of a spawn is the new entity.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub verb: Verb,
    pub target: Entity,
    pub other: Entity,
}

/// What an `Edit` does.
#[derive(Clone, Copy, Debug)]
pub enum EditVerb {
    Insert(u32),
    GetOrInsert(u32),
    Remove,
    /// Removes the multiples of this.
    Retain(u32),
    /// Takes this many, and drops the rest.
    Drain(usize),
}

/// An operation that nothing afterwards can detect, but for what is transient.
#[derive(Clone, Copy, Debug)]
pub enum Neutral {
    Shrink,
    Reserve(Shape, usize),
    GoOnWithClone,
    GoOnWithPostcard,
    GoOnWithJson,
}

/// Two places in the list of ids that a run has seen, dead ones included.
pub type Picks = [u16; 2];

#[derive(Clone, Debug)]
pub enum Op {
    Direct(Verb),
    Commands(Vec<(Verb, Picks)>),
    Batch {
        shape: Shape,
        first: u32,
        count: u32,
    },
    Edit(Kind, EditVerb),
    /// Borrows a component mutably, and writes to it if there is a value.
    GetMut(Kind, Option<u32>),
    GetOrInsert(Kind, u32),
    /// Writes through a query to some of the entities with this component.
    Sweep(Kind),
    /// Sorts a sparse column by its values modulo this, so that there are ties.
    Sort(Kind, u32),
    SortChildren(Which),
    /// Inserts clones of the other entity's links.
    CopyLinks,
    Send(u32),
    ReadChanges(Kind, usize),
    ReadNotes {
        reader: usize,
        most: usize,
    },
    /// Despawns all the entities of one block, so that pages and blocks are used again.
    DespawnBlock,
    Clear,
    /// Makes so many calls, each of at most so many moves.
    Compact {
        calls: u32,
        moves: usize,
    },
    Save,
    RollBack,
    Neutral(Neutral),
    /// Compares everything. Each step compares the entities that it picks.
    Check,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub op: Op,
    pub picks: Picks,
    /// How many constructors, clones, destructors, hooks and closures return before one panics.
    pub fuse: Option<u16>,
}

const TREES: &[Which] = &[Which::Scene, Which::Scene, Which::Inventory];
const EDITABLE: &[Kind] = &[Kind::Dense, Kind::Packed, Kind::Tag, Kind::Watched, Kind::Rare];
const WRITABLE: &[Kind] = &[Kind::Dense, Kind::Packed, Kind::Watched, Kind::Rare];

fn value() -> impl Strategy<Value = u32> {
    0..1000u32
}

/// Most picks are among a few entities, so that they come to have deep trees and many components.
fn picks() -> impl Strategy<Value = Picks> {
    [(); 2].map(|()| prop_oneof![3 => 0..16u16, 1 => any::<u16>()])
}

fn shape() -> impl Strategy<Value = Shape> {
    let several = [Shape::Flat, Shape::Tracked, Shape::Mixed, Shape::Active].repeat(3);
    let lone = KINDS.iter().copied().map(Shape::One);
    select(lone.chain(several).chain([Shape::Empty]).collect::<Vec<_>>())
}

fn verb() -> impl Strategy<Value = Verb> {
    let place = select(&[Place::First, Place::Last, Place::Before, Place::After]);
    prop_oneof![
        5 => (shape(), value()).prop_map(|(shape, v)| Verb::Spawn(shape, v)),
        8 => (shape(), value()).prop_map(|(shape, v)| Verb::Insert(shape, v)),
        2 => ([shape(), shape()], value()).prop_map(|(shapes, v)| Verb::Build(shapes, v)),
        6 => select(KINDS).prop_map(Verb::Remove),
        1 => shape().prop_map(Verb::RemoveBundle),
        3 => Just(Verb::Despawn),
        12 => (select(TREES), place).prop_map(|(tree, place)| Verb::Attach(tree, place)),
        1 => select(TREES).prop_map(Verb::Detach),
        1 => select(TREES).prop_map(Verb::Unlink),
        3 => Just(Verb::Merge),
        1 => Just(Verb::Leave),
    ]
}

fn op() -> impl Strategy<Value = Op> {
    let edit = prop_oneof![
        8 => value().prop_map(EditVerb::Insert),
        4 => value().prop_map(EditVerb::GetOrInsert),
        8 => Just(EditVerb::Remove),
        2 => (2..6u32).prop_map(EditVerb::Retain),
        1 => (0..80usize).prop_map(EditVerb::Drain),
    ];
    let neutral = prop_oneof![
        4 => Just(Neutral::Shrink),
        2 => (shape(), 0..300usize).prop_map(|(shape, n)| Neutral::Reserve(shape, n)),
        2 => Just(Neutral::GoOnWithClone),
        2 => Just(Neutral::GoOnWithPostcard),
        1 => Just(Neutral::GoOnWithJson),
    ];
    let count = prop_oneof![3 => 0..8u32, 1 => 60..140u32];
    let sparse = select(&[Kind::Packed, Kind::Rare]);
    let tracked = select(&[Kind::Watched, Kind::Rare, Kind::Mark]);
    let written = proptest::option::of(value());
    prop_oneof![
        240 => verb().prop_map(Op::Direct),
        40 => vec((verb(), picks()), 0..8).prop_map(Op::Commands),
        14 => (shape(), value(), count)
            .prop_map(|(shape, first, count)| Op::Batch { shape, first, count }),
        50 => (select(EDITABLE), edit).prop_map(|(kind, verb)| Op::Edit(kind, verb)),
        25 => (select(WRITABLE), written).prop_map(|(kind, v)| Op::GetMut(kind, v)),
        10 => (select(WRITABLE), value()).prop_map(|(kind, v)| Op::GetOrInsert(kind, v)),
        6 => select(WRITABLE).prop_map(Op::Sweep),
        4 => (sparse, 1..20u32).prop_map(|(kind, modulus)| Op::Sort(kind, modulus)),
        8 => select(TREES).prop_map(Op::SortChildren),
        4 => Just(Op::CopyLinks),
        10 => value().prop_map(Op::Send),
        40 => (tracked, 0..READERS).prop_map(|(kind, reader)| Op::ReadChanges(kind, reader)),
        12 => (0..READERS, 0..50usize).prop_map(|(reader, most)| Op::ReadNotes { reader, most }),
        3 => Just(Op::DespawnBlock),
        1 => Just(Op::Clear),
        12 => (prop_oneof![3 => Just(1), 1 => 2..17u32], prop_oneof![3 => Just(usize::MAX), 1 => 0..20usize])
            .prop_map(|(calls, moves)| Op::Compact { calls, moves }),
        4 => Just(Op::Save),
        2 => Just(Op::RollBack),
        8 => neutral.prop_map(Op::Neutral),
        5 => Just(Op::Check),
    ]
}

/// A run. Some start with so many entities that they cross from one word of a summary to the next.
pub fn steps(with_panics: bool) -> impl Strategy<Value = Vec<Step>> {
    let fuse = prop_oneof![20 => Just(None), 4 => (0..6u16).prop_map(Some), 1 => (0..300u16).prop_map(Some)];
    let step = (op(), picks(), fuse).prop_map(move |(op, picks, fuse)| Step {
        op,
        picks,
        fuse: fuse.filter(|_| with_panics),
    });
    let count = prop_oneof![30 => Just(8), 1 => Just(4000)];
    (count, proptest::bool::weighted(0.7), vec(step, 0..800)).prop_map(
        |(count, compacts, mut rest)| {
            // A world that is never compacted has other tables.
            rest.retain(|step| compacts || !matches!(step.op, Op::Compact { .. }));
            let op = Op::Batch { shape: Shape::Empty, first: 0, count };
            [vec![Step { op, picks: [0; 2], fuse: None }], rest].concat()
        },
    )
}
