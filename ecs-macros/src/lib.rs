//! The macros of the `ecs` crate. Depend on that, which re-exports and documents them.
//!
//! Each macro parses its input to a model, collecting every mistake, and then expands the model,
//! which cannot fail. The errors are emitted beside the expansion, so one mistake gives one
//! message. The output is only declarations: the logic is ordinary generic code in `ecs`.

mod declare;
mod derive;
mod errors;
mod list;
mod nest;
mod reference;
mod spans;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

/// Implements `Component`. See the trait for the attributes.
#[proc_macro_derive(Component, attributes(component, map_entities, no_cells))]
pub fn component(input: TokenStream) -> TokenStream {
    derive::run(input.into(), derive::component::expand).into()
}

/// Implements `MapEntities` by a search of the fields. See the trait for what it finds.
#[proc_macro_derive(MapEntities, attributes(map_entities))]
pub fn map_entities(input: TokenStream) -> TokenStream {
    derive::run(input.into(), derive::map_entities::expand).into()
}

/// Lets snapshots look into a type's fields.
#[proc_macro_derive(Data, attributes(ecs_data, no_cells))]
pub fn data(input: TokenStream) -> TokenStream {
    derive::run(input.into(), derive::cells::expand).into()
}

/// Implements `Bundle` for a struct whose fields are bundles. See the trait for the details.
#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn bundle(input: TokenStream) -> TokenStream {
    derive::run(input.into(), derive::bundle::expand).into()
}

/// Implements `QueryData` for a struct whose fields are query terms. See the trait for the details.
#[proc_macro_derive(QueryData, attributes(query_data))]
pub fn query_data(input: TokenStream) -> TokenStream {
    derive::run(input.into(), derive::query_data::expand).into()
}

/// Implements `SystemParam` for a struct whose fields are parameters. See the trait for the details.
#[proc_macro_derive(SystemParam, attributes(system_param))]
pub fn system_param(input: TokenStream) -> TokenStream {
    derive::run(input.into(), derive::system_param::expand).into()
}

/// The work of `world!` and `library!`.
#[doc(hidden)]
#[proc_macro]
pub fn declare(input: TokenStream) -> TokenStream {
    declare::run(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Declares a module for each page of the `docs` folder that is for users.
#[doc(hidden)]
#[proc_macro]
pub fn pages(_: TokenStream) -> TokenStream {
    reference::pages::expand().unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Replaces the header of a trait, an associated type or an `impl` with the one given.
///
/// Rustdoc can hide an item, but not one of its bounds. So an item whose bounds name private traits
/// has `#[cfg_attr(doc, ecs_macros::shown_as(..))]`, with the same header less those bounds.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn shown_as(header: TokenStream, item: TokenStream) -> TokenStream {
    reference::replace_header(header.into(), item.into()).into()
}
