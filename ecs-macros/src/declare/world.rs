//! What every world expands to: the struct, its fields, and the numbers and descriptions of its entries.

use super::model::{Declaration, Entry, Kind};
use super::{keys, observers, sets, traits};

use crate::derive::cells;
use crate::spans::{adopt, adopt_qualifiers, located_at, relocate};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

pub fn expand(mut declaration: Declaration, ecs: &TokenStream) -> TokenStream {
    let checks = checks(&declaration, ecs);
    let aliases: Vec<_> = declaration.entries.iter_mut().enumerate().map(alias).collect();
    let declaration = &declaration;
    let Declaration { attributes, visibility, name, entries, .. } = declaration;
    let (fields, schema) = (fields(declaration, ecs), schema(declaration, &checks, ecs));
    let declared = entries.iter().enumerate().map(|(n, entry)| declares(name, n, entry, ecs));
    let (keys, constructors) = (keys::of_world(declaration, ecs), constructors(declaration, ecs));
    let (transfers, parallel) = (transfers(declaration, ecs), parallel(declaration, ecs));
    let (traits, transients) = (traits::expand(declaration, ecs), transients(declaration, ecs));
    quote! {
        #(#attributes)*
        #[repr(transparent)]
        #visibility struct #name {
            state: #ecs::__private::WorldState<#name>,
        }

        const _: () = {
            #(#aliases)*
            #fields
            #schema
            #keys
            #(#declared)*
            #constructors
            #transfers
            #parallel
            #traits
            #transients
            // This makes the world count as used, and with it the types that it lists.
            let _: #name;
        };
    }
}

