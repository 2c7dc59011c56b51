//! A game of rocks and saucers. The rules are in [`game`], and stand on the libraries `motion` and `combat`.

mod bot;
mod draw;
mod game;

use anyhow::{Result, ensure};
use clap::Parser;
use ecs::FixedStep;
use ecs::prelude::*;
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
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (mut world, mut frame) = (game::start(options.seed), game::schedule());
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
            if let Err(error) = play(world, frame).await {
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
        frame.run(&mut world)?;
    }
    let (Score { points, best, wave }, mut out) = (world.resource(), io::stdout());
    writeln!(out, "score: {points}\nbest: {best}\nwave: {wave}")?;
    Ok(writeln!(out, "checksum: {:016x}", world.checksum()?)?)
}

async fn play(mut world: Arcade, mut frame: Schedule<Arcade>) -> Result<()> {
    let mut draw = draw::viewer();
    while !is_key_pressed(KeyCode::Escape) {
        read_keys(&mut world);
        world.resource_mut::<FixedStep>().advance(Duration::from_secs_f32(get_frame_time()));
        frame.run(&mut world)?;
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
