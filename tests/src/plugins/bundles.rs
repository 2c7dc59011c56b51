use super::heard;
use ecs::prelude::*;
use ecs::{BoxedBundle, Children, Link, OnAdd, RelationRules, TreeError};

struct Scene;
type Node = Tree<Scene>;
struct Hunts;
struct Haunts;
struct Pack;

impl RelationRules for Haunts {
    const DESPAWN_SOURCES: bool = true;
}

#[derive(Component, Clone, PartialEq, Debug)]
struct Name(&'static str);
#[derive(Component, Clone, PartialEq, Debug)]
struct Health(u32);
#[derive(Component, Clone, PartialEq)]
#[component(hooks(first_hand))]
struct Nosy;
#[derive(Component, Clone, PartialEq)]
struct Census;
#[derive(Component, Clone, PartialEq, Debug)]
struct Rides(Entity);

world! {
    #[derive(Clone, PartialEq)]
    struct Game {
        components { Name, Health, Nosy, Census, Rides, Node, Relation<Hunts>, Relation<Haunts>, Group<Pack> }
        resources { String }
        observers { census }
    }
}

impl Hooks<Game> for Nosy {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        let parent =
            world.tree::<Scene>().parent(entity).and_then(|parent| world.get::<Name>(parent));
        let name = parent.map_or("nobody", |name| name.0);
        *world.resource_mut::<String>() += name;
    }
}

fn census(root: OnAdd<Census>, tree: TreeRef<Scene>, mut log: ResMut<String>) {
    *log += &tree.descendants(root.entity()).count().to_string();
}

/// The names below an entity, as `a(b c(d))`.
fn outline(world: &Game, entity: Entity) -> String {
    let children =
        Vec::from_iter(world.tree::<Scene>().children(entity).map(|child| outline(world, child)));
    let name = world.get::<Name>(entity).map_or("", |name| name.0);
    if children.is_empty() { name.into() } else { format!("{name}({})", children.join(" ")) }
}

fn ship() -> impl BundleFor<Game> {
    (
        Node::child((Name("b"), Node::children([Name("c"), Name("d")]))),
        Name("a"),
        None::<Children<Scene, Name>>,
        Some(Node::child(gun().boxed())),
        Node::child(gun()),
    )
}

fn gun() -> impl BundleFor<Game> {
    (Name("gun"), Health(1))
}

#[test]
fn children_come_in_order_by_every_way_that_takes_a_bundle() {
    let ways: [fn(&mut Game) -> Entity; 8] = [
        |world| world.spawn(ship()),
        |world| world.spawn(ship().boxed()),
        |world| world.spawn((Node::default(), ship().boxed())),
        |world| world.spawn_batch([ship(), ship()]).last().unwrap(),
        |world| world.build().with(ship()).spawn(),
        |world| world.run(|mut commands: Commands<Game>| commands.spawn(ship())),
        |world| {
            let entity = world.spawn(Name("old"));
            world.insert(entity, ship()).unwrap();
            entity
        },
        |world| {
            world.run(|mut commands: Commands<Game>| {
                let entity = commands.spawn(());
                commands.insert(entity, ship().boxed());
                entity
            })
        },
    ];
    for (number, spawn) in ways.into_iter().enumerate() {
        let mut world = Game::new();
        let root = spawn(&mut world);
        assert_eq!(outline(&world, root), "a(b(c d) gun gun)", "way {number}");
    }
}

#[test]
fn a_derived_bundle_holds_children_and_links() {
    #[derive(Bundle)]
    struct Wolf {
        name: Name,
        cubs: Children<Scene, Name>,
        prey: Link<Relation<Hunts>>,
        pack: Link<Group<Pack>>,
    }

    let mut world = Game::new();
    let [deer, leader] = [(); 2].map(|()| world.spawn(()));
    let wolf = world.spawn(Wolf {
        name: Name("wolf"),
        cubs: Node::child(Name("cub")),
        prey: Relation::to(deer),
        pack: Group::with(leader),
    });
    assert_eq!(outline(&world, wolf), "wolf(cub)");
    assert!(
        world.relation::<Hunts>().targets(wolf).eq([deer])
            && world.groups::<Pack>().together(wolf, leader)
    );
    world.remove_bundle::<Wolf>(wolf).unwrap();
    assert_eq!(outline(&world, wolf), "(cub)");
}

#[test]
fn a_hook_finds_its_links_made_and_an_observer_finds_the_whole_tree() {
    let mut world = Game::new();
    let den =
        world.spawn((Name("den "), Census, Node::child((Nosy, Node::child(Node::child(()))))));
    assert_eq!(heard(&mut world), "den 3");
    world.spawn((Nosy, Node::child_of(den), Node::default()));
    assert_eq!(heard(&mut world), "den ");
    assert_eq!(world.tree::<Scene>().children(den).count(), 2);
}

