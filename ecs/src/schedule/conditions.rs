//! The usual conditions for [`run_if`](crate::AddedSystem::run_if). Each is an ordinary system that
//! returns `bool`.
//!
//! ```
//! use ecs::conditions::{in_state, not, on_event, resource_changed};
//! use ecs::prelude::*;
//! use ecs::{State, Watched};
//!
//! #[derive(Default, PartialEq)]
//! enum Mode { #[default] Playing, Paused }
//! #[derive(Default)] struct Volume(u8);
//! struct Click;
//!
//! world! { struct Game { resources { State<Mode>, Watched<Volume>, String } events { Click } } }
//!
//! let say = |word| move |mut log: ResMut<String>| log.push_str(word);
//! let mut tick = Schedule::new("tick");
//! tick.add(say("play ")).run_if(not(in_state(Mode::Paused)));
//! tick.add(say("click ")).run_if(on_event::<Click>);
//! tick.add(say("mix ")).run_if(resource_changed::<Volume>);
//!
//! let mut world = Game::new();
//! tick.run(&mut world)?;
//! world.send(Click);
//! tick.run(&mut world)?;
//! assert_eq!(world.resource::<String>(), "play mix play click ");
//! # Ok::<(), ecs::ScheduleError>(())
//! ```

use super::output::ConditionOutput;
use super::{FixedStep, State};
use crate::system::{EventReader, Res, ResMut, System, SystemParam, Watch};

/// Holds while the resource [`State<S>`] is `state`.
pub fn in_state<S: PartialEq + 'static>(state: S) -> impl Fn(Res<'_, State<S>>) -> bool {
    move |current| *current.get() == state
}

/// Holds if an event `T` has been sent since this was last asked. The system's own
/// [`EventReader`] still has those events to read.
#[must_use]
pub fn on_event<T>(mut events: EventReader<'_, T>) -> bool {
    let any = !events.is_empty();
    events.clear();
    any
}

/// Holds if the resource [`Watched<T>`](crate::Watched) has been written since this was last asked,
/// and the first time.
#[must_use]
pub fn resource_changed<T>(resource: Watch<'_, T>) -> bool {
    resource.is_changed()
}

/// Holds once for each step that the resource [`FixedStep`] has time for, and uses that time up. It
/// is meant for [`repeat_while`](crate::Schedule::repeat_while).
#[must_use]
pub fn fixed_step(mut time: ResMut<'_, FixedStep>) -> bool {
    time.take_step()
}

/// Holds when `condition` does not.
pub fn not<M, C: System<M, Output: ConditionOutput>>(
    mut condition: C,
) -> impl FnMut(<C::Param as SystemParam>::Item<'_>) -> bool {
    move |param| !condition.call(param).is_yes()
}
