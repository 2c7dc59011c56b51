//! Placing generated code, so that the compiler's errors in it point to what the user wrote.

use proc_macro2::{Span, TokenStream};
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
