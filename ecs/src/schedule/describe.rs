//! A schedule in words.

use super::layout::{Layout, Sets, Turn, Who};
use super::section::Rank;
use super::task::Task;
use super::{Phase, Schedule, plan};
use crate::raw::Schema;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

impl<W: Schema> Schedule<W> {
    /// Describes which systems `run_parallel` overlaps, and what keeps each
    /// of the others waiting.
    ///
    /// ```text
    /// schedule `tick`
    /// order
    ///   PreUpdate: game::steer
    ///   Update: game::heal, game::fly
    /// stage 1
    ///   game::steer
    ///   game::heal
    /// stage 2
    ///   game::fly: after game::steer, over `Velocity`
    /// ```
    ///
    /// The order is that of [`run`](Self::run), and is shown if anything but the order of adding has
    /// a say in it. Each nested schedule follows, indented. If there is no order that the systems
    /// could run in, the text says why.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Position(f32);
    /// # #[derive(Component)] struct Velocity(f32);
    /// # world! { struct Game { components { Position, Velocity } } }
    /// let mut tick = Schedule::<Game>::new("tick");
    /// tick.add(|_: Query<&mut Velocity>| {}).named("steer");
    /// tick.add(|_: Query<(&mut Position, &Velocity)>| {}).named("fly");
    /// assert!(tick.describe().contains("fly: after steer, over `Velocity`"));
    /// ```
    #[must_use]
    pub fn describe(&self) -> String {
        self.describe_as(&self.name, &Sets::none())
    }

    fn describe_as(&self, name: &str, outer: &Sets<'_, W>) -> String {
        let sets = outer.within(&self.sets);
        let Layout { order, turns, .. } = match self.layout(name, &sets) {
            Ok(layout) => layout,
            Err(error) => {
                return format!("{error}\n");
            }
        };
        let tasks = Vec::from_iter(order.all().into_iter().map(|index| &self.tasks[index]));
        let repeated = if self.repeat.is_some() { ", repeated" } else { "" };
        let mut text = format!("schedule `{name}`{repeated}\n");
        let is_placed = |task: &&Task<W>| {
            task.tag.place.rank != Rank::Phase(Phase::Update) || !task.tag.constraints.is_empty()
        };
        if tasks.iter().any(is_placed) || !order.phases.is_sorted() {
            text += "order\n";
            for section in tasks.chunk_by(|a, b| heading(a) == heading(b)) {
                let names: Vec<_> = section.iter().map(|task| task.tag.name.as_str()).collect();
                text += &format!("  {}: {}\n", heading(section[0]), names.join(", "));
            }
        }
        let name_of = |turn: &Turn| match turn.who {
            Who::Task(index) => self.tasks[index].tag.name.as_str(),
            Who::Gate(set) => sets.scope.name(set),
        };
        let (loads, names): (Vec<_>, Vec<_>) =
            turns.iter().map(|turn| (&turn.load, name_of(turn))).unzip();
        text += &plan::describe(&loads, &names, |entry| W::ENTRIES[entry].name);
        for task in tasks {
            let nested =
                task.nested.as_ref().map(|nested| nested.describe_as(&task.tag.name, &sets));
            nested.unwrap_or_default().lines().for_each(|line| text += &format!("  {line}\n"));
        }
        text
    }
}

fn heading<W: Schema>(task: &Task<W>) -> String {
    match task.tag.place.rank {
        Rank::Change(_) => "States".into(),
        Rank::Phase(phase) => format!("{phase:?}"),
    }
}
