//! The game that `docs/tutorial.md` builds: a hero collects coins while rats give chase.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

const WIDTH: i32 = 12;
const HEIGHT: i32 = 5;

const SAVE: &str = "cellar.save";

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Position {
    x: i32,
    y: i32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Glyph(char);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Hero;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Rat;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Coin;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Health(u32);

#[derive(Default, Clone, Serialize, Deserialize)]
struct Turns(u32);

#[derive(Default, Clone, Serialize, Deserialize)]
struct Score(u32);

#[derive(Clone, Serialize, Deserialize)]
struct Step(i32, i32);

#[derive(Clone, Serialize, Deserialize)]
struct Bite;

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Cellar {
        components { Position, Glyph, Hero, Rat, Coin, Health }
        resources { Turns, Score }
        events { Step, Bite }
        observers { suffer }
    }
}

fn new_game() -> Cellar {
    let mut world = Cellar::new();
    world.spawn((Hero, Health(3), Glyph('@'), Position { x: 0, y: 0 }));
    for (x, y) in [(10, 1), (2, 3)] {
        world.spawn((Rat, Glyph('r'), Position { x, y }));
    }
    for (x, y) in [(4, 1), (7, 2), (10, 4)] {
        world.spawn((Coin, Glyph('$'), Position { x, y }));
    }
    world
}

fn count(mut turns: ResMut<Turns>) {
    turns.0 += 1;
}

fn walk(mut steps: EventReader<Step>, mut heroes: Query<&mut Position, With<Hero>>) {
    for Step(dx, dy) in steps.read() {
        for at in &mut heroes {
            at.x = (at.x + dx).clamp(0, WIDTH - 1);
            at.y = (at.y + dy).clamp(0, HEIGHT - 1);
        }
    }
}

fn collect(
    hero: ecs::Single<&Position, With<Hero>>,
    coins: Query<(Entity, &Position), With<Coin>>,
    mut score: ResMut<Score>,
    mut commands: Commands<Cellar>,
) {
    for (coin, at) in &coins {
        if at == *hero {
            score.0 += 1;
            commands.despawn(coin);
        }
    }
}

fn is_rats_turn(turns: Res<Turns>) -> bool {
    turns.0.is_multiple_of(2)
}

fn chase(
    hero: ecs::Single<&Position, With<Hero>>,
    mut rats: Query<&mut Position, (With<Rat>, Without<Hero>)>,
) {
    for at in &mut rats {
        if at.x != hero.x {
            at.x += (hero.x - at.x).signum();
        } else {
            at.y += (hero.y - at.y).signum();
        }
    }
}

fn bite(
    hero: ecs::Single<(Entity, &Position), With<Hero>>,
    rats: Query<&Position, With<Rat>>,
    mut commands: Commands<Cellar>,
) {
    let (hero, hero_at) = *hero;
    for at in &rats {
        if at == hero_at {
            commands.trigger(hero, Bite);
        }
    }
}

fn suffer(bite: ecs::On<Bite>, mut healths: Query<&mut Health>, mut commands: Commands<Cellar>) {
    if let Some(health) = healths.get_mut(bite.entity()) {
        health.0 -= 1;
        if health.0 == 0 {
            commands.despawn(bite.entity());
        }
    }
}

fn turn() -> Schedule<Cellar> {
    let mut turn = Schedule::new("turn");
    turn.add(count).add(walk).add(collect);
    turn.add(chase).run_if(is_rats_turn);
    turn.add(bite);
    turn
}

fn step_for(key: char) -> Option<Step> {
    match key {
        'w' => Some(Step(0, -1)),
        'a' => Some(Step(-1, 0)),
        's' => Some(Step(0, 1)),
        'd' => Some(Step(1, 0)),
        _ => None,
    }
}

fn draw_map(world: &Cellar) {
    let mut rows = [['.'; WIDTH as usize]; HEIGHT as usize];
    for (at, glyph) in world.query::<(&Position, &Glyph)>() {
        rows[at.y as usize][at.x as usize] = glyph.0;
    }
    for row in rows {
        println!("{}", String::from_iter(row));
    }
}

fn draw(world: &Cellar) {
    draw_map(world);
    let coins = world.resource::<Score>().0;
    match world.query_filtered::<&Health, With<Hero>>().single() {
        Ok(_) if world.query::<&Coin>().is_empty() => println!("You have all {coins} coins!"),
        Ok(health) => println!("coins: {coins}, health: {}", health.0),
        Err(_) => println!("The rats have got you."),
    }
}

fn load() -> Result<Cellar, Box<dyn std::error::Error>> {
    Ok(ecs::load(std::fs::File::open(SAVE)?)?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut turn) = (new_game(), turn());
    let mut earlier = Vec::new();
    println!("Type some keys and Enter: w a s d to walk, u to undo, k to keep, l to load.");
    draw(&world);
    for line in std::io::stdin().lines() {
        for key in line?.chars() {
            if let Some(step) = step_for(key) {
                earlier.push(world.clone());
                world.send(step);
                turn.run(&mut world)?;
            } else if key == 'u' {
                world = earlier.pop().unwrap_or(world);
            } else if key == 'k' {
                ecs::save(&world, std::fs::File::create(SAVE)?)?;
            } else if key == 'l' {
                match load() {
                    Ok(loaded) => world = loaded,
                    Err(error) => println!("cannot load {SAVE}: {error}"),
                }
            }
        }
        draw(&world);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(keys: &str) -> Cellar {
        let (mut world, mut turn) = (new_game(), turn());
        for step in keys.chars().filter_map(step_for) {
            world.send(step);
            turn.run(&mut world).unwrap();
        }
        world
    }

    #[test]
    fn the_tutorials_keys_do_what_it_says() {
        assert_eq!(after("dddds").resource::<Score>().0, 1);
        assert!(after("wwwwwwwwwwww").query::<&Hero>().is_empty());
    }

    #[test]
    fn the_game_can_be_won() {
        let world = after("ddddsdsdddsdsd");
        assert!(world.query::<&Coin>().is_empty() && !world.query::<&Hero>().is_empty());
    }
}
