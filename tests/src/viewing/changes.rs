use super::*;
use ecs::{Timeline, Watch};
use proptest::prelude::*;
use std::collections::BTreeMap;

/// The entities whose `Health` has been removed, added and changed, each in ascending order.
type News = [Vec<Entity>; 3];

fn news(
    mut lost: Removed<Health>,
    added: Query<Entity, Added<Health>>,
    changed: Query<Entity, Changed<Health>>,
) -> News {
    let mut news = [Vec::from_iter(lost.read()), Vec::from_iter(&added), Vec::from_iter(&changed)];
    news.iter_mut().for_each(|ids| ids.sort());
    news
}

fn spy() -> Spy<Game, News> {
    Spy::new(|viewer, report| {
        viewer.add(
            move |a: Removed<Health>,
                  b: Query<Entity, Added<Health>>,
                  c: Query<Entity, Changed<Health>>| {
                report.replace(news(a, b, c));
            },
        );
    })
}

/// Does something to one of the entities, or to many.
fn act(world: &mut Game, (what, which): (u8, u32)) {
    let all = Vec::from_iter(world.query::<Entity>());
    let Some(&entity) = all.get(which as usize % all.len().max(1)) else {
        return drop(world.spawn_batch((0..150).map(Health)));
    };
    match what % 12 {
        0 => _ = world.spawn((Health(which), Name(which.to_string()))),
        1 => world.insert(entity, Health(which)).unwrap(),
        2 => world.insert(entity, Name(which.to_string())).unwrap(),
        3 => _ = world.remove::<Health>(entity),
        4 => _ = world.remove::<Name>(entity),
        5 => world.despawn(entity).unwrap(),
        6 => world
            .query_mut::<&mut Health>()
            .iter_mut()
            .step_by(40)
            .for_each(|mut health| health.0 ^= 1),
        7 => all
            .iter()
            .skip(which as usize % 3)
            .step_by(3)
            .for_each(|&entity| world.despawn(entity).unwrap()),
        8 => all.iter().step_by(2).for_each(|&entity| world.insert(entity, Tag).unwrap()),
        9 => world.compact(),
        10 => _ = world.spawn_batch((0..which % 100).map(Health)),
        _ => world.shrink_to_fit(),
    }
}

/// A mirror that learns of an entity only by `Added`.
fn mirror<T: ecs::bounds::Tracked + Clone>() -> (Viewer<Game>, Rc<RefCell<BTreeMap<Entity, T>>>)
where
    Game: ecs::bounds::Shows<(
            Removed<'static, T>,
            Query<'static, (Entity, &'static T), Added<T>>,
            Query<'static, (Entity, &'static T), Changed<T>>,
        )>,
{
    let (mut viewer, values) = (Viewer::new("mirror"), Rc::new(RefCell::new(BTreeMap::new())));
    let shared = values.clone();
    viewer.add(
        move |mut lost: Removed<T>,
              added: Query<(Entity, &T), Added<T>>,
              changed: Query<(Entity, &T), Changed<T>>| {
            let mut values = shared.borrow_mut();
            lost.read().for_each(|entity| _ = values.remove(&entity));
            added.for_each(|(entity, value)| _ = values.insert(entity, value.clone()));
            changed.for_each(|(entity, value)| *values.get_mut(&entity).unwrap() = value.clone());
        },
    );
    (viewer, values)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn without_rollbacks_two_viewers_are_each_told_just_what_a_schedule_would_be(actions in prop::collection::vec(any::<(u8, u32)>(), 0..80)) {
        // The first world has no reader of its own, so its clock stands still.
        let (mut viewed, mut read, mut spies) = (Game::new(), Game::new(), [spy(), spy()]);
        for (name, spy) in ["0", "1"].into_iter().zip(&mut spies) {
            prop_assert_eq!(spy.look(&mut viewed), read.run_as(name, news));
        }
        for action in actions {
            act(&mut viewed, action);
            act(&mut read, action);
            if let Some(spy) = spies.get_mut(action.1 as usize % 5) {
                prop_assert_eq!(spy.look(&mut viewed), read.run_as(&(action.1 % 5).to_string(), news));
            }
        }
    }

    #[test]
    fn a_viewer_on_one_peer_misses_no_change_across_rollbacks_and_loads_and_leaves_no_trace(actions in prop::collection::vec(any::<(u8, u32)>(), 0..80)) {
        let mut peers = [(); 2].map(|()| (Game::new(), Game::new(), Timeline::new()));
        let ((mut bars, healths), (mut labels, names)) = (mirror::<Health>(), mirror::<Name>());
        for (what, which) in actions {
            for (world, saved, past) in &mut peers {
                match what % 23 {
                    12 => saved.clone_from(world),
                    13 => world.clone_from(saved),
                    14 | 15 => _ = past.record(world),
                    16 | 17 => past.moments().nth(which as usize % 4).into_iter().for_each(|moment| past.restore(moment, world).unwrap()),
                    18 => *world = reloaded(saved),
                    19 => std::mem::swap(world, saved),
                    20 => _ = world.run_as("game", news),
                    21 => _ = world.query::<Entity>().iter().nth(which as usize % 9).map(|entity| world.disable(entity)),
                    22 => _ = world.query_filtered::<Entity, ecs::OnlyDisabled>().iter().next().map(|entity| world.enable(entity)),
                    what => act(world, (what, which)),
                }
            }
            let [(world, ..), (twin, ..)] = &mut peers;
            if which % 3 == 0 {
                bars.run(world).unwrap();
                labels.run(world).unwrap();
                let (healths, names) = (healths.borrow(), names.borrow());
                prop_assert!(world.query::<(Entity, &Health)>().iter().all(|(entity, value)| healths.get(&entity) == Some(value)));
                prop_assert!(world.query::<(Entity, &Name)>().iter().all(|(entity, value)| names.get(&entity) == Some(value)));
                prop_assert!(healths.keys().all(|&entity| world.has::<Health>(entity)) && names.keys().all(|&entity| world.has::<Name>(entity)));
            }
            prop_assert!(world == twin && world.checksum() == twin.checksum());
            prop_assert!(postcard::to_stdvec(world) == postcard::to_stdvec(twin));
        }
    }
}

