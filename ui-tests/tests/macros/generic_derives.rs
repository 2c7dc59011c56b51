//! Derived queries, parameters and bundles that are generic over what they hold.

use ecs::bounds::{Mutable, ReadOnly, Tracked};
use ecs::prelude::*;
use ecs::{ComponentMut, QueryFilter};
use std::marker::PhantomData;
use std::ops::AddAssign;

#[derive(Component, PartialEq, Debug)]
struct Plain(u32);
#[derive(Component, PartialEq, Debug)]
#[component(track)]
struct Watched(u32);
#[derive(Component)]
struct Team(u32);

impl AddAssign<u32> for Plain {
    fn add_assign(&mut self, more: u32) {
        self.0 += more;
    }
}

impl AddAssign<u32> for Watched {
    fn add_assign(&mut self, more: u32) {
        self.0 += more;
    }
}

world! { struct Game { components { Plain, Watched, Team } resources { u32 } } }

/// A world with one entity, and no change that [`changes`] has yet to see.
fn game() -> (Game, Entity) {
    let mut world = Game::with_resources((10_u32,));
    let entity = world.spawn((Plain(1), Watched(2), Team(3)));
    changes(&mut world);
    (world, entity)
}

fn changes(world: &mut Game) -> usize {
    world.run_as("changes", |changed: Query<Entity, Changed<Watched>>| changed.count())
}

#[test]
fn a_generic_mutable_reference_marks_a_tracked_component_at_once() {
    #[derive(QueryData)]
    struct Writing<'w, T: Mutable>(&'w mut T);

    fn grow<T: Mutable + AddAssign<u32>>(mut all: Query<Writing<T>>) {
        all.for_each(|Writing(value)| *value += 5);
    }

    let (mut world, e) = game();
    world.run(grow::<Plain>);
    assert_eq!(world.query_mut::<Writing<Watched>>().iter().next().unwrap().0, &Watched(2));
    assert_eq!(changes(&mut world), 0);
    world.run(grow::<Watched>);
    assert_eq!(changes(&mut world), 1);
    assert_eq!((world.get(e), world.get(e)), (Some(&Plain(6)), Some(&Watched(7))));
}

#[test]
fn a_generic_guard_marks_only_a_write() {
    #[derive(QueryData)]
    struct Either<'w, T: Mutable>(ComponentMut<'w, T>);
    #[derive(QueryData)]
    struct Guarded<'w, T: Tracked>(Mut<'w, T>);

    let (mut world, e) = game();
    world.query_mut::<Either<Plain>>().for_each(|plain| plain.0.0 += 1);
    world.query_mut::<Either<Watched>>().for_each(|watched| assert_eq!(watched.0.0, 2));
    world.query_mut::<Guarded<Watched>>().for_each(|watched| assert_eq!(watched.0.0, 2));
    assert_eq!(changes(&mut world), 0);
    world.query_mut::<Either<Watched>>().for_each(|mut watched| watched.0.0 += 1);
    assert_eq!(changes(&mut world), 1);
    world.query_mut::<Guarded<Watched>>().for_each(|mut watched| watched.0.0 += 1);
    assert_eq!(changes(&mut world), 1);
    assert_eq!((world.get(e), world.get(e)), (Some(&Plain(2)), Some(&Watched(4))));
}

#[test]
fn a_generic_write_can_be_optional_or_in_a_tuple() {
    #[derive(QueryData)]
    struct Maybe<'w, A: Mutable, B: Mutable> {
        a: Option<&'w mut A>,
        b: (Entity, std::option::Option<ComponentMut<'w, B>>),
    }

    let (mut world, e) = game();
    let mut query = world.query_mut::<Maybe<Plain, Watched>>();
    let Maybe { a, b } = query.single_mut().unwrap();
    assert_eq!((a.unwrap().0, b.0, b.1.unwrap().0), (1, e, 2));
}

#[derive(QueryData)]
struct OnTeam<'w, D: QueryData> {
    team: &'w Team,
    rest: D,
}

#[test]
fn a_query_can_be_generic_over_a_term() {
    let (mut world, e) = game();
    for OnTeam { team, rest: (plain, mut watched) } in
        world.query_mut::<OnTeam<(&mut Plain, &mut Watched)>>()
    {
        plain.0 += team.0;
        watched.0 += team.0;
    }
    let OnTeam { rest, .. } = world.query::<OnTeam<&Plain>>().get(e).unwrap();
    assert_eq!(rest, &Plain(4));
    assert_eq!(world.query_mut::<OnTeam<&mut Watched>>().get(e).unwrap().rest, &Watched(5));
}

