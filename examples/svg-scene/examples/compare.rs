//! Compares this renderer with the `resvg` command on every SVG file below a folder.
//!
//! `cargo run --release -p svg-scene --example compare -- FOLDER [ZOOM]`

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};
use svg_scene::Document;
use tiny_skia::Pixmap;

/// A file agrees if its mean difference is below this percentage of full scale.
const TOLERANCE: f64 = 1.0;
/// The percentage of the files without warnings that must agree.
const TARGET: f64 = 95.0;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).ok_or("usage: compare FOLDER [ZOOM]")?;
    let zoom: f32 = env::args().nth(2).map_or(Ok(1.0), |zoom| zoom.parse())?;
    let mut files = Vec::new();
    find_svgs(folder.as_ref(), &mut files).map_err(|e| format!("{}: {e}", folder.display()))?;
    files.sort();

    let (mut differences, mut reasons) = (Vec::new(), BTreeMap::<String, usize>::new());
    for file in &files {
        let in_file = |error| format!("{}:{error}", file.display());
        let mut document = Document::parse(fs::read(file)?).map_err(in_file)?;
        document.set_zoom(zoom);
        let ours = document.render().map_err(in_file)?.clone();
        let warnings = document.warnings();
        if warnings.is_empty() {
            differences.push((difference(&ours, &resvg(file, zoom)?), file));
        }
        warnings.into_iter().for_each(|warning| *reasons.entry(warning.message).or_default() += 1);
    }

    let compared = differences.len();
    println!("{} files, {} with warnings", files.len(), files.len() - compared);
    reasons.iter().for_each(|(reason, count)| println!("{count:6}  {reason}"));
    if compared == 0 {
        return Err("there is no file to compare".into());
    }
    let agree = differences.iter().filter(|(difference, _)| *difference < TOLERANCE).count();
    let share = 100.0 * agree as f64 / compared as f64;
    let mean = differences.iter().map(|(difference, _)| difference).sum::<f64>() / compared as f64;
    println!("{agree} of the other {compared} ({share:.1}%) differ by under {TOLERANCE}%");
    differences.retain(|(difference, _)| *difference > 0.0);
    println!(
        "{} are identical, and the mean difference is {mean:.4}%",
        compared - differences.len()
    );
    differences.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (difference, file) in differences.iter().take(5) {
        println!("{difference:9.4}%  {}", file.display());
    }
    if share < TARGET { Err(format!("fewer than {TARGET}% agree").into()) } else { Ok(()) }
}

fn find_svgs(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            find_svgs(&entry.path(), files)?;
        } else if entry.path().extension().is_some_and(|extension| extension == "svg") {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn resvg(file: &Path, zoom: f32) -> Result<Pixmap, Box<dyn Error>> {
    // 16 pixels is the default font size of browsers, and ours.
    let options = ["--skip-system-fonts", "--font-size", "16", "--zoom", &zoom.to_string()];
    let output = Command::new("resvg").args(options).arg(file).arg("-c").output();
    let output = output.map_err(|error| format!("cannot run resvg: {error}"))?;
    if !output.status.success() {
        let why = String::from_utf8_lossy(&output.stderr);
        return Err(format!("resvg failed on {}: {why}", file.display()).into());
    }
    Ok(Pixmap::decode_png(&output.stdout)?)
}

/// The mean difference over all premultiplied channels, as a percentage of full scale.
fn difference(a: &Pixmap, b: &Pixmap) -> f64 {
    if (a.width(), a.height()) != (b.width(), b.height()) {
        return 100.0;
    }
    let sum: f64 = a.data().iter().zip(b.data()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    100.0 * sum / (255.0 * a.data().len() as f64)
}
