//! Two teams of units on a long field. Each client sees its own units, and all in its half.

use anyhow::{Context, Result, ensure};
use ecs::prelude::*;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

const FIELD: i32 = 1_000;

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Team(pub usize);

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Position(i32, i32);

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Health(u32);

/// It may name a unit that the client cannot see.
#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Target(Entity);

/// Where a unit is going, which no client may know.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Orders(i32);

/// The tree of who carries what.
pub struct Cargo;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Score([u32; 2]);

world! {
    #[derive(Clone)]
    #[world(serde)]
    pub struct Server {
        components { Team, Position, Health, Target, Orders, Tree<Cargo> }
        resources { Score }
    }
}

world! {
    #[derive(Clone)]
    #[world(serde)]
    pub struct Client {
        components { Position, Team, Health, Target, Tree<Cargo> }
        resources { Score }
    }
}

/// What the clients are sent.
pub type Shared = (Team, Position, Health, Target, Tree<Cargo>, Res<'static, Score>);

/// Whether a team sees an entity. Cargo is seen with the unit that carries it.
pub fn sees(team: Team) -> impl Fn(&Server, Entity) -> bool {
    move |world, entity| {
        let unit = world.tree::<Cargo>().parent(entity).unwrap_or(entity);
        let half = world.get::<Position>(unit).map(|at| usize::from(at.0 >= FIELD / 2));
        world.get(unit) == Some(&team) || half == Some(team.0)
    }
}

pub fn recruit(world: &mut Server, dice: &mut Rng) {
    let at = Position(dice.i32(0..FIELD), dice.i32(0..FIELD));
    let unit = world.spawn((Team(dice.usize(..2)), at, Health(30)));
    for _ in 0..dice.u8(..3) {
        let item = world.spawn(Health(dice.u32(1..9)));
        world.tree_mut::<Cargo>().append(unit, item).expect("both are new");
    }
}

/// One tick. A few units get orders and march, and a few fight. The winner of a fight takes the loot.
pub fn play(world: &mut Server, dice: &mut Rng) -> Result<()> {
    let units = Vec::from_iter(world.query_filtered::<Entity, With<Team>>());
    for _ in 0..units.len().div_ceil(250) {
        let [unit, foe] = [(); 2].map(|()| units[dice.usize(..units.len())]);
        if !world.contains(unit) || !world.contains(foe) || unit == foe {
            continue;
        }
        world.insert(unit, (Orders(dice.i32(0..FIELD)), Target(foe)))?;
        if let Some(left) = world.get::<Health>(foe).and_then(|health| health.0.checked_sub(16)) {
            world.insert(foe, Health(left))?;
            continue;
        }
        if let Some(loot) = world.tree::<Cargo>().first_child(foe) {
            world.tree_mut::<Cargo>().prepend(unit, loot)?;
        }
        let &Team(winner) = world.get(unit).context("a unit has a team")?;
        world.resource_mut::<Score>().0[winner] += 1;
        world.despawn(foe)?;
        recruit(world, dice);
    }
    world.run(march);
    Ok(())
}

fn march(mut positions: Query<&mut Position>, mut orders: Edit<Orders>) {
    orders.retain(|unit, Orders(goal)| {
        positions.get_mut(unit).is_some_and(|at| {
            at.0 += (*goal - at.0).clamp(-25, 25);
            at.0 != *goal
        })
    });
}

/// Checks, without any delta, that a client has just what its team sees of the server.
pub fn verify(server: &Server, team: Team, client: &Client, ids: &EntityMap) -> Result<()> {
    let seen = Vec::from_iter(server.query::<Entity>().iter().filter(|&e| sees(team)(server, e)));
    ensure!(client.len() == seen.len(), "it has {} entities, not {}", client.len(), seen.len());
    ensure!(client.resource::<Score>() == server.resource(), "its score differs");
    for e in seen {
        let copy = ids.get(e).with_context(|| format!("it lacks {e}"))?;
        let target = client.get::<Target>(copy).map(|t| Some(t.0).filter(|&t| client.contains(t)));
        let cargo = server.tree::<Cargo>().children(e).map(|item| ids.get(item));
        let same = client.get::<Team>(copy) == server.get(e)
            && client.get::<Position>(copy) == server.get(e)
            && client.get::<Health>(copy) == server.get(e)
            && target == server.get::<Target>(e).map(|target| ids.get(target.0))
            && client.tree::<Cargo>().children(copy).map(Some).eq(cargo);
        ensure!(same, "its copy of {e} differs");
    }
    Ok(())
}
