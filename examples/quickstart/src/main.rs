use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Velocity(f32);
#[derive(Component)]
struct Frozen;

world! {
    struct Game {
        components { Position, Velocity, Frozen }
    }
}

fn fly(mut movers: Query<(&mut Position, &Velocity), Without<Frozen>>) {
    movers.for_each(|(position, velocity)| position.0 += velocity.0);
}

fn main() -> Result<(), NoSuchEntity> {
    let mut world = Game::new();
    let ship = world.spawn((Position(0.0), Velocity(2.0)));
    world.spawn((Position(9.0), Velocity(-1.0)));

    world.run(fly);
    world.insert(ship, Frozen)?;
    world.run(fly);

    for (entity, position) in world.query::<(Entity, &Position)>() {
        println!("{entity} is at {}", position.0);
    }
    Ok(())
}
