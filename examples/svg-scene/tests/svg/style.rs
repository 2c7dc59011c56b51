use crate::{BLACK, BLUE, CLEAR, document, picture, pixel, same};

/// The colour of a square with `attributes`, which is the second child of `<g class="outer">`.
#[track_caller]
fn colour(css: &str, group: &str, attributes: &str) -> u32 {
    let square = format!(r#"<rect id="it" class="a&#9;b" width="9" height="9" {attributes}/>"#);
    let body = format!(r#"<g class="outer" {group}><line/>{square}</g><style>{css}</style>"#);
    pixel(&picture(&body), 4, 4)
}

#[test]
fn the_more_specific_rule_wins_and_then_the_later() {
    for css in [
        "rect { fill: blue } * { fill: red }",
        ".b { fill: blue } svg g rect { fill: red }",
        "#it { fill: blue } .outer .a.b { fill: red }",
        "[id=it] { fill: red } .a { fill: blue }",
        ".a { fill: red } .b { fill: blue }",
        "rect { fill: red; fill: blue }",
        "circle, #it { fill: blue } circle, .a { fill: red }",
    ] {
        assert_eq!(colour(css, "", ""), BLUE, "{css}");
    }
}

#[test]
fn attributes_rules_inline_style_and_importance_rank_in_that_order() {
    for (css, attributes) in [
        ("* { fill: blue }", "fill='red'"),
        ("#it { fill: red }", "style='fill: blue'"),
        ("* { fill: blue !important } #it { fill: red }", "style='fill: red'"),
        ("#it { fill: red !important }", "style='fill: blue ! IMPORTANT; fill: red'"),
    ] {
        assert_eq!(colour(css, "", attributes), BLUE, "{css} {attributes}");
    }
}

#[test]
fn combinators_follow_the_tree() {
    for selector in ["svg rect", "g > rect", "line + rect", ":first-child + *", "[width='9']"] {
        assert_eq!(colour(&format!("{selector} {{ fill: blue }}"), "", ""), BLUE, "{selector}");
    }
    for selector in ["svg > rect", "g + rect", "rect:first-child", "rect:hover", ".c"] {
        assert_eq!(colour(&format!("{selector} {{ fill: blue }}"), "", ""), BLACK, "{selector}");
    }
}

#[test]
fn a_selector_looks_past_an_ancestor_that_fits_only_in_part() {
    let body = "<g lang='en-GB'><line/><g><g><g><rect width='9' height='9'/></g></g></g></g>";
    for (selector, expected) in [
        ("[lang|=en] > g rect", BLUE),
        ("svg [lang] line + g g > *", BLUE),
        ("* * * * * rect", BLUE),
        ("* * * * * * rect", BLACK),
        ("[lang|=e] rect", BLACK),
        ("line g rect", BLACK),
        ("[lang] > g > g > rect", BLACK),
    ] {
        let picture = picture(&format!("<style>{selector} {{ fill: blue }}</style>{body}"));
        assert_eq!(pixel(&picture, 4, 4), expected, "{selector}");
    }
}

#[test]
fn only_an_a_with_a_target_is_a_link() {
    let xlink = "xmlns:l='http://www.w3.org/1999/xlink' l:href='#top'";
    for (tag, attributes, is_link) in [
        ("a", "href='#top'", true),
        ("a", "href=''", true),
        ("a", xlink, true),
        ("a", "", false),
        ("a", "xmlns:l='urn:other' l:href='#top'", false),
        ("g", "href='#top'", false),
    ] {
        for (class, matches) in [("link", is_link), ("any-link", is_link), ("visited", false)] {
            let body = format!(
                "<style>:{class} rect {{ fill: blue }}</style>\
                 <{tag} {attributes}><rect width='9' height='9'/></{tag}>"
            );
            assert_eq!(pixel(&picture(&body), 4, 4), if matches { BLUE } else { BLACK }, "{body}");
        }
    }
}

#[test]
fn a_link_follows_edits_to_its_target() {
    let mut document =
        document("<style>:link { fill: blue }</style><a id='it'><rect width='9' height='9'/></a>");
    let link = document.find("it").unwrap();
    for name in ["href", "xlink:href"] {
        document.element_mut(link).unwrap().set_attribute(name, "#top");
        assert_eq!(pixel(document.render().unwrap(), 4, 4), BLUE);
        document.element_mut(link).unwrap().remove_attribute(name);
        assert_eq!(pixel(document.render().unwrap(), 4, 4), BLACK);
    }
}

#[test]
fn css_may_have_comments_strings_capitals_and_cdata() {
    for css in [
        "/* } */ rect /* { */ { /* ; */ FILL : Blue ;; }",
        "@namespace url(http://www.w3.org/2000/svg); @namespace e 'urn:e'; rect { fill: blue }",
        "rect { font-family: 'a;}/*'; --x: 1; fill: blue }",
        "<![CDATA[ @font-face { src: url(a;b) } ]]> <![CDATA[ g > rect { fill: blue ]]>",
    ] {
        assert_eq!(colour(css, "", ""), BLUE, "{css}");
    }
}

#[test]
fn keywords_inherit_and_reset() {
    assert_eq!(colour("", "fill='blue'", ""), BLUE);
    assert_eq!(colour("rect { fill: inherit }", "fill='blue'", "fill='red'"), BLUE);
    assert_eq!(colour("rect { fill: unset }", "fill='blue'", "fill='red'"), BLUE);
    assert_eq!(colour("", "fill='blue'", "fill='initial'"), BLACK);
    assert_eq!(colour("", "opacity='0.5'", ""), 0x80);
    assert_eq!(colour("", "opacity='0.5'", "opacity='inherit'"), 0x40);
}

#[test]
fn current_colour_is_that_of_the_shape_that_uses_it() {
    assert_eq!(colour("", "fill='currentColor' color='red'", "color='blue'"), BLUE);
    assert_eq!(colour("", "color='blue'", "fill='currentcolor' color='currentColor'"), BLUE);
}

#[test]
fn a_child_can_undo_visibility_but_not_display() {
    assert_eq!(colour("", "visibility='hidden'", ""), CLEAR);
    assert_eq!(colour("", "visibility='hidden'", "visibility='visible'"), BLACK);
    assert_eq!(colour("g { display: none }", "", "display='inline'"), CLEAR);
}

#[test]
fn geometry_comes_from_css() {
    same(
        "<style>circle { r: 6px; cx: 50%; cy: 8px }</style><circle r='1'/>",
        "<circle r='6' cx='10' cy='8'/>",
    );
    same(r#"<path style='d: path("M0 0H9V9z")'/>"#, "<polygon points='0 0 9 0 9 9'/>");
    same("<line x2='9' stroke='red' style='y2: 9px'/>", "<line x2='9' stroke='red'/>");
}

#[test]
fn units_are_converted() {
    for width in
        ["12px", "9pt", "0.75pc", "0.125in", "3.175mm", "0.3175cm", "60%", ".75em", "1.5ex"]
    {
        same(&format!("<rect width='{width}' height='5'/>"), "<rect width='12' height='5'/>");
    }
}

#[test]
fn an_em_is_inherited_as_the_length_that_it_came_to() {
    same(
        "<g font-size='4' stroke-width='1em'><g font-size='200%'>\
         <line x2='2em' y1='9' y2='9' stroke='red'/></g></g>",
        "<rect y='7' width='16' height='4' fill='red'/>",
    );
}

#[test]
fn the_font_shorthand_sets_the_em() {
    same("<circle r='2em' style='font: italic 700 4px/2 serif'/>", "<circle r='8'/>");
}

#[test]
fn css_transforms_take_units() {
    same(
        "<rect width='4' height='2' style='transform: translateX(9px) rotate(0.25turn) scale(2)'/>",
        "<rect x='5' width='4' height='8'/>",
    );
}
