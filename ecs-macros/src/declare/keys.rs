//! The keys of a library's entries, by which they are told apart where the world is generic. See `access/entry.rs` in `ecs`.

use super::model::{Declaration, Entry, Kind, Origin};
use super::world::digit;
use crate::nest::nest;
use crate::spans::{adopt, adopt_qualifiers};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// The key of an entry that an `include` has brought.
fn included(Origin { path, number, .. }: &Origin, ecs: &TokenStream) -> TokenStream {
    quote!(<#path as #ecs::__private::LibraryKey<#number>>::Key)
}

/// Implements `LibraryKey` for each entry of the library that has this `id`.
pub fn expand(declaration: &Declaration, id: u32, ecs: &TokenStream) -> TokenStream {
    let (name, private) = (adopt(&declaration.name), quote!(#ecs::__private));
    let hash = (0..8).map(|place| digit((id >> (4 * place)) as usize, ecs));
    let hash = hash.reduce(|left, right| quote!(#private::Wide<#left, #right>));
    let of_digits = |[high, middle, low]: [TokenStream; 3]| quote!(#private::Hex<#private::Wide<#hash, #high>, #middle, #low>);
    let number = |number: usize| of_digits([8, 4, 0].map(|shift| digit(number >> shift, ecs)));

    // Only the compiler can tell which entry a member of a set is, if it is one of this library's at all.
    let member = |ty: &TokenStream| {
        let ty = adopt_qualifiers(ty.clone());
        let listed = quote!(#private::Probe::<#name, #ty>::LISTED);
        let digits = [quote!(#listed / 256), quote!(#listed / 16 % 16), quote!(#listed % 16)];
        let number = of_digits(
            digits.map(|value| quote!(<#private::Value<{ #value }> as #private::DigitOf>::Digit)),
        );
        quote!(#private::InSet<(), #number>)
    };
    let own_sets =
        declaration.sets.iter().filter(|set| set.library.is_none() && !set.members.is_empty());
    let sets = Vec::from_iter(own_sets.enumerate().map(|(id, set)| {
        let (id, members) =
            (number(id), nest(&Vec::from_iter(set.members.iter().map(|one| member(&one.ty)))));
        quote!(#private::Set<#id, #members>)
    }));

    let key = |(n, entry): (usize, &Entry)| {
        let (own, literal, ty) = (number(n), Literal::usize_unsuffixed(n), &entry.ty);
        let (mut key, mut listed) = (quote!(#private::Placed<#own>), None);
        if let Some(origin) = &entry.origin {
            key = included(origin, ecs);
        } else if entry.kind == Kind::Component && !sets.is_empty() {
            key = quote!(#private::Placed<#own, <__Sets as #private::Sets>::Of<#own>>);
            listed = Some(
                quote!(impl #private::ListedIn<#name> for #ty { const NUMBER: ::core::primitive::usize = #literal; }),
            );
        }
        quote!(impl #private::LibraryKey<#literal> for #name { type Key = #key; } #listed)
    };
    let keys = declaration.entries.iter().enumerate().map(key);
    let all_sets = (!sets.is_empty())
        .then(|| nest(&sets))
        .map(|sets| quote!(use #private::Fallback as _; type __Sets = #sets;));
    quote!(const _: () = { #all_sets #(#keys)* };)
}

/// Declares a type that has the keys of a world's entries, by their numbers there. It names each in a `where` clause, as an
/// associated type of a public world could not mention a private library.
pub fn of_world(declaration: &Declaration, ecs: &TokenStream) -> Option<TokenStream> {
    let private = quote!(#ecs::__private);
    let keys = declaration.entries.iter().enumerate().filter_map(|(number, entry)| {
        let key = included(entry.origin.as_ref()?, ecs);
        Some(quote! {
            impl<__Key: #private::MaybeKey> #private::LibraryKey<#number> for __Keys where #key: #private::Is<Same = __Key> {
                type Key = __Key;
            }
        })
    });
    declaration
        .entries
        .iter()
        .any(|entry| entry.origin.is_some())
        .then(|| quote!(pub struct __Keys; #(#keys)*))
}

/// The key of the world's entry that has this number.
pub fn in_world(number: usize, entry: &Entry, ecs: &TokenStream) -> TokenStream {
    match entry.origin {
        Some(_) => quote!(<__Keys as #ecs::__private::LibraryKey<#number>>::Key),
        None => quote!(#ecs::__private::Nothing),
    }
}
