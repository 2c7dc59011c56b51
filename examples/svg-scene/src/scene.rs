//! The world, and the components that hold the document as it was written.

use crate::Position;
use crate::css::{Display, Geometry, Ink, LocalTransform, Opacity};
use crate::stages::{
    AuthoredStyle, Canvas, CascadedStyle, DrawOrder, GlobalTransform, Ignored, MatchedRules,
    Outline, Selectable, Stylesheet, StylesheetChanged, Viewport, ViewportChanged, Zoom,
};
use ecs::prelude::*;
use std::collections::BTreeMap;

/// Marks the tree of elements.
pub struct Dom;

world! {
    pub struct Scene {
        components {
            // What was written.
            Tree<Dom>, Root, Tag, Attributes, Text, Position,
            // What the stages make of it, in order.
            AuthoredStyle, Selectable, MatchedRules, CascadedStyle, Ignored,
            Ink, Geometry, LocalTransform, Opacity, Display,
            Outline, GlobalTransform, DrawOrder,
        }
        resources { Stylesheet, Zoom, Viewport, Canvas, Work }
        events { StylesheetChanged, ViewportChanged }
    }
}

/// Marks the outermost `<svg>`.
#[derive(Component)]
pub struct Root;

/// What an element is. It never changes.
#[derive(Component)]
pub struct Tag {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Container,
    Shape(Shape),
    /// Draws nothing by itself in any renderer, and nor does what is inside it.
    Inert,
    Unsupported,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Path,
    Rect,
    Circle,
    Ellipse,
    Line,
    Polyline,
    Polygon,
}

impl Kind {
    /// The kind of an SVG element other than the root.
    pub fn of(name: &str) -> Self {
        match name {
            "g" | "a" => Self::Container,
            "path" => Self::Shape(Shape::Path),
            "rect" => Self::Shape(Shape::Rect),
            "circle" => Self::Shape(Shape::Circle),
            "ellipse" => Self::Shape(Shape::Ellipse),
            "line" => Self::Shape(Shape::Line),
            "polyline" => Self::Shape(Shape::Polyline),
            "polygon" => Self::Shape(Shape::Polygon),
            "style" | "title" | "desc" | "metadata" | "view" | "defs" | "symbol" | "marker"
            | "linearGradient" | "radialGradient" | "pattern" | "clipPath" | "mask" | "filter"
            | "font" | "font-face" | "color-profile" | "cursor" => Self::Inert,
            _ => Self::Unsupported,
        }
    }
}

/// The attributes that have no namespace, and `xlink:href`.
#[derive(Component, Default)]
#[component(track)]
pub struct Attributes(pub BTreeMap<String, String>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }
}

/// The content of a `<style>`.
#[derive(Component, Default, PartialEq)]
#[component(sparse, track)]
pub struct Text(pub String);

/// A place for each stage's result. Spawning it counts as a change, so every stage fills it in.
#[derive(Bundle, Default)]
struct Results {
    authored: AuthoredStyle,
    selectable: Selectable,
    matched: MatchedRules,
    cascaded: (CascadedStyle, Ignored),
    computed: (Ink, Geometry, LocalTransform, Opacity, Display),
    global: GlobalTransform,
}

impl Scene {
    /// Adds an element as the last child of `parent`, which is alive, or else as the root.
    pub fn spawn_element(&mut self, parent: Option<Entity>, name: &str, kind: Kind) -> Entity {
        let tag = Tag { name: name.to_owned(), kind };
        let element = self.spawn((tag, Attributes::default(), Results::default()));
        let extra = match (parent, kind) {
            (None, _) => self.insert(element, Root),
            (_, Kind::Shape(_)) => self.insert(element, Outline::default()),
            _ if name == "style" => self.insert(element, Text::default()),
            _ => Ok(()),
        };
        extra.expect("the element has just been spawned");
        if let Some(parent) = parent {
            self.tree_mut::<Dom>().append(parent, element).expect("a new leaf forms no cycle");
        }
        element
    }
}

/// Tells a system whether any element has been added, moved or removed since it last ran.
#[derive(SystemParam)]
pub struct Restructured<'w> {
    moved: Query<'w, Entity, Changed<Tree<Dom>>>,
    removed: Removed<'w, Tree<Dom>>,
}

impl Restructured<'_> {
    pub fn take(&mut self) -> bool {
        self.removed.read().count() > 0 || !self.moved.is_empty()
    }
}

/// How many elements each stage has worked on in one render.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Work {
    /// Their attributes were parsed.
    pub parsed: usize,
    /// They were matched against the stylesheet's selectors.
    pub matched: usize,
    /// Their winning declarations were chosen.
    pub cascaded: usize,
    /// Their style was computed.
    pub styled: usize,
    /// Their path was built.
    pub outlined: usize,
    /// Their transform to pixels was computed.
    pub placed: usize,
    /// They were given their place in the render list.
    pub ordered: usize,
    /// They were drawn.
    pub painted: usize,
}
