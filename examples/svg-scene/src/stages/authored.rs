//! Attributes → authored style.

use crate::css::{Declaration, parse_block};
use crate::scene::{Attributes, Tag, Work};
use ecs::prelude::*;

/// What an element says about itself.
#[derive(Component, Default, PartialEq)]
#[component(track)]
pub struct AuthoredStyle {
    /// The presentation attributes, which any rule overrides.
    pub attributes: Vec<Declaration>,
    /// The `style` attribute, which overrides the rules.
    pub inline: Vec<Declaration>,
}

pub fn parse_attributes(
    mut edited: Query<(&Tag, &Attributes, &mut AuthoredStyle), Changed<Attributes>>,
    mut work: ResMut<Work>,
) {
    for (tag, attributes, mut authored) in &mut edited {
        work.parsed += 1;
        let each = attributes.0.iter();
        authored.set_if_neq(AuthoredStyle {
            attributes: each
                .filter_map(|(name, text)| Declaration::attribute(&tag.name, name, text))
                .collect(),
            inline: attributes.get("style").map(parse_block).unwrap_or_default(),
        });
    }
}
