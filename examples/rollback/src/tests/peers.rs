//! Two peers, each with a session and a world of its own, joined by a network in memory.

use crate::game::{Input, Inputs, PLAYERS, new_duel, rules};
use crate::session::{Config, Host, PREDICTION_WINDOW, bots, builder};
use ecs::prelude::*;
use ggrs::{Frame, GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, SessionState};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How many frames of each match are checked.
const FRAMES: usize = 60;

#[derive(Default)]
struct Network {
    tick: usize,
    /// How many ticks a message takes.
    latency: usize,
    /// The messages on their way to each player, with the tick at which they arrive.
    queues: [VecDeque<(usize, Message)>; PLAYERS],
}

struct Socket {
    network: Arc<Mutex<Network>>,
    player: usize,
}

impl NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &Message, (): &()) {
        let mut network = self.network.lock().unwrap();
        let arrival = network.tick + network.latency;
        network.queues[1 - self.player].push_back((arrival, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        let Network { tick, queues, .. } = &mut *self.network.lock().unwrap();
        let queue = &mut queues[self.player];
        let arrived = queue.partition_point(|(arrival, _)| arrival <= tick);
        queue.drain(..arrived).map(|(_, message)| ((), message)).collect()
    }
}

struct Peer {
    player: usize,
    session: P2PSession<Config>,
    host: Host,
    /// The checksum of each frame, from the last time that it was played.
    checksums: Vec<u64>,
    /// How many frames the longest rollback went back.
    longest_rollback: usize,
}

impl Peer {
    fn new(network: &Arc<Mutex<Network>>, player: usize, input_delay: usize) -> Self {
        let session = (builder().unwrap())
            .with_input_delay(input_delay)
            // ggrs times this by the clock, and a busy machine must not end the match.
            .with_disconnect_timeout(Duration::from_secs(3600))
            .add_player(PlayerType::Local, player)
            .and_then(|builder| builder.add_player(PlayerType::Remote(()), 1 - player))
            .and_then(|builder| {
                builder.start_p2p_session(Socket { network: network.clone(), player })
            })
            .unwrap();
        let host = Host::new(rules());
        Self { player, session, host, checksums: Vec::new(), longest_rollback: 0 }
    }

    fn play(&mut self) {
        let now = self.session.current_frame();
        self.session.add_local_input(self.player, bots(now)[self.player]).unwrap();
        for request in self.session.advance_frame().unwrap() {
            match request {
                GgrsRequest::SaveGameState { frame, .. } => {
                    self.checksums.truncate(frame as usize);
                    self.checksums.push(self.host.world.checksum().unwrap());
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.longest_rollback = self.longest_rollback.max((now - frame) as usize);
                }
                GgrsRequest::AdvanceFrame { .. } => {}
            }
            self.host.serve(request).unwrap();
        }
    }

    /// Whether the frames to be checked are too old to be rolled back.
    fn has_finished(&self) -> bool {
        self.checksums.len() > FRAMES + PREDICTION_WINDOW
    }
}

/// Plays a match in which the player `early` starts `head_start` ticks before the other.
fn play(early: usize, head_start: usize, latency: usize, input_delay: usize) -> [Peer; PLAYERS] {
    let network = Arc::new(Mutex::new(Network { latency, ..Network::default() }));
    let mut peers = [0, 1].map(|player| Peer::new(&network, player, input_delay));
    let mut ticks_played = 0;
    for tick in 0..2_000 {
        network.lock().unwrap().tick = tick;
        let connected = peers.iter().all(|p| p.session.current_state() == SessionState::Running);
        for peer in &mut peers {
            if connected && (peer.player == early || ticks_played >= head_start) {
                peer.play();
            } else {
                peer.session.poll_remote_clients();
            }
        }
        ticks_played += usize::from(connected);
        // ggrs sends inputs again by the clock, which a match that is stuck has to wait for.
        if tick > 1_000 {
            std::thread::sleep(Duration::from_millis(2));
        }
        if peers.iter().all(Peer::has_finished) {
            return peers;
        }
    }
    panic!("the match has stalled");
}

/// The checksum of each frame of a match on one machine, with no session.
fn straight(input_delay: usize) -> Vec<u64> {
    let (mut world, mut rules) = (new_duel(), rules());
    let idle = vec![[Input::default(); PLAYERS]; input_delay];
    let inputs = idle.into_iter().chain((0..Frame::MAX).map(bots)).take(FRAMES);
    inputs
        .map(|inputs| {
            let checksum = world.checksum().unwrap();
            *world.resource_mut() = Inputs(inputs);
            rules.run(&mut world).unwrap();
            checksum
        })
        .collect()
}

#[test]
fn two_peers_play_the_same_match_whatever_the_head_start_and_the_delays() {
    for input_delay in [0, 2] {
        let expected = straight(input_delay);
        for (early, head_start) in [(0, 0), (0, 3), (1, 8), (0, 9), (0, 12), (1, 12), (1, 40)] {
            for latency in [0, 1, 4, 15] {
                for peer in play(early, head_start, latency, input_delay) {
                    let first_wrong = (0..FRAMES).find(|&n| peer.checksums[n] != expected[n]);
                    assert_eq!(
                        first_wrong, None,
                        "player {}, when player {early} starts {head_start} ticks early, with a \
                         latency of {latency} and an input delay of {input_delay}",
                        peer.player
                    );
                }
            }
        }
    }
}

#[test]
fn a_peer_that_starts_early_rolls_back_through_the_whole_window() {
    let [early, _] = play(0, 12, 1, 0);
    assert_eq!(early.longest_rollback, PREDICTION_WINDOW);
    assert_eq!(early.checksums[..FRAMES], straight(0));
}
