//! All by which a task of a schedule or a viewer is named and placed.

use super::Phase;
use super::arrange::Side;
use super::section::Place;
use super::sets::{SetId, Target};
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;

pub struct Tag {
    /// Unique in its schedule.
    pub name: String,
    /// The name before a number was put after it to make it so.
    pub asked: String,
    /// The path of its function, or of the first function of a nested schedule.
    pub path: &'static str,
    /// The type of its function.
    pub kind: TypeId,
    pub place: Place,
    /// Whether it comes first in its phase, unless something asks to be before it.
    pub leads: bool,
    /// What `before` and `after` have asked for.
    pub constraints: Vec<(Side, Target)>,
    /// The sets that it has joined.
    pub sets: Vec<SetId>,
}

impl Tag {
    pub fn new(path: &'static str, kind: TypeId) -> Self {
        Self {
            name: String::new(),
            asked: String::new(),
            path,
            kind,
            place: Place::of(Phase::Update),
            leads: false,
            constraints: Vec::new(),
            sets: Vec::new(),
        }
    }
}
