use crate::access::errors::{LeavesIntact, LeavesWorld};
use crate::entity::Entity;
use crate::query::QueryFilter;
use crate::raw::{Cue, HasComponent, HasEvent, Occasion, Typed};
use crate::schema::Component;
use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

/// The first parameter of an observer that runs when the event `E` is [triggered](crate::World::trigger) on an entity
/// which passes the filter `F`. It dereferences to the event.
///
/// An observer is a function that is listed under `observers` in [`world!`](crate::world) or [`library!`](crate::library).
/// Its other parameters are those of a system. [Observers](crate::docs::observers) has more.
///
/// ```
/// use ecs::{On, prelude::*};
///
/// struct Ui;
/// struct Click;
/// #[derive(Component)] struct Button;
/// world! {
///     struct Game {
///         components { Button, Tree<Ui> }
///         resources { Vec<Entity> }
///         events { #[climbs(Ui)] Click }
///         observers { press }
///     }
/// }
///
/// fn press(click: On<Click, With<Button>>, mut pressed: ResMut<Vec<Entity>>) {
///     pressed.push(click.entity());
///     click.stop();
/// }
///
/// let mut world = Game::new();
/// let button = world.spawn(Button);
/// let label = world.spawn(Tree::<Ui>::child_of(button));
/// world.trigger(label, Click);
/// assert_eq!(world.resource::<Vec<Entity>>(), &[button]);
/// ```
pub struct On<'w, E, F = ()> {
    event: &'w E,
    entity: Entity,
    origin: Entity,
    stopped: &'w Cell<bool>,
    filter: PhantomData<fn() -> F>,
}

impl<E, F> On<'_, E, F> {
    /// The entity that the event has reached.
    #[must_use]
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The entity on which the event was triggered. It is below [`entity`](Self::entity) if the event has climbed.
    #[must_use]
    pub fn origin(&self) -> Entity {
        self.origin
    }

    /// Keeps the event from climbing any further. The other observers of this entity still run.
    pub fn stop(&self) {
        self.stopped.set(true);
    }
}

impl<E, F> Deref for On<'_, E, F> {
    type Target = E;

    #[inline(always)]
    fn deref(&self) -> &E {
        self.event
    }
}

impl<E: fmt::Debug, F> fmt::Debug for On<'_, E, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("On")
            .field("event", self.event)
            .field("entity", &self.entity)
            .finish_non_exhaustive()
    }
}

/// The first parameter of an [observer](On) that runs after an entity which passes the filter `F` has gained a `T`. It does
/// not run when a `T` replaces another.
///
/// ```
/// use ecs::{OnAdd, prelude::*};
///
/// #[derive(Component)] struct Wheel;
/// #[derive(Component)] struct Tyre;
/// world! { struct Game { components { Wheel, Tyre } observers { dress } } }
///
/// fn dress(wheel: OnAdd<Wheel>, mut commands: Commands<Game>) {
///     commands.insert(wheel.entity(), Tyre);
/// }
///
/// let mut world = Game::new();
/// let wheel = world.spawn(Wheel);
/// assert!(world.has::<Tyre>(wheel));
/// ```
pub struct OnAdd<T, F = ()>(Entity, PhantomData<fn() -> (T, F)>);

/// The first parameter of an [observer](On) that runs when an entity which passes the filter `F` loses its `T`, or is
/// despawned. The entity still has all its components, unless an [`Edit`](crate::Edit) has removed the `T`.
///
/// ```
/// use ecs::{OnRemove, prelude::*};
///
/// #[derive(Component)] struct Position(f32);
/// #[derive(Component)] struct Barrel;
/// #[derive(Component)] struct Blast;
/// world! { struct Game { components { Position, Barrel, Blast } observers { explode } } }
///
/// fn explode(barrel: OnRemove<Barrel>, places: Query<&Position>, mut commands: Commands<Game>) {
///     if let Some(place) = places.get(barrel.entity()) {
///         commands.spawn((Blast, Position(place.0)));
///     }
/// }
///
/// let mut world = Game::new();
/// let barrel = world.spawn((Barrel, Position(3.0)));
/// world.despawn(barrel)?;
/// assert_eq!(world.query_filtered::<&Position, With<Blast>>().single()?.0, 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OnRemove<T, F = ()>(Entity, PhantomData<fn() -> (T, F)>);

/// The first parameter of an observer in the world `W`.
#[diagnostic::on_unimplemented(
    message = "an observer cannot start with `{Self}`",
    label = "does not say what it waits for",
    note = "take an `On<Event>`, an `OnAdd<Component>` or an `OnRemove<Component>` first"
)]
pub trait Awaits {
    type Item<'w>;
    type Filter: QueryFilter;
}

/// The same, for a world `W` that declares what it waits for.
pub trait AwaitsIn<W>: Awaits {
    const ENTRY: usize;
    const CUE: Cue;

    fn of<'w>(occasion: &'w Occasion<'_, W>) -> Self::Item<'w>;
}

/// A first parameter that may be followed by the parameters `P`, which do `V` to the structure of the world.
pub trait Permits<V, P> {}

#[diagnostic::do_not_recommend]
impl<E: 'static, F: QueryFilter> Awaits for On<'_, E, F> {
    type Item<'w> = On<'w, E, F>;
    type Filter = F;
}

impl<W: HasEvent<E>, E: 'static, F: QueryFilter> AwaitsIn<W> for On<'_, E, F> {
    const ENTRY: usize = W::INDEX;
    const CUE: Cue = Cue::Event;

    #[inline]
    fn of<'w>(Occasion { entity, origin, event, stopped }: &'w Occasion<'_, W>) -> Self::Item<'w> {
        let event = event.expect("an event has been triggered").get(Typed::EVENT);
        On { event, entity: *entity, origin: *origin, stopped, filter: PhantomData }
    }
}

impl<E, F, V: LeavesWorld<P>, P> Permits<V, P> for On<'_, E, F> {}

macro_rules! of_components {
    ($($name:ident $cue:ident $check:ident;)*) => {$(
        impl<T, F> $name<T, F> {
            /// The entity.
            #[must_use]
            pub fn entity(&self) -> Entity {
                self.0
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, F: QueryFilter> Awaits for $name<T, F> {
            type Item<'w> = Self;
            type Filter = F;
        }

        impl<W: HasComponent<T>, T: Component, F: QueryFilter> AwaitsIn<W> for $name<T, F> {
            const ENTRY: usize = W::INDEX;
            const CUE: Cue = Cue::$cue;

            #[inline]
            fn of<'w>(occasion: &'w Occasion<'_, W>) -> Self::Item<'w> {
                Self(occasion.entity, PhantomData)
            }
        }

        impl<T, F, V: $check<P>, P> Permits<V, P> for $name<T, F> {}

        impl<T, F> fmt::Debug for $name<T, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.0).finish()
            }
        }
    )*};
}

of_components! {
    OnAdd Added LeavesWorld;
    OnRemove Removed LeavesIntact;
}
