//! Authored style and matched rules → the declarations that win.

use super::{AuthoredStyle, MatchedRules};
use crate::css::{Meaning, Value};
use crate::scene::Work;
use ecs::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One value for each property that is declared for an element.
#[derive(Component, Default, PartialEq)]
#[component(track)]
pub struct CascadedStyle(pub Vec<Value>);

/// The warnings for the declarations that would have won, by property.
#[derive(Component, Default)]
pub struct Ignored(pub BTreeMap<&'static str, Arc<str>>);

pub fn cascade(
    mut elements: Query<
        (&AuthoredStyle, &MatchedRules, &mut CascadedStyle, &mut Ignored),
        Or<(Changed<AuthoredStyle>, Changed<MatchedRules>)>,
    >,
    mut work: ResMut<Work>,
) {
    for (authored, matched, mut cascaded, Ignored(ignored)) in &mut elements {
        work.cascaded += 1;
        let rules = matched.0.iter().flat_map(|block| block.iter());
        let all = authored.attributes.iter().chain(rules).chain(&authored.inline);
        let weakest_first = all.clone().filter(|d| !d.important).chain(all.filter(|d| d.important));

        let mut values = BTreeMap::new();
        ignored.clear();
        for declaration in weakest_first {
            ignored.remove(declaration.name);
            match &declaration.meaning {
                Meaning::Set(value) => _ = values.insert(declaration.name, value),
                Meaning::Ignored(warning) => _ = ignored.insert(declaration.name, warning.clone()),
                Meaning::Harmless => {}
            }
        }
        cascaded.set_if_neq(CascadedStyle(values.into_values().cloned().collect()));
    }
}
