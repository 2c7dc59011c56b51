//! The attribute of a derive, such as `#[component(sparse, crate = engine::ecs)]`.

use super::map_entities;
use crate::errors::Errors;
use crate::list::{all, until_comma};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Data, DeriveInput, Ident, Path, Token};

/// Reads each `#[attribute(..)]` on the item, and returns the path of the `ecs` crate. Every option
/// but `crate` goes to `option`, as its key and the tokens after that, and may get a message back.
pub fn read(
    input: &DeriveInput,
    attribute: &str,
    errors: &mut Errors,
    mut option: impl FnMut(&str, TokenStream) -> Result<(), String>,
) -> TokenStream {
    let (name, mut ecs, mut seen) = (&input.ident, quote!(::ecs), Vec::new());
    let is_ours = |written: &&Attribute| written.path().is_ident(attribute);
    for written in input.attrs.iter().filter(is_ours) {
        let Ok(options) = written.parse_args_with(|input: ParseStream| all(input, key_and_rest))
        else {
            let fix = format!("write `#[{attribute}(option, option)]`");
            errors.add(written, format!("`{name}` has a malformed `#[{attribute}]`; {fix}"));
            continue;
        };
        for (key, rest) in options {
            // The lists of `require` add up, so that a `cfg_attr` can extend one.
            let result = if seen.contains(&key) && key != "require" {
                Err(format!("`{name}` has the option `{key}` twice; remove one"))
            } else if key == "crate" {
                let fix = "write `crate = my_engine::ecs`";
                let path = crate_path.parse2(rest).map(|path| ecs = path.into_token_stream());
                path.map_err(|_| format!("`crate` on `{name}` needs a path; {fix}"))
            } else {
                option(&key.to_string(), rest)
            };
            if let Err(message) = result {
                errors.add(&key, message);
            }
            seen.push(key);
        }
    }
    // The one attribute that fields can have too is read with them.
    let on_parts = inner_attributes(&input.data).into_iter().filter(is_ours);
    for written in on_parts.filter(|_| attribute != map_entities::ATTRIBUTE) {
        let fix = "move it to the type itself";
        errors.add(written, format!("`#[{attribute}(..)]` is on a part of `{name}`; {fix}"));
    }
    ecs
}

fn key_and_rest(input: ParseStream) -> syn::Result<(Ident, TokenStream)> {
    let option = (input.call(Ident::parse_any)?, until_comma(input)?);
    input.parse::<Option<Token![,]>>()?;
    Ok(option)
}

fn crate_path(input: ParseStream) -> syn::Result<Path> {
    input.parse::<Token![=]>()?;
    input.call(Path::parse_mod_style)
}

/// The attributes on fields and variants.
fn inner_attributes(data: &Data) -> Vec<&Attribute> {
    match data {
        Data::Struct(data) => data.fields.iter().flat_map(|field| &field.attrs).collect(),
        Data::Union(data) => data.fields.named.iter().flat_map(|field| &field.attrs).collect(),
        Data::Enum(data) => (data.variants.iter())
            .flat_map(|v| v.attrs.iter().chain(v.fields.iter().flat_map(|field| &field.attrs)))
            .collect(),
    }
}
