use std::process::{Command, Output};

fn arcade(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arcade"));
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").output().unwrap()
}

#[test]
fn the_bot_ends_with_a_checksum_that_follows_from_the_seed() {
    let last_line = |seed: u8| {
        let report = String::from_utf8(arcade(&format!("--bot --seed {seed} --frames 200")).stdout);
        report.unwrap().lines().last().unwrap().to_owned()
    };
    let first = last_line(1);
    assert!(u64::from_str_radix(first.strip_prefix("checksum: ").unwrap(), 16).is_ok());
    assert!(last_line(1) == first && last_line(2) != first);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_points_to_the_bot() {
    let output = arcade("");
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("try --bot")
    );
}

#[test]
fn the_explorer_adds_only_its_address_to_the_report() {
    let [plain, explored] =
        ["", "--explore"].map(|option| arcade(&format!("--bot --frames 200 {option}")).stdout);
    assert!(explored.starts_with(b"explorer: http://127.0.0.1:") && explored.ends_with(&plain));
}
