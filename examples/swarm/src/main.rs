//! A battle of two fleets. The simulation is in [`battle`]: start reading there.

mod battle;
mod live;
mod save;

use anyhow::{Context, Result};
use battle::fleets::Losses;
use battle::{Battle, Frame};
use clap::{Parser, value_parser};
use ecs::prelude::*;
use ecs_explorer::Explorer;
use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

/// From a flagship for each fleet to what takes a few gigabytes.
const ENTITIES: RangeInclusive<i64> = 2..=20_000_000;
const HEADLESS_FRAMES: u64 = 600;
const FRAME_PERIOD: Duration = Duration::from_micros(1_000_000 / 60);

/// A battle of two fleets, drawn live in the terminal.
///
/// Press r to rewind, space to pause and q to quit. The run ends with a checksum of the world, which
/// depends only on the seed, the number of entities and the number of frames.
#[derive(Parser)]
#[command(version, allow_negative_numbers = true)]
struct Options {
    /// How many ships and shots to keep in play
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = value_parser!(u32).range(ENTITIES))]
    entities: u32,

    /// Chooses the battle
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Stop after this many frames [default: 600 if headless, else never]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,

    /// Draw nothing and run at full speed, as it does without a terminal
    #[arg(long)]
    headless: bool,

    /// Show the battle in a browser and not in the terminal, at the address that is printed
    #[arg(long)]
    explore: bool,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,

    /// Go on with a saved battle
    #[arg(long, value_name = "FILE", conflicts_with_all = ["entities", "seed"])]
    load: Option<PathBuf>,

    /// Save the battle when the run ends
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

/// A battle, and what plays and times it.
struct Simulation {
    battle: Battle,
    schedule: Schedule<Battle>,
    explorer: Option<Explorer<Battle>>,
    /// How many frames this run has played, and how long they took.
    frames: u64,
    elapsed: Duration,
}

impl Simulation {
    fn new(battle: Battle) -> Self {
        Self {
            battle,
            schedule: battle::schedule(),
            explorer: None,
            frames: 0,
            elapsed: Duration::ZERO,
        }
    }

    /// Plays one frame, and returns how long that took.
    fn step(&mut self) -> Result<Duration> {
        let start = Instant::now();
        match &mut self.explorer {
            Some(explorer) => explorer.run_parallel(&mut self.schedule, &mut self.battle)?,
            None => self.schedule.run_parallel(&mut self.battle)?,
        }
        let elapsed = start.elapsed();
        self.frames += 1;
        self.elapsed += elapsed;
        Ok(elapsed)
    }

    fn report(&self, out: &mut impl Write) -> Result<()> {
        let [blue, red] = self.battle.resource::<Losses>().0;
        let milliseconds = self.elapsed.as_secs_f64() * 1e3 / self.frames.max(1) as f64;
        writeln!(out, "frame: {}", self.battle.resource::<Frame>().0)?;
        writeln!(out, "entities: {}", self.battle.len())?;
        writeln!(out, "ships lost: {blue} blue, {red} red")?;
        writeln!(out, "time per frame: {milliseconds:.3} ms")?;
        writeln!(out, "checksum: {:016x}", self.battle.checksum()?)?;
        Ok(())
    }
}

fn run(options: &Options) -> Result<()> {
    // Checked first, so that a mistyped path does not cost a long run.
    let destination = options.save.as_deref().map(save::Destination::new).transpose()?;
    let mut simulation = Simulation::new(match &options.load {
        Some(path) => save::load(path)?,
        None => battle::start(options.entities, options.seed),
    });

    if options.explore {
        let explorer = ecs_explorer::start!(Battle).context("cannot start the explorer")?;
        // Nearly every entity moves in every frame, so the usual budget would record less than a second.
        simulation.explorer = Some(explorer.max_bytes(1 << 30));
    }

    if options.explore && !options.headless {
        while options.frames != Some(simulation.frames) {
            thread::sleep(FRAME_PERIOD.saturating_sub(simulation.step()?));
        }
    } else if options.headless || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        for _ in 0..options.frames.unwrap_or(HEADLESS_FRAMES) {
            simulation.step()?;
        }
    } else {
        live::run(&mut simulation, options.frames)?;
    }

    if let Some(destination) = destination {
        destination.save(&simulation.battle)?;
    }
    simulation.report(&mut io::stdout()).context("cannot print the report")
}

fn main() -> ExitCode {
    let options = Options::parse();
    let result = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, usize::from))
        .build()
        .context("cannot start the threads")
        .and_then(|pool| pool.install(|| run(&options)));
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // The terminal may be gone, and `eprintln!` would then panic.
            _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
