//! A client does all that a server does, and works on transient entries besides. The two must agree.

use super::formats::Format;
use ecs::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Position(usize);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(track)]
struct Health(usize);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(sparse)]
struct Name(usize);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Hit(Entity);

/// All that the shared systems have read, in order.
#[derive(Clone, PartialEq, Default, Serialize, Deserialize)]
struct Seen(Vec<Entity>);

#[derive(Component, Clone)]
struct Sprite(usize);

#[derive(Component)]
struct Visible;

#[derive(Component)]
#[component(sparse, track)]
struct Label(usize);

#[derive(Component, Default)]
#[component(track)]
struct Tint(usize);

#[derive(Component)]
#[component(hooks(always), require(Tint))]
struct Glow;

impl Hooks<Game> for Glow {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        world.commands().insert(entity, Visible);
    }

    fn on_remove(world: &mut HookContext<Game>, _: Entity) {
        world.send(Click);
    }
}

struct Click;

#[derive(Default)]
struct Drawn(usize);

struct Squad;
struct Selection;
struct Layers;

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        components {
            Position, Health, Name, Group<Squad>,
            #[transient] Sprite, #[transient] Visible, #[transient] Label, #[transient] Tint,
            #[transient] Glow, #[transient] Group<Selection>, #[transient] Tree<Layers>,
        }
        resources { Seen, #[transient] Drawn }
        events { Hit, #[transient] Click }
    }
}

fn wound(mut health: Query<(Entity, &mut Health)>, mut hits: EventWriter<Hit>) {
    for (entity, mut health) in health.iter_mut().step_by(3) {
        health.0 += 1;
        hits.send(Hit(entity));
    }
}

fn watch(
    changed: Query<Entity, Changed<Health>>,
    mut gone: Removed<Health>,
    mut hits: EventReader<Hit>,
    mut seen: ResMut<Seen>,
) {
    seen.0.extend(changed.iter().chain(gone.read()).chain(hits.read().map(|hit| hit.0)));
}

fn fade(mut tints: Query<&mut Tint>, mut clicks: EventWriter<Click>) {
    tints.for_each(|mut tint| tint.0 += 1);
    clicks.send(Click);
}

fn draw(
    changed: Query<(&Position, Option<&Sprite>), Or<(Changed<Tint>, Added<Label>)>>,
    moved: Query<(), Changed<Tree<Layers>>>,
    (mut gone, mut clicks): (Removed<Label>, EventReader<Click>),
    mut drawn: ResMut<Drawn>,
) {
    drawn.0 += changed.iter().map(|(at, sprite)| at.0 + sprite.map_or(0, |s| s.0)).sum::<usize>();
    drawn.0 += moved.count() + gone.read().count() + clicks.read().count();
}

fn tinted(changed: Query<(), Changed<Tint>>) -> bool {
    !changed.is_empty()
}

/// The client's has systems and conditions of its own among the shared ones.
fn schedule(client: bool) -> Schedule<Game> {
    let mut tick = Schedule::new("tick");
    if client {
        tick.add(draw).add(fade).run_if(tinted);
    }
    tick.add(wound);
    let watching = tick.add(watch).run_if(|mut hits: EventReader<Hit>| hits.read().len() != 2);
    if client {
        watching.run_if(|_: Query<(), Changed<Tint>>| true).add(draw);
    }
    tick
}

struct Peer {
    world: Game,
    tick: Schedule<Game>,
    client: bool,
}

/// A call, and two numbers that choose its entities.
type Step = (u8, usize, usize);

impl Peer {
    fn new(client: bool) -> Self {
        Self { world: Game::new(), tick: schedule(client), client }
    }

    fn ids(&self) -> Vec<Entity> {
        self.world.query::<Entity>().iter().collect()
    }

