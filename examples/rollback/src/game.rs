//! Two ships duel in an arena whose edges wrap around.
//!
//! Each ship carries two turrets, below it in a tree. Mines laid near each other form a field,
//! which is a group, and all of a field goes off at once. Nothing here knows of rollback: it is
//! enough that all state is in the world.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub const PLAYERS: usize = 2;

const ARENA: i32 = 240;
const HULL: u32 = 10;
/// How near a shot or a mine must be to hit.
const REACH: i32 = 12;
/// How near two mines must be to join one field.
const FIELD_REACH: i32 = 30;

/// What a player does in one frame.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub steer: [i8; 2],
    pub fire: bool,
    pub lay_mine: bool,
}

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Position([i32; 2]);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Velocity([i32; 2]);

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Owner(usize);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(track)]
pub struct Hull(u32);

/// The direction in which it fires.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(sparse)]
pub struct Turret([i32; 2]);

/// It damages the other player's ship on contact, and fizzles out after so many frames.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fuse(u32);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(track)]
pub struct Mine;

pub struct Mounted;
pub struct Field;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    ship: Entity,
    damage: u32,
}

#[derive(Default)]
pub struct Inputs(pub [Input; PLAYERS]);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub wins: [u32; PLAYERS],
    pub hits: u32,
    /// The hits in which several mines went off together.
    pub chain_reactions: u32,
}

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    pub struct Duel {
        components { Position, Velocity, Owner, Hull, Turret, Fuse, Mine, Tree<Mounted>, Group<Field> }
        // The session gives the inputs anew for each frame, so a snapshot need not hold them.
        resources { Score, #[transient] Inputs }
        events { Hit }
    }
}

pub fn new_duel() -> Duel {
    let mut world = Duel::new();
    world.run(|mut commands: Commands<Duel>| {
        (0..PLAYERS).for_each(|player| launch(&mut commands, Owner(player)));
    });
    world
}

pub fn rules() -> Schedule<Duel> {
    let mut rules = Schedule::new("frame");
    rules.add(steer).add(fly).add(fire).add(lay_mines).add(join_fields);
    rules.add(collide).add(take_damage).add(replace_wrecks);
    rules
}

/// Adds a system with the classic mistake: it counts frames in a variable of its own, which a
/// rollback does not reach.
pub fn add_gusts(rules: &mut Schedule<Duel>) {
    let mut frames = 0;
    rules.add(move |mut ships: Query<&mut Position, With<Hull>>| {
        frames += 1;
        if frames % 100 == 0 {
            ships.for_each(|at| at.0[0] += 1);
        }
    });
}

impl Position {
    fn is_within(self, reach: i32, other: Self) -> bool {
        let gap = |axis: usize| (self.0[axis] - other.0[axis]).rem_euclid(ARENA);
        (0..2).all(|axis| gap(axis).min(ARENA - gap(axis)) <= reach)
    }
}

fn launch(commands: &mut Commands<Duel>, owner: Owner) {
    let start = Position([owner.0 as i32 * ARENA / 2; 2]);
    let ship = commands.spawn((start, Velocity([0; 2]), owner, Hull(HULL)));
    for direction in [[1, 0], [0, 1]] {
        let turret = commands.spawn(Turret(direction));
        commands.append::<Mounted>(ship, turret);
    }
}

fn steer(mut ships: Query<(&mut Velocity, &Owner), With<Hull>>, inputs: Res<Inputs>) {
    ships.for_each(|(velocity, owner)| {
        for (speed, push) in velocity.0.iter_mut().zip(inputs.0[owner.0].steer) {
            *speed = (*speed + i32::from(push)).clamp(-4, 4);
        }
    });
}

fn fly(mut movers: Query<(&mut Position, &Velocity)>) {
    movers.for_each(|(at, velocity)| {
        at.0 = [0, 1].map(|axis| (at.0[axis] + velocity.0[axis]).rem_euclid(ARENA));
    });
}

type Ships<'w> = Query<'w, (Entity, &'static Position, &'static Owner), With<Hull>>;

fn fire(
    ships: Ships,
    turrets: Query<&Turret>,
    mounted: TreeRef<Mounted>,
    inputs: Res<Inputs>,
    mut commands: Commands<Duel>,
) {
    for (ship, &at, &owner) in ships.iter().filter(|(.., owner)| inputs.0[owner.0].fire) {
        for turret in mounted.children(ship).filter_map(|child| turrets.get(child)) {
            commands.spawn((at, Velocity(turret.0.map(|part| part * 7)), owner, Fuse(30)));
        }
    }
}

fn lay_mines(ships: Ships, inputs: Res<Inputs>, mut commands: Commands<Duel>) {
    for (_, &at, &owner) in ships.iter().filter(|(.., owner)| inputs.0[owner.0].lay_mine) {
        commands.spawn((at, owner, Fuse(200), Mine));
    }
}

fn join_fields(
    new: Query<(Entity, &Position, &Owner), Added<Mine>>,
    all: Query<(Entity, &Position, &Owner), With<Mine>>,
    mut commands: Commands<Duel>,
) {
    for (mine, at, owner) in &new {
        for (other, &there, other_owner) in &all {
            if owner == other_owner && at.is_within(FIELD_REACH, there) {
                commands.merge::<Field>(mine, other);
            }
        }
    }
}

fn collide(
    ships: Ships,
    mut threats: Query<(Entity, &Position, &Owner, &mut Fuse)>,
    fields: GroupsRef<Field>,
    mut hits: EventWriter<Hit>,
    mut commands: Commands<Duel>,
) {
    for (ship, at, owner) in &ships {
        let strike = threats
            .iter()
            .find(|(_, there, enemy, _)| *enemy != owner && at.is_within(REACH, **there));
        if let Some((threat, ..)) = strike {
            // A shot is a group of one.
            hits.send(Hit { ship, damage: fields.members(threat).count() as u32 });
            fields.members(threat).for_each(|spent| commands.despawn(spent));
        }
    }
    threats.for_each(|(threat, _, _, fuse)| {
        fuse.0 -= 1;
        if fuse.0 == 0 {
            commands.despawn(threat);
        }
    });
}

fn take_damage(mut hits: EventReader<Hit>, mut hulls: Query<&mut Hull>, mut score: ResMut<Score>) {
    for hit in hits.read() {
        if let Some(mut hull) = hulls.get_mut(hit.ship) {
            hull.0 = hull.0.saturating_sub(hit.damage);
            score.hits += 1;
            score.chain_reactions += u32::from(hit.damage > 1);
        }
    }
}

fn replace_wrecks(
    damaged: Query<(Entity, &Hull, &Owner), Changed<Hull>>,
    mut score: ResMut<Score>,
    mut commands: Commands<Duel>,
) {
    for (wreck, _, &owner) in damaged.iter().filter(|(_, hull, _)| hull.0 == 0) {
        score.wins[1 - owner.0] += 1;
        // Its turrets go with it.
        commands.despawn(wreck);
        launch(&mut commands, owner);
    }
}
