//! The traits that a world asks for. Each is one call into `ecs`, and a claim that each entry
//! has the trait too.

use super::model::Declaration;
use crate::spans::relocate;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { name, traits, .. } = declaration;
    let each_entry = |derived| each_entry(declaration, derived, ecs);
    let mut items = TokenStream::new();
    if traits.clone {
        items.extend(each_entry(quote!(Cloned)));
        items.extend(quote! {
            #[automatically_derived]
            impl ::core::clone::Clone for #name {
                fn clone(&self) -> Self {
                    #ecs::__private::clone(self)
                }

                fn clone_from(&mut self, __source: &Self) {
                    #ecs::__private::clone_from(self, __source);
                }
            }
        });
    }
    if traits.partial_eq {
        items.extend(each_entry(quote!(Compared)));
        items.extend(quote! {
            #[automatically_derived]
            impl ::core::cmp::PartialEq for #name {
                fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                    #ecs::__private::diff(self, __other, 1).is_empty()
                }
            }
        });
    }
    if traits.debug {
        items.extend(each_entry(quote!(Printed)));
        items.extend(quote! {
            #[automatically_derived]
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #ecs::__private::debug(self, __f)
                }
            }
        });
    }
    if traits.serde {
        items.extend(serde(name, &each_entry(quote!(Saved)), ecs));
    }
    items
}

fn serde(name: &Ident, entries: &TokenStream, ecs: &TokenStream) -> TokenStream {
    let private = quote!(#ecs::__private);
    quote! {
        #private::with_serde! {
            #entries

            #[automatically_derived]
            impl #private::serde::Serialize for #name {
                fn serialize<__S: #private::serde::Serializer>(
                    &self,
                    __serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    #private::serialize(self, __serializer)
                }
            }

            #[automatically_derived]
            impl<'__de> #private::serde::Deserialize<'__de> for #name {
                fn deserialize<__D: #private::serde::Deserializer<'__de>>(
                    __deserializer: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    #private::deserialize(__deserializer)
                }
            }
        }
    }
}

/// Implements `derived` for each entry that is not transient, so that if one lacks the trait behind
/// it, the error is on that entry.
fn each_entry(declaration: &Declaration, derived: TokenStream, ecs: &TokenStream) -> TokenStream {
    let (name, entries) = (&declaration.name, declaration.entries.iter().enumerate());
    let claims = entries.filter(|(_, entry)| !entry.transient).map(|(number, entry)| {
        let (ty, derived) = (&entry.ty, relocate(quote!(#ecs::__private::#derived), entry.span()));
        quote_spanned!(entry.span()=> impl #derived<#name, #number> for #ty {})
    });
    claims.collect()
}
