//! Putting an entity together from components that are chosen at run time.
//!
//! Each value waits in its column's queue of pending values, as those of commands do, and a list of
//! [`Step`]s says which columns those are. So nothing is boxed.

use super::columns::{Columns, Tally};
use super::parts::BundleParts;
use super::{Accepts, Commands};
use crate::bits::bit;
use crate::component::Component;
use crate::entity::{Entity, Slot};
use crate::queue::{BoxError, Operands, Origin, Place, Step, Steps};
use crate::raw::{HasComponent, Schema, WorldState, set_of};
use core::{fmt, mem};

/// An entity that is being put together, from [`World::build`](crate::World::build) or
/// [`Commands::build`].
///
/// The entity is placed as if it had been spawned with one bundle of all that it is given, and
/// hooks see it whole. If the builder is dropped, so are the components, and nothing is spawned.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Health(u32);
/// #[derive(Component)] struct Flying;
/// #[derive(Component)] struct Armour(u32);
/// world! { struct Game { components { Health, Flying, Armour } } }
///
/// let mut world = Game::new();
/// let mut monster = world.build().with(Health(10));
/// for word in "flying boss".split(' ') {
///     monster = match word {
///         "flying" => monster.with(Flying),
///         "boss" => monster.with((Health(500), Armour(3))),
///         _ => monster,
///     };
/// }
/// let monster = monster.spawn();
/// assert_eq!(world.get::<Health>(monster).unwrap().0, 500);
/// ```
#[must_use = "a builder makes no entity until `spawn` is called"]
pub struct EntityBuilder<'w, W: Schema> {
    target: Target<'w, W>,
    tally: Tally,
    /// A bit for the number of each component that has been given, modulo 64. Where it is clear,
    /// the steps need not be searched for a repeat.
    seen: u64,
    /// The functions of the last steps, oldest first, for as long as there is room for all and none
    /// is repeated. Where a builder's calls follow each other in one function, the optimiser sees
    /// through these as it cannot through the world's list, and leaves little more than a `spawn`.
    shortcut: [Option<Place<WorldState<W>>>; 8],
    has_shortcut: bool,
}

enum Target<'w, W: Schema> {
    World(&'w mut WorldState<W>),
    Commands(Commands<'w, W>),
}

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn build(&mut self) -> EntityBuilder<'_, W> {
        // A builder that was forgotten has left its values behind.
        if !self.queue.steps(Origin::Builder).is_empty() {
            self.finish_building(Origin::Builder, None);
        }
        EntityBuilder::new(Target::World(self))
    }

    /// Spawns the entity of the builder on the world, by its list of steps.
    #[inline(never)]
    fn spawn_built(&mut self, tally: Tally) -> Entity {
        let shapes = tally.shapes::<W>(self.queue.steps(Origin::Builder));
        let slot = self.allocator.take_chosen(shapes);
        let entity = self.entities.id(slot);
        self.run_then_flush(|state| state.finish_building(Origin::Builder, Some(slot)));
        entity
    }

    /// Carries out the steps of the first builder of `origin`: makes an entity of a reserved slot, or
    /// without one drops the values.
    #[inline]
    fn place_built(&mut self, origin: Origin, slot: Option<Slot>) {
        if let Some(slot) = slot {
            self.entities.activate(slot);
        }
        while let Some(step) = self.queue.steps(origin).next() {
            (step.place)(self, slot, origin);
        }
    }

    /// The same, and then runs the hooks and inserts the requirements.
    #[inline(never)]
    fn finish_building(&mut self, origin: Origin, slot: Option<Slot>) {
        let Some(slot) = slot else { return self.place_built(origin, None) };
        // Hooks may add steps of their own, so the columns are noted first, in a list that is reused.
        let mut columns = mem::take(&mut self.queue.columns);
        columns.clear();
        columns.extend(self.queue.steps(origin).first_builder());
        self.place_built(origin, Some(slot));
        if columns.iter().any(|&column| W::ENTRIES[column].behaviour.has_lifecycle()) {
            self.after_insert(self.entities.id(slot), slot, &columns, true);
        }
        self.queue.columns = columns;
    }
}

impl<W: Schema> Commands<'_, W> {
    /// As [`World::build`](crate::World::build). The builder's `spawn` gives the id at once, and the
    /// entity is alive once the commands are applied.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Flying } } }
    /// # let mut world = Game::new();
    /// let bat = world.run(|mut commands: Commands<Game>| {
    ///     commands.build().with(Health(2)).with(Flying).spawn()
    /// });
    /// assert!(world.has::<Health>(bat) && world.has::<Flying>(bat));
    /// ```
    #[inline(always)]
    pub fn build(&mut self) -> EntityBuilder<'_, W> {
        // The command is queued first, so that it clears away the values even if the builder is
        // forgotten. `spawn` gives it a slot.
        self.push(build::<W>, Entity::PLACEHOLDER, Entity::PLACEHOLDER);
        self.recorder.queue.steps(self.origin).begin();
        EntityBuilder::new(Target::Commands(self.reborrow()))
    }
}

