//! A game of rocks and saucers. The rules are in [`game`], and stand on the libraries `motion` and `combat`.

mod bot;
mod draw;
mod game;

use anyhow::{Result, ensure};
use clap::Parser;
use ecs::prelude::*;
use ecs::{FixedStep, ScheduleError};
use ecs_explorer::Explorer;
use game::ship::Controls;
use game::{Arcade, Button, Score};
use macroquad::prelude::{
    BLACK, Conf, KeyCode, clear_background, get_frame_time, is_key_down, is_key_pressed, next_frame,
};
use motion::FIELD;
use std::io::{self, Write};
use std::time::Duration;
use std::{env, process};

/// A game of rocks and saucers.
///
/// Enter starts, the arrows fly, Space fires, P pauses and Esc quits.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Chooses the rocks
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Let a bot play, without a window and at full speed, and print a checksum of the world
    #[arg(long)]
    bot: bool,

    /// How many frames the bot plays, of 60 a second
    #[arg(long, value_name = "N", default_value_t = 3600, requires = "bot")]
    frames: u64,

    /// Also show the world in a browser, at the address that is printed
    #[arg(long)]
    explore: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (mut world, mut frame) = (game::start(options.seed), game::schedule());
    let mut explorer = options.explore.then(|| ecs_explorer::start!(Arcade)).transpose()?;
    if !options.bot {
        let has_display = !cfg!(target_os = "linux") || env::var_os("DISPLAY").is_some();
        ensure!(has_display, "there is no display for a window, as DISPLAY is not set; try --bot");
        let (window_width, window_height) = FIELD.as_ivec2().into();
        let window = Conf {
            window_title: "Arcade".into(),
            window_width,
            window_height,
            window_resizable: false,
            ..Conf::default()
        };
        macroquad::Window::from_config(window, async {
            if let Err(error) = play(world, frame, explorer).await {
                eprintln!("Error: {error:#}");
                process::exit(1);
            }
        });
        return Ok(());
    }

    bot::install(&mut frame);
    for _ in 0..options.frames {
        let clock = world.resource_mut::<FixedStep>();
        clock.advance(clock.step());
        run(&mut frame, &mut world, &mut explorer)?;
    }
    let (Score { points, best, wave }, mut out) = (world.resource(), io::stdout());
    writeln!(out, "score: {points}\nbest: {best}\nwave: {wave}")?;
    Ok(writeln!(out, "checksum: {:016x}", world.checksum()?)?)
}

fn run(
    frame: &mut Schedule<Arcade>,
    world: &mut Arcade,
    explorer: &mut Option<Explorer<Arcade>>,
) -> Result<(), ScheduleError> {
    match explorer {
        Some(explorer) => explorer.run(frame, world),
        None => frame.run(world),
    }
}

async fn play(
    mut world: Arcade,
    mut frame: Schedule<Arcade>,
    mut explorer: Option<Explorer<Arcade>>,
) -> Result<()> {
    let mut draw = draw::viewer();
    while !is_key_pressed(KeyCode::Escape) {
        // The window is still drawn while the explorer has the game paused.
        if explorer.as_mut().is_none_or(|explorer| explorer.poll(&mut frame, &mut world)) {
            read_keys(&mut world);
            world.resource_mut::<FixedStep>().advance(Duration::from_secs_f32(get_frame_time()));
            run(&mut frame, &mut world, &mut explorer)?;
        }
        clear_background(BLACK);
        draw.run(&mut world)?;
        next_frame().await;
    }
    Ok(())
}

fn read_keys(world: &mut Arcade) {
    let turn = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
    *world.resource_mut() =
        Controls { turn, thrust: is_key_down(KeyCode::Up), fire: is_key_down(KeyCode::Space) };
    for (key, button) in [(KeyCode::Enter, Button::Start), (KeyCode::P, Button::Pause)] {
        if is_key_pressed(key) {
            world.send(button);
        }
    }
}

#[cfg(test)]
mod tests;
