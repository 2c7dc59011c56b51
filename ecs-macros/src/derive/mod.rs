//! The derives, and what they share.

pub mod bundle;
pub mod component;
pub mod query_data;
pub mod system_param;

use crate::errors::Errors;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::meta::ParseNestedMeta;
use syn::{Data, DeriveInput, Fields, GenericParam, Ident, Member, Path, Type, parse_quote};

pub fn run(
    input: TokenStream,
    expand: fn(&DeriveInput, &mut Errors) -> TokenStream,
) -> TokenStream {
    let mut errors = Errors::default();
    let items = errors.check(syn::parse2(input)).map(|input| expand(&input, &mut errors));
    quote! {
        #errors
        #[allow(private_bounds, unused_qualifications)]
        const _: () = { #items };
    }
}

/// Reads each `#[name(..)]` on the item, handing every option but `crate` to `option`. Returns the
/// path of the `ecs` crate.
fn options(
    input: &DeriveInput,
    name: &str,
    errors: &mut Errors,
    mut option: impl FnMut(&ParseNestedMeta) -> syn::Result<()>,
) -> Path {
    let (mut ecs, mut seen) = (parse_quote!(::ecs), Vec::new());
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident(name)) {
        errors.check(attribute.parse_nested_meta(|meta| {
            let key = meta.path.to_token_stream().to_string();
            if seen.contains(&key) {
                return Err(meta.error(format!("`{key}` is given twice; remove one")));
            }
            seen.push(key);
            if !meta.path.is_ident("crate") {
                return option(&meta);
            }
            let path = meta.value().and_then(|value| value.call(Path::parse_mod_style));
            ecs =
                path.map_err(|_| meta.error("expected a path, as in `crate = my_engine::ecs`"))?;
            Ok(())
        }));
    }
    let inner: Vec<_> = match &input.data {
        Data::Struct(data) => data.fields.iter().flat_map(|field| &field.attrs).collect(),
        Data::Union(data) => data.fields.named.iter().flat_map(|field| &field.attrs).collect(),
        Data::Enum(data) => (data.variants.iter())
            .flat_map(|v| v.attrs.iter().chain(v.fields.iter().flat_map(|field| &field.attrs)))
            .collect(),
    };
    for attribute in inner.into_iter().filter(|attribute| attribute.path().is_ident(name)) {
        errors.add(attribute, format!("`#[{name}(..)]` goes on `{}` itself", input.ident));
    }
    ecs
}

/// A struct whose fields each have the trait that it derives.
struct Composite<'a> {
    ecs: Path,
    fields: &'a Fields,
    members: Vec<Member>,
    types: Vec<&'a Type>,
    /// A variable for each field.
    values: Vec<Ident>,
}

impl<'a> Composite<'a> {
    fn parse(
        input: &'a DeriveInput,
        derive: &str,
        attribute: &str,
        errors: &mut Errors,
    ) -> Option<Self> {
        let ecs = options(input, attribute, errors, |meta| {
            Err(meta.error(format!("`#[{attribute}(..)]` takes only `crate = path`")))
        });
        let Data::Struct(syn::DataStruct { fields, .. }) = &input.data else {
            let name = &input.ident;
            errors.add(name, format!("`{name}` cannot derive `{derive}`; make it a struct"));
            return None;
        };
        Some(Self {
            ecs,
            fields,
            members: fields.members().collect(),
            types: fields.iter().map(|field| &field.ty).collect(),
            values: (0..fields.len()).map(|i| format_ident!("__field{i}")).collect(),
        })
    }
}

/// The input's type with `'__w` for its lifetime, of which it may have one.
fn relifetimed(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let name = &input.ident;
    if let Some(second) = input.generics.lifetimes().nth(1) {
        errors.add(second, format!("`{name}` has a second lifetime; use one for all its fields"));
        return None;
    }
    let arguments = input.generics.params.iter().map(|param| match param {
        GenericParam::Lifetime(_) => quote!('__w),
        GenericParam::Type(param) => param.ident.to_token_stream(),
        GenericParam::Const(param) => param.ident.to_token_stream(),
    });
    Some(quote!(#name<#(#arguments),*>))
}
