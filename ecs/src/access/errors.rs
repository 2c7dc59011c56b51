//! The bounds that fail, each with its message.
//!
//! A check computes its result as a type, and asks for one of these traits of it. A bad result
//! names the offender, and passes the question on to a trait that nothing implements, whose message
//! the compiler prints. In generic code there may be no result, and the check's own message shows.
//!
//! No failing bound has the user's type as `Self`: the compiler would print the message of the
//! outermost bound on that type in its place.
//!
//! Good results are `Copy` and bad ones are not, and every trait here needs `Copy`. So no code can
//! make a bad result pass by implementing one of them.

use super::types::{Aliased, Apart, Claims, Doubt, Edited, Fine, Found, Maybe, Nothing, Taken};

/// `T`, once `Earlier` is known. If working that out fails, a bound on this is never tried, and so
/// adds no second error.
pub type After<Earlier, T> = <Earlier as Known>::Then<T>;

pub trait Known {
    type Then<T>;
}

impl<Earlier> Known for Earlier {
    type Then<T> = T;
}

macro_rules! check {
    (
        $(#[$doc:meta])* $check:ident $parameters:tt { $($unknown:tt)* }
        $good:ident;
        $($bad:ident => $error:ident { $($message:tt)* })*
    ) => {
        check!(@check $(#[$doc])* $check $parameters $good { $($unknown)* });
        $(check!(@error $check $parameters $bad $error { $($message)* });)*
    };
    (@check $(#[$doc:meta])* $check:ident($($P:ident),*) $good:ident { $($unknown:tt)* }) => {
        $(#[$doc])*
        #[diagnostic::on_unimplemented($($unknown)*)]
        pub trait $check<$($P),*>: Copy {}

        #[diagnostic::do_not_recommend]
        impl<$($P),*> $check<$($P),*> for $good {}
    };
    (@error $check:ident($($P:ident),*) $bad:ident $error:ident { $($message:tt)* }) => {
        #[diagnostic::on_unimplemented($($message)*)]
        pub trait $error<T, $($P),*>: Copy {}

        // The compiler reports equal bounds once in a function. With the check's parameters, the
        // bounds of two systems that have the same fault differ.
        impl<$($P,)* T> $check<$($P),*> for $bad<T> where Self: $error<T, $($P),*> {}
    };
}

check! {
    /// The verdict on the parameters `P` in the world `W`.
    Coexist(W, P) {
        message = "the world `{W}` is not known to allow `{P}`",
        label = "the world or a parameter is generic, so conflicts cannot be checked here",
        note = "add the bound `{W}: Allows<{P}>`, with `'static` for each lifetime",
        note = "in a library, use the trait that `library!` writes, and list or include all that the parameters use"
    }
    Fine;
    Edited => NotEdited {
        message = "`{T}` is changed through `Edit` while another parameter uses it",
        label = "conflicting access to `{T}`",
        note = "read it through the same `Edit`, or insert and remove it through `Commands`",
        note = "a filter such as `With<{T}>` is a use too: ask `edit.contains(entity)` in its place"
    }
    Taken => NotTaken {
        message = "`{T}` is taken exclusively by one parameter and used by another",
        label = "conflicting access to `{T}`",
        note = "take it once and lend it to helpers, or split the system in two; `&World` and `&mut World` allow no other parameter"
    }
}

#[diagnostic::on_unimplemented(
    message = "`{T}` is borrowed mutably and borrowed again",
    label = "conflicting access to `{T}`",
    note = "borrow it once, or keep two queries apart with `With<U>` in one and `Without<U>` in the other, or take them in a `ParamSet`"
)]
pub trait NotAliased<T, W, P>: Copy {}

#[diagnostic::do_not_recommend]
impl<T, W, P> NotAliased<T, W, P> for Fine {}

// In generic code the second verdict is not known, and so the doubt stands.
impl<W, P, T, C: Claims> Coexist<W, P> for Doubt<T, C> where
    <C::Unkeyed as Claims>::Within: NotAliased<T, W, P>
{
}

check! {
    /// The verdict on the members of the bundle `B` in the world `W`.
    Distinct(W, B) {
        message = "the world `{W}` is not known to accept `{B}`",
        label = "the world or a component is generic, so repeats cannot be checked here",
        note = "add the bound `{W}: Accepts<{B}>`",
        note = "to put an `impl BundleFor` in a tuple, call `.boxed()` on it"
    }
    Fine;
    Aliased => NotRepeated {
        message = "`{T}` is given twice",
        label = "holds `{T}` more than once",
        note = "remove one of them; nested bundles count too"
    }
}

#[diagnostic::on_unimplemented(
    message = "`{B}` holds two components that exclude each other",
    label = "two members of one exclusive set",
    note = "remove one of them, or make them `Option`s, of which the last that is there wins",
    note = "to remove whichever of them is there, write `remove_bundle::<Option<{B}>>`"
)]
pub trait NoRivals<B> {}

impl<W, B> Distinct<W, B> for Apart where (): NoRivals<B> {}

check! {
    /// The first component that the terms `D` write.
    NoWrite(D) {
        message = "`{D}` is not known to be read-only",
        label = "may borrow mutably",
        note = "add the bound `{D}: ecs::bounds::ReadOnly`"
    }
    Nothing;
    Found => NotWritten {
        message = "`{T}` is borrowed mutably in a read-only query",
        label = "needs mutable access to `{T}`",
        note = "use `query_mut` or `query_filtered_mut`, or borrow it as `&{T}`"
    }
}

check! {
    /// The first reader among the parameters `P`.
    NoReader(P) {
        message = "`{P}` is generic, so it may need a cursor",
        label = "there is no cursor here",
        note = "add the bound `{P}: ecs::bounds::Cursorless`, or name a cursor: `world.run_as(\"name\", system)`"
    }
    Nothing;
    Found => NotReader {
        message = "`{T}` needs a cursor to remember what it has seen",
        label = "there is no cursor here",
        note = "add the system to a `Schedule`, or name a cursor: `world.run_as(\"name\", system)`"
    }
}

check! {
    /// The first `Commands` among the parameters `P`.
    NoCommands(P) {
        message = "`{P}` is generic, so it may take `Commands`",
        label = "nothing would apply them here",
        note = "add the bound `{P}: ecs::bounds::Immediate`"
    }
    Nothing;
    Found => NotDeferred {
        message = "`{T}` cannot be used here, as nothing would apply the commands",
        label = "takes `Commands`",
        note = "take `Commands` in a system that is given to `world.run` or `Schedule::add`"
    }
}

check! {
    /// Whether the entry `E`, which a delta lists, is transient.
    Lasting(E) {
        message = "`{E}` may be transient",
        label = "the world or the entry is generic",
        note = "add a bound on the whole list: `(A, B): ecs::bounds::DeltaList<W>`"
    }
    Nothing;
    Found => NotTransient {
        message = "`{T}` is transient, so a delta cannot list it",
        label = "no snapshot has this entry",
        note = "remove it from the list, or take `#[transient]` off it in `world!`"
    }
}

check! {
    /// What the parameters `P` of a viewer's system could do to the game in the world `W`.
    Harmless(W, P) {
        message = "`{P}` is not known to write only transient entries of `{W}`",
        label = "the world or a parameter is generic",
        note = "add the bound `{W}: ecs::bounds::Shows<{P}>`, with `'static` for each lifetime"
    }
    Fine;
    Edited => NotWrittenByViewer {
        message = "a viewer cannot write `{T}`, which is not transient",
        label = "would change the game",
        note = "take it only to read it, or mark it `#[transient]` in `world!` if the game does not depend on it"
    }
    Taken => NotTakenByViewer {
        message = "a viewer cannot take `{T}`",
        label = "could change the game",
        note = "take an `Edit` to insert or remove a transient component, or `&{W}` to read everything"
    }
}

/// What the parameters `P` of an observer do to the structure of the world. They may be an `Edit`.
pub trait LeavesWorld<P> {}

impl<P> LeavesWorld<P> for Fine {}
impl<P, T> LeavesWorld<P> for Edited<T> {}
impl<P, T> LeavesWorld<P> for Taken<T> where Self: NotTakenByObserver<T, P> {}

check! {
    /// The same for an observer of a removal, which runs in the middle of it.
    LeavesIntact(P) {
        message = "`{P}` is generic, so it may be an `Edit`",
        label = "an observer of a removal cannot take that",
        note = "name the parameters' types"
    }
    Fine;
    Edited => NotEditedInRemoval {
        message = "an observer of a removal cannot take `Edit<{T}>`",
        label = "would change an entity in the middle of the removal",
        note = "insert and remove `{T}` through `Commands`"
    }
    Taken => NotTakenByObserver {
        message = "an observer cannot take the whole world `{T}`",
        label = "takes `{T}`",
        note = "take `Commands<{T}>`, and `queue` a closure that has the world"
    }
}

check! {
    /// The first part of an observer's filter `F` that needs a cursor.
    Timeless(F) {
        message = "`{F}` is generic, so it may need a cursor",
        label = "an observer's filter has none",
        note = "name the filter's type"
    }
    Nothing;
    Found => NotTimed {
        message = "`{T}` cannot be an observer's filter",
        label = "asks what has happened since an earlier run",
        note = "use `With`, `Without` and `Or` there, and take a `Query` that has this filter"
    }
}

check! {
    /// The first `Single` among the parameters `P`, where nothing could be skipped.
    NoSingle(P) {
        message = "`{P}` is generic, so it may be a `Single`",
        label = "there is no system to skip here",
        note = "add the bound `{P}: ecs::bounds::Immediate`"
    }
    Nothing;
    Found => NotSingle {
        message = "`{T}` cannot be used here, as there is no system for it to skip",
        label = "takes a `Single`",
        note = "take an `Option` of it, or a `Query`"
    }
}

/// The first `Single` among a system's parameters, if it has one.
pub trait Gate: Skips<()> + Skips<bool> {
    type Or<G: Gate>: Gate;
    const EXISTS: bool;
}

impl Gate for Nothing {
    type Or<G: Gate> = G;
    const EXISTS: bool = Self::FOUND;
}

impl<T> Gate for Found<T> {
    type Or<G: Gate> = Self;
    const EXISTS: bool = Self::FOUND;
}

/// A [`Gate`] of a system that returns `Out`.
pub trait Skips<Out> {
    /// What the system counts as having returned when it is skipped.
    fn skipped() -> Out;
}

impl<Out> Skips<Out> for Nothing {
    fn skipped() -> Out {
        unreachable!("only a `Single` skips a system")
    }
}

impl<T, Out: Skipped<T>> Skips<Out> for Found<T> {
    fn skipped() -> Out {
        Out::SKIPPED
    }
}

#[diagnostic::on_unimplemented(
    message = "a system that `{T}` may skip cannot return `{Self}`",
    label = "has no `{Self}` to give when it is skipped",
    note = "return `()`, `bool`, an `Option` or a `Result<(), E>`, or take an `Option` of the `Single`"
)]
pub trait Skipped<T> {
    const SKIPPED: Self;
}

macro_rules! skipped {
    ($($output:ty $(, $X:ident)? = $value:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T $(, $X)?> Skipped<T> for $output {
            const SKIPPED: Self = $value;
        }
    )*};
}

skipped! {
    () = ();
    bool = false;
    Option<X>, X = None;
    Result<(), X>, X = Ok(());
}

/// What a queue of commands would need to be `Send` or `Sync`. It is asked only of a bad result, so
/// it never holds, and is there for its message.
#[diagnostic::on_unimplemented(
    message = "`Commands<{W}>` cannot be used on another thread",
    label = "takes `Commands` to another thread",
    note = "use `for_each` in place of `par_for_each`, or queue the commands after the parallel part",
    note = "to do that, have `par_filter_map` return what is to be queued"
)]
pub trait LeavesItsThread<W>: Copy {}
