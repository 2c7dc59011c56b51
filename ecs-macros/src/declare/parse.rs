//! Reading a declaration. A mistake inside the braces is recorded and skipped, so that the world
//! still exists while an entry is half typed.

use super::attributes::gather;
use super::model::{Bound, Declaration, Entry, Include, Kind, Macro, Observer, Traits};
use super::sets;
use super::spelling::{default_name, spelling};
use crate::errors::Errors;
use crate::list::until_comma;
use crate::spans::relocate;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Ident, Path, Token, Type, token};

pub fn declaration(
    input: ParseStream,
    kind: Macro,
    ecs: &TokenStream,
    errors: &mut Errors,
) -> syn::Result<Declaration> {
    let attributes = input.call(Attribute::parse_outer)?;
    let visibility = input.parse()?;
    let name = name(input, kind, errors)?;
    if input.peek(Token![<]) {
        let generics: syn::Generics = input.parse()?;
        errors.add(generics, format!("`{name}` cannot be generic; list concrete types in it"));
    }
    let body = input.peek(token::Brace).then(|| input.parse::<Group>()).transpose()?;
    let bound = (kind == Macro::Library).then(|| bound(input, errors)).flatten();
    let rest: TokenStream = input.parse()?;
    if body.is_none() {
        errors.add(&name, format!("`{name}` has no body; write `{{ components {{ A, B }} }}`"));
    } else if !rest.is_empty() {
        let or = if kind == Macro::Library && bound.is_none() {
            format!(", or write `pub trait Has{name};`")
        } else {
            String::new()
        };
        errors.add(rest, format!("something follows `{name}`; move it out of the macro{or}"));
    }

    let mut declaration = Declaration {
        attributes: Vec::new(),
        conditional: gather(attributes, errors),
        traits: Traits::default(),
        visibility,
        name,
        includes: Vec::new(),
        entries: Vec::new(),
        sets: Vec::new(),
        observers: Vec::new(),
        bound,
    };
    if let Some(body) = body {
        let parser = |input: ParseStream| sections(input, ecs, &mut declaration, errors);
        parser.parse2(body.stream())?;
    }
    Ok(declaration)
}

/// Reads `pub trait Name;`, if that comes next.
fn bound(input: ParseStream, errors: &mut Errors) -> Option<Bound> {
    let ahead = input.fork();
    let (attributes, visibility) = (ahead.call(Attribute::parse_outer).ok()?, ahead.parse().ok()?);
    ahead.parse::<Token![trait]>().ok()?;
    let name: Ident = ahead.parse().ok()?;
    input.advance_to(&ahead);
    if input.parse::<Token![;]>().is_err() {
        errors.add(&name, format!("`library!` writes all of `{name}`; write just `trait {name};`"));
        _ = input.parse::<TokenStream>();
    }
    Some(Bound { attributes, visibility, name })
}

/// Reads `struct Name`.
fn name(input: ParseStream, kind: Macro, errors: &mut Errors) -> syn::Result<Ident> {
    let is_struct = input.parse::<Option<Token![struct]>>()?.is_some();
    input.parse::<Option<Token![enum]>>()?;
    let name: Ident = input.parse().map_err(|error| {
        let called = if kind == Macro::World { "world" } else { "library" };
        let fix = "write `struct Name { components { A, B } }`";
        syn::Error::new(error.span(), format!("`{called}!` declares nothing; {fix}"))
    })?;
    if !is_struct {
        errors.add(&name, format!("`{name}` is not declared as a struct; write `struct {name}`"));
    }
    Ok(name)
}

fn sections(
    body: ParseStream,
    ecs: &TokenStream,
    into: &mut Declaration,
    errors: &mut Errors,
) -> syn::Result<()> {
    let (name, mut seen) = (&into.name, Vec::new());
    while !body.is_empty() {
        let Some((section, list)) = section(body, name, errors)? else { continue };
        body.parse::<Option<Token![,]>>()?;
        if seen.contains(&section) {
            errors.add(&section, format!("`{name}` has `{section}` twice; merge them"));
        }
        match Kind::of_section(&section) {
            Some(kind) => into.entries.extend(items(list, name, errors, |i, e| entry(i, kind, e))?),
            None if section == "exclusive" => into.sets.extend(sets::parse(list, errors)?),
            None if section == "include" => {
                into.includes.extend(items(list, name, errors, include)?)
            }
            None if section == "observers" => {
                into.observers.extend(items(list, name, errors, observer)?)
            }
            None if section == "locals" => {
                into.entries.extend(items(list, name, errors, |i, e| local(i, ecs, e))?)
            }
            None => {
                let fix = "use `components`, `resources`, `events`, `locals`, `exclusive`, `observers` or `include`";
                errors.add(&section, format!("`{name}` has no section `{section}`; {fix}"));
            }
        }
        seen.push(section);
    }
    Ok(())
}

