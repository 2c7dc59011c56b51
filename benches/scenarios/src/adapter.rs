//! The trait through which every library does the same work, and macros that help to implement it.

use crate::{Scenario, Vec3};

/// What the scenarios ask of a library.
///
/// Methods take whole sequences so that a peer can borrow its storages once, outside the loop.
pub trait Ecs: Sized + 'static {
    type Id: Copy;

    /// An empty world, configured for `scenario`.
    fn empty(scenario: Scenario) -> Self;
    /// Spawns `body(0..n)` with the batch API.
    fn spawn_body_batch(&mut self, n: usize);
    /// Spawns `body(0..n)` one by one.
    fn spawn_bodies(&mut self, n: usize, spawned: impl FnMut(Self::Id));
    /// Spawns (entity number, kind) pairs.
    /// Kind 0 has Position, 1 adds Velocity, 2 adds Health and 3 adds Transform.
    fn spawn_kinds(&mut self, kinds: &[(usize, u8)], spawned: impl FnMut(usize, Self::Id));
    /// Spawns `PER_FRAGMENT` x (letter, Data) for each letter.
    fn spawn_fragments(&mut self);
    /// See `interleaved_kinds`.
    fn spawn_interleaved(&mut self, i: usize, kind: u8);
    fn despawn_each(&mut self, ids: impl Iterator<Item = Self::Id>);

    fn insert_velocity(&mut self, id: Self::Id, i: usize);
    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, Self::Id)>);
    fn remove_burning(&mut self, ids: impl Iterator<Item = Self::Id>);

    /// A frame that changes no value: a loop, a spawn and a despawn. Only the layout of `ecs` depends on such frames.
    fn quiet_frame(&mut self) {}

    /// position += velocity
    fn integrate(&mut self);
    /// Calls [`Vec3::nudge`] over the query of `integrate`, in a loop that is compiled apart from it.
    fn nudge(&mut self);
    /// data = data * 0.5 + 1
    fn relax(&mut self);
    /// health -= burning, then health += `REGEN` where not Burning
    fn burn_and_heal(&mut self);
    fn sum_positions(&mut self, ids: impl Iterator<Item = Self::Id>, sum: Vec3) -> Vec3;

    /// The marks of every component but the letters.
    fn marks(&mut self) -> f64;
}

/// Writes the spawn methods of `Ecs` for a library that spawns from tuples:
/// `spawn_from_tuples!(|ecs, bundle| <expression that yields the id>)`.
#[macro_export]
macro_rules! spawn_from_tuples {
    (|$ecs:ident, $bundle:ident| $spawn:expr) => {
        fn spawn_bodies(&mut self, n: usize, mut spawned: impl FnMut(Self::Id)) {
            let $ecs = self;
            (0..n).map(body).for_each(|$bundle| spawned($spawn));
        }

        fn spawn_kinds(&mut self, kinds: &[(usize, u8)], mut spawned: impl FnMut(usize, Self::Id)) {
            let $ecs = self;
            macro_rules! spawn { ($b:expr) => {{ let $bundle = $b; $spawn }}; }
            for &(i, kind) in kinds {
                let (p, v, h) = (Position::of(i), Velocity::of(i), Health::of(i));
                let id = match kind {
                    0 => spawn!((p,)),
                    1 => spawn!((p, v)),
                    2 => spawn!((p, v, h)),
                    _ => spawn!((p, v, h, Transform::of(i))),
                };
                spawned(i, id);
            }
        }

        fn spawn_fragments(&mut self) {
            let $ecs = self;
            macro_rules! spawn {
                ($letter:ident) => {
                    for $bundle in (0..PER_FRAGMENT).map(|i| ($letter::of(i), Data::of(i))) {
                        _ = $spawn;
                    }
                };
            }
            letters!(for_each_type spawn:);
        }

        fn spawn_interleaved(&mut self, i: usize, kind: u8) {
            let $ecs = self;
            macro_rules! spawn { ($b:expr) => {{ let $bundle = $b; _ = $spawn; }}; }
            let (p, v) = (Position::of(i), Velocity::of(i));
            match kind {
                0 => spawn!((p, v, A::of(i))),
                1 => spawn!((p, v, B::of(i))),
                2 => spawn!((p, v, C::of(i))),
                3 => spawn!((p, v, D::of(i))),
                4 => spawn!((p, E::of(i))),
                5 => spawn!((p, F::of(i))),
                6 => spawn!((p, G::of(i))),
                _ => spawn!((p, H::of(i))),
            }
        }
    };
}

/// `for_each_type!(m: A B)` expands to `m!(A); m!(B);`.
#[macro_export]
macro_rules! for_each_type {
    ($m:ident: $($c:ident)*) => { $($m!($c);)* };
}

/// Sums `$marks!(Component)` over the components that `Ecs::marks` covers.
#[macro_export]
macro_rules! sum_marks {
    ($marks:ident) => { sum_marks!($marks: Transform Position Rotation Velocity Health Burning Data) };
    ($marks:ident: $($c:ident)*) => {{
        let mut total = 0.0;
        $(total += $marks!($c);)*
        total
    }};
}
