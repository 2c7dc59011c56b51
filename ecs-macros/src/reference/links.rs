//! Making the links of a page, which are written for the repository, work in rustdoc's output.

/// The files that become modules, by their paths from `docs`.
pub struct Pages(pub Vec<String>);

/// The path of a page's module, from that of its file.
pub fn module_name(page: &str) -> String {
    page.trim_end_matches(".md").replace('-', "_").replace('/', "::")
}

impl Pages {
    /// Rewrites each `[label](target)` that is not in a block or a span of code, in the text of the page at `path`.
    pub fn adapt_links(&self, path: &str, page: &str) -> String {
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
                output += &self.link(path, &label[1..], target);
                rest = after;
                continue;
            }
            output += &rest[..copied];
            rest = &rest[copied..];
        }
        output + rest
    }

    fn link(&self, from: &str, label: &str, target: &str) -> String {
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        if file.is_empty() || file.contains("://") {
            return format!("[{label}]({target})");
        }
        let path = path_in_repository(from, file);
        match path.strip_prefix("docs/").filter(|file| self.0.iter().any(|page| page == file)) {
            Some(page) => format!("[{label}](crate::docs::{}{anchor})", module_name(page)),
            // The reader may have no checkout, so there is nothing to link to. A tooltip names the file.
            None => format!("<abbr title=\"{path}, in the repository\">{label}</abbr>"),
        }
    }
}

/// Where a link in the page `from` leads.
fn path_in_repository(from: &str, link: &str) -> String {
    let mut parts = Vec::from_iter(["docs"].into_iter().chain(from.split('/')));
    parts.pop();
    for part in link.split('/') {
        match part {
            ".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    parts.join("/")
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
        Pages(vec!["two-words.md".into()]).adapt_links("index.md", page)
    }

    #[test]
    fn a_link_to_a_page_leads_to_its_module() {
        let link = adapted("See [`#[cfg]` and\nmore](two-words.md#part).");
        assert_eq!(link, "See [`#[cfg]` and\nmore](crate::docs::two_words#part).");
    }

    #[test]
    fn a_link_leads_into_a_folder_and_out_of_it() {
        let pages = Pages(vec!["a.md".into(), "b/a.md".into()]);
        assert_eq!(pages.adapt_links("a.md", "[x](b/a.md)"), "[x](crate::docs::b::a)");
        let links = pages.adapt_links("b/c.md", "[x](a.md) [y](../a.md)");
        assert_eq!(links, "[x](crate::docs::b::a) [y](crate::docs::a)");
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
