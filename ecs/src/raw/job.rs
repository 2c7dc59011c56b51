use super::borrow::{Bind, Loan};
use super::buffer::BoxError;
use super::field::field;
use super::schema::Schema;
use super::state::WorldState;
use crate::access::Access;
use crate::access::types::Claims;
use crate::change::{Clocks, Cursor};
use alloc::boxed::Box;
use alloc::sync::Arc;
use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicBool, Ordering};

/// Whether the jobs that depend on this one are to run.
pub type Outcome = Result<bool, BoxError>;

/// A function of some parts of a world, boxed, with what those parts claim.
pub struct Job<W: Schema> {
    /// It is called only as [`call`](Self::call) says.
    function: Box<dyn FnMut(Loan<'_, W>) -> Outcome + Send>,
    access: &'static Access,
}

impl<W: Schema> Job<W> {
    pub fn new<P: Bind<W>>(mut f: impl FnMut(P::Borrowed<'_>) -> Outcome + Send + 'static) -> Self {
        Self {
            // SAFETY: only `call` calls this, and it asks of its caller what `lend` does.
            function: Box::new(move |loan| match unsafe { loan.lend::<P>() } {
                Some(parts) => f(parts),
                None => Ok(false),
            }),
            access: P::Claims::ACCESS,
        }
    }

    pub fn access(&self) -> &'static Access {
        self.access
    }

    /// Runs the function at the ticks `now`, with the cursor and the outbox that have these indices. One that a `Single`
    /// skips says no.
    #[inline]
    pub fn run(
        &mut self,
        state: &mut WorldState<W>,
        now: Clocks,
        cursor: Option<usize>,
        outbox: Option<usize>,
    ) -> Outcome {
        // SAFETY: the world is borrowed mutably, which rules out any other borrow.
        unsafe { self.call(Loan::exclusive(state, now, cursor, outbox)) }
    }

    /// # Safety
    /// - The loan's world is borrowed mutably until this returns.
    /// - Nothing that clashes with `self.access` borrows from it meanwhile.
    #[inline]
    pub(super) unsafe fn call(&mut self, loan: Loan<'_, W>) -> Outcome {
        (self.function)(loan)
    }
}

/// A job from which others can be made, that all call its one function.
pub struct SharedJob<W: Schema>(Arc<Turnstile<W>>);

struct Turnstile<W: Schema> {
    job: UnsafeCell<Job<W>>,
    access: &'static Access,
    /// Whether a call has the job.
    is_taken: AtomicBool,
}

// SAFETY: a job is `Send`, and only the thread that has set `is_taken` reaches it.
unsafe impl<W: Schema> Sync for Turnstile<W> {}

impl<W: Schema> SharedJob<W> {
    pub fn new(job: Job<W>) -> Self {
        Self(Arc::new(Turnstile { access: job.access, job: job.into(), is_taken: false.into() }))
    }

    /// The job that this gives panics if it is run while another of them is running.
    pub fn job(&self) -> Job<W> {
        struct Leave<'a>(&'a AtomicBool);

        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.store(false, Ordering::Release);
            }
        }

        let shared = Arc::clone(&self.0);
        let function = Box::new(move |loan: Loan<'_, W>| {
            assert!(!shared.is_taken.swap(true, Ordering::Acquire), "a job is run twice at once");
            let _leave = Leave(&shared.is_taken);
            // SAFETY: this call has set the flag. Its caller promises the rest, as the two jobs have one access.
            unsafe { (*shared.job.get()).call(loan) }
        });
        Job { function, access: self.0.access }
    }
}

/// A [`Job`] that stays on its thread, and reads with a cursor that is in no world.
pub struct LocalJob<W: Schema> {
    /// It is called only by [`run`](Self::run).
    function: Box<dyn FnMut(Loan<'_, W>) -> Outcome>,
    access: &'static Access,
}

impl<W: Schema> LocalJob<W> {
    pub fn new<P: Bind<W>>(mut f: impl FnMut(P::Borrowed<'_>) -> Outcome + 'static) -> Self {
        // SAFETY: `run` has borrowed the world and the cursor mutably, which rules out any other borrow.
        let function = Box::new(move |loan: Loan<'_, W>| match unsafe { loan.lend::<P>() } {
            Some(parts) => f(parts),
            None => Ok(false),
        });
        Self { function, access: P::Claims::ACCESS }
    }

    pub fn access(&self) -> &'static Access {
        self.access
    }

    pub fn run(&mut self, state: &mut WorldState<W>, now: Clocks, cursor: &mut Cursor) -> Outcome {
        (self.function)(Loan { state, now, cursor: Some(cursor), outbox: None, world: PhantomData })
    }
}

/// Whether a job with this access has to stay on the thread that has the world.
pub fn is_pinned<W: Schema>(access: &Access) -> bool {
    let mut found = false;
    if const { any_pinned::<W>() } {
        access.for_each_entry(&mut |entry| {
            found |= entry < W::ENTRIES.len() && field::<W>(entry).is_pinned
        });
    }
    found
}

const fn any_pinned<W: Schema>() -> bool {
    let mut entry = W::COMPONENTS;
    while entry < W::ENTRIES.len() && !W::ENTRIES[entry].field.0.is_pinned {
        entry += 1;
    }
    entry < W::ENTRIES.len()
}
