//! The traits that a world asks for. Each is one call into `ecs`, and a table with a function for each entry.
//! If an entry lacks the trait, the error is on that entry's row of the table.

use super::model::{Declaration, Entry, Kind};
use super::world::field;
use crate::spans::relocate;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { name, traits, .. } = declaration;
    let (private, option) = (quote!(#ecs::__private), quote!(::core::option::Option));
    let mut items = TokenStream::new();
    if traits.clone {
        let table = table(declaration, quote!(#private::cloner), ecs);
        items.extend(quote! {
            impl #ecs::bounds::Cloneable for #name {
                const CLONERS: &'static [#option<#private::Cloner<Self>>] = #table;
            }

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
        let table = table(declaration, quote!(#private::comparer), ecs);
        items.extend(quote! {
            impl #ecs::bounds::Comparable for #name {
                const COMPARERS: &'static [#option<#private::Comparer<Self>>] = #table;
            }

            #[automatically_derived]
            impl ::core::cmp::PartialEq for #name {
                fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                    #ecs::__private::equal(self, __other)
                }
            }
        });
    }
    if traits.debug {
        let table = table(declaration, quote!(#private::printer), ecs);
        items.extend(quote! {
            #[automatically_derived]
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #ecs::__private::debug(self, const { #table }, __f)
                }
            }
        });
    }
    if traits.serde {
        items.extend(serde(declaration, ecs));
    }
    if cfg!(feature = "reflect") {
        items.extend(reflect(declaration, ecs));
    }
    items
}

/// No entry can lack anything here, as its row has only the functions of the traits that it has.
fn reflect(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let (name, private) = (&declaration.name, quote!(#ecs::__private));
    let rows = declaration.entries.iter().map(|Entry { kind, ty, .. }| {
        let make = match kind {
            Kind::Component => quote!(component),
            Kind::Resource => quote!(resource),
            Kind::Event => quote!(event),
        };
        quote!(&#private::Mirror::<Self, #ty>::#make(#private::traits!(entry #ty)))
    });
    quote! {
        #private::with_reflect! {
            use #private::Unasked as _;

            impl #ecs::reflect::Reflect for #name {
                const REFLECTIONS: &'static [&'static dyn #private::Reflection<Self>] = &[#(#rows),*];
            }
        }
    }
}

fn serde(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let (name, private) = (&declaration.name, quote!(#ecs::__private));
    let job = quote!(<__J as #private::WithType<Self>>);
    let entries = declaration.entries.iter().enumerate().filter(|(_, entry)| !entry.transient);
    let arms = entries.map(|(number, entry)| {
        let (job, field) = (relocate(&job, entry.span()), field(entry, ecs));
        let run = quote_spanned!(entry.span()=> #job::run::<#field>);
        quote!(#number => #run,)
    });
    quote! {
        #private::with_serde! {
            impl #ecs::bounds::Persistent for #name {
                #[inline]
                fn with_type<__J: #private::WithType<Self>>(
                    __entry: ::core::primitive::usize,
                    __job: __J,
                ) -> __J::Output {
                    let __run: fn(__J) -> __J::Output = match __entry { #(#arms)* _ => #job::transient };
                    __run(__job)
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

/// A row for each entry: `None` if it is transient, and otherwise what the function `make` gives for the world
/// and the entry's field.
fn table(declaration: &Declaration, make: TokenStream, ecs: &TokenStream) -> TokenStream {
    let row = |entry: &Entry| {
        if entry.transient {
            return quote!(::core::option::Option::None);
        }
        let (make, field) = (relocate(&make, entry.span()), field(entry, ecs));
        let made = quote_spanned!(entry.span()=> #make::<Self, #field>());
        quote!(::core::option::Option::Some(#made))
    };
    let rows = declaration.entries.iter().map(row);
    quote!(&[#(#rows),*])
}
