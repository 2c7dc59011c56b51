//! A value of any type, as a tree.

mod read;
mod text;
mod write;

pub use read::read;
pub use write::write;

use super::{ByNameError, Entry};
use crate::entity::Entity;
use crate::world::Movable;
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write};

/// A copy of a component, a resource or an event, with the fields that its `Serialize` shows.
///
/// A newtype is the value that it wraps. Floats are equal if their bits are. Through serde's traits it is written and read
/// as a text format would have the type itself, so `serde_json::from_str` gives one that an entry can be set to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// `()`, or a struct without fields.
    Unit,
    /// A `bool`.
    Bool(bool),
    /// A signed integer of any width.
    Signed(i128),
    /// An unsigned integer of any width.
    Unsigned(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A string or a `char`.
    Text(String),
    /// An id.
    Entity(Entity),
    /// An empty `Option`.
    None,
    /// A full `Option`.
    Some(Box<Self>),
    /// A tuple, an array or a tuple struct.
    Tuple(Vec<Self>),
    /// A sequence whose length can vary.
    List(Vec<Self>),
    /// Keys and their values.
    Map(Vec<(Self, Self)>),
    /// Named fields.
    Struct(Vec<(&'static str, Self)>),
    /// A variant of an enum, and what it holds, if anything.
    Variant(&'static str, Option<Box<Self>>),
    /// So many items that [`Entry::get_at_most`] has left out.
    More(usize),
    /// What `Debug` prints for a type that lacks `Serialize`.
    Printed(String),
    /// A value of a type that has neither.
    Opaque,
}

impl Value {
    /// The values that it holds, in order. Of a map these are the values, without the keys.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        (0..).map_while(|number| self.part(number))
    }

    /// The value that a path leads to. Each step of it is a number among [`parts`](Self::parts).
    #[must_use]
    pub fn at(&self, path: &[usize]) -> Option<&Self> {
        path.iter().try_fold(self, |value, &number| value.part(number))
    }

    fn part(&self, number: usize) -> Option<&Self> {
        match self {
            Self::Some(only) | Self::Variant(_, Some(only)) if number == 0 => Some(only),
            Self::Tuple(items) | Self::List(items) => items.get(number),
            Self::Map(pairs) => pairs.get(number).map(|(_, value)| value),
            Self::Struct(fields) => fields.get(number).map(|(_, value)| value),
            _ => None,
        }
    }

    pub(super) fn at_mut(&mut self, path: &[usize]) -> Option<&mut Self> {
        path.iter().try_fold(self, |value, &number| match value {
            Self::Some(only) | Self::Variant(_, Some(only)) if number == 0 => Some(&mut **only),
            Self::Tuple(items) | Self::List(items) => items.get_mut(number),
            Self::Map(pairs) => pairs.get_mut(number).map(|(_, value)| value),
            Self::Struct(fields) => fields.get_mut(number).map(|(_, value)| value),
            _ => None,
        })
    }

    /// The text of a value, cut short at about the length that so many items would have.
    pub(super) fn printed(value: &dyn fmt::Display, items: usize) -> Self {
        struct Limited(String, usize);

        impl Write for Limited {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.push_str(text);
                if self.0.len() > self.1 { Err(fmt::Error) } else { Ok(()) }
            }
        }

        let mut text = Limited(String::new(), items.saturating_add(8).saturating_mul(16));
        if write!(text, "{value}").is_err() {
            text.0.push('…');
        }
        Self::Printed(text.0)
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unit, Self::Unit) | (Self::None, Self::None) | (Self::Opaque, Self::Opaque) => {
                true
            }
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Signed(a), Self::Signed(b)) => a == b,
            (Self::Unsigned(a), Self::Unsigned(b)) => a == b,
            (Self::F32(a), Self::F32(b)) => a.to_bits() == b.to_bits(),
            (Self::F64(a), Self::F64(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) | (Self::Printed(a), Self::Printed(b)) => a == b,
            (Self::Entity(a), Self::Entity(b)) => a == b,
            (Self::Some(a), Self::Some(b)) => a == b,
            (Self::Tuple(a), Self::Tuple(b)) | (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Struct(a), Self::Struct(b)) => a == b,
            (Self::Variant(a, held_by_a), Self::Variant(b, held_by_b)) => {
                a == b && held_by_a == held_by_b
            }
            (Self::More(a), Self::More(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

/// What a type's `Serialize` or `Deserialize` has to say.
#[derive(Debug)]
#[doc(hidden)]
pub struct Fault(String);

impl Fault {
    pub(super) fn of<W: Movable>(self, entry: Entry<W>) -> ByNameError {
        ByNameError::Invalid { name: entry.name(), message: self.0 }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl serde::ser::StdError for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}
