//! What every world expands to: the struct, its entries, their numbers and offsets, and the
//! list of their types.

use super::model::{Declaration, Entry, Kind};
use super::{sets, traits};
use crate::nest::nest;
use crate::spans::{adopt, adopt_qualifiers, relocate};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

pub fn expand(mut declaration: Declaration, ecs: &TokenStream) -> TokenStream {
    let aliases: Vec<_> = declaration.entries.iter_mut().enumerate().map(alias).collect();
    let declaration = &declaration;
    let Declaration { attributes, visibility, name, entries, .. } = declaration;
    let schema = schema(declaration, ecs);
    let declared = entries.iter().enumerate().map(|(n, entry)| declares(name, n, entry, ecs));
    let constructors = constructors(declaration, ecs);
    let list = list(declaration, ecs);
    let traits = traits::expand(declaration, ecs);
    quote! {
        #(#attributes)*
        #[repr(transparent)]
        #visibility struct #name {
            state: #ecs::__private::WorldState<#name>,
        }

        const _: () = {
            #(#aliases)*
            #schema
            #(#declared)*
            #constructors
            #list
            #traits
            // This makes the world count as used, and with it the types that it lists.
            let _: #name;
        };
    }
}

/// Gives the entry's type another name, so that it is written once, and a mistake in it is reported
/// once.
fn alias((number, entry): (usize, &mut Entry)) -> TokenStream {
    let alias = format_ident!("__Entry{number}", span = entry.span());
    let ty = adopt_qualifiers(std::mem::replace(&mut entry.ty, quote!(#alias)));
    quote!(type #alias = #ty;)
}

fn field(number: usize) -> Ident {
    format_ident!("entry_{number}")
}

fn schema(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { name, entries, .. } = declaration;
    let fields: Vec<_> = (0..entries.len()).map(field).collect();
    let types = entries.iter().map(|entry| &entry.ty);
    let holders = entries.iter().map(|entry| match entry.kind {
        Kind::Component => quote!(#ecs::__private::ComponentEntry),
        Kind::Resource => quote!(#ecs::__private::ResourceEntry),
        Kind::Event => quote!(#ecs::__private::EventEntry),
    });
    let holders: Vec<_> = holders.collect();
    let infos = entries.iter().map(|entry| info(entry, ecs));
    let components: Vec<_> = declaration.entries_of(Kind::Component).map(|e| &e.ty).collect();
    let (count, text) = (components.len(), name.unraw().to_string());
    let (sets, beside_sets) = sets::expand(declaration, ecs);
    quote! {
        use #ecs::__private::Fallback as _;

        #beside_sets

        pub struct __Entries {
            #(#fields: #holders<#types>,)*
        }

        // SAFETY: the struct is transparent, and the entries are listed by number.
        unsafe impl #ecs::__private::Schema for #name {
            type Entries = __Entries;
            const EMPTY: __Entries = __Entries { #(#fields: #holders::EMPTY,)* };
            const NAME: &'static ::core::primitive::str = #text;
            const ENTRIES: &'static [#ecs::__private::EntryInfo<Self>] = &[#(#infos),*];
            const COMPONENTS: ::core::primitive::usize = #count;
            #sets
            const PRINTERS: &'static [::core::option::Option<#ecs::__private::PrintFn<Self>>] =
                &[#(#ecs::__private::Probe::<Self, #components>::PRINTER),*];

            #[inline]
            fn from_state(__state: #ecs::__private::WorldState<Self>) -> Self {
                Self { state: __state }
            }
        }
    }
}

fn info(entry: &Entry, ecs: &TokenStream) -> TokenStream {
    let (Entry { name, aliases, ty, .. }, ecs) = (entry, relocate(ecs, entry.span()));
    let probe = quote!(#ecs::__private::Probe::<Self, #ty>);
    let make = match entry.kind {
        Kind::Component => quote!(component::<#ty>(#name, #probe::COPY, #probe::RULES)),
        Kind::Resource if entry.transient => quote!(transient_resource::<#ty>(#name)),
        Kind::Resource => quote!(resource::<#ty>(#name, #probe::DEFAULT)),
        Kind::Event => quote!(event::<#ty>(#name, #probe::COPY)),
    };
    let transient = entry.transient.then(|| quote!(.transient()));
    let expires = entry.expires.then(|| quote!(.expires()));
    let aliases = (!aliases.is_empty()).then(|| quote!(.aliases(&[#(#aliases),*])));
    quote_spanned!(entry.span()=> #ecs::__private::EntryInfo::<Self>::#make #transient #expires #aliases)
}

/// A number as a type.
pub fn number(number: usize, ecs: &TokenStream) -> TokenStream {
    let digits = [8, 4, 0].map(|shift| format_ident!("D{:X}", number >> shift & 0xF));
    quote!(#ecs::__private::Hex<#(#ecs::__private::#digits),*>)
}

/// Implements the trait from which `HasComponent`, `HasResource` or `HasEvent` follows.
fn declares(world: &Ident, number: usize, entry: &Entry, ecs: &TokenStream) -> TokenStream {
    let bound = match entry.kind {
        Kind::Component => quote!(ComponentOf),
        Kind::Resource => quote!(ResourceOf),
        Kind::Event => quote!(EventOf),
    };
    let (ty, field, number) = (&entry.ty, field(number), self::number(number, ecs));
    let functions = (entry.kind == Kind::Resource).then(|| {
        let probe = quote!(#ecs::__private::Probe::<#world, Self>);
        quote! {
            const FUNCTIONS: #ecs::__private::ResourceFunctions<Self> = #ecs::__private::ResourceFunctions {
                map: #probe::MAP,
                clone: #probe::CLONE,
                same: #probe::SAME,
                assign: #probe::ASSIGN,
            };
        }
    });
    let transient = if entry.transient { quote!(Found<Self>) } else { quote!(Nothing) };
    quote_spanned! {entry.span()=>
        // SAFETY: the offset is that of the entry's own field, and the number is its place.
        unsafe impl #ecs::__private::#bound<#world> for #ty {
            type Number = #number;
            const OFFSET: ::core::primitive::usize =
                #ecs::__private::offset_of!(__Entries, #field);
            type Transient = #ecs::__private::#transient;
            #functions
        }
    }
}

fn constructors(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { name, visibility, .. } = declaration;
    let visibility = adopt(visibility);
    let resources: Vec<_> = declaration.entries_of(Kind::Resource).map(|e| &e.ty).collect();
    // A bound without a parameter must hold where it is written. `for<'__a>` puts off the check
    // until the function is called.
    let all_default = quote!(where #(for<'__a> #resources: ::core::default::Default,)*);
    let all_covered = quote!(where #(for<'__a> (): #ecs::__private::Covers<Self, #resources>,)*);
    quote! {
        impl #ecs::World for #name {}

        impl #name {
            /// An empty world, with the default of each resource.
            #[must_use]
            #visibility fn new() -> Self #all_covered {
                #ecs::__private::new_world(())
            }

            /// An empty world with a tuple of resources, in any order, and the default of the rest.
            #[must_use]
            #visibility fn with_resources<__R>(__resources: __R) -> Self
            where
                __R: #ecs::__private::Resources<Self> #(+ #ecs::__private::Covers<Self, #resources>)*,
            {
                #ecs::__private::new_world(__resources)
            }
        }

        impl ::core::default::Default for #name #all_default {
            fn default() -> Self {
                #ecs::__private::new_world(())
            }
        }
    }
}

/// Implements `Declared`, with the list that every visitor of the entries goes through.
fn list(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let (name, private) = (&declaration.name, quote!(#ecs::__private));
    let entries = declaration.entries.iter().enumerate().map(|(number, entry)| {
        let kind = match entry.kind {
            Kind::Component => quote!(AsComponent),
            Kind::Resource => quote!(AsResource),
            Kind::Event => quote!(AsEvent),
        };
        let ty = &entry.ty;
        let listed = quote!(#private::Entry<#private::#kind, #ty, #number>);
        if entry.transient { quote!(#private::Transient<#listed>) } else { listed }
    });
    let list = nest(&entries.collect::<Vec<_>>());
    quote! {
        impl<__List> #private::Declared for #name where #list: #private::Is<Same = __List> {
            type EntryList = __List;
        }
    }
}
