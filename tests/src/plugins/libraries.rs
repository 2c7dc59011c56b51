use ecs::prelude::*;
use ecs::{FixedStep, Viewer};
use std::time::Duration;

mod space {
    use ecs::prelude::*;

    pub struct Scene;
    #[derive(Component, Default, PartialEq, Debug)]
    pub struct Position(pub i32);
    #[derive(Component)]
    pub struct Awake;
    #[derive(Component)]
    pub struct Asleep;
    #[derive(Default)]
    pub struct Placed(pub u32);

    library! {
        pub struct Space {
            components { Position, Awake, Asleep, Tree<Scene> }
            resources { Placed }
            exclusive { (Awake, Asleep) }
            observers { count }
        }
        pub trait HasSpace;
    }

    fn count(_: ecs::OnAdd<Position>, mut placed: ResMut<Placed>) {
        placed.0 += 1;
    }

    /// The library's exclusive set keeps its two queries apart.
    fn spread(
        mut awake: Query<&mut Position, With<Awake>>,
        asleep: Query<&Position, With<Asleep>>,
    ) {
        awake.for_each(|position| position.0 += asleep.count() as i32);
    }

    pub fn install<W: HasSpace>(frame: &mut Schedule<W>) {
        frame.once(|frame| _ = frame.add(spread));
    }
}

mod motion {
    use super::space::{self, Position};
    use ecs::FixedStep;
    use ecs::prelude::*;

    #[derive(Component)]
    #[component(hooks, require(Position))]
    pub struct Speed(pub i32);
    #[derive(Default)]
    pub struct Movers(pub u32);
    #[derive(Default)]
    pub struct Trail(pub Vec<i32>);

    library! {
        pub struct Motion {
            include { space::Space, FixedStep }
            components { Speed }
            resources { Movers, #[transient] Trail }
        }
        pub trait HasMotion;
    }

    impl<W: HasMotion> Hooks<W> for Speed {
        fn on_insert(world: &mut HookContext<W>, entity: Entity) {
            assert!(world.has::<Position>(entity));
            world.resource_mut::<Movers>().0 += 1;
        }
    }

    fn fly(mut movers: Query<(&mut Position, &Speed)>, clock: Res<FixedStep>) {
        movers.for_each(|(position, speed)| position.0 += speed.0 * clock.step().as_secs() as i32);
    }

    fn trace(movers: Query<&Position, With<Speed>>, mut trail: ResMut<Trail>) {
        trail.0.extend(movers.iter().map(|position| position.0));
    }

    pub fn install<W: HasMotion>(frame: &mut Schedule<W>, draw: &mut ecs::Viewer<W>) {
        // The bound of an included library follows from this one's.
        space::install(frame);
        frame.fixed_steps().add(fly);
        draw.add(trace);
    }
}

mod decay {
    use super::space::{Position, Scene, Space};
    use ecs::prelude::*;

    #[derive(Component)]
    pub struct Life(pub u32);
    #[derive(Component)]
    pub struct Ash;
    #[derive(Default)]
    pub struct Deaths(u32);
    pub struct Died;

