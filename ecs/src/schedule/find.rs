//! Finding the task that a `before` or an `after` means.

use super::names::ends_path;
use super::order::TaskOrder;
use super::section::{ANY_VALUE, Rank};
use super::tag::Tag;
use crate::change::portable;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A task of the schedule, with its own label or with that of a task which is nested in it.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    task: usize,
    label: &'a Tag,
    is_own: bool,
}

pub struct Finder<'a> {
    tasks: &'a [TaskOrder<'a>],
    /// By the last segments of the names that could mean them.
    candidates: BTreeMap<String, Vec<Candidate<'a>>>,
}

fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// How many modules the paths of two functions begin with in common.
fn closeness(a: &str, b: &str) -> usize {
    let modules =
        |path| str::split(path, "::").zip(str::split(path, "::").skip(1)).map(|(module, _)| module);
    modules(a).zip(modules(b)).take_while(|(a, b)| a == b).count()
}

impl<'a> Finder<'a> {
    pub fn new(tasks: &'a [TaskOrder<'a>]) -> Self {
        let mut candidates = BTreeMap::<String, Vec<_>>::new();
        let is_needed = tasks.iter().any(|task| !task.constraints.is_empty());
        for (task, order) in tasks.iter().enumerate().filter(|_| is_needed) {
            for (place, label) in order.members().map(|member| member.tag).enumerate() {
                let (name, asked) = (portable(&label.name), portable(&label.asked));
                let plain = asked.split('<').next().unwrap_or_default();
                let mut keys = [&name, &asked, plain].map(last_segment);
                keys.sort_unstable();
                for key in keys.chunk_by(|a, b| a == b) {
                    candidates.entry(key[0].into()).or_default().push(Candidate {
                        task,
                        label,
                        is_own: place == 0,
                    });
                }
            }
        }
        Self { tasks, candidates }
    }

    /// The task that `asker` means by `name`, and the rank at which what has that name runs.
    ///
    /// Of several, the one whose code is nearest to the asker's counts, so that a game's function cannot capture a
    /// library's name. After that, a task of this schedule counts before a nested one, then one of the same
    /// section, and then a whole name before the end of a path.
    pub fn find(&self, asker: usize, name: &str) -> Result<(usize, Rank), String> {
        let (name, asking) = (portable(name), self.tasks[asker].own.tag);
        let is_whole = |text: &str| portable(text) == name;
        let is_named = |Candidate { label, .. }: &&Candidate<'_>| {
            is_whole(&label.name)
                || is_whole(&label.asked)
                || ends_path(&portable(&label.asked), &name)
                || name.contains('#') && ends_path(&portable(&label.name), &name)
        };
        let named = Vec::from_iter(
            self.candidates.get(last_segment(&name)).into_iter().flatten().filter(is_named),
        );
        // The systems for two values of one state never run in the same half of a change.
        let can_meet = |found: &&&Candidate<'_>| match (asking.place.state, found.label.place.state)
        {
            (Some(ours), Some(theirs))
                if found.is_own && asking.place.rank == found.label.place.rank =>
            {
                ours.0 != theirs.0
                    || ours.1 == theirs.1
                    || ours.1 == ANY_VALUE
                    || theirs.1 == ANY_VALUE
            }
            _ => true,
        };
        let score = |found: &Candidate<'_>| {
            let Candidate { task, label, is_own } = *found;
            let nearness = (task != asker, closeness(asking.path, label.path));
            (
                nearness,
                is_own,
                is_own && label.place == asking.place,
                is_whole(&label.name),
                is_whole(&label.asked),
            )
        };
        let best = named.iter().filter(can_meet).map(|found| score(found)).max();
        let mut found = Vec::from_iter(
            named.iter().filter(can_meet).filter(|found| Some(score(found)) == best),
        );
        found.dedup_by_key(|found| found.task);
        match found[..] {
            [] if named.is_empty() => {
                Err(format!("no system or nested schedule is called `{name}`"))
            }
            [] => Err(format!("`{name}` runs only for another value of the state")),
            [&&Candidate { task, label, .. }] => Ok((task, self.tasks[task].rank_of(label))),
            _ => {
                let names = quoted(found.iter().map(|found| self.tasks[found.task].name()), " or ");
                Err(format!("`{name}` could mean {names}"))
            }
        }
    }
}

pub fn quoted<'a>(names: impl Iterator<Item = &'a str>, separator: &str) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(separator)
}
