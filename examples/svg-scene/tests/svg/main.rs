//! The renderer, through its library and its command.

mod command;
mod conditions;
mod drawing;
mod editing;
mod errors;
mod keywords;
mod random_edits;
mod style;
mod warnings;

use svg_scene::Document;
use tiny_skia::Pixmap;

/// A document of 20 by 20 pixels.
fn document(body: &str) -> Document {
    let svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20">{body}</svg>"#);
    Document::parse(svg).unwrap()
}

/// The picture of a document that gives no warning.
#[track_caller]
fn picture_of(mut document: Document) -> Pixmap {
    let picture = document.render().unwrap().clone();
    assert_eq!(document.warnings(), []);
    picture
}

#[track_caller]
fn picture(body: &str) -> Pixmap {
    picture_of(document(body))
}

/// Checks that a body gives one warning, which contains `cause`, and is drawn as `plain` is.
#[track_caller]
fn warns_and_draws(body: &str, cause: &str, plain: &str) {
    let mut document = document(body);
    assert!(*document.render().unwrap() == picture(plain), "`{body}` differs from `{plain}`");
    let warnings = document.warnings();
    assert!(matches!(&warnings[..], [one] if one.message.contains(cause)), "{body}: {warnings:?}");
}

/// A pixel as `0xRRGGBBAA`.
fn pixel(picture: &Pixmap, x: u32, y: u32) -> u32 {
    let colour = picture.pixel(x, y).unwrap().demultiply();
    u32::from_be_bytes([colour.red(), colour.green(), colour.blue(), colour.alpha()])
}

/// Checks that two bodies draw something, and the same.
#[track_caller]
fn same(body: &str, plain: &str) {
    let expected = picture(plain);
    assert!(expected.data().iter().any(|&byte| byte != 0), "`{plain}` draws nothing");
    assert!(picture(body) == expected, "`{body}` differs from `{plain}`");
}

const CLEAR: u32 = 0;
const BLACK: u32 = 0x0000_00ff;
const RED: u32 = 0xff00_00ff;
const BLUE: u32 = 0x0000_ffff;
