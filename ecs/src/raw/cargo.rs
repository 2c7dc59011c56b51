//! What a command may hold that is not known to be `Send`.

use super::batch::One;
use super::buffer::Buffer;
use super::list::List;
use super::schema::{HasComponent, Schema};
use super::sealed::Sealed;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A value that is `Send` if the components of the world `W` all are.
pub trait Cargo<W: Schema>: Sealed + Sized + 'static {}

/// A part of a bundle that is no component of its entity, such as a link or a child. `K` says what it is.
pub struct Extra<K, C>(pub(crate) K, pub(crate) C);

/// Lists of components, and of no other entries.
pub struct ComponentLists<W>(Vec<List<W>>);

impl<W: Schema> ComponentLists<W> {
    /// # Panics
    /// If a list is of a resource or an event.
    pub fn new(lists: Vec<List<W>>) -> Self {
        assert!(lists.iter().all(|list| list.entry() < W::COMPONENTS));
        Self(lists)
    }

    pub fn into_lists(self) -> Vec<List<W>> {
        self.0
    }
}

impl<T> Sealed for One<T> {}
impl<C: Sealed> Sealed for Option<C> {}
impl<C: Sealed> Sealed for Vec<C> {}
impl<K, C> Sealed for Extra<K, C> {}
impl<W: Schema, A> Sealed for Box<Buffer<W, A>> {}
impl<W> Sealed for ComponentLists<W> {}

impl<W: Schema> Cargo<W> for () {}
impl<W: HasComponent<T>, T: 'static> Cargo<W> for One<T> {}
impl<W: Schema, A: Cargo<W>, B: Cargo<W>> Cargo<W> for (A, B) {}
impl<W: Schema, C: Cargo<W>> Cargo<W> for Option<C> {}
impl<W: Schema, C: Cargo<W>> Cargo<W> for Vec<C> {}
impl<W: Schema, K: Send + 'static, C: Cargo<W>> Cargo<W> for Extra<K, C> {}
impl<W: Schema, A: 'static> Cargo<W> for Box<Buffer<W, A>> {}
impl<W: Schema> Cargo<W> for ComponentLists<W> {}
