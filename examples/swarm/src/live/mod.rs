//! Playing a battle in the terminal.

mod field;
mod history;
mod status;

use crate::{FRAME_PERIOD, Simulation};
use anyhow::Result;
use field::Field;
use history::History;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{KeyCode, KeyModifiers};
use ratatui::layout::{Constraint, Layout};
use screen::Input;
use status::Status;

use std::time::{Duration, Instant};

/// The most memory, in bytes, to spend on rewinding.
const HISTORY_BUDGET: usize = 256 << 20;

/// Plays until the user quits or `frames` have been played, and restores the terminal however that
/// ends.
pub fn run(simulation: &mut Simulation, frames: Option<u64>) -> Result<()> {
    screen::run("try --headless", |terminal, input| play(terminal, simulation, frames, input))
}

fn play(
    terminal: &mut DefaultTerminal,
    simulation: &mut Simulation,
    frames: Option<u64>,
    input: &Input,
) -> Result<()> {
    let mut history = History::new(HISTORY_BUDGET);
    let mut frame_time = Duration::ZERO;
    let mut paused = false;

    while !input.must_stop() && frames != Some(simulation.frames) {
        let next_frame = Instant::now() + FRAME_PERIOD;
        if !paused {
            history.record(&simulation.battle);
            let latest = simulation.step()?;
            // A moving average is steady enough to read.
            frame_time =
                if frame_time.is_zero() { latest } else { (frame_time * 15 + latest) / 16 };
        }

        let battle = &mut simulation.battle;
        terminal.draw(|screen| {
            let rows = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]);
            let [top, bottom] = rows.areas(screen.area());
            screen.render_widget(Field(battle), top);
            screen.render_widget(Status { battle, frame_time, paused }, bottom);
        })?;

        while let Some(event) = input.next(next_frame.saturating_duration_since(Instant::now()))? {
            let Some(key) = event.as_key_press_event() else { continue };
            match key.code {
                KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Ok(()),
                // In raw mode Ctrl-C is a key, and sends no signal.
                KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return Ok(()),
                KeyCode::Char('r' | 'R') | KeyCode::Left => history.rewind(battle),
                KeyCode::Char(' ') => paused = !paused,
                _ => {}
            }
        }
    }
    Ok(())
}
