//! A schedule that cannot change the game.

mod adding;
mod look;
mod rules;

pub use adding::{AddedViewerSystem, ViewerSection};
pub use rules::Shows;

use super::arrange::Side;
use super::find::Label;
use super::names::Names;
use super::order::{TaskOrder, order};
use super::section::Place;
use super::step::reads_only_states;
use super::{Phase, ScheduleError, SystemOutput};
use crate::raw::{BoxError, Schema, WorldState, state_mut};
use crate::stamps::{Stamp, WRITTEN, are_same, fresh};
use crate::system::System;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use look::Look;

/// Systems for drawing, sound and tools. They read anything and write only transient entries, so a viewer cannot
/// desync a game. They run on the calling thread, and need not be `Send`.
///
/// A viewer keeps its own cursors, which are in no snapshot. `Added`, `Changed` and `Removed` also report what a
/// rollback, a load or a copy has done, and an event that a replay sends again is not delivered twice.
/// [Viewers](crate::docs::viewers) has the rules.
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
    /// The tasks in the order in which they run. It is dropped when one changes.
    order: Option<Vec<usize>>,
    /// The [identity](WorldState::identity) of the world that it last ran on.
    world: Stamp,
}

/// A system with its run conditions.
struct Task<W: Schema> {
    /// These four are as for a schedule's task.
    name: String,
    asked: String,
    path: &'static str,
    constraints: Vec<(Side, String)>,
    phase: Phase,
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
            order: None,
            world: WRITTEN,
        }
    }

    /// The viewer's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a system after the others of [`Phase::Update`], as [`Schedule::add`](crate::Schedule::add) does.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S>(&mut self, system: S) -> AddedViewerSystem<'_, W>
    where
        S: System<M, Output: SystemOutput<O> + 'static> + 'static,
        W: Shows<S::Param>,
    {
        self.phase(Phase::Update).add(system)
    }

    /// The section of a [`Phase`].
    pub fn phase(&mut self, phase: Phase) -> ViewerSection<'_, W> {
        ViewerSection { viewer: self, phase }
    }

    /// Runs each system in turn. It needs the world mutably for the transient entries alone.
    ///
    /// # Errors
    /// Stops after the first system that returns an error, and names it. Fails before any runs if a `before` or an
    /// `after` cannot be met.
    pub fn run(&mut self, world: &mut W) -> Result<(), ScheduleError> {
        let order = match &mut self.order {
            Some(order) => order,
            none => none.insert(
                order(&self.name, &Vec::from_iter(self.tasks.iter().map(Task::order)))?.phases,
            ),
        };
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("schedule", schedule = self.name.as_str()).entered();
        let state = state_mut(world);
        if state.identity == WRITTEN {
            state.identity = fresh();
        }
        let another =
            !are_same(core::mem::replace(&mut self.world, state.identity), state.identity);
        self.tasks
            .iter_mut()
            .flat_map(|task| &mut task.looks)
            .for_each(|look| look.arrive(state, another));
        state.age_logs(false);
        for &index in &*order {
            let task = &mut self.tasks[index];
            task.run(state).map_err(|error| ScheduleError::new(&self.name, &task.name, error))?;
        }
        Ok(())
    }
}

impl<W: Schema> Task<W> {
    fn order(&self) -> TaskOrder<'_> {
        let label = Label {
            name: &self.name,
            asked: &self.asked,
            path: self.path,
            place: Place::of(self.phase),
        };
        TaskOrder { label, constraints: &self.constraints, nested: Vec::new() }
    }

    fn run(&mut self, state: &mut WorldState<W>) -> Result<(), BoxError> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", system = self.name.as_str()).entered();
        let (system, conditions) = self.looks.split_last_mut().expect("a task has a system");
        let Some(refusing) =
            conditions.iter_mut().position(|look| !matches!(look.run(state), Ok(true)))
        else {
            let outcome = system.run(state);
            self.looks.iter_mut().for_each(|look| look.count(state));
            return outcome.map(drop);
        };
        // Events do not wait for a system that a state keeps out.
        let is_kept_out = conditions[refusing..].iter_mut().any(|look| {
            reads_only_states::<W>(look.job.access()) && !matches!(look.run(state), Ok(true))
        });
        conditions[..refusing].iter_mut().for_each(|look| look.take_back(state));
        conditions[refusing].count(state);
        self.looks.iter_mut().for_each(|look| look.pass_over(state, is_kept_out));
        Ok(())
    }
}

impl<W: Schema> fmt::Debug for Viewer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let systems = Vec::from_iter(self.tasks.iter().map(|task| &task.name));
        f.debug_struct("Viewer").field("name", &self.name).field("systems", &systems).finish()
    }
}
