//! From bytes to one entity for each element.

use crate::scene::{Attributes, Kind, Scene, Text};
use crate::{Diagnostic, Position};
use ecs::prelude::*;
use roxmltree::{Error, Node, ParsingOptions};
use std::borrow::Cow;
use std::collections::HashMap;

pub const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";

/// Fills an empty scene. Returns the root, and the warnings about what lies outside it.
pub fn load(scene: &mut Scene, bytes: &[u8]) -> Result<(Entity, Vec<Diagnostic>), Diagnostic> {
    let text = decode(bytes)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = roxmltree::Document::parse_with_options(&text, options)
        .map_err(|error| malformed(&error, &text))?;
    let mut locator = Locator { text: &text, offset: 0, position: Position::START };

    let svg = xml.root_element();
    // Hand-written files often leave the namespace out.
    let (name, namespace) = (svg.tag_name().name(), svg.tag_name().namespace());
    if name != "svg" || namespace.is_some_and(|namespace| namespace != SVG) {
        let found = namespace.map(|uri| format!(" of the namespace {uri}")).unwrap_or_default();
        let message = format!("the root element is <{name}>{found}, not SVG's <svg>");
        return Err(Diagnostic::new(locator.locate(svg), message));
    }

    let mut entities = HashMap::new();
    for node in svg.descendants().filter(Node::is_element) {
        let parent = node.parent_element().map(|parent| entities[&parent.id()]);
        let tag = node.tag_name();
        let entity = match tag.namespace() {
            _ if parent.is_none() => scene.spawn_element(None, name, Kind::Container),
            Some(uri) if uri != SVG => {
                scene.spawn_element(parent, &format!("{{{uri}}}{}", tag.name()), Kind::Inert)
            }
            _ => scene.spawn_element(parent, tag.name(), Kind::of(tag.name())),
        };
        let attributes = node.attributes().filter_map(|attribute| {
            let name = match (attribute.namespace(), attribute.name()) {
                (None, name) => name,
                (Some(XLINK), "href") => "xlink:href",
                _ => return None,
            };
            Some((name.into(), attribute.value().into()))
        });
        let attributes = Attributes(attributes.collect());
        scene.insert(entity, (attributes, locator.locate(node))).expect("it is new");
        if let Some(mut css) = scene.get_mut::<Text>(entity) {
            css.0 = node.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
        }
        entities.insert(node.id(), entity);
    }

    let is_link = |node: &Node| node.pi().is_some_and(|pi| pi.target == "xml-stylesheet");
    let link = xml.root().children().find(is_link).map(|node| {
        Diagnostic::new(locator.locate(node), "<?xml-stylesheet?> is not supported, and is ignored")
    });
    Ok((entities[&svg.id()], link.into_iter().collect()))
}

/// Reads UTF-8, UTF-16 and, where the XML declaration asks for it, Latin-1.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let mut text = String::new();
        for character in char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)) {
            text.push(character.map_err(|_| undecodable(&text, "UTF-16"))?);
        }
        Ok(Cow::Owned(text))
    };
    match bytes {
        [0x1f, 0x8b, ..] => {
            Err(Diagnostic::new(Position::START, "the file is compressed: gunzip it first"))
        }
        [0xff, 0xfe, rest @ ..] | rest @ [b'<', 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, b'<', ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).map(Cow::from).or_else(|e| {
            let valid = String::from_utf8_lossy(&rest[..e.valid_up_to()]);
            let declaration = valid.split_once("?>").unwrap_or_default().0.to_ascii_lowercase();
            // These two differ only in punctuation, which matters only to text.
            if ["iso-8859-1", "windows-1252"].iter().any(|name| declaration.contains(name)) {
                return Ok(rest.iter().copied().map(char::from).collect());
            }
            Err(undecodable(&valid, "UTF-8"))
        }),
    }
}

fn undecodable(before: &str, encoding: &str) -> Diagnostic {
    let message = format!("the text is not valid {encoding}: save the file as UTF-8");
    Diagnostic::new(Position::START.after(before), message)
}

fn malformed(error: &Error, text: &str) -> Diagnostic {
    let at = error.pos();
    let position = match error {
        // The parser puts these at the start of the file.
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => Position::START.after(text),
        _ => Position { line: at.row, column: at.col },
    };
    let cause = error.to_string().replace(&format!(" at {at}"), "");
    Diagnostic::new(position, format!("malformed XML: {cause}"))
}

/// Counts lines from the last node on, so that locating them all takes linear time.
struct Locator<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

impl Locator<'_> {
    fn locate(&mut self, node: Node) -> Position {
        let offset = node.range().start;
        let Some(between) = self.text.get(self.offset..offset) else {
            return Position::START.after(&self.text[..offset]);
        };
        (self.offset, self.position) = (offset, self.position.after(between));
        self.position
    }
}
