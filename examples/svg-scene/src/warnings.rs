//! Reads from the stages' results what has been left out of the picture.
//!
//! Only the render list is searched, so that what is hidden or unused gives no warning.

use crate::css::{Declaration, Ink, LocalTransform};
use crate::scene::{Attributes, Dom, Kind, Scene, Tag};
use crate::stages::{Canvas, DrawOrder, Ignored, Outline, Stylesheet};
use crate::{Diagnostic, Position};
use ecs::prelude::*;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use svgtypes::PaintFallback;

/// These act on other elements, wherever they are themselves.
const ACTIVE: [&str; 6] =
    ["animate", "animateColor", "animateMotion", "animateTransform", "set", "script"];

pub fn collect(scene: &Scene, root: Entity) -> Vec<Diagnostic> {
    let (mut warnings, mut seen) = (Vec::new(), HashSet::new());
    let mut warn = |element, feature: &str, message: &str| {
        if seen.insert(feature.to_owned()) {
            warnings.push(Diagnostic::new(scene.get::<Position>(element).copied(), message));
        }
    };
    let elements = scene.query::<(Entity, &Tag, &Attributes)>();
    let in_document_order = || scene.tree::<Dom>().subtree(root).filter_map(|e| elements.get(e));
    let tags_by_id = LazyCell::new(|| {
        let mut tags = HashMap::new();
        for (_, tag, attributes) in in_document_order() {
            tags.entry(attributes.get("id")).or_insert(tag.name.as_str());
        }
        tags
    });

    for (style, feature, message) in &scene.resource::<Stylesheet>().ignored {
        warn(*style, feature, message);
    }
    let list = scene.query::<(&DrawOrder, Entity, &Tag, &Attributes, &Ignored, &Ink)>();
    for (_, element, tag, attributes, ignored, ink) in list.iter().in_column_order() {
        if tag.kind == Kind::Unsupported {
            let nested = if tag.name == "svg" { "a nested " } else { "" };
            let message = format!("{nested}<{}> is not supported, and is left out", tag.name);
            warn(element, &tag.name, &message);
            continue;
        }
        let transformed =
            scene.get::<LocalTransform>(element).is_some_and(|t| !t.matrix.is_identity());
        for (property, message) in &ignored.0 {
            let idle = (property.starts_with("transform-") && !transformed)
                || (Declaration::ROOT_ONLY.contains(property) && element != root);
            if !idle {
                warn(element, property, message);
            }
        }

        let Some(outline) = scene.get::<Outline>(element) else { continue };
        if let Some((name, why)) = &outline.error {
            warn(element, name, &format!("`{name}` is drawn only up to an error: {why}"));
        }
        if outline.path.is_none() || !ink.visible {
            continue;
        }
        for id in [&ink.fill, &ink.stroke].into_iter().filter_map(|p| p.server.as_deref()) {
            let (feature, problem) = match tags_by_id.get(&Some(id)) {
                Some(name) => (*name, format!("is a <{name}>, which is not supported")),
                None => (id, "refers to no element".to_owned()),
            };
            warn(element, feature, &format!("the paint `url(#{id})` {problem}"));
        }
        let dashed = ink.stroke.solid != PaintFallback::None && !ink.dashes.is_empty();
        if dashed && attributes.get("pathLength").is_some() {
            warn(element, "pathLength", "`pathLength` is not supported, and is ignored");
        }
    }
    for (element, Tag { name, kind }, _) in in_document_order() {
        if ACTIVE.contains(&name.as_str()) {
            warn(element, name, &format!("<{name}> is not supported, and is left out"));
        }
        // An element may be missing from the list only because its `display` was not understood.
        let parent = scene.tree::<Dom>().parent(element);
        if parent.is_none_or(|parent| scene.has::<DrawOrder>(parent))
            && *kind != Kind::Inert
            && let Some(message) = scene.get::<Ignored>(element).and_then(|i| i.0.get("display"))
        {
            warn(element, "display", message);
        }
    }
    if let Some(shape) = scene.resource::<Canvas>().out_of_range {
        warn(shape, "range", "a shape that reaches millions of pixels away is left out");
    }
    warnings
}
