use super::{
    ByKey, IdCheck, Indexing, NoIndex, Packed, Paged, Storage, Track, Tracking, Untracked,
};
use crate::entity::Entity;

/// A type that entities can hold. Derive it, and list the type in [`world!`](crate::world).
///
/// | `#[component(..)]` | Effect |
/// |---|---|
/// | none | Dense storage, the fastest to iterate. A type without data costs only its mask. |
/// | `sparse` | Packed storage for rare or large values. It can be sorted. |
/// | `track` | Enables [`Added`](crate::Added), [`Changed`](crate::Changed) and [`Removed`](crate::Removed). |
/// | `hooks`, `hooks(always)`, `hooks(first_hand)` | The world calls the type's [`Hooks`](crate::Hooks). |
/// | `require(A, B)` | Inserting it also inserts `A::default()` and `B::default()` where absent, and what those require. |
/// | `require(A = A(10))` | The same with a value, which is evaluated each time. Of two for one type, the more direct requirement wins. |
/// | `immutable` | No `&mut` access: a value changes only by being replaced, so hooks see every change. |
/// | `index`, `index = field` | Entities can be [found](crate::IndexRef) by the value, or by that field. It implies `immutable`. |
/// | `crate = path` | Where to find this crate, if it is not `::ecs`. |
///
/// The derive also [finds the ids](crate::MapEntities) in the type's fields, so that a copy of an
/// entity refers to the right ones.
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
    note = "add `#[derive(Component)]` to the type, if your crate defines it",
    note = "wrap a type of another crate in your own: `#[derive(Component)] struct Wrapper({Self});`"
)]
pub trait Component: Sized + 'static {
    #[doc(hidden)]
    type ColumnStorage: Storage;
    #[doc(hidden)]
    type Tracking: Tracking;
    #[doc(hidden)]
    type ColumnIndex: Indexing<Self>;
    /// The type that implements `Lifecycle` for this one.
    #[doc(hidden)]
    type Lifecycle;
    /// An [`Options`].
    #[doc(hidden)]
    type Options: Chosen;

    /// Replaces the ids in the value, and returns whether the type can hold any. Its name keeps it
    /// apart from the method of `MapEntities`.
    #[doc(hidden)]
    #[inline]
    fn __map_entities<C: IdCheck>(&mut self, _map: &mut dyn FnMut(Entity) -> Entity, _: C) -> bool {
        false
    }
}

/// The rest of what a component's declaration says, as a type.
#[doc(hidden)]
pub enum Options<const MUTABLE: bool, const HOOKS: bool, const INERT: bool> {}

/// The same as a value, for code that does not have the component's type.
#[doc(hidden)]
pub trait Chosen {
    const MUTABLE: bool;
}

impl<const MUTABLE: bool, const H: bool, const I: bool> Chosen for Options<MUTABLE, H, I> {
    const MUTABLE: bool = MUTABLE;
}

/// Declares bounds that follow from a component's declaration: `$name` holds if the associated type
/// `$part` is `$good`. Each way to fail has its own trait, which carries the message:
///
/// - `$name`, for a type that is no component;
/// - `$check`, for a type parameter, whose `$part` is not known;
/// - `$error`, which nothing implements, for a component whose `$part` is `$bad`.
macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident: $part:ident is [$($flag:ident)*] $good:ty, not $bad:ty;
        $check:ident { $($unknown:tt)* } $error:ident { $($message:tt)* })*) => {$(
        $(#[$doc])*
        #[diagnostic::on_unimplemented(
            message = "`{Self}` is not a component",
            label = "not a component",
            note = "add `#[derive(Component)]` to the type, if your crate defines it",
            note = "wrap a type of another crate in your own: `#[derive(Component)] struct Wrapper({Self});`"
        )]
        #[cfg_attr(doc, ecs_macros::shown_as(pub trait $name: Component))]
        pub trait $name: Component<$part: $check<Self>> {}

        #[doc(hidden)]
        impl<T: Component<$part: $check<T>>> $name for T {}

        #[diagnostic::on_unimplemented($($unknown)*)]
        pub trait $check<T> {}

        #[diagnostic::do_not_recommend]
        impl<T, $(const $flag: bool),*> $check<T> for $good {}

        // Were both bounds on one type, the compiler could print the outer one's message.
        impl<T, $(const $flag: bool),*> $check<T> for $bad where (): $error<T> {}

        #[diagnostic::on_unimplemented($($message)*)]
        pub trait $error<T> {}
    )*};
}

