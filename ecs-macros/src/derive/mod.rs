//! The derives, and what they share.

pub mod bundle;
pub mod cells;
pub mod component;
mod fields;
mod item;
pub mod map_entities;
mod options;
pub mod query_data;
pub mod system_param;

use crate::errors::Errors;
use crate::spans::adopt_qualifiers;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, GenericParam, Ident, Member, Type};

pub fn run(
    input: TokenStream,
    expand: fn(&DeriveInput, &mut Errors) -> TokenStream,
) -> TokenStream {
    let mut errors = Errors::default();
    let input = syn::parse2(adopt_qualifiers(input));
    let items = errors.check(input).map(|input| expand(&input, &mut errors));
    quote! {
        #errors
        const _: () = { #items };
    }
}

/// `impl Trait for Type where ..` for the input's type, with more type parameters and more bounds.
fn header(
    input: &DeriveInput,
    parameters: &[Ident],
    implemented: TokenStream,
    bounds: &[TokenStream],
) -> TokenStream {
    let mut generics = input.generics.clone();
    generics.params.extend(parameters.iter().map(|name| GenericParam::Type(name.clone().into())));
    let (name, impl_generics) = (&input.ident, generics.split_for_impl().0);
    let (_, type_generics, where_clause) = input.generics.split_for_impl();
    let own = where_clause.iter().flat_map(|clause| &clause.predicates);
    quote! {
        #[automatically_derived]
        impl #impl_generics #implemented for #name #type_generics where #(#own,)* #(#bounds,)*
    }
}

/// A struct whose fields each have the trait that it derives.
struct Composite<'a> {
    ecs: TokenStream,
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
        let name = &input.ident;
        let ecs = options::read(input, attribute, errors, |key, _| {
            Err(format!("`{name}` has the unknown option `{key}`; use only `crate = path`"))
        });
        let Data::Struct(syn::DataStruct { fields, .. }) = &input.data else {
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
