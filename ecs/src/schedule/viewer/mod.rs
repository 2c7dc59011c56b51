//! A schedule that cannot change the game.

mod adding;
mod answers;
mod look;
mod rules;

pub use adding::{AddedViewerSystem, ViewerSection};
pub use rules::Shows;

use super::names::Names;
use super::once::Installed;
use super::order::{TaskOrder, order};
use super::sets::{Scope, Set, SetId};
use super::systems::Systems;
use super::tag::Tag;
use super::{Phase, ScheduleError};
use crate::change::CursorKey;
use crate::raw::{BoxError, Schema, WorldState, state_mut};
use crate::stamps::{Stamp, WRITTEN, are_same, fresh};
use alloc::string::String;
use alloc::vec::Vec;
use answers::{Answer, answer_of_set, ask, greatest};
use core::fmt;
use look::Look;

/// Systems for drawing, sound and tools. They read anything and write only transient entries, so a viewer cannot
/// desync a game. They run on the calling thread, and need not be `Send`.
///
/// A viewer keeps its own cursors, which are in no snapshot. `Added`, `Changed` and `Removed` also report what a
/// rollback, a load or a copy has done, and an event that a replay sends again is not delivered twice.
/// [Viewers](crate::docs::viewers) has more.
///
/// ```
/// use ecs::prelude::*;
/// use std::collections::BTreeMap;
///
/// #[derive(Component, Clone)] #[component(track)] struct Health(u32);
/// #[derive(Default)] struct Bars(BTreeMap<Entity, u32>);
/// world! { #[derive(Clone)] struct Game { components { Health } resources { #[transient] Bars } } }
///
/// fn bars(mut gone: Removed<Health>, hurt: Query<(Entity, &Health), Changed<Health>>, mut bars: ResMut<Bars>) {
///     gone.read().for_each(|entity| _ = bars.0.remove(&entity));
///     bars.0.extend(hurt.iter().map(|(entity, health)| (entity, health.0)));
/// }
///
/// let (mut world, mut draw) = (Game::new(), ecs::Viewer::new("draw"));
/// draw.add(bars);
/// let orc = world.spawn(Health(5));
/// let saved = world.clone();
/// world.insert(orc, Health(1))?;
/// world.spawn(Health(9));
/// draw.run(&mut world)?;
///
/// world.clone_from(&saved);
/// draw.run(&mut world)?;
/// assert_eq!(world.resource::<Bars>().0, BTreeMap::from([(orc, 5)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Viewer<W: Schema> {
    name: String,
    /// In the order added.
    tasks: Vec<Task<W>>,
    /// Those of all tasks but the last, which may yet be renamed.
    names: Names,
    sets: Vec<Set<Look<W>>>,
    /// The types of the functions that `once` has called.
    installed: Installed,
    /// It is dropped when a task or a set changes.
    order: Option<Prepared>,
    /// The [identity](WorldState::identity) of the world that it last ran on.
    world: Stamp,
}

/// Tasks and sets are known here by their indices.
struct Prepared {
    /// The tasks in the order in which they run, each with the sets that it is in.
    order: Vec<(usize, Vec<usize>)>,
    /// For each set, those that it is within.
    within: Vec<Vec<usize>>,
}

/// A system with its run conditions.
struct Task<W: Schema> {
    tag: Tag,
    /// The conditions, and last the system.
    looks: Vec<Look<W>>,
}

