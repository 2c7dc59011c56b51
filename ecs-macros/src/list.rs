//! Reading sequences of tokens.

use proc_macro2::{TokenStream, TokenTree};
use syn::Token;
use syn::parse::ParseStream;

/// Parses items until the input ends.
pub fn all<T>(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| item(input))).collect()
}

/// Takes the tokens before the next comma, or all that are left.
pub fn until_comma(input: ParseStream) -> syn::Result<TokenStream> {
    let more = || !input.is_empty() && !input.peek(Token![,]);
    std::iter::from_fn(|| more().then(|| input.parse::<TokenTree>())).collect()
}
