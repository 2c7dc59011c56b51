//! Reading a declaration. A mistake inside the braces is recorded and skipped, so that the world
//! still exists while an entry is half typed.

use super::attributes::gather;
use super::model::{Declaration, Entry, Include, Kind, Macro, Traits};
use super::sets;
use super::spelling::{default_name, spelling};
use crate::errors::Errors;
use crate::list::until_comma;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Ident, Path, Token, Type, token};

pub fn declaration(
    input: ParseStream,
    kind: Macro,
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
    let rest: TokenStream = input.parse()?;
    if body.is_none() {
        errors.add(&name, format!("`{name}` has no body; write `{{ components {{ A, B }} }}`"));
    } else if !rest.is_empty() {
        errors.add(rest, format!("something follows `{name}`; move it out of the macro"));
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
    };
    if let Some(body) = body {
        let parser = |input: ParseStream| sections(input, kind, &mut declaration, errors);
        parser.parse2(body.stream())?;
    }
    Ok(declaration)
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
    kind: Macro,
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
            None if section == "include" && kind == Macro::World => {
                into.includes.extend(items(list, name, errors, include)?);
            }
            None if section == "include" => {
                let fix = "list both in the `world!`";
                errors.add(&section, format!("the library `{name}` cannot include another; {fix}"));
            }
            None => {
                let fix = "use `components`, `resources`, `events`, `exclusive` or `include`";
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
        written: ty.clone(),
        ty,
    })
}
