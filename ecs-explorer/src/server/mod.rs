//! The HTTP server. Only its own threads touch a socket, so no browser can hold up the game.

mod gate;
mod routes;

use crate::request::{Answer, Ask};
use gate::Gate;
use std::io;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// A page that has sent nothing for so long has gone, and a request that has waited so long for the game is given up.
const PATIENCE: Duration = Duration::from_secs(5);
/// How many requests may wait for the game.
const MOST_WAITING: usize = 32;

pub enum Reply {
    Json(serde_json::Value),
    File(Vec<u8>),
}

/// A request that waits for the game's thread.
pub struct Job {
    ask: Ask,
    /// Set by the game as it begins, or by the server as it gives up. So a request that got an error has changed nothing.
    is_claimed: Arc<AtomicBool>,
    reply: SyncSender<Answer<Reply>>,
}

impl Job {
    pub fn answer(self, answer: impl FnOnce(Ask) -> Answer<Reply>) {
        if !self.is_claimed.swap(true, SeqCst) {
            _ = self.reply.try_send(answer(self.ask));
        }
    }
}

/// What the server's threads share.
struct Shared {
    gate: Gate,
    jobs: SyncSender<Job>,
    /// When the last request was let in.
    last_seen: Mutex<Option<Instant>>,
}

impl Shared {
    /// Has the game answer. `Err` says why it has not.
    fn ask(&self, ask: Ask) -> Result<Answer<Reply>, &'static str> {
        let (is_claimed, (reply, answer)) =
            (Arc::new(AtomicBool::new(false)), mpsc::sync_channel(1));
        let job = Job { ask, is_claimed: is_claimed.clone(), reply };
        self.jobs.try_send(job).or(Err("the game is not taking requests"))?;
        match answer.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) if !is_claimed.swap(true, SeqCst) => {
                Err("the game has called neither `run` nor `poll` for five seconds")
            }
            first_try => first_try.or_else(|_| answer.recv()).or(Err("the game has ended")),
        }
    }

    fn last_seen(&self) -> std::sync::MutexGuard<'_, Option<Instant>> {
        self.last_seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Server {
    http: Arc<tiny_http::Server>,
    shared: Arc<Shared>,
    jobs: Receiver<Job>,
    url: String,
}

impl Server {
    pub fn start() -> io::Result<Self> {
        let http =
            Arc::new(tiny_http::Server::http((Ipv4Addr::LOCALHOST, 0)).map_err(io::Error::other)?);
        let (gate, (sender, jobs)) = (Gate::new()?, mpsc::sync_channel(MOST_WAITING));
        let url = format!("http://{}/{}/", http.server_addr(), gate.token());
        let shared = Arc::new(Shared { gate, jobs: sender, last_seen: Mutex::new(None) });
        let (requests, for_requests) = (http.clone(), shared.clone());
        thread::Builder::new().name("explorer".into()).spawn(move || {
            for request in requests.incoming_requests() {
                // Even a refusal can wait on its client, so each request has a thread. Without one, it is dropped.
                let shared = for_requests.clone();
                _ = thread::Builder::new().spawn(move || routes::respond(request, &shared));
            }
        })?;
        Ok(Self { http, shared, jobs, url })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn waiting_job(&self) -> Option<Job> {
        self.jobs.try_recv().ok()
    }

    /// Waits a moment for one.
    pub fn next_job(&self) -> Option<Job> {
        self.jobs.recv_timeout(Duration::from_millis(200)).ok()
    }

    pub fn has_page(&self) -> bool {
        self.shared.last_seen().is_some_and(|then| then.elapsed() < PATIENCE)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}
