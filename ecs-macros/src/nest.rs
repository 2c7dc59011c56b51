use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// Nests the items in a balanced tree of pairs, which serves as a type, an expression or a pattern.
/// Unlike a tuple, it can be of any length.
pub fn nest<T: ToTokens>(items: &[T]) -> TokenStream {
    match items {
        [] => quote!(()),
        [one] => quote!(#one),
        _ => {
            let (left, right) = items.split_at(items.len() / 2);
            let (left, right) = (nest(left), nest(right));
            quote!((#left, #right))
        }
    }
}
