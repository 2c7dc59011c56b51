//! The section `observers`.

use super::bound::bounds;
use super::model::{Declaration, Observer, Origin};
use crate::spans::{adopt, adopt_qualifiers, located_at, relocate};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};

/// The methods of `Observer`, each with what is wrong if it gives false.
const RULES: [(&str, &str); 2] = [
    (
        "is_of_no_link",
        "observes a tree, a grouping or a relation, which come and go unobserved; use a component of your own",
    ),
    (
        "keeps_transient_apart",
        "observes a transient entry, and so must not change the game; take no `Commands`, and write only what is transient",
    ),
];

/// The observer's row in the table of the type `world`. `prefix` tells it from those of other libraries.
fn row(observer: &Observer, prefix: &str, world: TokenStream, ecs: &TokenStream) -> TokenStream {
    let span = located_at(&observer.written);
    let (private, world) = (relocate(quote!(#ecs::__private), span), relocate(world, span));
    if let Some(Origin { path, number, .. }) = &observer.origin {
        return quote_spanned!(span=> <#path as #private::LibraryObserver<#world, #number>>::OBSERVER);
    }
    let function = adopt_qualifiers(observer.written.clone());
    let name = format!("{prefix}{} (observer)", observer.name);
    quote_spanned!(span=> #private::Observing::row(&const { #private::Observing::<#world, _>::new(#name, #function) }))
}

/// The item of `Schema` that lists the observers, and the items that go beside that impl.
pub fn of_world(declaration: &Declaration, ecs: &TokenStream) -> (TokenStream, TokenStream) {
    if declaration.observers.is_empty() {
        return Default::default();
    }
    let (world, private) = (&declaration.name, quote!(#ecs::__private));
    let rows = declaration.observers.iter().map(|observer| row(observer, "", quote!(Self), ecs));
    let checks = declaration.observers.iter().enumerate().map(|(number, Observer { name, written, .. })| {
        let span = located_at(written);
        let assertions = RULES.iter().map(|(rule, fault)| {
            let (rule, message) = (format_ident!("{rule}"), format!("`{name}` {fault}"));
            quote_spanned!(span=> ::core::assert!(<#world as #private::Schema>::OBSERVERS[#number].#rule(), "{}", #message);)
        });
        quote!(const _: () = { #(#assertions)* };)
    });
    (
        quote!(const OBSERVERS: &'static [#private::Observer<Self>] = &[#(#rows),*];),
        quote!(#(#checks)*),
    )
}

/// Implements `LibraryObserver` for each. So each is checked here, against any world that includes the library.
pub fn of_library(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let (name, prefix) = (adopt(&declaration.name), format!("{}::", declaration.name));
    let bounds = declaration
        .bound
        .as_ref()
        .map_or_else(|| bounds(declaration, ecs), |bound| adopt(&bound.name));
    let implement = |(number, observer)| {
        let (number, row) =
            (Literal::usize_unsuffixed(number), row(observer, &prefix, quote!(__W), ecs));
        quote! {
            impl<__W: #bounds> #ecs::__private::LibraryObserver<__W, #number> for #name {
                const OBSERVER: #ecs::__private::Observer<__W> = #row;
            }
        }
    };
    declaration.observers.iter().enumerate().map(implement).collect()
}
