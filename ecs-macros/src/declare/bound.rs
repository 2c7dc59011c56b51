//! The trait that a library writes: all that is known of a world which includes it.

use super::model::{Bound, Declaration, Entry, Kind};
use crate::spans::{adopt, adopt_qualifiers};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

/// The bounds on such a world, joined by `+`.
pub fn bounds(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let (library, private) = (adopt(&declaration.name), quote!(#ecs::__private));
    let bound = |(number, entry): (usize, &Entry)| {
        let has = match entry.kind {
            Kind::Component => quote!(HasComponent),
            Kind::Resource => quote!(HasResource),
            Kind::Event => quote!(HasEvent),
        };
        let (ty, number) = (adopt_qualifiers(entry.ty.clone()), Literal::usize_unsuffixed(number));
        let transient =
            if entry.transient { quote!(#private::Found<#ty>) } else { quote!(#private::Nothing) };
        let key = quote!(<#library as #private::LibraryKey<#number>>::Key);
        quote!(#ecs::#has<#ty, Transient = #transient, Key = #key>)
    };
    let bounds = declaration.entries.iter().enumerate().map(bound);
    quote!(#ecs::World #(+ #bounds)*)
}

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> Option<TokenStream> {
    let Bound { attributes, visibility, name } = declaration.bound.as_ref()?;
    let (library, bounds) = (declaration.name.unraw(), bounds(declaration, ecs));
    let message = format!("`{{Self}}` is not known to include the library `{library}`");
    let note = format!(
        "list `{library}` under `include` in `world!`, or if the world is generic add the bound `{name}`"
    );
    let doc = attributes
        .is_empty()
        .then(|| format!(" A world that includes the library `{library}`."))
        .into_iter();
    Some(quote! {
        #(#attributes)*
        #(#[doc = #doc])*
        #[diagnostic::on_unimplemented(message = #message, label = "lacks the library", note = #note)]
        #visibility trait #name: #bounds {}

        #[diagnostic::do_not_recommend]
        impl<__W: #bounds> #name for __W {}
    })
}
