//! The values of properties. Each parser takes trimmed text, and gives `None` if it is invalid.

use std::sync::Arc;
use svgtypes::{Color, LengthListParser, LengthUnit, PaintFallback};
use tiny_skia::{FillRule, LineCap, LineJoin};

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Px(f32),
    /// A computed style has none of these.
    Em(f32),
    /// A share of the viewport, which stays relative when it is inherited.
    Percent(f32),
}

impl Length {
    pub const ZERO: Self = Self::Px(0.0);

    /// The length in user units, if it is relative to `whole`.
    pub fn of(self, whole: f32) -> f32 {
        match self {
            Self::Px(px) => px,
            Self::Em(em) => em * whole,
            Self::Percent(percent) => percent * whole / 100.0,
        }
    }

    pub(super) fn resolve_em(&mut self, font_size: f32) {
        if let Self::Em(_) = self {
            *self = Self::Px(self.of(font_size));
        }
    }

    fn new(svgtypes::Length { number, unit }: svgtypes::Length) -> Option<Self> {
        let (length, scale): (fn(f32) -> Self, f64) = match unit {
            LengthUnit::None | LengthUnit::Px => (Self::Px, 1.0),
            LengthUnit::In => (Self::Px, 96.0),
            LengthUnit::Cm => (Self::Px, 96.0 / 2.54),
            LengthUnit::Mm => (Self::Px, 96.0 / 25.4),
            LengthUnit::Pt => (Self::Px, 96.0 / 72.0),
            LengthUnit::Pc => (Self::Px, 16.0),
            LengthUnit::Em => (Self::Em, 1.0),
            LengthUnit::Ex => (Self::Em, 0.5),
            LengthUnit::Percent => (Self::Percent, 1.0),
        };
        finite(number * scale).map(length)
    }

    fn is_size(&self) -> bool {
        self.of(1.0) >= 0.0
    }
}

#[derive(Clone, PartialEq)]
pub struct Paint {
    /// The id of a gradient or a pattern. They are not supported, so `solid` stands in.
    pub server: Option<Arc<str>>,
    pub solid: PaintFallback,
}

impl Paint {
    pub const NONE: Self = Self { server: None, solid: PaintFallback::None };

    pub fn colour(colour: Color) -> Self {
        Self { server: None, solid: PaintFallback::Color(colour) }
    }
}

fn finite(number: f64) -> Option<f32> {
    Some(number as f32).filter(|number| number.is_finite())
}

fn keyword<T: Copy>(text: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(name, _)| text.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

pub fn number(text: &str) -> Option<f32> {
    finite(text.parse().ok()?)
}

pub fn length(text: &str) -> Option<Length> {
    Length::new(text.to_ascii_lowercase().parse().ok()?)
}

pub fn size(text: &str) -> Option<Length> {
    length(text).filter(Length::is_size)
}

pub fn size_or_auto(text: &str) -> Option<Option<Length>> {
    keyword(text, &[("auto", None)]).or_else(|| size(text).map(Some))
}

pub fn font_size(text: &str) -> Option<Length> {
    let absolute = [
        ("xx-small", 9.0),
        ("x-small", 10.0),
        ("small", 13.0),
        ("medium", 16.0),
        ("large", 18.0),
        ("x-large", 24.0),
        ("xx-large", 32.0),
    ];
    let relative = keyword(text, &[("smaller", 1.0 / 1.2), ("larger", 1.2)]).map(Length::Em);
    keyword(text, &absolute).map(Length::Px).or(relative).or_else(|| size(text))
}

pub fn dashes(text: &str) -> Option<Vec<Length>> {
    match text.to_ascii_lowercase().as_str() {
        "none" => Some(Vec::new()),
        list => LengthListParser::from(list)
            .map(|dash| Length::new(dash.ok()?).filter(Length::is_size))
            .collect(),
    }
}

pub fn opacity(text: &str) -> Option<f32> {
    let (digits, whole) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
    Some((number(digits)? / whole).clamp(0.0, 1.0))
}

pub fn miter_limit(text: &str) -> Option<f32> {
    number(text).filter(|&limit| limit >= 1.0)
}

pub fn paint(text: &str) -> Option<Paint> {
    let keywords = [("none", PaintFallback::None), ("currentColor", PaintFallback::CurrentColor)];
    if let Some(solid) = keyword(text, &keywords) {
        return Some(Paint { server: None, solid });
    }
    match svgtypes::Paint::from_str(text).ok()? {
        svgtypes::Paint::Color(colour) => Some(Paint::colour(colour)),
        svgtypes::Paint::FuncIRI(id, fallback) => {
            Some(Paint { server: Some(id.into()), solid: fallback.unwrap_or(PaintFallback::None) })
        }
        _ => None,
    }
}

pub fn fill_rule(text: &str) -> Option<FillRule> {
    keyword(text, &[("nonzero", FillRule::Winding), ("evenodd", FillRule::EvenOdd)])
}

pub fn line_cap(text: &str) -> Option<LineCap> {
    use LineCap::{Butt, Round, Square};
    keyword(text, &[("butt", Butt), ("round", Round), ("square", Square)])
}

pub fn line_join(text: &str) -> Option<LineJoin> {
    use LineJoin::{Bevel, Miter, MiterClip, Round};
    keyword(
        text,
        &[("miter", Miter), ("miter-clip", MiterClip), ("round", Round), ("bevel", Bevel)],
    )
}

/// svgtypes would take an invalid order for `normal`.
pub fn stroke_first(text: &str) -> Option<bool> {
    let text = text.to_ascii_lowercase();
    let order: Vec<&str> = text.split_ascii_whitespace().collect();
    let named = ["fill", "stroke", "markers"].iter().filter(|part| order.contains(part)).count();
    let first = order.iter().find(|&&part| part != "markers");
    (named == order.len() || text == "normal").then_some(first == Some(&"stroke"))
}

pub fn anti_alias(text: &str) -> Option<bool> {
    let smooth = keyword(text, &[("auto", true), ("geometricPrecision", true)]);
    smooth.or(keyword(text, &[("crispEdges", false), ("optimizeSpeed", false)]))
}

pub fn visible(text: &str) -> Option<bool> {
    keyword(text, &[("visible", true), ("hidden", false), ("collapse", false)])
}

/// SVG has no layout, so every kind of box means the same. `contents` is not supported.
pub fn displayed(text: &str) -> Option<bool> {
    const BOXES: &str = "inline block run-in flow flow-root list-item flex grid ruby table \
        inline-block inline-flex inline-grid inline-table table-caption table-cell table-column \
        table-column-group table-footer-group table-header-group table-row table-row-group \
        compact marker";
    let is_box = |word: &str| BOXES.split(' ').any(|known| word.eq_ignore_ascii_case(known));
    let shown = text.split_ascii_whitespace().all(is_box).then_some(true);
    keyword(text, &[("none", false)]).or(shown)
}

/// An empty list of languages or extensions fails everywhere. Any other depends on the viewer, and
/// is not supported.
pub fn condition(text: &str) -> Option<bool> {
    text.is_empty().then_some(false)
}

/// Takes the data out of CSS's `path("…")`. The outline stage reads it.
pub fn path_data(text: &str) -> Option<Arc<str>> {
    let quoted = || text.strip_prefix("path(")?.strip_suffix(')').map(str::trim);
    let data = || quoted()?.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']);
    keyword(text, &[("none", "")]).or_else(data).map(Arc::from)
}