fn build<W: Schema>(state: &mut WorldState<W>, operands: Operands) -> Result<(), BoxError> {
    state.queue.steps(operands.origin).enter();
    state.finish_building(operands.origin, operands.reserved_slot());
    Ok(())
}

impl<'w, W: Schema> EntityBuilder<'w, W> {
    #[inline(always)]
    fn new(target: Target<'w, W>) -> Self {
        Self { target, tally: Tally::default(), seen: 0, shortcut: [None; 8], has_shortcut: true }
    }

    /// Adds the components of a bundle. Each replaces any of its type, or of its exclusive set, that
    /// was given before.
    #[inline(always)]
    pub fn with<B>(mut self, bundle: B) -> Self
    where
        W: Accepts<B>,
    {
        W::parts(bundle).add_to(&mut self);
        self
    }

    #[inline(always)]
    pub(super) fn add<T: Component>(&mut self, value: T)
    where
        W: HasComponent<T>,
    {
        let (pending, steps, origin) = match &mut self.target {
            Target::World(state) => {
                (state.store.pending(), state.queue.steps(Origin::Builder), Origin::Builder)
            }
            Target::Commands(Commands { recorder, origin }) => {
                (recorder.pending.of(), recorder.queue.steps(*origin), *origin)
            }
        };
        let is_repeat = self.seen & bit(W::INDEX) != 0 && has_step(steps, W::INDEX);
        // A member of a set takes a new step, as it must come after any rival that was given since.
        let takes_step = !is_repeat || const { !set_of::<W>(W::INDEX).is_empty() };
        match origin {
            Origin::Builder if is_repeat && takes_step => {
                *pending.staged() = Some(value);
                steps.remove(W::INDEX);
            }
            Origin::Builder => *pending.staged() = Some(value),
            _ if takes_step => pending.push(origin, value),
            _ => pending.replace_last(origin, value),
        }
        if takes_step {
            steps.push(Step { column: W::INDEX, place: place::<W, T> });
        }
        let [oldest, a, b, c, d, e, f, g] = self.shortcut;
        self.shortcut = [a, b, c, d, e, f, g, Some(place::<W, T>)];
        self.has_shortcut &= oldest.is_none() && !is_repeat;
        self.seen |= bit(W::INDEX);
        if !is_repeat {
            self.tally.add::<W>(W::INDEX);
        }
    }

    /// Spawns the entity, and returns its id.
    #[inline(always)]
    pub fn spawn(self) -> Entity {
        let mut this = mem::ManuallyDrop::new(self);
        let Self { tally, shortcut, has_shortcut, .. } = *this;
        match &mut this.target {
            Target::World(state) if tally.has_lifecycle || !has_shortcut => {
                state.spawn_built(tally)
            }
            Target::World(state) => {
                // Nothing is required, so the shapes need no list of columns.
                let slot = state.allocator.take_chosen(tally.shapes::<W>(&()));
                state.entities.activate(slot);
                // It is written out, since a loop would hide the functions from the optimiser.
                let [a, b, c, d, e, f, g, h] = shortcut;
                take_step(state, slot, a);
                take_step(state, slot, b);
                take_step(state, slot, c);
                take_step(state, slot, d);
                take_step(state, slot, e);
                take_step(state, slot, f);
                take_step(state, slot, g);
                take_step(state, slot, h);
                state.queue.steps(Origin::Builder).clear();
                state.entities.id(slot)
            }
            Target::Commands(Commands { recorder, origin }) => {
                let shapes = tally.shapes::<W>(recorder.queue.steps(*origin));
                let slot = recorder.allocator.take_chosen(shapes);
                recorder.queue.reserve_for_last(*origin, slot);
                recorder.entities.id(slot)
            }
        }
    }
}

#[inline(never)]
fn has_step<S>(steps: &Steps<S>, column: usize) -> bool {
    steps.last_builder().any(|given| given == column)
}

#[inline(always)]
fn take_step<W: Schema>(
    state: &mut WorldState<W>,
    slot: Slot,
    place: Option<Place<WorldState<W>>>,
) {
    if let Some(place) = place {
        place(state, Some(slot), Origin::Builder);
    }
}

#[inline(always)]
fn place<W: HasComponent<T>, T: Component>(
    state: &mut WorldState<W>,
    slot: Option<Slot>,
    from: Origin,
) {
    let pending = state.store.pending::<T>();
    let value = match from {
        Origin::Builder => pending.staged().take(),
        _ => Some(pending.pop(from)),
    };
    if let (Some(slot), Some(value)) = (slot, value) {
        state.column_mut().journaled(false).insert(slot, value);
    }
}

impl<S> Columns for Steps<S> {
    fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        self.last_builder().for_each(visit);
    }
}

impl<W: Schema> Drop for EntityBuilder<'_, W> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Target::World(state) = &mut self.target {
            state.finish_building(Origin::Builder, None);
        }
    }
}

impl<W: Schema> fmt::Debug for EntityBuilder<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EntityBuilder").finish_non_exhaustive()
    }
}
