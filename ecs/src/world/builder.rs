//! Putting an entity together from components that are chosen at run time.
//!
//! Each value waits beside its column, as those of commands do, and a [`Step`] for each says which
//! column that is. So nothing is boxed.
//!
//! A builder on the world holds its first few steps itself. Where its calls follow each other in one
//! function, the optimiser sees through those, and leaves little more than a `spawn`. Any other
//! builder lists its steps in the world's queue.

use super::columns::{Columns, Tally};
use super::parts::BundleParts;
use super::{Accepts, Commands};
use crate::bits::bit;
use crate::entity::{Entity, Slot};
use crate::queue::{BoxError, Operands, Origin, Step, Steps};
use crate::raw::{HasComponent, Schema, WorldState, set_of};
use crate::schema::Component;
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
    /// All the steps so far, unless they are listed.
    held: Held<W>,
    is_listed: bool,
}

/// Steps in the order given, with the newest at the end.
struct Held<W: Schema> {
    steps: [Option<&'static Step<WorldState<W>>>; 8],
    /// A bit for each step that has a value, with the lowest for the newest. An `Option` takes its
    /// place even if it is `None`, so that the optimiser knows which step is where.
    given: usize,
}

impl<W: Schema> Held<W> {
    const NONE: Self = Self { steps: [None; 8], given: 0 };

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.steps[0].is_some()
    }

    #[inline(always)]
    fn push(&mut self, step: &'static Step<WorldState<W>>, is_given: bool) {
        let [_, a, b, c, d, e, f, g] = self.steps;
        self.steps = [a, b, c, d, e, f, g, Some(step)];
        self.given = self.given << 1 | usize::from(is_given);
    }

    /// Carries out the step in place `N`, if it has a value.
    #[inline(always)]
    fn place<const N: usize>(&self, state: &mut WorldState<W>, slot: Slot) {
        if let Some(step) = self.steps[N]
            && self.given & 0x80 >> N != 0
        {
            (step.place)(state, Some(slot), Origin::Builder);
        }
    }
}

enum Target<'w, W: Schema> {
    World(&'w mut WorldState<W>),
    Commands(Commands<'w, W>),
}

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn build(&mut self) -> EntityBuilder<'_, W> {
        // A builder that was forgotten may have left steps in the list.
        if !self.queue.steps(Origin::Builder).is_empty() {
            self.finish_building(Origin::Builder, None);
        }
        EntityBuilder::new(Target::World(self))
    }

    /// Lists the steps that the builder on the world has held.
    #[inline(never)]
    fn list_steps(&mut self, held: Held<W>) {
        let given = (0..8).filter(|n| held.given & 0x80 >> n != 0).filter_map(|n| held.steps[n]);
        given.for_each(|step| self.queue.steps(Origin::Builder).push(step));
    }

    /// Drops the values of the builder on the world.
    #[inline(never)]
    fn abandon_built(&mut self, held: Held<W>) {
        self.list_steps(held);
        self.place_built(Origin::Builder, None);
    }

    /// Spawns the entity of the builder on the world, by the list of steps.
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
            // A member of a set that a later one displaces never enters its column.
            let set = set_of::<W>(step.column);
            let is_displaced = !set.is_empty()
                && self.queue.steps(origin).first_builder().any(|later| set.contains(&later));
            (step.place)(self, slot.filter(|_| !is_displaced), origin);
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
        let is_listed = matches!(target, Target::Commands(_));
        Self { target, tally: Tally::default(), seen: 0, held: Held::NONE, is_listed }
    }

    /// Adds the components of a bundle. Each replaces any of its type, or of its exclusive set, that
    /// was given before.
    // Forced inline in a debug build, each move of a large value would have its own room in the caller's frame.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with<B>(mut self, bundle: B) -> Self
    where
        W: Accepts<B>,
    {
        W::parts(bundle).add_to(&mut self);
        self
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add<T: Component>(&mut self, value: T)
    where
        W: HasComponent<T>,
    {
        let may_repeat = self.seen & bit(W::INDEX) != 0;
        if let Target::World(state) = &mut self.target
            && !self.is_listed
            && (may_repeat || self.held.is_full())
        {
            state.list_steps(mem::replace(&mut self.held, Held::NONE));
            self.is_listed = true;
        }
        let (pending, steps, origin) = match &mut self.target {
            Target::World(state) => {
                (state.store.pending(), state.queue.steps(Origin::Builder), Origin::Builder)
            }
            Target::Commands(Commands { recorder, origin }) => {
                (recorder.pending.of(), recorder.queue.steps(*origin), *origin)
            }
        };
        let is_repeat = may_repeat && has_step(steps, W::INDEX);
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
        if !self.is_listed {
            self.held.push(step::<W, T>(), true);
        } else if takes_step {
            steps.push(step::<W, T>());
        }
        self.seen |= bit(W::INDEX);
        if !is_repeat {
            self.tally.add::<W>(W::INDEX);
        }
    }

    /// Notes a component that an `Option` lacks.
    #[inline(always)]
    pub(super) fn skip<T: Component>(&mut self)
    where
        W: HasComponent<T>,
    {
        if !self.held.is_full() {
            self.held.push(step::<W, T>(), false);
        }
    }

    /// Spawns the entity, and returns its id.
    #[inline(always)]
    pub fn spawn(self) -> Entity {
        let mut this = mem::ManuallyDrop::new(self);
        let Self { target, tally, held, is_listed, .. } = &mut *this;
        let tally = *tally;
        match target {
            Target::World(state)
                if tally.has_lifecycle || tally.may_have_rivals() || *is_listed =>
            {
                state.list_steps(mem::replace(held, Held::NONE));
                state.spawn_built(tally)
            }
            Target::World(state) => {
                // Nothing is required or displaced, so the shapes need no list of columns.
                let slot = state.allocator.take_chosen(tally.shapes::<W>(&()));
                state.entities.activate(slot);
                // It is written out, since a loop would hide the functions from the optimiser.
                held.place::<0>(state, slot);
                held.place::<1>(state, slot);
                held.place::<2>(state, slot);
                held.place::<3>(state, slot);
                held.place::<4>(state, slot);
                held.place::<5>(state, slot);
                held.place::<6>(state, slot);
                held.place::<7>(state, slot);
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
fn step<W: HasComponent<T>, T: Component>() -> &'static Step<WorldState<W>> {
    &const { Step { column: W::INDEX, place: place::<W, T> } }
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
            state.abandon_built(mem::replace(&mut self.held, Held::NONE));
        }
    }
}

impl<W: Schema> fmt::Debug for EntityBuilder<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EntityBuilder").finish_non_exhaustive()
    }
}
