//! The pages agree with the repository. Their examples run as the doctests of this crate.

use ecs_doc_tests::PAGES;
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(path: impl AsRef<Path>) -> String {
    let path = root().join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

#[test]
fn every_page_is_listed_so_that_its_examples_run() {
    for folder in ["docs", "docs/reference", "docs/internals"] {
        for file in fs::read_dir(root().join(folder)).unwrap() {
            let path = format!("{folder}/{}", file.unwrap().file_name().display());
            assert!(!path.ends_with(".md") || PAGES.iter().any(|page| page.0 == path), "{path}");
        }
    }
}

#[test]
fn the_readme_links_to_every_page_for_users() {
    let readme = read("README.md");
    for &(page, _) in PAGES.iter().filter(|(page, _)| page.starts_with("docs/")) {
        assert!(page.contains("internals") || readme.contains(&format!("]({page})")), "{page}");
    }
}

// The program of each step, which must compile.
include!(concat!(env!("OUT_DIR"), "/steps.rs"));

#[test]
fn the_tutorial_ends_with_its_example() {
    let example = read("examples/topics/tutorial.rs").replace("\r\n", "\n");
    let (program, _) = example.split_once("#[cfg(test)]").unwrap();
    let mut items = Vec::from_iter(program.trim().split("\n\n").skip(1));
    let mut expected = LAST_ITEMS.to_vec();
    [&mut items, &mut expected].into_iter().for_each(|list| list.sort_unstable());
    assert_eq!(items, expected);
}

#[test]
fn the_readme_starts_with_the_quickstart() {
    let readme = read("README.md");
    let first = readme.split("```").find_map(|block| block.strip_prefix("rust"));
    assert_eq!(first.unwrap().trim(), read("examples/quickstart/src/main.rs").trim());
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for &(page, text) in PAGES {
        let prose = text.split("```").step_by(2);
        for link in prose.flat_map(|part| part.split("](").skip(1)) {
            let link = link.split_once(')').unwrap().0;
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path =
                if file.is_empty() { page.into() } else { Path::new(page).with_file_name(file) };
            assert!(link.starts_with("https:") || root().join(&path).exists(), "{page}: {link}");
            if !heading.is_empty() {
                let found = read(path).lines().any(|l| l.starts_with('#') && anchor(l) == heading);
                assert!(found, "{page}: {link}");
            }
        }
    }
}

#[test]
fn each_documented_error_is_one_that_the_compiler_gives() {
    let page = read("docs/reference/errors.md");
    let rows: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("| [")).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let (message, rest) = row.split_once("](../../").unwrap();
        let output = read(Path::new(rest.split_once(')').unwrap().0).with_extension("stderr"));
        assert!(output.lines().any(|l| l.starts_with("error") && l.contains(message)), "{message}");
    }
}
