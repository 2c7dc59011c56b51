//! Showing that a type has no interior mutability.
//!
//! A `Cell` or an atomic is written through a shared reference, which no stamp sees. So snapshots skip only the values of
//! types that are shown to have none: those that are `Copy`, and those made of such by fields and standard containers.
//! For any other type they do all the work, every time.

use crate::entity::Entity;
use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

/// What it takes for one type to have no cell.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Proof {
    Fails,
    Holds,
    All(&'static [Proof]),
    /// That of another type. It is behind a function because a type may hold itself, and a constant cannot.
    Of(fn() -> Proof),
}

/// How many types a proof can go through. One that needs more fails.
const MOST_TYPES: usize = 256;

impl Proof {
    /// That of a type which may be `Copy`, and may have a proof of its `own`. The latter comes first, as it also follows
    /// references.
    pub const fn of(is_copy: bool, own: Option<Self>) -> Self {
        match own {
            Some(own) => own,
            None if is_copy => Self::Holds,
            None => Self::Fails,
        }
    }

    /// That of a type which is spelled as a container of these `parts`, and has another proof if it is not one.
    pub const fn of_container(is_container: bool, parts: &'static [Self], other: Self) -> Self {
        if is_container { Self::All(parts) } else { other }
    }

    pub(crate) fn holds(self) -> bool {
        match if let Self::Of(proof) = self { proof() } else { self } {
            Self::Holds => true,
            proof => proof.holds_within(&mut [0; MOST_TYPES]),
        }
    }

    /// `met` has the addresses of the functions that have been called, and then zeros. Those need no second call: had
    /// one failed, that would have ended the search.
    fn holds_within(self, met: &mut [usize; MOST_TYPES]) -> bool {
        match self {
            Self::Fails => false,
            Self::Holds => true,
            Self::All(parts) => parts.iter().all(|part| part.holds_within(met)),
            Self::Of(proof) => match met.iter_mut().find(|met| [0, proof as usize].contains(met)) {
                Some(place) => {
                    core::mem::replace(place, proof as usize) != 0 || proof().holds_within(met)
                }
                None => false,
            },
        }
    }
}

/// A type whose parts are known. The derives implement it.
#[doc(hidden)]
pub trait Cells {
    const PROOF: Proof = Proof::Holds;
}

/// A type that holds nothing but values of `A` and `B`.
#[doc(hidden)]
pub trait Container<A: ?Sized, B: ?Sized = ()> {}

/// An inherent constant of this is chosen where its bounds hold for `T`, and that of [`Unproved`] where they do not.
#[doc(hidden)]
pub struct Judge<T: ?Sized, A: ?Sized = (), B: ?Sized = ()>(
    PhantomData<(*const T, *const A, *const B)>,
);

impl<T: Copy> Judge<T> {
    pub const __ECS_COPY: bool = true;
}

impl<T: Cells + ?Sized> Judge<T> {
    pub const __ECS_PROOF: Option<Proof> = Some(Proof::Of(|| T::PROOF));
}

impl<T: Container<A, B> + ?Sized, A: ?Sized, B: ?Sized> Judge<T, A, B> {
    pub const __ECS_CONTAINER: bool = true;
}

#[doc(hidden)]
pub trait Unproved {
    const __ECS_COPY: bool = false;
    const __ECS_PROOF: Option<Proof> = None;
    const __ECS_CONTAINER: bool = false;
}

impl<T: ?Sized, A: ?Sized, B: ?Sized> Unproved for Judge<T, A, B> {}

macro_rules! without_cells {
    ($($ty:ty),*) => { $(impl Cells for $ty {})* };
}

without_cells!(
    bool,
    char,
    f32,
    f64,
    u8,
    u16,
    u32,
    u64,
    u128,
    usize,
    i8,
    i16,
    i32,
    i64,
    i128,
    isize,
    str,
    String,
    core::time::Duration,
    alloc::ffi::CString,
    Entity
);
#[cfg(feature = "std")]
without_cells!(std::ffi::OsString, std::path::Path, std::path::PathBuf);

impl<T: ?Sized> Cells for PhantomData<T> {}

impl<T: ToOwned<Owned: Cells> + Cells + ?Sized> Cells for Cow<'_, T> {
    const PROOF: Proof = Proof::All(&[T::PROOF, T::Owned::PROOF]);
}

macro_rules! containers {
    ($([$($generics:tt)*] $ty:ty => $($T:ident)*;)*) => {$(
        impl<$($generics)*> Container<$($T),*> for $ty {}

        impl<$($generics)*> Cells for $ty where $($T: Cells),* {
            const PROOF: Proof = Proof::All(&[$($T::PROOF),*]);
        }
    )*};
}

containers! {
    [T: ?Sized] &T => T;
    [T: ?Sized] Box<T> => T;
    [T: ?Sized] Rc<T> => T;
    [T: ?Sized] Arc<T> => T;
    [T] [T] => T;
    [T, const N: usize] [T; N] => T;
    [T] Option<T> => T;
    [T, E] Result<T, E> => T E;
    [T] core::ops::Range<T> => T;
    [T] core::ops::RangeInclusive<T> => T;
    [T] core::cmp::Reverse<T> => T;
    [T] Vec<T> => T;
    [T] VecDeque<T> => T;
    [T] LinkedList<T> => T;
    [T] BinaryHeap<T> => T;
    [T] BTreeSet<T> => T;
    [K, V] BTreeMap<K, V> => K V;
}
#[cfg(feature = "std")]
containers! {
    [T, S] HashSet<T, S> => T;
    [K, V, S] HashMap<K, V, S> => K V;
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: Cells),*> Cells for ($($T,)*) {
            const PROOF: Proof = Proof::All(&[$($T::PROOF),*]);
        }
    };
}

for_each_tuple!(tuple);
