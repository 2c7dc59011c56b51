//! The traits that a world asks for. Each is one call into `ecs`, and a walk over the entries.

use super::model::{Declaration, Entry, Kind};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { name, traits, .. } = declaration;
    let walk =
        |visitor| walk(declaration, ecs, &quote!(), &quote!(#ecs::__private::#visitor<'_, Self>));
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
        items.extend(quote!(#ecs::__private::with_serde! {}));
    }
    items
}

/// Implements `Walk` for a type of visitor, which may use `generics`.
fn walk(
    declaration: &Declaration,
    ecs: &TokenStream,
    generics: &TokenStream,
    visitor: &TokenStream,
) -> TokenStream {
    let name = &declaration.name;
    let visits = declaration.entries.iter().filter(|entry| !entry.transient).map(|entry| {
        let Entry { kind, ty, .. } = entry;
        let kind = match kind {
            Kind::Component => quote!(AsComponent),
            Kind::Resource => quote!(AsResource),
            Kind::Event => quote!(AsEvent),
        };
        quote_spanned!(entry.span()=> #ecs::__private::visit::<#ecs::__private::#kind, #ty, _>(__visitor);)
    });
    quote! {
        // SAFETY: this visits each entry that is not transient, in order.
        unsafe impl<#generics> #ecs::__private::Walk<#visitor> for #name {
            fn walk(__visitor: &mut #visitor) {
                #(#visits)*
            }
        }
    }
}
