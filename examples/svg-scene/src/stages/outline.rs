//! Computed geometry → paths. It follows the style, because geometry may come from CSS.

use super::{Viewport, ViewportChanged};
use crate::css::{Geometry, Length};
use crate::scene::{Kind, Shape, Tag, Work};
use ecs::prelude::*;
use svgtypes::{NumberListParser, PathParser, PathSegment, SimplePathSegment};
use tiny_skia::{Path, PathBuilder, Point};

/// A shape's path, in its own coordinates.
#[derive(Component, Default, PartialEq)]
#[component(track)]
pub struct Outline {
    /// `None` if the shape is empty.
    pub path: Option<Path>,
    /// The attribute whose data has an error, and why. The path then ends there, as SVG asks.
    pub error: Option<(&'static str, String)>,
}

pub fn build(
    viewport: Res<Viewport>,
    mut new_viewport: EventReader<ViewportChanged>,
    changed: Query<Entity, Changed<Geometry>>,
    mut shapes: Query<(Entity, &Tag, &Geometry, &mut Outline)>,
    mut work: ResMut<Work>,
) {
    let mut stale: Vec<Entity> = changed.iter().collect();
    if new_viewport.read().count() > 0 {
        let relative = shapes.iter().filter(|(_, _, geometry, _)| geometry.has_percentages());
        stale.extend(relative.map(|(shape, ..)| shape).filter(|&shape| !changed.contains(shape)));
    }
    for element in stale {
        if let Some((_, tag, geometry, mut outline)) = shapes.get_mut(element)
            && let Kind::Shape(shape) = tag.kind
        {
            work.outlined += 1;
            outline.set_if_neq(trace(shape, geometry, &viewport));
        }
    }
}

fn trace(shape: Shape, g: &Geometry, viewport: &Viewport) -> Outline {
    let [x, y] = viewport.units.map(|whole| move |length: Length| length.of(whole));
    let (rx, ry) = (g.rx.map(x), g.ry.map(y));
    let (rx, ry) = (rx.or(ry).unwrap_or(0.0), ry.or(rx).unwrap_or(0.0));
    let (mut path, mut error) = (PathBuilder::new(), None);
    match shape {
        Shape::Path => error = path_data(&mut path, &g.data).err().map(|why| ("d", why)),
        Shape::Rect => {
            let size = [g.width.map_or(0.0, x), g.height.map_or(0.0, y)];
            rect(&mut path, [x(g.x), y(g.y)], size, [rx, ry]);
        }
        Shape::Circle => ellipse(&mut path, [x(g.cx), y(g.cy)], [viewport.diagonal(g.r); 2]),
        Shape::Ellipse => ellipse(&mut path, [x(g.cx), y(g.cy)], [rx, ry]),
        Shape::Line => {
            path.move_to(x(g.x1), y(g.y1));
            path.line_to(x(g.x2), y(g.y2));
        }
        Shape::Polyline | Shape::Polygon => {
            error = points(&mut path, &g.points).err().map(|why| ("points", why));
            if shape == Shape::Polygon {
                path.close();
            }
        }
    }
    Outline { path: path.finish(), error }
}

fn rect(path: &mut PathBuilder, [left, top]: [f32; 2], size: [f32; 2], radii: [f32; 2]) {
    if size.contains(&0.0) {
        return;
    }
    let (right, bottom) = (left + size[0], top + size[1]);
    let rounded = !radii.contains(&0.0);
    let [rx, ry] = [0, 1].map(|i| if rounded { radii[i].min(size[i] / 2.0) } else { 0.0 });
    path.move_to(left + rx, top);
    for [from, corner, to] in [
        [(right - rx, top), (right, top), (right, top + ry)],
        [(right, bottom - ry), (right, bottom), (right - rx, bottom)],
        [(left + rx, bottom), (left, bottom), (left, bottom - ry)],
        [(left, top + ry), (left, top), (left + rx, top)],
    ] {
        path.line_to(from.0, from.1);
        if rounded {
            quarter(path, corner, to);
        }
    }
    path.close();
}

/// Starts at three o'clock and goes clockwise, which is where SVG's dashes go.
fn ellipse(path: &mut PathBuilder, [x, y]: [f32; 2], radii @ [rx, ry]: [f32; 2]) {
    if radii.contains(&0.0) {
        return;
    }
    path.move_to(x + rx, y);
    quarter(path, (x + rx, y + ry), (x, y + ry));
    quarter(path, (x - rx, y + ry), (x - rx, y));
    quarter(path, (x - rx, y - ry), (x, y - ry));
    quarter(path, (x + rx, y - ry), (x + rx, y));
    path.close();
}

/// A quarter of an ellipse, from the current point round `corner`.
fn quarter(path: &mut PathBuilder, corner: (f32, f32), to: (f32, f32)) {
    // How far towards the corner the control points of the usual cubic lie: 4(√2 − 1)/3.
    const PULL: f32 = 0.552_284_8;
    let pulled = |(x, y): (f32, f32)| (x + (corner.0 - x) * PULL, y + (corner.1 - y) * PULL);
    let Point { x, y } = path.last_point().unwrap_or_default();
    let (first, second) = (pulled((x, y)), pulled(to));
    path.cubic_to(first.0, first.1, second.0, second.1, to.0, to.1);
}

/// The number of curves in an arc grows with its size, so that must have a bound.
const MAX_COORDINATE: f64 = 1e12;

fn in_range<const N: usize>(numbers: [f64; N]) -> Result<[f32; N], String> {
    match numbers.iter().find(|number| number.abs() > MAX_COORDINATE) {
        Some(number) => Err(format!("{number:e} is too large")),
        None => Ok(numbers.map(|number| number as f32)),
    }
}

fn points(path: &mut PathBuilder, text: &str) -> Result<(), String> {
    let mut numbers = NumberListParser::from(text).map(|n| n.map_err(|error| error.to_string()));
    while let Some(x) = numbers.next() {
        let [x, y] = in_range([x?, numbers.next().ok_or("the last point has no y")??])?;
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    Ok(())
}

fn path_data(path: &mut PathBuilder, text: &str) -> Result<(), String> {
    for segment in PathParser::from(text).map_while(Result::ok) {
        if let PathSegment::EllipticalArc { rx, ry, x, y, .. } = segment {
            in_range([rx, ry, x, y])?;
        }
    }
    for segment in svgtypes::SimplifyingPathParser::from(text) {
        match segment.map_err(|error| error.to_string())? {
            SimplePathSegment::MoveTo { x, y } => in_range([x, y]).map(|[x, y]| path.move_to(x, y)),
            SimplePathSegment::LineTo { x, y } => in_range([x, y]).map(|[x, y]| path.line_to(x, y)),
            SimplePathSegment::Quadratic { x1, y1, x, y } => {
                in_range([x1, y1, x, y]).map(|[x1, y1, x, y]| path.quad_to(x1, y1, x, y))
            }
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => in_range([x1, y1, x2, y2, x, y])
                .map(|[x1, y1, x2, y2, x, y]| path.cubic_to(x1, y1, x2, y2, x, y)),
            SimplePathSegment::ClosePath => {
                path.close();
                Ok(())
            }
        }?;
    }
    Ok(())
}
