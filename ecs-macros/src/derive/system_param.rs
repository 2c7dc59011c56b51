use super::{Composite, relifetimed};
use crate::errors::Errors;
use crate::nest::nest;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_quote};

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let composite = Composite::parse(input, "SystemParam", "system_param", errors);
    let (Some(Composite { ecs, members, types, values, .. }), Some(item)) =
        (composite, relifetimed(input, errors))
    else {
        return TokenStream::new();
    };
    let (name, fields, nested) = (&input.ident, nest(&types), nest(&values));
    let mut generics = input.generics.clone();
    generics.params.push(parse_quote!(__Parts: #ecs::__private::Part));
    let lower = parse_quote!((): #ecs::__private::LowerParam<#fields, Parts = __Parts>);
    generics.make_where_clause().predicates.push(lower);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (_, type_generics, _) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics #ecs::SystemParam for #name #type_generics #where_clause {
            type Item<'__w> = #item;
            type Parts = __Parts;

            #[inline]
            fn reborrow(&mut self) -> Self::Item<'_> {
                #name { #(#members: <#types as #ecs::SystemParam>::reborrow(&mut self.#members)),* }
            }

            #[inline]
            fn assemble<'__w>(
                __parts: <__Parts as #ecs::__private::Part>::Borrowed<'__w>,
            ) -> Self::Item<'__w> {
                let #nested = <() as #ecs::__private::LowerParam<#fields>>::assemble(__parts);
                #name { #(#members: #values),* }
            }
        }
    }
}
