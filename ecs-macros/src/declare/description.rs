//! What a library tells those that include it, as tokens:
//!
//! ```text
//! [77 [2 "Idle" 3 "Dead"]]  [77 0 "bounce"]  components 77 0 "Physics::Mass" false false ["Physics::Weight"] []  ..
//! ```
//!
//! First come its exclusive sets, then its observers, and then its entries. Each starts with the id of the library that has
//! declared it, since a library also tells of those that it includes. Types and functions are given by number. An entry's
//! flags say whether it is transient and whether it expires, and its lists have its aliases and the tree that it climbs.

use super::model::{Conditional, Declaration, Entry, Kind, Member, Observer, Origin, Set};
use crate::errors::Errors;
use crate::list::all;
use crate::spans::{adopt_qualifiers, located_at};
use proc_macro2::{Group, Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::collections::HashSet;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{LitBool, LitInt, LitStr, Path, bracketed};

/// Describes a library that has this `id`. Also gives its types, by number: those of its entries come first.
pub fn write(declaration: &Declaration, id: u32) -> (TokenStream, Vec<&TokenStream>) {
    let mut types = Vec::from_iter(declaration.entries.iter().map(|entry| &entry.ty));
    let mut number_of = |ty| {
        types.push(ty);
        Literal::usize_unsuffixed(types.len() - 1)
    };
    let library = |origin: &Option<Origin>| origin.as_ref().map_or(id, |origin| origin.library);
    let (mut sets, mut observers, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    for set in &declaration.sets {
        let members = set.members.iter().map(|Member { ty, name, .. }| (number_of(ty), name));
        let (library, (numbers, names)): (_, (Vec<_>, Vec<_>)) =
            (set.library.unwrap_or(id), members.unzip());
        sets.push(quote!(#library [#(#numbers #names)*]));
    }
    for (number, Observer { name, origin, .. }) in declaration.observers.iter().enumerate() {
        let (library, number) = (library(origin), Literal::usize_unsuffixed(number));
        observers.push(quote!(#library #number #name));
    }
    for (number, entry) in declaration.entries.iter().enumerate() {
        let full = |name| {
            if entry.origin.is_some() {
                String::clone(name)
            } else {
                prefixed(&declaration.name, name)
            }
        };
        let Entry { transient, expires, .. } = entry;
        let (section, library) =
            (format_ident!("{}", entry.kind.section()), library(&entry.origin));
        let (number, name) = (Literal::usize_unsuffixed(number), full(&entry.name));
        let (aliases, tree) =
            (entry.aliases.iter().map(full), entry.climbs.as_ref().map(&mut number_of));
        entries.push(
            quote!(#section #library #number #name #transient #expires [#(#aliases)*] [#tree]),
        );
    }
    (quote!([#(#sets)*] [#(#observers)*] #(#entries)*), types)
}

/// An alias with a prefix of its own follows an entry that has moved between libraries.
fn prefixed(library: &Ident, name: &str) -> String {
    match name.split_once("::") {
        Some(("", unprefixed)) => unprefixed.to_owned(),
        Some(_) => name.to_owned(),
        None => format!("{}::{name}", library.unraw()),
    }
}

/// Adds to a declaration what its libraries have `described`, in the order of its includes. A library that comes by two ways
/// counts once. Returns items that check the types of entries which have been merged.
pub fn include_all(
    declaration: &mut Declaration,
    described: &[Group],
    ecs: &TokenStream,
    errors: &mut Errors,
) -> syn::Result<TokenStream> {
    let (mut known, mut observers) = (HashSet::new(), Vec::new());
    let own = declaration.entries.len();
    for (include, description) in declaration.includes.iter().zip(described) {
        let path = &syn::parse2(adopt_qualifiers(include.path.to_token_stream()))?;
        let reader = Reader { includer: &declaration.name, path, ecs };
        let mut library =
            (|input: ParseStream| reader.library(input)).parse2(description.stream())?;
        let is_new = |id: Option<u32>| !known.contains(&id);
        let id_of = |origin: &Option<Origin>| origin.as_ref().map(|origin| origin.library);
        library.entries.retain(|entry| is_new(id_of(&entry.origin)));
        library.observers.retain(|observer| is_new(id_of(&observer.origin)));
        library.sets.retain(|set| is_new(set.library));
        known.extend(library.entries.iter().map(|entry| id_of(&entry.origin)));
        known.extend(library.observers.iter().map(|observer| id_of(&observer.origin)));
        known.extend(library.sets.iter().map(|set| set.library));
        declaration.entries.extend(library.entries);
        declaration.sets.extend(library.sets);
        observers.extend(library.observers);
    }
    declaration.observers.splice(0..0, observers);
    Ok(merge_clock(declaration, own, errors))
}

/// `FixedStep` has one name however it comes, and may be both included and among the `own` entries.
fn merge_clock(declaration: &mut Declaration, own: usize, errors: &mut Errors) -> TokenStream {
    let entries = &mut declaration.entries;
    let Some(included) = entries
        .iter()
        .position(|entry| entry.origin.as_ref().is_some_and(|origin| origin.library == 0))
    else {
        return TokenStream::new();
    };
    let is_same =
        |entry: &Entry| (entry.kind, &entry.name) == (Kind::Resource, &entries[included].name);
    let Some(listed) = entries[..own].iter().position(is_same) else { return TokenStream::new() };
    let listed = entries.remove(listed);
    if listed.transient {
        errors.add(
            &listed.written,
            format!(
                "`{}` is included, and so cannot be transient; remove `#[transient]`",
                listed.name
            ),
        );
    }
    let (span, included) = (listed.span(), &mut entries[included - 1]);
    included.aliases.extend(listed.aliases);
    let (ours, theirs) = (&listed.ty, &included.ty);
    quote_spanned!(span=> const _: fn(#ours) -> #theirs = |__same| __same;)
}

struct Library {
    sets: Vec<Set>,
    observers: Vec<Observer>,
    entries: Vec<Entry>,
}

/// Reads the description of the library at `path`.
struct Reader<'a> {
    includer: &'a Ident,
    path: &'a Path,
    ecs: &'a TokenStream,
}

fn string(input: ParseStream) -> syn::Result<String> {
    Ok(input.parse::<LitStr>()?.value())
}

fn id(input: ParseStream) -> syn::Result<u32> {
    input.parse::<LitInt>()?.base10_parse()
}

fn list<T>(
    input: ParseStream,
    item: impl Fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let items;
    bracketed!(items in input);
    all(&items, item)
}

impl Reader<'_> {
    fn library(&self, input: ParseStream) -> syn::Result<Library> {
        Ok(Library {
            sets: list(input, |input| self.set(input))?,
            observers: list(input, |input| self.observer(input))?,
            entries: all(input, |input| self.entry(input))?,
        })
    }

    fn ty(&self, number: &Literal) -> TokenStream {
        let Self { includer, path, ecs } = self;
        quote_spanned!(located_at(path)=> <#path as #ecs::__private::LibraryEntry<#includer, #number>>::Type)
    }

    fn origin(&self, input: ParseStream) -> syn::Result<Origin> {
        Ok(Origin { library: id(input)?, path: self.path.clone(), number: input.parse()? })
    }

    fn set(&self, input: ParseStream) -> syn::Result<Set> {
        let member = |input: ParseStream| {
            let (ty, name) = (self.ty(&input.parse()?), string(input)?);
            Ok(Member {
                conditional: Conditional::default(),
                name,
                ty,
                written: self.path.to_token_stream(),
            })
        };
        Ok(Set {
            conditional: Conditional::default(),
            library: Some(id(input)?),
            members: list(input, member)?,
        })
    }

    fn observer(&self, input: ParseStream) -> syn::Result<Observer> {
        let (origin, name) = (Some(self.origin(input)?), string(input)?);
        Ok(Observer {
            conditional: Conditional::default(),
            name,
            written: self.path.to_token_stream(),
            origin,
        })
    }

    fn entry(&self, input: ParseStream) -> syn::Result<Entry> {
        let kind = Kind::of_section(&input.parse()?).ok_or_else(|| input.error("not a section"))?;
        let origin = self.origin(input)?;
        Ok(Entry {
            kind,
            conditional: Conditional::default(),
            name: string(input)?,
            transient: input.parse::<LitBool>()?.value,
            expires: input.parse::<LitBool>()?.value,
            aliases: list(input, string)?,
            climbs: list(input, |input| Ok(self.ty(&input.parse()?)))?.pop(),
            ty: self.ty(&origin.number),
            written: self.path.to_token_stream(),
            origin: Some(origin),
        })
    }
}
