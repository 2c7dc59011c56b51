use super::{cells, header, map_entities, options};
use crate::errors::Errors;
use crate::list::until_comma;
use crate::spans::located_at;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Data, DeriveInput, Member, Token, Type, parenthesized};

#[derive(Default)]
struct Options {
    sparse: bool,
    track: bool,
    /// The variant of `HookKind`, if it has hooks.
    hooks: Option<TokenStream>,
    immutable: bool,
    /// Each type, with its value if that is not the default.
    require: Vec<(Type, Option<TokenStream>)>,
    /// The field that is the key, if that is not the whole value.
    index: Option<Option<Member>>,
}

impl Options {
    fn set(&mut self, name: &Ident, key: &str, rest: TokenStream) -> Result<(), String> {
        let flag = match key {
            "sparse" => &mut self.sparse,
            "track" => &mut self.track,
            "hooks" => {
                self.hooks = Some(match rest.to_string().as_str() {
                    "" => quote!(Unsaid),
                    "(always)" => quote!(Always),
                    "(first_hand)" => quote!(FirstHand),
                    _ => {
                        return Err(format!(
                            "`hooks` on `{name}` is malformed; write `hooks`, `hooks(always)` or `hooks(first_hand)`"
                        ));
                    }
                });
                return Ok(());
            }
            "immutable" => &mut self.immutable,
            "index" => {
                let field = (!rest.is_empty()).then(|| key_field.parse2(rest)).transpose();
                self.index = Some(field.map_err(|_| {
                    format!("`index` on `{name}` is malformed; write `index` or `index = field`")
                })?);
                return Ok(());
            }
            "require" => {
                let more = required.parse2(rest).map_err(|_| {
                    format!("`{name}` does not say what it requires; write `require(A, B)`, or `require(A = A(1))` to give a value")
                })?;
                self.require.extend(more);
                return Ok(());
            }
            _ => {
                return Err(format!(
                    "`{name}` has the unknown option `{key}`; use `sparse`, `track`, `hooks`, \
                     `immutable`, `index`, `require(..)` or `crate = ..`"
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

fn required(input: ParseStream) -> syn::Result<Vec<(Type, Option<TokenStream>)>> {
    let list;
    parenthesized!(list in input);
    let one = |input: ParseStream| {
        let (ty, has_value) = (input.parse()?, input.parse::<Option<Token![=]>>()?.is_some());
        match has_value.then(|| until_comma(input)).transpose()? {
            Some(value) if value.is_empty() => Err(input.error("no value")),
            value => Ok((ty, value)),
        }
    };
    Ok(list.parse_terminated(one, Token![,])?.into_iter().collect())
}

fn key_field(input: ParseStream) -> syn::Result<Member> {
    input.parse::<Token![=]>()?;
    input.parse()
}

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let (name, mut chosen) = (&input.ident, Options::default());
    let ecs = options::read(input, "component", errors, |key, rest| chosen.set(name, key, rest));

    let key = chosen.index.as_ref().and_then(|field| key(input, field, errors));
    // A generic type is a component for those parameters for which it can be one.
    let mut bounds = Vec::new();
    if !input.generics.params.is_empty() {
        bounds.push(quote!(Self: 'static));
        bounds.extend(key.iter().map(|(ty, _)| quote!(#ty: ::core::cmp::Ord + ::core::clone::Clone + ::core::marker::Send + ::core::marker::Sync)));
    }
    let header = header(input, &[], quote!(#ecs::Component), &bounds);
    let (hooks, storage) =
        (chosen.hooks.is_some(), if chosen.sparse { quote!(Packed) } else { quote!(Paged) });
    let (mutable, inert) =
        (!chosen.immutable && chosen.index.is_none(), !hooks && chosen.require.is_empty());
    let tracking = if chosen.track { quote!(Track) } else { quote!(Untracked) };
    let lifecycle = if inert { quote!(#ecs::__private::Inert) } else { quote!(Self) };
    let key = key.map(|(ty, value)| has_key(input, &ty, &value, &bounds, &ecs));
    let index = if key.is_some() { quote!(ByKey<Self>) } else { quote!(NoIndex) };
    let behaviour = (!inert).then(|| behaviour(input, &chosen, bounds, &ecs));
    let map_entities = map_entities::for_component(input, &ecs, errors);
    let parameters = map_entities::parameters(input, &ecs);
    let (cells, fields) =
        (cells::implement(input, &ecs, errors), super::fields::implement(input, &ecs));
    quote! {
        #header {
            type ColumnStorage = #ecs::__private::#storage;
            type Tracking = #ecs::__private::#tracking;
            type ColumnIndex = #ecs::__private::#index;
            type Lifecycle = #lifecycle;
            type Options = #ecs::__private::Options<#mutable, #hooks, #inert>;
            #map_entities
        }
        #key
        #behaviour
        #parameters
        #cells
        #fields
    }
}

/// The key's type and an expression that borrows it, unless the type has no such field.
fn key(
    input: &DeriveInput,
    field: &Option<Member>,
    errors: &mut Errors,
) -> Option<(TokenStream, TokenStream)> {
    let name = &input.ident;
    Some(match (field, &input.data) {
        (None, _) => (quote_spanned!(located_at(name)=> Self), quote!(self)),
        (Some(wanted), Data::Struct(data)) => {
            let mut fields = data.fields.members().zip(&data.fields);
            let Some((_, field)) = fields.find(|(member, _)| member == wanted) else {
                let text = wanted.to_token_stream();
                errors.add(wanted, format!("`{name}` has no field `{text}`; name one that it has"));
                return None;
            };
            (field.ty.to_token_stream(), quote!(&self.#wanted))
        }
        (Some(wanted), _) => {
            errors.add(wanted, format!("`{name}` is not a struct; write `index` without a field"));
            return None;
        }
    })
}

fn has_key(
    input: &DeriveInput,
    ty: &TokenStream,
    value: &TokenStream,
    bounds: &[TokenStream],
    ecs: &TokenStream,
) -> TokenStream {
    let header = header(input, &[], quote!(#ecs::__private::HasKey), bounds);
    quote! {
        #header {
            type Key = #ty;

            #[inline]
            fn key(&self) -> &Self::Key {
                #value
            }
        }
    }
}

/// Implements `Lifecycle` for each world that has what the hooks and requirements need.
fn behaviour(
    input: &DeriveInput,
    chosen: &Options,
    mut bounds: Vec<TokenStream>,
    ecs: &TokenStream,
) -> TokenStream {
    let required = chosen.require.iter().map(|(ty, _)| ty);
    bounds.push(quote!(__W: #ecs::__private::Schema #(+ #ecs::HasComponent<#required>)*));
    bounds.extend(chosen.hooks.as_ref().map(|_| quote!(Self: #ecs::Hooks<__W>)));
    let lifecycle = quote!(#ecs::__private::Lifecycle<__W>);
    let header = header(input, &[format_ident!("__W")], lifecycle, &bounds);
    let hooks =
        chosen.hooks.as_ref().map(|kind| quote!(.hooks::<Self>(#ecs::__private::HookKind::#kind)));

    let requirement = quote!(#ecs::__private::Requirement);
    let rows = chosen.require.iter().map(|(ty, value)| match value {
        None => quote!(#requirement::of::<#ty>()),
        Some(value) => quote!(#requirement::with::<#ty>(|__vacancy| __vacancy.fill::<#ty>(#value))),
    });
    let require = (!chosen.require.is_empty()).then(|| quote!(.require(const { &[#(#rows),*] })));
    quote! {
        #header {
            const BEHAVIOUR: #ecs::__private::Behaviour<__W> =
                #ecs::__private::Behaviour::NONE #hooks #require;
        }
    }
}
