//! A selector, and what its matches can depend on.

use simplecss::{AttributeOperator, SelectorToken, SelectorTokenizer};

/// The attributes that make an `a` a link, even when they are empty.
pub const LINK_TARGETS: [&str; 2] = ["href", "xlink:href"];

#[derive(PartialEq)]
pub struct Selector {
    /// From right to left, which is the order of matching.
    pub steps: Vec<Step>,
    /// How many ids, classes and tags it names.
    pub specificity: [usize; 3],
}

/// A test of an element, or a move to another.
#[derive(PartialEq)]
pub enum Step {
    Tag(String),
    Attribute(String, Test),
    FirstChild,
    /// An `a` that has one of the [`LINK_TARGETS`].
    Link,
    /// Nothing in a still picture is hovered, focused or visited.
    Never,
    Parent,
    Ancestor,
    PreviousSibling,
}

#[derive(PartialEq)]
pub enum Test {
    Exists,
    Equals(String),
    HasWord(String),
    HasPrefix(String),
}

impl Test {
    pub fn passes(&self, value: &str) -> bool {
        match self {
            Self::Exists => true,
            Self::Equals(text) => value == text,
            Self::HasWord(word) => value.split_ascii_whitespace().any(|w| w == word),
            Self::HasPrefix(prefix) => AttributeOperator::StartsWith(prefix).matches(value),
        }
    }
}

impl Selector {
    pub(super) fn parse(text: &str) -> Option<Self> {
        use {AttributeOperator as Operator, SelectorToken as Token};

        // The tokenizer takes a slash for the end, and so would accept half a selector. It
        // also leaves the escapes in a string as they are.
        let mut outside_brackets = text.split(']').filter_map(|part| part.split('[').next());
        if outside_brackets.any(|part| part.contains('/')) || text.contains('\\') {
            return None;
        }
        let (mut steps, mut specificity) = (Vec::new(), [0; 3]);
        let attribute = |name: &str, test| Step::Attribute(name.to_owned(), test);
        for token in SelectorTokenizer::from(text) {
            let (step, rank) = match token.ok()? {
                Token::IdSelector(id) => (attribute("id", Test::Equals(id.into())), Some(0)),
                Token::ClassSelector(c) => (attribute("class", Test::HasWord(c.into())), Some(1)),
                Token::AttributeSelector(name, operator) => {
                    let test = match operator {
                        Operator::Exists => Test::Exists,
                        Operator::Matches(text) => Test::Equals(text.into()),
                        Operator::Contains(word) => Test::HasWord(word.into()),
                        Operator::StartsWith(prefix) => Test::HasPrefix(prefix.into()),
                    };
                    (attribute(name, test), Some(1))
                }
                Token::PseudoClass("first-child") => (Step::FirstChild, Some(1)),
                Token::PseudoClass("link" | "any-link") => (Step::Link, Some(1)),
                Token::PseudoClass("hover" | "active" | "focus" | "visited") => (Step::Never, None),
                Token::PseudoClass(_) | Token::LangPseudoClass(_) => return None,
                Token::TypeSelector(name) => (Step::Tag(name.into()), Some(2)),
                Token::UniversalSelector => continue,
                Token::DescendantCombinator => (Step::Ancestor, None),
                Token::ChildCombinator => (Step::Parent, None),
                Token::AdjacentCombinator => (Step::PreviousSibling, None),
            };
            steps.push(step);
            rank.into_iter().for_each(|rank| specificity[rank] += 1);
        }
        steps.reverse();
        Some(Self { steps, specificity })
    }

    /// The attributes that it reads.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flat_map(|step| match step {
            Step::Attribute(name, _) => vec![name.as_str()],
            Step::Link => LINK_TARGETS.to_vec(),
            _ => Vec::new(),
        })
    }

    /// Whether it looks at ancestors.
    pub fn looks_up(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Parent | Step::Ancestor))
    }

    /// How many siblings it looks back over, at most.
    pub fn looks_back(&self) -> usize {
        self.steps.iter().filter(|s| matches!(s, Step::FirstChild | Step::PreviousSibling)).count()
    }
}
