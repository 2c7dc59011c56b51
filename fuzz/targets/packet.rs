//! A replica that has had one sound packet gets another, which may be anything.
#![no_main]

use ecs::prelude::*;
use ecs_fuzz::deltas::{Afflicts, Aim, Hp, Knows, Leader, Name, Scene, Squad};
use ecs_fuzz::{seed, with_right_crc};
use ecs_replication::{Replica, Sender};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

#[derive(MapEntities, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Hit(Entity, String);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    struct Game {
        components { Hp, Name, Aim, Tree<Scene>, Group<Squad>, Relation<Knows>, Relation<Afflicts> }
        resources { Leader }
        events { Hit }
    }
}

/// A client that has predicted a spawn.
fn client() -> (Game, Replica<Game, (Hit,)>, Entity) {
    let (mut world, mut replica) = (Game::new(), Replica::new(0));
    let predicted = world.spawn(Hp(1));
    replica.predict(predicted);
    (world, replica, predicted)
}

/// Only the first is acknowledged, so the others have one step and two.
static PACKETS: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let mut sender = Sender::<Game, ecs::AllEntries, (Hit,)>::new("fuzz");
    let (mut world, number) = (Game::new(), sender.connect());
    let send = |sender: &mut Sender<_, _, _>, world: &mut Game, view: &[Entity]| {
        sender.update(world, |_, _, list| list.extend(view)).unwrap();
        sender.packet(number).unwrap()
    };
    let [a, b, c] = [1, 2, 3].map(|hp| world.spawn(Hp(hp)));
    world.tree_mut::<Scene>().append(a, b).unwrap();
    let first = send(&mut sender, &mut world, &[a, b, c]);
    sender.acknowledge(number, sender.tick()).unwrap();

    let links = (Tree::<Scene>::child_of(c), Group::<Squad>::with(a), Relation::<Afflicts>::to(b));
    let d = world.spawn((Name("Æsir".into()), Aim { at: a }, links, Relation::<Knows>::to(a)));
    sender.adopt(number, d, client().2).unwrap();
    world.send(Hit(d, "ouch".into()));
    let second = send(&mut sender, &mut world, &[a, b, c, d]);

    world.despawn(b).unwrap();
    world.disable(a).unwrap();
    world.resource_mut::<Leader>().0 = Some(a);
    [first, second, send(&mut sender, &mut world, &[a])]
});

fn seed_packets() {
    for (name, packet) in ["first", "one-step", "two-steps"].into_iter().zip(&*PACKETS) {
        seed("packet", name, packet);
    }
}

libfuzzer_sys::fuzz_target!(init: seed_packets(), |packet: &[u8]| {
    let (mut world, mut replica, _) = client();
    replica.receive(&mut world, &PACKETS[0]).unwrap();
    let (before, tick) = (world.clone(), replica.tick());
    match replica.receive(&mut world, &with_right_crc(packet)) {
        Err(error) => {
            assert!(!error.to_string().is_empty() && world == before && replica.tick() == tick);
            replica.receive(&mut world, &PACKETS[2]).expect("a refusal must spoil nothing");
        }
        Ok(_) => {
            // Loading checks every link.
            let save = postcard::to_stdvec(&world).unwrap();
            assert_eq!(postcard::from_bytes::<Game>(&save).unwrap(), world);
            _ = replica.receive(&mut world, &PACKETS[2]);
        }
    }
});
