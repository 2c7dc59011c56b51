//! The way to each field of a struct, with which a tool edits one and keeps the others. It is written only for the feature
//! `reflect`, and `reflection/merge.rs` in `ecs` explains its use.

use super::header;
use super::item::mentions;
use crate::spans::adopt;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DeriveInput};

/// Implements `Divisible`, if the type is a struct whose fields can be borrowed.
pub fn implement(input: &DeriveInput, ecs: &TokenStream) -> Option<TokenStream> {
    let Data::Struct(item) = &input.data else { return None };
    if !cfg!(feature = "reflect")
        || item.fields.is_empty()
        || has_word(&input.attrs, "repr", &["packed"])
    {
        return None;
    }
    // Such a struct is read and written as another type, which may make one field of several.
    if has_word(&input.attrs, "serde", &["from", "try_from", "into"]) {
        return None;
    }
    let private = quote!(#ecs::__private);
    let fields = item.fields.iter().zip(item.fields.members()).map(|(field, member)| {
        let is_skipped = has_word(&field.attrs, "serde", &["skip", "skip_serializing", "skip_deserializing"]);
        let ty = adopt(&field.ty);
        quote! {
            #private::FieldVisitor::<Self>::field(
                __visitor, |__it| &__it.#member, |__it| &mut __it.#member, #private::traits!(field #ty), #is_skipped,
            );
        }
    });
    // `for<'__a>` lets these be false, for a struct whose last field has no size.
    let last = item.fields.iter().last().map(|field| adopt(&field.ty));
    let sized =
        [quote!(Self), quote!(#last)].map(|ty| quote!(for<'__a> #ty: ::core::marker::Sized));
    let header = header(input, &[], quote!(#private::Divisible), &sized);
    Some(quote! {
        #private::with_reflect! {
            use #private::Unasked as _;

            #header {
                fn each_field<__V: #private::FieldVisitor<Self>>(__visitor: &mut __V) {
                    #(#fields)*
                }
            }
        }
    })
}

/// Whether an attribute of this name has one of the words.
fn has_word(attributes: &[Attribute], name: &str, words: &[&str]) -> bool {
    let mut named = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    named.any(|attribute| mentions(attribute, &|word, _| words.iter().any(|wanted| word == wanted)))
}
