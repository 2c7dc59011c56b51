use super::{Packed, Storage, Track, Tracking};

/// A type that entities can hold. Derive it, and list the type in [`world!`](crate::world).
///
/// | `#[component(..)]` | Effect |
/// |---|---|
/// | none | Dense storage, the fastest to iterate. A type without data costs only its mask. |
/// | `sparse` | Packed storage for rare or large values. It can be sorted. |
/// | `track` | Enables [`Added`](crate::Added), [`Changed`](crate::Changed) and [`Removed`](crate::Removed). |
/// | `hooks` | The world calls the type's [`Hooks`](crate::Hooks). |
/// | `require(A, B)` | Inserting it also inserts `A::default()` and `B::default()` where absent, and what those require. |
/// | `immutable` | No `&mut` access: a value changes only by being replaced, so hooks see every change. |
/// | `crate = path` | Where to find this crate, if it is not `::ecs`. |
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Default)]
/// struct Mass(f32);
///
/// #[derive(Component)]
/// #[component(sparse, require(Mass))]
/// struct Body;
///
/// world! { struct Game { components { Mass, Body } } }
///
/// let mut world = Game::new();
/// let body = world.spawn(Body);
/// assert!(world.has::<Mass>(body));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "not a component",
    note = "add `#[derive(Component)]` to `{Self}`"
)]
pub trait Component: Sized + 'static {
    #[doc(hidden)]
    type Storage: Storage;
    #[doc(hidden)]
    type Tracking: Tracking;
    /// The type that implements `Lifecycle` for this one.
    #[doc(hidden)]
    type Lifecycle;
    /// An [`Options`].
    #[doc(hidden)]
    type Options;
}

/// The rest of what a component's declaration says, as a type.
#[doc(hidden)]
pub enum Options<const MUTABLE: bool, const HOOKS: bool, const INERT: bool> {}

/// Declares bounds that follow from a component's declaration: `$name` holds if the associated type
/// `$part` is `$value`. The test is a second trait, `$check`, which carries the message. So a type
/// that is no component at all is told only that.
macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident: $part:ident is [$($flag:ident)*] $value:ty,
        $check:ident { $($message:tt)* })*) => {$(
        $(#[$doc])*
        #[diagnostic::on_unimplemented(
            message = "`{Self}` is not a component",
            label = "not a component",
            note = "add `#[derive(Component)]` to `{Self}`"
        )]
        pub trait $name: Component<$part: $check<Self>> {}

        impl<T: Component<$part: $check<T>>> $name for T {}

        #[diagnostic::on_unimplemented($($message)*)]
        pub trait $check<T> {}

        #[diagnostic::do_not_recommend]
        impl<T, $(const $flag: bool),*> $check<T> for $value {}
    )*};
}

kinds! {
    /// A component that is not `#[component(immutable)]`.
    Mutable: Options is [H I] Options<true, H, I>, IsMutable {
        message = "`{T}` cannot be borrowed mutably",
        label = "not a mutable component",
        note = "insert a new value to change a component that is `#[component(immutable)]`"
    }

    /// A `#[component(track)]` component.
    Tracked: Tracking is [] Track, IsTracked {
        message = "changes to `{T}` are not tracked",
        label = "needs a tracked component",
        note = "add `#[component(track)]` to `{T}`"
    }

    /// A `#[component(sparse)]` component.
    Sparse: Storage is [] Packed, IsSparse {
        message = "`{T}` is not stored sparsely, so its column has no order of its own",
        label = "needs a sparse component",
        note = "add `#[component(sparse)]` to `{T}`, or sort a query with `sorted_by_key`"
    }

    /// A `#[component(hooks)]` component.
    Hooked: Options is [M I] Options<M, true, I>, IsHooked {
        message = "the hooks of `{T}` would never run",
        label = "not declared with `hooks`",
        note = "add `#[component(hooks)]` to `{T}`"
    }

    /// A component with neither hooks nor requirements, which is what [`Edit`](crate::Edit) needs.
    Editable: Options is [M H] Options<M, H, true>, IsEditable {
        message = "`Edit` cannot run the hooks or insert the requirements of `{T}`",
        label = "needs a component without `hooks` or `require`",
        note = "insert and remove `{T}` through `Commands`"
    }
}

/// The options of the link components of trees and groups, which only their own hooks may write.
pub type LinkOptions = Options<false, true, false>;
