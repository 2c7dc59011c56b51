//! Entities that last as long as a state does.

use super::{Half, State};
use crate::raw::{HasComponent, HasResource, Through, state_mut};
use crate::world::Probe;
use alloc::vec::Vec;

/// A component whose entity is despawned when this state is left, after the systems of
/// [`on_exit`](crate::Schedule::on_exit). List `DespawnOnExit<S>` among the components of a world that has a [`State<S>`].
/// Neither can be transient.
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
    pub const ON_EXIT: Option<Through<fn(&mut W)>> = Some(Through {
        column: <W as HasComponent<DespawnOnExit<S>>>::INDEX,
        call: Self::despawn_scoped,
    });

    fn despawn_scoped(world: &mut W) {
        let world = state_mut(world);
        let state = world.store.resource::<State<S>>();
        // If a system has replaced the world, the change starts again, and the rest of `on_exit` has yet to run.
        if !state.is_due(Half::Exit, None) || state.is_interrupted() {
            return;
        }
        let (column, slots) = (
            world.column::<DespawnOnExit<S>>(),
            world.store.directory(<W as HasComponent<DespawnOnExit<S>>>::INDEX).slots(),
        );
        let ends = |&entity: &_| column.get(entity).is_some_and(|scope| scope.0 == *state.get());
        let ended = Vec::from_iter(slots.map(|slot| world.entities.id(slot)).filter(ends));
        ended.into_iter().for_each(|entity| world.despawn_now(entity));
    }
}
