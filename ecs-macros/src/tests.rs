//! An editor expands a macro after each keystroke, so no input may make one panic.

use crate::{declare, derive};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

/// Tokens to put where they do not belong.
const STRAYS: &str = r##", : :: < > = # ! 'a _ 1 "a" r#fn self crate struct dyn () [] {} $"##;

/// Each stream that is one slip away: cut short, or with a token missing, doubled or replaced.
fn slips(stream: TokenStream) -> Vec<TokenStream> {
    let strays: TokenStream = STRAYS.parse().unwrap();
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut slips = Vec::new();
    for (i, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..i], &tokens[i + 1..]);
        let mut instead = vec![quote!(), quote!(#token #token)];
        instead.extend(strays.clone().into_iter().map(TokenStream::from));
        if let TokenTree::Group(group) = token {
            let regroup = |inner| TokenTree::from(Group::new(group.delimiter(), inner)).into();
            instead.extend(self::slips(group.stream()).into_iter().map::<TokenStream, _>(regroup));
        }
        slips.push(quote!(#(#before)*));
        slips.extend(instead.iter().map(|instead| quote!(#(#before)* #instead #(#after)*)));
    }
    slips
}

/// Expands `input` and each slip of it. The first must be accepted, and some of the rest refused.
fn survives(input: TokenStream, expand: impl Fn(TokenStream) -> TokenStream) {
    let is_refused = |input| expand(input).to_string().contains("compile_error");
    assert!(!is_refused(input.clone()));
    assert!(slips(input).into_iter().map(is_refused).filter(|refused| *refused).count() > 100);
}

#[test]
fn no_slip_in_a_declaration_panics() {
    let expand = |steps: TokenStream| {
        move |input| declare::run(quote!(#steps #input)).unwrap_or_else(|e| e.into_compile_error())
    };
    let world = quote! {
        #[cfg_attr(a, derive(Clone, Other))] #[world(serde)]
        pub struct Game { include { a::B } components { #[cfg(b)] hp: C<D> } observers { a::f::<T> } }
    };
    survives(
        world,
        expand(
            quote!([ecs] world [true true] [{ [7 [1 "B::I" 2 "B::J"]] [7 0 "f"] events 7 0 "B::E" false true [] [3] }]),
        ),
    );
    let library = quote!(pub struct B { resources { #[transient] #[alias = "Old"] F, [G; 1] } events { #[climbs(T)] E } locals { L } exclusive { (F, G) } observers { f } } pub trait HasB;);
    survives(library, expand(quote!([ecs] library [] [])));
}

#[test]
fn no_slip_in_a_derive_panics() {
    let component = quote! {
        #[component(hooks, require(A<T>, B = B(1)), crate = ecs)]
        enum C<T: Copy = u8> where T: Eq { V(T) }
    };
    survives(component, |input| derive::run(input, derive::component::expand));
    for expand in [derive::bundle::expand, derive::query_data::expand, derive::system_param::expand]
    {
        let composite = quote!(
            struct S<'w, const N: usize> {
                pub a: &'w A<N>,
                b: B,
            }
        );
        survives(composite, |input| derive::run(input, expand));
    }
}
