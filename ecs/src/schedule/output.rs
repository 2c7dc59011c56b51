use crate::raw::BoxError;
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::error::Error;
use core::fmt;

/// What a system in a [`Schedule`](crate::Schedule) may return: `()`, or a `Result<(), E>` whose
/// error converts into a boxed one, as any `Error`, `String` and `&str` do.
///
/// A `Box<dyn Error>` cannot leave its thread, so only its message is kept. Return a
/// `Box<dyn Error + Send + Sync>` to keep the error itself. `Marker` is inferred.
#[diagnostic::on_unimplemented(
    message = "a system in a schedule cannot return `{Self}`",
    label = "returns `{Self}`",
    note = "return `()` or `Result<(), E>`, or call it with `world.run` to get its value"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait SystemOutput<Marker>))]
pub trait SystemOutput<Marker>: Sealed<Marker> {}

pub trait Sealed<Marker> {
    const CAN_FAIL: bool;
    fn into_result(self) -> Result<(), BoxError>;
}

pub fn into_result<O>(output: impl SystemOutput<O>) -> Result<(), BoxError> {
    output.into_result()
}

/// Names the never type, which is what a closure that only panics returns.
pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

macro_rules! outputs {
    ($($(#[$attribute:meta])* [$($generics:tt)*] $output:ty, $marker:ty, $can_fail:literal, |$this:pat_param| $result:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        $(#[$attribute])*
        impl<$($generics)*> SystemOutput<$marker> for $output {}

        impl<$($generics)*> Sealed<$marker> for $output {
            const CAN_FAIL: bool = $can_fail;

            #[inline]
            #[allow(unreachable_code)]
            fn into_result(self) -> Result<(), BoxError> {
                let $this = self;
                $result
            }
        }
    )*};
}

outputs! {
    [] (), (), false, |()| Ok(());
    #[doc(hidden)]
    [] <fn() -> ! as Returns>::Output, fn(), false, |_| Ok(());
    [E: Into<BoxError>] Result<(), E>, (), true, |result| result.map_err(Into::into);
    [] Result<(), Box<dyn Error>>, String, true, |result| result.map_err(|e| e.to_string().into());
}

/// What a [run condition](crate::AddedSystem::run_if) returns, which is `bool` and nothing else. It is
/// a trait so that the compiler can say that in plain words.
#[diagnostic::on_unimplemented(
    message = "a run condition cannot return `{Self}`",
    label = "returns `{Self}`",
    note = "return `bool`"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait ConditionOutput))]
pub trait ConditionOutput: OnlyBool {
    #[doc(hidden)]
    fn is_yes(&self) -> bool;
}

/// Seals [`ConditionOutput`].
pub trait OnlyBool {}

impl OnlyBool for bool {}

#[diagnostic::do_not_recommend]
impl ConditionOutput for bool {
    fn is_yes(&self) -> bool {
        *self
    }
}

/// A system has failed, or one of its commands has, and its schedule has stopped there. Or a system
/// cannot be put where it asks to be, or the schedule clashes with another, and nothing has run.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Player;
/// # world! { struct Game { components { Player } } }
/// # let mut world = Game::new();
/// fn follow(players: Query<&Player>) -> Result<(), ecs::SingleError> {
///     players.single().map(|_| ())
/// }
///
/// let mut tick = Schedule::new("tick");
/// tick.add(follow).named("camera");
/// let error = tick.run(&mut world).unwrap_err();
/// assert_eq!((error.schedule(), error.system()), ("tick", "camera"));
/// assert!(error.into_source().is::<ecs::SingleError>());
/// ```
#[derive(Debug)]
pub struct ScheduleError {
    schedule: String,
    system: String,
    source: BoxError,
    fault: Fault,
}

#[derive(Debug)]
enum Fault {
    Failed,
    Misplaced,
    /// The schedule as a whole cannot run on this world.
    Refused,
}

impl ScheduleError {
    #[cold]
    pub(super) fn new(schedule: &str, system: &str, source: BoxError) -> Self {
        Self { schedule: schedule.into(), system: system.into(), source, fault: Fault::Failed }
    }

    #[cold]
    pub(super) fn misplaced(schedule: &str, system: &str, why: String) -> Self {
        Self { fault: Fault::Misplaced, ..Self::new(schedule, system, why.into()) }
    }

    #[cold]
    pub(super) fn refused(schedule: &str, why: String) -> Self {
        Self { fault: Fault::Refused, ..Self::new(schedule, "", why.into()) }
    }

    /// The name of the schedule.
    #[must_use]
    pub fn schedule(&self) -> &str {
        &self.schedule
    }

    /// The name of the system: its function's path, unless it was [named](crate::AddedSystem::named).
    /// It is empty if the fault is that of the schedule as a whole.
    #[must_use]
    pub fn system(&self) -> &str {
        &self.system
    }

    /// The error that the system gave.
    #[must_use]
    pub fn into_source(self) -> Box<dyn Error + Send + Sync> {
        self.source
    }
}

impl fmt::Display for ScheduleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { schedule, system, source, fault } = self;
        let fault = match fault {
            Fault::Failed => "failed",
            Fault::Misplaced => "cannot be placed",
            Fault::Refused => return write!(f, "schedule `{schedule}` cannot run: {source}"),
        };
        write!(f, "system `{system}` of schedule `{schedule}` {fault}: {source}")
    }
}

impl Error for ScheduleError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&*self.source)
    }
}
