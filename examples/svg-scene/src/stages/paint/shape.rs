//! One shape, as the rasteriser takes it.

use super::Entry;
use crate::css::{self, Ink};
use crate::stages::Viewport;
use svgtypes::PaintFallback;
use tiny_skia::{Paint, Path, PathStroker, Pixmap, Rect, Stroke, StrokeDash, Transform};

/// The rasteriser's arithmetic breaks down, and then panics, some way beyond this many pixels.
const RANGE: f32 = 4_194_304.0;

/// A longer mitre is no different in practice, and would put its shape out of range.
const MAX_MITER_LIMIT: f32 = 1000.0;

pub struct Shape<'a> {
    path: &'a Path,
    ink: &'a Ink,
    transform: Transform,
    fill: Option<Paint<'static>>,
    stroke: Option<(Paint<'static>, Stroke)>,
    /// Holds every pixel that the shape can touch.
    pub bounds: Rect,
}

impl<'a> Shape<'a> {
    /// `None` if the entry draws nothing itself.
    pub fn new(entry: Entry<'a>, viewport: &Viewport) -> Option<Self> {
        let (path, ink, transform) = (entry.outline?.path.as_ref()?, entry.ink, entry.transform.0);

        let fill = solid(ink, &ink.fill, ink.fill_opacity);
        let stroke = solid(ink, &ink.stroke, ink.stroke_opacity).zip(pen(ink, viewport));
        let flattened = transform.is_finite() && transform.invert().is_none();
        if !ink.visible || flattened || (fill.is_none() && stroke.is_none()) {
            return None;
        }
        // A mitre reaches at most its limit in half-widths, and a square cap √2 of them.
        let reach =
            stroke.as_ref().map_or(0.0, |(_, pen)| pen.width * pen.miter_limit.max(2.0) / 2.0);
        let bounds = || path.bounds().outset(reach, reach)?.transform(transform)?.outset(2.0, 2.0);
        let bounds = bounds().or(Rect::from_ltrb(-RANGE, -RANGE, RANGE, RANGE))?;
        Some(Self { path, ink, transform, fill, stroke, bounds })
    }

    fn in_range(&self) -> bool {
        let edges =
            [self.bounds.left(), self.bounds.top(), self.bounds.right(), self.bounds.bottom()];
        edges.iter().all(|edge| edge.abs() < RANGE)
    }

    /// The least area that holds the shape. It is slow to find.
    pub fn exact_bounds(&self) -> Option<Rect> {
        if !self.in_range() {
            return Some(self.bounds);
        }
        let scale = PathStroker::compute_resolution_scale(&self.transform);
        let stroked = self.stroke.as_ref().and_then(|(_, pen)| self.path.stroke(pen, scale));
        let path = stroked.unwrap_or_else(|| self.path.clone());
        path.transform(self.transform)?.compute_tight_bounds()
    }

    /// Draws on a pixmap whose top left corner lies at `x`, `y` in the picture, unless the
    /// shape is out of range.
    pub fn draw(&self, pixmap: &mut Pixmap, x: i32, y: i32) -> bool {
        if !self.in_range() {
            return false;
        }
        let transform = self.transform.post_translate(-x as f32, -y as f32);
        let stroke = |pixmap: &mut Pixmap| {
            if let Some((paint, pen)) = &self.stroke {
                pixmap.stroke_path(self.path, paint, pen, transform, None);
            }
        };
        if self.ink.stroke_first {
            stroke(pixmap);
        }
        if let Some(paint) = &self.fill {
            pixmap.fill_path(self.path, paint, self.ink.fill_rule, transform, None);
        }
        if !self.ink.stroke_first {
            stroke(pixmap);
        }
        true
    }
}

fn solid(ink: &Ink, paint: &css::Paint, opacity: f32) -> Option<Paint<'static>> {
    let svgtypes::Color { red, green, blue, alpha } = match paint.solid {
        PaintFallback::None => return None,
        // It is inherited as a keyword, and so means the colour of the shape that uses it.
        PaintFallback::CurrentColor => ink.colour,
        PaintFallback::Color(colour) => colour,
    };
    let mut paint = Paint { anti_alias: ink.anti_alias, ..Paint::default() };
    paint.set_color_rgba8(red, green, blue, (f32::from(alpha) * opacity).round() as u8);
    Some(paint)
}

fn pen(ink: &Ink, viewport: &Viewport) -> Option<Stroke> {
    let width = viewport.diagonal(ink.stroke_width);
    let dashes: Vec<f32> = ink.dashes.iter().map(|&dash| viewport.diagonal(dash)).collect();
    // A list of odd length is repeated, so that dashes and gaps alternate.
    let dashes = dashes.repeat(1 + dashes.len() % 2);
    (width > 0.0).then(|| Stroke {
        width,
        miter_limit: ink.miter_limit.min(MAX_MITER_LIMIT),
        line_cap: ink.cap,
        line_join: ink.join,
        dash: StrokeDash::new(dashes, viewport.diagonal(ink.dash_offset)),
    })
}
