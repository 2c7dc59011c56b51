//! The stylesheet and the tree → the rules that match each element.

use super::{Stylesheet, StylesheetChanged};
use crate::css::{Declaration, LINK_TARGETS, Selector, Step};
use crate::scene::{Attributes, Dom, Restructured, Tag, Work};
use ecs::prelude::*;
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
    dom.tree.propagate(stale, |element, _| {
        work.matched += 1;
        let rules = sheet.rules.iter().filter(|rule| dom.matches(&rule.selector, element));
        if let Some(mut matched) = matched.get_mut(element) {
            matched.set_if_neq(MatchedRules(rules.map(|rule| rule.declarations.clone()).collect()));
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

impl Selectables<'_> {
    /// Of the ancestors that fit a part of the selector, the nearest leaves the most for the rest.
    /// So no choice is ever undone, where `simplecss`'s matcher would try every combination.
    fn matches(&self, selector: &Selector, element: Entity) -> bool {
        let follow = |part: &[Step], from| part.iter().try_fold(from, |e, step| self.step(step, e));
        let mut parts = selector.steps.split(|step| matches!(step, Step::Ancestor));
        let subject = parts.next().and_then(|part| follow(part, element));
        let above = |e, part| self.tree.ancestors(e).find_map(|ancestor| follow(part, ancestor));
        subject.and_then(|subject| parts.try_fold(subject, above)).is_some()
    }

    /// The element that `step` leads to, unless it fails.
    fn step(&self, step: &Step, element: Entity) -> Option<Entity> {
        let (_, tag, seen) = self.elements.get(element)?;
        let passes = match step {
            Step::Tag(name) => tag.name == *name,
            Step::Attribute(name, test) => {
                seen.attributes.iter().any(|(key, value)| key == name && test.passes(value))
            }
            Step::FirstChild => self.tree.previous_sibling(element).is_none(),
            Step::Link => {
                let is_target = |(key, _): &(String, _)| LINK_TARGETS.contains(&key.as_str());
                tag.name == "a" && seen.attributes.iter().any(is_target)
            }
            Step::Never => false,
            Step::Parent | Step::Ancestor => return self.tree.parent(element),
            Step::PreviousSibling => return self.tree.previous_sibling(element),
        };
        passes.then_some(element)
    }
}
