//! The feature `reflect`.

mod entries;
mod fields;
mod schedules;
