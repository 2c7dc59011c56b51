//! The traits that a world asks for. Each is one call into `ecs`, and a walk over the entries.

use super::model::{Declaration, Entry, Kind};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { name, traits, .. } = declaration;
    let visits = visits(declaration, ecs);
    let walk = |visitor: TokenStream| {
        let visitor = quote!(#ecs::__private::#visitor<'_, Self>);
        quote! {
            impl #ecs::__private::Walk<#visitor> for #name {
                fn walk(__visitor: &mut #visitor) {
                    #visits
                }
            }
        }
    };
    let mut items = TokenStream::new();
    if traits.clone {
        items.extend(walk(quote!(Cloner)));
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
        items.extend(walk(quote!(Comparer)));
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
        items.extend(walk(quote!(Printer)));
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
        items.extend(serde(name, &visits, ecs));
    }
    items
}

fn serde(name: &Ident, visits: &TokenStream, ecs: &TokenStream) -> TokenStream {
    let private = quote!(#ecs::__private);
    quote! {
        #private::with_serde! {
            impl #ecs::bounds::Persistent for #name {
                fn walk<__V: #private::EntryVisitor<Self>>(
                    __visitor: &mut #private::Storing<Self, __V>,
                ) {
                    #visits
                }
            }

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

/// The body of a walk: shows `__visitor` each entry that is not transient.
fn visits(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let visits = declaration.entries.iter().filter(|entry| !entry.transient).map(|entry| {
        let Entry { kind, ty, .. } = entry;
        let kind = match kind {
            Kind::Component => quote!(AsComponent),
            Kind::Resource => quote!(AsResource),
            Kind::Event => quote!(AsEvent),
        };
        quote_spanned!(entry.span()=> __ecs::visit::<__ecs::#kind, #ty, _>(__visitor);)
    });
    // An error on a path that starts with `$crate` would be shown on the whole of `world!`.
    quote! {
        use #ecs::__private as __ecs;
        #(#visits)*
    }
}
