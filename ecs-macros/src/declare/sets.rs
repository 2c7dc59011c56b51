//! The section `exclusive`: sets of components, of which an entity has at most one.

use super::attributes::gather;
use super::model::{Declaration, Member, Set};
use super::spelling::spelling;
use super::world::number;
use crate::errors::Errors;
use crate::list::until_comma;
use crate::nest::nest;
use crate::spans::{adopt_qualifiers, located_at};
use proc_macro2::{Delimiter, Group, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Token, Type};

/// Reads `(A, B), (C, D)`. A set with a mistake is reported and left out.
pub fn parse(list: TokenStream, errors: &mut Errors) -> syn::Result<Vec<Set>> {
    let parser = |input: ParseStream| {
        let mut sets = Vec::new();
        while !input.is_empty() {
            let written = until_comma(input)?;
            let comma = input.parse::<Option<Token![,]>>()?;
            match (|input: ParseStream| set(input, errors)).parse2(written.clone()) {
                Ok(set) => sets.push(set),
                Err(_) => {
                    let text = spelling(written.clone());
                    let fix = "write its components in parentheses, as in `(Idle, Walking)`";
                    errors.add(quote!(#written #comma), format!("`{text}` is not a set; {fix}"));
                }
            }
        }
        Ok(sets)
    };
    parser.parse2(list)
}

fn set(input: ParseStream, errors: &mut Errors) -> syn::Result<Set> {
    let conditional = gather(input.call(Attribute::parse_outer)?, errors);
    let list: Group = input.parse()?;
    if list.delimiter() != Delimiter::Parenthesis {
        return Err(input.error("not a set"));
    }
    let members = |input: ParseStream| {
        let mut members = Vec::new();
        while !input.is_empty() {
            let conditional = gather(input.call(Attribute::parse_outer)?, errors);
            let ty = input.parse::<Type>()?.into_token_stream();
            members.push(Member {
                conditional,
                name: spelling(ty.clone()),
                written: ty.clone(),
                ty,
            });
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(members)
    };
    Ok(Set { conditional, members: members.parse2(list.stream())?, library: None })
}

/// The items of `Schema` that describe the sets, and the items that go beside that impl.
pub fn expand(declaration: &Declaration, ecs: &TokenStream) -> (TokenStream, TokenStream) {
    let (world, private) = (&declaration.name, quote!(#ecs::__private));
    let (mut types, mut lists, mut items) = (Vec::new(), Vec::new(), TokenStream::new());
    for (id, set) in declaration.sets.iter().filter(|set| !set.members.is_empty()).enumerate() {
        let (mut members, mut columns) = (Vec::new(), Vec::new());
        for (i, Member { ty, name, written, .. }) in set.members.iter().enumerate() {
            let span = located_at(written);
            let (alias, ty) =
                (format_ident!("__Set{id}Member{i}", span = span), adopt_qualifiers(ty.clone()));
            let declared = quote_spanned!(span=> <#world as #ecs::HasComponent<#alias>>);
            let assertions = RULES.iter().map(|(rule, fault)| {
                let (rule, message) = (format_ident!("{rule}"), format!("`{name}` {fault}"));
                quote_spanned! {span=>
                    ::core::assert!(#private::SetRules::#rule::<#world>(#declared::INDEX), "{}", #message);
                }
            });
            items.extend(quote!(type #alias = #ty; const _: () = { #(#assertions)* };));
            members.push(quote!(#private::InSet<#alias, #declared::Number>));
            columns.push(quote!(#declared::INDEX));
        }
        let (id, members) = (number(id, ecs), nest(&members));
        types.push(quote!(#private::Set<#id, #members>));
        lists.push(quote!(&[#(#columns),*]));
    }
    let mut sets = quote!(());
    if !types.is_empty() {
        let types = nest(&types);
        sets = quote!(<__Exclusive as #private::DeclaresSets>::Sets);
        items.extend(quote! {
            pub struct __Exclusive;

            impl<__Sets: #private::Sets> #private::DeclaresSets for __Exclusive
            where
                #types: #private::Is<Same = __Sets>,
            {
                type Sets = __Sets;
            }
        });
    }
    let schema = quote! {
        type ExclusiveSets = #sets;
        const EXCLUSIVE_SETS: &'static [&'static [::core::primitive::usize]] = &[#(#lists),*];
    };
    (schema, items)
}

/// The functions of `SetRules`, each with what is wrong if it is false.
const RULES: [(&str, &str); 3] = [
    (
        "is_listed_once",
        "is listed twice under `exclusive`; remove one, as it can be in only one set",
    ),
    (
        "lasts_as_the_first",
        "and the first of its set differ in being transient; make all of a set transient, or none",
    ),
    ("is_no_link", "links entities, and cannot be in an exclusive set; remove it"),
];
