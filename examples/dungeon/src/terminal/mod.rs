//! Playing in a terminal: from key presses to the game's [`Key`]s. Undo and saving are handled here,
//! outside the world, since they act on the whole of it.

mod view;

use crate::game::hero::Key;
use crate::game::levels::Stairs;
use crate::game::modes::Mode;
use crate::play::Play;
use crate::{bot, save};
use anyhow::{Result, ensure};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{KeyCode, KeyModifiers};
use screen::Input;
use std::io::{self, IsTerminal};
use std::path::Path;

use std::time::Duration;

const DROP_PROMPT: &str = "Drop which item? Press its number, or any other key to keep them all.";

/// Plays until the user quits, and restores the terminal however that ends. The keys for saving and
/// loading use `file`.
pub fn run(play: &mut Play, file: &Path) -> Result<()> {
    let interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
    ensure!(interactive, "the game needs a terminal; --bot plays without one");
    screen::run("try --bot", |terminal, input| interact(terminal, play, file, input))
}

fn interact(
    terminal: &mut DefaultTerminal,
    play: &mut Play,
    file: &Path,
    input: &Input,
) -> Result<()> {
    let mut notice = String::new();
    while !input.must_stop() {
        let fits = view::fits(terminal.draw(|screen| view::draw(screen, play, &notice))?.area);
        // It wakes now and then to look for a signal.
        let Some(event) = input.next(Duration::from_millis(250))? else { continue };
        let Some(press) = event.as_key_press_event() else { continue };
        let (mode, dropping) = (play.mode(), notice == DROP_PROMPT);
        notice.clear();
        match press.code {
            // In raw mode Ctrl-C is a key, and sends no signal.
            KeyCode::Char('c') if press.modifiers == KeyModifiers::CONTROL => break,
            KeyCode::Char('q') if mode != Mode::Playing || !fits => break,
            _ if !fits => {}
            KeyCode::Char(digit @ '1'..='9') => {
                let place = digit as usize - '1' as usize;
                play.press(if dropping { Key::Drop(place) } else { Key::Use(place) })?;
            }
            _ if dropping => {}
            KeyCode::Char('d') if mode == Mode::Playing => notice = DROP_PROMPT.into(),
            KeyCode::Tab if mode == Mode::Playing => bot::take_turn(play)?,
            KeyCode::Char('z') => {
                notice = if play.undo() { "" } else { "There is no turn to undo." }.into();
            }
            KeyCode::Char('S') if !play.is_under_way() => {
                notice = "There is no game to save.".into()
            }
            KeyCode::Char('S') => notice = tell(save::store(&play.game, file), "Saved to", file),
            KeyCode::Char('L') if mode != Mode::Playing => {
                let loaded = save::load(file).map(|game| *play = Play::new(game));
                notice = tell(loaded, "Loaded", file);
            }
            code => meaning(code).map_or(Ok(()), |key| play.press(key))?,
        }
    }
    Ok(())
}

/// A file that cannot be saved or loaded is worth a notice, but not the end of the game.
fn tell(result: Result<()>, done: &str, file: &Path) -> String {
    result.map_or_else(|error| format!("{error:#}"), |()| format!("{done} {}.", file.display()))
}

fn meaning(code: KeyCode) -> Option<Key> {
    use KeyCode::*;
    Some(match code {
        Left | Char('h') => Key::Step(-1, 0),
        Down | Char('j') => Key::Step(0, 1),
        Up | Char('k') => Key::Step(0, -1),
        Right | Char('l') => Key::Step(1, 0),
        Home | Char('y') => Key::Step(-1, -1),
        PageUp | Char('u') => Key::Step(1, -1),
        End | Char('b') => Key::Step(-1, 1),
        PageDown | Char('n') => Key::Step(1, 1),
        Char('.' | ' ') => Key::Wait,
        Char('g' | ',') => Key::Take,
        Char('<') => Key::Climb(Stairs::Up),
        Char('>') => Key::Climb(Stairs::Down),
        Esc | Char('q' | '?') => Key::Menu,
        Enter => Key::Play,
        Char('N') => Key::NewGame,
        _ => return None,
    })
}