kinds! {
    /// A component that is not `#[component(immutable)]`, and has no index.
    Mutable: Options is [H I] Options<true, H, I>, not Options<false, H, I>;
    KnownMutable {
        message = "`{T}` is generic, so it may be immutable",
        label = "needs a mutable component",
        note = "add the bound `{T}: ecs::bounds::Mutable`"
    }
    IsMutable {
        message = "`{T}` cannot be borrowed mutably",
        label = "not a mutable component",
        note = "insert a new value to change a component that is `#[component(immutable)]` or has an `index`",
        note = "a `Tree` changes through `tree_mut`, a `Group` through `groups_mut`, and a `Relation` through `relation_mut`"
    }

    /// A `#[component(track)]` component.
    Tracked: Tracking is [] Track, not Untracked;
    KnownTracked {
        message = "`{T}` is generic, so its changes may not be tracked",
        label = "needs a tracked component",
        note = "add the bound `{T}: ecs::bounds::Tracked`"
    }
    IsTracked {
        message = "changes to `{T}` are not tracked",
        label = "needs a tracked component",
        note = "add `#[component(track)]` to the type, if your crate defines it",
        note = "for a `Group`, or a type of another crate, send an event where you change it, and read that"
    }

    /// A `#[component(sparse)]` component.
    Sparse: ColumnStorage is [] Packed, not Paged;
    KnownSparse {
        message = "`{T}` is generic, so it may not be stored sparsely",
        label = "needs a sparse component",
        note = "add the bound `{T}: ecs::bounds::Sparse`"
    }
    IsSparse {
        message = "`{T}` is not stored sparsely, so its column has no order of its own",
        label = "needs a sparse component",
        note = "add `#[component(sparse)]` to the type, if your crate defines it, or sort a query with `sorted_by_key`"
    }

    /// A `#[component(index)]` component.
    Indexed: ColumnIndex is [] ByKey<T>, not NoIndex;
    KnownIndexed {
        message = "`{T}` is generic, so it may have no index",
        label = "needs an indexed component",
        note = "add the bound `{T}: ecs::bounds::Indexed`"
    }
    IsIndexed {
        message = "`{T}` has no index",
        label = "needs an indexed component",
        note = "add `#[component(index)]` or `#[component(index = field)]` to the type, if your crate defines it"
    }

    /// A `#[component(hooks)]` component.
    Hooked: Options is [M I] Options<M, true, I>, not Options<M, false, I>;
    KnownHooked {
        message = "`{T}` is generic, so it may not be declared with `hooks`",
        label = "needs a component with `hooks`",
        note = "add the bound `{T}: ecs::bounds::Hooked`"
    }
    IsHooked {
        message = "the hooks of `{T}` would never run",
        label = "not declared with `hooks`",
        note = "add `#[component(hooks)]` to `{T}`"
    }

    /// A component with neither hooks nor requirements, which is what [`Edit`](crate::Edit) needs.
    Editable: Options is [M H] Options<M, H, true>, not Options<M, H, false>;
    KnownEditable {
        message = "`{T}` is generic, so it may have hooks or requirements, which `Edit` cannot run",
        label = "needs a component without `hooks` or `require`",
        note = "add the bound `{T}: ecs::bounds::Editable`"
    }
    IsEditable {
        message = "`Edit` cannot run the hooks or insert the requirements of `{T}`",
        label = "needs a component without `hooks` or `require`",
        note = "insert and remove `{T}` through `Commands`"
    }
}

/// The options of the link components of trees, groups and relations, which only their own hooks may write.
pub type LinkOptions = Options<false, true, false>;
