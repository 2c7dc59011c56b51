//! Health bars that are redrawn only when they change, and an event that hurts.

use ecs::prelude::*;
use std::collections::BTreeMap;

#[derive(Component)]
#[component(track)]
struct Health(usize);

struct Hit(Entity);

/// What is on the screen, and how many bars have had to be drawn for that.
#[derive(Default)]
struct Screen {
    bars: BTreeMap<Entity, String>,
    drawn: usize,
}

world! {
    struct Game {
        components { Health }
        resources { Screen }
        events { Hit }
    }
}

fn hurt(mut hits: EventReader<Hit>, mut healths: Query<&mut Health>, mut commands: Commands<Game>) {
    for &Hit(entity) in hits.read() {
        // The target may have died since the hit was sent.
        let Some(mut health) = healths.get_mut(entity) else { continue };
        health.0 = health.0.saturating_sub(1);
        if health.0 == 0 {
            commands.despawn(entity);
        }
    }
}

fn draw(
    changed: Query<(Entity, &Health), Changed<Health>>,
    mut removed: Removed<Health>,
    mut screen: ResMut<Screen>,
) {
    // Removals come first: an entity may have lost its health and got it back.
    for entity in removed.read() {
        screen.bars.remove(&entity);
    }
    for (entity, health) in &changed {
        screen.bars.insert(entity, "#".repeat(health.0));
        screen.drawn += 1;
    }
}

fn main() -> Result<(), ecs::ScheduleError> {
    let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
    frame.add((hurt, draw));
    let [rat, troll, _] = [1, 5, 3].map(|health| world.spawn(Health(health)));

    for targets in [&[][..], &[], &[troll], &[rat]] {
        targets.iter().for_each(|&target| world.send(Hit(target)));
        frame.run(&mut world)?;
        let Screen { bars, drawn } = world.resource();
        println!("{bars:?}, {drawn} drawn so far");
    }
    let Screen { bars, drawn } = world.resource();
    assert!(bars.values().eq(["####", "###"]) && *drawn == 4);
    Ok(())
}

#[test]
fn only_what_changes_is_drawn() {
    main().unwrap();
}
