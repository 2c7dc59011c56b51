use super::SystemParam;

/// A function or closure with up to 16 parameters, each a [`SystemParam`].
///
/// `Marker` is inferred. It only tells the implementations for each number of parameters apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "not a system",
    note = "a system is a function or `FnMut` closure with up to 16 parameters, each a `SystemParam`",
    note = "a closure must spell out its parameters' types, and may not return what they borrow"
)]
pub trait System<Marker> {
    /// The system's parameter, or the tuple of them.
    type Param: SystemParam;
    /// What it returns.
    type Output;

    /// Calls the function.
    fn call(&mut self, param: <Self::Param as SystemParam>::Item<'_>) -> Self::Output;
}

macro_rules! function {
    ($($T:ident $t:ident)*) => {
        // The first bound lets the compiler infer the parameters, and the second is the one that
        // is called. It holds for every lifetime, so the function cannot keep what it borrows.
        impl<Func, Out, $($T: SystemParam),*> System<fn($($T),*) -> Out> for Func
        where
            Func: FnMut($($T),*) -> Out + for<'w> FnMut($($T::Item<'w>),*) -> Out,
        {
            type Param = ($($T),*);
            type Output = Out;

            #[inline]
            fn call(&mut self, ($($t),*): <Self::Param as SystemParam>::Item<'_>) -> Out {
                // This picks the second bound.
                #[allow(clippy::too_many_arguments)]
                fn call<Out, $($T),*>(f: &mut impl FnMut($($T),*) -> Out, $($t: $T),*) -> Out {
                    f($($t),*)
                }
                call::<Out, $($T::Item<'_>),*>(self, $($t),*)
            }
        }
    };
}

for_each_tuple!(function);
