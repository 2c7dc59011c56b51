use super::*;

fn ear<W>() -> Spy<W, Vec<u32>>
where
    W: World + ecs::bounds::Shows<EventReader<'static, Boom>>,
{
    Spy::new(|viewer, report: Rc<RefCell<Vec<u32>>>| {
        viewer.add(move |mut booms: EventReader<Boom>| {
            let (unread, heard) = (booms.len(), Vec::from_iter(booms.read().map(|boom| boom.0)));
            assert_eq!((unread, booms.len(), booms.missed()), (heard.len(), 0, 0));
            report.replace(heard);
        });
    })
}

fn send<W: World + HasEvent<Boom>>(world: &mut W, booms: &[u32]) {
    booms.iter().for_each(|&boom| world.send(Boom(boom)));
}

#[test]
fn a_replay_delivers_only_the_events_that_are_new_in_it() {
    let rollbacks: [fn(&mut Game, &Game); 3] = [
        Game::clone_from,
        |world, saved| *world = saved.clone(),
        |world, saved| *world = reloaded(saved),
    ];
    for (rollback, old) in
        rollbacks.into_iter().flat_map(|rollback| [(rollback, &[][..]), (rollback, &[8, 9])])
    {
        let (mut world, mut ear) = (Game::new(), ear());
        send(&mut world, old);
        let saved = world.clone();
        send(&mut world, &[1, 2, 2, 3]);
        assert_eq!(ear.look(&mut world), [old, &[1, 2, 2, 3]].concat());
        // The prediction was wrong: 4 happens between the others, and 3 does not.
        rollback(&mut world, &saved);
        send(&mut world, &[1, 4, 2, 2, 2]);
        assert_eq!(ear.look(&mut world), [4, 2]);
        rollback(&mut world, &saved);
        send(&mut world, &[5, 1, 4, 2, 2, 2]);
        assert_eq!(ear.look(&mut world), [5]);
        send(&mut world, &[3, 1]);
        assert_eq!(ear.look(&mut world), [3, 1]);
    }
}

#[test]
fn without_checksums_a_replay_is_told_by_its_count() {
    world! { #[derive(Clone)] struct Plain { events { Boom } } }
    let (mut world, mut ear, mut past) = (Plain::new(), ear(), ecs::Timeline::new().max_moments(4));
    for frame in 0..200_u32 {
        let oldest = past.moments().next();
        if let Some(oldest) = oldest.filter(|_| frame >= 4) {
            past.restore(oldest, &mut world).unwrap();
            for frame in frame - 4..frame {
                past.record(&world);
                send(&mut world, &[frame]);
            }
        }
        past.record(&world);
        send(&mut world, &[frame]);
        assert_eq!(ear.look(&mut world), [frame]);
    }
}

#[test]
fn after_an_undo_a_restart_or_a_load_what_is_sent_is_new() {
    let (mut world, mut ear) = (Game::new(), ear());
    let saved = world.clone();
    send(&mut world, &[1]);
    assert_eq!(ear.look(&mut world), [1]);
    world.clone_from(&saved);
    assert_eq!(ear.look(&mut world), [0; 0]);
    send(&mut world, &[1]);
    assert_eq!(ear.look(&mut world), [1]);

    world = Game::new();
    send(&mut world, &[1]);
    assert_eq!(ear.look(&mut world), [1]);

    let mut other = Game::new();
    send(&mut other, &[5, 6, 7]);
    world = reloaded(&other);
    send(&mut world, &[1]);
    assert_eq!(ear.look(&mut world), [1]);
}

#[test]
fn a_viewer_of_a_copy_gets_the_events_that_each_copy_brings() {
    let (mut world, mut copy, mut ear) = (Game::new(), Game::new(), ear());
    for frame in 0..40 {
        send(&mut world, &[frame, 0]);
        copy.clone_from(&world);
        assert_eq!(ear.look(&mut copy), [frame, 0]);
    }
}

#[test]
fn events_wait_for_a_skipped_system_unless_they_expire_or_a_state_keeps_it_out() {
    use ecs::conditions::in_state;
    struct Click;
    #[derive(Clone, Copy, Default, PartialEq, Debug)]
    enum Mode {
        #[default]
        Menu,
        Play,
    }
    world! { struct Gated { resources { bool, ecs::State<Mode> } events { Boom, #[expires] Click } } }

    let mut spy = Spy::<Gated, [usize; 3]>::new(|viewer, report| {
        let in_play = report.clone();
        viewer
            .add(move |mut booms: EventReader<Boom>, mut clicks: EventReader<Click>| {
                report.borrow_mut()[..2]
                    .copy_from_slice(&[booms.read().count(), clicks.read().count()]);
            })
            .run_if(|mut booms: EventReader<Boom>| booms.read().count() == 1)
            .run_if(|open: Res<bool>| *open);
        viewer
            .add(move |mut booms: EventReader<Boom>| in_play.borrow_mut()[2] = booms.read().count())
            .run_if(in_state(Mode::Play));
    });
    let mut world = Gated::new();
    world.send(Boom(0));
    world.send(Click);
    assert_eq!(spy.look(&mut world), [0, 0, 0]);
    (*world.resource_mut(), *world.resource_mut()) = (true, ecs::State::new(Mode::Play));
    assert_eq!(spy.look(&mut world), [1, 0, 0]);
    world.send(Boom(0));
    world.send(Click);
    assert_eq!(spy.look(&mut world), [1, 1, 1]);
}

#[test]
fn events_that_the_log_has_dropped_count_as_missed() {
    let mut spy = Spy::<Game, (usize, u64)>::new(|viewer, report| {
        viewer.add(move |mut booms: EventReader<Boom>| {
            _ = report.replace((booms.read().count(), booms.missed()))
        });
    });
    let mut world = Game::new();
    assert_eq!(spy.look(&mut world), (0, 0));
    send(&mut world, &[0; 2_000]);
    (0..2).for_each(|_| world.run_as("game", |mut booms: EventReader<Boom>| booms.clear()));
    assert_eq!(spy.look(&mut world), (1_024, 976));
}
