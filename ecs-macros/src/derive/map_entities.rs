//! The code that replaces the ids in a type's fields, for `MapEntities` and for `Component`.
//!
//! The compiler decides what holds ids. The spelling of a field's type says only how deep to ask it
//! to look, as `mapping/search.rs` in `ecs` explains.

use super::item::{applied, bare, mentions};
use super::{header, options};
use crate::errors::Errors;
use crate::nest::nest;
use crate::spans::{adopt, located_at, relocate};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Attribute, Data, DeriveInput, Field, Ident, Member, Meta, Type};

pub const ATTRIBUTE: &str = "map_entities";

const PRIMITIVES: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];

const COLLECTIONS: [&str; 10] = [
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "Box",
    "HashMap",
    "HashSet",
    "LinkedList",
    "Option",
    "Vec",
    "VecDeque",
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
    let body = (!body.is_empty())
        .then(|| quote!(let __check = #ecs::__private::Refuse::<2>; let _ = #body;));
    let map = map_parameter(&ecs);
    quote!(#header { #[inline] fn map_entities(&mut self, #map) { #body } })
}

/// The method of a component, unless it has no fields.
pub fn for_component(input: &DeriveInput, ecs: &TokenStream, errors: &mut Errors) -> TokenStream {
    let fields = search_fields(input, ecs, errors);
    if variants(input).iter().all(|(_, fields)| fields.is_empty()) {
        return TokenStream::new();
    }
    let (map, or) = (map_parameter(ecs), (!fields.is_empty()).then(|| quote!(||)));
    quote! {
        #[inline]
        fn __map_entities<__C: #ecs::__private::IdCheck>(&mut self, #map, __check: __C) -> ::core::primitive::bool {
            let (__own, __check) = #ecs::__private::Search::of(self).__ecs_by_own_trait(self, __map, __check);
            __own #or #fields
        }
    }
}

/// Tells `world!` a generic component's type parameters, in which it looks for ids.
pub fn parameters(input: &DeriveInput, ecs: &TokenStream) -> Option<TokenStream> {
    input.generics.type_params().next()?;
    let names = input.generics.type_params().map(|parameter| adopt(&parameter.ident));
    let header = header(input, &[], quote!(#ecs::__private::HasParameters), &[]);
    Some(quote!(#header { type All = (#(::core::marker::PhantomData<#names>,)*); }))
}

fn map_parameter(ecs: &TokenStream) -> TokenStream {
    quote!(__map: &mut dyn ::core::ops::FnMut(#ecs::Entity) -> #ecs::Entity)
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
pub fn variants(input: &DeriveInput) -> Vec<(TokenStream, Vec<&Field>)> {
    match &input.data {
        Data::Struct(data) => vec![(quote!(Self), data.fields.iter().collect())],
        Data::Enum(data) => {
            let path = |name: &Ident| [quote!(Self::), adopt(name)].into_iter().collect();
            data.variants
                .iter()
                .map(|variant| (path(&variant.ident), variant.fields.iter().collect()))
                .collect()
        }
        Data::Union(data) => vec![(TokenStream::new(), data.fields.named.iter().collect())],
    }
}

/// A `match` that maps each field that might hold ids, or nothing if none might. Its value says
/// whether the type can hold any.
fn search_fields(input: &DeriveInput, ecs: &TokenStream, errors: &mut Errors) -> TokenStream {
    let (search, unreachable) = (Search { input, ecs }, unreachable_fields(input));
    let (mut arms, mut checks) = (Vec::new(), Vec::new());
    for (path, fields) in variants(input) {
        let (mut bindings, mut steps) = (Vec::new(), Vec::new());
        for (i, field) in fields.into_iter().enumerate() {
            let choice = choice(field, errors);
            if choice == Choice::Skip || (choice == Choice::Search && is_plain(&field.ty)) {
                continue;
            }
            if let Some(why) = unreachable {
                if choice == Choice::Insist {
                    let fix = "write an `impl MapEntities` by hand";
                    errors.add(&field.ty, format!("`{}` {why}; {fix}", input.ident));
                }
                checks.push(search.check(&field.ty));
                continue;
            }
            let member = field.ident.clone().map_or(i.into(), Member::Named);
            let (member, value) = (adopt(member), format_ident!("__field{i}"));
            steps.push(search.step(&field.ty, &value, search.plan(&field.ty), choice));
            bindings.push(quote!(#member: #value));
            checks.extend(locked(&field.ty).into_iter().map(|ty| search.check(ty)));
        }
        arms.push((quote!(#path { #(#bindings,)* .. }), steps));
    }
    if arms.iter().all(|(_, steps)| steps.is_empty()) {
        return quote!(#((#checks))|*);
    }
    // One variant cannot tell what the others hold.
    let others = arms.len() > 1;
    let arms = arms.iter().map(|(pattern, steps)| quote!(#pattern => #((#steps) |)* #others,));
    quote!(#((#checks) |)* match self { #(#arms)* })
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

/// Whether a type cannot hold an id that could be replaced, nor a cell. Such fields cost no time to compile.
pub fn is_plain(ty: &Type) -> bool {
    match bare(ty) {
        Type::Path(path) => PRIMITIVES.iter().any(|name| path.path.is_ident(name)),
        Type::Array(array) => is_plain(&array.elem),
        Type::Tuple(tuple) => tuple.elems.iter().all(is_plain),
        _ => false,
    }
}

/// The types that a type spells out as its parts.
fn parts(ty: &Type) -> Vec<&Type> {
    match bare(ty) {
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Array(array) => vec![&array.elem],
        Type::Slice(slice) => vec![&slice.elem],
        // No standard collection holds values of a third parameter.
        _ => {
            applied(ty).map_or(Vec::new(), |(_, arguments)| arguments.into_iter().take(2).collect())
        }
    }
}

/// The first parameter of a type that is spelled as a standard collection.
fn collection(ty: &Type) -> Option<&Type> {
    let (name, arguments) = applied(ty)?;
    arguments.first().copied().filter(|_| COLLECTIONS.iter().any(|known| name == known))
}

/// The types that are behind a lock in this one. The compiler's own test for ids does not look into a lock.
fn locked(ty: &Type) -> Vec<&Type> {
    let is_lock = applied(ty).is_some_and(|(name, _)| name == "Mutex" || name == "RwLock");
    let parts = parts(ty).into_iter().filter(|part| !is_plain(part));
    parts.flat_map(|part| locked(part).into_iter().chain(is_lock.then_some(part))).collect()
}

/// Writes the search of one type's fields.
struct Search<'a> {
    input: &'a DeriveInput,
    ecs: &'a TokenStream,
}

impl Search<'_> {
    /// An expression that maps `value`, which is a reference to a `ty`.
    fn step(&self, ty: &Type, value: &Ident, plan: TokenStream, choice: Choice) -> TokenStream {
        let (ecs, at) = (self.ecs, located_at(ty));
        // An error in these calls is reported on the field's type.
        let private = relocate(quote!(#ecs::__private), at);
        let insist = (choice == Choice::Insist)
            .then(|| quote_spanned!(at=> let __plan = #private::Insist::on(&__search, __plan);));
        let finds = quote_spanned!(at=> #private::Plan::finds(__plan, #value, __map, __check));
        quote!({
            let __search = #ecs::__private::Search::of(#value);
            let __plan = #plan;
            #insist
            #finds
        })
    }

    /// An expression that maps nothing, and is refused if a `ty` may hold an id.
    fn check(&self, ty: &Type) -> TokenStream {
        let (ecs, doubt, value) = (self.ecs, self.doubt(ty), format_ident!("__value"));
        let step =
            self.step(ty, &value, quote!(__search.__ecs_plan::<0, #doubt, _>(())), Choice::Search);
        let ty = adopt(ty);
        quote!({ let #value = &mut #ecs::__private::Unreachable::<#ty>(::core::marker::PhantomData); #step })
    }

    /// Where an id could hide in a type: its place in `IdCheck::REFUSES`.
    fn doubt(&self, ty: &Type) -> usize {
        let is_parameter = |name: &Ident| {
            self.input.generics.type_params().any(|parameter| parameter.ident == *name)
        };
        // A standard collection is searched, but for keys that lack the bounds which it needs.
        match bare(collection(ty).unwrap_or(ty)) {
            Type::Path(path) if path.path.get_ident().is_some_and(is_parameter) => 2,
            _ => usize::from(mentions(ty, &|name, is_lifetime| !is_lifetime && is_parameter(name))),
        }
    }

    /// An expression that plans the search of `__search`, whose type is written as `ty`.
    fn plan(&self, ty: &Type) -> TokenStream {
        let spelled = parts(ty);
        let parts = spelled.iter().enumerate().filter(|(_, part)| !is_plain(part));
        let within = |i: usize, plan| quote!({ let __search = __search.__ecs_part::<#i>().__ecs_search(); #plan });
        let mut parts = Vec::from_iter(parts.map(|(i, part)| within(i, self.plan(part))));
        // If all its parts are plain and it holds ids all the same, it is an alias that has more.
        let mut count = if parts.is_empty() { 0 } else { spelled.len() };
        // An alias such as `ByEntity<V>` may be a map, whose other part it does not spell out.
        if count == 1 && applied(ty).is_some() && collection(ty).is_none() {
            let doubt = self.doubt(ty);
            parts.push(within(1, quote!(__search.__ecs_plan::<0, #doubt, _>(()))));
            count = 2;
        }
        let (parts, doubt) = (nest(&parts), self.doubt(ty));
        // To ask whether a type that holds itself is `UnwindSafe` may never end, so its parts are asked in its place.
        let is_recursive =
            collection(ty).is_some() && mentions(ty, &|name, _| *name == self.input.ident);
        let by_parts = is_recursive.then(|| quote!(.__ecs_by_parts()));
        quote!(__search #by_parts .__ecs_plan::<#count, #doubt, _>(#parts))
    }
}
