//! What one `name: value`, or one attribute, means for the picture.

use super::Value;
use super::properties::Parsed;
use crate::diagnostic::excerpt;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct Declaration {
    pub name: &'static str,
    pub meaning: Meaning,
    pub important: bool,
}

/// What cannot be drawn goes through the cascade too, so that it gives a warning only if it wins.
#[derive(Clone, PartialEq)]
pub enum Meaning {
    Set(Value),
    /// It is not supported, or not valid. This is the warning.
    Ignored(Arc<str>),
    /// An unsupported property at a value that does nothing.
    Harmless,
}

/// The unsupported properties that can change a picture of shapes, each with its values that do not.
/// Any other unknown name concerns text, interaction or an editor.
const UNSUPPORTED: &[(&[&str], &[&str])] = &[
    (&["clip-path", "mask", "mask-image", "filter", "vector-effect"], &["none"]),
    (&["marker", "marker-start", "marker-mid", "marker-end"], &["none"]),
    (&["translate", "rotate", "scale", "offset-path", "animation", "animation-name"], &["none"]),
    (&Declaration::ROOT_ONLY, &["none", "transparent", "0"]),
    (&["outline"], &["none", "0"]),
    (&["mix-blend-mode"], &["normal"]),
    (&["color-interpolation"], &["auto", "srgb"]),
    (&["transform-origin"], &["0 0", "0px 0px", "0% 0%", "left top", "top left"]),
    (&["transform-box"], &["view-box"]),
    (&["all", "requiredFeatures"], &[]),
];

/// These are attributes and not properties. The rest of them have capitals, as no property does.
const ATTRIBUTES_ONLY: [&str; 5] = ["x1", "y1", "x2", "y2", "points"];

/// The attributes that decide whether an element is processed. An empty one has a meaning too.
const CONDITIONS: [&str; 3] = ["systemLanguage", "requiredExtensions", "requiredFeatures"];

/// The attributes of geometry, and the elements that have them. On any other they mean nothing, and
/// so give a child nothing to inherit.
const GEOMETRY: &[(&[&str], &[&str])] = &[
    (&["x", "y", "width", "height"], &["svg", "rect"]),
    (&["viewBox", "preserveAspectRatio"], &["svg"]),
    (&["cx", "cy"], &["circle", "ellipse"]),
    (&["r"], &["circle"]),
    (&["rx", "ry"], &["rect", "ellipse"]),
    (&["x1", "y1", "x2", "y2"], &["line"]),
    (&["points"], &["polyline", "polygon"]),
    (&["d"], &["path"]),
];

impl Declaration {
    /// These decorate a CSS box, which only the root has.
    pub const ROOT_ONLY: [&str; 5] =
        ["background", "background-color", "background-image", "border", "box-shadow"];

    /// An attribute of a `tag` element, or `None` if it has no bearing on the picture.
    pub fn attribute(tag: &str, name: &str, text: &str) -> Option<Self> {
        let (text, is_condition) = (text.trim(), CONDITIONS.contains(&name));
        let owners = GEOMETRY.iter().find(|(names, _)| names.contains(&name));
        if (text.is_empty() && !is_condition) || owners.is_some_and(|o| !o.1.contains(&tag)) {
            return None;
        }
        if is_condition || owners.is_some() || name == "transform" {
            return Self::new(name, text, Value::parse_attribute(name, text));
        }
        Self::property(name, text)
    }

    /// A property in the syntax of CSS, which the remaining presentation attributes share.
    fn property(name: &str, text: &str) -> Option<Self> {
        let text = match text.trim() {
            "" => return None,
            text if name == "color" && text.eq_ignore_ascii_case("currentColor") => "inherit",
            text => text,
        };
        Self::new(name, text, Value::parse(name, text))
    }

    fn new(name: &str, text: &str, parsed: Parsed) -> Option<Self> {
        let ignored = |why| Meaning::Ignored(format!("`{name}: {}` {why}", excerpt(text)).into());
        let (name, meaning) = match parsed {
            Some((name, Some(value))) => (name, Meaning::Set(value)),
            Some((name, None)) => (name, ignored("is invalid or not supported, and is ignored")),
            None => {
                let (name, harmless) = UNSUPPORTED.iter().find_map(|&(names, harmless)| {
                    Some((*names.iter().find(|&&known| known == name)?, harmless))
                })?;
                let resets: &[_] = match name {
                    "all" | "requiredFeatures" => &[],
                    // A parent without a transform has given no warning for its own value.
                    "transform-origin" | "transform-box" => &["initial", "unset", "revert"],
                    _ => &["initial", "unset", "revert", "inherit"],
                };
                if harmless.iter().chain(resets).any(|value| text.eq_ignore_ascii_case(value)) {
                    (name, Meaning::Harmless)
                } else {
                    (name, ignored("is not supported, and is ignored"))
                }
            }
        };
        Some(Self { name, meaning, important: false })
    }

    /// A declaration of CSS, or `None` if it has no bearing on the picture.
    pub(super) fn css(text: &str) -> Option<Self> {
        // An escape in a name could spell any property.
        let is_plain = |(name, _): &(&str, &str)| !name.contains('\\') && !text.ends_with('}');
        let Some((name, value)) = text.split_once(':').filter(is_plain) else {
            let warning = format!("`{}` is not a declaration, and is ignored", excerpt(text));
            let meaning = Meaning::Ignored(warning.into());
            return Some(Self { name: "style", meaning, important: false });
        };
        let name = name.trim().to_ascii_lowercase();
        if ATTRIBUTES_ONLY.contains(&name.as_str()) {
            return None;
        }
        let (value, important) = match value.rsplit_once('!') {
            Some((value, flag)) if flag.trim().eq_ignore_ascii_case("important") => (value, true),
            _ => (value, false),
        };
        let declaration = match name.as_str() {
            "font" => Self::property("font-size", font_size_in(value).unwrap_or(value)),
            name => Self::property(name, value),
        };
        Some(Self { important, ..declaration? })
    }
}

/// The size in a `font` shorthand, on which `em` depends. A bare number before it is a weight.
fn font_size_in(font: &str) -> Option<&str> {
    let mut words = font.split(|c: char| c.is_whitespace() || c == '/');
    words.find(|word| {
        word.parse::<f32>().is_err()
            && matches!(Value::parse("font-size", word), Some((_, Some(_))))
    })
}
