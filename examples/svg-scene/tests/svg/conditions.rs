//! The attributes of conditional processing.

use crate::{picture, same, warns_and_draws};

const DOT: &str = "<circle r='4'/>";
const SQUARE: &str = "<rect x='9' width='9' height='9'/>";

#[test]
fn an_empty_condition_leaves_out_the_element_and_its_content() {
    for condition in ["systemLanguage=''", "systemLanguage=' '", "requiredExtensions=''"] {
        for hidden in [
            format!("<rect x='9' width='9' height='9' {condition}/>"),
            format!("<g {condition} style='display: inline'>{SQUARE}<text/></g>"),
            format!("<image {condition}/>"),
        ] {
            same(&format!("{DOT}{hidden}"), DOT);
        }
    }
}

#[test]
fn a_condition_that_depends_on_the_viewer_gives_a_warning() {
    for name in ["systemLanguage", "requiredExtensions", "requiredFeatures"] {
        for value in ["en", "urn:extension", "inherit", "initial", "unset", "revert"] {
            warns_and_draws(&format!("<g {name}='{value}'>{SQUARE}</g>"), name, SQUARE);
        }
    }
    warns_and_draws(&format!("<g requiredFeatures=''>{SQUARE}</g>"), "requiredFeatures", SQUARE);
}

#[test]
fn conditions_are_not_properties_and_do_not_apply_to_a_stylesheet() {
    same(&format!("<g style='systemLanguage: en; requiredExtensions:'>{DOT}</g>"), DOT);
    let hidden = format!("<style systemLanguage=''>circle {{ display: none }}</style>{DOT}");
    assert!(picture(&hidden) == picture(""));
}
