//! Reading a declaration. A mistake inside the braces is recorded and skipped, so that the world
//! still exists while an entry is half typed.

use super::attributes::{condition, gather};
use super::model::{Declaration, Entry, Include, Kind, Macro, Traits};
use super::spelling::{default_name, spelling};
use crate::errors::Errors;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Ident, LitStr, Meta, Path, Token, Type, braced, token};

/// Parses items until the input ends.
pub fn all<T>(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| item(input))).collect()
}

pub fn declaration(
    input: ParseStream,
    kind: Macro,
    errors: &mut Errors,
) -> syn::Result<Declaration> {
    let attributes = input.call(Attribute::parse_outer)?;
    let visibility = input.parse()?;
    if input.parse::<Option<Token![struct]>>()?.is_none() {
        return Err(input.error("expected `struct Name { components { A, B } }`"));
    }
    let name: Ident = input.parse()?;
    if input.peek(Token![<]) {
        let generics: syn::Generics = input.parse()?;
        errors.add(generics, format!("`{name}` cannot be generic; list concrete types in it"));
    }
    if !input.peek(token::Brace) {
        let message = format!("`{name}` needs a body, such as `{{ components {{ A, B }} }}`");
        return Err(syn::Error::new(name.span(), message));
    }
    let body;
    braced!(body in input);
    if !input.is_empty() {
        let message = format!("nothing may follow `{name}`; give each declaration a macro call");
        errors.add(input.parse::<TokenStream>()?, message);
    }

    let mut declaration = Declaration {
        attributes: Vec::new(),
        gates: Vec::new(),
        written: Vec::new(),
        traits: Traits::default(),
        visibility,
        name,
        includes: Vec::new(),
        entries: Vec::new(),
    };
    for attribute in attributes {
        errors.check(gather(attribute, Vec::new(), &mut declaration));
    }
    sections(&body, kind, &mut declaration, errors)?;
    Ok(declaration)
}

fn sections(
    body: ParseStream,
    kind: Macro,
    into: &mut Declaration,
    errors: &mut Errors,
) -> syn::Result<()> {
    let mut seen = Vec::new();
    while !body.is_empty() {
        let section: TokenTree = body.parse()?;
        let list =
            body.peek(token::Brace).then(|| body.parse::<proc_macro2::Group>()).transpose()?;
        let (TokenTree::Ident(section), Some(list)) = (&section, list) else {
            let message = format!("expected a section of `{}`: `components {{ A, B }}`", into.name);
            errors.add(section, message);
            while !(body.is_empty() || body.peek(Ident) && body.peek2(token::Brace)) {
                body.parse::<TokenTree>()?;
            }
            continue;
        };
        body.parse::<Option<Token![,]>>()?;
        if seen.contains(section) {
            errors.add(section, format!("`{}` has `{section}` twice; merge them", into.name));
        }
        seen.push(section.clone());

        let list = list.stream();
        match Kind::of_section(section) {
            Some(kind) => into.entries.extend(items(list, errors, |i, e| entry(i, kind, e))?),
            None if section == "include" && kind == Macro::World => {
                into.includes.extend(items(list, errors, include)?);
            }
            None if section == "include" => {
                let message = "cannot include another library; list both in the `world!`";
                errors.add(section, format!("the library `{}` {message}", into.name));
            }
            None => {
                let message = "use `components`, `resources`, `events` or `include`";
                errors
                    .add(section, format!("`{}` has no section `{section}`; {message}", into.name));
            }
        }
    }
    Ok(())
}

/// Parses a list with commas. After a mistake it goes on from the next comma.
fn items<T>(
    list: TokenStream,
    errors: &mut Errors,
    item: impl Fn(ParseStream, &mut Errors) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let parser = |input: ParseStream| {
        let mut items = Vec::new();
        while !input.is_empty() {
            let ahead = input.fork();
            if let Ok(parsed) = item(&ahead, errors) {
                input.advance_to(&ahead);
                items.push(parsed);
                if !input.is_empty() && !input.peek(Token![,]) {
                    let rest = until_comma(input)?;
                    errors.add(&rest, format!("expected `,` before `{}`", spelling(rest.clone())));
                }
            } else {
                let text = until_comma(input)?;
                let message = "write a type, with an optional `name:` in front";
                if text.is_empty() {
                    errors.check::<()>(Err(input.error(format!("an entry is empty; {message}"))));
                } else {
                    errors.add(
                        &text,
                        format!("`{}` is not an entry; {message}", spelling(text.clone())),
                    );
                }
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(items)
    };
    parser.parse2(list)
}

pub fn until_comma(input: ParseStream) -> syn::Result<TokenStream> {
    let more = || !input.is_empty() && !input.peek(Token![,]);
    std::iter::from_fn(|| more().then(|| input.parse::<TokenTree>())).collect()
}

fn include(input: ParseStream, errors: &mut Errors) -> syn::Result<Include> {
    let attributes = input.call(Attribute::parse_outer)?;
    let mut include = Include { gates: Vec::new(), path: input.call(Path::parse_mod_style)? };
    for attribute in attributes {
        if attribute.path().is_ident("cfg") {
            include.gates.extend(errors.check(condition(&attribute)));
        } else if !attribute.path().is_ident("doc") {
            errors.add(attribute, "an included library can take only `#[cfg(..)]`");
        }
    }
    Ok(include)
}

fn entry(input: ParseStream, kind: Kind, errors: &mut Errors) -> syn::Result<Entry> {
    let attributes = input.call(Attribute::parse_outer)?;
    let mut name = None;
    if input.peek(Ident::peek_any) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
        name = Some(input.call(Ident::parse_any)?.unraw().to_string());
        input.parse::<Token![:]>()?;
    }
    let ty = input.parse::<Type>()?.into_token_stream();
    let mut entry = Entry {
        kind,
        gates: Vec::new(),
        name: name.unwrap_or_else(|| default_name(ty.clone())),
        aliases: Vec::new(),
        transient: false,
        written: ty.clone(),
        ty,
    };
    for attribute in attributes {
        let key = attribute.path().to_token_stream().to_string();
        match (key.as_str(), &attribute.meta) {
            ("doc", _) => {}
            ("cfg", _) => entry.gates.extend(errors.check(condition(&attribute))),
            ("transient", Meta::Path(_)) => entry.transient = true,
            ("alias", Meta::NameValue(pair)) => {
                let alias = syn::parse2::<LitStr>(pair.value.to_token_stream());
                entry.aliases.extend(errors.check(alias).map(|alias| alias.value()));
            }
            _ => {
                let choices = "`#[cfg(..)]`, `#[transient]` and `#[alias = \"Old\"]`";
                errors.add(attribute, format!("`{}` can take only {choices}", entry.name));
            }
        }
    }
    Ok(entry)
}
