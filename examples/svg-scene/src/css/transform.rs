//! Transform lists, which the attribute and CSS spell differently.

use super::values::{Length, length, number};
use svgtypes::Angle;
use tiny_skia::Transform;

/// Reads the attribute, whose arguments are bare numbers.
pub fn attribute(text: &str) -> Option<Transform> {
    let list = if text == "none" { "" } else { text };
    let svgtypes::Transform { a, b, c, d, e, f } = list.parse().ok()?;
    let [a, b, c, d, e, f] = [a, b, c, d, e, f].map(|number| number as f32);
    Some(Transform::from_row(a, b, c, d, e, f)).filter(Transform::is_finite)
}

/// Reads the property.
pub fn css(text: &str) -> Option<Transform> {
    if text.eq_ignore_ascii_case("none") {
        return Some(Transform::identity());
    }
    text.to_ascii_lowercase()
        .split_inclusive(')')
        .try_fold(Transform::identity(), |all, next| Some(all.pre_concat(function(next)?)))
        .filter(Transform::is_finite)
}

/// Of lengths and angles, only zero may go without a unit.
fn with_unit(text: &str) -> Option<&str> {
    number(text).is_none_or(|bare| bare == 0.0).then_some(text)
}

/// One function of CSS, whose arguments have units.
fn function(text: &str) -> Option<Transform> {
    let (name, arguments) = text.strip_suffix(')')?.split_once('(')?;
    let arguments: Vec<&str> = arguments.split(',').map(str::trim).collect();
    let px = |text| match length(with_unit(text)?)? {
        Length::Px(px) => Some(px),
        Length::Em(_) | Length::Percent(_) => None,
    };
    let degrees = |text| Some(with_unit(text)?.parse::<Angle>().ok()?.to_degrees() as f32);
    let slope = |text| Some(degrees(text)?.to_radians().tan());
    let n = number;
    Some(match (name.trim(), arguments.as_slice()) {
        ("matrix", [a, b, c, d, e, f]) => {
            Transform::from_row(n(a)?, n(b)?, n(c)?, n(d)?, n(e)?, n(f)?)
        }
        ("translate", [x, y]) => Transform::from_translate(px(x)?, px(y)?),
        ("translate" | "translatex", [x]) => Transform::from_translate(px(x)?, 0.0),
        ("translatey", [y]) => Transform::from_translate(0.0, px(y)?),
        ("scale", [x, y] | [x @ y]) => Transform::from_scale(n(x)?, n(y)?),
        ("scalex", [x]) => Transform::from_scale(n(x)?, 1.0),
        ("scaley", [y]) => Transform::from_scale(1.0, n(y)?),
        ("rotate", [angle]) => Transform::from_rotate(degrees(angle)?),
        ("skew", [x, y]) => Transform::from_skew(slope(x)?, slope(y)?),
        ("skew" | "skewx", [x]) => Transform::from_skew(slope(x)?, 0.0),
        ("skewy", [y]) => Transform::from_skew(0.0, slope(y)?),
        _ => return None,
    })
}
