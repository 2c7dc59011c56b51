//! Units fight on a long field. Each player walks along it, drops flares, and sees what is near.

use crate::screen::Screen;
use anyhow::Result;
use ecs::prelude::*;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

pub const FIELD: i32 = 1_000;
const SIGHT: i32 = 250;

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[component(track)]
pub struct Position(pub i32);

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Health(u32);

/// It may name a unit that the client cannot see.
#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Target(pub Entity);

/// The unit of a player, and the number of the last input that has moved it.
#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Avatar {
    pub player: u64,
    pub last_input: u64,
}

/// Where a unit is going, which no client may know.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Orders(i32);

/// A flare burns for so many more ticks.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Fuse(u32);

/// The tree of who carries what.
pub struct Cargo;

/// A unit has been struck. Each blow has a number of its own.
#[derive(MapEntities, Clone, Copy, Serialize, Deserialize)]
pub struct Hit(pub Entity, pub u64);

/// An avatar has walked, at the input of this number. It is not sent, as a client predicts its own.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Footstep(pub u64);

#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Blows(u64);

world! {
    #[derive(Clone)]
    #[world(serde)]
    pub struct Server {
        components { Position, Health, Target, Avatar, Tree<Cargo>, Orders, Fuse }
        resources { Blows }
        events { Hit, Footstep }
    }
}

world! {
    #[derive(Clone)]
    #[world(serde)]
    pub struct Client {
        components { Position, Health, Target, Avatar, Tree<Cargo> }
        resources { Blows, #[transient] Screen }
        events { Hit, Footstep }
    }
}

/// What the clients are sent.
pub type Shared = (Position, Health, Target, Avatar, Tree<Cargo>, Res<'static, Blows>);
pub type Events = (Hit,);

/// What a player does in one tick.
#[derive(Clone, Copy)]
pub struct Input {
    /// They are numbered from 1.
    pub number: u64,
    pub stride: i32,
    /// The id that the client has given to the flare that it drops.
    pub flare: Option<Entity>,
}

pub type Walking<'w> =
    (Query<'w, (&'static mut Avatar, &'static mut Position)>, EventWriter<'w, Footstep>);

/// Moves a player's avatar, if this is its next input. Returns where to. The server and the client both run this.
pub fn walk((mut avatars, mut footsteps): Walking, player: u64, input: Input) -> Option<Position> {
    let is_next = |avatar: &Avatar| *avatar == Avatar { player, last_input: input.number - 1 };
    let (avatar, mut at) = avatars.iter_mut().find(|(avatar, _)| is_next(avatar))?;
    avatar.last_input = input.number;
    at.0 = (at.0 + input.stride).clamp(0, FIELD);
    footsteps.send(Footstep(input.number));
    Some(*at)
}

pub fn drop_flare(world: &mut Server, at: Position) -> Entity {
    world.spawn((at, Fuse(30)))
}

pub fn find<W>(world: &W, player: u64) -> Option<(Avatar, Position)>
where
    W: World + Allows<Query<'static, (&'static Avatar, &'static Position)>>,
{
    let mut avatars = world.query::<(&Avatar, &Position)>().into_iter();
    avatars.find(|(avatar, _)| avatar.player == player).map(|(&avatar, &at)| (avatar, at))
}

/// Lists what is near a player's avatar, with all that it carries.
pub fn view(player: u64, world: &Server, seen: &mut Vec<Entity>) {
    let Some((_, eye)) = find(world, player) else { return };
    for (unit, _) in
        world.query::<(Entity, &Position)>().iter().filter(|(_, at)| (at.0 - eye.0).abs() <= SIGHT)
    {
        seen.push(unit);
        seen.extend(world.tree::<Cargo>().children(unit));
    }
}

pub fn recruit(world: &mut Server, dice: &mut Rng) {
    let unit = world.spawn((Position(dice.i32(0..FIELD)), Health(30)));
    for _ in 0..dice.u8(..3) {
        let item = world.spawn(Health(dice.u32(1..9)));
        world.tree_mut::<Cargo>().append(unit, item).expect("both are new");
    }
}

/// One tick. A few units get orders and march, and a few fight. The winner of a fight takes the loot.
pub fn play(world: &mut Server, dice: &mut Rng) -> Result<()> {
    let units = Vec::from_iter(world.query_filtered::<Entity, (With<Position>, With<Health>)>());
    for _ in 0..units.len().div_ceil(250) {
        let [unit, foe] = [(); 2].map(|()| units[dice.usize(..units.len())]);
        if !world.contains(unit) || !world.contains(foe) || unit == foe {
            continue;
        }
        world.insert(unit, (Orders(dice.i32(0..FIELD)), Target(foe)))?;
        world.resource_mut::<Blows>().0 += 1;
        world.send(Hit(foe, world.resource::<Blows>().0));
        if let Some(left) = world.get::<Health>(foe).and_then(|health| health.0.checked_sub(16)) {
            world.insert(foe, Health(left))?;
            continue;
        }
        if let Some(loot) = world.tree::<Cargo>().first_child(foe) {
            world.tree_mut::<Cargo>().prepend(unit, loot)?;
        }
        world.despawn(foe)?;
        recruit(world, dice);
    }
    world.run(march);
    world.run(burn);
    Ok(())
}

fn march(mut positions: Query<&mut Position>, mut orders: Edit<Orders>) {
    orders.retain(|unit, Orders(goal)| {
        positions.get_mut(unit).is_some_and(|mut at| {
            at.0 += (*goal - at.0).clamp(-25, 25);
            at.0 != *goal
        })
    });
}

fn burn(mut flares: Query<(Entity, &mut Fuse)>, mut commands: Commands<Server>) {
    for (flare, Fuse(left)) in &mut flares {
        *left -= 1;
        if *left == 0 {
            commands.despawn(flare);
        }
    }
}
