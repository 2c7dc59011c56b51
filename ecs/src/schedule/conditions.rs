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

pub use super::combine::Combine;

use super::{Condition, State};
use crate::change::FixedStep;
use crate::system::{EventReader, Res, ResMut, SystemParam, Watch};

/// Holds while the resource [`State<S>`] is `state`.
///
/// A system that this keeps out does not get the events of those frames afterwards. The same goes for any
/// condition that reads only states.
///
/// ```
/// # use ecs::prelude::*;
/// # use ecs::{State, conditions::in_state};
/// #[derive(Default, PartialEq)]
/// enum Mode { #[default] Menu, Playing }
/// world! { struct Game { resources { State<Mode> } } }
///
/// let mut world = Game::new();
/// assert!(world.run(in_state(Mode::Menu)) && !world.run(in_state(Mode::Playing)));
/// ```
pub fn in_state<S: PartialEq + 'static>(state: S) -> impl Fn(Res<'_, State<S>>) -> bool {
    move |current| *current.get() == state
}

/// Holds if an event `T` has been sent since the system last ran. The system's own
/// [`EventReader`] still has those events to read.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Default)] struct Score(u32);
/// # struct Hit(u32);
/// # world! { struct Game { resources { Score } events { Hit } } }
/// # let mut world = Game::new();
/// # use ecs::conditions::on_event;
/// let mut tick = Schedule::new("tick");
/// tick.add(|mut score: ResMut<Score>| score.0 += 1).run_if(on_event::<Hit>);
/// world.send(Hit(3));
/// tick.run(&mut world)?;
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<Score>().0, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub fn on_event<T>(mut events: EventReader<'_, T>) -> bool {
    let any = !events.is_empty();
    events.clear();
    any
}

/// Holds if the resource [`Watched<T>`](crate::Watched) has been written since the system last ran,
/// and the first time.
///
/// ```
/// # use ecs::prelude::*;
/// # use ecs::{Watched, conditions::resource_changed};
/// # #[derive(Default)] struct Volume(u8);
/// world! { struct Game { resources { Watched<Volume>, String } } }
///
/// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
/// tick.add(|mut log: ResMut<String>| log.push_str("mix")).run_if(resource_changed::<Volume>);
/// tick.run(&mut world)?;
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<String>(), "mix");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub fn resource_changed<T>(resource: Watch<'_, T>) -> bool {
    resource.is_changed()
}

/// Holds once for each step that the resource [`FixedStep`] has time for, and uses that time up. It
/// is meant for [`repeat_while`](crate::Schedule::repeat_while).
///
/// ```
/// # use ecs::prelude::*;
/// # use ecs::{FixedStep, conditions::fixed_step};
/// # use std::time::Duration;
/// world! { struct Game { resources { FixedStep, u32 } } }
///
/// let mut physics = Schedule::new("physics");
/// physics.repeat_while(fixed_step).add(|mut steps: ResMut<u32>| *steps += 1);
///
/// let mut world = Game::with_resources((FixedStep::new(Duration::from_millis(10)),));
/// world.resource_mut::<FixedStep>().advance(Duration::from_millis(25));
/// physics.run(&mut world)?;
/// assert_eq!(*world.resource::<u32>(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub fn fixed_step(mut time: ResMut<'_, FixedStep>) -> bool {
    time.take_step()
}

/// Holds when `condition` does not.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Player;
/// # #[derive(Default)] struct Score(u32);
/// # world! { struct Game { components { Player } resources { Score } } }
/// # let mut world = Game::new();
/// # use ecs::conditions::not;
/// fn no_player(players: Query<&Player>) -> bool { players.is_empty() }
///
/// let mut tick = Schedule::new("tick");
/// tick.add(|mut score: ResMut<Score>| score.0 += 1).run_if(not(no_player));
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<Score>().0, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn not<M, C: Condition<M>>(
    mut condition: C,
) -> impl FnMut(<C::Param as SystemParam>::Item<'_>) -> bool {
    move |param| !condition.ask(param)
}
