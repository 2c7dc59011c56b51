//! Building a world from some of its resources, and the defaults of the rest.

use crate::access::entry::Placed;
use crate::access::errors::Distinct;
use crate::access::types::{Aliased, Any, Fine, Use, Uses, Writes};
use crate::raw::{HasResource, Schema, WorldState};

/// A tuple of resources of the world `W`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of resources",
    label = "expected a tuple",
    note = "write `(a, b)`, or `(a,)` for one resource",
    note = "a tuple holds up to 16 resources; the others take their defaults"
)]
#[doc(hidden)]
pub trait Resources<W: Schema> {
    type Uses: Uses;
    fn store(self, state: &mut WorldState<W>);
}

type Within<U> = <U as Uses>::Within;

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<W: Schema $(+ HasResource<$T>)*, $($T),*> Resources<W> for ($($T,)*)
        where
            Within<pairs!($((Use<Placed<<W as HasResource<$T>>::Number>, Writes, Any, $T>))*)>: Distinct<W, Self>,
        {
            type Uses = pairs!($((Use<Placed<<W as HasResource<$T>>::Number>, Writes, Any, $T>))*);

            fn store(self, _state: &mut WorldState<W>) {
                let ($($t,)*) = self;
                $(_state.store.set_resource::<$T>($t);)*
            }
        }
    };
}

for_each_tuple!(tuple);

/// A tuple of resources that either holds `T` or can leave it to its default.
#[doc(hidden)]
pub trait Covers<W, T> {}

impl<W: HasResource<T>, T, R: Resources<W>> Covers<W, T> for R where
    <R::Uses as Uses>::AgainstOne<Placed<W::Number>, Writes, Any, T>: GivenOrDefault<T>
{
}

/// A verdict on using `T` beside the given resources: they clash exactly if they hold it.
#[diagnostic::on_unimplemented(
    message = "the resource `{T}` has no default and is not given",
    label = "lacks `{T}`",
    note = "give it in `with_resources((.., value))`, or implement `Default` for it"
)]
pub trait GivenOrDefault<T> {}

#[diagnostic::do_not_recommend]
impl<T, U> GivenOrDefault<T> for Aliased<U> {}

#[diagnostic::do_not_recommend]
impl<T: Default> GivenOrDefault<T> for Fine {}

/// # Panics
/// If a resource is neither given nor `Default`, which the generated constructors rule out.
#[doc(hidden)]
pub fn new_world<W: Schema>(resources: impl Resources<W>) -> W {
    let mut state = WorldState::new();
    resources.store(&mut state);
    if let Err(name) = state.default_resources() {
        panic!("the resource `{name}` has no default and is not given");
    }
    W::from_state(state)
}