impl<W: Schema> Viewer<W> {
    /// A viewer with no systems. Its name shows in errors and traces.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            tasks: Vec::new(),
            names: Names::default(),
            sets: Vec::new(),
            installed: Installed::default(),
            order: None,
            world: WRITTEN,
        }
    }

    /// The viewer's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a system, or a tuple of them, after the others of [`Phase::Update`], as [`Schedule::add`](crate::Schedule::add) does.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S: Systems<Self, M, O>>(&mut self, systems: S) -> AddedViewerSystem<'_, W> {
        self.phase(Phase::Update).add(systems)
    }

    /// The section of a [`Phase`].
    pub fn phase(&mut self, phase: Phase) -> ViewerSection<'_, W> {
        ViewerSection { viewer: self, phase }
    }

    /// As [`Schedule::once`](crate::Schedule::once).
    pub fn once<F: FnOnce(&mut Self)>(&mut self, install: F) -> &mut Self {
        if self.installed.is_new::<F>() {
            install(self);
        }
        self
    }

    /// Runs each system in turn. It needs the world mutably for the transient entries alone.
    ///
    /// # Errors
    /// Stops after the first system that returns an error, and names it. Fails before any runs if a `before` or an
    /// `after` cannot be met.
    pub fn run(&mut self, world: &mut W) -> Result<(), ScheduleError> {
        if self.order.is_none() {
            self.prepare()?;
        }
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("schedule", schedule = self.name.as_str()).entered();
        let state = state_mut(world);
        if state.identity == WRITTEN {
            state.identity = fresh();
        }
        let another =
            !are_same(core::mem::replace(&mut self.world, state.identity), state.identity);
        let of_sets = self.sets.iter_mut().flat_map(|set| &mut set.conditions);
        let looks = self.tasks.iter_mut().flat_map(|task| &mut task.looks).chain(of_sets);
        looks.for_each(|look| look.arrive(state, another));
        state.age_logs(false);
        let mut answers = alloc::vec![None; self.sets.len()];
        let Some(Prepared { order, within }) = &self.order else { return Ok(()) };
        for (index, sets) in order {
            for &set in sets {
                if answers[set].is_none() {
                    let so_far = greatest(&answers, &within[set]);
                    answers[set] =
                        Some(answer_of_set(&mut self.sets[set].conditions, so_far, state));
                }
            }
            let answer = greatest(&answers, sets);
            let task = &mut self.tasks[*index];
            task.run(state, answer)
                .map_err(|error| ScheduleError::new(&self.name, &task.tag.name, error))?;
        }
        Ok(())
    }

    pub(super) fn sets_mut(&mut self) -> &mut Vec<Set<Look<W>>> {
        self.order = None;
        &mut self.sets
    }

    fn prepare(&mut self) -> Result<(), ScheduleError> {
        let scope = Scope::default().within(&mut self.sets.iter().map(|set| &set.rules));
        let tasks = Vec::from_iter(
            self.tasks.iter().map(|task| TaskOrder::new(&task.tag, Vec::new(), &scope)),
        );
        let indices = |ids: &[SetId]| {
            Vec::from_iter(
                ids.iter().filter_map(|id| self.sets.iter().position(|set| set.rules.id == *id)),
            )
        };
        let phases = order(&self.name, &tasks, &scope)?.phases;
        self.order = Some(Prepared {
            order: phases.into_iter().map(|task| (task, indices(&tasks[task].own.sets))).collect(),
            within: self.sets.iter().map(|set| indices(&scope.all_of(&set.rules.within))).collect(),
        });
        let of_sets = self.sets.iter_mut().map(|set| (&set.rules.name, &mut set.conditions));
        for (name, looks) in
            self.tasks.iter_mut().map(|task| (&task.tag.name, &mut task.looks)).chain(of_sets)
        {
            for (number, look) in (0..).zip(looks.iter_mut().rev()) {
                look.name(CursorKey::new(Some(&self.name), name, number));
            }
        }
        Ok(())
    }
}

impl<W: Schema> Task<W> {
    /// `of_sets` is what the conditions of its sets have said.
    fn run(&mut self, state: &mut WorldState<W>, of_sets: Answer) -> Result<(), BoxError> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", system = self.tag.name.as_str()).entered();
        let (system, conditions) = self.looks.split_last_mut().expect("a task has a system");
        let answer = ask(conditions, of_sets, state);
        if answer == Answer::Yes {
            let outcome = system.run(state);
            if !matches!(outcome, Ok(false)) {
                self.looks.iter_mut().for_each(|look| look.count(state));
                return outcome.map(drop);
            }
            // A `Single` has skipped it.
            self.looks.iter_mut().for_each(|look| look.take_back(state));
        }
        self.looks.iter_mut().for_each(|look| look.pass_over(state, answer == Answer::KeptOut));
        Ok(())
    }
}

impl<W: Schema> fmt::Debug for Viewer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let systems = Vec::from_iter(self.tasks.iter().map(|task| &task.tag.name));
        f.debug_struct("Viewer").field("name", &self.name).field("systems", &systems).finish()
    }
}
