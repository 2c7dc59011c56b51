//! sky_ecs: `PreparedQuery`, `spawn_columns`, and a prepared accessor for random access.
//! `prepare_access`, which resolves a fixed id list ahead of time, would skip the lookups that
//! `get_random` is there to measure, so it is not used.

use scenarios::*;
use sky_ecs::{EntityId, PreparedEntityAccessor, PreparedQuery, Without, World};

components!();

#[derive(Default)]
pub struct Sky {
    world: World,
    moving: PreparedQuery<(&'static mut Position, &'static Velocity)>,
    data: PreparedQuery<&'static mut Data>,
    burning: PreparedQuery<(&'static mut Health, &'static Burning)>,
    healing: PreparedQuery<&'static mut Health, Without<Burning>>,
    positions: PreparedEntityAccessor<Position>,
}

impl Ecs for Sky {
    type Id = EntityId;

    fn empty(_: Scenario) -> Self {
        Self::default()
    }

    fn spawn_body_batch(&mut self, n: usize) {
        let t: Vec<_> = (0..n).map(Transform::of).collect();
        let p: Vec<_> = (0..n).map(Position::of).collect();
        let r: Vec<_> = (0..n).map(Rotation::of).collect();
        let v: Vec<_> = (0..n).map(Velocity::of).collect();
        self.world.spawn_columns(&mut (t, p, r, v)).unwrap();
    }

    spawn_from_tuples!(|ecs, bundle| ecs.world.spawn(bundle));

    fn despawn_each(&mut self, ids: impl Iterator<Item = EntityId>) {
        ids.for_each(|id| _ = self.world.despawn(id));
    }

    fn insert_velocity(&mut self, id: EntityId, i: usize) {
        self.world.insert(id, Velocity::of(i));
    }

    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, EntityId)>) {
        ids.for_each(|(i, id)| _ = self.world.insert(id, Burning::of(i)));
    }

    fn remove_burning(&mut self, ids: impl Iterator<Item = EntityId>) {
        ids.for_each(|id| _ = self.world.remove::<Burning>(id));
    }

    fn integrate(&mut self) {
        self.moving.for_each_chunk(&mut self.world, integrate_columns);
    }

    fn nudge(&mut self) {
        self.moving.for_each(&mut self.world, |p, v| p.0.nudge(v.0));
    }

    fn relax(&mut self) {
        self.data.for_each(&mut self.world, |d| d.0 = d.0 * 0.5 + 1.0);
    }

    fn burn_and_heal(&mut self) {
        self.burning.for_each_chunk(&mut self.world, |h, b| {
            h.iter_mut().zip(b).for_each(|(h, b)| h.0 -= b.0);
        });
        self.healing.for_each_chunk(&mut self.world, |h| h.iter_mut().for_each(|h| h.0 += REGEN));
    }

    fn sum_positions(&mut self, ids: impl Iterator<Item = EntityId>, mut sum: Vec3) -> Vec3 {
        let positions = self.positions.bind(&self.world);
        ids.for_each(|id| sum += positions.get(id).unwrap().0);
        sum
    }

    fn marks(&mut self) -> f64 {
        macro_rules! marks {
            ($c:ident) => {{
                let mut sum = 0.0;
                self.world.query::<&$c>().for_each(|c| sum += c.mark());
                sum
            }};
        }
        sum_marks!(marks)
    }
}
