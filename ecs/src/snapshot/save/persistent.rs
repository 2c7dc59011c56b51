//! The one walk that serves both saving and loading, so that an entry which lacks either trait, or
//! both, is one error.

use crate::snapshot::{AsComponent, AsEvent, AsResource, Visitor};
use crate::world::{ComponentOf, HasComponent, HasEvent, HasResource, Schema};
use core::marker::PhantomData;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A world with `#[world(serde)]`, which [`Loader::load`](crate::Loader::load) needs. Only `world!`
/// implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world that can be saved and loaded",
    note = "add `#[world(serde)]` to it, inside `world!`"
)]
pub trait Persistent: Schema {
    /// Visits each entry that is not transient, in the order of their numbers.
    #[doc(hidden)]
    fn walk<V: EntryVisitor<Self>>(visitor: &mut Storing<Self, V>);
}

/// The type of an entry that a save holds.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved and loaded",
    label = "needs `Serialize` and `Deserialize`",
    note = "derive both for `{Self}`, or mark the entry `#[transient]` to leave it out of snapshots"
)]
pub trait Storable: Serialize + DeserializeOwned + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> Storable for T {}

/// Does its job for any entry that a save holds.
#[doc(hidden)]
pub trait EntryVisitor<W> {
    fn component<T: Storable>(&mut self)
    where
        W: HasComponent<T>;

    fn resource<T: Storable>(&mut self)
    where
        W: HasResource<T>;

    fn event<T: Storable>(&mut self)
    where
        W: HasEvent<T>;
}

/// Makes a [`Visitor`] of an [`EntryVisitor`].
#[doc(hidden)]
pub struct Storing<W, V>(V, PhantomData<W>);

/// Shows `visitor` the world's entries, and gives it back.
pub fn walk<W: Persistent, V: EntryVisitor<W>>(visitor: V) -> V {
    let mut storing = Storing(visitor, PhantomData);
    W::walk(&mut storing);
    storing.0
}

impl<W: Schema, T: ComponentOf<W> + Storable, V: EntryVisitor<W>> Visitor<AsComponent, T>
    for Storing<W, V>
{
    fn visit(&mut self) {
        self.0.component::<T>();
    }
}

impl<W: HasResource<T>, T: Storable, V: EntryVisitor<W>> Visitor<AsResource, T> for Storing<W, V> {
    fn visit(&mut self) {
        self.0.resource::<T>();
    }
}

impl<W: HasEvent<T>, T: Storable, V: EntryVisitor<W>> Visitor<AsEvent, T> for Storing<W, V> {
    fn visit(&mut self) {
        self.0.event::<T>();
    }
}