#[test]
fn a_link_to_the_dead_or_in_a_cycle_does_what_its_command_does() {
    let mut world = Game::new();
    let dead = world.spawn(());
    world.despawn(dead).unwrap();
    world.spawn((Node::child_of(dead), Node::child(Name("orphan"))));
    world.spawn(Relation::<Haunts>::to(dead));
    assert!(world.is_empty());
    let loner =
        world.spawn((Relation::<Hunts>::to(dead), Group::<Pack>::with(dead), Node::child(())));
    assert_eq!(world.len(), 2);
    assert!(world.take_command_error().is_none());

    let child = world.tree::<Scene>().children(loner).next().unwrap();
    world.insert(loner, Node::child_of(child)).unwrap();
    let error = world.take_command_error().unwrap().downcast::<TreeError>().unwrap();
    assert_eq!(*error, TreeError::Cycle { parent: child, child: loner });
}

#[test]
fn a_chain_of_boxed_children_of_any_depth_fits_the_stack() {
    let chain = (0..100_000)
        .fold(Name("leaf").boxed(), |below: BoxedBundle<Game>, _| Node::child(below).boxed());
    let mut world = Game::new();
    let root = world.spawn(chain);
    assert_eq!(world.tree::<Scene>().descendants(root).count(), 100_000);
}

#[test]
fn the_last_of_a_boxed_bundle_and_its_neighbours_wins_and_the_rest_are_dropped() {
    #[derive(Component)]
    struct Token(#[allow(dead_code)] std::rc::Rc<()>);
    world! { struct Vault { components { Token, Health, Node } } }

    let (mut world, token) = (Vault::new(), std::rc::Rc::new(()));
    let held = || (Token(token.clone()), Health(1));
    let entity = world.spawn((Health(0), held().boxed(), held().boxed(), Some(Health(2).boxed())));
    assert_eq!((world.get(entity), std::rc::Rc::strong_count(&token)), (Some(&Health(2)), 2));
    world.despawn(entity).unwrap();
    assert!(world.insert(entity, Node::child(held().boxed())).is_err());
    assert_eq!(std::rc::Rc::strong_count(&token), 1);
}

#[test]
fn a_requirement_can_have_a_value_and_the_most_direct_one_wins() {
    #[derive(Component, PartialEq, Debug)]
    struct Slots([u8; 2]);
    #[derive(Component, Default)]
    #[component(require(Health = Health(10), Slots = Slots([1, 2])))]
    struct Monster;
    #[derive(Component)]
    #[component(require(Monster, Health = Health(500)))]
    struct Boss;
    world! { struct Cave { components { Slots, Monster, Boss, Health } } }

    let mut world = Cave::new();
    let [rat, boss, sick] =
        [world.spawn(Monster), world.spawn(Boss), world.spawn((Boss, Health(1)))];
    assert_eq!(
        [rat, boss, sick].map(|entity| world.get::<Health>(entity).unwrap().0),
        [10, 500, 1]
    );
    assert_eq!(world.get(boss), Some(&Slots([1, 2])));
}

#[test]
fn commands_make_the_copies_that_direct_calls_do() {
    let mut direct = Game::new();
    let horse = direct.spawn(Name("horse"));
    let fleet = direct.spawn((Name("fleet"), Node::child(ship()), Node::child(Name("last"))));
    let original = direct.tree::<Scene>().children(fleet).next().unwrap();
    direct.insert(horse, Rides(original)).unwrap();
    let prefab = direct.extract([original, horse]);
    let mut queued = direct.clone();

    let expected = direct.instantiate(&prefab);
    let map = queued.run(|mut commands: Commands<Game>| commands.instantiate(&prefab));
    assert_eq!(
        (map[horse], queued.get(map[horse])),
        (expected[horse], Some(&Rides(map[original])))
    );
    assert!(queued == direct);

    let twin = queued.run(|mut commands: Commands<Game>| {
        let twin = commands.clone_entity(original);
        commands.insert(twin, Name("twin"));
        twin
    });
    assert_eq!(outline(&queued, fleet), "fleet(a(b(c d) gun gun) twin(b(c d) gun gun) last)");
    assert_eq!(queued.tree::<Scene>().parent(twin), Some(fleet));
}

#[test]
fn a_twin_of_what_is_yet_to_be_spawned_lives_and_one_of_the_dead_stays_dead() {
    let mut world = Game::new();
    let [living, dead] = world.run(|mut commands: Commands<Game>| {
        let slime = commands.spawn(Health(3));
        let living = commands.clone_entity(slime);
        commands.despawn(slime);
        [living, commands.clone_entity(slime)]
    });
    assert_eq!((world.get(living), world.len()), (Some(&Health(3)), 1));
    assert!(world.spawn_batch((0..200).map(|_| ())).all(|new| new != dead));
    world.compact();
    assert!(!world.contains(dead));
}
