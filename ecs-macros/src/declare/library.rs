//! A library is a unit struct that gives its entries' types and keys and its observers by number, and a macro of the same
//! name that [describes](super::description) them to `world!`. Neither holds a path, so the library's types resolve in the
//! library.

use super::model::{Declaration, Origin};
use super::{bound, description, keys, observers};
use crate::spans::{adopt, located_at};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::Visibility;

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { attributes, visibility, name, .. } = declaration;
    let id = identify(declaration);
    let (descriptions, types) = description::write(declaration, id);
    // What is included is passed on for the same world, as `LibraryEntry` explains.
    let passed_on = |number: usize| {
        let Origin { path, number, .. } = declaration.entries.get(number)?.origin.as_ref()?;
        Some(quote!(<#path as #ecs::__private::LibraryEntry<__W, #number>>::Type))
    };
    let types = types
        .into_iter()
        .enumerate()
        .map(|(number, ty)| passed_on(number).unwrap_or_else(|| ty.clone()));
    let numbers = (0..types.len()).map(Literal::usize_unsuffixed);
    let (keys, bound) = (keys::expand(declaration, id, ecs), bound::expand(declaration, ecs));
    let observers = observers::of_library(declaration, ecs);

    // Exported macros share the crate's root, so the name must differ from any other library's.
    let callback = format_ident!("__ecs_library_{}_{:x}", name, id, span = located_at(name));
    // No span keeps this lint from an exported macro that is inside a function.
    let export = matches!(visibility, Visibility::Public(_))
        .then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    let (visibility, name) = (adopt(visibility), adopt(name));
    quote! {
        #(#attributes)*
        #visibility struct #name;

        // This makes the library count as used, and with it the types that it lists.
        const _: #name = #name;

        #(impl<__W> #ecs::__private::LibraryEntry<__W, #numbers> for #name { type Type = #types; })*
        #keys
        #bound
        #observers

        #[doc(hidden)]
        #export
        macro_rules! #callback {
            ([$($ecs:tt)*] $name:tt $answers:tt [$($libraries:tt)*] $($declaration:tt)*) => {
                $($ecs)*::__private::declare! {
                    [$($ecs)*] $name $answers [$($libraries)* { #descriptions }] $($declaration)*
                }
            };
        }

        #[doc(hidden)]
        #visibility use #callback as #name;
    }
}

/// A number that tells this library from the others of a program. It is in no file, and 0 is that of `FixedStep`.
fn identify(declaration: &Declaration) -> u32 {
    let (name, mut hasher) = (&declaration.name, DefaultHasher::new());
    let package = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION", "CARGO_CRATE_NAME"].map(env::var_os);
    let described = description::write(declaration, 0).0.to_string();
    (package, name.to_string(), format!("{:?}", name.span()), described).hash(&mut hasher);
    (hasher.finish() as u32).max(1)
}
