//! Asking the conditions of a viewer's systems and sets.

use super::look::Look;
use crate::raw::{Schema, WorldState};
use crate::schedule::step::reads_only_states;

/// What conditions have said. Of several answers, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Yes,
    No,
    /// No, and one that reads only states is among those that say so. Events do not wait for a system that it keeps out.
    KeptOut,
}

/// Asks conditions in order until one says no, unless the answer is no `so_far`. If all say yes, they have yet to be counted.
pub fn ask<W: Schema>(
    conditions: &mut [Look<W>],
    so_far: Answer,
    state: &mut WorldState<W>,
) -> Answer {
    let mut says_no = |look: &mut Look<W>| !matches!(look.run(state), Ok(true));
    let refusing = match so_far {
        Answer::Yes => match conditions.iter_mut().position(&mut says_no) {
            None => return Answer::Yes,
            refusing => refusing,
        },
        _ => None,
    };
    let rest = &mut conditions[refusing.unwrap_or(0)..];
    let is_kept_out =
        rest.iter_mut().any(|look| reads_only_states::<W>(look.job.access()) && says_no(look));
    if let Some(refusing) = refusing {
        conditions[..refusing].iter_mut().for_each(|look| look.take_back(state));
        conditions[refusing].count(state);
    }
    so_far.max(if is_kept_out { Answer::KeptOut } else { Answer::No })
}

/// The answer of those of these sets that have been asked.
pub fn greatest(answers: &[Option<Answer>], sets: &[usize]) -> Answer {
    sets.iter().filter_map(|&set| answers[set]).max().unwrap_or(Answer::Yes)
}

/// Asks the conditions of a set, whose outer sets have said `so_far`.
pub fn answer_of_set<W: Schema>(
    conditions: &mut [Look<W>],
    so_far: Answer,
    state: &mut WorldState<W>,
) -> Answer {
    let answer = ask(conditions, so_far, state);
    for look in conditions {
        match answer {
            Answer::Yes => look.count(state),
            no => look.pass_over(state, no == Answer::KeptOut),
        }
    }
    answer
}
