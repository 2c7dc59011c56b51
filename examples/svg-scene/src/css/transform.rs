//! Transform lists, which the attribute and CSS spell differently.

use super::values::{Length, length, number};
use tiny_skia::Transform;

pub fn parse(text: &str) -> Option<Transform> {
    let transform = match text.parse() {
        Ok(svgtypes::Transform { a, b, c, d, e, f }) => {
            let [a, b, c, d, e, f] = [a, b, c, d, e, f].map(|number| number as f32);
            Transform::from_row(a, b, c, d, e, f)
        }
        Err(_) if text.eq_ignore_ascii_case("none") => Transform::identity(),
        Err(_) => text
            .to_ascii_lowercase()
            .split_inclusive(')')
            .try_fold(Transform::identity(), |all, next| Some(all.pre_concat(function(next)?)))?,
    };
    transform.is_finite().then_some(transform)
}

/// One function of CSS, whose arguments have units.
fn function(text: &str) -> Option<Transform> {
    let (name, arguments) = text.strip_suffix(')')?.split_once('(')?;
    let arguments: Vec<&str> = arguments.split(',').map(str::trim).collect();
    let px = |text| match length(text)? {
        Length::Px(px) => Some(px),
        Length::Em(_) | Length::Percent(_) => None,
    };
    let degrees = |text: &str| Some(text.parse::<svgtypes::Angle>().ok()?.to_degrees() as f32);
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
