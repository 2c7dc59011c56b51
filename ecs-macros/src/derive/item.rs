//! The `Item` of a derived query or parameter: the same struct, borrowing for `'__w`.
//!
//! A type parameter that stands for a term or a system parameter hides a lifetime too. So the item
//! of `Both<'w, D>` is `Both<'__w, D::Item<'__w>>`. Such a type parameter is called lent.

use super::Composite;
use crate::errors::Errors;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    DeriveInput, GenericArgument, GenericParam, Generics, PathArguments, Type, TypeParamBound,
    WherePredicate,
};

/// The types that keep their type parameters, whatever they are borrowed for.
const KEEP_PARAMETERS: [&str; 11] = [
    "Local",
    "PhantomData",
    "ParamSet",
    "Mut",
    "ComponentMut",
    "Res",
    "ResMut",
    "Edit",
    "Removed",
    "EventReader",
    "EventWriter",
];

pub struct Item {
    pub ty: TokenStream,
    /// What the impl needs of the type parameters.
    pub bounds: Vec<TokenStream>,
    /// Whether any type parameter is lent.
    pub lends: bool,
    /// The item's fields, made of the variables of the [`Composite`].
    pub fields: TokenStream,
}

impl Item {
    /// `traits` are those that make a type parameter a possible field. The first is being derived.
    pub fn new(
        input: &DeriveInput,
        composite: &Composite,
        traits: &[&str],
        errors: &mut Errors,
    ) -> Option<Self> {
        let (name, generics) = (&input.ident, &input.generics);
        if let Some(second) = generics.lifetimes().nth(1) {
            let fix = match traits[0] {
                "SystemParam" => "use one for all its fields, and `'static` in a query's terms",
                _ => "use one for all its fields",
            };
            errors.add(second, format!("`{name}` has a second lifetime; {fix}"));
            return None;
        }
        let (ecs, derived) = (&composite.ecs, format_ident!("{}", traits[0]));
        let (mut arguments, mut bounds, mut lends) = (Vec::new(), Vec::new(), false);
        for param in &generics.params {
            arguments.push(match param {
                GenericParam::Lifetime(_) => quote!('__w),
                GenericParam::Const(param) => param.ident.to_token_stream(),
                GenericParam::Type(syn::TypeParam { ident, .. }) => {
                    let outlives = must_outlive(generics, ident, &composite.types);
                    if !is_lent(input, ident, &composite.types, traits, errors)? {
                        bounds.extend(outlives.then(|| quote!(#ident: 'static)));
                        ident.to_token_stream()
                    } else {
                        let item = quote!(<#ident as #ecs::#derived>::Item<'__w>);
                        bounds.push(quote!(#ident: #ecs::#derived));
                        bounds.extend(item_bounds(generics, ident, &item));
                        bounds.extend(outlives.then(|| quote!(for<'__w> #item: '__w)));
                        lends = true;
                        item
                    }
                }
            });
        }
        let Composite { members, types, values, .. } = composite;
        let values = types.iter().zip(values).map(|(ty, value)| or_marker(ty, value));
        let fields = quote!({ #(#members: #values),* });
        Some(Self { ty: quote!(#name<#(#arguments),*>), bounds, lends, fields })
    }
}

/// A marker may name the struct's lifetime or a lent type parameter, so the item gets a new one.
fn or_marker(ty: &Type, value: &Ident) -> TokenStream {
    if is_marker(ty) { quote!(::core::marker::PhantomData) } else { value.to_token_stream() }
}

pub fn is_marker(ty: &Type) -> bool {
    applied(ty).is_some_and(|(name, _)| name == "PhantomData")
}

/// Whether `param` is the type of a field, or is bounded by one of the `traits` and handed to
/// another derived struct. `None` if it is the type of a field and cannot be lent.
fn is_lent(
    input: &DeriveInput,
    param: &Ident,
    fields: &[&Type],
    traits: &[&str],
    errors: &mut Errors,
) -> Option<bool> {
    let is_ours = |bound: &&TypeParamBound| {
        let TypeParamBound::Trait(bound) = bound else { return false };
        let last = bound.path.segments.last();
        last.is_some_and(|last| last.arguments.is_none() && traits.iter().any(|t| last.ident == t))
    };
    let is_static = |bound: &&TypeParamBound| matches!(bound, TypeParamBound::Lifetime(lifetime) if lifetime.ident == "static");
    let bounds = bounds_of(&input.generics, param);
    let forever = bounds.iter().copied().find(is_static);
    if !fields.iter().any(|ty| holds(ty, param, &|outer| outer == "Option")) {
        let lends = |outer: &Ident| !KEEP_PARAMETERS.iter().any(|name| outer == name);
        let is_nested = fields.iter().any(|ty| holds(ty, param, &lends));
        return Some(is_nested && forever.is_none() && bounds.iter().any(is_ours));
    }
    // Any other bound might say that the type is its own item, which borrows nothing.
    if let Some(forever) = forever
        && bounds.iter().all(|bound| is_ours(bound) || is_static(bound))
    {
        let fault = format!("`{param}` in `{}` borrows from the world", input.ident);
        errors.add(forever, format!("{fault}; remove its bound `'static`"));
        return None;
    }
    Some(true)
}

/// Whether `ty` is `param`, or has it in tuples and in the generic types that are `open`.
fn holds(ty: &Type, param: &Ident, open: &dyn Fn(&Ident) -> bool) -> bool {
    match bare(ty) {
        Type::Tuple(tuple) => tuple.elems.iter().any(|ty| holds(ty, param, open)),
        Type::Path(path) if path.qself.is_none() && path.path.is_ident(param) => true,
        _ => applied(ty).is_some_and(|(name, arguments)| {
            open(name) && arguments.iter().any(|ty| holds(ty, param, open))
        }),
    }
}

/// The bounds that the struct puts on `param`, beside it or in the `where` clause.
fn bounds_of<'a>(generics: &'a Generics, param: &Ident) -> Vec<&'a TypeParamBound> {
    let beside = generics.type_params().filter(|p| p.ident == *param).flat_map(|p| &p.bounds);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let later = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(predicate) if predicate.lifetimes.is_none() => {
            let is_param =
                matches!(bare(&predicate.bounded_ty), Type::Path(p) if p.path.is_ident(param));
            is_param.then_some(&predicate.bounds)
        }
        _ => None,
    });
    beside.chain(later.flatten()).collect()
}

/// Whether `param` has to outlive the struct's lifetime, by a bound or by a marker such as
/// `PhantomData<&'w T>`. The item needs the same for every lifetime.
fn must_outlive(generics: &Generics, param: &Ident, fields: &[&Type]) -> bool {
    fn is_behind_reference(ty: &Type, param: &Ident) -> bool {
        let inner = match bare(ty) {
            Type::Reference(reference) => {
                return mentions(&reference.elem, &|name, is_lifetime| {
                    !is_lifetime && name == param
                });
            }
            Type::Tuple(tuple) => tuple.elems.iter().collect(),
            _ => applied(ty).map_or(Vec::new(), |(_, arguments)| arguments),
        };
        inner.into_iter().any(|ty| is_behind_reference(ty, param))
    }
    let is_own =
        |bound: &_| matches!(bound, TypeParamBound::Lifetime(own) if own.ident != "static");
    bounds_of(generics, param).into_iter().any(is_own)
        || fields.iter().any(|ty| is_marker(ty) && is_behind_reference(ty, param))
}

/// The struct's traits for `param`, which must hold for the `item` that takes its place.
fn item_bounds(generics: &Generics, param: &Ident, item: &TokenStream) -> Vec<TokenStream> {
    // A bound that speaks of the item already is left to say what it needs.
    let bounds = bounds_of(generics, param).into_iter().filter(|bound| {
        matches!(bound, TypeParamBound::Trait(_)) && !mentions(bound, &|name, _| name == "Item")
    });
    bounds.map(|bound| quote!(for<'__w> #item: #bound)).collect()
}

/// The type without the parentheses, visible or not, that are around it.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The name and the type arguments of a type such as `path::Name<'a, A, B>`.
pub fn applied(ty: &Type) -> Option<(&Ident, Vec<&Type>)> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = bare(ty) else { return None };
    let last = path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let types = arguments.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    Some((&last.ident, types.collect()))
}

/// Whether the tokens have a name that is `wanted`, which is also told whether it is a lifetime's.
pub fn mentions(tokens: impl ToTokens, wanted: &dyn Fn(&Ident, bool) -> bool) -> bool {
    let mut after_tick = false;
    tokens.into_token_stream().into_iter().any(|token| {
        let is_tick = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        let is_lifetime = std::mem::replace(&mut after_tick, is_tick);
        match token {
            TokenTree::Ident(name) => wanted(&name, is_lifetime),
            TokenTree::Group(group) => mentions(group.stream(), wanted),
            _ => false,
        }
    })
}
