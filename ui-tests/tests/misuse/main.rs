//! Checks that each program in `misuse/` fails `cargo check`, with errors that meet the [`bar`].
//! [`advice`] has the same programs, mended as their errors say.
//!
//! The `.stderr` files hold the exact output of one compiler. After changing a message, or a line
//! of `ecs` that one quotes, renew them with `TRYBUILD=overwrite cargo test -p ecs-ui-tests`. On
//! any other compiler the bar is applied to that compiler's own output.

mod advice;
mod bar;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PINNED: &str = "rustc 1.95.0 ";
const CASES: &str = "misuse";
/// Here the compiler adds errors of its own after the first on a line.
const FOLLOW_ON: &str = "follow_on";
/// Where another compiler's output is recorded. trybuild keeps line numbers only inside the package.
const COPY: &str = "target/misuse";
/// Set for the process that records it.
const RECORDING: &str = "ECS_UI_RECORDING";

#[test]
fn misuse_is_a_compile_error_in_plain_words() {
    if env::var_os(RECORDING).is_some() {
        return check(COPY);
    }
    let folder = if is_pinned() {
        check(CASES);
        CASES
    } else {
        record();
        COPY
    };
    let mut faults = Vec::new();
    for case in cases(folder) {
        let source = fs::read_to_string(&case).unwrap();
        let output = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let (name, follow_on) =
            (case.to_str().unwrap(), case.parent().unwrap().ends_with(FOLLOW_ON));
        faults.extend(bar::faults(&name.replace('\\', "/"), &source, &output, follow_on));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// trybuild runs `cargo check`, and no more, as long as its suite has no case that passes.
fn check(folder: &str) {
    let suite = trybuild::TestCases::new();
    cases(folder).iter().for_each(|case| suite.compile_fail(case));
}

/// Has trybuild write this compiler's output beside a copy of the cases.
fn record() {
    _ = fs::remove_dir_all(COPY);
    fs::create_dir_all(Path::new(COPY).join(FOLLOW_ON)).unwrap();
    for case in cases(CASES) {
        fs::copy(&case, Path::new(COPY).join(case.strip_prefix(CASES).unwrap())).unwrap();
    }
    let recorded = Command::new(env::current_exe().unwrap())
        .args(["--exact", "misuse_is_a_compile_error_in_plain_words"])
        .envs([(RECORDING, "1"), ("TRYBUILD", "overwrite")])
        .output()
        .unwrap();
    assert!(recorded.status.success(), "{}", String::from_utf8_lossy(&recorded.stderr));
}

fn cases(folder: &str) -> Vec<PathBuf> {
    let folders = [PathBuf::from(folder), Path::new(folder).join(FOLLOW_ON)];
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut cases: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    cases.sort();
    cases
}

/// A compiler that has the standard library's source quotes it in its errors.
fn is_pinned() -> bool {
    let ask = |question| {
        let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
        String::from_utf8(Command::new(rustc).arg(question).output().unwrap().stdout).unwrap()
    };
    let source = Path::new(ask("--print=sysroot").trim()).join("lib/rustlib/src/rust/library");
    ask("--version").starts_with(PINNED) && !source.exists()
}
