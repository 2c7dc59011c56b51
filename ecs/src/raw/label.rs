//! Telling text from a value of any other type, which no bound can do without ruling out some of those types.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use core::any::TypeId;
use core::marker::PhantomData;
use core::{mem, ptr};

/// The id of `T`, as if each of its lifetimes were `'static`.
pub fn erased_type_id<T>() -> TypeId {
    trait Identified {
        fn id(&self) -> TypeId
        where
            Self: 'static;
    }

    impl<T> Identified for PhantomData<T> {
        fn id(&self) -> TypeId
        where
            Self: 'static,
        {
            TypeId::of::<T>()
        }
    }

    let marker: &dyn Identified = &PhantomData::<T>;
    // SAFETY: only a lifetime changes. The marker holds no value of `T`, and `id` keeps nothing.
    unsafe { mem::transmute::<&dyn Identified, &(dyn Identified + 'static)>(marker) }.id()
}

/// The text that `value` is or refers to, if it is one of the standard kinds of string.
pub fn as_text<T>(value: &T) -> Option<&str> {
    macro_rules! first_of {
        ($($string:ty),*) => {$(
            if erased_type_id::<T>() == erased_type_id::<$string>() {
                // SAFETY: `T` is this type but for its lifetimes. Those outlast the borrow of `value`, and may be shortened to it.
                return Some(unsafe { &*ptr::from_ref(value).cast::<$string>() });
            }
        )*};
    }
    first_of!(&str, &&str, &mut str, String, &String, &&String, &Box<str>, &Cow<'_, str>);
    None
}
