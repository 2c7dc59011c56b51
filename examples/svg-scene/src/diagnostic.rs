//! Errors and warnings about a document.

use ecs::prelude::*;
use std::fmt;

/// A place in the source text.
#[derive(Component, Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    /// The character in the line, from 1.
    pub column: u32,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The place after `text`, if that starts here.
    pub(crate) fn after(self, text: &str) -> Self {
        text.chars().fold(self, |Self { line, column }, character| match character {
            '\n' => Self { line: line.saturating_add(1), column: 1 },
            _ => Self { line, column: column.saturating_add(1) },
        })
    }
}

/// An error or a warning. It prints as `line:column: message`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic {
    /// Where the cause is. An element that was not read from the source has no position.
    pub position: Option<Position>,
    /// What is wrong.
    pub message: String,
}

impl Diagnostic {
    pub(crate) fn new(position: impl Into<Option<Position>>, message: impl Into<String>) -> Self {
        Self { position: position.into(), message: message.into() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { line, column }) = self.position {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// The start of a value that may be long, on one line.
pub(crate) fn excerpt(text: &str) -> String {
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(48) {
        line.replace_range(end.., "…");
    }
    line
}
