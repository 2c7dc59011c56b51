//! `run_parallel` gives its spans to the subscriber of the thread that calls it.

use ecs::prelude::*;
use std::sync::{Arc, Mutex};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// The name of each span with the id of its explicit parent, and the target of each event.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<(&'static str, Option<u64>)>>>);

impl Recorder {
    fn note(&self, name: &'static str, parent: Option<&Id>) -> Id {
        let mut notes = self.0.lock().unwrap();
        notes.push((name, parent.map(Id::into_u64)));
        Id::from_u64(notes.len() as u64)
    }
}

impl Subscriber for Recorder {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes) -> Id {
        self.note(span.metadata().name(), span.parent())
    }

    fn event(&self, event: &Event) {
        self.note(event.metadata().target(), None);
    }

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}
}

#[test]
fn a_scoped_subscriber_gets_all_that_overlapping_systems_trace() {
    world! { struct Game {} }

    let mut tick = Schedule::<Game>::new("tick");
    tick.add(|| tracing::info!(target: "work", "first"))
        .add(|| tracing::info!(target: "work", "second"));
    let mut run = || {
        let scoped = Recorder::default();
        tracing::subscriber::with_default(scoped.clone(), || tick.run_parallel(&mut Game::new()))
            .unwrap();
        let mut notes = scoped.0.lock().unwrap().clone();
        notes.sort_unstable();
        let (system, work) = (("system", Some(1)), ("work", None));
        assert_eq!(notes, [("schedule", None), system, system, work, work]);
    };
    run();

    let global = Recorder::default();
    tracing::subscriber::set_global_default(global.clone()).unwrap();
    run();
    assert_eq!(*global.0.lock().unwrap(), []);
}
