//! The attributes on a declaration.

use super::model::{Declaration, Macro};
use crate::errors::Errors;
use crate::list::until_comma;
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token};

/// Sorts out `cfg` and `cfg_attr`, whose conditions must be known before the rest can be read.
pub fn gather(
    attribute: Attribute,
    gates: Vec<TokenStream>,
    into: &mut Declaration,
) -> syn::Result<()> {
    if attribute.path().is_ident("cfg") {
        let condition = condition(&attribute)?;
        into.gates.push(quote!(any(#(not(#gates),)* #condition)));
    } else if attribute.path().is_ident("cfg_attr") {
        let (gate, metas) = attribute.parse_args_with(|input: ParseStream| {
            let gate = until_comma(input)?;
            input.parse::<Token![,]>()?;
            Ok((gate, Punctuated::<Meta, Token![,]>::parse_terminated(input)?))
        })?;
        for meta in metas {
            let gates = [gates.clone(), vec![gate.clone()]].concat();
            gather(Attribute { meta, ..attribute.clone() }, gates, into)?;
        }
    } else {
        into.written.push((gates, attribute));
    }
    Ok(())
}

/// Reads the attributes that are left once the conditions have been applied.
pub fn read(declaration: &mut Declaration, kind: Macro, errors: &mut Errors) {
    for (_, attribute) in std::mem::take(&mut declaration.written) {
        let result = outer_attribute(attribute, kind, declaration, errors);
        errors.check(result);
    }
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

pub fn condition(attribute: &Attribute) -> syn::Result<TokenStream> {
    let condition = &attribute.meta.require_list()?.tokens;
    Ok(quote!(all(#condition)))
}
