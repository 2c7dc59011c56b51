// A viewer writes only transient entries.
use ecs::{Viewer, prelude::*};

#[derive(Component)] struct Position(f32);
#[derive(Component)] struct Health(u32);
#[derive(Component)] struct Sprite(u32);
#[derive(Default)] struct Score(u32);
#[derive(Default)] struct Window(std::rc::Rc<u32>);
struct Hit;
struct Click;

world! {
    struct Game {
        components { Position, Health, #[transient] Sprite }
        resources { Score, #[transient] Window }
        events { Hit, #[transient] Click }
    }
}

fn draw(_: Query<(&Position, &mut Sprite)>, _: Res<Score>, _: ResMut<Window>, _: EventReader<Hit>, _: EventWriter<Click>) {}
fn nudge(_: Query<(&Sprite, Option<&mut Position>)>) {}
fn heal(_: Edit<Health>) {}
fn cheat(_: ParamSet<(Res<Score>, ResMut<Score>)>) -> bool { true }
fn strike(_: EventWriter<Hit>) {}
fn spawn(_: Commands<Game>) {}
fn anything(_: &mut Game) {}

fn main() {
    let mut viewer = Viewer::<Game>::new("draw");
    viewer.add(draw);
    viewer.add(nudge); //~ E0277 a viewer cannot write `Position`, which is not transient
    viewer.add(heal); //~ E0277 a viewer cannot write `Health`, which is not transient
    viewer.add(draw).run_if(cheat); //~ E0277 a viewer cannot write `Score`, which is not transient
    viewer.add(strike); //~ E0277 a viewer cannot write `Hit`, which is not transient
    viewer.add(spawn); //~ E0277 a viewer cannot take `ecs::Commands<'static, Game>`
    viewer.add(anything); //~ E0277 a viewer cannot take `&'static mut Game`
}

// Only a transient resource may keep a world that runs in parallel from being `Send`.
world! { struct Shared { resources { Window, #[transient] std::rc::Rc<u8> } } }

fn run_in_parallel(world: &mut Shared, tick: &mut Schedule<Shared>) {
    tick.run_parallel(world).unwrap(); //~ E0277 the world `Shared` cannot be run in parallel
}
