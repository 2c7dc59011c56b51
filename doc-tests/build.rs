//! Turns each step of the tutorial into a module, which has the code as a reader has it by then.

use std::collections::BTreeMap;
use std::{env, fs};

const TUTORIAL: &str = "../docs/tutorial.md";

/// What the item is called, such as `fn main`. A later one of the same name replaces it.
fn name(item: &str) -> String {
    let header = item.lines().find(|line| !line.starts_with('#')).expect("an item");
    let words = header.split([' ', '(', ':', ';']);
    Vec::from_iter(words.take(2)).join(" ")
}

fn main() {
    println!("cargo::rerun-if-changed={TUTORIAL}");
    let page = fs::read_to_string(TUTORIAL).unwrap().replace("\r\n", "\n");
    let steps = page.split("```").filter_map(|block| block.strip_prefix("rust,ignore"));
    let (mut items, mut code) = (BTreeMap::new(), String::new());
    for (number, step) in (1..).zip(steps) {
        items.extend(step.trim().split("\n\n").map(|item| (name(item), item)));
        let program = Vec::from_iter(items.values().copied()).join("\n");
        code += &format!("#[allow(dead_code)] mod step_{number} {{\n{program}\n}}\n");
    }
    code += &format!("const LAST_ITEMS: &[&str] = &{:?};", Vec::from_iter(items.values()));
    fs::write(format!("{}/steps.rs", env::var("OUT_DIR").unwrap()), code).unwrap();
}
