//! The world under test. It has a component of each sort, and each of those stands for a number.

use super::ledger::{Counted, may_panic};
use super::ops::{Change, Place, Verb};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub struct Scene;
pub struct Inventory;
pub struct Squad;

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Note(pub u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Game {
        components {
            Tree<Scene>, Plain, Dense, Packed, Tag, Watched, Rare, Mark, Hooked, Needy,
            Tree<Inventory>, Group<Squad>, #[transient] Cache,
        }
        resources { #[transient] Journal }
        events { Note }
    }
}

/// A component of [`Game`] other than a link.
pub trait Part: Component {
    fn value(&self) -> u32;
}

/// A bundle whose every part is made from one number.
pub trait Made {
    fn new(value: u32) -> Self;
    fn kinds() -> Vec<Kind>;
}

macro_rules! parts {
    ($($(#[$attribute:meta])* $name:ident $(($field:ty))? = $new:expr, $value:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
        pub enum Kind { $($name),* }

        pub const KINDS: &[Kind] = &[$(Kind::$name),*];

        $(
            #[derive(Component, Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
            $(#[$attribute])*
            pub struct $name $(($field))?;

            impl Part for $name {
                fn value(&self) -> u32 {
                    let value: fn(&Self) -> u32 = $value;
                    value(self)
                }
            }

            impl Made for $name {
                fn new(value: u32) -> Self {
                    let new: fn(u32) -> Self = $new;
                    new(value)
                }

                fn kinds() -> Vec<Kind> {
                    vec![Kind::$name]
                }
            }
        )*
    };
}

parts! {
    #[derive(Copy)] Plain(u32) = Self, |p| p.0;
    Dense(Counted) = |v| Self(v.into()), |p| p.0.get();
    #[component(sparse)] Packed(Counted) = |v| Self(v.into()), |p| p.0.get();
    Tag = |_| Self, |_| 0;
    #[component(track)] Watched(Counted) = |v| Self(v.into()), |p| p.0.get();
    #[component(sparse, track)] Rare(Counted) = |v| Self(v.into()), |p| p.0.get();
    #[component(track)] Mark = |_| Self, |_| 0;
    #[component(hooks(always), immutable, require(Rare))]
    Hooked(Counted) = |v| Self(v.into()), |p| p.0.get();
    #[component(require(Hooked, Tag))] Needy(u32) = Self, |p| p.0;
    Cache(Counted) = |v| Self(v.into()), |p| p.0.get();
}

impl Kind {
    pub fn is_tag(self) -> bool {
        matches!(self, Self::Tag | Self::Mark)
    }

    pub fn is_counted(self) -> bool {
        !self.is_tag() && !matches!(self, Self::Plain | Self::Needy)
    }

    pub fn is_sparse(self) -> bool {
        matches!(self, Self::Packed | Self::Rare)
    }

    pub fn is_tracked(self) -> bool {
        matches!(self, Self::Watched | Self::Rare | Self::Mark)
    }

    pub fn requires(self) -> &'static [Self] {
        match self {
            Self::Hooked => &[Self::Rare],
            Self::Needy => &[Self::Hooked, Self::Tag],
            _ => &[],
        }
    }
}

impl Made for () {
    fn new(_: u32) {}

    fn kinds() -> Vec<Kind> {
        Vec::new()
    }
}

impl<A: Made, B: Made> Made for (A, B) {
    fn new(value: u32) -> Self {
        (A::new(value), B::new(value))
    }

    fn kinds() -> Vec<Kind> {
        [A::kinds(), B::kinds()].concat()
    }
}

/// Evaluates `$body` with `$T` as the type of a [`Kind`], which must be among those listed.
macro_rules! with_kind {
    ($kind:expr, $T:ident => $body:expr) => {
        with_kind!($kind, [Plain Dense Packed Tag Watched Rare Mark Hooked Needy Cache], $T => $body)
    };
    ($kind:expr, [$($name:ident)*], $T:ident => $body:expr) => {
        match $kind {
            $(Kind::$name => {
                type $T = $name;
                $body
            })*
            #[allow(unreachable_patterns)]
            other => unreachable!("this operation is never generated for {other:?}"),
        }
    };
}

/// A type of bundle.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Shape {
    Empty,
    One(Kind),
    /// Batches of these take the fast path.
    Flat,
    Tracked,
    Mixed,
    Active,
}

/// Evaluates `$body` with `$B` as the type of a [`Shape`].
macro_rules! with_shape {
    ($shape:expr, $B:ident => $body:expr) => {
        with_shape!($shape, $B => $body, Empty ((), ()), Flat (Plain, (Dense, Tag)),
            Tracked (Plain, (Watched, Rare)), Mixed ((Dense, Packed), (Plain, Mark)),
            Active (Dense, (Hooked, Watched)))
    };
    ($shape:expr, $B:ident => $body:expr, $($name:ident $bundle:ty),*) => {
        match $shape {
            Shape::One(kind) => with_kind!(kind, $B => $body),
            $(Shape::$name => {
                type $B = $bundle;
                $body
            })*
        }
    };
}

/// One of the world's two trees.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Which {
    Scene,
    Inventory,
}

/// Evaluates `$body` with `$M` as the marker of a tree.
macro_rules! with_tree {
    ($which:expr, $M:ident => $body:expr) => {
        match $which {
            Which::Scene => {
                type $M = Scene;
                $body
            }
            Which::Inventory => {
                type $M = Inventory;
                $body
            }
        }
    };
}

pub(super) use {with_kind, with_shape, with_tree};

pub fn build(mut builder: ecs::EntityBuilder<Game>, shapes: [Shape; 2], value: u32) -> Entity {
    for shape in shapes {
        builder = with_shape!(shape, B => builder.with(Some(B::new(value))));
    }
    builder.spawn()
}

/// Queues a change, and returns it with the id of the entity if it spawns one.
pub fn queue(commands: &mut Commands<Game>, mut change: Change) -> Change {
    let Change { verb, target, other } = change;
    match verb {
        Verb::Spawn(shape, v) => change.target = with_shape!(shape, B => commands.spawn(B::new(v))),
        Verb::Insert(shape, v) => with_shape!(shape, B => commands.insert(target, B::new(v))),
        Verb::Remove(kind) => with_kind!(kind, T => commands.remove::<T>(target)),
        Verb::Build(shapes, v) => change.target = build(commands.build(), shapes, v),
        Verb::RemoveBundle(shape) => with_shape!(shape, B => commands.remove_bundle::<B>(target)),
        Verb::Despawn => commands.despawn(target),
        Verb::Attach(tree, place) => with_tree!(tree, M => match place {
            Place::Last => commands.append::<M>(other, target),
            Place::First => commands.prepend::<M>(other, target),
            Place::Before => commands.insert_before::<M>(other, target),
            Place::After => commands.insert_after::<M>(other, target),
        }),
        Verb::Detach(tree) => with_tree!(tree, M => commands.detach::<M>(target)),
        Verb::Unlink(tree) => with_tree!(tree, M => commands.remove::<Tree<M>>(target)),
        Verb::Merge => commands.merge::<Squad>(target, other),
        Verb::Leave => commands.leave::<Squad>(target),
    }
    change
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Hook {
    Insert,
    Replace,
    Remove,
}

/// A call of one of `Hooked`'s hooks, with what it saw of its entity.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Call {
    pub hook: Hook,
    pub entity: Entity,
    pub value: u32,
    pub parent: Option<Entity>,
    pub rare: Option<u32>,
}

impl Call {
    /// The change that the hook asks for. A chain of spawns ends, because the value shrinks.
    pub fn reaction(self) -> Option<Change> {
        let Self { entity, value, parent, .. } = self;
        let (verb, target) = match (self.hook, value % 8) {
            (Hook::Insert, 1) => (Verb::Spawn(Shape::Active, value / 8), entity),
            (Hook::Insert, 2) => (Verb::Despawn, entity),
            (Hook::Insert, 3) => (Verb::Remove(Kind::Dense), entity),
            (Hook::Replace, 4) => (Verb::Remove(Kind::Hooked), entity),
            (Hook::Remove, 5) => (Verb::Spawn(Shape::Flat, value), entity),
            (Hook::Remove, 6) => (Verb::Insert(Shape::Tracked, value), entity),
            (Hook::Remove, 7) => (Verb::Despawn, parent?),
            _ => return None,
        };
        Some(Change { verb, target, other: target })
    }
}

/// What the hooks have done during one operation.
#[derive(Default)]
pub struct Journal {
    pub calls: Vec<Call>,
    /// The ids that they were given, which the model cannot foresee.
    pub spawned: Vec<Entity>,
}

fn react(world: &mut HookContext<Game>, hook: Hook, entity: Entity) {
    may_panic();
    let value = world.get::<Hooked>(entity).expect("a hook sees its component").value();
    let parent = world.tree::<Scene>().parent(entity);
    let call = Call { hook, entity, value, parent, rare: world.get(entity).map(Rare::value) };
    world.resource_mut::<Journal>().calls.push(call);
    world.send(Note(value));
    if let Some(mut watched) = parent.and_then(|parent| world.get_mut::<Watched>(parent)) {
        *watched = Watched::new(value);
    }
    if let Some(change) = call.reaction()
        && let Change { verb: Verb::Spawn(..), target, .. } = queue(&mut world.commands(), change)
    {
        world.resource_mut::<Journal>().spawned.push(target);
    }
    may_panic();
}

impl Hooks<Game> for Hooked {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        react(world, Hook::Insert, entity);
    }

    fn on_replace(world: &mut HookContext<Game>, entity: Entity) {
        react(world, Hook::Replace, entity);
    }

    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        react(world, Hook::Remove, entity);
    }
}
