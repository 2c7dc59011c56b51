//! Writes the two worlds of `src/width.rs`, since a declarative macro cannot count to 256.

use std::path::Path;
use std::{env, fs, io};

/// The components that the benchmarks use.
const USED: [&str; 4] = ["Transform", "Position", "Rotation", "Velocity"];

fn main() -> io::Result<()> {
    let spares: Vec<String> = (USED.len()..256).map(|n| format!("Spare{n}")).collect();
    let mut source =
        format!("scenarios::newtypes!(#[derive(Component)] f32: {});\n", spares.join(" "));
    for (name, width) in [("Narrow", 8), ("Wide", 256)] {
        // The used components are spread out, up to the last place.
        let runs = spares.chunks(width / USED.len() - 1).zip(USED);
        let entries: String =
            runs.map(|(run, used)| format!("{}, {used}, ", run.join(", "))).collect();
        source += &format!("world! {{ struct {name} {{ components {{ {entries} }} }} }}\n");
    }
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("worlds.rs"), source)
}
