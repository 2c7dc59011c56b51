//! What `ecs` needs to render its own documentation. These macros are called only under rustdoc,
//! so a build never runs them.

mod links;
pub mod pages;

use proc_macro2::{TokenStream, TokenTree};

/// Gives an item another header. Its attributes stay, and so does its last token, which is its body
/// or a semicolon.
pub fn replace_header(header: TokenStream, item: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = item.into_iter().collect();
    let is_attribute =
        |pair: &&[TokenTree]| matches!(&pair[0], TokenTree::Punct(mark) if mark.as_char() == '#');
    let attributes = tokens.chunks(2).take_while(is_attribute).flatten().cloned();
    attributes.chain(header).chain(tokens.last().cloned()).collect()
}
