//! Turning each Markdown file of the `docs` folder into an empty module that it documents.

use super::links::{Pages, module_name};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::path::PathBuf;
use std::{env, fs, io};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

/// `input` lists the files to leave out.
pub fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let left_out = Punctuated::<LitStr, Token![,]>::parse_terminated.parse2(input)?;
    let left_out: Vec<String> = left_out.iter().map(LitStr::value).collect();
    modules(&left_out).map_err(|error| {
        syn::Error::new(Span::call_site(), format!("cannot read the pages of `docs`: {error}"))
    })
}

fn modules(left_out: &[String]) -> io::Result<TokenStream> {
    let Some(path) = find_folder() else {
        // The crate's front page links to the guide.
        let text = "This copy of the crate has come without the pages. They are in the `docs` folder of its repository.";
        return Ok(quote!(#[doc = #text] pub mod guide {}));
    };
    let mut pages = Vec::new();
    for file in fs::read_dir(&path)? {
        let name = file?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".md") && !left_out.contains(&name) {
            pages.push(name);
        }
    }
    pages.sort();

    let pages = Pages(pages);
    let module = |page: &String| {
        let text = pages.adapt_links(&fs::read_to_string(path.join(page))?);
        let name = Ident::new(&module_name(page), Span::call_site());
        Ok(quote!(#[doc = #text] pub mod #name {}))
    };
    pages.0.iter().map(module).collect()
}

/// A package has its own `docs`. In the repository that is a symbolic link to the folder beside the
/// crate, and where git cannot make such a link, as on Windows, it is a plain file. A copy of only
/// the crate, from such a checkout, has neither.
fn find_folder() -> Option<PathBuf> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    ["docs", "../docs"]
        .map(|folder| package.join(folder))
        .into_iter()
        .find(|folder| folder.join("guide.md").is_file())
}
