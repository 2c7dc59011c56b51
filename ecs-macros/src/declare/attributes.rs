//! The attributes on a declaration, on its entries and on its includes.

use super::model::{Conditional, Declaration, Entry, Kind, Macro};
use super::spelling::spelling;
use crate::errors::Errors;
use crate::list::until_comma;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Meta, Path, Token, Type};

/// Sorts out `cfg` and `cfg_attr`, whose conditions must be known before the rest can be read.
pub fn gather(attributes: Vec<Attribute>, errors: &mut Errors) -> Conditional {
    let mut gathered = Conditional::default();
    for attribute in attributes {
        errors.check(gather_one(attribute, Vec::new(), &mut gathered));
    }
    gathered
}

/// `gates` are the conditions of the `cfg_attr`s that the attribute is in.
fn gather_one(
    attribute: Attribute,
    gates: Vec<TokenStream>,
    into: &mut Conditional,
) -> syn::Result<()> {
    if attribute.path().is_ident("cfg") {
        let condition = &attribute.meta.require_list()?.tokens;
        into.gates.push(quote!(any(#(not(#gates),)* all(#condition))));
    } else if attribute.path().is_ident("cfg_attr") {
        let (gate, metas) = attribute.parse_args_with(|input: ParseStream| {
            let gate = until_comma(input)?;
            input.parse::<Token![,]>()?;
            Ok((gate, Punctuated::<Meta, Token![,]>::parse_terminated(input)?))
        })?;
        for meta in metas {
            let gates = [gates.clone(), vec![gate.clone()]].concat();
            gather_one(Attribute { meta, ..attribute.clone() }, gates, into)?;
        }
    } else {
        into.attributes.push((gates, attribute));
    }
    Ok(())
}

/// Reads the attributes that are left once the conditions have been applied.
pub fn read(declaration: &mut Declaration, kind: Macro, errors: &mut Errors) {
    for attribute in declaration.conditional.take() {
        let result = outer_attribute(attribute, kind, declaration, errors);
        errors.check(result);
    }
    for include in &mut declaration.includes {
        for attribute in include.conditional.take().filter(|a| !a.path().is_ident("doc")) {
            let path = spelling(include.path.to_token_stream());
            errors.add(attribute, format!("`{path}` has an unknown attribute; use only `cfg(..)`"));
        }
    }
    for set in &mut declaration.sets {
        let members = set.members.iter_mut().flat_map(|member| member.conditional.take());
        for attribute in members.chain(set.conditional.take()).filter(|a| !a.path().is_ident("doc"))
        {
            errors.add(attribute, "`exclusive` has an unknown attribute; use only `cfg(..)`");
        }
    }
    for observer in &mut declaration.observers {
        for attribute in observer.conditional.take().filter(|a| !a.path().is_ident("doc")) {
            errors.add(
                attribute,
                format!("`{}` has an unknown attribute; use only `cfg(..)`", observer.name),
            );
        }
    }
    for entry in &mut declaration.entries {
        for attribute in entry.conditional.take() {
            entry_attribute(&attribute.meta, entry, errors);
        }
    }
}

fn entry_attribute(meta: &Meta, entry: &mut Entry, errors: &mut Errors) {
    match (meta.path().to_token_stream().to_string().as_str(), meta) {
        ("doc", _) => {}
        ("transient", Meta::Path(_)) => entry.transient = true,
        ("expires", Meta::Path(_)) if entry.kind == Kind::Event => entry.expires = true,
        ("expires", Meta::Path(_)) => {
            let fix = "remove `#[expires]`, or list it under `events`";
            errors
                .add(meta, format!("`{}` is not an event, so it cannot expire; {fix}", entry.name));
        }
        ("climbs", _) => match meta.require_list().and_then(|list| list.parse_args::<Type>()) {
            Ok(marker) if entry.kind == Kind::Event => {
                entry.climbs = Some(marker.into_token_stream())
            }
            Ok(_) => {
                let fix = "remove `#[climbs(..)]`, or list it under `events`";
                errors.add(
                    meta,
                    format!("`{}` is not an event, so it cannot climb; {fix}", entry.name),
                );
            }
            Err(_) => {
                let fix = "write `#[climbs(Scene)]` for a `Tree<Scene>`";
                errors.add(
                    meta,
                    format!("`{}` does not say which tree it climbs; {fix}", entry.name),
                );
            }
        },
        ("alias", _) => match alias(meta) {
            Some(alias) => entry.aliases.push(alias),
            None => {
                let fix = "write `#[alias = \"Old\"]`";
                errors.add(meta, format!("`{}` has a malformed `alias`; {fix}", entry.name));
            }
        },
        _ => {
            let (name, key) = (&entry.name, spelling(meta.to_token_stream()));
            let fix = "use `cfg(..)`, `transient`, `expires`, `climbs(..)` or `alias = \"Old\"`";
            errors.add(meta, format!("`{name}` has the unknown attribute `{key}`; {fix}"));
        }
    }
}

fn alias(meta: &Meta) -> Option<String> {
    let value = meta.require_name_value().ok()?.value.to_token_stream();
    Some(syn::parse2::<LitStr>(value).ok()?.value())
}

fn outer_attribute(
    attribute: Attribute,
    kind: Macro,
    into: &mut Declaration,
    errors: &mut Errors,
) -> syn::Result<()> {
    if kind == Macro::World && attribute.path().is_ident("world") {
        if !attribute.parse_args::<Path>().is_ok_and(|option| option.is_ident("serde")) {
            let message = format!("`{}` has an unknown option; write `#[world(serde)]`", into.name);
            return Err(syn::Error::new_spanned(attribute, message));
        }
        into.traits.serde = true;
    } else if kind == Macro::World && attribute.path().is_ident("derive") {
        for path in attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)? {
            errors.check(derive(&path, into));
        }
    } else {
        into.attributes.push(quote!(#attribute));
    }
    Ok(())
}

fn derive(path: &Path, into: &mut Declaration) -> syn::Result<()> {
    let name = path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
    match name.as_str() {
        "Clone" => into.traits.clone = true,
        "PartialEq" => into.traits.partial_eq = true,
        "Debug" => into.traits.debug = true,
        // A world is `Default` whenever it can be.
        "Default" => {}
        "Serialize" | "Deserialize" => {
            let message = format!("`{}` cannot derive `{name}`; use `#[world(serde)]`", into.name);
            return Err(syn::Error::new_spanned(path, message));
        }
        "Copy" | "Eq" | "Hash" | "Ord" | "PartialOrd" => {
            let message = format!(
                "`{}` cannot derive `{name}`; use only `Clone`, `PartialEq` and `Debug`",
                into.name
            );
            return Err(syn::Error::new_spanned(path, message));
        }
        _ => into.attributes.push(quote!(#[derive(#path)])),
    }
    Ok(())
}
