//! shipyard: untracked components, views borrowed once per loop, and `for_each`.

use scenarios::*;
use shipyard::{
    AddComponent, AllStoragesViewMut, Component, Delete, EntitiesViewMut, EntityId, Get, IntoIter,
    View, ViewMut, World,
};

components!(#[derive(Component)]);

fn view<T: Component + Send + Sync>(world: &World) -> View<'_, T> {
    world.borrow::<View<T>>().unwrap()
}

fn view_mut<T: Component + Send + Sync>(world: &World) -> ViewMut<'_, T> {
    world.borrow::<ViewMut<T>>().unwrap()
}

pub struct Shipyard(World);

impl Ecs for Shipyard {
    type Id = EntityId;

    fn empty(_: Scenario) -> Self {
        Self(World::new())
    }

    fn spawn_body_batch(&mut self, n: usize) {
        self.0.bulk_add_entity((0..n).map(body));
    }

    fn spawn_bodies(&mut self, n: usize, mut spawned: impl FnMut(EntityId)) {
        let mut entities = self.0.borrow::<EntitiesViewMut>().unwrap();
        let (mut t, mut p) = (view_mut::<Transform>(&self.0), view_mut::<Position>(&self.0));
        let (mut r, mut v) = (view_mut::<Rotation>(&self.0), view_mut::<Velocity>(&self.0));
        for i in 0..n {
            spawned(entities.add_entity((&mut t, &mut p, &mut r, &mut v), body(i)));
        }
    }

    fn spawn_kinds(&mut self, kinds: &[(usize, u8)], mut spawned: impl FnMut(usize, EntityId)) {
        let mut entities = self.0.borrow::<EntitiesViewMut>().unwrap();
        let (mut ps, mut vs) = (view_mut::<Position>(&self.0), view_mut::<Velocity>(&self.0));
        let (mut hs, mut ts) = (view_mut::<Health>(&self.0), view_mut::<Transform>(&self.0));
        for &(i, kind) in kinds {
            let (p, v, h, t) = (Position::of(i), Velocity::of(i), Health::of(i), Transform::of(i));
            let id = match kind {
                0 => entities.add_entity(&mut ps, p),
                1 => entities.add_entity((&mut ps, &mut vs), (p, v)),
                2 => entities.add_entity((&mut ps, &mut vs, &mut hs), (p, v, h)),
                _ => entities.add_entity((&mut ps, &mut vs, &mut hs, &mut ts), (p, v, h, t)),
            };
            spawned(i, id);
        }
    }

    fn spawn_fragments(&mut self) {
        macro_rules! spawn {
            ($c:ident) => {
                self.0.bulk_add_entity((0..PER_FRAGMENT).map(|i| ($c::of(i), Data::of(i))))
            };
        }
        letters!(for_each_type spawn:);
    }

    fn spawn_interleaved(&mut self, i: usize, kind: u8) {
        let (p, v) = (Position::of(i), Velocity::of(i));
        match kind {
            0 => self.0.add_entity((p, v, A::of(i))),
            1 => self.0.add_entity((p, v, B::of(i))),
            2 => self.0.add_entity((p, v, C::of(i))),
            3 => self.0.add_entity((p, v, D::of(i))),
            4 => self.0.add_entity((p, E::of(i))),
            5 => self.0.add_entity((p, F::of(i))),
            6 => self.0.add_entity((p, G::of(i))),
            _ => self.0.add_entity((p, H::of(i))),
        };
    }

    fn despawn_each(&mut self, ids: impl Iterator<Item = EntityId>) {
        let mut storages = self.0.borrow::<AllStoragesViewMut>().unwrap();
        ids.for_each(|id| _ = storages.delete_entity(id));
    }

    fn insert_velocity(&mut self, id: EntityId, i: usize) {
        self.0.add_component(id, Velocity::of(i));
    }

    /// `add_component_unchecked` is a safe function; it skips the check that the entity is alive.
    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, EntityId)>) {
        let mut burning = view_mut::<Burning>(&self.0);
        ids.for_each(|(i, id)| burning.add_component_unchecked(id, Burning::of(i)));
    }

    fn remove_burning(&mut self, ids: impl Iterator<Item = EntityId>) {
        let mut burning = view_mut::<Burning>(&self.0);
        ids.for_each(|id| _ = burning.delete(id));
    }

    fn integrate(&mut self) {
        let (mut p, v) = (view_mut::<Position>(&self.0), view::<Velocity>(&self.0));
        (&mut p, &v).iter().for_each(|(p, v)| p.0 += v.0);
    }

    fn nudge(&mut self) {
        let (mut p, v) = (view_mut::<Position>(&self.0), view::<Velocity>(&self.0));
        (&mut p, &v).iter().for_each(|(p, v)| p.0.nudge(v.0));
    }

    fn relax(&mut self) {
        (&mut view_mut::<Data>(&self.0)).iter().for_each(|d| d.0 = d.0 * 0.5 + 1.0);
    }

    fn burn_and_heal(&mut self) {
        let (mut h, b) = (view_mut::<Health>(&self.0), view::<Burning>(&self.0));
        (&mut h, &b).iter().for_each(|(h, b)| h.0 -= b.0);
        (&mut h, !&b).iter().for_each(|(h, _)| h.0 += REGEN);
    }

    fn sum_positions(&mut self, ids: impl Iterator<Item = EntityId>, mut sum: Vec3) -> Vec3 {
        let positions = view::<Position>(&self.0);
        ids.for_each(|id| sum += positions.get(id).unwrap().0);
        sum
    }

    fn marks(&mut self) -> f64 {
        macro_rules! marks {
            ($c:ident) => {{
                let view = view::<$c>(&self.0);
                view.as_slice().iter().map($c::mark).sum::<f64>()
            }};
        }
        sum_marks!(marks)
    }
}
