//! Placing generated code, so that the compiler's errors in it point to what the user wrote.
//!
//! An `#[allow]` in the output is an error in a crate that forbids the lint. Most lints pass over
//! what counts as a macro's code, so the output avoids them by its spans.

use proc_macro2::{Group, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

/// A span at the tokens that still counts as the macro's, so that the user's lints pass over it.
pub fn located_at(tokens: impl ToTokens) -> Span {
    let first = tokens.into_token_stream().into_iter().next();
    first.map_or_else(Span::call_site, |token| Span::call_site().located_at(token.span()))
}

/// Moves the tokens to another place. Their names resolve as before.
pub fn relocate(tokens: impl ToTokens, to: Span) -> TokenStream {
    let moved = tokens.into_token_stream().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(to));
        token
    });
    moved.collect()
}

/// The same tokens in the same place, but counting as the macro's.
pub fn adopt(tokens: impl ToTokens) -> TokenStream {
    let adopted = tokens.into_token_stream().into_iter().map(|mut token| {
        token.set_span(located_at(&token));
        token
    });
    adopted.collect()
}

/// Makes what comes before each `::` count as the macro's, so that `unused_qualifications` passes
/// over the path. `$crate` stays as it is, because its span says which crate it means.
pub fn adopt_qualifiers(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    for i in 0..tokens.len() {
        match &tokens[i..] {
            [TokenTree::Ident(name), TokenTree::Punct(first), TokenTree::Punct(second), ..]
                if [first.as_char(), second.as_char()] == [':', ':']
                    && first.spacing() == Spacing::Joint
                    && name != "$crate" =>
            {
                let span = located_at(name);
                tokens[i].set_span(span);
            }
            [TokenTree::Group(group), ..] => {
                let mut adopted = Group::new(group.delimiter(), adopt_qualifiers(group.stream()));
                adopted.set_span(group.span());
                tokens[i] = adopted.into();
            }
            _ => {}
        }
    }
    tokens.into_iter().collect()
}
