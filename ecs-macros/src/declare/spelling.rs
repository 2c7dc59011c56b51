//! Tokens as text.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The tokens as one would write them. Saves hold such names, so this must not depend on how a
/// compiler prints tokens.
pub fn spelling(tokens: TokenStream) -> String {
    let mut text = String::new();
    spell(tokens, true, &mut text);
    text
}

/// The spelling of a type without its paths: `ecs::Tree<scene::Scene>` is `Tree<Scene>`.
pub fn default_name(ty: TokenStream) -> String {
    let mut text = String::new();
    spell(ty, false, &mut text);
    text
}

fn spell(tokens: TokenStream, paths: bool, text: &mut String) {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut word_start = None;
    for token in tokens {
        let previous_word = word_start.take();
        match token {
            TokenTree::Punct(colon) if colon.as_char() == ':' && !paths => {
                text.truncate(previous_word.unwrap_or(text.len()));
            }
            TokenTree::Punct(punct) => {
                text.push(punct.as_char());
                text.extend(matches!(punct.as_char(), ',' | ';').then_some(' '));
            }
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                spell(group.stream(), paths, text);
                text.push_str(close);
            }
            word => {
                text.extend(text.ends_with(is_word).then_some(' '));
                word_start = Some(text.len());
                text.push_str(word.to_string().trim_start_matches("r#"));
            }
        }
    }
}
