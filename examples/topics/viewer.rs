//! Sprites and sounds that follow a rollback, as on a client whose guess of another player's input was wrong.

use ecs::prelude::*;
use ecs::{Timeline, Viewer};
use std::error::Error;

#[derive(Component, Clone)]
#[component(track)]
struct Position(i32);

#[derive(Clone)]
struct Footstep;

/// Only a client has these two, so they need no `Clone`.
#[derive(Component)]
struct Sprite {
    pixel: i32,
}

#[derive(Default)]
struct Mixer {
    played: usize,
}

world! {
    #[derive(Clone)]
    struct Game {
        components { Position, #[transient] Sprite }
        resources { #[transient] Mixer }
        events { Footstep }
    }
}

fn play(world: &mut Game, direction: i32) {
    world.query_mut::<&mut Position>().for_each(|mut at| at.0 += direction);
    world.send(Footstep);
}

fn place_sprites(
    moved: Query<(Entity, &Position), Changed<Position>>,
    mut sprites: Edit<Sprite>,
) -> Result<(), NoSuchEntity> {
    moved.iter().try_for_each(|(entity, at)| sprites.insert(entity, Sprite { pixel: at.0 * 16 }))
}

fn play_sounds(mut footsteps: EventReader<Footstep>, mut mixer: ResMut<Mixer>) {
    mixer.played += footsteps.read().count();
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut world, mut past, mut draw) = (Game::new(), Timeline::new(), Viewer::new("draw"));
    draw.add((place_sprites, play_sounds));
    let player = world.spawn(Position(0));
    let shown = |world: &Game| {
        (world.get::<Sprite>(player).map(|sprite| sprite.pixel), world.resource::<Mixer>().played)
    };

    let confirmed = past.record(&world);
    play(&mut world, 1);
    draw.run(&mut world)?;
    println!("guessed: {:?}", shown(&world));

    past.restore(confirmed, &mut world)?;
    play(&mut world, -1);
    draw.run(&mut world)?;
    println!("corrected: {:?}", shown(&world));
    // The sprite has followed, and the footstep has not been heard twice.
    assert_eq!(shown(&world), (Some(-16), 1));
    Ok(())
}

#[test]
fn the_viewer_follows_the_rollback() {
    main().unwrap();
}
