//! The field that holds a resource.

use super::deque::Deque;
use super::value::ValueType;
use crate::schema::TickFn;
use crate::stamps::{SingleStamp, WRITTEN};
use core::marker::PhantomData;

pub(super) struct AnyResource {
    /// The one value, which is absent only while its world is being built.
    pub value: Deque,
    /// For a resource whose changes are tracked, the tick at which it was last borrowed mutably.
    pub lent: u64,
    /// A mutable borrow counts as a write.
    pub stamp: SingleStamp,
}

#[repr(transparent)]
#[doc(hidden)]
pub struct Resource<T>(AnyResource, PhantomData<T>);

// SAFETY: it owns its value, and through `&self` gives only `&T`.
unsafe impl<T: Send> Send for Resource<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Resource<T> {}

impl AnyResource {
    #[inline]
    pub fn address(&self) -> *mut u8 {
        assert!(self.value.len() != 0, "a world has all its resources");
        self.value.at(0)
    }
}

impl<T> Resource<T> {
    pub(super) const NEW: Self = Self(
        AnyResource { value: Deque::new(ValueType::of::<T>()), lent: 1, stamp: SingleStamp::NEW },
        PhantomData,
    );

    #[inline]
    pub(super) fn get(&self) -> &T {
        // SAFETY: the deque was made for `T`, and has a value there.
        unsafe { &*(self.0.address() as *const T) }
    }

    /// Borrows the value at the tick `now`. If its changes are tracked, `tick` leads to its record of
    /// the last, which a write only clears. So that write happened during the last borrow.
    #[inline]
    pub(super) fn get_mut(&mut self, now: u64, tick: Option<TickFn<T>>) -> &mut T {
        // SAFETY: as in `get`.
        let value = unsafe { &mut *(self.0.address() as *mut T) };
        self.0.stamp.touch();
        if let Some(tick) = tick {
            let (tick, lent) = (tick(value), core::mem::replace(&mut self.0.lent, now));
            *tick = Some(tick.map_or(lent, |tick| tick.min(lent)));
        }
        value
    }

    #[inline]
    pub(super) fn lent(&self) -> u64 {
        self.0.lent
    }

    pub(super) fn set(&mut self, value: T) {
        self.0.stamp.set(WRITTEN);
        self.0.value.truncate(0);
        // SAFETY: the deque was made for `T`, and has room at that address.
        unsafe {
            (self.0.value.spare() as *mut T).write(value);
            self.0.value.adopt(1);
        }
    }
}
