use super::options;
use crate::errors::Errors;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{DeriveInput, Path, Token, Type, parenthesized, parse_quote, token};

#[derive(Default)]
struct Options {
    sparse: bool,
    track: bool,
    hooks: bool,
    immutable: bool,
    require: Vec<Type>,
}

impl Options {
    fn parse(&mut self, meta: &ParseNestedMeta, component: &syn::Ident) -> syn::Result<()> {
        let key = meta.path.to_token_stream().to_string();
        let flag = match key.as_str() {
            "sparse" => &mut self.sparse,
            "track" => &mut self.track,
            "hooks" => &mut self.hooks,
            "immutable" => &mut self.immutable,
            "require" if meta.input.peek(token::Paren) => {
                let list;
                parenthesized!(list in meta.input);
                self.require.extend(list.parse_terminated(Type::parse, Token![,])?);
                return Ok(());
            }
            "require" => {
                return Err(
                    meta.error(format!("list what `{component}` requires: `require(A, B)`"))
                );
            }
            _ => {
                return Err(meta.error(format!(
                    "`{component}` has the unknown option `{key}`; use `sparse`, `track`, `hooks`, \
                     `immutable`, `require(..)` or `crate = ..`"
                )));
            }
        };
        *flag = true;
        if meta.input.is_empty() || meta.input.peek(Token![,]) {
            return Ok(());
        }
        Err(meta.error(format!("`{key}` on `{component}` takes no value; write just `{key}`")))
    }

    fn is_active(&self) -> bool {
        self.hooks || !self.require.is_empty()
    }
}

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let (name, mut chosen) = (&input.ident, Options::default());
    let ecs = options(input, "component", errors, |meta| chosen.parse(meta, name));

    let mut generics = input.generics.clone();
    if !generics.params.is_empty() {
        generics.make_where_clause().predicates.push(parse_quote!(Self: 'static));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let this = quote!(#name #type_generics #where_clause);

    let sparse = chosen.sparse;
    let tracking = if chosen.track { quote!(Track) } else { quote!(Untracked) };
    let lifecycle = if chosen.is_active() { quote!(Self) } else { quote!(#ecs::__private::Inert) };
    let behaviour = chosen.is_active().then(|| behaviour(name, &generics, &chosen, &ecs));
    let markers = [
        (!chosen.immutable).then(|| quote!(Mutable)),
        (!chosen.is_active()).then(|| quote!(Editable)),
        chosen.track.then(|| quote!(Tracked)),
        chosen.sparse.then(|| quote!(Sparse)),
    ];
    let markers = markers.iter().flatten();
    quote! {
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #impl_generics #ecs::Component for #this {
            const SPARSE: ::core::primitive::bool = #sparse;
            type Tracking = #ecs::__private::#tracking;
            type Lifecycle = #lifecycle;
        }
        #(
            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl #impl_generics #ecs::#markers for #this {}
        )*
        #behaviour
    }
}

/// Implements `Lifecycle` for each world that has what the hooks and requirements need.
fn behaviour(name: &syn::Ident, own: &syn::Generics, chosen: &Options, ecs: &Path) -> TokenStream {
    let required = &chosen.require;
    let mut generics = own.clone();
    generics.params.push(parse_quote!(__W: #ecs::__private::Schema #(+ #ecs::Has<#required>)*));
    if chosen.hooks {
        generics.make_where_clause().predicates.push(parse_quote!(Self: #ecs::Hooks<__W>));
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (_, type_generics, _) = own.split_for_impl();
    let hooks = chosen.hooks.then(|| quote!(.hooks::<Self>()));
    let require = (!required.is_empty())
        .then(|| quote!(.require(|__entity| { #(__entity.require::<#required>();)* })));
    quote! {
        #[automatically_derived]
        impl #impl_generics #ecs::__private::Lifecycle<__W> for #name #type_generics #where_clause {
            const BEHAVIOUR: #ecs::__private::Behaviour<__W> =
                #ecs::__private::Behaviour::NONE #hooks #require;
        }
    }
}
