use crate::{BLACK, BLUE, CLEAR, RED, picture, picture_of, pixel, same};
use svg_scene::Document;

/// The picture's size, and the left, top, right and bottom of what is more than half opaque.
#[track_caller]
fn layout(root: &str, body: &str) -> ([u32; 2], [u32; 4]) {
    let picture = picture_of(Document::parse(format!("<svg {root}>{body}</svg>")).unwrap());
    let all = (0..picture.width()).flat_map(|x| (0..picture.height()).map(move |y| (x, y)));
    let inked = all.filter(|&(x, y)| pixel(&picture, x, y) & 0xff > 0x7f);
    let edges = inked.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    });
    ([picture.width(), picture.height()], edges)
}

#[track_caller]
fn edges(body: &str) -> [u32; 4] {
    layout("width='40' height='40'", body).1
}

#[test]
fn each_shape_covers_its_area() {
    assert_eq!(edges("<rect x='1' y='2' width='3' height='4'/>"), [1, 2, 4, 6]);
    assert_eq!(edges("<circle cx='10' cy='12' r='5'/>"), [5, 7, 15, 17]);
    assert_eq!(edges("<ellipse cx='10' cy='12' rx='8' ry='6'/>"), [2, 6, 18, 18]);
    assert_eq!(
        edges("<line x1='2' y1='5' x2='9' y2='5' stroke='red' stroke-width='2'/>"),
        [2, 4, 9, 6]
    );
    assert_eq!(edges("<path d='M4 20a8 8 0 0 1 16 0'/>"), [4, 12, 20, 20]);
    same("<polyline points='2,2 18,2 18,18' stroke='red'/>", "<path d='M2 2H18V18' stroke='red'/>");
    same("<polygon points='2,2 18,2 18,18' stroke='red'/>", "<path d='M2 2H18V18z' stroke='red'/>");
}

#[test]
fn a_missing_radius_copies_the_other_and_a_large_one_is_clamped() {
    same("<rect width='16' height='16' ry='99'/>", "<circle cx='8' cy='8' r='8'/>");
    same("<ellipse cx='8' cy='8' rx='8'/>", "<circle cx='8' cy='8' r='8'/>");
    same("<rect width='9' height='9' rx='4' ry='0'/>", "<rect width='9' height='9'/>");
}

#[test]
fn shapes_without_size_are_not_stroked() {
    let empty = "<g stroke='red'><rect width='9'/><circle/><ellipse rx='4' ry='0'/><path/></g>";
    assert!(picture(empty) == picture(""));
}

#[test]
fn later_elements_cover_earlier_ones() {
    let squares =
        "<g><rect width='9' height='9' fill='red'/></g><rect width='5' height='5' fill='blue'/>";
    assert_eq!([2, 7].map(|x| pixel(&picture(squares), x, 2)), [BLUE, RED]);
}

#[test]
fn transforms_apply_from_the_inside_out() {
    let body =
        "<g transform='translate(10 2)'><rect width='3' height='2' transform='scale(2)'/></g>";
    assert_eq!(edges(body), [10, 2, 16, 6]);
}

#[test]
fn the_fill_rule_decides_on_holes() {
    let centre =
        |rule| pixel(&picture(&format!("<path d='M0 0H9V9H0zM3 3H6V6H3z' {rule}/>")), 4, 4);
    assert_eq!(["", "fill-rule='evenodd'"].map(centre), [BLACK, CLEAR]);
}

#[test]
fn opacity_blends_a_group_as_a_whole() {
    let overlap = |opacity| {
        let squares =
            "<rect width='9' height='9' fill='red'/><rect x='4' width='9' height='9' fill='blue'/>";
        let after = "<rect y='12' width='4' height='4'/>";
        let picture = picture(&format!("<g {opacity}='0.5'>{squares}</g>{after}"));
        [pixel(&picture, 6, 4), pixel(&picture, 2, 14)]
    };
    assert_eq!(overlap("opacity"), [0x0000_ff80, BLACK]);
    assert_eq!(overlap("fill-opacity")[0] & 0xff, 0xc0);
}

#[test]
fn a_layer_holds_the_whole_of_a_mitre() {
    let spike =
        "<path d='M17 40L20 24L23 40' stroke='red' stroke-width='4' stroke-miterlimit='9'/>";
    assert_eq!(
        edges(&format!("<g opacity='.999'><g opacity='.999'>{spike}</g></g>")),
        edges(spike)
    );
    assert!(edges(spike)[1] < 18);
}

#[test]
fn caps_joins_and_the_mitre_limit_shape_the_stroke() {
    let corner = |attributes| {
        let path = format!(
            "<path d='M6 14V6H14' fill='none' stroke='red' stroke-width='8' {attributes}/>"
        );
        let picture = picture(&path);
        [(2, 2), (3, 3), (15, 6), (17, 2)].map(|(x, y)| pixel(&picture, x, y) & 0xff > 0xa0)
    };
    assert_eq!(corner(""), [true, true, false, false]);
    assert_eq!(corner("stroke-miterlimit='1.4'"), [false, false, false, false]);
    assert_eq!(
        corner("stroke-linejoin='bevel' stroke-linecap='square'"),
        [false, false, true, true]
    );
    assert_eq!(
        corner("stroke-linejoin='round' stroke-linecap='round'"),
        [false, true, true, false]
    );
}

#[test]
fn dashes_repeat_from_their_offset() {
    let line = |dashes| format!("<path d='M0 5H12' stroke='red' stroke-width='2' {dashes}/>");
    same(&line("stroke-dasharray='3'"), "<path d='M0 4h3v2H0zM6 4h3v2H6z' fill='red'/>");
    same(
        &line("stroke-dasharray='25%,3' stroke-dashoffset='2'"),
        "<path d='M0 4h3v2H0zM6 4h5v2H6z' fill='red'/>",
    );
    same(&line("stroke-dasharray='0 0'"), &line(""));
}

#[test]
fn the_view_box_is_fitted_as_asked() {
    for (fit, expected) in [
        ("xMidYMid", [10, 0, 20, 10]),
        ("xMinYMax", [0, 0, 10, 10]),
        ("xMaxYMin meet", [20, 0, 30, 10]),
        ("xMinYMin slice", [0, 0, 20, 20]),
        ("xMidYMid slice", [0, 0, 20, 10]),
        ("none", [0, 0, 20, 10]),
    ] {
        let root = format!("width='40' height='20' viewBox='5 5 2 2' preserveAspectRatio='{fit}'");
        let (_, edges) = layout(&root, "<rect x='5' y='5' width='50%' height='1'/>");
        assert_eq!(edges, expected, "{fit}");
    }
}

#[test]
fn a_missing_size_comes_from_the_view_box_or_else_the_drawing() {
    for (root, size) in [
        ("viewBox='0 0 8 4'", [8, 4]),
        ("viewBox='0 0 8 4' width='100%' height='100%'", [8, 4]),
        ("viewBox='0 0 8 4' height='12'", [24, 12]),
        ("style='width: 0.25in; height: 1em'", [24, 16]),
        ("width='8.01' height='0.6'", [9, 1]),
        ("", [7, 5]),
    ] {
        assert_eq!(layout(root, "<rect x='1' width='6' height='5'/>").0, size, "{root}");
    }
}
