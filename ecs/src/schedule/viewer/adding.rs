//! Adding a system to a viewer, and giving it a place, a name and conditions.

use super::look::Look;
use super::{Shows, Task, Viewer};
use crate::raw::Schema;
use crate::schedule::arrange::Side;
use crate::schedule::names::{Names, default_name};
use crate::schedule::output::Sealed;
use crate::schedule::{ConditionOutput, Phase, SystemOutput};
use crate::system::System;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::any::type_name;
use core::ops::{Deref, DerefMut};

/// One phase of a [`Viewer`].
#[derive(Debug)]
#[must_use = "a section does nothing until a system is added to it"]
pub struct ViewerSection<'a, W: Schema> {
    pub(super) viewer: &'a mut Viewer<W>,
    pub(super) phase: Phase,
}

impl<'a, W: Schema> ViewerSection<'a, W> {
    /// Adds a system after the others of this phase.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S>(self, system: S) -> AddedViewerSystem<'a, W>
    where
        S: System<M, Output: SystemOutput<O> + 'static> + 'static,
        W: Shows<S::Param>,
    {
        self.push(
            Look::new(system, |output| Sealed::into_result(output).map(|()| true)),
            type_name::<S>(),
        )
    }

    fn push(self, look: Look<W>, path: &'static str) -> AddedViewerSystem<'a, W> {
        let (Self { viewer, phase }, name) = (self, default_name::<W>(path, look.job.access()));
        if let Some(last) = viewer.tasks.last() {
            viewer.names.take(&last.name);
        }
        viewer.tasks.push(Task {
            name: String::new(),
            asked: String::new(),
            path,
            constraints: Vec::new(),
            phase,
            looks: vec![look],
        });
        AddedViewerSystem(viewer).named(&name)
    }
}

/// A [`Viewer`], and the system that has just been added to it. Its methods are those of an
/// [`AddedSystem`](crate::AddedSystem).
///
/// ```
/// # use ecs::prelude::*;
/// world! { struct Game { resources { #[transient] String } } }
///
/// let say = |word| move |mut screen: ResMut<String>| screen.push_str(word);
/// let (mut world, mut draw) = (Game::new(), ecs::Viewer::new("draw"));
/// draw.phase(Phase::Last).add(say("show"));
/// draw.add(say("ships, ")).named("ships");
/// draw.add(say("sky, ")).before("ships").run_if(|screen: Res<String>| screen.is_empty());
/// draw.run(&mut world)?;
/// assert_eq!(world.resource::<String>(), "sky, ships, show");
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
#[derive(Debug)]
pub struct AddedViewerSystem<'a, W: Schema>(&'a mut Viewer<W>);

impl<W: Schema> AddedViewerSystem<'_, W> {
    /// Adds another system to the same phase.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S>(self, system: S) -> Self
    where
        S: System<M, Output: SystemOutput<O> + 'static> + 'static,
        W: Shows<S::Param>,
    {
        let phase = self.0.tasks[self.0.tasks.len() - 1].phase;
        self.0.phase(phase).add(system)
    }

    /// Runs the system only when `condition` says so. Conditions are asked in order, until one says no.
    pub fn run_if<M, C>(self, condition: C) -> Self
    where
        C: System<M, Output: ConditionOutput + 'static> + 'static,
        W: Shows<C::Param>,
    {
        let look = Look::new(condition, |answer| Ok(answer.is_yes()));
        self.change(|task, _| task.looks.insert(task.looks.len() - 1, look))
    }

    /// Names the system, in place of its function's path.
    pub fn named(self, name: &str) -> Self {
        self.change(|task, names| (task.name, task.asked) = (names.free(name), name.into()))
    }

    /// Moves the system up to just before another, unless it runs before that already.
    pub fn before(self, name: &str) -> Self {
        self.change(|task, _| task.constraints.push((Side::Before, name.into())))
    }

    /// Moves the system down to just after another, unless it runs after that already.
    pub fn after(self, name: &str) -> Self {
        self.change(|task, _| task.constraints.push((Side::After, name.into())))
    }

    fn change(self, change: impl FnOnce(&mut Task<W>, &mut Names)) -> Self {
        let Viewer { tasks, names, order, .. } = self.0;
        change(tasks.last_mut().expect("a system has been added"), names);
        *order = None;
        self
    }
}

impl<W: Schema> Deref for AddedViewerSystem<'_, W> {
    type Target = Viewer<W>;

    fn deref(&self) -> &Viewer<W> {
        self.0
    }
}

impl<W: Schema> DerefMut for AddedViewerSystem<'_, W> {
    fn deref_mut(&mut self) -> &mut Viewer<W> {
        self.0
    }
}
