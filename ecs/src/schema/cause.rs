//! Why a hook runs, and for which of those reasons its component wants it to.

/// Why a hook runs, from [`HookContext::cause`](crate::HookContext::cause).
///
/// ```
/// use ecs::{Cause, prelude::*};
///
/// #[derive(Component)] #[component(hooks(always))] struct Orc;
/// world! { struct Game { components { Orc } resources { Vec<Cause> } } }
///
/// impl Hooks<Game> for Orc {
///     fn on_remove(world: &mut HookContext<Game>, _: Entity) {
///         let cause = world.cause();
///         world.resource_mut::<Vec<Cause>>().push(cause);
///     }
/// }
///
/// let mut world = Game::new();
/// let [slain, asleep] = [Orc, Orc].map(|orc| world.spawn(orc));
/// world.despawn(slain)?;
/// let _parked = world.move_out([asleep]);
/// assert_eq!(world.resource::<Vec<Cause>>(), &[Cause::FirstHand, Cause::Move]);
/// # Ok::<(), ecs::NoSuchEntity>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Cause {
    /// It happens here for the first time: by a call, a command, or a prefab that was written by hand.
    FirstHand,
    /// The entity is a copy of another.
    Copy,
    /// The entity is moved out of this world or into it.
    Move,
    /// It has happened in the world that a delta comes from. An entity that comes into view is one such case.
    Delta,
    /// The entity lives on in the world that a delta comes from, but is no longer shown to this one.
    LeftView,
}

/// What a component's declaration says of its hooks.
#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub enum HookKind {
    /// Plain `hooks`, which suits only a component that is never copied, moved or sent.
    Unsaid,
    Always,
    FirstHand,
    /// It has none, but the world has observers of its removal.
    Observed,
}

impl HookKind {
    /// Whether the hooks run. No copy or delta has a transient component, so what its hooks do is new there too.
    pub(crate) fn runs_for(self, cause: Cause, is_transient: bool) -> bool {
        self != Self::FirstHand
            || cause == Cause::FirstHand
            || (is_transient && cause != Cause::Move)
    }
}

/// What follows the name of a component with plain `hooks`, where those will not do.
pub const UNSAID_HOOKS: &str = "has hooks, and does not say whether they run for a copy, a move or a delta; \
    declare it with `hooks(always)` if they keep books, such as a count or an index, or with \
    `hooks(first_hand)` if they make things happen, such as a spawn, whose effects come along";
