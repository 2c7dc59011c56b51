//! Turning each Markdown file of the `docs` folder into an empty module that it documents.

use super::links::{Pages, module_name};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The one folder within `docs` whose pages are for users too.
const REFERENCE: &str = "reference/";

pub fn expand() -> syn::Result<TokenStream> {
    modules().map_err(|error| {
        syn::Error::new(Span::call_site(), format!("cannot read the pages of `docs`: {error}"))
    })
}

fn modules() -> io::Result<TokenStream> {
    let Some(docs) = find_folder() else {
        // The crate's front page links to the tutorial.
        let text = "This copy of the crate has come without the pages. They are in the `docs` folder of its repository.";
        return Ok(quote!(#[doc = #text] pub mod tutorial {}));
    };
    let (topics, reference) = (pages_in(&docs, "")?, pages_in(&docs, REFERENCE)?);
    let pages = Pages([&topics[..], &reference[..]].concat());
    let module = |page: &String| {
        let text = pages.adapt_links(page, &fs::read_to_string(docs.join(page))?);
        let name = Ident::new(&module_name(page.trim_start_matches(REFERENCE)), Span::call_site());
        Ok(quote!(#[doc = #text] pub mod #name {}))
    };
    let topics: TokenStream = topics.iter().map(module).collect::<io::Result<_>>()?;
    let reference: TokenStream = reference.iter().map(module).collect::<io::Result<_>>()?;
    Ok(quote! {
        #topics

        /// The exact rules, limits and corner cases.
        pub mod reference { #reference }
    })
}

/// Their paths from `docs`, in order.
fn pages_in(docs: &Path, folder: &str) -> io::Result<Vec<String>> {
    let mut pages = Vec::new();
    for file in fs::read_dir(docs.join(folder))? {
        pages.push(format!("{folder}{}", file?.file_name().display()));
    }
    pages.retain(|name| name.ends_with(".md"));
    pages.sort();
    Ok(pages)
}

/// A package has its own `docs`. In the repository that is a symbolic link to the folder beside the
/// crate, and where git cannot make such a link, as on Windows, it is a plain file. A copy of only
/// the crate, from such a checkout, has neither.
fn find_folder() -> Option<PathBuf> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    ["docs", "../docs"]
        .map(|folder| package.join(folder))
        .into_iter()
        .find(|folder| folder.join("tutorial.md").is_file())
}
