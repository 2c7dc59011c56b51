use super::{header, map_entities, options};
use crate::errors::Errors;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{DeriveInput, Token, Type, parenthesized};

#[derive(Default)]
struct Options {
    sparse: bool,
    track: bool,
    hooks: bool,
    immutable: bool,
    require: Vec<Type>,
}

impl Options {
    fn set(&mut self, name: &Ident, key: &str, rest: TokenStream) -> Result<(), String> {
        let flag = match key {
            "sparse" => &mut self.sparse,
            "track" => &mut self.track,
            "hooks" => &mut self.hooks,
            "immutable" => &mut self.immutable,
            "require" => {
                let more = required.parse2(rest).map_err(|_| {
                    format!("`{name}` does not say what it requires; write `require(A, B)`")
                })?;
                self.require.extend(more);
                return Ok(());
            }
            _ => {
                return Err(format!(
                    "`{name}` has the unknown option `{key}`; use `sparse`, `track`, `hooks`, \
                     `immutable`, `require(..)` or `crate = ..`"
                ));
            }
        };
        *flag = true;
        if !rest.is_empty() {
            return Err(format!("`{key}` on `{name}` takes no value; write just `{key}`"));
        }
        Ok(())
    }
}

fn required(input: ParseStream) -> syn::Result<Vec<Type>> {
    let list;
    parenthesized!(list in input);
    Ok(list.parse_terminated(Type::parse, Token![,])?.into_iter().collect())
}

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let (name, mut chosen) = (&input.ident, Options::default());
    let ecs = options::read(input, "component", errors, |key, rest| chosen.set(name, key, rest));

    let is_static =
        Vec::from_iter((!input.generics.params.is_empty()).then(|| quote!(Self: 'static)));
    let header = header(input, &[], quote!(#ecs::Component), &is_static);
    let (hooks, storage) =
        (chosen.hooks, if chosen.sparse { quote!(Packed) } else { quote!(Paged) });
    let (mutable, inert) = (!chosen.immutable, !chosen.hooks && chosen.require.is_empty());
    let tracking = if chosen.track { quote!(Track) } else { quote!(Untracked) };
    let lifecycle = if inert { quote!(#ecs::__private::Inert) } else { quote!(Self) };
    let behaviour = (!inert).then(|| behaviour(input, &chosen, is_static, &ecs));
    let map_entities = map_entities::for_component(input, &ecs, errors);
    quote! {
        #header {
            type Storage = #ecs::__private::#storage;
            type Tracking = #ecs::__private::#tracking;
            type Lifecycle = #lifecycle;
            type Options = #ecs::__private::Options<#mutable, #hooks, #inert>;
            #map_entities
        }
        #behaviour
    }
}

/// Implements `Lifecycle` for each world that has what the hooks and requirements need.
fn behaviour(
    input: &DeriveInput,
    chosen: &Options,
    mut bounds: Vec<TokenStream>,
    ecs: &TokenStream,
) -> TokenStream {
    let required = &chosen.require;
    bounds.push(quote!(__W: #ecs::__private::Schema #(+ #ecs::HasComponent<#required>)*));
    bounds.extend(chosen.hooks.then(|| quote!(Self: #ecs::Hooks<__W>)));
    let lifecycle = quote!(#ecs::__private::Lifecycle<__W>);
    let header = header(input, &[format_ident!("__W")], lifecycle, &bounds);
    let hooks = chosen.hooks.then(|| quote!(.hooks::<Self>()));
    let requirement = quote!(#ecs::__private::Requirement);
    let require = (!required.is_empty())
        .then(|| quote!(.require(const { &[#(#requirement::of::<#required>()),*] })));
    quote! {
        #header {
            const BEHAVIOUR: #ecs::__private::Behaviour<#ecs::__private::State<__W>> =
                #ecs::__private::Behaviour::NONE #hooks #require;
        }
    }
}
