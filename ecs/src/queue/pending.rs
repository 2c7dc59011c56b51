use super::Origin;
use crate::bits::heap_bytes;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// The values of one component that wait to be inserted, first in and first out for each origin.
pub struct Pending<T>(Option<Box<Level<T>>>);

/// The values that were queued at one depth.
struct Level<T> {
    /// For the commands of systems, and for those of hooks.
    lines: [Line<T>; 2],
    /// The value of a builder on the world. There is one of those at a time, so it needs no line.
    staged: Option<T>,
    deeper: Pending<T>,
}

/// A `VecDeque` would serve, but takes far longer to compile for each component.
struct Line<T> {
    values: Vec<Option<T>>,
    /// The values before this one have been taken.
    next: usize,
}

impl<T> Pending<T> {
    pub const EMPTY: Self = Self(None);
    const LEVEL: Level<T> = Level {
        lines: [const { Line { values: Vec::new(), next: 0 } }; 2],
        staged: None,
        deeper: Self::EMPTY,
    };

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn level(&mut self) -> &mut Level<T> {
        match self {
            Self(Some(level)) => level,
            Self(none) => Self::add_level(none),
        }
    }

    #[cold]
    fn add_level(none: &mut Option<Box<Level<T>>>) -> &mut Level<T> {
        none.insert(Box::new(Self::LEVEL))
    }

    #[inline]
    fn line(&mut self, origin: Origin) -> &mut Line<T> {
        // A `for` would take longer to compile for each component.
        let (mut level, mut depth) = (self.level(), origin.depth());
        while depth != 0 {
            (level, depth) = (level.deeper.level(), depth - 1);
        }
        &mut level.lines[origin.index()]
    }

    /// The place for the value of a builder on the world.
    #[inline(always)]
    pub fn staged(&mut self) -> &mut Option<T> {
        &mut self.level().staged
    }

    #[inline]
    pub fn push(&mut self, origin: Origin, value: T) {
        self.line(origin).values.push(Some(value));
    }

    /// Drops the value that was pushed last, and puts another in its place.
    pub fn replace_last(&mut self, origin: Origin, value: T) {
        let [.., last] = self.line(origin).values.as_mut_slice() else { nothing_waits() };
        *last = Some(value);
    }

    /// # Panics
    /// If no value is waiting.
    #[inline]
    pub fn pop(&mut self, origin: Origin) -> T {
        let line = self.line(origin);
        let Some(value) = line.values[line.next].take() else { nothing_waits() };
        line.next += 1;
        if line.next == line.values.len() {
            line.next = 0;
            line.values.clear();
        }
        value
    }

    pub fn heap_bytes(&self) -> usize {
        let Some(level) = &self.0 else { return 0 };
        let [a, b] = &level.lines;
        size_of_val(&**level)
            + level.deeper.heap_bytes()
            + heap_bytes(&a.values)
            + heap_bytes(&b.values)
    }
}

#[cold]
fn nothing_waits() -> ! {
    panic!("a command has no value waiting for it")
}
