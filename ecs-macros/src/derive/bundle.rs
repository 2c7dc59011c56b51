use super::Composite;
use crate::errors::Errors;
use crate::nest::nest;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_quote};

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let Some(Composite { ecs, members, types, values, .. }) =
        Composite::parse(input, "Bundle", "bundle", errors)
    else {
        return TokenStream::new();
    };
    let (name, fields, nested) = (&input.ident, nest(&types), nest(&values));
    let mut generics = input.generics.clone();
    generics.params.push(parse_quote!(__Parts));
    let lower = parse_quote!(#fields: #ecs::__private::LowerBundle<Parts = __Parts>);
    generics.make_where_clause().predicates.push(lower);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (_, type_generics, _) = input.generics.split_for_impl();
    // The impl's bound is only tried where it is used. This reports a bad field on the field.
    let check = input.generics.params.is_empty().then(|| {
        quote! {
            const fn __is_bundle<__T: #ecs::Bundle>() {}
            #(__is_bundle::<#types>();)*
        }
    });
    quote! {
        #[automatically_derived]
        impl #impl_generics #ecs::Bundle for #name #type_generics #where_clause {
            type Parts = __Parts;

            #[inline]
            fn into_parts(self) -> __Parts {
                let Self { #(#members: #values),* } = self;
                <#fields as #ecs::__private::LowerBundle>::lower(#nested)
            }
        }
        #check
    }
}
