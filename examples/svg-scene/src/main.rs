//! `svg-scene in.svg out.png`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::{env, fs};
use svg_scene::Document;

const USAGE: &str = "usage: svg-scene IN.svg OUT.png";

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    match arguments.as_slice() {
        [flag] if matches!(flag.to_str(), Some("-h" | "--help")) => println!("{USAGE}"),
        [input, output] => {
            if let Err(message) = convert(input, output) {
                eprintln!("error: {message}");
                return ExitCode::FAILURE;
            }
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

fn convert(input: &Path, output: &Path) -> Result<(), String> {
    let name = input.display();
    let source = fs::read(input).map_err(|error| format!("cannot read {name}: {error}"))?;
    let target = fs::canonicalize(output).unwrap_or_else(|_| output.to_owned());
    if fs::canonicalize(input).is_ok_and(|input| input == target) {
        return Err(format!("{name} is both the input and the output"));
    }
    // `svg-scene *.svg` must not write over the second drawing.
    if target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        return Err(format!("the output is a PNG, so it cannot be {}", target.display()));
    }

    let mut document = Document::parse(source).map_err(|error| format!("{name}:{error}"))?;
    let png = document.render().map_err(|error| format!("{name}:{error}"))?.encode_png();
    for warning in document.warnings() {
        eprintln!("warning: {name}:{warning}");
    }
    png.map_err(io::Error::other)
        .and_then(|png| replace(&target, &png))
        .map_err(|error| format!("cannot write {}: {error}", output.display()))
}

/// Writes beside `path` and then renames, so that a failure leaves what was there.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A pipe or a device must be written to, not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    // A rename asks only the folder for permission.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let draft = path.with_file_name(format!(".svg-scene-{}.tmp", process::id()));
    let mut file = fs::File::create_new(&draft)?;
    file.write_all(bytes)
        .and_then(|()| old.map_or(Ok(()), |old| file.set_permissions(old.permissions())))
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
