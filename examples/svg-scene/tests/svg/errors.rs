//! Files that are broken, extreme, or saved in an unusual way.

use crate::{BLACK, document, picture, picture_of, pixel};
use svg_scene::Document;

#[test]
fn a_bad_file_gives_its_position_and_the_cause() {
    let cases: [(&[u8], &str); 10] = [
        (b"", "1:1: malformed XML"),
        (b"<svg>\n  <g></svg>", "2:6: malformed XML: expected 'g' tag, not 'svg'"),
        (b"<svg>\n<g/>\n", "3:1: malformed XML: the root node was opened but never closed"),
        (b"\n <html/>", "2:2: the root element is <html>"),
        (b"<svg>\n<!-- \xe9 -->", "2:6: the text is not valid UTF-8"),
        (b"\x1f\x8b\x08", "1:1: the file is compressed"),
        (b"\n<svg width='0' height='5'/>", "2:1: the picture is empty"),
        (b"<svg width='1e30' height='1'/>", "1:1: the picture is too large"),
        (b"<svg viewBox='0 0 30000 30000'/>", "1:1: the picture is too large"),
        (b"<!DOCTYPE svg [<!ENTITY a '&a;'>]><svg>&a;</svg>", "entity reference loop"),
    ];
    for (source, expected) in cases {
        let error = Document::parse(source).and_then(|mut d| d.render().map(drop)).unwrap_err();
        assert!(error.position.is_some() && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn an_edit_can_mend_a_picture_that_was_too_large() {
    let mut document = document("<rect width='5' height='5'/>");
    document.element_mut(document.root()).unwrap().set_attribute("width", 1e9);
    assert!(document.render().is_err());
    assert!(document.render().is_err());
    document.element_mut(document.root()).unwrap().set_attribute("width", 8);
    assert_eq!(pixel(document.render().unwrap(), 2, 2), BLACK);
}

#[test]
fn encodings_doctypes_and_prefixes_make_no_difference() {
    let svg = "<svg width='20' height='20'><!-- é --><circle r='9'/></svg>";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{svg}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let latin1 = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{svg}");
    let doctype = "<!DOCTYPE svg PUBLIC '-//W3C//DTD SVG 1.1//EN' 'svg11.dtd' \
                   [<!ENTITY dot '<circle r=\"9\"/>'>]><svg width='20' height='20'>&dot;</svg>";
    let prefixed = "<s:svg xmlns:s='http://www.w3.org/2000/svg' width='20' height='20'>\
                    <s:circle r=' 9\r\n'/></s:svg>";
    for source in [
        format!("\u{feff}{svg}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin1.chars().map(|character| character as u8).collect(),
        doctype.into(),
        prefixed.into(),
    ] {
        assert!(picture_of(Document::parse(source).unwrap()) == picture("<circle r='9'/>"));
    }
}

fn nested(open: &str, depth: usize, inside: &str) -> String {
    format!("{}{inside}{}", open.repeat(depth), "</g>".repeat(depth))
}

#[test]
fn deep_nesting_needs_no_stack() {
    let square = "<rect width='5' height='5'/>";
    assert!(picture(&nested("<g>", 30_000, square)) == picture(square));
}

#[test]
fn a_long_selector_does_not_try_every_combination_of_ancestors() {
    let body = nested("<g>", 200, "<rect width='5' height='5'/>");
    let css = format!("<style>.absent {}rect {{ fill: red }}</style>", "g ".repeat(20));
    assert_eq!(pixel(&picture(&(css + &body)), 2, 2), BLACK);
}

#[test]
fn layers_that_would_exhaust_memory_are_an_error() {
    let body = nested("<g opacity='.9'>", 40, "<rect width='100%' height='100%'/>");
    let mut document =
        Document::parse(format!("<svg viewBox='0 0 2000 2000'>{body}</svg>")).unwrap();
    assert!(document.render().unwrap_err().message.contains("`opacity`"));
}

#[test]
fn extreme_numbers_leave_the_rest_of_the_picture_intact() {
    let numbers =
        ["0", "1e-40", "1e-7", "4e4", "3e9", "-3e9", "1e12", "1e30", "3e38", "1e300", "NaN"];
    for shape in [
        "<rect x='-N' width='N' height='N' rx='N' opacity='.5'/>",
        "<rect width='N' height='N' stroke='red'/>",
        "<circle r='N' stroke='red' stroke-width='.1'/>",
        "<circle r='5' stroke='red' stroke-width='N' stroke-miterlimit='N'/>",
        "<circle r='5' stroke='red' stroke-dasharray='N 1' stroke-dashoffset='N'/>",
        "<circle r='5' stroke='red' transform='scale(N) skewX(N)'/>",
        "<path d='M1 1A N 1 0 1 1 N 5C N 0 0 N 3 3z' stroke='red' stroke-linejoin='round'/>",
        "<g font-size='N'><circle font-size='Nem' r='Nem' stroke='red' stroke-width='Nem'/></g>",
    ] {
        for number in numbers {
            let shape = shape.replace('N', number);
            let mut document = document(&format!("{shape}<rect width='5' height='5'/>"));
            assert_eq!(pixel(document.render().unwrap(), 2, 2), BLACK, "{shape}");
        }
    }
}
