//! Cuts CSS into rules and declarations.
//!
//! `simplecss` tokenizes the selectors. Its own stylesheet parser skips what it does not know without
//! saying so, and drops the rest of a block after one such declaration.

use super::{Declaration, Selector};
use crate::diagnostic::excerpt;
use crate::load::SVG;
use std::iter::from_fn;
use std::sync::Arc;

#[derive(PartialEq)]
pub struct Rule {
    pub selector: Selector,
    pub declarations: Arc<[Declaration]>,
}

/// The at-rules that do nothing to shapes by themselves.
const HARMLESS: [&str; 4] = ["charset", "font-face", "keyframes", "page"];

/// Gives a rule for each selector, in order. `warn` takes a feature's name and a message.
pub fn parse_sheet(css: &str, mut warn: impl FnMut(&str, String)) -> Vec<Rule> {
    let mut rules = Vec::new();
    for statement in split(&without_comments(css), ';') {
        if let Some(rest) = statement.strip_prefix('@') {
            let name =
                rest.split(|c: char| !c.is_alphanumeric() && c != '-').next().unwrap_or(rest);
            if !is_harmless(&name.to_ascii_lowercase(), rest[name.len()..].trim()) {
                warn(name, format!("`@{name}` is not supported, and is ignored"));
            }
        } else if let Some((selectors, block)) = statement.split_once('{').filter(has_selectors) {
            let declarations: Arc<[_]> =
                parse_block(block.strip_suffix('}').unwrap_or(block)).into();
            for text in split(selectors, ',').filter(|_| !declarations.is_empty()) {
                if let Some(selector) = Selector::parse(text) {
                    rules.push(Rule { selector, declarations: declarations.clone() });
                } else {
                    let text = excerpt(text);
                    warn(&text, format!("the selector `{text}` is not supported, and is ignored"));
                }
            }
        } else {
            warn("rule", format!("`{}` is not a rule, and is ignored", excerpt(statement)));
        }
    }
    rules
}

fn is_harmless(at_rule: &str, rest: &str) -> bool {
    if at_rule == "namespace" {
        // A selector that uses a prefix gives its own warning, but a default applies to them all.
        let uri = rest.to_ascii_lowercase();
        let is_default = uri.starts_with(['"', '\'']) || uri.starts_with("url(");
        return !is_default || rest.split(['"', '\'', '(', ')', ' ']).any(|part| part == SVG);
    }
    HARMLESS.contains(&at_rule)
}

/// A gap in its list of selectors makes a whole rule invalid.
fn has_selectors((selectors, _): &(&str, &str)) -> bool {
    selectors.split(',').all(|selector| !selector.trim().is_empty())
}

/// Reads a `style` attribute, or what is between a rule's braces.
pub fn parse_block(css: &str) -> Vec<Declaration> {
    split(&without_comments(css), ';').filter_map(Declaration::css).collect()
}

/// The length of the string, the escape or else the character that `text` starts with.
fn token_len(text: &str) -> Option<usize> {
    let mut characters = text.chars();
    match characters.next()? {
        '\\' => _ = characters.next(),
        quote @ ('"' | '\'') => {
            while let Some(next) = characters.next().filter(|&c| c != quote && c != '\n') {
                if next == '\\' {
                    characters.next();
                }
            }
        }
        _ => {}
    }
    Some(text.len() - characters.as_str().len())
}

fn without_comments(mut css: &str) -> String {
    let mut kept = String::with_capacity(css.len());
    while let Some(len) = token_len(css) {
        if let Some(comment) = css.strip_prefix("/*") {
            css = comment.split_once("*/").unwrap_or_default().1;
        } else if let Some(rest) = css.strip_prefix("<!--").or(css.strip_prefix("-->")) {
            css = rest;
        } else {
            kept.push_str(&css[..len]);
            css = &css[len..];
        }
    }
    kept
}

/// Cuts at each `separator` and after each block, except within strings and brackets.
fn split(mut css: &str, separator: char) -> impl Iterator<Item = &str> {
    let pieces = from_fn(move || {
        let (mut end, mut depth) = (0, 0_usize);
        while let Some(len) = token_len(&css[end..]) {
            let token = &css[end..end + len];
            end += len;
            match token {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 && token.starts_with([separator, '}']) {
                break;
            }
        }
        let piece;
        (piece, css) = css.split_at(end);
        (end > 0).then(|| piece.strip_suffix(separator).unwrap_or(piece).trim())
    });
    pieces.filter(|piece| !piece.is_empty())
}
