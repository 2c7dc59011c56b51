//! A library is a unit struct that gives its entries' types by number, and a macro of the same name
//! that tells `world!` how many there are and what they are called. Neither holds a path, so the
//! library's types resolve in the library.

use super::model::{Conditional, Declaration, Entry, Kind, Member, Set};
use crate::list::all;
use crate::spans::{adopt, located_at};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{LitBool, LitStr, Path, Visibility, bracketed};

pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> TokenStream {
    let Declaration { attributes, visibility, name, entries, sets, .. } = declaration;
    // The members of sets are numbered on from the entries.
    let members = sets.iter().flat_map(|set| &set.members).map(|member| &member.ty);
    let types: Vec<_> = entries.iter().map(|entry| &entry.ty).chain(members).collect();
    let numbers: Vec<_> = (0..types.len()).map(Literal::usize_unsuffixed).collect();
    let mut free = numbers[entries.len()..].iter();
    let sets = sets.iter().map(|set| {
        let members =
            set.members.iter().zip(&mut free).map(|(Member { name, .. }, n)| quote!(#n #name));
        quote!([#(#members)*])
    });
    let sets: Vec<_> = sets.collect();
    let descriptions = entries.iter().zip(&numbers).map(|(entry, n)| describe(name, entry, n));
    let descriptions = quote!([#(#sets)*] #(#descriptions)*);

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

/// Writes an entry as `components 0 "Physics::Mass" false false ["Physics::Weight"]`. The flags
/// say whether it is transient, and whether it expires.
fn describe(library: &Ident, entry: &Entry, number: &Literal) -> TokenStream {
    // An alias with a prefix of its own follows an entry that has moved between libraries.
    let prefixed = |name: &String| match name.split_once("::") {
        Some(("", unprefixed)) => unprefixed.to_owned(),
        Some(_) => name.clone(),
        None => format!("{}::{name}", library.unraw()),
    };
    let (section, name) = (format_ident!("{}", entry.kind.section()), prefixed(&entry.name));
    let (transient, aliases) = (entry.transient, entry.aliases.iter().map(prefixed));
    let expires = entry.expires;
    quote!(#section #number #name #transient #expires [#(#aliases)*])
}

/// Reads what a library has said of itself, for a `world` that includes it as `path`: its sets, as
/// `[[2 "Idle" 3 "Dead"]]`, and then each entry as [`describe`] writes it.
pub fn read(
    world: &Ident,
    path: &Path,
    described: TokenStream,
    ecs: &TokenStream,
) -> syn::Result<(Vec<Entry>, Vec<Set>)> {
    let string = |input: ParseStream| Ok(input.parse::<LitStr>()?.value());
    let ty = |number: Literal| quote_spanned!(located_at(path)=> <#path as #ecs::__private::LibraryEntry<#world, #number>>::Type);
    let member = |input: ParseStream| {
        let (ty, name) = (ty(input.parse()?), string(input)?);
        Ok(Member {
            conditional: Conditional::default(),
            name,
            ty,
            written: path.to_token_stream(),
        })
    };
    let set = |input: ParseStream| {
        let members;
        bracketed!(members in input);
        Ok(Set { conditional: Conditional::default(), members: all(&members, member)? })
    };
    let entry = |input: ParseStream| {
        let kind = Kind::of_section(&input.parse()?).ok_or_else(|| input.error("not a section"))?;
        let number: Literal = input.parse()?;
        let (name, transient) = (string(input)?, input.parse::<LitBool>()?.value);
        let expires = input.parse::<LitBool>()?.value;
        let aliases;
        bracketed!(aliases in input);
        Ok(Entry {
            kind,
            conditional: Conditional::default(),
            name,
            aliases: all(&aliases, string)?,
            transient,
            expires,
            ty: ty(number),
            written: path.to_token_stream(),
        })
    };
    let library = |input: ParseStream| {
        let sets;
        bracketed!(sets in input);
        Ok((all(input, entry)?, all(&sets, set)?))
    };
    library.parse2(described)
}
