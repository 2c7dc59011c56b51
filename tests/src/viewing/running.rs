use super::*;
use std::thread::{self, ThreadId};

#[test]
fn an_error_or_an_order_that_cannot_be_met_names_the_system() {
    let (mut world, mut viewer) = (Game::new(), Viewer::new("draw"));
    viewer.add(|| Err("no window")).named("present");
    let error = viewer.run(&mut world).unwrap_err().to_string();
    assert_eq!(error, "system `present` of schedule `draw` failed: no window");
    viewer.add(|| {}).named("sky").before("ships");
    let error = viewer.run(&mut world).unwrap_err().to_string();
    assert!(error.contains("`sky`") && error.contains("is called `ships`"), "{error}");
}

#[test]
fn a_system_that_takes_the_world_sees_it_as_the_game_does() {
    let mut spy = Spy::<Game, Vec<u8>>::new(|viewer, report| {
        viewer.add(|_: Query<Entity, Changed<Health>>, _: EventReader<Boom>| {});
        viewer.add(move |world: &Game| _ = report.replace(postcard::to_stdvec(world).unwrap()));
    });
    let mut world = Game::new();
    world.spawn(Health(1));
    let save = postcard::to_stdvec(&world).unwrap();
    assert_eq!(spy.look(&mut world), save);
    assert_eq!(world.cursors().len(), 0);
}

#[test]
fn a_resource_that_is_not_send_stays_on_its_thread_while_other_systems_overlap() {
    #[derive(Default)]
    struct Window(Rc<RefCell<Vec<ThreadId>>>);
    world! { struct Desktop { components { Health, Name } resources { #[transient] Window } } }

    fn present(window: Res<Window>) {
        window.0.borrow_mut().push(thread::current().id());
    }
    let (mut world, mut tick, mut draw) =
        (Desktop::new(), Schedule::new("tick"), Viewer::new("draw"));
    let place =
        |other: ThreadId| move |_: Query<&Health>| assert_ne!(thread::current().id(), other);
    // A schedule's first run overlaps all that it can, on the threads of the pool.
    tick.add(place(thread::current().id())).add(place(thread::current().id()));
    tick.add(present).add(present);
    draw.add(present);
    tick.run_parallel(&mut world).unwrap();
    draw.run(&mut world).unwrap();
    assert_eq!(*world.resource::<Window>().0.borrow(), [thread::current().id(); 3]);
}
