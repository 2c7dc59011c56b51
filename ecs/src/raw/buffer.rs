//! Commands of any types, one after another in a list of bytes.

use super::cargo::Cargo;
use super::fields::HasFields;
use super::schema::Schema;
use super::state::WorldState;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// Any error.
pub type BoxError = Box<dyn core::error::Error + Send + Sync>;

/// What has come of a command.
pub enum Applied {
    Done,
    Refused(BoxError),
    /// It has put another world in the place of the one for which the commands behind it were meant.
    ReplacedWorld,
}

/// Moves a command out of the bytes at an address. It then applies it, or without a world drops it.
type Consume<W, A> = unsafe fn(*const u8, Option<(&mut WorldState<W>, A)>) -> Applied;

/// What comes before the bytes of each command.
struct Header<W: Schema, A> {
    /// `None` if the command has been cancelled.
    consume: Option<Consume<W, A>>,
    size: u32,
    tag: u32,
}

/// Commands for the world `W`, first in and first out. Each is a closure with the components that it
/// is to insert, and is given an `A` when it is applied. Nothing is boxed, and nothing is aligned.
///
/// A buffer is a value of its own, which is in no world while it is applied.
pub struct Buffer<W: Schema, A = ()> {
    /// From `next` on, these are headers, each followed by the command that its function is for.
    bytes: Vec<MaybeUninit<u8>>,
    next: usize,
    commands: PhantomData<(*mut (), Consume<W, A>)>,
}

// SAFETY: its closures are `Send`, and so are its components if `W::Entries` is.
unsafe impl<W: Schema + HasFields<Entries: Send>, A> Send for Buffer<W, A> {}
// SAFETY: no method reaches a command through `&self`.
unsafe impl<W: Schema, A> Sync for Buffer<W, A> {}

/// # Safety
/// `at` points to the bytes of a `(P, F)`, which are not used again.
unsafe fn consume<W: Schema, A, P, F>(
    at: *const u8,
    world: Option<(&mut WorldState<W>, A)>,
) -> Applied
where
    F: FnOnce(&mut WorldState<W>, A, P) -> Applied,
{
    // SAFETY: the caller promises it.
    let command = unsafe { (at as *const (P, F)).read_unaligned() };
    match world {
        Some((state, argument)) => (command.1)(state, argument, command.0),
        None => Applied::Done,
    }
}

impl<W: Schema, A> Buffer<W, A> {
    pub const EMPTY: Self = Self { bytes: Vec::new(), next: 0, commands: PhantomData };
    const HEADER: usize = size_of::<Header<W, A>>();

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.next == self.bytes.len()
    }

    /// Adds a command that calls `apply` with `parts`. The `tag` is the caller's own, to know it by.
    #[inline]
    pub fn push<P: Cargo<W>, F>(&mut self, tag: u32, parts: P, apply: F)
    where
        F: FnOnce(&mut WorldState<W>, A, P) -> Applied + Send + 'static,
    {
        // SAFETY: cargo is `Send` if this buffer is. The room is for the pair that `consume` reads.
        unsafe {
            (self.extend(consume::<W, A, P, F>, size_of::<(P, F)>(), tag) as *mut (P, F))
                .write_unaligned((parts, apply))
        }
    }

    /// Moves all the commands of another buffer to the end of this one.
    pub fn append(&mut self, other: &mut Self) {
        if self.is_empty() {
            return core::mem::swap(self, other);
        }
        // A command may lie at any address, and the other buffer gives up those whose bytes are copied.
        self.bytes.extend_from_slice(&other.bytes[other.next..]);
        other.next = other.bytes.len();
    }

    /// Adds a header and room for a command of `size` bytes, and returns the address of that room.
    ///
    /// # Safety
    /// Before anything else, the caller writes there the command that `consume` is for.
    #[inline]
    unsafe fn extend(&mut self, consume: Consume<W, A>, size: usize, tag: u32) -> *mut u8 {
        let header = Header {
            consume: Some(consume),
            size: u32::try_from(size).expect("a command is under 4 GiB"),
            tag,
        };
        if self.is_empty() {
            self.next = 0;
            self.bytes.clear();
        }
        let start = self.bytes.len();
        self.bytes.reserve(Self::HEADER + size);
        // SAFETY: the room has been reserved, and the bytes may be uninitialised.
        unsafe {
            self.bytes.set_len(start + Self::HEADER + size);
            let at = self.bytes.as_mut_ptr().add(start);
            at.cast::<Header<W, A>>().write_unaligned(header);
            at.add(Self::HEADER).cast()
        }
    }

    /// Each header that is left, with its offset.
    #[inline]
    fn headers(&self) -> impl Iterator<Item = (usize, Header<W, A>)> {
        let mut next = self.next;
        core::iter::from_fn(move || {
            let offset = next;
            // SAFETY: a header starts at `self.next`, and after each command but the last.
            let header = (offset < self.bytes.len()).then(|| unsafe {
                self.bytes.as_ptr().add(offset).cast::<Header<W, A>>().read_unaligned()
            })?;
            next += Self::HEADER + header.size as usize;
            Some((offset, header))
        })
    }

    /// The tags of the commands, in order.
    pub fn tags(&self) -> impl Iterator<Item = u32> {
        self.headers().filter_map(|(_, header)| header.consume.map(|_| header.tag))
    }

    /// Drops the first command whose tag is `unwanted`. Returns whether there was one.
    pub fn cancel(&mut self, unwanted: &dyn Fn(u32) -> bool) -> bool {
        let found =
            self.headers().find(|(_, header)| header.consume.is_some() && unwanted(header.tag));
        let Some((offset, header @ Header { consume: Some(consume), .. })) = found else {
            return false;
        };
        // SAFETY: the header is there, and no longer names the command by the time that is dropped.
        unsafe {
            let at = self.bytes.as_mut_ptr().add(offset);
            at.cast::<Header<W, A>>().write_unaligned(Header { consume: None, ..header });
            consume(at.add(Self::HEADER).cast(), None);
        }
        true
    }

    /// Takes out the first command, and applies it, or without a world drops it.
    #[inline]
    pub fn consume_first(&mut self, world: Option<(&mut WorldState<W>, A)>) -> Option<Applied> {
        let (offset, header) = self.headers().next()?;
        self.next = offset + Self::HEADER + header.size as usize;
        let at = self.bytes.as_ptr().wrapping_add(offset + Self::HEADER).cast();
        // SAFETY: the function is for the command there, which the buffer has just given up. Nothing can
        // write over it meanwhile, as the buffer is borrowed.
        Some(header.consume.map_or(Applied::Done, |consume| unsafe { consume(at, world) }))
    }

    pub fn heap_bytes(&self) -> usize {
        self.bytes.capacity()
    }
}

impl<W: Schema, A> Drop for Buffer<W, A> {
    fn drop(&mut self) {
        /// Goes on with the other commands if a destructor panics.
        struct Rest<'a, W: Schema, A>(&'a mut Buffer<W, A>);

        impl<W: Schema, A> Drop for Rest<'_, W, A> {
            fn drop(&mut self) {
                while self.0.consume_first(None).is_some() {}
            }
        }

        let rest = Rest(self);
        while rest.0.consume_first(None).is_some() {}
    }
}
