use super::{Composite, header, relifetimed};
use crate::errors::Errors;
use crate::nest::nest;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::DeriveInput;

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let composite = Composite::parse(input, "SystemParam", "system_param", errors);
    let (Some(Composite { ecs, members, types, values, .. }), Some(item)) =
        (composite, relifetimed(input, errors))
    else {
        return TokenStream::new();
    };
    let (name, fields, nested) = (&input.ident, nest(&types), nest(&values));
    let bounds = [
        quote!(__Parts: #ecs::__private::Part),
        quote!((): #ecs::__private::LowerParam<#fields, Parts = __Parts>),
    ];
    let header = header(input, &[format_ident!("__Parts")], quote!(#ecs::SystemParam), &bounds);
    quote! {
        #header {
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
