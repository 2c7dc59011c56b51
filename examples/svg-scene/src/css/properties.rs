//! The supported properties, in one component for each thing that depends on them.

use super::transform;
use super::values::{self, Length, Paint};
use ecs::prelude::*;
use std::sync::Arc;
use svgtypes::{AspectRatio, Color, ViewBox};
use tiny_skia::{FillRule, LineCap, LineJoin, Transform};

/// What a declaration asks for.
#[derive(Clone, PartialEq)]
pub enum Specified<T> {
    Inherit,
    Initial,
    Value(T),
}

impl<T> Specified<T> {
    fn parse(text: &str, inherited: bool, value: fn(&str) -> Option<T>) -> Option<Self> {
        match text.to_ascii_lowercase().as_str() {
            "inherit" => Some(Self::Inherit),
            "unset" | "revert" if inherited => Some(Self::Inherit),
            "initial" | "unset" | "revert" => Some(Self::Initial),
            // Cascade layers are not supported.
            "revert-layer" => None,
            _ => value(text).map(Self::Value),
        }
    }
}

/// `None` if there is no such property. Else its name, and the value if that is valid.
pub type Parsed = Option<(&'static str, Option<Value>)>;

/// Each line reads `"name" Variant field: Type = initial value, parser;`.
macro_rules! properties {
    ($(
        $(#[$doc:meta])* $group:ident, inherited: $inherited:literal {$(
            $name:literal $variant:ident $field:ident: $type:ty = $initial:expr, $parse:expr;
        )*}
    )*) => {
        /// A property and what is specified for it.
        #[derive(Clone, PartialEq)]
        pub enum Value {
            $($($variant(Specified<$type>),)*)*
        }

        impl Value {
            /// Reads a value in the syntax of CSS.
            pub(super) fn parse(name: &str, text: &str) -> Parsed {
                match name {
                    $($($name => {
                        Some(($name, Specified::parse(text, $inherited, $parse).map(Self::$variant)))
                    })*)*
                    _ => None,
                }
            }

            /// Whether it is a value of the property's own, and not a keyword such as `inherit`.
            fn is_literal(&self) -> bool {
                matches!(self, $($(Self::$variant(Specified::Value(_)))|*)|*)
            }

            /// Whether it says `inherit`.
            pub fn inherits(&self) -> bool {
                matches!(self, $($(Self::$variant(Specified::Inherit))|*)|*)
            }
        }

        $(
            $(#[$doc])*
            #[derive(Component, Clone, PartialEq)]
            #[component(track)]
            pub struct $group {
                $(pub $field: $type,)*
            }

            impl Default for $group {
                fn default() -> Self {
                    Self { $($field: $initial,)* }
                }
            }

            impl $group {
                /// Applies those of `values` that belong to this component.
                pub fn compute(values: &[Value], parent: &Self) -> Self {
                    let mut this = if $inherited { parent.clone() } else { Self::default() };
                    for value in values {
                        match value {
                            $(Value::$variant(specified) => match specified {
                                Specified::Inherit => this.$field.clone_from(&parent.$field),
                                Specified::Initial => this.$field = $initial,
                                Specified::Value(value) => this.$field.clone_from(value),
                            })*
                            _ => {}
                        }
                    }
                    this
                }
            }
        )*
    };
}

properties! {
    /// How a shape is painted. These are all the inherited properties.
    Ink, inherited: true {
        "color" Colour colour: Color = Color::black(), |text| text.parse().ok();
        "fill" Fill fill: Paint = Paint::colour(Color::black()), values::paint;
        "fill-opacity" FillOpacity fill_opacity: f32 = 1.0, values::opacity;
        "fill-rule" FillRule fill_rule: FillRule = FillRule::Winding, values::fill_rule;
        "stroke" Stroke stroke: Paint = Paint::NONE, values::paint;
        "stroke-opacity" StrokeOpacity stroke_opacity: f32 = 1.0, values::opacity;
        "stroke-width" StrokeWidth stroke_width: Length = Length::Px(1.0), values::size;
        "stroke-linecap" Cap cap: LineCap = LineCap::Butt, values::line_cap;
        "stroke-linejoin" Join join: LineJoin = LineJoin::Miter, values::line_join;
        "stroke-miterlimit" MiterLimit miter_limit: f32 = 4.0, values::miter_limit;
        "stroke-dasharray" Dashes dashes: Vec<Length> = Vec::new(), values::dashes;
        "stroke-dashoffset" DashOffset dash_offset: Length = Length::ZERO, values::length;
        "paint-order" StrokeFirst stroke_first: bool = false, values::stroke_first;
        "shape-rendering" AntiAlias anti_alias: bool = true, values::anti_alias;
        "visibility" Visible visible: bool = true, values::visible;
        "font-size" FontSize font_size: Length = Length::Px(16.0), values::font_size;
    }

    /// What a shape's outline, or the root's viewport, is made from. `None` stands for `auto`.
    Geometry, inherited: false {
        "x" X x: Length = Length::ZERO, values::length;
        "y" Y y: Length = Length::ZERO, values::length;
        "width" Width width: Option<Length> = None, values::size_or_auto;
        "height" Height height: Option<Length> = None, values::size_or_auto;
        "cx" Cx cx: Length = Length::ZERO, values::length;
        "cy" Cy cy: Length = Length::ZERO, values::length;
        "r" R r: Length = Length::ZERO, values::size;
        "rx" Rx rx: Option<Length> = None, values::size_or_auto;
        "ry" Ry ry: Option<Length> = None, values::size_or_auto;
        "x1" X1 x1: Length = Length::ZERO, values::length;
        "y1" Y1 y1: Length = Length::ZERO, values::length;
        "x2" X2 x2: Length = Length::ZERO, values::length;
        "y2" Y2 y2: Length = Length::ZERO, values::length;
        "d" Data data: Arc<str> = Arc::default(), values::path_data;
        "points" Points points: Arc<str> = Arc::default(), |text| Some(text.into());
        "viewBox" ViewBox view_box: Option<ViewBox> = None, |text| text.parse().ok().map(Some);
        "preserveAspectRatio" Fit fit: AspectRatio = AspectRatio::default(), |t| t.parse().ok();
    }

    /// From an element's coordinates to its parent's.
    LocalTransform, inherited: false {
        "transform" Transform matrix: Transform = Transform::identity(), transform::css;
    }

    /// Below 1, the element and its content are drawn on a layer of their own.
    Opacity, inherited: false {
        "opacity" Opacity alpha: f32 = 1.0, values::opacity;
    }

    /// Whether the element and its content are in the render list.
    Display, inherited: false {
        "display" Display shown: bool = true, values::displayed;
        "systemLanguage" Language language_fits: bool = true, values::condition;
        "requiredExtensions" Extensions extensions_fit: bool = true, values::condition;
    }
}

impl Value {
    /// Reads an attribute that has a grammar of SVG's own, without the keywords of CSS.
    pub(super) fn parse_attribute(name: &str, text: &str) -> Parsed {
        let (name, value) = Self::parse(name, text)?;
        let value = match name {
            "transform" => transform::attribute(text).map(Specified::Value).map(Self::Transform),
            "d" if text != "none" => Some(Self::Data(Specified::Value(text.into()))),
            _ => value.filter(Self::is_literal),
        };
        Some((name, value))
    }
}

impl Display {
    /// No value of `display` brings back an element whose conditions fail.
    pub fn is_drawn(&self) -> bool {
        self.shown && self.language_fits && self.extensions_fit
    }
}

impl Ink {
    /// Turns font-relative lengths into pixels, which is how children inherit them.
    pub fn resolve_em(mut self, parent: &Self) -> Self {
        let font_size = self.font_size.of(parent.em());
        self.font_size = Length::Px(font_size);
        let lengths = [&mut self.stroke_width, &mut self.dash_offset].into_iter();
        lengths.chain(&mut self.dashes).for_each(|length| length.resolve_em(font_size));
        self
    }

    /// The font size in pixels, once it is resolved.
    pub fn em(&self) -> f32 {
        self.font_size.of(0.0)
    }
}

/// Iterates over the lengths of a `Geometry`, by `&` or by `&mut`.
macro_rules! lengths {
    ($geometry:expr) => {{
        let Geometry { x, y, cx, cy, r, x1, y1, x2, y2, width, height, rx, ry, .. } = $geometry;
        let optional = [width, height, rx, ry].into_iter().flatten();
        [x, y, cx, cy, r, x1, y1, x2, y2].into_iter().chain(optional)
    }};
}

impl Geometry {
    /// Turns font-relative lengths into pixels.
    pub fn resolve_em(mut self, font_size: f32) -> Self {
        lengths!(&mut self).for_each(|length| length.resolve_em(font_size));
        self
    }

    /// Whether it depends on the viewport.
    pub fn has_percentages(&self) -> bool {
        lengths!(self).any(|length| matches!(length, Length::Percent(_)))
    }
}