/// Reads `section { list }`, or a near miss such as `section: [list]`. Anything else it skips, as
/// far as the next section.
fn section(
    body: ParseStream,
    name: &Ident,
    errors: &mut Errors,
) -> syn::Result<Option<(Ident, TokenStream)>> {
    let ahead = body.fork();
    let (section, colon) = (ahead.parse::<Ident>(), ahead.parse::<Option<Token![:]>>()?);
    if let (Ok(section), Ok(list)) = (section, ahead.parse::<Group>()) {
        body.advance_to(&ahead);
        if colon.is_some() || list.delimiter() != Delimiter::Brace {
            let fix = format!("write `{section} {{ A, B }}`");
            errors.add(&section, format!("`{section}` in `{name}` needs a list in braces; {fix}"));
        }
        return Ok(Some((section, list.stream())));
    }
    let stray = body.parse::<TokenTree>()?.into_token_stream();
    let (text, fix) = (spelling(stray.clone()), "write `components { A, B }`");
    errors.add(stray, format!("`{name}` has `{text}` outside a section; {fix}"));
    while !(body.is_empty() || body.peek(Ident) && body.peek2(token::Brace)) {
        body.parse::<TokenTree>()?;
    }
    Ok(None)
}

/// Parses a list with commas. After a mistake it goes on from the next comma.
fn items<T>(
    list: TokenStream,
    name: &Ident,
    errors: &mut Errors,
    item: impl Fn(ParseStream, &mut Errors) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let parser = |input: ParseStream| {
        let (mut items, mut separated) = (Vec::new(), true);
        while !input.is_empty() {
            let (ahead, text) = (input.fork(), until_comma(&input.fork())?);
            let spelt = spelling(text.clone());
            if let Ok(parsed) = item(&ahead, errors) {
                if !separated {
                    let fault = "follows another entry without a comma";
                    errors.add(text, format!("`{spelt}` {fault}; add one"));
                }
                input.advance_to(&ahead);
                items.push(parsed);
            } else if text.is_empty() {
                let message = format!("`{name}` has an empty entry; remove the comma");
                errors.add(input.fork().parse::<TokenTree>()?, message);
            } else {
                let fix = "write a type, with an optional `name:` in front";
                errors.add(until_comma(input)?, format!("`{spelt}` is not an entry; {fix}"));
            }
            separated = input.parse::<Option<Token![,]>>()?.is_some();
        }
        Ok(items)
    };
    parser.parse2(list)
}

fn include(input: ParseStream, errors: &mut Errors) -> syn::Result<Include> {
    let attributes = input.call(Attribute::parse_outer)?;
    let path = input.call(Path::parse_mod_style)?;
    Ok(Include { conditional: gather(attributes, errors), path })
}

fn observer(input: ParseStream, errors: &mut Errors) -> syn::Result<Observer> {
    let conditional = gather(input.call(Attribute::parse_outer)?, errors);
    let written = input.parse::<Path>()?.into_token_stream();
    Ok(Observer { conditional, name: spelling(written.clone()), written, origin: None })
}

/// The values of a `Local<T>` are a resource.
fn local(input: ParseStream, ecs: &TokenStream, errors: &mut Errors) -> syn::Result<Entry> {
    let entry = entry(input, Kind::Resource, errors)?;
    let (holder, ty) = (relocate(quote!(#ecs::__private::Locals), entry.span()), &entry.ty);
    let is_named = entry.name != default_name(ty.clone());
    let name = if is_named { entry.name.clone() } else { format!("Local<{}>", entry.name) };
    Ok(Entry { name, ty: quote_spanned!(entry.span()=> #holder<#ty>), ..entry })
}

fn entry(input: ParseStream, kind: Kind, errors: &mut Errors) -> syn::Result<Entry> {
    let attributes = input.call(Attribute::parse_outer)?;
    let mut name = None;
    if input.peek(Ident::peek_any) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
        name = Some(input.call(Ident::parse_any)?.unraw().to_string());
        input.parse::<Token![:]>()?;
    }
    let ty = input.parse::<Type>()?.into_token_stream();
    Ok(Entry {
        kind,
        conditional: gather(attributes, errors),
        name: name.unwrap_or_else(|| default_name(ty.clone())),
        aliases: Vec::new(),
        transient: false,
        expires: false,
        climbs: None,
        origin: None,
        written: ty.clone(),
        ty,
    })
}
