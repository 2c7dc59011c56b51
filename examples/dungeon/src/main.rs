//! A small roguelike. The rules are in [`game`]: start reading there.

mod bot;
mod data;
mod game;
mod play;
mod save;
mod terminal;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use ecs::prelude::*;
use game::hero::Progress;
use game::levels::Catalog;
use game::{Game, Seed};
use play::Play;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::UNIX_EPOCH;

/// A small roguelike: fetch the amulet from the bottom of the dungeon.
#[derive(Parser)]
#[command(version, allow_negative_numbers = true)]
struct Options {
    /// Chooses the dungeon [default: 0 for the bot, else by the clock]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Take monsters and items from this folder's .ron files, in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,

    /// Let the bot play, without a terminal
    #[arg(long)]
    bot: bool,

    /// How many turns the bot plays, on top of those in a loaded game
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "bot")]
    turns: u32,

    /// Go on with a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,

    /// Save when the bot stops, or when you quit a game that is under way
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

/// The game that the options ask for.
fn open(options: &Options) -> Result<Game> {
    let catalog = options.data.as_deref().map(data::read).transpose()?;
    let Some(path) = &options.load else {
        let clock = if options.bot { 0 } else { UNIX_EPOCH.elapsed()?.as_secs() };
        let catalog = catalog.map_or_else(data::embedded, Ok)?;
        return Ok(game::new(options.seed.unwrap_or(clock), catalog));
    };

    // A save has its own seed and data. Options may repeat them, but cannot change them.
    let (game, file) = (save::load(path)?, path.display());
    let Seed(seed) = *game.resource();
    ensure!(options.seed.unwrap_or(seed) == seed, "{file} has the seed {seed}; leave out --seed");
    if let Some(catalog) = catalog {
        let same = ecs::checksum(&catalog)? == ecs::checksum(game.resource::<Catalog>())?;
        ensure!(same, "{file} holds other monsters and items; leave out --data");
    }
    Ok(game)
}

fn run(options: &Options) -> Result<()> {
    options.save.as_deref().map(save::check).transpose()?;
    let mut play = Play::new(open(options)?);
    if options.bot {
        (0..options.turns).try_for_each(|_| bot::take_turn(&mut play))?;
    } else {
        let file = options.save.as_deref().or(options.load.as_deref());
        terminal::run(&mut play, file.unwrap_or(Path::new("dungeon.save")))?;
    }
    if let Some(path) = &options.save
        && (options.bot || play.is_under_way())
    {
        save::store(&play.game, path)?;
    }
    report(&play.game, &mut io::stdout()).context("cannot print the report")
}

fn report(world: &Game, out: &mut impl Write) -> Result<()> {
    let Progress { game, turn, depth, kills } = world.resource();
    writeln!(out, "seed: {}", world.resource::<Seed>().0)?;
    writeln!(out, "game {game}: turn {turn}, level {depth}, kills {kills}")?;
    Ok(writeln!(out, "checksum: {:016x}", ecs::checksum(world)?)?)
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // The terminal may be gone, and `eprintln!` would then panic.
            _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
