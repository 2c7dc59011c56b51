use crate::{BLUE, document, picture, pixel, same};
use svg_scene::{Diagnostic, Document, Position};

fn warnings(mut document: Document) -> Vec<Diagnostic> {
    document.render().unwrap();
    document.warnings()
}

#[test]
fn each_unsupported_feature_gives_one_warning_that_names_it() {
    for (name, body) in [
        ("<text>", "<text>a<tspan x='1 2'>b</tspan></text>"),
        ("<use>", "<use href='#a'/>"),
        ("<image>", "<image href='a.png'/>"),
        ("nested <svg>", "<svg><rect width='1' height='1'/></svg>"),
        ("<animate>", "<circle r='1'><animate attributeName='r'/></circle>"),
        ("<linearGradient>", "<linearGradient id='g'/><circle r='1' fill='url(#g)'/>"),
        ("url(#gone)", "<circle r='1' stroke='url(#gone)'/>"),
        ("clip-path", "<clipPath id='c'/><g clip-path='url(#c)'><circle r='1'/></g>"),
        ("filter", "<style>circle { filter: blur(1px) }</style><circle r='1'/>"),
        ("marker-end", "<path d='M0 0h5' style='marker-end: url(#m)'/>"),
        ("transform-origin", "<circle r='1' transform='scale(2)' transform-origin='center'/>"),
        ("pathLength", "<circle r='5' stroke='red' stroke-dasharray='1' pathLength='4'/>"),
        ("@media", "<style>@media (min-width: 1px) { * { fill: red } }</style>"),
        ("@import", "<style>@import 'more.css';</style>"),
        ("g ~ rect", "<style>g ~ rect { fill: red }</style>"),
        ("g >", "<style>g > { fill: red }</style>"),
        (":nth-child(2)", "<style>:nth-child(2) { fill: red }</style>"),
        (":target", "<style>:target { fill: red }</style>"),
        (":lang(en)", "<style>:lang(en) { fill: red }</style>"),
        ("[id]/g", "<style>[id]/g { fill: red }</style>"),
        ("g, {", "<style>g, { fill: red }</style>"),
        (r"[id='\61']", r"<style>[id='\61'] { fill: red }</style>"),
        (r"f\69ll", r"<circle r='1' style='f\69ll: red'/>"),
        ("@namespace", "<style>@namespace 'urn:other';</style>"),
        ("caption", "<circle r='1em' style='font: caption'/>"),
        ("fill: var(--ink)", "<circle r='1' style='fill: var(--ink)'/>"),
        ("r: -1", "<circle r='-1'/>"),
        ("fill red", "<circle r='1' style='fill red'/>"),
        ("millions of pixels", "<circle r='1e9'/>"),
        ("`d`", "<path d='M0 0h5v5 oops'/>"),
        ("`points`", "<polygon points='0 0 5 0 5'/>"),
    ] {
        let warnings = warnings(document(&body.repeat(2)));
        assert!(
            matches!(&warnings[..], [one] if one.message.contains(name)),
            "{body}: {warnings:?}"
        );
    }
    let linked = Document::parse("<?xml-stylesheet href='a.css'?><svg/>").unwrap();
    assert!(warnings(linked)[0].message.contains("xml-stylesheet"));
    let backed = Document::parse("<svg style='background: red'/>").unwrap();
    assert!(warnings(backed)[0].message.contains("background"));
}

#[test]
fn a_warning_points_at_the_first_use() {
    let warnings = warnings(document("\n<g id='é'><text/>\n<text/></g>"));
    assert_eq!(warnings[0].position, Some(Position { line: 2, column: 11 }));
}

#[test]
fn what_cannot_change_the_picture_gives_no_warning() {
    for body in [
        "<title>a</title><desc>b</desc><metadata><rdf xmlns='urn:rdf'><text/></rdf></metadata>",
        "<e:view xmlns:e='urn:editor'/><g xmlns:e='urn:editor' e:filter='x' data-name='y'/>",
        "<defs><linearGradient id='unused'/><text/></defs><mask><image/></mask>",
        "<g display='none' filter='url(#f)'><text/></g>",
        "<g style='marker:none;mix-blend-mode:normal;font-family:Sans;overflow:visible'/>",
        "<g transform-origin='center'/>",
        "<g style='background: red; border: 1px solid'/>",
        "<g mask='url(#m)' style='mask: none'/>",
        "<style>.unused { filter: blur(1px) } @font-face { font-family: a }</style>",
        "<style media='print'>* { fill: red }</style>",
    ] {
        let square = "<rect width='5' height='5'/>";
        same(&format!("{body}{square}"), square);
    }
}

#[test]
fn the_rest_is_drawn_around_an_invalid_value() {
    let mut invalid =
        document("<rect width='5' height='5' fill='blue' style='fill: bleu; x: 9px'/>");
    assert_eq!(pixel(invalid.render().unwrap(), 11, 2), BLUE);
    let mut truncated = document("<path d='M0 0h9v9z M1 oops'/>");
    assert!(*truncated.render().unwrap() == picture("<path d='M0 0h9v9z'/>"));
}
