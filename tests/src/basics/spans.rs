//! The spans of the feature `tracing`.
//!
//! `tracing` caches for the whole process whether anyone wants a span, and other tests run
//! schedules on other threads. So the subscriber is global, and keeps each thread's spans apart.

use ecs::prelude::*;
use std::cell::RefCell;
use std::fmt::Debug;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

#[derive(Default)]
struct Recording {
    /// The label of each span, by its id less 1.
    labels: Vec<String>,
    lines: Vec<String>,
}

thread_local! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

fn record<R>(f: impl FnOnce(&mut Recording) -> R) -> R {
    RECORDING.with_borrow_mut(|recording| f(recording.as_mut().expect("this thread records")))
}

struct Recorder;

impl Recorder {
    fn note(verb: &str, span: &Id) {
        record(|r| r.lines.push(format!("{verb} {}", r.labels[span.into_u64() as usize - 1])));
    }
}

impl Subscriber for Recorder {
    fn register_callsite(&self, _: &'static Metadata<'static>) -> tracing::subscriber::Interest {
        tracing::subscriber::Interest::sometimes()
    }

    fn enabled(&self, _: &Metadata) -> bool {
        RECORDING.with_borrow(Option::is_some)
    }

    fn new_span(&self, span: &Attributes) -> Id {
        let mut label = span.metadata().name().to_owned();
        span.record(&mut |field: &Field, value: &dyn Debug| {
            label += &format!(" {field}={value:?}")
        });
        record(|recording| {
            recording.labels.push(label);
            Id::from_u64(recording.labels.len() as u64)
        })
    }

    fn enter(&self, span: &Id) {
        Self::note("enter", span);
    }

    fn exit(&self, span: &Id) {
        Self::note("exit", span);
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event) {}
}

#[test]
fn a_schedule_and_each_system_with_its_commands_have_a_span() {
    world! { struct Game {} }

    fn work(mut commands: Commands<Game>) {
        commands.queue(|_: &mut Game| record(|recording| recording.lines.push("working".into())));
    }

    tracing::subscriber::set_global_default(Recorder).unwrap();
    RECORDING.set(Some(Recording::default()));
    let mut tick = Schedule::new("tick");
    tick.add(work).named("work");
    tick.add(|| Err("no")).named("fail").add(|| {}).named("unreached");
    tick.run(&mut Game::new()).unwrap_err();
    let expected = [
        r#"enter schedule schedule="tick""#,
        r#"enter system system="work""#,
        "working",
        r#"exit system system="work""#,
        r#"enter system system="fail""#,
        r#"exit system system="fail""#,
        r#"exit schedule schedule="tick""#,
    ];
    assert_eq!(RECORDING.take().unwrap().lines, expected);
}
