//! Reaching one entry of a world's list by its number, with serde's traits.
//!
//! A [`Visitor`](crate::world::Visitor) cannot serve here: a bound would have to name it for every
//! serialiser that there is. So these visitors have generic methods, and the list is known to suit
//! them all.

use crate::raw::{ComponentOf, HasComponent, HasEvent, HasResource, Schema};
use crate::schema::Component;
use crate::world::{AsComponent, AsEvent, AsResource, Entry, HasLinks, Transient};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A world with `#[world(serde)]`, which [`Loader::load`](crate::Loader::load) needs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world that can be saved and loaded",
    note = "add `#[world(serde)]` to it, inside `world!`"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Persistent: Schema))]
pub trait Persistent: HasLinks<EntryList: Stored<Self>> {}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
impl<W: Serialize + HasLinks<EntryList: Stored<W>>> Persistent for W {}

/// What `#[world(serde)]` says of the entry numbered `N`, as the traits in `derived` do for the rest.
#[doc(hidden)]
pub trait Saved<W, const N: usize>: Storable {}

/// All that saving and loading need of an entry's type.
pub trait Serde: Serialize + DeserializeOwned + 'static {}

impl<T: Serialize + DeserializeOwned + 'static> Serde for T {}

/// A type that is [`Serde`]. It has methods in place of supertraits, because the compiler would
/// give an error of its own for each supertrait that an entry lacks.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved and loaded",
    label = "needs `Serialize` and `Deserialize`",
    note = "derive both if your crate defines the type, or mark the entry `#[transient]` to leave it out of snapshots"
)]
pub trait Storable: Sized {
    fn as_component<W: HasComponent<Self>, V: StoredVisitor<W>>(visitor: V) -> V::Output
    where
        Self: Component;
    fn as_resource<W: HasResource<Self>, V: StoredVisitor<W>>(visitor: V) -> V::Output;
    fn as_event<W: HasEvent<Self>, V: StoredVisitor<W>>(visitor: V) -> V::Output;
}

#[diagnostic::do_not_recommend]
impl<T: Serde> Storable for T {
    fn as_component<W: HasComponent<T>, V: StoredVisitor<W>>(visitor: V) -> V::Output
    where
        T: Component,
    {
        visitor.component::<T>()
    }

    fn as_resource<W: HasResource<T>, V: StoredVisitor<W>>(visitor: V) -> V::Output {
        visitor.resource::<T>()
    }

    fn as_event<W: HasEvent<T>, V: StoredVisitor<W>>(visitor: V) -> V::Output {
        visitor.event::<T>()
    }
}

/// Does its job for one entry that a save holds, of any type. It leaves out the methods for the kinds
/// of entry that it is never shown.
pub trait StoredVisitor<W>: Sized {
    type Output;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>;

    fn resource<T: Serde>(self) -> Self::Output
    where
        W: HasResource<T>,
    {
        unreachable!("this visitor is not for resources")
    }

    fn event<T: Serde>(self) -> Self::Output
    where
        W: HasEvent<T>,
    {
        unreachable!("this visitor is not for events")
    }
}

/// A list of entries of `W`, each of which is either transient or can be saved and loaded.
pub trait Stored<W> {
    const LEN: usize;

    /// Shows the visitor the entry that has `index` others before it in this list.
    ///
    /// # Panics
    /// If there is none, or it is transient.
    fn visit<V: StoredVisitor<W>>(index: usize, visitor: V) -> V::Output;
}

impl<W> Stored<W> for () {
    const LEN: usize = 0;

    fn visit<V: StoredVisitor<W>>(_: usize, _: V) -> V::Output {
        unreachable!("the world has no entries")
    }
}

impl<W, E> Stored<W> for Transient<E> {
    const LEN: usize = 1;

    fn visit<V: StoredVisitor<W>>(_: usize, _: V) -> V::Output {
        unreachable!("no save holds a transient entry")
    }
}

impl<W: Schema, T, const N: usize> Stored<W> for Entry<AsComponent, T, N>
where
    T: ComponentOf<W> + Saved<W, N>,
{
    const LEN: usize = 1;

    fn visit<V: StoredVisitor<W>>(_: usize, visitor: V) -> V::Output {
        T::as_component(visitor)
    }
}

impl<W: HasResource<T>, T: Saved<W, N>, const N: usize> Stored<W> for Entry<AsResource, T, N> {
    const LEN: usize = 1;

    fn visit<V: StoredVisitor<W>>(_: usize, visitor: V) -> V::Output {
        T::as_resource(visitor)
    }
}

impl<W: HasEvent<T>, T: Saved<W, N>, const N: usize> Stored<W> for Entry<AsEvent, T, N> {
    const LEN: usize = 1;

    fn visit<V: StoredVisitor<W>>(_: usize, visitor: V) -> V::Output {
        T::as_event(visitor)
    }
}

impl<W, A: Stored<W>, B: Stored<W>> Stored<W> for (A, B) {
    const LEN: usize = A::LEN + B::LEN;

    #[inline]
    fn visit<V: StoredVisitor<W>>(index: usize, visitor: V) -> V::Output {
        if index < A::LEN { A::visit(index, visitor) } else { B::visit(index - A::LEN, visitor) }
    }
}
