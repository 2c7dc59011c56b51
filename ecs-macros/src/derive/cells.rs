//! The proof that a type has no interior mutability, for `Data`, `Component` and the entries of a world.
//!
//! The compiler decides what holds. The spelling of a type says only which of its parts to ask about, as
//! `schema/cells.rs` in `ecs` explains.

use super::item::{applied, bare, is_marker, mentions};
use super::map_entities::{is_plain, variants};
use super::{header, options};
use crate::errors::Errors;
use crate::spans::adopt;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, Field, Meta, Type};

/// The containers, each with how many of its first parameters are types that it holds. Any other may be a constant.
const CONTAINERS: [(&str, usize); 14] = [
    ("Arc", 1),
    ("BTreeMap", 2),
    ("BTreeSet", 1),
    ("BinaryHeap", 1),
    ("Box", 1),
    ("HashMap", 2),
    ("HashSet", 1),
    ("LinkedList", 1),
    ("Option", 1),
    ("Rc", 1),
    ("Result", 2),
    ("Vec", 1),
    ("VecDeque", 1),
    ("Watched", 1),
];

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let ecs = options::read(input, "ecs_data", errors, |key, _| {
        Err(format!("`{}` has the unknown option `{key}`; use only `crate = path`", input.ident))
    });
    let (cells, fields) = (implement(input, &ecs, errors), super::fields::implement(input, &ecs));
    quote!(#cells #fields)
}

/// Implements `Cells`.
pub fn implement(input: &DeriveInput, ecs: &TokenStream, errors: &mut Errors) -> TokenStream {
    let fields = variants(input).into_iter().flat_map(|(_, fields)| fields);
    let types = fields.filter(|field| !is_vouched_for(field, errors)).map(|field| &field.ty);
    let types = Vec::from_iter(types.filter(|ty| !is_plain(ty)));
    let held =
        input.generics.type_params().map(|parameter| &parameter.ident).filter(|&parameter| {
            types.iter().any(|ty| {
                !is_marker(ty)
                    && mentions(ty, &|name, is_lifetime| !is_lifetime && name == parameter)
            })
        });
    let bounds =
        Vec::from_iter(held.map(adopt).map(|parameter| quote!(#parameter: #ecs::__private::Cells)));
    let header = header(input, &[], quote!(#ecs::__private::Cells), &bounds);
    if types.is_empty() {
        return quote!(#header {});
    }
    let proofs = types.iter().map(|ty| proof(ty, adopt(ty), ecs));
    quote! {
        use #ecs::__private::Unproved as _;

        #header {
            const PROOF: #ecs::__private::Proof = #ecs::__private::Proof::All(&[#(#proofs),*]);
        }
    }
}

fn is_vouched_for(field: &Field, errors: &mut Errors) -> bool {
    let written = field.attrs.iter().find(|written| written.path().is_ident("no_cells"));
    if let Some(written) = written.filter(|written| !matches!(written.meta, Meta::Path(_))) {
        errors.add(written, "`#[no_cells]` takes no value; write that alone");
    }
    written.is_some()
}

/// A constant expression for a type that is spelled as `ty`, and can be named as `name`. `Unproved` must be in scope.
pub fn proof(ty: &Type, name: impl ToTokens, ecs: &TokenStream) -> TokenStream {
    let private = quote!(#ecs::__private);
    let each = |parts: &[&Type]| {
        let proofs =
            parts.iter().filter(|part| !is_plain(part)).map(|part| proof(part, adopt(part), ecs));
        quote!(const { &[#(#proofs),*] })
    };
    let parts = match bare(ty) {
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Array(array) => vec![&*array.elem],
        Type::Slice(slice) => vec![&*slice.elem],
        // These are `Copy` whatever they point to.
        Type::Reference(reference) => vec![&*reference.elem],
        Type::Ptr(_) => return quote!(#private::Proof::Fails),
        _ => {
            let whole = whole(&name, ecs);
            let Some(parts) = contents(ty) else { return whole };
            let (names, proofs) = (parts.iter().map(adopt), each(&parts));
            return quote!(#private::Proof::of_container(#private::Judge::<#name, #(#names),*>::__ECS_CONTAINER, #proofs, #whole));
        }
    };
    let proofs = each(&parts);
    quote!(#private::Proof::All(#proofs))
}

/// The same, without regard to the spelling.
pub fn whole(name: impl ToTokens, ecs: &TokenStream) -> TokenStream {
    let judge = quote!(#ecs::__private::Judge::<#name>);
    quote!(#ecs::__private::Proof::of(#judge::__ECS_COPY, #judge::__ECS_PROOF))
}

/// The parts of a type that is spelled as a container.
fn contents(ty: &Type) -> Option<Vec<&Type>> {
    let (name, arguments) = applied(ty)?;
    let &(_, count) = CONTAINERS.iter().find(|(known, _)| name == known)?;
    arguments.get(..count).map(<[_]>::to_vec)
}
