//! How things are named and drawn. Checks that run while a value is read, as these do, give an error
//! that has the line and the column.

use ecs::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use unicode_width::UnicodeWidthChar;

#[derive(Component, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Look {
    #[serde(deserialize_with = "name")]
    pub name: String,
    #[serde(deserialize_with = "glyph")]
    pub glyph: char,
    pub colour: Colour,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Colour {
    White,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
}

impl Look {
    pub fn new(name: &str, glyph: char, colour: Colour) -> Self {
        Self { name: name.into(), glyph, colour }
    }
}

fn name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let name = String::deserialize(from)?.trim().to_owned();
    let fits = (1..=18).contains(&name.chars().count()) && !name.contains(char::is_control);
    fits.then_some(name).ok_or_else(|| Error::custom("a name must be 1 to 18 printable characters"))
}

fn glyph<'de, D: Deserializer<'de>>(from: D) -> Result<char, D::Error> {
    let glyph = char::deserialize(from)?;
    let fits = glyph.width() == Some(1) && !glyph.is_whitespace();
    fits.then_some(glyph).ok_or_else(|| Error::custom("a glyph must be visible, and one cell wide"))
}
