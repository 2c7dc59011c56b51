//! Adding a system to a viewer, and giving it a place, a name and conditions.

use super::look::Look;
use super::{Shows, Task, Viewer};
use crate::raw::Schema;
use crate::schedule::arrange::Side;
use crate::schedule::combine::Condition;
use crate::schedule::names::default_name;
use crate::schedule::section::Place;
use crate::schedule::sets::{self, SetId, Target};
use crate::schedule::systems::{AddsTo, Alone, Asks, ConditionIn, Host, Systems};
use crate::schedule::tag::Tag;
use crate::schedule::{Phase, SystemOutput, into_result};
use crate::system::System;
use alloc::{format, vec};
use core::any::{TypeId, type_name};
use core::ops::{Deref, DerefMut, Range};

/// One phase of a [`Viewer`].
#[derive(Debug)]
#[must_use = "a section does nothing until a system is added to it"]
pub struct ViewerSection<'a, W: Schema> {
    pub(super) viewer: &'a mut Viewer<W>,
    pub(super) phase: Phase,
}

impl<'a, W: Schema> ViewerSection<'a, W> {
    /// Adds a system, or a tuple of them, after the others of this phase.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S: Systems<Viewer<W>, M, O>>(self, systems: S) -> AddedViewerSystem<'a, W> {
        let Self { viewer, phase } = self;
        let first = viewer.tasks.len();
        systems.add_to(viewer, Place::of(phase));
        AddedViewerSystem { added: first..viewer.tasks.len(), viewer, phase }
    }
}

impl<W: Schema> Viewer<W> {
    fn push(&mut self, look: Look<W>, mut tag: Tag, place: Place) {
        if let Some(last) = self.tasks.last() {
            self.names.take(&last.tag.name);
        }
        tag.asked = default_name::<W>(tag.path, look.job.access());
        (tag.name, tag.place, self.order) = (self.names.free(&tag.asked), place, None);
        self.tasks.push(Task { tag, looks: vec![look] });
    }
}

impl<W: Schema> Host for Viewer<W> {
    type Step = Look<W>;
    type Shared = Look<W>;

    fn share(look: Look<W>) -> Look<W> {
        look
    }
}

impl<W: Schema, M, O, S> AddsTo<Viewer<W>, S, O> for Alone<M>
where
    S: System<M, Output: SystemOutput<O>> + 'static,
    W: Shows<S::Param>,
{
    fn add(mut system: S, viewer: &mut Viewer<W>, place: Place) {
        let look =
            Look::new::<S::Param>(move |param| into_result(system.call(param)).map(|()| true));
        viewer.push(look, Tag::new(type_name::<S>(), TypeId::of::<S>()), place);
    }
}

impl<W: Shows<C::Param>, M, C: Condition<M> + 'static> Asks<C, M> for Viewer<W> {
    fn step(mut condition: C) -> Look<W> {
        Look::new::<C::Param>(move |param| Ok(condition.ask(param)))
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
pub struct AddedViewerSystem<'a, W: Schema> {
    viewer: &'a mut Viewer<W>,
    phase: Phase,
    added: Range<usize>,
}

impl<W: Schema> AddedViewerSystem<'_, W> {
    /// Adds more systems to the same phase.
    #[allow(clippy::should_implement_trait)]
    pub fn add<M, O, S: Systems<Viewer<W>, M, O>>(self, systems: S) -> Self {
        self.viewer.phase(self.phase).add(systems)
    }

    /// Runs the system only when `condition` says so. Conditions are asked in order, until one says no.
    pub fn run_if<M, C: ConditionIn<Viewer<W>, M>>(mut self, condition: C) -> Self {
        condition.split(&mut |look| self.add_condition(look));
        self
    }

    /// Puts the system in a [set](crate::SystemSet).
    pub fn in_set<S: 'static>(mut self, _set: S) -> Self {
        self.each(&mut |tag| tag.sets.push(SetId::of::<S>()));
        self
    }

    /// Names the system, in place of its function's path.
    pub fn named(self, name: &str) -> Self {
        let Viewer { tasks, names, order, .. } = &mut *self.viewer;
        for index in self.added.clone() {
            (tasks[index].tag.name, tasks[index].tag.asked, *order) =
                (names.free(name), name.into(), None);
            if index + 1 < tasks.len() {
                names.take(&tasks[index].tag.name);
            }
        }
        self
    }

    /// Moves the system up to just before a function, a set or a name, unless it runs before that already.
    pub fn before<L>(mut self, other: L) -> Self {
        self.each(&mut |tag| tag.constraints.push((Side::Before, Target::of(&other))));
        self
    }

    /// Moves the system down to just after a function, a set or a name, unless it runs after that already.
    pub fn after<L>(mut self, other: L) -> Self {
        self.each(&mut |tag| tag.constraints.push((Side::After, Target::of(&other))));
        self
    }

    fn add_condition(&mut self, look: Look<W>) {
        let (first, is_alone) = (self.added.start, self.added.len() == 1);
        self.viewer.order = None;
        let Task { tag, looks } = &mut self.viewer.tasks[first];
        if is_alone {
            return looks.insert(looks.len() - 1, look);
        }
        sets::open(&mut self.viewer.sets, SetId::Tuple(first), &format!("({}, ..)", tag.name))
            .conditions
            .push(look);
        self.each(&mut |tag| tag.sets.push(SetId::Tuple(first)));
    }

    fn each(&mut self, change: &mut dyn FnMut(&mut Tag)) {
        self.viewer.order = None;
        self.viewer.tasks[self.added.clone()].iter_mut().for_each(|task| change(&mut task.tag));
        let Viewer { sets, tasks, .. } = &mut *self.viewer;
        sets::nest_tuple(sets, self.added.start, &tasks[self.added.start].tag.sets);
    }
}

impl<W: Schema> Deref for AddedViewerSystem<'_, W> {
    type Target = Viewer<W>;

    fn deref(&self) -> &Viewer<W> {
        self.viewer
    }
}

impl<W: Schema> DerefMut for AddedViewerSystem<'_, W> {
    fn deref_mut(&mut self) -> &mut Viewer<W> {
        self.viewer
    }
}
