//! Where the keywords and the syntax of CSS hold, and where an attribute has a grammar of its own.

use crate::{same, warns_and_draws};
use svg_scene::Document;

const KEYWORDS: [&str; 6] = ["inherit", "INHERIT", "initial", "unset", "revert", "revert-layer"];

fn square(attributes: &str) -> String {
    format!("<rect width='6' height='6' {attributes}/>")
}

#[test]
fn a_keyword_is_invalid_in_an_attribute_of_geometry_or_transform() {
    for (shape, name, value) in [
        ("rect width='6' height='6'", "x", "9"),
        ("rect height='6'", "width", "9"),
        ("rect width='9' height='9' rx='4'", "ry", "1"),
        ("circle r='4'", "cy", "9"),
        ("circle", "r", "9"),
        ("line y2='9' stroke='red'", "x2", "9"),
        ("polygon", "points", "0 0 9 0 9 9"),
        ("path", "d", "M0 0h9v9z"),
        ("circle r='4'", "transform", "translate(5)"),
    ] {
        let inside = |content| format!("<g {name}='{value}'>{content}</g>");
        for keyword in KEYWORDS {
            let body = inside(format!("<{shape} {name}='{keyword}'/>"));
            warns_and_draws(&body, &format!("`{name}"), &inside(format!("<{shape}/>")));
        }
    }
    for name in ["viewBox", "preserveAspectRatio", "width"] {
        let mut root = Document::parse(format!("<svg {name}='inherit'/>")).unwrap();
        root.render().unwrap();
        assert!(root.warnings()[0].message.contains(name));
    }
}

#[test]
fn geometry_is_inherited_from_a_style_but_not_from_an_attribute_that_the_parent_lacks() {
    let heir = square("style='x: inherit'");
    same(&format!("<g style='x: 9px'>{heir}</g>"), &square("x='9'"));
    same(&format!("<g x='9'>{heir}</g>"), &square(""));
    same(&format!("<g r='wide'>{heir}</g>"), &square(""));
    let heir = square("style='transform: inherit'");
    same(&format!("<g transform='translate(4)'>{heir}</g>"), &square("x='8'"));
}

#[test]
fn an_attribute_and_its_property_do_not_take_each_others_syntax() {
    for attribute in [
        "transform='translate(5px)'",
        "style='transform: translate(5)'",
        "style='transform: rotate(20)'",
    ] {
        warns_and_draws(&square(attribute), "`transform", &square(""));
    }
    same(&square("style='transform: translate(0, 5px) rotate(0)'"), &square("y='5'"));
    same(&square("transform='none'"), &square(""));
    for attribute in [r#"d='path("M0 0h9v9z")'"#, "style='d: M0 0h9v9z'"] {
        warns_and_draws(&format!("<path {attribute}/>"), "`d", "");
    }
}

#[test]
fn an_unknown_keyword_does_not_override_a_value() {
    for keyword in ["revert-layer", "contents", "nonw", "inline none"] {
        let hidden = square(&format!("display='none' style='display: {keyword}'"));
        warns_and_draws(&hidden, keyword, "");
    }
    same(&square("display='none' style='display: Inline flow-root'"), &square(""));

    let stroked = "stroke='red' stroke-width='4' paint-order='markers stroke'";
    for keyword in ["revert-layer", "fill fill", "normal fill"] {
        let body = square(&format!("{stroked} style='paint-order: {keyword}'"));
        warns_and_draws(&body, keyword, &square(stroked));
    }
}

#[test]
fn an_inherited_transform_origin_gives_a_warning() {
    let heir = square("transform='scale(2)' style='transform-origin: inherit'");
    let body = format!("<g transform-origin='3 3'>{heir}</g>");
    warns_and_draws(&body, "transform-origin", &square("transform='scale(2)'"));
}
