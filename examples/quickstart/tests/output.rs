use std::process::Command;

#[test]
fn the_frozen_ship_stops_and_the_other_flies_on() {
    let output = Command::new(env!("CARGO_BIN_EXE_quickstart")).output().unwrap();
    assert!(output.status.success());
    assert!(str::from_utf8(&output.stdout).unwrap().lines().eq(["0v1 is at 2", "1v1 is at 7"]));
}
