//! Carrying the caller's subscriber to the threads that run its systems.

use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Span, dispatcher};

/// Where the spans of one run of a schedule go. A scoped subscriber is known only to the thread that
/// set it, and a span's id only to its own subscriber.
pub struct Trace {
    subscriber: Dispatch,
    parent: Span,
}

impl Trace {
    /// That of the current thread, which has entered the span `schedule`.
    pub fn new(schedule: &Span) -> Self {
        let parent = if schedule.is_disabled() { Span::current() } else { schedule.clone() };
        Self { subscriber: dispatcher::get_default(Dispatch::clone), parent }
    }

    /// Runs a system in its span, on any thread.
    pub fn system(&self, name: &str, run: &mut dyn FnMut()) {
        let is_none = |subscriber: &Dispatch| subscriber.is::<NoSubscriber>();
        let in_span = || tracing::info_span!(parent: &self.parent, "system", name).in_scope(run);
        // To set even an empty subscriber would end `tracing`'s output to the crate `log`.
        if is_none(&self.subscriber) && dispatcher::get_default(is_none) {
            in_span();
        } else {
            dispatcher::with_default(&self.subscriber, in_span);
        }
    }
}
