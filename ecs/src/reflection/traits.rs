//! Finding out, where a macro names a concrete type, which of the traits it has that a tool can use.

use super::merge::{Divisible, Parts};
use super::value::{self, Fault, Value};
use core::fmt::{self, Debug};
use core::marker::PhantomData;
use serde::{Deserialize, Serialize};

/// For each trait that `T` has, its function.
#[doc(hidden)]
pub struct Traits<T> {
    /// It is told how many items to keep.
    pub write: Option<fn(&T, usize) -> Result<Value, Fault>>,
    pub read: Option<fn(Value) -> Result<T, Fault>>,
    pub print: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result>,
    pub equal: Option<fn(&T, &T) -> bool>,
    pub clone: Option<fn(&T) -> T>,
    pub default: Option<fn() -> T>,
    pub parts: Option<Parts<T>>,
}

/// An inherent constant of this is chosen where its bounds hold for `T`, and that of [`Unasked`] where they do not.
#[doc(hidden)]
pub struct Ask<T>(PhantomData<T>);

#[doc(hidden)]
pub trait Unasked<T> {
    const __ECS_WRITE: Option<fn(&T, usize) -> Result<Value, Fault>> = None;
    const __ECS_READ: Option<fn(Value) -> Result<T, Fault>> = None;
    const __ECS_PRINT: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = None;
    const __ECS_EQUAL: Option<fn(&T, &T) -> bool> = None;
    const __ECS_CLONE: Option<fn(&T) -> T> = None;
    const __ECS_DEFAULT: Option<fn() -> T> = None;
    const __ECS_PARTS: Option<Parts<T>> = None;
}

impl<T> Unasked<T> for Ask<T> {}

impl<T: Serialize> Ask<T> {
    pub const __ECS_WRITE: Option<fn(&T, usize) -> Result<Value, Fault>> = Some(value::write);
}

// With `DeserializeOwned` this would be chosen for `&'static str` too, and then fail to compile, as the choice ignores lifetimes.
impl<T: Deserialize<'static>> Ask<T> {
    pub const __ECS_READ: Option<fn(Value) -> Result<T, Fault>> = Some(value::read);
}

impl<T: Debug> Ask<T> {
    pub const __ECS_PRINT: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = Some(T::fmt);
}

impl<T: PartialEq> Ask<T> {
    pub const __ECS_EQUAL: Option<fn(&T, &T) -> bool> = Some(T::eq);
}

impl<T: Clone> Ask<T> {
    pub const __ECS_CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

impl<T: Default> Ask<T> {
    pub const __ECS_DEFAULT: Option<fn() -> T> = Some(T::default);
}

impl<T: Divisible> Ask<T> {
    pub const __ECS_PARTS: Option<Parts<T>> = Some(Parts::OF);
}

/// The [`Traits`] of an entry's type, or those that matter of a field's. [`Unasked`] must be in scope.
#[doc(hidden)]
#[macro_export]
macro_rules! __traits {
    (entry $T:ty) => {
        $crate::__private::Traits {
            read: $crate::__private::Ask::<$T>::__ECS_READ,
            clone: $crate::__private::Ask::<$T>::__ECS_CLONE,
            default: $crate::__private::Ask::<$T>::__ECS_DEFAULT,
            ..$crate::__private::traits!(field $T)
        }
    };
    (field $T:ty) => {
        $crate::__private::Traits::<$T> {
            write: $crate::__private::Ask::<$T>::__ECS_WRITE,
            print: $crate::__private::Ask::<$T>::__ECS_PRINT,
            equal: $crate::__private::Ask::<$T>::__ECS_EQUAL,
            parts: $crate::__private::Ask::<$T>::__ECS_PARTS,
            read: ::core::option::Option::None,
            clone: ::core::option::Option::None,
            default: ::core::option::Option::None,
        }
    };
}
