//! `<style>` elements → the document's stylesheet.

use crate::css::{Rule, Selector, parse_sheet};
use crate::scene::{Attributes, Dom, Restructured, Root, Text};
use ecs::prelude::*;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Stylesheet {
    /// Each `<style>` in document order, with the `media` and the text that it had.
    sources: Vec<(Entity, String, String)>,
    /// From the weakest to the strongest.
    pub rules: Vec<Rule>,
    /// The attributes that any selector reads.
    pub attributes: BTreeSet<String>,
    /// Whether any selector looks at ancestors.
    pub looks_up: bool,
    /// How many siblings any selector looks back over.
    pub looks_back: usize,
    /// What was left out: the `<style>`, the feature and the warning.
    pub ignored: Vec<(Entity, String, String)>,
}

/// The rules are not what they were.
pub struct StylesheetChanged;

pub fn is_stale(
    edited: Query<&Text, Or<(Changed<Text>, Changed<Attributes>)>>,
    mut restructured: Restructured,
) -> bool {
    restructured.take() || !edited.is_empty()
}

pub fn collect(
    tree: TreeRef<Dom>,
    root: Query<Entity, With<Root>>,
    styles: Query<(Entity, &Attributes, &Text)>,
    mut sheet: ResMut<Stylesheet>,
    mut changed: EventWriter<StylesheetChanged>,
) {
    let in_order =
        root.iter().flat_map(|root| tree.descendants(root)).filter_map(|e| styles.get(e));
    let sources = in_order.take(styles.count()).filter_map(|(style, attributes, text)| {
        let attribute = |name| attributes.get(name).unwrap_or("").trim().to_ascii_lowercase();
        matches!(attribute("type").as_str(), "" | "text/css")
            .then(|| (style, attribute("media"), text.0.clone()))
    });
    let sources = sources.collect();
    if sources != sheet.sources {
        let old = std::mem::replace(&mut *sheet, Stylesheet::parse(sources));
        if old.rules != sheet.rules {
            changed.send(StylesheetChanged);
        }
    }
}

impl Stylesheet {
    fn parse(sources: Vec<(Entity, String, String)>) -> Self {
        let (mut rules, mut ignored) = (Vec::new(), Vec::new());
        for (style, media, css) in &sources {
            let mut warn = |feature: &str, message| ignored.push((*style, feature.into(), message));
            match media.as_str() {
                "" | "all" | "screen" => rules.extend(parse_sheet(css, warn)),
                "print" => {}
                _ => warn("media", format!("`media: {media}` is not supported, and is ignored")),
            }
        }
        // The sort is stable, so that of two equally specific rules the later wins.
        rules.sort_by_key(|rule| rule.selector.specificity);
        let selectors = || rules.iter().map(|rule| &rule.selector);
        Self {
            attributes: selectors().flat_map(Selector::attributes).map(str::to_owned).collect(),
            looks_up: selectors().any(Selector::looks_up),
            looks_back: selectors().map(Selector::looks_back).max().unwrap_or(0),
            sources,
            rules,
            ignored,
        }
    }
}
