//! The render list → pixels.

mod layers;
mod shape;

use super::{DrawOrder, GlobalTransform, Outline, Viewport, ViewportChanged};
use crate::css::{Display, Ink, Opacity};
use crate::scene::{Restructured, Root, Work};
use crate::{Diagnostic, Position};
use ecs::prelude::*;
use layers::Layers;
use shape::Shape;
use tiny_skia::{Pixmap, Rect};

pub struct Canvas {
    /// The last picture, or why there is none.
    pub picture: Result<Pixmap, Diagnostic>,
    /// The first shape that was too large to draw.
    pub out_of_range: Option<Entity>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self::failed(None, "the document has not been rendered")
    }
}

impl Canvas {
    fn failed(position: Option<&Position>, message: &str) -> Self {
        Self { picture: Err(Diagnostic::new(position.copied(), message)), out_of_range: None }
    }
}

/// An entry of the render list. Its first term gives the order.
#[derive(QueryData, Clone, Copy)]
pub struct Entry<'a> {
    order: &'a DrawOrder,
    element: Entity,
    opacity: &'a Opacity,
    ink: &'a Ink,
    transform: &'a GlobalTransform,
    outline: Option<&'a Outline>,
    position: Option<&'a Position>,
}

type Repainted = Or<(Changed<Ink>, Changed<Opacity>, Changed<Outline>, Changed<GlobalTransform>)>;

pub fn is_stale(
    repainted: Query<&DrawOrder, Repainted>,
    toggled: Query<Entity, Changed<Display>>,
    mut restructured: Restructured,
    mut new_viewport: EventReader<ViewportChanged>,
) -> bool {
    let resized = new_viewport.read().count() > 0;
    restructured.take() || resized || !repainted.is_empty() || !toggled.is_empty()
}

pub fn paint(
    list: Query<Entry>,
    root: Query<&Position, With<Root>>,
    viewport: Res<Viewport>,
    mut canvas: ResMut<Canvas>,
    mut work: ResMut<Work>,
) {
    let entries: Vec<(Entry, Option<Shape>)> =
        list.iter().in_column_order().map(|entry| (entry, Shape::new(entry, &viewport))).collect();
    *canvas = match Layers::new(size(&entries, &viewport)) {
        Ok(layers) => draw(&entries, layers, &mut work),
        Err(message) => Canvas::failed(root.single().ok(), &message),
    };
}

/// The size that the document gives, or else one that holds the drawing.
fn size(entries: &[(Entry, Option<Shape>)], viewport: &Viewport) -> [f32; 2] {
    let extent = |edge: fn(&Rect) -> f32| {
        let bounds = entries.iter().filter_map(|(_, shape)| shape.as_ref()?.exact_bounds());
        bounds.map(|bounds| edge(&bounds).ceil()).fold(1.0, f32::max)
    };
    let [width, height] = viewport.pixels;
    [width.unwrap_or_else(|| extent(Rect::right)), height.unwrap_or_else(|| extent(Rect::bottom))]
}

fn draw(entries: &[(Entry, Option<Shape>)], mut layers: Layers, work: &mut Work) -> Canvas {
    let mut out_of_range = None;
    for ((entry, shape), bounds) in entries.iter().zip(bounds_with_content(entries)) {
        layers.close_from(entry.order.depth);
        if entry.opacity.alpha < 1.0
            && let Err(message) = layers.open(entry.order.depth, entry.opacity.alpha, bounds)
        {
            return Canvas::failed(entry.position, &message);
        }
        if let Some(shape) = shape {
            work.painted += 1;
            if !layers.draw(shape) {
                out_of_range.get_or_insert(entry.element);
            }
        }
    }
    Canvas { picture: Ok(layers.finish()), out_of_range }
}

/// The area that each entry and its content can touch, so that a layer need be no larger.
fn bounds_with_content(entries: &[(Entry, Option<Shape>)]) -> Vec<Option<Rect>> {
    let mut bounds = vec![None; entries.len()];
    // Going backwards, the entries that have not met their parent yet.
    let mut orphans: Vec<(usize, Option<Rect>)> = Vec::new();
    for ((entry, shape), bounds) in entries.iter().zip(&mut bounds).rev() {
        *bounds = shape.as_ref().map(|shape| shape.bounds);
        while let Some((_, child)) = orphans.pop_if(|(depth, _)| *depth > entry.order.depth) {
            *bounds = bounds.zip(child).and_then(|(a, b)| a.join(&b)).or(*bounds).or(child);
        }
        orphans.push((entry.order.depth, *bounds));
    }
    bounds
}
