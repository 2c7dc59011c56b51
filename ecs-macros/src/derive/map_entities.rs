//! The code that replaces the ids in a type's fields, for `MapEntities` and for `Component`.
//!
//! The compiler decides what holds ids. The spelling of a field's type says only how deep to ask it
//! to look, as `mapping/search.rs` in `ecs` explains.

use super::item::{applied, bare};
use super::{header, options};
use crate::errors::Errors;
use crate::nest::nest;
use crate::spans::{adopt, located_at};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Attribute, Data, DeriveInput, Field, Fields, Ident, Meta, Type};

pub const ATTRIBUTE: &str = "map_entities";

const PRIMITIVES: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let name = &input.ident;
    let ecs = options::read(input, ATTRIBUTE, errors, |key, _| {
        Err(format!("`{name}` has the unknown option `{key}`; use only `crate = path`"))
    });
    if let Some(why) = unreachable_fields(input) {
        errors.add(name, format!("`{name}` {why}; write an `impl MapEntities` by hand"));
    }
    let header = header(input, &[], quote!(#ecs::MapEntities), &[]);
    let body = search_fields(input, &ecs, errors);
    let body = (!body.is_empty()).then(|| quote!(let _ = #body;));
    let method = method(quote!(map_entities), quote!({ #body }), &ecs);
    quote!(#header { #method })
}

/// The method of a component, unless it has no fields.
pub fn for_component(input: &DeriveInput, ecs: &TokenStream, errors: &mut Errors) -> TokenStream {
    let fields = search_fields(input, ecs, errors);
    if variants(input).iter().all(|(_, fields)| fields.is_empty()) && !is_union(input) {
        return TokenStream::new();
    }
    let own = quote!(#ecs::__private::Search::of(self).__ecs_by_own_trait(self, __map));
    let body = if fields.is_empty() { own } else { quote!(#own || #fields) };
    method(quote!(__map_entities), quote!(-> ::core::primitive::bool { #body }), ecs)
}

/// `rest` is what follows the parameters.
fn method(name: TokenStream, rest: TokenStream, ecs: &TokenStream) -> TokenStream {
    quote! {
        #[inline]
        fn #name(&mut self, __map: &mut dyn ::core::ops::FnMut(#ecs::Entity) -> #ecs::Entity) #rest
    }
}

fn is_union(input: &DeriveInput) -> bool {
    matches!(input.data, Data::Union(_))
}

/// Why safe code cannot borrow the fields, if it cannot.
fn unreachable_fields(input: &DeriveInput) -> Option<&'static str> {
    let is_packed = |attribute: &Attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("repr") => {
            list.tokens.clone().into_iter().any(|token| token.to_string() == "packed")
        }
        _ => false,
    };
    let packed = input.attrs.iter().any(is_packed).then_some("is packed");
    is_union(input).then_some("is a union").or(packed)
}

/// The path and the fields of a struct, or of each variant of an enum.
fn variants(input: &DeriveInput) -> Vec<(TokenStream, &Fields)> {
    match &input.data {
        Data::Struct(data) => vec![(quote!(Self), &data.fields)],
        Data::Enum(data) => {
            let path = |name: &Ident| [quote!(Self::), adopt(name)].into_iter().collect();
            data.variants.iter().map(|variant| (path(&variant.ident), &variant.fields)).collect()
        }
        Data::Union(_) => Vec::new(),
    }
}

/// A `match` that maps each field that might hold ids, or nothing if none might. Its value says
/// whether the type can hold any.
fn search_fields(input: &DeriveInput, ecs: &TokenStream, errors: &mut Errors) -> TokenStream {
    let mut arms = Vec::new();
    for (path, fields) in variants(input) {
        let (mut bindings, mut steps) = (Vec::new(), Vec::new());
        for (i, (member, field)) in fields.members().zip(fields).enumerate() {
            let choice = choice(field, errors);
            if let Some(why) = unreachable_fields(input) {
                if choice == Choice::Insist {
                    let fix = "write an `impl MapEntities` by hand";
                    errors.add(&field.ty, format!("`{}` {why}; {fix}", input.ident));
                }
            } else if choice == Choice::Insist || (choice != Choice::Skip && !is_plain(&field.ty)) {
                let (member, value) = (adopt(member), format_ident!("__field{i}"));
                steps.push(step(&field.ty, &value, choice, ecs));
                bindings.push(quote!(#member: #value));
            }
        }
        arms.push((quote!(#path { #(#bindings,)* .. }), steps));
    }
    if arms.iter().all(|(_, steps)| steps.is_empty()) {
        return TokenStream::new();
    }
    // One variant cannot tell what the others hold.
    let others = arms.len() > 1;
    let arms = arms.iter().map(|(pattern, steps)| quote!(#pattern => #((#steps) |)* #others,));
    quote!(match self { #(#arms)* })
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Search,
    Insist,
    Skip,
}

fn choice(field: &Field, errors: &mut Errors) -> Choice {
    let mut choice = Choice::Search;
    for written in field.attrs.iter().filter(|written| written.path().is_ident(ATTRIBUTE)) {
        match &written.meta {
            _ if choice != Choice::Search => {
                errors.add(written, "this field has `#[map_entities]` twice; remove one");
            }
            Meta::Path(_) => choice = Choice::Insist,
            Meta::List(list) if list.tokens.to_string() == "skip" => choice = Choice::Skip,
            _ => errors.add(
                written,
                "`#[map_entities]` is malformed; write that alone, or `#[map_entities(skip)]`",
            ),
        }
    }
    choice
}

/// Whether a type cannot hold an id that could be replaced. Such fields cost no time to compile.
fn is_plain(ty: &Type) -> bool {
    match bare(ty) {
        Type::Path(path) => PRIMITIVES.iter().any(|name| path.path.is_ident(name)),
        Type::Array(array) => is_plain(&array.elem),
        Type::Tuple(tuple) => tuple.elems.iter().all(is_plain),
        _ => false,
    }
}

fn step(ty: &Type, value: &Ident, choice: Choice, ecs: &TokenStream) -> TokenStream {
    let (private, plan) = (quote!(#ecs::__private), plan(ty));
    // An error in this call is reported on the field's type.
    let insist = (choice == Choice::Insist).then(
        || quote_spanned!(located_at(ty)=> let __plan = #private::Insist::on(&__search, __plan);),
    );
    quote!({
        let __search = #private::Search::of(#value);
        let __plan = #plan;
        #insist
        #private::Plan::finds(__plan, #value, __map)
    })
}

/// An expression that plans the search of `__search`, whose type is written as `ty`.
fn plan(ty: &Type) -> TokenStream {
    let parts: Vec<&Type> = match bare(ty) {
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Array(array) => vec![&array.elem],
        Type::Slice(slice) => vec![&slice.elem],
        // No standard collection holds values of a third parameter.
        _ => {
            applied(ty).map_or(Vec::new(), |(_, arguments)| arguments.into_iter().take(2).collect())
        }
    };
    let parts = parts.into_iter().enumerate().filter(|(_, part)| !is_plain(part));
    let parts = parts.map(|(i, part)| {
        let plan = plan(part);
        quote!({ let __search = __search.__ecs_part::<#i>().__ecs_search(); #plan })
    });
    let parts = nest(&parts.collect::<Vec<_>>());
    quote!(__search.__ecs_plan(#parts))
}
