//! A selector, and what its matches can depend on.

use simplecss::{SelectorToken, SelectorTokenizer};

/// Matching recurses once for each part of a selector.
const MAX_TOKENS: usize = 256;

#[derive(Default, PartialEq)]
pub struct Selector {
    text: String,
    /// How many ids, classes and tags it names.
    pub specificity: [usize; 3],
    /// The attributes that it reads.
    pub attributes: Vec<String>,
    /// Whether it looks at ancestors.
    pub looks_up: bool,
    /// How many siblings it looks back over, at most.
    pub looks_back: usize,
}

impl Selector {
    pub(super) fn parse(text: &str) -> Option<Self> {
        // The tokenizer takes a slash for the end, and so would accept half a selector.
        if text.split('[').next()?.contains('/') {
            return None;
        }
        simplecss::Selector::parse(text)?;
        let mut this = Self { text: text.to_owned(), ..Self::default() };
        for (index, token) in SelectorTokenizer::from(text).enumerate() {
            let mut reads = |attribute: &str, rank: usize| {
                this.attributes.push(attribute.to_owned());
                this.specificity[rank] += 1;
            };
            match token.ok().filter(|_| index < MAX_TOKENS)? {
                SelectorToken::IdSelector(_) => reads("id", 0),
                SelectorToken::ClassSelector(_) => reads("class", 1),
                SelectorToken::AttributeSelector(name, _) => reads(name, 1),
                SelectorToken::PseudoClass(name) => {
                    this.specificity[1] += 1;
                    this.looks_back += usize::from(name == "first-child");
                }
                SelectorToken::TypeSelector(_) => this.specificity[2] += 1,
                SelectorToken::UniversalSelector => {}
                SelectorToken::DescendantCombinator | SelectorToken::ChildCombinator => {
                    this.looks_up = true;
                }
                SelectorToken::AdjacentCombinator => this.looks_back += 1,
                SelectorToken::LangPseudoClass(_) => return None,
            }
        }
        Some(this)
    }

    /// The form that can match. It borrows the text, so it cannot be stored beside it.
    pub fn matcher(&self) -> simplecss::Selector<'_> {
        simplecss::Selector::parse(&self.text).expect("it has been parsed before")
    }
}
