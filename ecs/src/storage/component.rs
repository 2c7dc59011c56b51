use super::Tracking;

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
    const SPARSE: bool;
    #[doc(hidden)]
    type Tracking: Tracking;
    /// The type that implements `Lifecycle` for this one.
    #[doc(hidden)]
    type Lifecycle;
}

/// A component that is not `#[component(immutable)]`. The derive implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be borrowed mutably",
    label = "not a mutable component",
    note = "to change a `#[component(immutable)]` component, `insert` a new value"
)]
pub trait Mutable: Component {}

/// A `#[component(track)]` component. The derive implements it.
#[diagnostic::on_unimplemented(
    message = "changes to `{Self}` are not tracked",
    label = "needs a tracked component",
    note = "add `#[component(track)]` to `{Self}`"
)]
pub trait Tracked: Component {}

/// A `#[component(sparse)]` component. The derive implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not stored sparsely, so its column has no order of its own",
    label = "needs a sparse component",
    note = "add `#[component(sparse)]` to `{Self}`, or sort a query with `sorted_by_key`"
)]
pub trait Sparse: Component {}

/// A component with neither hooks nor requirements, which is what [`Edit`](crate::Edit) needs. The
/// derive implements it.
#[diagnostic::on_unimplemented(
    message = "`Edit` cannot run the hooks or insert the requirements of `{Self}`",
    label = "needs a component without `hooks` or `require`",
    note = "insert and remove `{Self}` through `Commands`"
)]
pub trait Editable: Component {}
