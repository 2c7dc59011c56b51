//! Making the links of a page, which are written for the repository, work in rustdoc's output.

/// The names of the files that become modules.
pub struct Pages(pub Vec<String>);

/// The name of the module for a page's file.
pub fn module_name(page: &str) -> String {
    page.trim_end_matches(".md").replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

impl Pages {
    /// Rewrites each `[label](target)` that is not in a block or a span of code.
    pub fn adapt_links(&self, page: &str) -> String {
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
                // Rustdoc copies no file to its output, so an image is named as other files are.
                output.truncate(output.strip_suffix('!').unwrap_or(&output).len());
                output += &self.link(&label[1..], target);
                rest = after;
                continue;
            }
            output += &rest[..copied];
            rest = &rest[copied..];
        }
        output + rest
    }

    fn link(&self, label: &str, target: &str) -> String {
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        if file.is_empty() || file.contains("://") {
            format!("[{label}]({target})")
        } else if self.0.iter().any(|page| page == file) {
            format!("[{label}](crate::docs::{}{anchor})", module_name(file))
        } else {
            // The reader may have no checkout, so there is nothing to link to. A tooltip names the file.
            let path = file.strip_prefix("../").map_or(format!("docs/{file}"), String::from);
            format!("<abbr title=\"{path}, in the repository\">{label}</abbr>")
        }
    }
}

/// The length of the code at the start of `text`, up to the next run of as many backticks.
fn length_of_code(text: &str) -> usize {
    let inside = text.trim_start_matches('`');
    let fence = &text[..text.len() - inside.len()];
    fence.len() + inside.find(fence).map_or(0, |end| end + fence.len())
}

#[cfg(test)]
mod tests {
    use super::Pages;

    fn adapted(page: &str) -> String {
        Pages(vec!["two-words.md".into()]).adapt_links(page)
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
    fn an_image_is_named() {
        assert_eq!(
            adapted("![x](a.svg)"),
            "<abbr title=\"docs/a.svg, in the repository\">x</abbr>"
        );
    }
}
