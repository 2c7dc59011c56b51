use super::item::{Item, applied, bare, is_marker, mentions};
use super::{Composite, header};
use crate::errors::Errors;
use crate::nest::nest;
use crate::spans::{adopt, located_at};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, Fields, PathArguments, Type};

/// Besides the impl, this declares a twin with the same fields, each of any type, which is the
/// struct's read-only form if it has mutable terms.
pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let Some(composite) = Composite::parse(input, "QueryData", "query_data", errors) else {
        return TokenStream::new();
    };
    let Some(Item { ty: item, bounds, lends, fields: built }) =
        Item::new(input, &composite, &["QueryData", "ReadOnly"], errors)
    else {
        return TokenStream::new();
    };
    let Composite { ecs, fields, members, types, values } = &composite;
    let types: Vec<_> = types.iter().map(|ty| term(ty, input, ecs)).collect();
    let name = &input.ident;
    let twin = format_ident!("__ReadOnly{}", name, span = located_at(name));
    let params: Vec<_> = (0..types.len()).map(|i| format_ident!("__F{i}")).collect();
    let visibilities = fields.iter().map(|field| adopt(&field.vis));
    let twin_fields = match fields {
        Fields::Unnamed(_) => quote!((#(#visibilities #params),*);),
        _ => {
            let members = members.iter().map(adopt);
            quote!({ #(#visibilities #members: #params),* })
        }
    };

    let own_shape = shape(&composite, &types, quote!(#name #built), true);
    let twin_shape = shape(&composite, &params, quote!(#twin { #(#members: #values),* }), false);
    let header = header(input, &[], quote!(#ecs::QueryData), &bounds);
    let mut read_only = quote!(#twin<#(<#types as #ecs::QueryData>::ReadOnly),*>);
    // Whether a generic term writes is not known here, so such a struct always has the twin.
    if !lends {
        read_only = quote!(#ecs::__private::Choose<Self::Terms, #read_only, Self>);
    }
    quote! {
        #[derive(::core::fmt::Debug)]
        pub struct #twin<#(#params),*> #twin_fields

        #[automatically_derived]
        impl<#(#params: #ecs::QueryData),*> #ecs::QueryData for #twin<#(#params),*> {
            type Item<'__w> = #twin<#(#params::Item<'__w>),*>;
            type ReadOnly = #twin<#(#params::ReadOnly),*>;
            #twin_shape
        }

        #header {
            type Item<'__w> = #item;
            type ReadOnly = #read_only;
            #own_shape
        }
    }
}

/// The term whose item has the type of this field. That is the type itself, unless it writes a
/// generic component, of which the compiler cannot tell whether it is tracked.
fn term(field: &Type, input: &DeriveInput, ecs: &TokenStream) -> TokenStream {
    let is_param = |name: &_, is_lifetime: bool| {
        !is_lifetime && input.generics.type_params().any(|param| param.ident == *name)
    };
    if !mentions(field, &is_param) {
        return field.to_token_stream();
    }
    match (bare(field), applied(field).as_ref().map(|(name, types)| (*name, &types[..]))) {
        (Type::Reference(reference), _) if reference.mutability.is_some() => {
            let component = &reference.elem;
            quote!(#ecs::__private::Unguarded<#component>)
        }
        (Type::Tuple(tuple), _) => {
            let terms = tuple.elems.iter().map(|ty| term(ty, input, ecs));
            quote!((#(#terms,)*))
        }
        (Type::Path(path), Some((name, [inner]))) if name == "Option" => {
            let (mut path, inner) = (path.path.clone(), term(inner, input, ecs));
            path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
            quote!(#path<#inner>)
        }
        (_, Some((name, [component]))) if name == "ComponentMut" => quote!(&'static mut #component),
        _ => field.to_token_stream(),
    }
}

/// The terms of a struct whose fields have these types, and the way to the item, which is `built`
/// of the fields' variables. A marker in the user's `own` struct is made anew.
fn shape(
    composite: &Composite,
    types: &[impl ToTokens],
    built: TokenStream,
    is_own: bool,
) -> TokenStream {
    let Composite { ecs, members, values, .. } = composite;
    let (fields, nested) = (nest(types), nest(values));
    let lent = types.iter().zip(members).zip(&composite.types).map(|((term, member), written)| {
        if is_own && is_marker(written) {
            return quote!(::core::marker::PhantomData::<()>);
        }
        quote!(<#term as #ecs::QueryData>::lend(&mut __item.#member))
    });
    quote! {
        type Terms = <#fields as #ecs::QueryData>::Terms;

        #[inline]
        fn shape<'__w>(
            __item: <Self::Terms as #ecs::__private::Fetch>::Item<'__w>,
        ) -> Self::Item<'__w> {
            let #nested = <#fields as #ecs::QueryData>::shape(__item);
            #built
        }

        #[inline]
        fn lend<'__b>(__item: &'__b mut Self::Item<'_>) -> Self::Item<'__b> {
            #(let #values = #lent;)*
            #built
        }
    }
}
