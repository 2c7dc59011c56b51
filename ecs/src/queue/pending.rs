use super::{ORIGINS, Origin};
use crate::bits::heap_bytes;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// The values of one component that wait to be inserted, first in and first out for each origin.
pub struct Pending<T>(Option<Box<[Line<T>; ORIGINS]>>);

/// A `VecDeque` would serve, but takes far longer to compile for each component.
struct Line<T> {
    values: Vec<Option<T>>,
    /// The values before this one have been taken.
    next: usize,
}

impl<T> Pending<T> {
    pub const EMPTY: Self = Self(None);
    const LINES: [Line<T>; ORIGINS] = [const { Line { values: Vec::new(), next: 0 } }; ORIGINS];

    #[inline]
    pub fn push(&mut self, origin: Origin, value: T) {
        let lines = match &mut self.0 {
            Some(lines) => lines,
            None => self.0.insert(Box::new(Self::LINES)),
        };
        lines[origin as usize].values.push(Some(value));
    }

    /// Drops the value that was pushed last, and puts another in its place.
    pub fn replace_last(&mut self, origin: Origin, value: T) {
        let Some(lines) = &mut self.0 else { nothing_waits() };
        let [.., last] = lines[origin as usize].values.as_mut_slice() else { nothing_waits() };
        *last = Some(value);
    }

    /// # Panics
    /// If no value is waiting.
    #[inline]
    pub fn pop(&mut self, origin: Origin) -> T {
        let Some(lines) = &mut self.0 else { nothing_waits() };
        let line = &mut lines[origin as usize];
        let Some(value) = line.values[line.next].take() else { nothing_waits() };
        line.next += 1;
        if line.next == line.values.len() {
            line.next = 0;
            line.values.clear();
        }
        value
    }

    pub fn heap_bytes(&self) -> usize {
        let Some(lines) = &self.0 else { return 0 };
        let [a, b, c] = &**lines;
        size_of_val(&**lines)
            + heap_bytes(&a.values)
            + heap_bytes(&b.values)
            + heap_bytes(&c.values)
    }
}

#[cold]
fn nothing_waits() -> ! {
    panic!("a command has no value waiting for it")
}
