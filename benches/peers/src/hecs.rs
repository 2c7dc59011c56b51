//! hecs: `PreparedQuery` with `for_each`, `spawn_column_batch`, and a `View` for random access.

use hecs::{ColumnBatchType, Entity, PreparedQuery, Without, World};
use scenarios::*;

components!();

#[derive(Default)]
pub struct Hecs {
    pub world: World,
    moving: PreparedQuery<(&'static mut Position, &'static Velocity)>,
    data: PreparedQuery<&'static mut Data>,
    burning: PreparedQuery<(&'static mut Health, &'static Burning)>,
    healing: PreparedQuery<Without<&'static mut Health, &'static Burning>>,
}

impl Ecs for Hecs {
    type Id = Entity;

    fn empty(_: Scenario) -> Self {
        Self::default()
    }

    fn spawn_body_batch(&mut self, n: usize) {
        let mut types = ColumnBatchType::new();
        types.add_bundle::<(Transform, Position, Rotation, Velocity)>();
        let batch = types.into_batch(n as u32);
        macro_rules! fill {
            ($c:ident) => {{
                let mut column = batch.writer::<$c>().unwrap();
                (0..n).for_each(|i| _ = column.push($c::of(i)));
            }};
        }
        for_each_type!(fill: Transform Position Rotation Velocity);
        self.world.spawn_column_batch(batch.build().unwrap());
    }

    spawn_from_tuples!(|ecs, bundle| ecs.world.spawn(bundle));

    fn despawn_each(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| self.world.despawn(id).unwrap());
    }

    fn insert_velocity(&mut self, id: Entity, i: usize) {
        self.world.insert_one(id, Velocity::of(i)).unwrap();
    }

    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, Entity)>) {
        ids.for_each(|(i, id)| self.world.insert_one(id, Burning::of(i)).unwrap());
    }

    fn remove_burning(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| _ = self.world.remove_one::<Burning>(id).unwrap());
    }

    fn integrate(&mut self) {
        self.moving.query_mut(&mut self.world).for_each(|(p, v)| p.0 += v.0);
    }

    fn nudge(&mut self) {
        self.moving.query_mut(&mut self.world).for_each(|(p, v)| p.0.nudge(v.0));
    }

    fn relax(&mut self) {
        self.data.query_mut(&mut self.world).for_each(|d| d.0 = d.0 * 0.5 + 1.0);
    }

    fn burn_and_heal(&mut self) {
        self.burning.query_mut(&mut self.world).for_each(|(h, b)| h.0 -= b.0);
        self.healing.query_mut(&mut self.world).for_each(|h| h.0 += REGEN);
    }

    fn sum_positions(&mut self, ids: impl Iterator<Item = Entity>, mut sum: Vec3) -> Vec3 {
        let view = self.world.view_mut::<&Position>();
        ids.for_each(|id| sum += view.get(id).unwrap().0);
        sum
    }

    fn marks(&mut self) -> f64 {
        macro_rules! marks {
            ($c:ident) => {
                self.world.query_mut::<&$c>().into_iter().map($c::mark).sum::<f64>()
            };
        }
        sum_marks!(marks)
    }
}
