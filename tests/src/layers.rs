//! The library's source keeps to the structure that `docs/internals/architecture.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../ecs/src")
}

/// The lines of code, without comments, in a module's file or folder.
fn code(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|file| code(&file.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap();
    let is_code = |line: &&str| !line.starts_with("//") && !line.starts_with("#[doc");
    text.lines().map(str::trim).filter(is_code).map(String::from).collect()
}

/// The modules that `lib.rs` declares, from the bottom up.
fn modules() -> Vec<String> {
    let name = |line: String| Some(line.strip_prefix("mod ")?.strip_suffix(';')?.to_owned());
    let modules: Vec<_> = code(&source().join("lib")).into_iter().filter_map(name).collect();
    assert!(modules.len() > 10);
    modules
}

#[test]
fn each_module_uses_only_those_before_it() {
    let modules = modules();
    for (i, module) in modules.iter().enumerate() {
        for line in code(&source().join(module)) {
            for path in line.split("crate::").skip(1) {
                let used = path.split([':', ';', ')']).next().unwrap();
                let allowed = used == "__private" || modules[..=i].iter().any(|m| m == used);
                assert!(allowed, "`{module}` has the line: {line}");
            }
        }
    }
}

#[test]
fn only_raw_has_unsafe_code() {
    let has_unsafe = |module: &String| code(&source().join(module)).concat().contains("unsafe");
    assert_eq!(modules().into_iter().filter(has_unsafe).collect::<Vec<_>>(), ["raw"]);
}
