//! What a render recomputes after each kind of edit.

use crate::{BLACK, BLUE, CLEAR, RED, document, pixel};
use ecs::TreeError;
use svg_scene::kinds::{Circle, Rect, Style};
use svg_scene::{Document, EditError, ElementMut, Work};
use tiny_skia::{ColorU8, Transform};

/// Rendered once. Of its nine elements, four are shapes.
fn scene(css: &str) -> Document {
    let mut document = document(&format!(
        "<style id='css'>{css}</style>
         <g id='left'>
           <rect id='a' width='5' height='5'/>
           <g id='red' fill='red'><rect id='b' y='10' width='25%' height='5'/></g>
         </g>
         <g id='right' transform='translate(10)' fill='blue'>
           <rect id='c' width='5' height='5'/>
           <circle id='d' cx='3' cy='13' r='3'/>
         </g>"
    ));
    document.render().unwrap();
    document
}

fn edit<'d>(document: &'d mut Document, id: &str) -> ElementMut<'d> {
    document.element_mut(document.find(id).unwrap()).unwrap()
}

/// Renders, and gives the work with the colour at the middle of each of the four quarters' shapes.
fn render(document: &mut Document) -> (Work, [u32; 4]) {
    let picture = document.render().unwrap();
    let colours = [(2, 2), (2, 12), (12, 2), (12, 12)].map(|(x, y)| pixel(picture, x, y));
    (document.work(), colours)
}

const UNCHANGED: [u32; 4] = [BLACK, RED, BLUE, BLUE];
const PURE_BLUE: ColorU8 = ColorU8::from_rgba(0, 0, 255, 255);

/// The work for an edit of one element's own style, before what follows from it.
fn restyle() -> Work {
    Work { parsed: 1, cascaded: 1, styled: 1, painted: 4, ..Work::default() }
}

#[test]
fn nothing_is_recomputed_without_a_change() {
    let mut document = scene("");
    let everything = Work { parsed: 9, matched: 9, cascaded: 9, styled: 9, ..Work::default() };
    assert_eq!(
        document.work(),
        Work { outlined: 4, placed: 9, ordered: 8, painted: 4, ..everything }
    );
    assert_eq!(render(&mut document), (Work::default(), UNCHANGED));
    edit(&mut document, "a").set_attribute("width", 5).remove_attribute("absent");
    assert_eq!(render(&mut document), (Work::default(), UNCHANGED));
}

#[test]
fn an_edit_stops_at_the_first_stage_whose_result_is_the_same() {
    let mut document = scene("#a { fill: black }");
    edit(&mut document, "a").set_attribute("width", "5px").set_attribute("class", "unused");
    assert_eq!(render(&mut document).0, Work { parsed: 1, ..Work::default() });
    edit(&mut document, "a").set_fill(PURE_BLUE);
    assert_eq!(render(&mut document).0, Work { parsed: 1, cascaded: 1, ..Work::default() });
    edit(&mut document, "c").set_fill(PURE_BLUE);
    assert_eq!(render(&mut document), (Work { painted: 0, ..restyle() }, UNCHANGED));
}

#[test]
fn geometry_rebuilds_one_outline() {
    let mut document = scene("");
    assert!(edit(&mut document, "d").cast::<Rect>().is_none());
    edit(&mut document, "d").cast::<Circle>().unwrap().set_centre(8.0, 18.0);
    assert_eq!(
        render(&mut document),
        (Work { outlined: 1, ..restyle() }, [BLACK, RED, BLUE, CLEAR])
    );
}

#[test]
fn an_inherited_property_goes_down_until_it_is_overridden() {
    let mut document = scene("");
    edit(&mut document, "left").set_fill(PURE_BLUE);
    assert_eq!(render(&mut document), (Work { styled: 3, ..restyle() }, [BLUE, RED, BLUE, BLUE]));
}

#[test]
fn any_other_property_reaches_children_only_if_one_inherits_it() {
    for (css, styled, alpha) in [("", 1, 0x80), ("#a { opacity: inherit }", 3, 0x40)] {
        let mut document = scene(css);
        edit(&mut document, "left").set_opacity(0.5);
        let (work, [a, ..]) = render(&mut document);
        assert_eq!((work, a), (Work { styled, ..restyle() }, alpha));
    }
}

#[test]
fn a_transform_moves_its_subtree_and_rebuilds_no_outline() {
    let mut document = scene("");
    edit(&mut document, "left").set_transform(Transform::from_translate(0.0, -10.0));
    assert_eq!(render(&mut document), (Work { placed: 4, ..restyle() }, [RED, CLEAR, BLUE, BLUE]));
}

