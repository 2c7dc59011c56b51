//! `run_parallel` gives its spans to the subscriber of the thread that calls it.

use ecs::prelude::*;
use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// The name of each span with the id of its parent, and the target of each event.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<(&'static str, Option<u64>)>>>);

impl Recorder {
    fn note(&self, name: &'static str, parent: Option<&Id>) -> Id {
        let mut notes = self.0.lock().unwrap();
        notes.push((name, parent.map(Id::into_u64)));
        Id::from_u64(notes.len() as u64)
    }
}

thread_local!(static ENTERED: RefCell<Vec<Id>> = RefCell::default());

impl Subscriber for Recorder {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes) -> Id {
        ENTERED.with_borrow(|entered| {
            self.note(span.metadata().name(), span.parent().or(entered.last()))
        })
    }

    fn event(&self, event: &Event) {
        self.note(event.metadata().target(), None);
    }

    fn enter(&self, id: &Id) {
        ENTERED.with_borrow_mut(|entered| entered.push(id.clone()));
    }

    fn exit(&self, _: &Id) {
        ENTERED.with_borrow_mut(Vec::pop);
    }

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
