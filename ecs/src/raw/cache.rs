//! A value that saves work, and can be written through a shared reference.

use alloc::boxed::Box;
use core::cell::UnsafeCell;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

/// Nobody ever waits for it. Whoever finds it in use works with an empty one.
///
/// It is on the heap because a world has no cell of its own.
#[derive(Default)]
pub struct Cache<T>(Box<(AtomicBool, UnsafeCell<T>)>);

// SAFETY: only the thread that has set the flag reaches the value, as in a mutex.
unsafe impl<T: Send> Sync for Cache<T> {}

impl<T: Default> Cache<T> {
    /// The value must be fit for use after a panic in `work`.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        struct Unlock<'a>(&'a AtomicBool);

        impl Drop for Unlock<'_> {
            fn drop(&mut self) {
                self.0.store(false, Release);
            }
        }

        let (in_use, value) = &*self.0;
        let (mut empty, _unlock);
        work(if in_use.swap(true, Acquire) {
            empty = T::default();
            &mut empty
        } else {
            _unlock = Unlock(in_use);
            // SAFETY: we have set the flag, and it stays set until `work` has ended.
            unsafe { &mut *value.get() }
        })
    }

    /// The bytes on the heap, with those that `owned` counts.
    pub fn heap_bytes(&self, owned: fn(&T) -> usize) -> usize {
        size_of_val(&*self.0) + self.with(|value| owned(value))
    }
}
