//! gecs: one generated world per scenario, growable archetypes and typed `Entity<A>` handles.
//! It cannot add or remove components, so it sits out the scenarios that do.
#![allow(clippy::too_many_arguments, reason = "`ecs_world!` makes one for each archetype")]

use gecs::prelude::*;
use harness::{Case, building, consuming, steady};
use scenarios::*;

components!();

/// How to make the scenario's case, if gecs can run it.
pub fn case(scenario: Scenario) -> Option<Box<dyn Fn() -> Case>> {
    Some(match scenario {
        Scenario::SpawnBatch => Box::new(bodies::spawn_batch),
        Scenario::SpawnEach => Box::new(bodies::spawn_each),
        Scenario::Iter(count) => Box::new(move || bodies::movement(count)),
        Scenario::IterFragmented => Box::new(fragmented::case),
        Scenario::IterInterleaved => Box::new(interleaved::case),
        Scenario::GetRandom => Box::new(bodies::get_random),
        Scenario::Despawn => Box::new(bodies::despawn),
        Scenario::Memory => Box::new(memory::case),
        Scenario::AddRemove | Scenario::Frame => return None,
    })
}

macro_rules! marks {
    ($world:ident: $($c:ident)*) => {{
        let mut sum = 0.0;
        $(ecs_iter!($world, |c: &$c| sum += c.mark());)*
        sum
    }};
}

mod bodies {
    use super::*;

    ecs_world! {
        ecs_name!(Bodies);
        ecs_archetype!(Body, dyn, Transform, Position, Rotation, Velocity);
    }

    fn filled(mut world: Bodies, n: usize) -> Bodies {
        (0..n).for_each(|i| _ = world.create::<Body>(body(i)));
        world
    }

    fn with_shuffled_ids(n: usize) -> (Bodies, Vec<Entity<Body>>) {
        let mut world = Bodies::default();
        let ids = (0..n).map(|i| world.create::<Body>(body(i))).collect();
        (world, shuffled(ids))
    }

    fn checksum(world: &mut Bodies) -> f64 {
        marks!(world: Transform Position Rotation Velocity)
    }

    pub fn movement(n: usize) -> Case {
        steady(
            filled(Bodies::with_capacity(n), n),
            |world| {
                ecs_iter!(world, |p: &mut Position, v: &Velocity| p.0 += v.0);
            },
            checksum,
        )
    }

    /// There is no batch API; reserving first is the nearest thing.
    pub fn spawn_batch() -> Case {
        building(|| filled(Bodies::with_capacity(SMALL), SMALL), checksum)
    }

    pub fn spawn_each() -> Case {
        building(|| filled(Bodies::default(), SMALL), checksum)
    }

    pub fn get_random() -> Case {
        steady(
            (with_shuffled_ids(MEDIUM), Vec3::default()),
            |((world, ids), out)| {
                let mut sum = Vec3::default();
                for &id in ids.iter() {
                    sum += ecs_find!(world, id, |p: &Position| p.0).unwrap();
                }
                *out = sum;
            },
            |(_, sum)| sum.mark(),
        )
    }

    pub fn despawn() -> Case {
        consuming(
            || with_shuffled_ids(SMALL),
            |(world, ids)| ids.iter().for_each(|&id| _ = world.destroy(id)),
            |(world, _)| checksum(world),
        )
    }
}

mod fragmented {
    use super::*;

    // The generated code has a type parameter named `K`.
    use super::K as LetterK;