/// Asserts that the game depends on no transient entry.
fn transients(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let check = |(number, entry): (usize, &Entry)| {
        let (world, ecs) = (&declaration.name, relocate(ecs, entry.span()));
        let message = format!(
            "`{}` decides which entities a state despawns or an event climbs to, so a clone needs it; remove `#[transient]`",
            entry.name
        );
        quote_spanned!(entry.span()=> const _: () = ::core::assert!(!#ecs::__private::EntryInfo::<#world>::steers_game(#number), "{}", #message);)
    };
    declaration.entries.iter().enumerate().filter(|(_, entry)| entry.transient).map(check).collect()
}

/// Gives the entry's type another name, so that it is written once, and a mistake in it is reported
/// once.
fn alias((number, entry): (usize, &mut Entry)) -> TokenStream {
    let alias = alias_name(number, entry);
    let ty = adopt_qualifiers(std::mem::replace(&mut entry.ty, quote!(#alias)));
    quote!(type #alias = #ty;)
}

fn alias_name(number: usize, entry: &Entry) -> Ident {
    format_ident!("__Entry{number}", span = entry.span())
}

/// The tables that go by how the entries' types are written.
fn checks(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let proof = |(number, entry): (usize, &Entry)| match syn::parse2(entry.ty.clone()) {
        Ok(ty) if entry.kind != Kind::Component => {
            cells::proof(&ty, alias_name(number, entry), ecs)
        }
        _ => cells::whole(alias_name(number, entry), ecs),
    };
    let (id_checks, proofs) =
        (id_checks(declaration, ecs), declaration.entries.iter().enumerate().map(proof));
    quote! {
        const ID_CHECKS: &'static [fn()] = &[#(#id_checks),*];
        const PROOFS: &'static [#ecs::__private::Proof] = &[#(#proofs),*];
    }
}

/// For each component, the check that no id hides in it. Only one whose type is written with parameters is asked about those.
fn id_checks(declaration: &Declaration, ecs: &TokenStream) -> Vec<TokenStream> {
    let check = |(number, entry): (usize, &Entry)| {
        let alias = alias_name(number, entry);
        let probe = quote!(#ecs::__private::Probe::<Self, #alias>);
        let generic = if entry.ty.to_string().contains('<') {
            quote!(#probe::GENERIC_ID_CHECK)
        } else {
            quote!(::core::option::Option::None)
        };
        let ecs = relocate(ecs, entry.span());
        quote_spanned!(entry.span()=> #ecs::__private::EntryInfo::<Self>::id_check::<#alias>(#probe::ID_CHECK, #generic))
    };
    declaration.entries_of(Kind::Component).enumerate().map(check).collect()
}

/// The type of an entry's field.
pub fn field(entry: &Entry, ecs: &TokenStream) -> TokenStream {
    let holder = match entry.kind {
        Kind::Component => quote!(Column),
        Kind::Resource => quote!(Resource),
        Kind::Event => quote!(Log),
    };
    let (ty, holder) = (&entry.ty, relocate(quote!(#ecs::__private::#holder), entry.span()));
    quote_spanned!(entry.span()=> #holder<#ty>)
}

/// Declares the fields, in tuples of up to 16, nested three deep, so that the digits of an entry's number lead to its field.
fn fields(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let (name, private) = (&declaration.name, quote!(#ecs::__private));
    let tuples = |members: &[TokenStream]| {
        Vec::from_iter(members.chunks(16).map(|some| quote!((#(#some,)*))))
    };
    let fields = Vec::from_iter(declaration.entries.iter().map(|entry| field(entry, ecs)));
    let branches = tuples(&fields);
    let boughs = tuples(&branches);
    let [high, middle] =
        [4, 0].map(|shift| (0..branches.len()).map(move |n| digit(n >> shift, ecs)));
    // The types are named in `where` clauses, as an associated type could not mention private ones.
    quote! {
        impl<__Fields: #private::Fields> #private::HasFields for #name
        where
            (#(#boughs,)*): #private::Is<Same = __Fields>,
        {
            type Entries = __Fields;
        }

        enum __Marker {}

        impl<__M> #private::HasMarker for #name where __Marker: #private::Is<Same = __M> {
            type Marker = __M;
        }

        #(
            impl #private::HasBranch<#high, #middle, __Marker> for #name {
                type Branch = #branches;
            }
        )*
    }
}

fn schema(declaration: &Declaration, checks: &TokenStream, ecs: &TokenStream) -> TokenStream {
    let Declaration { name, entries, .. } = declaration;

    let infos = entries.iter().map(|entry| info(entry, ecs));
    let components: Vec<_> = declaration.entries_of(Kind::Component).map(|e| &e.ty).collect();
    let (count, text) = (components.len(), name.unraw().to_string());
    let [resources, events] =
        [Kind::Resource, Kind::Event].map(|kind| declaration.entries_of(kind).count());
    let (sets, beside_sets) = sets::expand(declaration, ecs);
    let (observers, beside_observers) = observers::of_world(declaration, ecs);
    let private = quote!(#ecs::__private);
    let fingerprint = declaration.traits.serde.then(|| quote!(#private::fingerprint!();));

    quote! {
        use #private::{Fallback as _, Unproved as _};

        #beside_sets
        #beside_observers

        // SAFETY: `from_state` shows that the state is the struct's only field.
        #[doc(hidden)]
        unsafe impl #private::Schema for #name {
            type Room = #private::Room<#count, #resources, #events>;
            const NAME: &'static ::core::primitive::str = #text;
            const ENTRIES: &'static [#private::EntryInfo<Self>] = &[#(#infos),*];
            const COMPONENTS: ::core::primitive::usize = #count;
            #sets
            const PRINTERS: &'static [::core::option::Option<#private::PrintFn<Self>>] =
                &[#(#private::Probe::<Self, #components>::PRINTER),*];
            #checks
            #observers
            #fingerprint

            #[inline]
            fn from_state(__state: #private::WorldState<Self>) -> Self {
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
        Kind::Resource if entry.transient => {
            quote!(transient_resource::<#ty>(#name, #probe::ROLE, #probe::THREAD_SAFE))
        }
        Kind::Resource => quote!(resource::<#ty>(#name, #probe::DEFAULT, #probe::ROLE)),
        Kind::Event => quote!(event::<#ty>(#name, #probe::COPY)),
    };
    let transient = entry.transient.then(|| quote!(.transient()));
    let expires = entry.expires.then(|| quote!(.expires()));
    let on_exit = (entry.kind == Kind::Resource).then(|| quote!(.on_exit(#probe::ON_EXIT)));
    let climbs = entry
        .climbs
        .as_ref()
        .map(|marker| quote_spanned!(located_at(marker)=> .climbs::<#marker>()));
    let aliases = (!aliases.is_empty()).then(|| quote!(.aliases(&[#(#aliases),*])));
    quote_spanned!(entry.span()=> #ecs::__private::EntryInfo::<Self>::#make #transient #expires #on_exit #climbs #aliases)
}

/// A number as a type.
pub fn number(number: usize, ecs: &TokenStream) -> TokenStream {
    let digits = [8, 4, 0].map(|shift| digit(number >> shift, ecs));
    quote!(#ecs::__private::Hex<#(#digits),*>)
}

/// The lowest digit of a number, in base 16, as a type.
pub fn digit(number: usize, ecs: &TokenStream) -> TokenStream {
    let name = format_ident!("D{:X}", number & 0xF);
    quote!(#ecs::__private::#name)
}

/// Implements the trait from which `HasComponent`, `HasResource` or `HasEvent` follows.
fn declares(world: &Ident, number: usize, entry: &Entry, ecs: &TokenStream) -> TokenStream {
    let bound = match entry.kind {
        Kind::Component => quote!(ComponentOf),
        Kind::Resource => quote!(ResourceOf),
        Kind::Event => quote!(EventOf),
    };
    let key = keys::in_world(number, entry, ecs);
    let (ty, number) = (&entry.ty, self::number(number, ecs));

    let functions = (entry.kind == Kind::Resource).then(|| {
        let probe = quote!(#ecs::__private::Probe::<#world, Self>);
        quote! {
            const FUNCTIONS: #ecs::__private::ResourceFunctions<Self> = #ecs::__private::ResourceFunctions {
                map: #probe::MAP,
                has_no_ids: #probe::HAS_NO_IDS,
                clone: #probe::CLONE,
                same: #probe::SAME,
                assign: #probe::ASSIGN,
                tick: #probe::TICK,
            };
        }
    });
    let transient = if entry.transient { quote!(Found<Self>) } else { quote!(Nothing) };
    quote_spanned! {entry.span()=>
        impl #ecs::__private::#bound<#world> for #ty {
            type Number = #number;
            type Key = #key;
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

/// Implements `Movable`, with what prefabs and deltas need of each component and resource.
fn transfers(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let transfers = declaration.entries.iter().filter_map(|entry| {
        let ty = &entry.ty;
        match entry.kind {
            Kind::Component => Some(quote!(#ecs::__private::Transfer::component::<#ty>())),
            Kind::Resource => Some(quote!(#ecs::__private::Transfer::resource::<#ty>())),
            Kind::Event => None,
        }
    });
    let name = &declaration.name;
    quote! {
        impl #ecs::bounds::Movable for #name {
            const TRANSFERS: &'static [#ecs::__private::Transfer<Self>] = &[#(#transfers),*];
        }
    }
}

/// Lets a world run in parallel although a transient resource keeps it from being `Send` or `Sync`.
fn parallel(declaration: &Declaration, ecs: &TokenStream) -> Option<TokenStream> {
    let (pinnable, others): (Vec<_>, Vec<_>) = declaration
        .entries
        .iter()
        .partition(|entry| entry.kind == Kind::Resource && entry.transient);
    let (name, private) = (&declaration.name, quote!(#ecs::__private));
    let [resources, others] =
        [&pinnable, &others].map(|entries| entries.iter().map(|entry| &entry.ty));
    // `for<'__a>` lets a bound be false.
    (!pinnable.is_empty()).then(|| quote! {
        // SAFETY: the second bound has every entry but the transient resources. It takes `Send` and `Sync` from `ecs`, as the
        // user's crate decides what `::core` means. The first bound only chooses between two sound impls.
        #[doc(hidden)]
        unsafe impl #ecs::bounds::Parallel<#private::Pinning<false>> for #name
        where
            for<'__a> #private::Pinning<{ #private::Probe::<#name, (#(#resources,)*)>::THREAD_SAFE.is_proved() }>: ::core::marker::Copy,
            for<'__a> (#(#others,)*): #private::Send + #private::Sync,
        {}
    })
}