    fn apply(&mut self, (call, a, b): Step) {
        let ids = self.ids();
        let Self { world, tick, client } = self;
        let [first, second] = [a, b].map(|n| ids.get(n % ids.len().max(1)).copied());
        match (call, *client, first.zip(second)) {
            (0, false, _) => _ = world.spawn((Position(a), Health(b))),
            (0, true, _) => _ = world.spawn((Position(a), Sprite(a), Health(b), Glow)),
            (1, false, _) => _ = world.spawn_batch((0..a % 100).map(Position)),
            (1, true, _) if b % 2 == 0 => {
                world.spawn_batch((0..a % 100).map(|n| (Position(n), Visible)));
            }
            (1, true, _) => _ = world.spawn_batch((0..a % 100).map(|n| (Label(n), Position(n)))),
            (2, false, _) => world.run(|mut c: Commands<Game>| _ = c.spawn(Name(a))),
            (2, true, _) => world.run(|mut c: Commands<Game>| _ = c.spawn((Name(a), Tint(b)))),
            (3, ..) => {
                for &entity in ids.iter().skip(a % 50).step_by(b % 9 + 1) {
                    // A despawn takes the children in any tree with it, transient or not.
                    world.remove::<Tree<Layers>>(entity);
                    world.despawn(entity).unwrap();
                }
            }
            (4, _, Some((first, _))) => world.insert(first, (Health(a), Name(b))).unwrap(),
            (5, _, Some((first, second))) => {
                world.groups_mut::<Squad>().merge(first, second).unwrap()
            }
            (6, ..) => world.run_as("watch", watch),
            (7 | 8, true, _) if a % 2 == 0 => tick.run_parallel(world).unwrap(),
            (7 | 8, ..) => tick.run(world).unwrap(),
            (9.., true, Some((first, second))) => look(world, call, first, second),
            _ => {}
        }
    }
}

/// Works on transient entries alone.
fn look(world: &mut Game, call: u8, first: Entity, second: Entity) {
    match call {
        9 => world.insert(first, (Sprite(1), Visible, Label(2), Glow)).unwrap(),
        10 => _ = (world.remove::<Label>(first), world.remove::<Glow>(second)),
        11 => world.groups_mut::<Selection>().merge(first, second).unwrap(),
        12 => world.run(|mut commands: Commands<Game>| {
            commands.leave::<Selection>(first);
            commands.merge::<Selection>(first, second);
        }),
        13 => _ = world.tree_mut::<Layers>().append(first, second),
        14 => world.run_as("draw", draw),
        15 => world.run_as("watch", draw),
        16 => world.forget_cursors("draw"),
        17 => (0..1500).for_each(|_| world.send(Click)),
        18 => world.sort_by::<Label>(|a, b| b.0.cmp(&a.0)),
        19 => world.split::<Edit<Tint>>().clear(),
        20 => *world = world.clone(),
        _ => Schedule::new("frame").add(fade).add(draw).add(draw).run_parallel(world).unwrap(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn work_on_transient_entries_changes_nothing_else(
        steps in prop::collection::vec((0..22_u8, 0..1000_usize, 0..1000_usize), 0..80),
    ) {
        let (mut server, mut client) = (Peer::new(false), Peer::new(true));
        for step in steps {
            server.apply(step);
            client.apply(step);
            assert_eq!(server.ids(), client.ids());
            let (server, client) = (&server.world, &client.world);
            assert_eq!(server.diff(client), []);
            assert!(server == client && server.cursors().eq(client.cursors()));
            assert_eq!(Format::Postcard.save(server), Format::Postcard.save(client));
            assert_eq!(ecs::checksum(server), ecs::checksum(client));
        }
    }
}

#[test]
fn each_change_is_seen_once_on_either_clock() {
    let mut world = Game::new();
    let entity = world.spawn((Health(0), Tint(0)));
    let both = |health: Query<(), Changed<Health>>, tints: Query<(), Changed<Tint>>| {
        (health.count(), tints.count())
    };
    for (health, tint) in [(true, true), (false, false), (false, true), (true, false)] {
        if health {
            world.get_mut::<Health>(entity).unwrap().0 += 1;
        }
        if tint {
            world.run(fade);
        }
        assert_eq!([(); 2].map(|()| world.run_as("tinted", tinted)), [tint, false]);
        assert_eq!(world.run_as("both", both), (health.into(), tint.into()));
    }
}

#[test]
fn transient_groups_are_told_apart() {
    let mut world = Game::new();
    let [a, b, c, d] = [(); 4].map(|()| world.spawn(()));
    world.groups_mut::<Selection>().merge(a, b).unwrap();
    world.groups_mut::<Selection>().merge(c, d).unwrap();
    let groups = world.groups::<Selection>();
    assert!(groups.together(a, b) && groups.together(c, d) && !groups.together(a, c));
}

#[test]
fn a_transient_tree_has_no_say_in_the_order_of_a_clear() {
    world! {
        #[derive(Clone, PartialEq)]
        #[world(serde)]
        struct Page { components { Health, #[transient] Tree<()> } }
    }

    let mut server = Page::new();
    let [parent, child] = [1, 2].map(|n| server.spawn(Health(n)));
    let mut client = server.clone();
    client.tree_mut::<()>().append(parent, child).unwrap();
    server.clear();
    client.clear();
    assert_eq!(server.diff(&client), []);
}
