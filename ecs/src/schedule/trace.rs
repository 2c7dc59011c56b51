//! Carrying the caller's subscriber to the threads that run its systems.

use alloc::vec::Vec;
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Span, dispatcher};

/// The spans of the systems of one stage. A scoped subscriber is known only to the thread that
/// set it, and a span's id only to its own subscriber.
pub struct Trace {
    subscriber: Dispatch,
    spans: Vec<Span>,
}

impl Trace {
    /// Makes them within the current thread's span.
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let spans = names.map(|system| tracing::info_span!("system", system)).collect();
        Self { subscriber: dispatcher::get_default(Dispatch::clone), spans }
    }

    /// Runs a system in its span, on any thread.
    pub fn system(&self, number: usize, run: &mut dyn FnMut()) {
        let is_none = |subscriber: &Dispatch| subscriber.is::<NoSubscriber>();
        let in_span = || self.spans[number].in_scope(run);
        // To set even an empty subscriber would end `tracing`'s output to the crate `log`.
        if is_none(&self.subscriber) && dispatcher::get_default(is_none) {
            in_span();
        } else {
            dispatcher::with_default(&self.subscriber, in_span);
        }
    }
}
