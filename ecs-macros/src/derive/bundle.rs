use super::{Composite, header};
use crate::errors::Errors;
use crate::nest::nest;
use crate::spans::{located_at, relocate};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::DeriveInput;

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let Some(Composite { ecs, members, types, values, .. }) =
        Composite::parse(input, "Bundle", "bundle", errors)
    else {
        return TokenStream::new();
    };
    let (mut parts, mut bounds, mut lowered) = (Vec::new(), Vec::new(), Vec::new());
    let mut raised = Vec::new();
    for (i, (ty, value)) in types.iter().zip(&values).enumerate() {
        let (part, lower) = (format_ident!("__Parts{i}"), quote!(#ecs::__private::LowerBundle));
        // A bound for each field, so that the compiler reports a bad one on the field.
        bounds.push(relocate(quote!((): #lower<#ty, #i, Parts = #part>), located_at(ty)));
        lowered.push(quote!(<() as #lower<#ty, #i>>::lower(#value)));
        raised.push(quote!(<() as #lower<#ty, #i>>::raise(#value)));
        parts.push(part);
    }
    let header = header(input, &parts, quote!(#ecs::Bundle), &bounds);
    // Clippy objects to a body that ends in `()`, even in a macro's code.
    let (parts, lowered) = (nest(&parts), (!lowered.is_empty()).then(|| nest(&lowered)));
    let pattern = nest(&values);
    quote! {
        #header {
            type Parts = #parts;

            #[inline]
            fn into_parts(self) -> Self::Parts {
                let Self { #(#members: #values),* } = self;
                #lowered
            }

            #[inline]
            fn from_bundle_parts(#pattern: Self::Parts) -> Self {
                Self { #(#members: #raised),* }
            }
        }
    }
}
