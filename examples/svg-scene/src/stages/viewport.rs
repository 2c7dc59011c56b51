//! The root's geometry → the size of the picture, and how the drawing fits into it.

use crate::css::{Geometry, Length};
use crate::scene::Root;
use ecs::prelude::*;
use svgtypes::{Align, AspectRatio};
use tiny_skia::Transform;

/// Pixels of the picture for each pixel of the document.
pub struct Zoom(pub f32);

impl Default for Zoom {
    fn default() -> Self {
        Self(1.0)
    }
}

#[derive(Default, PartialEq)]
pub struct Viewport {
    /// The picture's width and height. Where the document gives none, the drawing's extent decides.
    pub pixels: [Option<f32>; 2],
    /// The width and height that percentages refer to.
    pub units: [f32; 2],
    /// From the root's content to the document's pixels.
    pub view: Transform,
    /// From those to the picture's.
    pub zoom: Transform,
}

impl Viewport {
    /// Resolves a length that is neither horizontal nor vertical.
    pub fn diagonal(&self, length: Length) -> f32 {
        length.of(self.units[0].hypot(self.units[1]) / std::f32::consts::SQRT_2)
    }
}

/// The viewport is not what it was.
pub struct ViewportChanged;

pub fn fit(
    root: Query<&Geometry, With<Root>>,
    zoom: Res<Zoom>,
    mut viewport: ResMut<Viewport>,
    mut changed: EventWriter<ViewportChanged>,
) {
    if let Ok(new) = root.single().map(|root| of_root(root, zoom.0))
        && new != *viewport
    {
        *viewport = new;
        changed.send(ViewportChanged);
    }
}

fn of_root(root: &Geometry, zoom: f32) -> Viewport {
    let (size, units, view) = if let Some(view_box) = root.view_box {
        let units @ [w, h] = [view_box.w as f32, view_box.h as f32];
        // No page surrounds the picture, so a percentage is one of the view box.
        let size = match (root.width.map(|l| l.of(w)), root.height.map(|l| l.of(h))) {
            (Some(width), Some(height)) => [width, height],
            (Some(width), None) => [width, width * h / w],
            (None, Some(height)) => [height * w / h, height],
            (None, None) => units,
        };
        let view = stretch(units, size, root.fit);
        (size.map(Some), units, view.pre_translate(-view_box.x as f32, -view_box.y as f32))
    } else {
        let size = [root.width, root.height].map(|length| match length {
            Some(Length::Px(px)) => Some(px),
            _ => None,
        });
        (size, size.map(|side| side.unwrap_or(100.0)), Transform::identity())
    };
    let pixels = size.map(|side| side.map(|side| side * zoom));
    Viewport { pixels, units, view, zoom: Transform::from_scale(zoom, zoom) }
}

/// Maps a box of one size into another, as `preserveAspectRatio` says.
fn stretch(from: [f32; 2], to: [f32; 2], fit: AspectRatio) -> Transform {
    let (x, y) = (to[0] / from[0], to[1] / from[1]);
    let (left, top) = match fit.align {
        Align::None => return Transform::from_scale(x, y),
        Align::XMinYMin => (0.0, 0.0),
        Align::XMidYMin => (0.5, 0.0),
        Align::XMaxYMin => (1.0, 0.0),
        Align::XMinYMid => (0.0, 0.5),
        Align::XMidYMid => (0.5, 0.5),
        Align::XMaxYMid => (1.0, 0.5),
        Align::XMinYMax => (0.0, 1.0),
        Align::XMidYMax => (0.5, 1.0),
        Align::XMaxYMax => (1.0, 1.0),
    };
    let scale = if fit.slice { x.max(y) } else { x.min(y) };
    let spare = |axis: usize| to[axis] - from[axis] * scale;
    Transform::from_row(scale, 0.0, 0.0, scale, left * spare(0), top * spare(1))
}
