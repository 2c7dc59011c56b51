//! Counts the instructions of one run, by starting this program again under callgrind.

use crate::case::Case;
use crate::row::Row;
use std::process::{self, Command};
use std::{env, fs};

/// Names the row and contender that the process under callgrind is to run.
const REQUEST: &str = "HARNESS_COUNT";

pub fn count(row: &str, contender: &str) -> Result<f64, String> {
    let profile = env::temp_dir().join(format!("callgrind.out.{}", process::id()));
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*counted_run*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe().map_err(|error| error.to_string())?)
        .env(REQUEST, format!("{row} {contender}"))
        .output()
        .map_err(|error| format!("{row} needs valgrind, which did not start: {error}"))?;
    // It is absent if valgrind failed, which is reported below.
    _ = fs::remove_file(profile);
    let log = String::from_utf8_lossy(&output.stderr);
    let total = log.lines().find_map(|line| line.split_once("Collected :")?.1.trim().parse().ok());
    total
        .filter(|&total| output.status.success() && total > 0.0)
        .ok_or_else(|| format!("{row}: callgrind counted nothing for {contender}:\n{log}"))
}

/// Does the run that [`count`] has asked of this process, if any, and says whether it did.
pub fn serve(rows: &[Row]) -> bool {
    let Ok(request) = env::var(REQUEST) else { return false };
    for row in rows {
        for contender in &row.contenders {
            if request == format!("{} {}", row.name, contender.name) {
                let mut case = (contender.make)();
                case.reset();
                counted_run(&mut case);
            }
        }
    }
    true
}

#[inline(never)]
fn counted_run(case: &mut Case) {
    case.run();
    // Keeps the call from becoming a jump, after which callgrind could not see this return.
    std::hint::black_box(case);
}
