use ecs::prelude::*;
use ecs::reflect::Stepper;

struct Click;
struct Pausable;

world! { struct Game { resources { u32, bool, String } events { Click } } }

fn schedule() -> Schedule<Game> {
    let (mut tick, mut inner) = (Schedule::new("tick"), Schedule::new("inner"));
    tick.add(|mut clicks: EventReader<Click>, mut count: ResMut<u32>| {
        *count += clicks.read().count() as u32
    })
    .named("count");
    tick.add(|_: Res<u32>, _: ResMut<String>| {}).named("print").in_set(Pausable);
    tick.add(|_: Res<String>| {}).named("show");
    tick.phase(Phase::First)
        .add(|mut clicks: EventWriter<Click>| clicks.send(Click))
        .named("click");
    tick.set(Pausable).run_if(|paused: Res<bool>| !*paused);
    inner.add(|| {}).named("idle");
    tick.add_schedule(inner);
    tick
}

/// It leaves out one system, and notes those that have run.
struct Without(&'static str, Vec<String>);

impl Stepper<Game> for Without {
    fn before(&mut self, _: &str, system: &str, _: &Game) -> bool {
        system != self.0
    }

    fn after(&mut self, schedule: &str, system: &str, ran: bool, _: &Game) {
        self.1.extend(ran.then(|| format!("{schedule}/{system}")));
    }
}

#[test]
fn the_report_has_the_order_of_a_run_and_why_systems_do_not_overlap() {
    let (mut tick, mut all) = (schedule(), Without("", Vec::new()));
    let systems = tick.systems().unwrap();
    tick.run_stepped(&mut Game::new(), &mut all).unwrap();
    assert_eq!(
        all.1,
        Vec::from_iter(systems.iter().map(|system| format!("{}/{}", system.schedule, system.name)))
    );
    let [click, count, gate, print, show, inner, idle] = &systems[..] else {
        panic!("{systems:?}")
    };
    assert_eq!((&*click.section, inner.is_schedule, idle.depth), ("First", true, 1));
    assert!(
        gate.name.starts_with("(conditions of")
            && print.reads == ["u32"]
            && print.writes == ["String"]
    );
    assert_eq!(click.why_not_with(gate), None);
    assert_eq!(count.why_not_with(print).unwrap(), "print comes after count, over `u32`");
    assert!(count.why_not_with(show).unwrap().ends_with("show comes after print, over `String`"));
}

#[test]
fn events_wait_for_a_system_that_is_left_out() {
    let (mut world, mut tick) = (Game::new(), schedule());
    tick.run_stepped(&mut world, &mut Without("count", Vec::new())).unwrap();
    assert_eq!(*world.resource::<u32>(), 0);
    let mut rest = Without("inner", Vec::new());
    tick.run_stepped(&mut world, &mut rest).unwrap();
    assert_eq!((*world.resource::<u32>(), &*rest.1.pop().unwrap()), (2, "tick/show"));
}
