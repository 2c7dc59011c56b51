//! A save that leaves some entities out.

use super::write::Save;
use crate::entity::Entity;
use crate::format::Persistent;
use crate::raw::{WorldState, state};
use crate::schema::Cause;
use crate::world::{Movable, copy_entities};
use alloc::boxed::Box;
use serde::{Serialize, Serializer};

/// What serialises as the world would if these entities had been despawned, with their dependants.
/// It loads as any save does, and they are dead in the world that it gives. It needs the feature `serde`.
///
/// The world is not changed and no hook runs. So what hooks keep in resources is saved as it is. What
/// is left of a sparse column stays in order, where a despawn would move its last value.
///
/// ```
/// use ecs::prelude::*;
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Component, Serialize, Deserialize)] struct Position(f32);
/// #[derive(Component)] struct Particle;
///
/// world! {
///     #[world(serde)]
///     struct Game { components { Position, #[transient] Particle } }
/// }
///
/// let mut world = Game::new();
/// let [ship, spark] = [None, Some(Particle)].map(|p| world.spawn((Position(0.0), p)));
///
/// let particles = world.query_filtered::<Entity, With<Particle>>();
/// let text = serde_json::to_string(&ecs::save_without(&world, particles))?;
/// let loaded: Game = serde_json::from_str(&text)?;
/// assert!(loaded.contains(ship) && !loaded.contains(spark));
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn save_without<W: Persistent, I: IntoIterator<Item = Entity>>(
    world: &W,
    entities: I,
) -> impl Serialize + use<'_, W, I> {
    let state = state(world);
    Partial { state, rest: rest_of(state, &mut entities.into_iter()) }
}

struct Partial<'w, W: Persistent> {
    state: &'w WorldState<W>,
    rest: Box<WorldState<W>>,
}

impl<W: Persistent> Serialize for Partial<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Save { state: self.state, structure: &self.rest }.serialize(to)
    }
}

/// A state that has the ids, the links and the removals of the world after the despawns, and none of
/// its other values.
fn rest_of<W: Movable>(
    state: &WorldState<W>,
    entities: &mut dyn Iterator<Item = Entity>,
) -> Box<WorldState<W>> {
    let mut rest = Box::new(WorldState::new());
    let theirs = (&state.entities, &state.allocator);
    copy_entities((&mut rest.entities, &mut rest.allocator), theirs, state.queue.reserved != 0);
    rest.clock = state.clock;
    for column in (0..W::COMPONENTS).filter(|&column| !W::ENTRIES[column].transient) {
        if let Some(table) = WorldState::<W>::link_table(column) {
            (table.copy_column)(rest.as_world_mut(), state.as_world());
        } else if let Some(removals) = rest.store.any_column(column).into_removals() {
            removals.copy_from(state.store.directory(column).removals().expect("a tracked column"));
        }
    }
    let find =
        |_: &_, slot, found: &mut _| state.dependants(slot, |c| !W::ENTRIES[c].transient, found);
    for entity in entities {
        // The only hooks that it runs are those of the links, as `rest` has no other components.
        rest.despawn_walking(entity, &|_| Cause::Move, find, |rest, entity, slot| {
            for column in state.columns_of(slot).filter(|&c| !W::ENTRIES[c].behaviour.is_link()) {
                if let Some(removals) = rest.store.any_column(column).into_removals() {
                    removals.push(entity);
                }
            }
        });
    }
    rest
}
