//! Random operations on a world and on a plain model of one, which must agree.
//!
//! The runs are seeded and short. `ECS_MODEL_SCALE=100` makes them a hundred times as many,
//! `ECS_MODEL_SEED=7` makes them others, `ECS_MODEL_SHRINK=0` reports a failure at once, and `--nocapture`
//! shows how many operations they did.

mod check;
mod ledger;
mod ops;
mod parallel;
mod reference;
mod relating;
mod run;
mod skipping;
mod together;
mod world;

use ops::{Op, steps};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use run::Run;
use std::cell::Cell;

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not `{text}`"))
    })
}

/// Runs `test` on random inputs, and reports the smallest for which it panics. `test` returns how
/// many `units` of work it did.
fn for_all<S: Strategy>(cases: u32, units: &str, inputs: S, test: impl Fn(S::Value) -> usize) {
    let config = Config {
        cases: cases * setting("ECS_MODEL_SCALE", 1),
        rng_seed: RngSeed::Fixed(setting("ECS_MODEL_SEED", 0).into()),
        failure_persistence: None,
        max_shrink_iters: setting("ECS_MODEL_SHRINK", 20_000),
        ..Config::default()
    };
    let done = Cell::new(0);
    let result = TestRunner::new(config).run(&inputs, |input| {
        done.set(done.get() + test(input));
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    println!("{}: {} {units}", std::thread::current().name().unwrap_or("model"), done.get());
}

#[test]
fn the_world_agrees_with_the_model() {
    for_all(40, "operations", steps(false), |steps| {
        Run::new().play(&steps).finish();
        steps.len()
    });
}

#[test]
fn the_world_stays_valid_through_injected_panics() {
    let panics = Cell::new(0);
    for_all(40, "operations", steps(true), |steps| {
        let run = Run::new().play(&steps);
        panics.set(panics.get() + run.panics);
        run.finish();
        steps.len()
    });
    println!("{} of them panicked", panics.get());
    assert!(panics.get() > 100);
}

#[test]
fn going_on_with_a_copy_or_with_other_capacity_changes_nothing() {
    for_all(30, "operations", steps(false), |steps| {
        let mut plain = steps.clone();
        plain.retain(|step| !matches!(step.op, Op::Neutral(_)));
        let (with, without) = (Run::new().play(&steps).finish(), Run::new().play(&plain).finish());
        assert!(with == without, "the worlds differ");
        steps.len() + plain.len()
    });
}
