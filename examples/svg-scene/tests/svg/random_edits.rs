//! However a document came to be what it is, it renders as if it had just been read.

use fastrand::Rng;
use svg_scene::kinds::Style;
use svg_scene::{Document, Element};

const ATTRIBUTES: &[(&str, &[&str])] = &[
    ("class", &["a", "b", "a b"]),
    ("id", &["x", "y"]),
    ("fill", &["red", "currentColor", "inherit", "none", "url(#x) teal"]),
    ("color", &["green", "navy"]),
    ("stroke", &["orange", "currentColor"]),
    ("stroke-width", &["0.2em", "10%"]),
    ("font-size", &["8", "150%"]),
    ("opacity", &["0.5", "inherit", "0.8"]),
    ("display", &["none", "inline", "inherit"]),
    ("transform", &["translate(5 3)", "rotate(20)", "inherit"]),
    ("width", &["14", "30", "80%", "1em"]),
    ("r", &["7", "20%", "0.5em", "inherit"]),
    ("viewBox", &["0 0 30 20", "-5 -5 16 40"]),
    ("style", &["fill: pink", "fill: gold !important; r: 9px", "filter: blur(1px)"]),
    ("style", &["r: inherit", "transform: inherit", "r: 4px", "display: contents"]),
    ("href", &["", "#x"]),
    ("systemLanguage", &["", "en"]),
];

const RULES: &[&str] = &[
    ".a { fill: purple }",
    ".a .b { stroke: lime }",
    ".b > * { fill: brown !important }",
    "#x { color: cyan; r: 11px }",
    ":first-child { fill: olive }",
    "circle + rect { fill: grey }",
    ".a + * + * { stroke: blue }",
    ".b + g circle { cx: 18px }",
    "[stroke] { opacity: 0.7 }",
    ":link > * { fill: teal }",
    "g.b { transform: scale(0.8) }",
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn subtree(element: Element) -> Vec<Element> {
    [element].into_iter().chain(element.children().flat_map(subtree)).collect()
}

fn source(element: Element) -> String {
    let name = element.name();
    let attributes: String = element.attributes().map(|(k, v)| format!(" {k}='{v}'")).collect();
    let children: String = element.children().map(source).collect();
    format!("<{name}{attributes}>{}{children}</{name}>", element.css().unwrap_or(""))
}

fn edit(document: &mut Document, rng: &mut Rng) {
    let all = subtree(document.element(document.root()).unwrap());
    let named = |name| all.iter().filter(move |e| e.name() == name).map(|e| e.entity());
    let groups: Vec<_> = named("svg").chain(named("g")).chain(named("a")).collect();
    let styles: Vec<_> = named("style").collect();
    let (any, other) = (pick(rng, &all).entity(), pick(rng, &all).entity());
    let (group, (name, values)) = (pick(rng, &groups), pick(rng, ATTRIBUTES));
    let mut element = document.element_mut(any).unwrap();
    // A move that would form a cycle is refused, as is removing the root. That is an edit too.
    match rng.u8(..16) {
        0 => _ = element.remove(),
        1 => _ = element.move_into(group),
        2 => _ = element.move_before(other),
        3 | 4 => _ = element.remove_attribute(name),
        5..=7 => {
            let mut parent = document.element_mut(group).unwrap();
            let mut new =
                parent.append(pick(rng, &["g", "g", "a", "rect", "circle", "circle", "style"]));
            for name in ["x", "y", "cx", "cy", "r", "width", "height"] {
                new.set_attribute(name, rng.u8(2..14));
            }
        }
        8 | 9 if !styles.is_empty() => {
            let css: String = (0..rng.u8(..4)).map(|_| pick(rng, RULES)).collect();
            document
                .element_mut(pick(rng, &styles))
                .unwrap()
                .cast::<Style>()
                .unwrap()
                .set_css(&css);
        }
        _ => _ = element.set_attribute(name, pick(rng, values)),
    }
}

#[test]
fn an_edited_document_renders_as_a_fresh_one() {
    let messages = |document: &Document| {
        document.warnings().into_iter().map(|warning| warning.message).collect::<Vec<_>>()
    };
    let mut repaints = 0;
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let mut edited =
            crate::document("<style/><rect width='9' height='9'/><g><circle r='9'/></g>");
        for _ in 0..50 {
            (0..rng.u8(1..4)).for_each(|_| edit(&mut edited, &mut rng));
            let text = source(edited.element(edited.root()).unwrap());
            let mut fresh = Document::parse(&text).unwrap();
            assert!(edited.render().unwrap() == fresh.render().unwrap(), "seed {seed}: {text}");
            assert_eq!(messages(&edited), messages(&fresh), "seed {seed}: {text}");
            repaints += usize::from(edited.work().painted > 0);
        }
    }
    assert!(repaints > 500, "only {repaints} edits reached the picture");
}