    library! {
        pub struct Decay {
            include { ecs::FixedStep, Space }
            components { Life, Ash }
            events { #[climbs(Scene)] Died }
            locals { Deaths }
            observers { burn }
        }
        pub trait HasDecay;
    }

    pub fn remains<W: HasDecay>(at: i32) -> impl BundleFor<W> {
        (Ash, Position(at), Tree::<Scene>::child(Ash))
    }

    fn age<W: HasDecay>(lives: Query<(Entity, &mut Life)>, mut commands: Commands<W>) {
        for (entity, life) in lives {
            life.0 -= 1;
            if life.0 == 0 {
                commands.trigger(entity, Died);
                commands.despawn(entity);
            }
        }
    }

    fn burn<W: HasDecay>(
        died: ecs::On<Died>,
        places: Query<&Position>,
        mut deaths: ecs::Local<Deaths>,
        mut commands: Commands<W>,
    ) {
        deaths.0 += 1;
        commands.spawn(remains(places.get(died.entity()).unwrap().0 + 1000 * deaths.0 as i32));
    }

    pub fn install<W: HasDecay>(frame: &mut Schedule<W>) {
        frame.fixed_steps().add(age);
    }
}

use space::{Asleep, Awake, Position};

fn install_both<W: motion::HasMotion + decay::HasDecay>(
    frame: &mut Schedule<W>,
    draw: &mut Viewer<W>,
) {
    motion::install(frame, draw);
    decay::install(frame);
    frame.add(|_: Query<(&mut motion::Speed, &decay::Life, &mut Position)>, _: Res<FixedStep>| {});
}

fn play<W: motion::HasMotion + decay::HasDecay>(mut world: W) {
    let (mut frame, mut draw) = (Schedule::new("frame"), Viewer::new("draw"));
    install_both(&mut frame, &mut draw);
    world.spawn((motion::Speed(3), decay::Life(2)));
    for _ in 0..2 {
        world.resource_mut::<FixedStep>().advance(Duration::from_secs(1));
        frame.run(&mut world).unwrap();
        draw.run(&mut world).unwrap();
    }
    assert_eq!(world.resource::<motion::Trail>().0, [3]);
    assert_eq!(world.resource::<motion::Movers>().0, 1);
    assert_eq!(world.query_filtered::<&Position, With<decay::Ash>>().single(), Ok(&Position(1006)));
    assert_eq!(world.len(), 2);
    assert_eq!(world.resource::<space::Placed>().0, 2, "the shared library's observer runs once");
}

#[test]
fn two_libraries_share_a_third_and_the_fixed_step_however_a_world_lists_them() {
    #[derive(Component)]
    struct Own;
    world! { struct Lean { include { motion::Motion, decay::Decay } } }
    world! {
        struct Full { include { decay::Decay, space::Space, motion::Motion } components { Own } resources { FixedStep } }
    }
    let clock = (FixedStep::new(Duration::from_secs(1)),);
    play(Lean::with_resources(clock));
    play(Full::with_resources(clock));
    let names = Vec::from_iter(Full::new().entries().map(|entry| entry.name));
    for name in ["FixedStep", "Space::Position", "Decay::Local<Deaths>"] {
        assert_eq!(names.iter().filter(|known| **known == name).count(), 1, "{names:?}");
    }
}

#[test]
fn a_librarys_set_keeps_its_generic_queries_apart() {
    world! { struct Game { include { space::Space } } }
    let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
    space::install(&mut frame);
    space::install(&mut frame);
    let walker = world.spawn((Position(0), Awake));
    world.spawn((Position(0), Asleep));
    frame.run(&mut world).unwrap();
    assert_eq!(world.get(walker), Some(&Position(1)));
}

#[test]
fn a_world_can_make_a_set_of_libraries_components_and_still_meet_their_bounds() {
    world! { struct Game { include { motion::Motion, decay::Decay } exclusive { (decay::Life, decay::Ash) } } }
    let mut world = Game::with_resources((FixedStep::new(Duration::from_secs(1)),));
    let orc = world.spawn((decay::Life(1), Position(5)));
    world.insert(orc, decay::Ash).unwrap();
    let counts = world.run(
        |living: Query<&mut Position, With<decay::Life>>,
         dead: Query<&mut Position, With<decay::Ash>>| { (living.count(), dead.count()) },
    );
    assert_eq!(counts, (0, 1));
    play(Game::with_resources((FixedStep::new(Duration::from_secs(1)),)));
}

#[test]
fn a_second_schedule_that_would_never_get_a_fixed_step_is_refused() {
    world! { struct Game { resources { FixedStep } } }
    let mut frame = Schedule::<Game>::new("frame");
    frame.fixed_steps().add(|| {});
    let mut own = Schedule::new("own");
    own.repeat_while(ecs::conditions::fixed_step);
    frame.add_schedule(own);
    let error = frame.run(&mut Game::new()).unwrap_err().to_string();
    assert!(error.contains("`frame.fixed` takes every fixed step before it"), "{error}");
}
