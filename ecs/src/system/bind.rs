//! How each parameter borrows from a world, and what it claims there.
#![allow(unsafe_code)]

use super::events::LogReader;
use super::{Edit, EventReader, EventWriter, Part, Removed, Res, ResMut, SystemParam};
use crate::access::Access;
use crate::access::errors::Coexist;
use crate::access::number::QueueNumber;
use crate::access::types::{Any, Claim, Claims, Edits, Follows, Owns, Sees, Use, Whole};
use crate::query::{Query, QueryData, QueryFilter, Source, Terms};
use crate::storage::{Editable, Insertion, Tracked};
use crate::world::{
    Commands, HasComponent, HasEvent, HasResource, Origin, Position, RawState, Reader, Recorder,
    Schema,
};
use core::marker::PhantomData;
use core::{mem, slice};

/// A world, and the cursor of the system that is about to borrow from it.
pub struct Context<'w, W: Schema> {
    source: Source<'w, W>,
    positions: slice::IterMut<'w, Position>,
}

impl<'w, W: Schema> Context<'w, W> {
    /// Moves the reader's cursor, if there is one, on to `now`.
    #[inline(always)]
    pub(crate) fn new(state: RawState<'w, W>, now: u64, reader: Option<&'w mut Reader>) -> Self {
        let (since, positions) = match reader {
            Some(reader) => (mem::replace(&mut reader.tick, now), reader.positions.iter_mut()),
            None => (0, slice::IterMut::default()),
        };
        Self { source: Source { state, now, since }, positions }
    }

    fn next_position(&mut self) -> &'w mut u64 {
        &mut self.positions.next().expect("a cursor for each reader").next
    }
}

/// A world in which the parameter `P` can be borrowed: it declares all that `P` uses, and the parts
/// of `P` do not conflict.
///
/// Code that is generic over the world repeats this bound for each system and query that it uses.
/// For a system, `P` is its parameter, or the tuple of its parameters, with `'static` for each
/// lifetime.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Age(u32);
///
/// fn grow(mut ages: Query<&mut Age>) {
///     ages.for_each(|age| age.0 += 1);
/// }
///
/// fn install<W>(schedule: &mut Schedule<W>)
/// where
///     W: World + Allows<Query<'static, &'static mut Age>>,
/// {
///     schedule.add(grow);
/// }
/// # world! { struct Game { components { Age } } }
/// # install(&mut Schedule::<Game>::new("tick"));
/// ```
///
/// # Safety
/// It is implemented wherever it holds, and must not be implemented by hand.
pub unsafe trait Allows<P>: Schema {
    #[doc(hidden)]
    const ACCESS: &'static Access;

    /// # Safety
    /// For `'w`, nothing that clashes with `ACCESS` borrows from the world, which is borrowed
    /// mutably unless `P` only reads.
    #[doc(hidden)]
    unsafe fn bind<'w>(context: Context<'w, Self>) -> P::Item<'w>
    where
        P: SystemParam;
}

type ClaimsOf<W, P> = <<P as SystemParam>::Parts as Bind<W>>::Claims;

// SAFETY: the verdict is that no parts conflict, and the assertion checks that a second time.
unsafe impl<W: Schema, P: SystemParam<Parts: Bind<W>>> Allows<P> for W
where
    <ClaimsOf<W, P> as Claims>::Within: Coexist<W, P>,
{
    const ACCESS: &'static Access = <ClaimsOf<W, P>>::ACCESS;

    #[inline(always)]
    unsafe fn bind<'w>(mut context: Context<'w, W>) -> P::Item<'w> {
        const { assert!(<ClaimsOf<W, P>>::ACCESS.is_sound(), "these parameters conflict") };
        // SAFETY: the parts conflict neither with each other nor, by the caller's word, with others.
        P::assemble(unsafe { P::Parts::bind(&mut context) })
    }
}

/// Parts whose entries the world `W` declares.
#[diagnostic::on_unimplemented(
    message = "`{Self}` belongs to a world other than `{W}`",
    label = "this is a `{W}`",
    note = "name `{W}` in the parameter's type"
)]
pub trait Bind<W: Schema>: Part {
    type Claims: Claims;

    /// # Safety
    /// As for [`Allows::bind`], with [`Claims`](Self::Claims) as the access.
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w>;
}

macro_rules! bind {
    ($([$($generics:tt)*] $part:ty: $claims:ty = |$context:pat_param| $bind:expr;)*) => {$(
        impl<$($generics)*> Bind<W> for $part {
            type Claims = $claims;

            #[inline(always)]
            #[allow(unused_unsafe, clippy::unused_unit)]
            unsafe fn bind<'w>($context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
                // SAFETY: each part borrows what its claim names, mutably only if the claim
                // excludes all others, and the slots, which no parameter but `&mut W` writes. The
                // caller rules out a conflict.
                unsafe { $bind }
            }
        }
    )*};
}

/// The claim to one entry.
type Only<Number, Mode, T> = Claim<Use<Number, Mode, Any, T>>;

bind! {
    [W: Schema] (): () = |_| ();
    [W: Schema, A: Bind<W>, B: Bind<W>] (A, B): (A::Claims, B::Claims) =
        |c| (A::bind(c), B::bind(c));

    [W: Schema, D: QueryData<Terms: Terms<W>>, F: QueryFilter<Terms: Terms<W>>]
    Query<'static, D, F>: Claim<<D::Terms as Terms<W>>::Uses, <F::Terms as Terms<W>>::Uses> =
        |c| Query::bind(&c.source);

    [W: HasResource<T>, T: 'static] Res<'static, T>: Only<W::Number, Sees, T> =
        |c| Res { value: (*c.source.state.resource()).get() };
    [W: HasResource<T>, T: 'static] ResMut<'static, T>: Only<W::Number, Owns, T> =
        |c| ResMut { value: (*c.source.state.resource()).get_mut() };

    [W: HasComponent<T>, T: Editable] Edit<'static, T>: Only<W::Number, Edits, T> = |c| Edit {
        column: &mut *c.source.state.column(),
        at: Insertion { slots: c.source.state.slots(), column: W::INDEX, now: c.source.now },
    };
    [W: Schema] Commands<'static, W>: Only<QueueNumber, Owns, Self> =
        |c| Commands { recorder: Recorder::claim(c.source.state, Origin::System) };

    [W: HasEvent<T>, T: 'static] EventWriter<'static, T>: Only<W::Number, Owns, T> =
        |c| EventWriter(&mut (*c.source.state.event()).log);
    [W: HasEvent<T>, T: 'static] EventReader<'static, T>: Only<W::Number, Follows, T> =
        |c| EventReader(LogReader::new(&(*c.source.state.event()).log, c.next_position()));
    [W: HasComponent<T>, T: Tracked] Removed<'static, T>: Only<W::Number, Follows, T> = |c| {
        let changes = (*c.source.state.column::<T>()).changes().expect("a tracked column");
        Removed(LogReader::new(&changes.removed, c.next_position()), PhantomData)
    };

    // A world is transparent over its state.
    [W: Schema] &'static W: Whole<W> = |c| &*c.source.state.as_ptr().cast();
    [W: Schema] &'static mut W: Whole<W> = |c| &mut *c.source.state.as_ptr().cast();
}
