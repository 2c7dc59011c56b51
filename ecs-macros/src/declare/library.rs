//! A library is a unit struct that gives its entries' types by number, and a macro of the same name
//! that tells `world!` how many there are and what they are called. Neither holds a path, so the
//! library's types resolve in the library.

use super::model::{Conditional, Declaration, Entry, Kind};
use crate::list::all;
use crate::spans::{adopt, located_at};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{LitBool, LitStr, Path, Visibility, bracketed};

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { attributes, visibility, name, entries, .. } = declaration;
    let numbers: Vec<_> = (0..entries.len()).map(Literal::usize_unsuffixed).collect();
    let types = entries.iter().map(|entry| &entry.ty);
    let descriptions = entries.iter().zip(&numbers).map(|(entry, n)| describe(name, entry, n));
    let descriptions = quote!(#(#descriptions)*);

    // Exported macros share the crate's root, so the name must differ from any other library's.
    let mut hasher = DefaultHasher::new();
    (descriptions.to_string(), format!("{:?}", name.span())).hash(&mut hasher);
    let callback =
        format_ident!("__ecs_library_{}_{:x}", name, hasher.finish(), span = located_at(name));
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

/// Writes an entry as `components 0 "Physics::Mass" false ["Physics::Weight"]`.
fn describe(library: &Ident, entry: &Entry, number: &Literal) -> TokenStream {
    // An alias with a prefix of its own follows an entry that has moved between libraries.
    let prefixed = |name: &String| match name.split_once("::") {
        Some(("", unprefixed)) => unprefixed.to_owned(),
        Some(_) => name.clone(),
        None => format!("{}::{name}", library.unraw()),
    };
    let (section, name) = (format_ident!("{}", entry.kind.section()), prefixed(&entry.name));
    let (transient, aliases) = (entry.transient, entry.aliases.iter().map(prefixed));
    quote!(#section #number #name #transient [#(#aliases)*])
}

/// Reads what [`describe`] wrote, for a `world` that includes the library as `path`.
pub fn entries(
    world: &Ident,
    path: &Path,
    described: TokenStream,
    ecs: &TokenStream,
) -> syn::Result<Vec<Entry>> {
    let string = |input: ParseStream| Ok(input.parse::<LitStr>()?.value());
    let entry = |input: ParseStream| {
        let kind = Kind::of_section(&input.parse()?).ok_or_else(|| input.error("not a section"))?;
        let number: Literal = input.parse()?;
        let (name, transient) = (string(input)?, input.parse::<LitBool>()?.value);
        let aliases;
        bracketed!(aliases in input);
        Ok(Entry {
            kind,
            conditional: Conditional::default(),
            name,
            aliases: all(&aliases, string)?,
            transient,
            ty: quote_spanned! {located_at(path)=>
                <#path as #ecs::__private::LibraryEntry<#world, #number>>::Type
            },
            written: path.to_token_stream(),
        })
    };
    (|input: ParseStream| all(input, entry)).parse2(described)
}
