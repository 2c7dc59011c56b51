//! bevy_ecs: cached `QueryState`s and contiguous iteration, with change detection bypassed
//! because no other peer pays for it.

use bevy_ecs::prelude::*;
use scenarios::*;

components!(#[derive(Component)]);

/// `Burning` in sparse-set storage, which beats table storage in both `add_remove` and `frame`.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct SparseBurning(f32);

/// Queries are built on first use, so that the spawn scenarios do not pay for them.
#[derive(Default)]
pub struct Bevy {
    world: World,
    moving: Option<QueryState<(&'static mut Position, &'static Velocity)>>,
    data: Option<QueryState<&'static mut Data>>,
    positions: Option<QueryState<&'static Position>>,
    burning: Option<QueryState<(&'static mut Health, &'static SparseBurning)>>,
    healing: Option<QueryState<&'static mut Health, Without<SparseBurning>>>,
}

macro_rules! query {
    ($ecs:ident.$state:ident) => {
        $ecs.$state.get_or_insert_with(|| $ecs.world.query_filtered()).query_mut(&mut $ecs.world)
    };
}

impl Ecs for Bevy {
    type Id = Entity;

    fn empty(_: Scenario) -> Self {
        Self::default()
    }

    fn spawn_body_batch(&mut self, n: usize) {
        self.world.spawn_batch((0..n).map(body));
    }

    spawn_from_tuples!(|ecs, bundle| ecs.world.spawn(bundle).id());

    fn despawn_each(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| _ = self.world.despawn(id));
    }

    fn insert_velocity(&mut self, id: Entity, i: usize) {
        self.world.entity_mut(id).insert(Velocity::of(i));
    }

    fn insert_burning(&mut self, ids: impl Iterator<Item = (usize, Entity)>) {
        self.world.insert_batch(ids.map(|(i, id)| (id, SparseBurning(f32::of(i)))));
    }

    fn remove_burning(&mut self, ids: impl Iterator<Item = Entity>) {
        ids.for_each(|id| _ = self.world.entity_mut(id).remove::<SparseBurning>());
    }

    fn integrate(&mut self) {
        for (mut p, v) in query!(self.moving).contiguous_iter_inner().unwrap() {
            integrate_columns(p.bypass_change_detection(), v);
        }
    }

    fn nudge(&mut self) {
        for (mut p, v) in query!(self.moving).contiguous_iter_inner().unwrap() {
            p.bypass_change_detection().iter_mut().zip(v).for_each(|(p, v)| p.0.nudge(v.0));
        }
    }

    fn relax(&mut self) {
        for mut data in query!(self.data).contiguous_iter_inner().unwrap() {
            data.bypass_change_detection().iter_mut().for_each(|d| d.0 = d.0 * 0.5 + 1.0);
        }
    }

    fn burn_and_heal(&mut self) {
        query!(self.burning)
            .into_iter()
            .for_each(|(mut h, b)| h.bypass_change_detection().0 -= b.0);
        query!(self.healing).into_iter().for_each(|mut h| h.bypass_change_detection().0 += REGEN);
    }

    fn sum_positions(&mut self, ids: impl Iterator<Item = Entity>, mut sum: Vec3) -> Vec3 {
        let positions = query!(self.positions);
        ids.for_each(|id| sum += positions.get(id).unwrap().0);
        sum
    }

    fn marks(&mut self) -> f64 {
        macro_rules! marks {
            ($c:ident) => {
                self.world.query::<&$c>().iter(&self.world).map(|c| c.0.mark()).sum::<f64>()
            };
        }
        sum_marks!(marks) + marks!(SparseBurning)
    }
}