#[test]
fn display_changes_the_render_list() {
    let mut document = scene("");
    edit(&mut document, "left").set_attribute("display", "none");
    let work = Work { ordered: 4, painted: 2, ..restyle() };
    assert_eq!(render(&mut document), (work, [CLEAR, CLEAR, BLUE, BLUE]));
    edit(&mut document, "left").remove_attribute("display");
    assert_eq!(render(&mut document), (Work { ordered: 8, ..restyle() }, UNCHANGED));
}

#[test]
fn a_class_is_rematched_as_far_as_the_selectors_reach() {
    for (css, matched, colours) in [
        ("rect.on { r: 1px } g.on { opacity: 0 }", 1, [CLEAR, CLEAR, BLUE, BLUE]),
        (".on > rect { fill: blue }", 4, [BLUE, RED, BLUE, BLUE]),
        (".on + g { opacity: 0 }", 2, [BLACK, RED, CLEAR, CLEAR]),
    ] {
        let mut document = scene(css);
        edit(&mut document, "left").set_attribute("class", "on");
        assert_eq!(render(&mut document), (Work { matched, ..restyle() }, colours), "{css}");
    }
}

#[test]
fn a_new_stylesheet_restyles_only_what_it_matches() {
    let mut document = scene("#a { fill: black }");
    let css = "#a { fill: black } circle { r: 0 }";
    edit(&mut document, "css").cast::<Style>().unwrap().set_css(css);
    let work = Work { parsed: 0, matched: 9, outlined: 1, painted: 3, ..restyle() };
    assert_eq!(render(&mut document), (work, [BLACK, RED, BLUE, CLEAR]));
    edit(&mut document, "css").remove().unwrap();
    assert_eq!(render(&mut document).1, UNCHANGED);
}

#[test]
fn a_new_viewport_rebuilds_only_outlines_with_percentages() {
    let mut document = scene("");
    document.element_mut(document.root()).unwrap().set_attribute("width", 40);
    assert_eq!(render(&mut document), (Work { outlined: 1, placed: 1, ..restyle() }, UNCHANGED));
    assert_eq!(pixel(document.render().unwrap(), 9, 12), RED);
}

#[test]
fn a_moved_element_takes_on_its_new_parents_style_and_transform() {
    let mut document = scene("");
    let right = document.find("right").unwrap();
    edit(&mut document, "c").set_fill(ColorU8::from_rgba(255, 0, 0, 255));
    render(&mut document);
    edit(&mut document, "a").move_into(right).unwrap();
    let work = Work { matched: 1, styled: 1, placed: 1, ordered: 8, painted: 4, ..Work::default() };
    assert_eq!(render(&mut document), (work, [CLEAR, RED, BLUE, BLUE]));

    let c = document.find("c").unwrap();
    edit(&mut document, "a").move_before(c).unwrap();
    assert_eq!(render(&mut document), (work, [CLEAR, RED, RED, BLUE]));
}

#[test]
fn removal_restyles_only_a_neighbour_whose_matches_change() {
    let mut document = scene("");
    let b = document.find("b").unwrap();
    edit(&mut document, "left").remove().unwrap();
    let work = Work { ordered: 4, painted: 2, ..Work::default() };
    assert_eq!(render(&mut document), (work, [CLEAR, CLEAR, BLUE, BLUE]));
    assert!(document.element(b).is_err());

    let mut document = scene("circle:first-child { fill: red }");
    edit(&mut document, "c").remove().unwrap();
    let work = Work { parsed: 0, matched: 1, ordered: 7, painted: 3, ..restyle() };
    assert_eq!(render(&mut document), (work, [BLACK, RED, CLEAR, RED]));
}

#[test]
fn a_new_element_goes_through_each_stage_alone() {
    let mut document = scene("");
    edit(&mut document, "red").append("rect").cast::<Rect>().unwrap().set_size(4.0, 4.0);
    let work = Work { matched: 1, outlined: 1, placed: 1, ordered: 9, painted: 5, ..restyle() };
    assert_eq!(render(&mut document), (work, [RED, RED, BLUE, BLUE]));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut document = scene("");
    let inner = document.find("red").unwrap();
    let cycle = edit(&mut document, "left").move_into(inner);
    assert!(matches!(cycle, Err(EditError::Move(TreeError::Cycle { .. }))));
    let root = document.element_mut(document.root()).unwrap();
    assert_eq!(root.remove(), Err(EditError::RemoveRoot));
    assert_eq!(render(&mut document), (Work::default(), UNCHANGED));
}