#[test]
fn a_rollback_adds_only_what_it_brings_back_and_changes_only_the_blocks_that_it_copies() {
    let (mut world, mut spy) = (Game::new(), spy());
    let ids = Vec::from_iter(world.spawn_batch((0..1_024).map(Health)));
    let saved = world.clone();
    world.despawn(ids[0]).unwrap();
    let new = world.spawn((Health(0), Tag));
    spy.look(&mut world);
    world.clone_from(&saved);
    assert_eq!(spy.look(&mut world), [vec![new], vec![ids[0]], ids[..64].to_vec()]);
    world.insert(ids[1], Health(7)).unwrap();
    assert_eq!(spy.look(&mut world), [vec![], vec![], vec![ids[1]]]);
}

#[test]
fn what_happens_to_a_disabled_entity_is_news_when_it_is_enabled() {
    let (mut world, mut spy) = (Game::new(), spy());
    let [idle, hurt] = [1, 2].map(|health| world.spawn(Health(health)));
    spy.look(&mut world);
    let hidden = world.spawn(Health(3));
    [idle, hurt, hidden].into_iter().for_each(|entity| _ = world.disable(entity));
    world.insert(hurt, Health(0)).unwrap();
    assert_eq!(spy.look(&mut world), News::default());
    [idle, hurt, hidden].into_iter().for_each(|entity| _ = world.enable(entity));
    assert_eq!(spy.look(&mut world), [vec![], vec![hidden], vec![hurt, hidden]]);
}

#[test]
fn a_system_sees_the_transient_writes_of_others_and_not_its_own() {
    let mut spy = Spy::<Game, Vec<u32>>::new(|viewer, report| {
        viewer.add(|new: Query<Entity, Added<Health>>, mut sprites: Edit<Sprite>| {
            new.for_each(|entity| _ = sprites.insert(entity, Sprite(0)));
        });
        viewer.add(|mut sprites: Query<&mut Sprite, Changed<Sprite>>| {
            sprites.for_each(|mut sprite| sprite.0 += 1)
        });
        viewer.add(move |sprites: Query<&Sprite, Changed<Sprite>>| {
            report.borrow_mut().extend(sprites.iter().map(|sprite| sprite.0))
        });
    });
    let mut world = Game::new();
    world.spawn(Health(1));
    assert_eq!([spy.look(&mut world), spy.look(&mut world)], [vec![1], vec![]]);
}

#[test]
fn a_watched_resource_has_changed_after_a_write_a_rollback_or_a_load() {
    let mut spy = Spy::<Game, bool>::new(|viewer, report| {
        viewer.add(move |volume: Watch<Volume>| _ = report.replace(volume.is_changed()));
    });
    let mut world = Game::new();
    let saved = world.clone();
    let changes: [&dyn Fn(&mut Game); 4] = [
        &|_| {},
        &|world| world.resource_mut::<Watched<Volume>>().0 = 3,
        &|world| world.clone_from(&saved),
        &|world| *world = reloaded(world),
    ];
    for change in changes {
        change(&mut world);
        assert!(spy.look(&mut world));
        _ = world.resource_mut::<Watched<Volume>>();
        assert!(!spy.look(&mut world));
    }
}

#[test]
fn a_viewer_that_starts_while_an_entity_is_disabled_learns_of_it_when_it_is_enabled() {
    let (mut world, [mut early, mut late]) = (Game::new(), [spy(), spy()]);
    let orc = world.spawn(Health(1));
    early.look(&mut world);
    world.disable(orc).unwrap();
    early.look(&mut world);
    assert_eq!(late.look(&mut world), News::default());
    world.enable(orc).unwrap();
    assert_eq!(late.look(&mut world), [vec![], vec![orc], vec![orc]]);
}

#[test]
fn a_rollback_neither_repeats_nor_hides_what_has_happened_to_a_transient_component() {
    let mut spy = Spy::<Game, [Vec<Entity>; 2]>::new(|viewer, report| {
        viewer.add(move |mut lost: Removed<Sprite>, added: Query<Entity, Added<Sprite>>| {
            report.replace([lost.read().collect(), Vec::from_iter(&added)]);
        });
    });
    let mut world = Game::new();
    let [bare, hidden] = [(); 2].map(|()| world.spawn(Sprite(0)));
    let saved = world.clone();
    world.remove::<Sprite>(bare).unwrap();
    world.disable(hidden).unwrap();
    assert_eq!(spy.look(&mut world), [vec![bare], vec![]]);
    world.clone_from(&saved);
    assert_eq!(spy.look(&mut world), [vec![], vec![hidden]]);
}
