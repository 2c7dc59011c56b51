//! A full-screen program that ends cleanly on a signal, and when its terminal goes away.

use anyhow::{Context, Result};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use signal_hook::consts::TERM_SIGNALS;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{mem, thread};

/// What comes from the user and from the system.
pub struct Input {
    events: Receiver<io::Result<Event>>,
    signalled: Arc<AtomicBool>,
    terminals: [bool; 2],
}

/// Whether the input and the output are terminals. One that has hung up no longer is.
fn terminals() -> [bool; 2] {
    [io::stdin().is_terminal(), io::stdout().is_terminal()]
}

impl Input {
    /// The next event, unless none comes in time.
    pub fn next(&self, wait: Duration) -> io::Result<Option<Event>> {
        self.events.recv_timeout(wait).ok().transpose()
    }

    /// Whether the program is to end.
    pub fn must_stop(&self) -> bool {
        self.signalled.load(Ordering::Relaxed) || self.has_hung_up()
    }

    fn has_hung_up(&self) -> bool {
        terminals() != self.terminals
    }
}

/// Runs `play` on the whole screen, and restores the terminal however that ends. To lose the terminal
/// is no error, so the caller can still save. `hint` says what to try where there is none.
pub fn run(
    hint: &str,
    play: impl FnOnce(&mut DefaultTerminal, &Input) -> Result<()>,
) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let input = Input { events, signalled: Arc::default(), terminals: terminals() };
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&input.signalled))?;
    }
    // This also installs a panic hook that restores the terminal.
    let mut terminal = ratatui::try_init()
        .inspect_err(|_| _ = ratatui::try_restore())
        .with_context(|| format!("cannot set up the terminal; {hint}"))?;
    // Once the terminal has hung up, crossterm's `read` and `poll` never return. So they get a thread.
    thread::spawn(move || while sender.send(event::read()).is_ok() {});

    let result = play(&mut terminal, &input);
    if input.has_hung_up() {
        // To drop it would print an error to that terminal, and so panic.
        mem::forget(terminal);
        return Ok(());
    }
    drop(terminal);
    ratatui::restore();
    result
}
