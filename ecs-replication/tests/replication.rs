//! A server and its clients, through the public API.

use ecs::prelude::*;
use ecs_replication::{Error, Received, Replica, Sender};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
struct Health(u32);
#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(sparse)]
struct Name(String);
#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
struct Target(Entity);
#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Secret;
struct Cargo;
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
struct Score(u32);
#[derive(MapEntities, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Hit(Entity, u32);
#[derive(MapEntities, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Bell(u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    struct Game {
        components { Health, Name, Target, Secret, Tree<Cargo> }
        resources { Score }
        events { Hit, Bell }
    }
}

type Shared = (Health, Name, Target, Tree<Cargo>, Res<'static, Score>);
type Events = (Hit, Bell);

/// A server with the one client 0.
struct Link {
    server: Game,
    sender: Sender<Game, Shared, Events>,
    client: Game,
    replica: Replica<Game, Events>,
}

impl Link {
    fn new() -> Self {
        let mut sender = Sender::new("test");
        let replica = Replica::new(sender.connect());
        Self { server: Game::new(), sender, client: Game::new(), replica }
    }

    fn send(&mut self, view: &[Entity]) -> Vec<u8> {
        self.sender.update(&mut self.server, |_, _, list| list.extend(view)).unwrap();
        self.sender.packet(0).unwrap()
    }

    fn receive(&mut self, packet: &[u8]) -> Result<Received, Error> {
        self.replica.receive(&mut self.client, packet)
    }

    /// A tick in which nothing is lost.
    fn sync(&mut self, view: &[Entity]) -> Received {
        let packet = self.send(view);
        let received = self.receive(&packet).unwrap();
        self.sender.acknowledge(0, self.replica.tick()).unwrap();
        received
    }

    fn bells(&mut self) -> Vec<u32> {
        self.client.run_as("bells", |mut bells: EventReader<Bell>| {
            bells.read().map(|bell| bell.0).collect()
        })
    }

    fn hits(&mut self) -> Vec<Hit> {
        self.client.run_as("hits", |mut hits: EventReader<Hit>| hits.read().cloned().collect())
    }

    fn assert_shows(&self, server: &Game, view: &[Entity]) {
        let (client, local) = (&self.client, |id| self.replica.local(id));
        assert_eq!((client.len(), client.resource::<Score>()), (view.len(), server.resource()));
        assert_eq!(client.query::<&Secret>().count(), 0);
        for &id in view {
            let copy = local(id).unwrap();
            assert_eq!(self.replica.remote(copy), Some(id));
            assert_eq!(
                (client.get::<Health>(copy), client.get::<Name>(copy)),
                (server.get(id), server.get(id))
            );
            let target =
                client.get::<Target>(copy).map(|to| Some(to.0).filter(|&to| client.contains(to)));
            assert_eq!(target, server.get::<Target>(id).map(|to| local(to.0)));
            assert!(
                client
                    .tree::<Cargo>()
                    .children(copy)
                    .eq(server.tree::<Cargo>().children(id).filter_map(local))
            );
        }
    }
}

fn play(world: &mut Game, dice: &mut Rng) {
    world.spawn((Health(dice.u32(..9)), Secret));
    let all = Vec::from_iter(world.query::<Entity>());
    for _ in 0..dice.u8(..7) {
        let [a, b] = [(); 2].map(|()| all[dice.usize(..all.len())]);
        match dice.u8(..10) {
            0..3 => _ = world.insert(a, Health(dice.u32(..9))),
            3 => _ = world.insert(a, (Name(b.to_string()), Target(b))),
            4 => _ = world.remove::<Name>(a),
            5 => _ = world.remove::<Health>(a),
            6 => _ = world.tree_mut::<Cargo>().prepend(a, b),
            7 => _ = world.despawn(a),
            8 => world.resource_mut::<Score>().0 += 1,
            _ => world.compact(),
        }
    }
}

#[test]
fn a_replica_is_right_and_keeps_its_ids_whatever_the_network_does() {
    for seed in 0..12 {
        let (mut link, mut dice) = (Link::new(), Rng::with_seed(seed));
        let (mut truth, mut packets, mut acks, mut bells) =
            (vec![(Game::new(), Vec::new())], Vec::new(), Vec::new(), Vec::new());
        let mut known = BTreeMap::new();
        for tick in 1..=330 {
            play(&mut link.server, &mut dice);
            link.server.send(Bell(tick));
            // The view follows a camera, so it moves onto entities that have not changed.
            let in_view = |id: &Entity| (id.index() + tick / 5) % 16 < 9;
            let view = Vec::from_iter(link.server.query::<Entity>().iter().filter(in_view));
            packets.push(link.send(&view));
            truth.push((link.server.clone(), view));
            // For a hundred ticks nothing gets through, and in the last few everything does.
            let arrivals = if (100..200).contains(&tick) {
                0
            } else if tick > 325 {
                1
            } else {
                dice.u8(..3)
            };
            let lag = if tick > 325 { 1 } else { 8 };
            for _ in 0..arrivals {
                let before = link.replica.tick() as usize;
                link.receive(&packets[packets.len().saturating_sub(dice.usize(1..=lag))]).unwrap();
                let now = link.replica.tick() as usize;
                link.assert_shows(&truth[now].0, &truth[now].1);
                known.retain(|id, _| truth[before..=now].iter().all(|(_, view)| view.contains(id)));
                for &id in &truth[now].1 {
                    let local = link.replica.local(id);
                    assert_eq!(
                        *known.entry(id).or_insert(local),
                        local,
                        "seed {seed}, tick {tick}"
                    );
                }
                bells.extend(link.bells());
                acks.push(link.replica.tick());
                link.sender
                    .acknowledge(0, acks[acks.len().saturating_sub(dice.usize(1..=lag))])
                    .unwrap();
            }
        }
        assert_eq!((link.replica.tick(), bells), (330, Vec::from_iter(1..=330)));
    }
}

#[test]
fn leaving_the_view_is_told_from_dying() {
    let mut link = Link::new();
    let ids = [1, 2, 3].map(|health| link.server.spawn(Health(health)));
    let entered = link.sync(&ids).entered;
    assert_eq!(entered, ids.map(|id| link.replica.local(id).unwrap()));
    link.server.despawn(ids[0]).unwrap();
    let received = link.sync(&[ids[0], ids[2]]);
    assert_eq!((received.died, received.left_view), (vec![entered[0]], vec![entered[1]]));
    assert_eq!((link.replica.local(ids[1]), link.replica.remote(entered[1])), (None, None));
}

#[test]
fn an_event_goes_to_those_who_see_its_entity_with_its_id_replaced() {
    let mut link = Link::new();
    link.client.spawn_batch([(); 5]);
    let [seen, dying, hidden] = [1, 2, 3].map(|health| link.server.spawn(Health(health)));
    let locals = link.sync(&[seen, dying]).entered;
    (0..).zip([seen, dying, hidden]).for_each(|(n, id)| link.server.send(Hit(id, n)));
    link.server.despawn(dying).unwrap();
    let packet = link.send(&[seen]);
    (0..2).for_each(|_| _ = link.receive(&packet).unwrap());
    assert_eq!(link.hits(), [Hit(locals[0], 0), Hit(locals[1], 1)]);
}

#[test]
fn a_predicted_spawn_is_adopted_and_no_other_entity_can_be() {
    let mut link = Link::new();
    let [predicted, own] = [9, 8].map(|health| link.client.spawn((Health(health), Secret)));
    link.replica.predict(predicted);
    let ids = [1, 2, 3].map(|health| link.server.spawn(Health(health)));
    for (id, theirs) in ids.into_iter().zip([predicted, own, predicted]) {
        link.sender.adopt(0, id, theirs).unwrap();
    }
    link.sync(&[]);
    link.sync(&ids);
    assert_eq!(
        (link.replica.local(ids[0]), link.replica.remote(own), link.client.len()),
        (Some(predicted), None, 4)
    );
    assert_eq!(
        [predicted, own].map(|id| link.client.get(id)),
        [Some(&Health(1)), Some(&Health(8))]
    );
    assert!(link.client.has::<Secret>(predicted));
}

#[test]
fn a_client_that_comes_late_gets_the_resources_and_all_in_view_and_no_packet_of_another() {
    let mut link = Link::new();
    let orc = link.server.spawn(Health(1));
    let first = link.send(&[orc]);
    let late = link.sender.connect();
    (link.client, link.replica) = (Game::with_resources((Score(5),)), Replica::new(late));
    assert!(matches!(link.receive(&first), Err(Error::OtherClient(0))));
    link.send(&[orc]);
    let packet = link.sender.packet(late).unwrap();
    link.receive(&packet).unwrap();
    link.assert_shows(&link.server, &[orc]);
}

#[test]
fn a_client_that_has_stalled_gets_the_events_of_what_it_would_have_seen() {
    let mut link = Link::new();
    let [old, new] = [1, 2].map(|health| link.server.spawn(Health(health)));
    for _ in 0..70 {
        link.server.send(Bell(0));
        link.send(&[old]);
    }
    link.send(&[new]);
    [Hit(old, 1), Hit(new, 2)].into_iter().for_each(|hit| link.server.send(hit));
    link.server.despawn(new).unwrap();
    (0..2).for_each(|_| _ = link.sync(&[]));
    assert_eq!(link.hits(), [Hit(Entity::PLACEHOLDER, 2)]);
}

#[test]
fn a_value_that_changes_in_every_tick_is_in_a_packet_once() {
    let mut link = Link::new();
    let ids = Vec::from_iter(link.server.spawn_batch([Health(0); 100]));
    link.sync(&ids);
    let sizes = Vec::from_iter((0..10).map(|_| {
        link.server.query_mut::<&mut Health>().for_each(|health| health.0 += 1);
        link.send(&ids).len()
    }));
    assert_eq!(sizes[0], sizes[9]);
}

#[test]
fn what_is_kept_for_a_client_that_never_acknowledges_is_bounded() {
    let (mut link, mut sizes) = (Link::new(), Vec::new());
    for tick in 0..200 {
        link.server.clear();
        let orc = link.server.spawn(Health(tick));
        (0..200).for_each(|_| link.server.send(Bell(0)));
        sizes.push(link.send(&[orc]).len());
    }
    assert!(sizes[62] < sizes[63] && sizes[63] == sizes[199]);
    assert_eq!(link.sender.acknowledged(0), Some(0));

    let view = Vec::from_iter(link.server.query::<Entity>());
    link.sync(&view);
    let missed = link.sync(&view).missed_events;
    link.assert_shows(&link.server, &view);
    assert_eq!(missed, (200 - 64) * 200 - (1 << 14));
    assert_eq!(link.bells().len() as u64 + missed, 200 * 200);
}

#[test]
fn a_wrong_client_tick_or_connection_is_named() {
    let mut link = Link::new();
    link.sync(&[]);
    assert_eq!(
        link.sender.acknowledge(0, 2).unwrap_err().to_string(),
        "the client acknowledges tick 2, which it has not been sent"
    );
    assert!(matches!(link.sender.packet(7), Err(Error::NoSuchClient(7))));
    link.replica = Replica::new(0);
    let packet = link.send(&[]);
    assert!(matches!(link.receive(&packet), Err(Error::Ahead { from: 1, reached: 0 })));
    assert!(link.sender.disconnect(0) && !link.sender.disconnect(0));

    let mut link = Link::new();
    link.server.send(Bell(1));
    let error =
        Replica::<Game, (Hit,)>::new(0).receive(&mut Game::new(), &link.send(&[])).unwrap_err();
    assert!(error.to_string().contains("lists more events"), "{error}");
}

/// A link whose next packet has several steps, and that packet.
fn lagging() -> (Link, Vec<u8>) {
    let (mut link, mut dice, mut packet) = (Link::new(), Rng::with_seed(3), Vec::new());
    for tick in 0..12 {
        play(&mut link.server, &mut dice);
        let view = Vec::from_iter(link.server.query::<Entity>());
        view.first().into_iter().for_each(|&id| link.server.send(Hit(id, tick)));
        if tick < 8 { _ = link.sync(&view) } else { packet = link.send(&view) }
    }
    (link, packet)
}

#[test]
fn a_damaged_packet_is_an_error_and_changes_nothing() {
    let (mut link, packet) = lagging();
    let before = link.client.clone();
    for place in 0..packet.len() {
        let mut flipped = packet.clone();
        flipped[place] ^= 1 << (place % 8);
        for bytes in [&flipped, &packet[..place]] {
            assert_eq!(
                link.receive(bytes).unwrap_err().to_string(),
                "the packet cannot be read: it is damaged or cut short"
            );
        }
    }
    assert_eq!((&link.client, link.replica.tick()), (&before, 8));
    link.receive(&packet).unwrap();
}

#[test]
fn a_wrong_packet_with_a_right_checksum_applies_whole_or_not_at_all() {
    let (mut link, packet) = lagging();
    let (before, body, mut misfits) = (link.client.clone(), &packet[..packet.len() - 4], 0);
    for (place, change) in
        (0..body.len()).flat_map(|place| [1, 8, 255].map(|change| (place, change)))
    {
        let mut wrong = body.to_vec();
        wrong[place] ^= change;
        wrong.extend(crc32fast::hash(&wrong).to_le_bytes());
        match link.receive(&wrong) {
            Ok(_) => link = lagging().0,
            Err(error) => {
                misfits += usize::from(matches!(error, Error::Misfit(_)));
                assert_eq!((&link.client, link.replica.tick()), (&before, 8), "{error}");
            }
        }
    }
    assert!(misfits > 0);
    link.receive(&packet).unwrap();
    link.assert_shows(&link.server, &Vec::from_iter(link.server.query::<Entity>()));
}

#[test]
fn a_delta_keeps_a_component_that_is_gained_although_a_later_one_overwrites_it() {
    let mut world = Game::new();
    let [wounded, bare] = [world.spawn(Health(9)), world.spawn(())];
    let [mut first, second] = [1, 2].map(|health| {
        let earlier = world.clone();
        [wounded, bare].into_iter().for_each(|id| world.insert(id, Health(health)).unwrap());
        world.delta::<Health>(&earlier)
    });
    assert!(first.drop_overwritten(&second));
    assert!(first.changed::<Health>().eq([(bare, &Health(1))]));
}
