use super::item::{Item, applied, bare, mentions};
use super::{Composite, header};
use crate::errors::Errors;
use crate::nest::nest;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Ident, Type};

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let Some(composite) = Composite::parse(input, "SystemParam", "system_param", errors) else {
        return TokenStream::new();
    };
    let Some(Item { ty: item, mut bounds, fields: built, .. }) =
        Item::new(input, &composite, &["SystemParam", "Cursorless", "Immediate"], errors)
    else {
        return TokenStream::new();
    };
    let Composite { ecs, members, types, values, .. } = &composite;
    let (name, fields, nested) = (&input.ident, nest(types), nest(values));
    let mut built = quote!(#name #built);
    for (holder, term) in types.iter().flat_map(|ty| borrowing_terms(ty, input)) {
        let (place, example) = if holder != "ParamSet" {
            ("a query's terms", "Query<'w, &'static T>")
        } else {
            (
                "the members of a `ParamSet`",
                "ParamSet<'w, (Query<'static, &'static T>, Res<'static, U>)>",
            )
        };
        let fix = format!("write `'static` there, as in `{example}`");
        errors.add(term, format!("`{name}` has its own lifetime in {place}; {fix}"));
        // The struct cannot be built, and the compiler would say so in three more errors.
        built = quote!(::core::unreachable!());
    }
    bounds.push(quote!(__Parts: #ecs::__private::Part));
    bounds.push(quote!((): #ecs::__private::LowerParam<#fields, Parts = __Parts>));
    let header = header(input, &[format_ident!("__Parts")], quote!(#ecs::SystemParam), &bounds);
    quote! {
        #header {
            type Item<'__w> = #item;
            type Parts = __Parts;

            #[inline]
            fn reborrow(&mut self) -> Self::Item<'_> {
                #(let #values = <#types as #ecs::SystemParam>::reborrow(&mut self.#members);)*
                #built
            }

            #[inline]
            fn assemble<'__w>(
                __parts: <__Parts as #ecs::__private::Part>::Borrowed<'__w>,
            ) -> Self::Item<'__w> {
                let #nested = <() as #ecs::__private::LowerParam<#fields>>::assemble(__parts);
                #built
            }
        }
    }
}

/// The terms and filters, of the queries in a field, that name the struct's lifetime, and so too
/// the members of a `ParamSet`. They would keep it when the field is borrowed for another. Each comes
/// with the name of the type that holds it.
fn borrowing_terms<'a>(field: &'a Type, input: &DeriveInput) -> Vec<(&'a Ident, &'a Type)> {
    let is_own = |name: &_, is_lifetime| {
        is_lifetime && input.generics.lifetimes().any(|own| own.lifetime.ident == *name)
    };
    let inner = match (bare(field), applied(field)) {
        (_, Some((name, terms))) if name == "Query" || name == "Single" || name == "ParamSet" => {
            return terms
                .into_iter()
                .filter(|term| mentions(term, &is_own))
                .map(|term| (name, term))
                .collect();
        }
        (_, Some((name, arguments))) if name != "PhantomData" => arguments,
        (Type::Tuple(tuple), _) => tuple.elems.iter().collect(),
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|ty| borrowing_terms(ty, input)).collect()
}