    ecs_world! {
        ecs_name!(Fragmented);
        ecs_archetype!(KindA, dyn, A, Data);
        ecs_archetype!(KindB, dyn, B, Data);
        ecs_archetype!(KindC, dyn, C, Data);
        ecs_archetype!(KindD, dyn, D, Data);
        ecs_archetype!(KindE, dyn, E, Data);
        ecs_archetype!(KindF, dyn, F, Data);
        ecs_archetype!(KindG, dyn, G, Data);
        ecs_archetype!(KindH, dyn, H, Data);
        ecs_archetype!(KindI, dyn, I, Data);
        ecs_archetype!(KindJ, dyn, J, Data);
        ecs_archetype!(KindK, dyn, LetterK, Data);
        ecs_archetype!(KindL, dyn, L, Data);
        ecs_archetype!(KindM, dyn, M, Data);
        ecs_archetype!(KindN, dyn, N, Data);
        ecs_archetype!(KindO, dyn, O, Data);
        ecs_archetype!(KindP, dyn, P, Data);
        ecs_archetype!(KindQ, dyn, Q, Data);
        ecs_archetype!(KindR, dyn, R, Data);
        ecs_archetype!(KindS, dyn, S, Data);
        ecs_archetype!(KindT, dyn, T, Data);
        ecs_archetype!(KindU, dyn, U, Data);
        ecs_archetype!(KindV, dyn, V, Data);
        ecs_archetype!(KindW, dyn, W, Data);
        ecs_archetype!(KindX, dyn, X, Data);
        ecs_archetype!(KindY, dyn, Y, Data);
        ecs_archetype!(KindZ, dyn, Z, Data);
    }

    pub fn case() -> Case {
        let mut world = Fragmented::default();
        macro_rules! spawn {
            ($($kind:ident $c:ident)*) => {$(
                (0..PER_FRAGMENT).for_each(|i| _ = world.create::<$kind>(($c::of(i), Data::of(i))));
            )*};
        }
        spawn! {
            KindA A KindB B KindC C KindD D KindE E KindF F KindG G KindH H KindI I
            KindJ J KindK K KindL L KindM M KindN N KindO O KindP P KindQ Q KindR R
            KindS S KindT T KindU U KindV V KindW W KindX X KindY Y KindZ Z
        }
        steady(
            world,
            |world| {
                ecs_iter!(world, |d: &mut Data| d.0 = d.0 * 0.5 + 1.0);
            },
            |world| marks!(world: Data),
        )
    }
}

mod interleaved {
    use super::*;

    ecs_world! {
        ecs_name!(Interleaved);
        ecs_archetype!(KindA, dyn, Position, Velocity, A);
        ecs_archetype!(KindB, dyn, Position, Velocity, B);
        ecs_archetype!(KindC, dyn, Position, Velocity, C);
        ecs_archetype!(KindD, dyn, Position, Velocity, D);
        ecs_archetype!(KindE, dyn, Position, E);
        ecs_archetype!(KindF, dyn, Position, F);
        ecs_archetype!(KindG, dyn, Position, G);
        ecs_archetype!(KindH, dyn, Position, H);
    }

    pub fn case() -> Case {
        let mut world = Interleaved::default();
        for (i, kind) in interleaved_kinds().into_iter().enumerate() {
            let (p, v) = (Position::of(i), Velocity::of(i));
            match kind {
                0 => _ = world.create::<KindA>((p, v, A::of(i))),
                1 => _ = world.create::<KindB>((p, v, B::of(i))),
                2 => _ = world.create::<KindC>((p, v, C::of(i))),
                3 => _ = world.create::<KindD>((p, v, D::of(i))),
                4 => _ = world.create::<KindE>((p, E::of(i))),
                5 => _ = world.create::<KindF>((p, F::of(i))),
                6 => _ = world.create::<KindG>((p, G::of(i))),
                _ => _ = world.create::<KindH>((p, H::of(i))),
            }
        }
        steady(
            world,
            |world| {
                ecs_iter!(world, |p: &mut Position, v: &Velocity| p.0 += v.0);
            },
            |world| marks!(world: Position Velocity),
        )
    }
}

mod memory {
    use super::*;

    ecs_world! {
        ecs_name!(Movers);
        ecs_archetype!(Mover, dyn, Position, Velocity);
    }

    pub fn case() -> Case {
        let build = || {
            let mut world = Movers::default();
            (0..LARGE).for_each(|i| _ = world.create::<Mover>((Position::of(i), Velocity::of(i))));
            world
        };
        building(build, |world| marks!(world: Position Velocity))
    }
}
