//! Parts that may clash with each other, because only one is borrowed at a time.

use super::borrow::{Bind, Context, Part, Source};
use super::schema::Schema;
use super::sealed::Sealed;
use crate::access::Access;
use crate::access::types::{Alternatives, First, Nothing};
use crate::change::{Bookmark, Clocks};
use core::marker::PhantomData;
use core::mem;

/// The parts `A` or the parts `B`. For more than two, `B` is another of these.
pub struct OneOf<A, B>(PhantomData<(A, B)>);

/// A [`Context`] without the type of its world.
struct Saved<'w> {
    state: *mut (),
    now: Clocks,
    since: Clocks,
    /// Those of `A`, and then those of `B`.
    bookmarks: &'w mut [Bookmark],
    reader: &'w str,
    outbox: Option<*mut ()>,
}

/// The right, for `'w`, to borrow either `A` or `B`.
pub struct Turns<'w, A: Part, B: Part> {
    saved: Saved<'w>,
    /// How many of the bookmarks are those of `A`.
    split: usize,
    first: for<'a> unsafe fn(Saved<'a>) -> A::Borrowed<'a>,
    second: for<'a> unsafe fn(Saved<'a>) -> B::Borrowed<'a>,
}

impl<'w, A: Part, B: Part> Turns<'w, A, B> {
    #[inline]
    pub fn reborrow(&mut self) -> Turns<'_, A, B> {
        Turns { saved: Saved { bookmarks: self.saved.bookmarks, ..self.saved }, ..*self }
    }

    #[inline]
    pub fn into_first(self) -> A::Borrowed<'w> {
        // SAFETY: `bind` chose the function for this world. `self` is consumed, so `B` is not
        // borrowed for `'w`, and nothing else clashes with `A`.
        unsafe { (self.first)(self.saved) }
    }

    #[inline]
    pub fn into_second(self) -> B::Borrowed<'w> {
        let Self { saved, split, second, .. } = self;
        // SAFETY: as in `into_first`.
        unsafe { second(Saved { bookmarks: &mut saved.bookmarks[split..], ..saved }) }
    }
}

/// # Safety
/// The state is that of a `W`, and the rest is as for [`Bind::bind`].
unsafe fn resume<'a, W: Schema, P: Bind<W>>(saved: Saved<'a>) -> P::Borrowed<'a> {
    let Saved { state, now, since, bookmarks, reader, outbox } = saved;
    let outbox = outbox.map(<*mut ()>::cast);
    let source = Source { state: state.cast(), now, since, world: PhantomData };
    // SAFETY: the caller promises it.
    unsafe {
        P::bind(&mut Context::<W> { source, bookmarks: bookmarks.iter_mut(), reader, outbox })
    }
}

impl<A, B> Sealed for OneOf<A, B> {}

impl<A: Part, B: Part> Part for OneOf<A, B> {
    type Borrowed<'w> = Turns<'w, A, B>;
    type Reader = First<A::Reader, B::Reader>;
    type Deferred = First<A::Deferred, B::Deferred>;
    // Whether a member is ready is known only when its turn comes.
    type Gate = Nothing;
}

impl<W: Schema, A: Bind<W>, B: Bind<W>> Bind<W> for OneOf<A, B> {
    // These are never sound with the whole world, which could free the bookmarks.
    type Claims = Alternatives<A::Claims, B::Claims>;
    const WATCHED: &'static Access = <(A, B) as Bind<W>>::WATCHED;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        let all = mem::take(&mut context.bookmarks).into_slice();
        let (bookmarks, rest) = all.split_at_mut(const { <Self as Bind<W>>::WATCHED.logs() });
        context.bookmarks = rest.iter_mut();
        let Source { state, now, since, .. } = context.source;
        Turns {
            saved: Saved {
                state: state.cast(),
                now,
                since,
                bookmarks,
                reader: context.reader,
                outbox: context.outbox.map(<*mut _>::cast),
            },
            split: const { A::WATCHED.logs() },
            first: resume::<W, A>,
            second: resume::<W, B>,
        }
    }
}
