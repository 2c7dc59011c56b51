//! The rules that spelling alone decides. What breaks one is reported and left out. A type that is
//! listed under two spellings is the compiler's to find, as conflicting implementations.

use super::model::Declaration;
use super::spelling::spelling;
use crate::errors::Errors;
use quote::ToTokens;
use std::collections::HashSet;

/// Numbers have three hexadecimal digits, and the last is the command queue's.
const MAX_ENTRIES: usize = 0xFFF;

pub fn includes(declaration: &mut Declaration, errors: &mut Errors) {
    let mut seen = HashSet::new();
    declaration.includes.retain(|include| {
        let path = spelling(include.path.to_token_stream());
        let first = seen.insert(path.clone());
        if !first {
            errors.add(&include.path, format!("`{path}` is included twice; remove one"));
        }
        first
    });
}

/// Also puts the entries in the order of their numbers.
pub fn entries(declaration: &mut Declaration, errors: &mut Errors) {
    each_type_once(declaration, errors);
    each_name_once(declaration, errors);
    each_observer_once(declaration, errors);
    if let Some(extra) = declaration.entries.get(MAX_ENTRIES) {
        let message = format!("`{}` has more than {MAX_ENTRIES} entries", declaration.name);
        errors.add(&extra.written, message);
        declaration.entries.truncate(MAX_ENTRIES);
    }
    declaration.entries.sort_by_key(|entry| entry.kind);
}

fn each_type_once(declaration: &mut Declaration, errors: &mut Errors) {
    let mut seen = HashSet::new();
    declaration.entries.retain(|entry| {
        let (ty, section) = (spelling(entry.ty.clone()), entry.kind.section());
        let first = seen.insert((entry.kind, ty.clone()));
        if !first {
            errors
                .add(&entry.written, format!("`{ty}` is listed twice in `{section}`; remove one"));
        }
        first
    });
}

fn each_name_once(declaration: &Declaration, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for entry in &declaration.entries {
        for name in std::iter::once(&entry.name).chain(&entry.aliases) {
            if !seen.insert((entry.kind, name)) {
                let (ty, section) = (spelling(entry.written.clone()), entry.kind.section());
                let fix = format!("give one a name of its own, as in `name: {ty}`");
                errors.add(&entry.written, format!("two {section} are called `{name}`; {fix}"));
            }
        }
    }
}

fn each_observer_once(declaration: &mut Declaration, errors: &mut Errors) {
    let mut seen = HashSet::new();
    declaration.observers.retain(|observer| {
        let first = observer.origin.is_some() || seen.insert(observer.name.clone());
        if !first {
            errors.add(
                &observer.written,
                format!("`{}` is listed twice in `observers`; remove one", observer.name),
            );
        }
        first
    });
}
