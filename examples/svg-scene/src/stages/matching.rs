//! The stylesheet and the tree → the rules that match each element.

use super::{Stylesheet, StylesheetChanged};
use crate::css::Declaration;
use crate::scene::{Attributes, Dom, Restructured, Tag, Work};
use ecs::prelude::*;
use simplecss::{AttributeOperator, PseudoClass};
use std::cell::LazyCell;
use std::iter::successors;
use std::sync::Arc;

/// As much of an element as this stylesheet can see. An edit that leaves it alone changes no match.
#[derive(Component, Default, PartialEq)]
#[component(track)]
pub struct Selectable {
    attributes: Vec<(String, String)>,
    previous_sibling: Option<Entity>,
}

/// The blocks of the rules that match an element, from the weakest to the strongest.
#[derive(Component, Default, PartialEq)]
#[component(track)]
pub struct MatchedRules(pub Vec<Arc<[Declaration]>>);

pub fn note_selectable(
    tree: TreeRef<Dom>,
    sheet: Res<Stylesheet>,
    mut new_sheet: EventReader<StylesheetChanged>,
    mut restructured: Restructured,
    edited: Query<Entity, Changed<Attributes>>,
    mut elements: Query<(Entity, &Attributes, &mut Selectable)>,
) {
    let sees_siblings = sheet.looks_back > 0;
    let note = |(element, attributes, mut selectable): (Entity, &Attributes, Mut<Selectable>)| {
        let seen = attributes.0.iter().filter(|(name, _)| sheet.attributes.contains(*name));
        selectable.set_if_neq(Selectable {
            attributes: seen.map(|(name, value)| (name.clone(), value.clone())).collect(),
            previous_sibling: tree.previous_sibling(element).filter(|_| sees_siblings),
        });
    };
    // A move marks only the element that moved, so its old and new neighbours must be looked for.
    let new_neighbours = restructured.take() && sees_siblings;
    if new_sheet.read().count() > 0 || new_neighbours {
        elements.for_each(note);
    } else {
        edited.iter().for_each(|element| elements.get_mut(element).into_iter().for_each(note));
    }
}

pub fn match_rules(
    dom: Selectables,
    sheet: Res<Stylesheet>,
    mut new_sheet: EventReader<StylesheetChanged>,
    changed: Query<Entity, Or<(Changed<Selectable>, Changed<Tree<Dom>>)>>,
    mut matched: Query<&mut MatchedRules>,
    mut work: ResMut<Work>,
) {
    let stale: Vec<Entity> = if new_sheet.read().count() > 0 {
        dom.elements.iter().map(|(element, ..)| element).collect()
    } else {
        let onwards = |element| successors(Some(element), |&e| dom.tree.next_sibling(e));
        changed.iter().flat_map(|element| onwards(element).take(1 + sheet.looks_back)).collect()
    };
    let matchers: LazyCell<Vec<_>, _> =
        LazyCell::new(|| sheet.rules.iter().map(|rule| (rule.selector.matcher(), rule)).collect());

    dom.tree.propagate(stale, |element, _| {
        work.matched += 1;
        let subject = Subject { dom: &dom, element };
        let rules = matchers.iter().filter(|(matcher, _)| matcher.matches(&subject));
        if let Some(mut matched) = matched.get_mut(element) {
            matched.set_if_neq(MatchedRules(rules.map(|(_, r)| r.declarations.clone()).collect()));
        }
        sheet.looks_up
    });
}

/// All that a selector can ask about.
#[derive(SystemParam)]
pub struct Selectables<'w> {
    tree: TreeRef<'w, Dom>,
    elements: Query<'w, (Entity, &'static Tag, &'static Selectable)>,
}

#[derive(Clone, Copy)]
struct Subject<'a, 'w> {
    dom: &'a Selectables<'w>,
    element: Entity,
}

impl simplecss::Element for Subject<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        Some(Self { element: self.dom.tree.parent(self.element)?, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        Some(Self { element: self.dom.tree.previous_sibling(self.element)?, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.dom.elements.get(self.element).is_some_and(|(_, tag, _)| tag.name == name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        let element = self.dom.elements.get(self.element);
        let mut attributes = element.into_iter().flat_map(|(.., seen)| &seen.attributes);
        attributes.find(|(key, _)| key == name).is_some_and(|(_, value)| match operator {
            AttributeOperator::Contains(word) => value.split_ascii_whitespace().any(|w| w == word),
            _ => operator.matches(value),
        })
    }

    /// Nothing in a still picture is hovered, focused or visited.
    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        match class {
            PseudoClass::FirstChild => self.prev_sibling_element().is_none(),
            PseudoClass::Link => self.has_local_name("a"),
            _ => false,
        }
    }
}
