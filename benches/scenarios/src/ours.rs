//! `ecs`, through its public API and with the default storage.

use crate::*;
use ecs::prelude::*;

components!(#[derive(Component)]);

world! {
    /// A world with every component of the scenarios.
    #[derive(Clone, PartialEq)]
    pub struct Ours {
        components {
            Position, Velocity, Rotation, Transform, Health, Burning, Data,
            A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        }
    }
}

impl Ecs for Ours {
    type Id = Entity;

    fn empty(_: Scenario) -> Self {
        Self::default()
    }

    fn spawn_body_batch(&mut self, n: usize) {
        _ = self.spawn_batch((0..n).map(body));
    }

    spawn_from_tuples!(|world, bundle| world.spawn(bundle));

    fn despawn_each(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| self.despawn(id).unwrap());
    }

    fn insert_velocity(&mut self, id: Entity, i: usize) {
        self.insert(id, Velocity::of(i)).unwrap();
    }

    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, Entity)>) {
        ids.for_each(|(i, id)| self.insert(id, Burning::of(i)).unwrap());
    }

    fn remove_burning(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| _ = self.remove::<Burning>(id).unwrap());
    }

    fn quiet_frame(&mut self) {
        self.query_mut::<(&mut Position, &Velocity)>().for_each(|_| {});
        let spark = self.spawn(Data::of(0));
        self.despawn(spark).unwrap();
    }

    fn integrate(&mut self) {
        self.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0 += v.0);
    }

    fn nudge(&mut self) {
        self.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0.nudge(v.0));
    }

    fn relax(&mut self) {
        self.query_mut::<&mut Data>().for_each(|d| d.0 = d.0 * 0.5 + 1.0);
    }

    fn burn_and_heal(&mut self) {
        self.query_mut::<(&mut Health, &Burning)>().for_each(|(h, b)| h.0 -= b.0);
        self.query_filtered_mut::<&mut Health, Without<Burning>>().for_each(|h| h.0 += REGEN);
    }

    fn sum_positions(&mut self, ids: impl Iterator<Item = Entity>, mut sum: Vec3) -> Vec3 {
        ids.for_each(|id| sum += self.get::<Position>(id).unwrap().0);
        sum
    }

    fn marks(&mut self) -> f64 {
        macro_rules! marks {
            ($c:ident) => {
                self.query::<&$c>().into_iter().map($c::mark).sum::<f64>()
            };
        }
        sum_marks!(marks)
    }
}
