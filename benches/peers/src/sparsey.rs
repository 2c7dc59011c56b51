//! sparsey: registers only what a scenario uses, and groups (Position, Velocity) where the
//! scenario iterates over them.

use scenarios::*;
use sparsey::{Entity, World};

components!();

pub struct Sparsey(World);

impl Ecs for Sparsey {
    type Id = Entity;

    fn empty(scenario: Scenario) -> Self {
        let mut builder = World::builder();
        macro_rules! register {
            ($c:ident) => {
                builder.register::<$c>()
            };
        }
        for_each_type!(register: Position Velocity);
        match scenario {
            Scenario::IterFragmented | Scenario::IterInterleaved => {
                register!(Data);
                letters!(for_each_type register:);
            }
            Scenario::AddRemove => {
                for_each_type!(register: Transform Rotation Burning);
            }
            Scenario::Frame => {
                for_each_type!(register: Transform Health Burning);
            }
            _ => {
                for_each_type!(register: Transform Rotation);
            }
        }
        if scenario.iterates() {
            builder.add_group::<(Position, Velocity)>();
        }
        Self(builder.build())
    }

    fn spawn_body_batch(&mut self, n: usize) {
        self.0.extend((0..n).map(body));
    }

    spawn_from_tuples!(|world, bundle| world.0.create(bundle));

    fn despawn_each(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| _ = self.0.destroy(id));
    }

    fn insert_velocity(&mut self, id: Entity, i: usize) {
        self.0.insert(id, (Velocity::of(i),));
    }

    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, Entity)>) {
        ids.for_each(|(i, id)| _ = self.0.insert(id, (Burning::of(i),)));
    }

    fn remove_burning(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| self.0.delete::<(Burning,)>(id));
    }

    fn integrate(&mut self) {
        let mut query = self.0.query_all::<(&mut Position, &Velocity)>();
        let (p, v) = query.slice().unwrap();
        integrate_columns(p, v);
    }

    fn nudge(&mut self) {
        self.0.for_each::<(&mut Position, &Velocity)>(|(p, v)| p.0.nudge(v.0));
    }

    fn relax(&mut self) {
        self.0.borrow_mut::<Data>().as_mut_slice().iter_mut().for_each(|d| d.0 = d.0 * 0.5 + 1.0);
    }

    fn burn_and_heal(&mut self) {
        self.0.for_each::<(&mut Health, &Burning)>(|(h, b)| h.0 -= b.0);
        self.0.query_all::<&mut Health>().exclude::<&Burning>().for_each(|h| h.0 += REGEN);
    }

    fn sum_positions(&mut self, ids: impl Iterator<Item = Entity>, mut sum: Vec3) -> Vec3 {
        let positions = self.0.borrow::<Position>();
        ids.for_each(|id| sum += positions.get(id).unwrap().0);
        sum
    }

    fn marks(&mut self) -> f64 {
        macro_rules! marks {
            ($c:ident) => {
                match self.0.is_registered::<$c>() {
                    true => self.0.borrow::<$c>().as_slice().iter().map($c::mark).sum::<f64>(),
                    false => 0.0,
                }
            };
        }
        sum_marks!(marks)
    }
}
