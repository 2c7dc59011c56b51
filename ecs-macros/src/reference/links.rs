//! Making the links of a page, which are written for the repository, work in rustdoc's output.

use std::path::PathBuf;
use std::{fs, io};

/// The folder of the pages, and the names of those files in it that become modules.
pub struct Folder {
    pub path: PathBuf,
    pub pages: Vec<String>,
}

/// The name of the module for a page's file.
pub fn module_name(page: &str) -> String {
    page.trim_end_matches(".md").replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

impl Folder {
    /// Rewrites each `[label](target)` that is not in a block or a span of code.
    pub fn adapt_links(&self, page: &str) -> io::Result<String> {
        let mut output = String::new();
        // The place in `output` of each `[` that is still open.
        let mut brackets = Vec::new();
        let mut rest = page;
        while let Some(at) = rest.find(['`', '[', ']']) {
            output += &rest[..at];
            rest = &rest[at..];
            let mut copied = 1;
            if rest.starts_with('`') {
                copied = length_of_code(rest);
            } else if rest.starts_with('[') {
                brackets.push(output.len());
            } else if let Some(open) = brackets.pop()
                && let Some((target, after)) =
                    rest.strip_prefix("](").and_then(|link| link.split_once(')'))
            {
                let label = output.split_off(open);
                output += &self.link(&label[1..], target, output.ends_with('!'))?;
                rest = after;
                continue;
            }
            output += &rest[..copied];
            rest = &rest[copied..];
        }
        Ok(output + rest)
    }

    fn link(&self, label: &str, target: &str, is_image: bool) -> io::Result<String> {
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        Ok(if file.is_empty() || file.contains("://") {
            format!("[{label}]({target})")
        } else if is_image {
            // Rustdoc copies no file to its output, so the image has to be a part of the page.
            let kind = file.rsplit('.').next().unwrap_or_default().replace("svg", "svg+xml");
            let data = base64(&fs::read(self.path.join(file))?);
            format!("[{label}](data:image/{kind};base64,{data})")
        } else if self.pages.iter().any(|page| page == file) {
            format!("[{label}](crate::docs::{}{anchor})", module_name(file))
        } else {
            // The reader may have no checkout, so there is nothing to link to. A tooltip names the file.
            let path = file.strip_prefix("../").map_or(format!("docs/{file}"), String::from);
            format!("<abbr title=\"{path}, in the repository\">{label}</abbr>")
        })
    }
}

/// The length of the code at the start of `text`, up to the next run of as many backticks.
fn length_of_code(text: &str) -> usize {
    let inside = text.trim_start_matches('`');
    let fence = &text[..text.len() - inside.len()];
    fence.len() + inside.find(fence).map_or(0, |end| end + fence.len())
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::new();
    for chunk in bytes.chunks(3) {
        let bits = (0..3).fold(0, |bits, i| bits << 8 | usize::from(*chunk.get(i).unwrap_or(&0)));
        for i in 0..4 {
            let digit = DIGITS[bits >> (18 - 6 * i) & 63];
            text.push(if i <= chunk.len() { digit.into() } else { '=' });
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{Folder, base64};

    fn adapted(page: &str) -> String {
        let folder = Folder { path: "".into(), pages: vec!["two-words.md".into()] };
        folder.adapt_links(page).unwrap()
    }

    #[test]
    fn a_link_to_a_page_leads_to_its_module() {
        let link = adapted("See [`#[cfg]` and\nmore](two-words.md#part).");
        assert_eq!(link, "See [`#[cfg]` and\nmore](crate::docs::two_words#part).");
    }

    #[test]
    fn a_link_to_another_file_names_it() {
        assert_eq!(adapted("[x](../a/b.rs)"), "<abbr title=\"a/b.rs, in the repository\">x</abbr>");
    }

    #[test]
    fn code_anchors_and_addresses_stay() {
        let page = "`f[0](x)` ``a `[b](c)` d`` [e](#f) [g](https://h) [i] ]\n```\nj[0](k)\n```\n`";
        assert_eq!(adapted(page), page);
    }

    #[test]
    fn base64_is_padded() {
        assert_eq!([&b"f"[..], b"fo", b"foo"].map(base64), ["Zg==", "Zm8=", "Zm9v"]);
    }
}
