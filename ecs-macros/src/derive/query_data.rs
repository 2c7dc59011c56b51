use super::{Composite, header, relifetimed};
use crate::errors::Errors;
use crate::nest::nest;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, Fields, Ident};

/// Besides the impl, this declares a twin with the same fields, each of any type, which is the
/// struct's read-only form if it has mutable terms.
pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let composite = Composite::parse(input, "QueryData", "query_data", errors);
    let (Some(composite), Some(item)) = (composite, relifetimed(input, errors)) else {
        return TokenStream::new();
    };
    let Composite { ecs, fields, members, types, .. } = &composite;
    let (name, twin) = (&input.ident, format_ident!("__ReadOnly{}", input.ident));
    let params: Vec<_> = (0..types.len()).map(|i| format_ident!("__F{i}")).collect();
    let visibilities = fields.iter().map(|field| &field.vis);
    let twin_fields = match fields {
        Fields::Unnamed(_) => quote!((#(#visibilities #params),*);),
        _ => quote!({ #(#visibilities #members: #params),* }),
    };

    let (own_shape, twin_shape) =
        (shape(&composite, name, types), shape(&composite, &twin, &params));
    let header = header(input, &[], quote!(#ecs::QueryData), &[]);
    quote! {
        #[derive(::core::fmt::Debug)]
        #[allow(dead_code, unnameable_types)]
        pub struct #twin<#(#params),*> #twin_fields

        #[automatically_derived]
        impl<#(#params: #ecs::QueryData),*> #ecs::QueryData for #twin<#(#params),*> {
            type Item<'__w> = #twin<#(#params::Item<'__w>),*>;
            type ReadOnly = #twin<#(#params::ReadOnly),*>;
            #twin_shape
        }

        #header {
            type Item<'__w> = #item;
            type ReadOnly = #ecs::__private::Choose<
                Self::Terms,
                #twin<#(<#types as #ecs::QueryData>::ReadOnly),*>,
                Self,
            >;
            #own_shape
        }
    }
}

/// The terms of the struct `name`, whose fields have these types, and the way to build it.
fn shape(composite: &Composite, name: &Ident, types: &[impl ToTokens]) -> TokenStream {
    let Composite { ecs, members, values, .. } = composite;
    let (fields, nested) = (nest(types), nest(values));
    quote! {
        type Terms = <#fields as #ecs::QueryData>::Terms;

        #[inline]
        fn shape<'__w>(
            __item: <Self::Terms as #ecs::__private::Fetch>::Item<'__w>,
        ) -> Self::Item<'__w> {
            let #nested = <#fields as #ecs::QueryData>::shape(__item);
            #name { #(#members: #values),* }
        }
    }
}
