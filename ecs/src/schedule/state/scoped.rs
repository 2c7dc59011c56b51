//! Entities that last as long as a state does.

use super::{Half, State};
use crate::raw::{HasComponent, HasResource, state_mut};
use crate::world::Probe;
use alloc::vec::Vec;

/// A component whose entity is despawned when this state is left, after the systems of
/// [`on_exit`](crate::Schedule::on_exit). List `DespawnOnExit<S>` among the components of a world that has a [`State<S>`].
///
/// ```
/// use ecs::{DespawnOnExit, State, prelude::*};
///
/// #[derive(Clone, Default, PartialEq)]
/// enum Mode { #[default] Menu, Playing }
/// world! { struct Game { components { DespawnOnExit<Mode> } resources { State<Mode> } } }
///
/// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
/// tick.on_enter(Mode::Menu).add(|mut commands: Commands<Game>| _ = commands.spawn(DespawnOnExit(Mode::Menu)));
/// tick.run(&mut world)?;
/// assert_eq!(world.len(), 1);
///
/// world.resource_mut::<State<Mode>>().set(Mode::Playing);
/// tick.run(&mut world)?;
/// assert!(world.is_empty());
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
#[derive(ecs_macros::Component, Clone, Copy, PartialEq, Eq, Debug)]
#[component(crate = crate)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct DespawnOnExit<S>(pub S);

impl<W, S: PartialEq + 'static> Probe<W, State<S>>
where
    W: HasResource<State<S>> + HasComponent<DespawnOnExit<S>>,
{
    pub const ON_EXIT: Option<fn(&mut W)> = Some(|world| {
        let world = state_mut(world);
        let state = world.store.resource::<State<S>>();
        if !state.is_due(Half::Exit, None) {
            return;
        }
        let (column, slots) = (
            world.column::<DespawnOnExit<S>>(),
            world.store.directory(<W as HasComponent<DespawnOnExit<S>>>::INDEX).slots(),
        );
        let ends = |&entity: &_| column.get(entity).is_some_and(|scope| scope.0 == *state.get());
        let ended = Vec::from_iter(slots.map(|slot| world.entities.id(slot)).filter(ends));
        ended.into_iter().for_each(|entity| world.despawn_now(entity));
    });
}
