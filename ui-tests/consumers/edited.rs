//! A program that uses every macro, in which `scripts/installation` has rust-analyzer look for errors.

use ecs::prelude::*;

#[derive(Component, Clone, PartialEq, Debug, Default)]
struct Position(f32);
#[derive(Component, Clone, PartialEq, Debug)]
#[component(sparse, track, hooks, require(Position))]
struct Health(u32);
#[derive(Clone, PartialEq, Debug, Default)]
struct Clock(u32);
#[derive(Clone, PartialEq, Debug)]
struct Hit(Entity);
struct Scene;

impl<W: World + HasResource<Clock>> Hooks<W> for Health {
    fn on_insert(world: &mut HookContext<W>, _: Entity) {
        world.resource_mut::<Clock>().0 += 1;
    }
}

library! { struct Combat { components { hp: Health } events { Hit } } }

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Game {
        include { Combat, engine::Physics }
        components { Position, #[cfg(any())] Missing, Tree<Scene> }
        resources { Clock }
    }
}

#[derive(Bundle)]
struct Ship {
    at: Position,
    hull: Health,
}

#[derive(QueryData)]
struct Target<'a> {
    entity: Entity,
    health: Mut<'a, Health>,
}

#[derive(SystemParam)]
struct Battle<'w> {
    targets: Query<'w, Target<'static>>,
    hits: EventWriter<'w, Hit>,
}

fn strike(mut battle: Battle, clock: Res<Clock>) {
    for mut target in &mut battle.targets {
        target.health.0 -= clock.0;
        battle.hits.send(Hit(target.entity));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = Game::new();
    let ship = world.spawn(Ship { at: Position(0.0), hull: Health(3) });
    let rock = engine::spawn_rock(&mut world, 1);
    world.tree_mut::<Scene>().append(ship, rock)?;
    world.query_mut::<(&mut Position, &Health)>().for_each(|(at, hull)| at.0 += hull.0 as f32);

    let mut tick = Schedule::<Game>::new("tick");
    tick.add(strike);
    engine::install(&mut tick);
    tick.run(&mut world)?;
    assert_eq!(world.clone().get::<Health>(ship), Some(&Health(2)));
    Ok(())
}
