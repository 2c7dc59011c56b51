//! The menu, play and the two endings, and the keys that lead from one to another.

use super::Game;
use super::hero::Key;
use ecs::{State, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Menu,
    Playing,
    Dead,
    Won,
}

/// `set` only asks for a change. The schedule makes it at the start of its next run, where it also
/// runs the systems of `on_exit` and `on_enter`.
pub fn switch(
    mut keys: EventReader<Key>,
    mut mode: ResMut<State<Mode>>,
    mut commands: Commands<Game>,
) {
    for key in keys.read() {
        match (*mode.get(), key) {
            (Mode::Playing, Key::Menu) => mode.set(Mode::Menu),
            (Mode::Menu, Key::Menu) | (_, Key::Play) => mode.set(Mode::Playing),
            (Mode::Menu, Key::NewGame) => {
                commands.queue(Game::clear);
                mode.set(Mode::Playing);
            }
            _ => {}
        }
    }
}
