//! `world!` and `library!`.
//!
//! A macro can neither evaluate `cfg` nor see into another crate. So the expansion takes steps, each
//! of which learns one answer and calls `declare!` again with the user's tokens unchanged:
//!
//! ```text
//! declare! { [path of ecs] world [true false ..] [{ a library's entries } ..] pub struct Game { .. } }
//! ```

mod attributes;
mod bound;
mod description;
mod keys;
mod library;
mod model;
mod observers;
mod parse;
mod sets;
mod spelling;
mod traits;
mod validate;
mod world;

use crate::errors::Errors;
use crate::list;
use model::{Declaration, Macro};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{LitBool, bracketed};

/// What the steps so far have learnt.
struct Progress {
    ecs: TokenStream,
    name: Ident,
    /// The value of each of the declaration's distinct `cfg` conditions, so far.
    answers: Vec<bool>,
    /// What each included library has said of itself, so far.
    libraries: Vec<proc_macro2::Group>,
    declaration: TokenStream,
}

impl Progress {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (ecs, answers, libraries);
        bracketed!(ecs in input);
        let name = input.parse()?;
        bracketed!(answers in input);
        bracketed!(libraries in input);
        Ok(Self {
            ecs: ecs.parse()?,
            name,
            answers: list::all(&answers, |input| Ok(input.parse::<LitBool>()?.value))?,
            libraries: list::all(&libraries, |input| input.parse())?,
            declaration: input.parse()?,
        })
    }

    /// The input of the next step, with one more answer if there is one.
    fn next(&self, answer: Option<bool>) -> TokenStream {
        let Self { ecs, name, answers, libraries, declaration } = self;
        quote!([#ecs] #name [#(#answers)* #answer] [#(#libraries)*] #declaration)
    }
}

pub fn run(input: TokenStream) -> syn::Result<TokenStream> {
    let progress = Progress::parse.parse2(input)?;
    let ecs = &progress.ecs;
    let kind = if progress.name == "library" { Macro::Library } else { Macro::World };
    let mut errors = Errors::default();
    let parser = |input: ParseStream| parse::declaration(input, kind, ecs, &mut errors);
    let mut declaration: Declaration = parser.parse2(progress.declaration.clone())?;

    let conditions = declaration.conditions();
    if let Some(condition) = conditions.get(progress.answers.len()) {
        let (yes, no) = (progress.next(Some(true)), progress.next(Some(false)));
        return Ok(quote! {
            #[cfg(#condition)] #ecs::__private::declare! { #yes }
            #[cfg(not(#condition))] #ecs::__private::declare! { #no }
        });
    }
    if !declaration.apply_conditions(&progress.answers) {
        return Ok(TokenStream::new());
    }

    attributes::read(&mut declaration, kind, &mut errors);
    validate::includes(&mut declaration, &mut errors);
    if let Some(include) = declaration.includes.get(progress.libraries.len()) {
        let (library, next) = (&include.path, progress.next(None));
        return Ok(quote!(#library! { #next }));
    }
    let merged = description::include_all(&mut declaration, &progress.libraries, ecs, &mut errors)?;

    validate::entries(&mut declaration, &mut errors);
    let items = match kind {
        Macro::World => world::expand(declaration, ecs),
        Macro::Library => library::expand(&declaration, ecs),
    };
    Ok(quote!(#errors #items #merged))
}
