use crate::picture_of;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use svg_scene::Document;
use tiny_skia::Pixmap;

/// An empty folder but for `in.svg`, and an `out.png` that holds "old".
fn folder(test: &str, svg: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("svg-scene").join(test);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("in.svg"), svg).unwrap();
    fs::write(folder.join("out.png"), "old").unwrap();
    folder
}

/// The exit code and the standard error.
fn run(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_svg-scene"));
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_samples_become_png_files() {
    for svg in
        [include_str!("../../samples/harbour.svg"), include_str!("../../samples/strokes.svg")]
    {
        let folder = folder("samples", svg);
        assert_eq!(run(&folder, &["in.svg", "out.png"]), (0, String::new()));
        let written = Pixmap::load_png(folder.join("out.png")).unwrap();
        assert!(written == picture_of(Document::parse(svg).unwrap()));
    }
}

#[test]
fn a_warning_does_not_stop_the_picture() {
    let folder = folder("warning", "<svg width='4' height='3'>\n<text/></svg>");
    let warning = "warning: in.svg:2:1: <text> is not supported, and is left out\n";
    assert_eq!(run(&folder, &["in.svg", "new.png"]), (0, warning.to_owned()));
    assert_eq!(Pixmap::load_png(folder.join("new.png")).unwrap().height(), 3);
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_files_alone() {
    let cases: [(&str, &[&str], i32, &str); 7] = [
        ("<svg><g></svg>", &["in.svg", "out.png"], 1, "error: in.svg:1:9: malformed XML"),
        ("<svg width='1e9'/>", &["in.svg", "out.png"], 1, "error: in.svg:1:1: the picture is too"),
        ("<svg/>", &["missing.svg", "out.png"], 1, "error: cannot read missing.svg"),
        ("<svg/>", &["in.svg", "missing/out.png"], 1, "error: cannot write missing/out.png"),
        ("<svg/>", &["in.svg", "./in.svg"], 1, "error: in.svg is both the input and the output"),
        ("<svg/>", &["in.svg", "other.SVG"], 1, "error: the output is a PNG"),
        ("<svg/>", &["in.svg"], 2, "usage: "),
    ];
    for (svg, arguments, expected_code, expected) in cases {
        let folder = folder("failure", svg);
        let (code, message) = run(&folder, arguments);
        assert!(code == expected_code && message.starts_with(expected), "{code}: {message}");
        assert_eq!(fs::read_to_string(folder.join("out.png")).unwrap(), "old");
        assert_eq!(fs::read_to_string(folder.join("in.svg")).unwrap(), svg);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}

#[test]
fn a_read_only_output_is_kept() {
    let folder = folder("read-only", "<svg/>");
    let output = folder.join("out.png");
    let mut permissions = fs::metadata(&output).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&output, permissions).unwrap();
    let error = "error: cannot write out.png: it is read-only\n";
    assert_eq!(run(&folder, &["in.svg", "out.png"]), (1, error.to_owned()));
    assert_eq!(fs::read_to_string(output).unwrap(), "old");
}
