use super::SystemParam;
use crate::access::errors::Coexist;
use crate::access::types::Report;
use crate::raw::{Bind, Part, Schema};

/// A world in which the parameter `P` can be borrowed: it declares all that `P` uses, and the parts
/// of `P` do not conflict.
///
/// A library does not name it, as it follows from the trait that [`library!`](crate::library) writes. Other code that is
/// generic over the world repeats this bound for each system and query that it uses.
/// For a system, `P` is its parameter, or the tuple of its parameters, with `'static` for each
/// lifetime.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Age(u32);
///
/// fn grow(mut ages: Query<&mut Age>) {
///     ages.for_each(|age| age.0 += 1);
/// }
///
/// fn install<W>(schedule: &mut Schedule<W>)
/// where
///     W: World + Allows<Query<'static, &'static mut Age>>,
/// {
///     schedule.add(grow);
/// }
/// # world! { struct Game { components { Age } } }
/// # install(&mut Schedule::<Game>::new("tick"));
/// ```
///
/// It is implemented wherever it holds, and is not to be implemented by hand.
pub trait Allows<P>: Schema {
    /// The parts of `P`, which generic code knows to suit this world only through this.
    #[doc(hidden)]
    type ParamParts: Bind<Self>;

    #[doc(hidden)]
    fn assemble_param<'w>(parts: <Self::ParamParts as Part>::Borrowed<'w>) -> P::Item<'w>
    where
        P: SystemParam;
}

#[doc(hidden)]
impl<W: Schema, P: SystemParam<Parts: Bind<W>>> Allows<P> for W
where
    Report<<P::Parts as Bind<W>>::Claims>: Coexist<W, P>,
{
    type ParamParts = P::Parts;

    #[inline(always)]
    fn assemble_param<'w>(parts: <P::Parts as Part>::Borrowed<'w>) -> P::Item<'w> {
        P::assemble(parts)
    }
}