#[test]
fn a_generic_term_can_be_nested_bounded_or_unbounded() {
    #[derive(QueryData)]
    struct Outer<'w, D: QueryData>(OnTeam<'w, D>);
    #[derive(QueryData)]
    struct Shared<'w, D>(&'w Team, Option<D>)
    where
        D: ReadOnly + Copy + 'w;
    #[derive(QueryData)]
    struct Named<D>(Entity, D);

    fn ids<D: QueryData>(all: Query<Named<D>>) -> Vec<Entity> {
        all.into_iter().map(|named| named.0).collect()
    }

    fn teams<D: QueryData>(all: Query<OnTeam<D>>) -> u32
    where
        for<'w> D::Item<'w>: QueryData,
    {
        all.into_iter().map(|member| member.team.0).sum()
    }

    let (mut world, e) = game();
    assert_eq!(world.query::<Outer<&Plain>>().single().unwrap().0.rest, &Plain(1));
    let Shared(team, plain) = world.query_mut::<Shared<&Plain>>().into_iter().next().unwrap();
    assert_eq!((team.0, plain), (3, Some(&Plain(1))));
    assert_eq!(world.run(ids::<&mut Plain>), [e]);
    assert_eq!(world.run(teams::<&mut Watched>), 3);
}

#[test]
fn a_parameter_can_be_generic_over_a_parameter() {
    #[derive(SystemParam)]
    struct Scored<'w, P: SystemParam> {
        score: Res<'w, u32>,
        rest: P,
    }
    #[derive(SystemParam)]
    struct Outer<'w, P: SystemParam, Q>(Scored<'w, P>, (Q, Scored<'w, Res<'w, u32>>));

    fn grow(mut scored: Scored<Query<&mut Plain>>) {
        scored.rest.for_each(|plain| plain.0 += *scored.score);
    }

    let (mut world, e) = game();
    let mut tick = Schedule::new("tick");
    tick.add(grow).add(|mut outer: Outer<Query<&mut Plain>, Commands<Game>>| {
        grow(outer.reborrow().0);
        outer.1.0.spawn(Team(*outer.1.1.rest));
    });
    tick.run(&mut world).unwrap();
    assert_eq!((world.get(e), world.len()), (Some(&Plain(21)), 2));
}

#[test]
fn a_parameter_can_be_generic_over_terms_filters_and_the_world() {
    #[derive(SystemParam)]
    struct Found<'w, D: QueryData, F: QueryFilter = ()>(Query<'w, D, F>);
    #[derive(SystemParam)]
    struct Writer<'w, T: Mutable>(Query<'w, &'static mut T>);
    #[derive(SystemParam)]
    struct Whole<'w, W: World>(&'w mut W);

    let (mut world, _) = game();
    assert_eq!(world.run(|found: Found<&mut Plain, With<Team>>| found.0.count()), 1);
    assert_eq!(world.run(|writer: Writer<Watched>| writer.0.count()), 1);
    assert_eq!(world.run(|whole: Whole<Game>| whole.0.len()), 1);
}

#[test]
fn a_term_or_parameter_that_only_names_a_type_stays_as_it_is() {
    #[derive(Default)]
    struct Count<P>(u32, PhantomData<P>);
    #[derive(SystemParam)]
    struct Counted<'w, P: SystemParam + 'static>(Res<'w, Count<P>>);
    world! { struct Counting { resources { Count<Res<'static, u8>> } } }

    assert_eq!(
        Counting::with_resources((Count::<Res<u8>>(4, PhantomData),))
            .run(|counted: Counted<Res<'static, u8>>| counted.0.0),
        4
    );
}

#[test]
fn every_derive_takes_a_marker() {
    type Marker<T> = PhantomData<fn() -> T>;
    #[derive(Bundle)]
    struct Kit<'a, T: ?Sized, B>(B, PhantomData<&'a T>, Marker<u8>);
    #[derive(QueryData)]
    struct Seen<'w, T, D: QueryData>(D, PhantomData<(&'w T, D)>, Marker<T>);
    #[derive(QueryData)]
    struct Tagged<'w, T>(&'w mut Plain, PhantomData<T>);
    #[derive(SystemParam)]
    struct Of<'w, T, P: SystemParam>(Res<'w, u32>, PhantomData<&'w P>, Marker<T>);

    let (mut world, _) = game();
    let e = world.spawn(Kit::<str, _>(Plain(8), PhantomData, PhantomData));
    assert_eq!(world.query::<Seen<u8, &Plain>>().get(e).unwrap().0, &Plain(8));
    assert_eq!(world.query_mut::<Tagged<String>>().get_mut(e).unwrap().0, &mut Plain(8));
    assert_eq!(world.run(|mut of: Of<String, ()>| *of.reborrow().0), 10);
}

#[test]
fn a_parameter_that_is_bounded_as_a_term_may_only_mark_a_component() {
    #[derive(Component)]
    #[component(track)]
    struct Seen<D>(u8, PhantomData<D>);

    #[derive(QueryData)]
    struct Watcher<'a, D: QueryData + std::any::Any> {
        seen: ecs::Mut<'a, Seen<D>>,
    }

    // The search for ids must not make the compiler unfold this without end.
    #[derive(Component)]
    #[allow(dead_code)]
    struct Nested<T>(Option<Box<Nested<Vec<T>>>>, T);

    world! { struct Game { components { Seen<Entity> } } }

    let mut world = Game::new();
    world.spawn(Seen::<Entity>(7, PhantomData));
    assert!(world.query_mut::<Watcher<Entity>>().into_iter().map(|w| w.seen.0).eq([7]));
}
