// Each system of a tuple, and each side of a condition, is checked as if it stood alone.
use ecs::prelude::*;

#[derive(Component)]
struct Health(u32);
struct Pausable;

world! { struct Game { components { Health } resources { bool } } }

fn fine() {}
fn alias(_: Query<&mut Health>, _: Query<&Health>) {}
fn number(_: u32) {}
fn paused(paused: Res<bool>) -> bool {
    *paused
}
fn missing(_: Res<u8>) -> bool {
    true
}
fn absent(_: Res<u16>) -> bool {
    true
}
fn spawns(_: Commands<Game>) -> bool {
    true
}
fn whole(_: &Game) -> bool {
    true
}

fn main() {
    let mut tick = Schedule::<Game>::new("tick");
    tick.add((fine, (fine, alias))); //~ E0277 `Health` is borrowed mutably and borrowed again
    tick.add((fine, number)); //~ E0277 `u32` is not a system parameter
    tick.add((fine, Pausable)); //~ E0277 Pausable)` is not a system
    tick.set(Pausable).run_if(paused.and(missing)); //~ E0277 `u8` is not a resource of the world `Game`
    tick.set(Pausable).run_if(paused.or(absent)); //~ E0277 `u16` is not a resource of the world `Game`
    tick.set(Pausable).run_if(paused.and(fine)); //~ E0277 a run condition cannot return `()`
    tick.set(Pausable).run_if(paused.or(spawns)); //~ E0277 Game>` cannot be used here
    tick.set(Pausable).run_if(paused.or(whole)); //~ E0277 `Game` is taken exclusively
}
