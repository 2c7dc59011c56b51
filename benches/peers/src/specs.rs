//! specs: `VecStorage`, storages borrowed once per loop, and `join().for_each`.
//! It has no batch spawn for components, so `spawn_batch` inserts them column by column.

use scenarios::*;
use specs::prelude::*;
use specs::storage::MaskedStorage;

components!();

macro_rules! store {
    ($c:ident) => {
        impl Component for $c {
            type Storage = VecStorage<Self>;
        }
    };
}
for_each_type!(store: Transform Position Rotation Velocity Health Burning);
letters!(for_each_type store:);

/// Dense, so that a query for it alone can be a slice.
impl Component for Data {
    type Storage = DenseVecStorage<Self>;
}

/// Registers the component on first use, so that despawning visits no needless storages.
fn register<T: Component<Storage: Default>>(world: &mut World) {
    if !world.has_value::<MaskedStorage<T>>() {
        world.register::<T>();
    }
}

fn insert<T: Component<Storage: Default>>(world: &mut World, id: Entity, value: T) {
    register::<T>(world);
    world.write_storage().insert(id, value).unwrap();
}

pub struct Specs(World);

impl Ecs for Specs {
    type Id = Entity;

    fn empty(scenario: Scenario) -> Self {
        let mut world = <World as WorldExt>::new();
        macro_rules! register {
            ($c:ident) => {
                world.register::<$c>()
            };
        }
        for_each_type!(register: Transform Position Velocity);
        match scenario {
            Scenario::Frame | Scenario::Memory => register!(Health),
            _ => register!(Rotation),
        }
        Self(world)
    }

    fn spawn_body_batch(&mut self, n: usize) {
        let ids: Vec<_> = self.0.create_iter().take(n).collect();
        macro_rules! fill {
            ($c:ident) => {{
                let mut storage = self.0.write_storage();
                (0..n).for_each(|i| _ = storage.insert(ids[i], $c::of(i)));
            }};
        }
        for_each_type!(fill: Transform Position Rotation Velocity);
    }

    fn spawn_bodies(&mut self, n: usize, mut spawned: impl FnMut(Entity)) {
        let ids: Vec<_> = self.0.create_iter().take(n).collect();
        let (mut ts, mut ps) = (self.0.write_storage(), self.0.write_storage());
        let (mut rs, mut vs) = (self.0.write_storage(), self.0.write_storage());
        for (id, (t, p, r, v)) in ids.into_iter().zip((0..n).map(body)) {
            _ = (ts.insert(id, t), ps.insert(id, p), rs.insert(id, r), vs.insert(id, v));
            spawned(id);
        }
    }

    fn spawn_kinds(&mut self, kinds: &[(usize, u8)], mut spawned: impl FnMut(usize, Entity)) {
        let ids: Vec<_> = self.0.create_iter().take(kinds.len()).collect();
        let (mut ps, mut vs) = (self.0.write_storage(), self.0.write_storage());
        let (mut hs, mut ts) = (self.0.write_storage(), self.0.write_storage());
        for (id, &(i, kind)) in ids.into_iter().zip(kinds) {
            _ = ps.insert(id, Position::of(i));
            if kind >= 1 {
                _ = vs.insert(id, Velocity::of(i));
            }
            if kind >= 2 {
                _ = hs.insert(id, Health::of(i));
            }
            if kind >= 3 {
                _ = ts.insert(id, Transform::of(i));
            }
            spawned(i, id);
        }
    }

    fn spawn_fragments(&mut self) {
        macro_rules! spawn {
            ($c:ident) => {
                for i in 0..PER_FRAGMENT {
                    let id = self.0.create_entity().build();
                    insert(&mut self.0, id, $c::of(i));
                    insert(&mut self.0, id, Data::of(i));
                }
            };
        }
        letters!(for_each_type spawn:);
    }

    fn spawn_interleaved(&mut self, i: usize, kind: u8) {
        let id = self.0.create_entity().with(Position::of(i)).build();
        if kind < 4 {
            insert(&mut self.0, id, Velocity::of(i));
        }
        match kind {
            0 => insert(&mut self.0, id, A::of(i)),
            1 => insert(&mut self.0, id, B::of(i)),
            2 => insert(&mut self.0, id, C::of(i)),
            3 => insert(&mut self.0, id, D::of(i)),
            4 => insert(&mut self.0, id, E::of(i)),
            5 => insert(&mut self.0, id, F::of(i)),
            6 => insert(&mut self.0, id, G::of(i)),
            _ => insert(&mut self.0, id, H::of(i)),
        }
    }

    /// Deferred: `World::delete_entity` would fetch every storage anew for each entity.
    fn despawn_each(&mut self, ids: impl Iterator<Item = Entity>) {
        let entities = self.0.entities();
        ids.for_each(|id| entities.delete(id).unwrap());
        drop(entities);
        self.0.maintain();
    }

    fn insert_velocity(&mut self, id: Entity, i: usize) {
        insert(&mut self.0, id, Velocity::of(i));
    }

    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, Entity)>) {
        register::<Burning>(&mut self.0);
        let mut burning = self.0.write_storage();
        ids.for_each(|(i, id)| _ = burning.insert(id, Burning::of(i)));
    }

    fn remove_burning(&mut self, ids: impl Iterator<Item = Entity>) {
        let mut burning = self.0.write_storage::<Burning>();
        ids.for_each(|id| _ = burning.remove(id));
    }

    fn integrate(&mut self) {
        let (mut p, v) = (self.0.write_storage::<Position>(), self.0.read_storage::<Velocity>());
        (&mut p, &v).join().for_each(|(p, v)| p.0 += v.0);
    }

    fn nudge(&mut self) {
        let (mut p, v) = (self.0.write_storage::<Position>(), self.0.read_storage::<Velocity>());
        (&mut p, &v).join().for_each(|(p, v)| p.0.nudge(v.0));
    }

    fn relax(&mut self) {
        let mut data = self.0.write_storage::<Data>();
        data.as_mut_slice().iter_mut().for_each(|d| d.0 = d.0 * 0.5 + 1.0);
    }

    fn burn_and_heal(&mut self) {
        let (mut h, b) = (self.0.write_storage::<Health>(), self.0.read_storage::<Burning>());
        (&mut h, &b).join().for_each(|(h, b)| h.0 -= b.0);
        (&mut h, !&b).join().for_each(|(h, ())| h.0 += REGEN);
    }

    fn sum_positions(&mut self, ids: impl Iterator<Item = Entity>, mut sum: Vec3) -> Vec3 {
        let positions = self.0.read_storage::<Position>();
        ids.for_each(|id| sum += positions.get(id).unwrap().0);
        sum
    }

    fn marks(&mut self) -> f64 {
        macro_rules! marks {
            ($c:ident) => {{
                register::<$c>(&mut self.0);
                self.0.read_storage::<$c>().join().map($c::mark).sum::<f64>()
            }};
        }
        sum_marks!(marks)
    }
}
