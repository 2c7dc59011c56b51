// One thread may use any type. What crosses to another must be `Send`, or `Sync` if it is shared.
use ecs::prelude::*;
use std::cell::Cell;
use std::rc::Rc;
use std::thread;

#[derive(Component)] struct Shared(Rc<u32>);
#[derive(Component)] struct Counter(Cell<u32>);

world! { struct Game { components { Shared } } }
world! { struct Counted { components { Counter } } }

fn on_one_thread(world: &mut Game, tick: &mut Schedule<Game>) {
    tick.add(|_: Query<&mut Shared>, mut commands: Commands<Game>| _ = commands.spawn(Shared(Rc::new(1))));
    tick.run(world).unwrap();
}

fn send_a_world(world: Game) {
    thread::spawn(move || drop(world)); //~ E0277 on `Rc<u32>`
}

fn share_a_world(world: &Counted) {
    thread::scope(|scope| _ = scope.spawn(|| world.len())); //~ E0277 on `Cell<u32>`
}

fn send_a_query(shared: Query<&mut Shared>) {
    thread::scope(|scope| _ = scope.spawn(move || drop(shared))); //~ E0277 on `Rc<u32>`
}

fn send_an_iterator(counters: Query<&Counter>) {
    let counters = counters.into_iter();
    thread::scope(|scope| _ = scope.spawn(move || counters.count())); //~ E0277 on `Cell<u32>`
}

fn send_an_edit(shared: Edit<Shared>) {
    thread::scope(|scope| _ = scope.spawn(move || drop(shared))); //~ E0277 on `Rc<u32>`
}

fn send_commands(commands: Commands<Game>) {
    thread::scope(|scope| _ = scope.spawn(move || drop(commands))); //~ E0277 `Commands<Game>` cannot be used on another thread
}

fn iterate_in_parallel(mut shared: Query<&mut Shared>, counters: Query<&Counter>) {
    shared.par_for_each(|_| {}); //~ E0277 on `Rc<u32>`
    counters.par_for_each(|_| {}); //~ E0277 on `Cell<u32>`
}

fn despawn_in_parallel(all: Query<Entity>, mut commands: Commands<Game>) {
    all.par_for_each(|e| commands.despawn(e)); //~ E0277 `Commands<Game>` cannot be used on another thread
}

fn run_in_parallel(world: &mut Counted, tick: &mut Schedule<Counted>) {
    tick.run_parallel(world).unwrap(); //~ E0277 on `Cell<u32>`
}

fn capture(tick: &mut Schedule<Game>, count: Rc<u32>) {
    tick.add(move || drop(count.clone())); //~ E0277 on `Rc<u32>`
}

fn main() {}
